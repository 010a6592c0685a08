//! Requests to servers and proxies that the tests start on loopback.

mod proxies;
mod requests;
mod server;

use mtqe_http::{Client, Error, Request, Silent};

fn get(url: &str) -> Request {
    Request::get(url.parse().unwrap())
}

fn text(client: &Client, request: &Request) -> Result<String, Error> {
    let response = client.follow(request, &Silent)?.success()?;
    Ok(String::from_utf8(response.bytes(100, &Silent)?).unwrap())
}
