//! Downloads from servers that the tests start on loopback.

mod hub;
mod mock_hub;
mod models;
#[path = "../../../mtqe-http/tests/it/server.rs"]
mod server;
mod source;
mod store;

const CONTENT: &str = "hello world\n";
const SHA256: &str = "a948904f2f0f479b8f8197694b30184b0d2ed1c1cd2a1ec0fb85d299a192a447";

/// Retries once, so that a lasting failure takes no time.
fn client() -> mtqe_data::Client {
    mtqe_data::Client::new(mtqe_data::Proxies::default()).with_retries(1)
}

/// Every file under `folder`, drafts included and locks left out.
fn files_in(folder: &std::path::Path) -> usize {
    let entries = std::fs::read_dir(folder).into_iter().flatten();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| !path.ends_with(".locks"))
        .map(|path| if path.is_dir() { files_in(&path) } else { 1 })
        .sum()
}
