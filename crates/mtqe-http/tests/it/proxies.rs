use std::io::{Read, Write};
use std::net::TcpStream;

use mtqe_http::{Client, Proxies};

use crate::server::{Server, redirect, reply};
use crate::{get, text};

fn client(variable: &str, value: &str) -> Client {
    Client::new(Proxies::from_variables(|name| {
        (name == variable).then(|| value.to_owned())
    }))
}

/// A server under a name that is not loopback, which a direct connection would still reach.
fn far_server() -> (Server, String) {
    let server = Server::answering(|_| reply(200, "direct"));
    let url = server.url.replace("127.0.0.1", "0.0.0.0");
    (server, url)
}

#[test]
fn each_redirect_chooses_its_own_route() {
    let (far, url) = far_server();
    let last = Server::start(vec![reply(200, "done")]);
    let proxy = Server::start(vec![redirect(&last.url)]);
    let first = Server::start(vec![redirect(&url)]);
    let client = client("http_proxy", &proxy.url.replace("//", "//user:pass@"));
    assert_eq!(text(&client, &get(&first.url)).unwrap(), "done");
    let [request] = proxy.requests().try_into().unwrap();
    assert!(request.starts_with(&format!("get {url}/ ")), "{request}");
    assert!(request.contains("proxy-authorization: basic dxnlcjpwyxnz"));
    assert!(
        ![first.requests(), last.requests()]
            .concat()
            .concat()
            .contains("proxy")
    );
    assert!(far.requests().is_empty());
}

#[test]
fn socks_proxies_carry_the_request() {
    /// How many bytes the client sends at each step of a handshake, and the answer.
    type Handshake = &'static [(usize, &'static [u8])];
    const FOUR: Handshake = &[(9, &[0, 90, 0, 0, 0, 0, 0, 0])];
    const FIVE: Handshake = &[(3, &[5, 0]), (10, &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])];
    for (scheme, handshake) in [("socks4", FOUR), ("socks5", FIVE), ("socks5h", FIVE)] {
        let greet = move |stream: &mut TcpStream| {
            for &(length, answer) in handshake {
                stream.read_exact(&mut vec![0; length]).unwrap();
                stream.write_all(answer).unwrap();
            }
        };
        let proxy = Server::after(greet, |_| reply(200, "proxied"));
        let client = client("ALL_PROXY", &proxy.url.replace("http", scheme));
        assert_eq!(text(&client, &get(&far_server().1)).unwrap(), "proxied");
    }
}

#[test]
fn a_failing_proxy_is_an_error_and_never_a_direct_connection() {
    let refusing = Server::after(
        |stream| drop(stream.write_all(reply(407, "").as_bytes())),
        |_| "",
    );
    for (proxy_scheme, scheme) in [("gopher", "http"), ("socks5", "http"), ("http", "https")] {
        let (far, url) = far_server();
        let proxy = (refusing.url).replace("http://", &format!("{proxy_scheme}://ana:secret@"));
        let client = client("ALL_PROXY", &proxy);
        let error = text(&client, &get(&url.replace("http", scheme))).unwrap_err();
        let shown = format!("{error} {error:?} {client:?}");
        assert!(error.to_string().contains("ALL_PROXY"), "{shown}");
        assert!(
            !shown.contains("secret") && !shown.contains("ana"),
            "{shown}"
        );
        assert!(far.requests().is_empty());
    }
}
