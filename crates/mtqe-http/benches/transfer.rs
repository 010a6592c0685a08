//! What the client adds to a request, and its throughput, on loopback.

#[path = "../tests/it/server.rs"]
mod server;

use criterion::{Criterion, Throughput};
use mtqe_http::{Client, Request, Silent};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("get");
    let client = Client::from_env();
    for (name, size) in [("small", 100), ("large", 20_000_000)] {
        let reply: &str = server::reply(200, &"x".repeat(size)).leak();
        let request = Request::get(
            server::Server::answering(move |_| reply)
                .url
                .parse()
                .unwrap(),
        );
        let fetch = || client.send(&request, &Silent)?.bytes(size, &Silent);
        group.throughput(Throughput::Bytes(size as u64));
        group.bench_function(name, |bencher| bencher.iter(|| fetch().unwrap()));
    }
    group.finish();
    criterion.final_summary();
}
