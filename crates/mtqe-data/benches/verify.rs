//! Verifying a cached file, which every fetch does.

use criterion::{Criterion, Throughput};
use mtqe_data::{Resource, Silent, Store};
use ring::digest::{SHA256, digest};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("verify");
    for (name, size) in [("small", 10_000), ("large", 20_000_000)] {
        let (cache, content) = (tempfile::tempdir().unwrap(), vec![b'x'; size]);
        std::fs::write(cache.path().join(name), &content).unwrap();
        let sum = digest(&SHA256, &content);
        let sha256: String = sum
            .as_ref()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let resource = Resource {
            name,
            bytes: size as u64,
            sha256: sha256.leak(),
            url: "",
            terms: "",
        };
        let store = Store::new(cache.path()).with_manifest(vec![resource].leak());
        group.throughput(Throughput::Bytes(resource.bytes));
        group.bench_function(name, |bencher| {
            bencher.iter(|| store.fetch(&[name], &Silent).unwrap());
        });
    }
    group.finish();
    criterion.final_summary();
}
