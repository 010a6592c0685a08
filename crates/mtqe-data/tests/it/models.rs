//! Whole models: their identity, their damage, and several callers at once.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use mtqe_data::{Error, Fault, Hub, ModelFiles, ModelSource, Progress, Silent, Stage};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::client;
use crate::mock_hub::{COMMIT, downloads, serve};
use crate::server::Server;

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
/// The last is large enough for a note.
const SIZES: [usize; 3] = [10, 5_000, 1_100_000];

struct Setting {
    folder: TempDir,
    cache: TempDir,
    server: Server,
    hub: Hub,
}

fn content(size: usize) -> Vec<u8> {
    (0..size).map(|at| (at % 251) as u8).collect()
}

fn setting() -> Setting {
    let (folder, cache) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    for (name, size) in FILES.into_iter().zip(SIZES) {
        fs::write(folder.path().join(name), content(size)).unwrap();
    }
    let server = serve(folder.path());
    let hub = Hub::new(cache.path())
        .with_endpoint(&server.url)
        .with_client(client());
    Setting {
        folder,
        cache,
        server,
        hub,
    }
}

fn resolve(hub: &Hub, revision: &str, progress: &dyn Progress) -> Result<ModelFiles, Error> {
    hub.resolve(
        &format!("owner/model@{revision}").parse()?,
        &FILES,
        progress,
    )
}

/// Overwrites the first bytes, and leaves the size and the modification time as they were.
fn damage(path: &Path) {
    let mut file = File::options().write(true).open(path).unwrap();
    let modified = file.metadata().unwrap().modified().unwrap();
    file.write_all(b"damage").unwrap();
    file.set_modified(modified).unwrap();
}

/// Makes a snapshot's file a plain one, as on Windows.
fn unlink(path: &Path) {
    fs::rename(path.canonicalize().unwrap(), path).unwrap();
}

#[test]
fn the_identity_is_the_content_wherever_it_comes_from() {
    let Setting { folder, hub, .. } = &setting();
    let reports = Mutex::new(Vec::new());
    let record = |stage, done, total| reports.lock().unwrap().push((stage, done, total));
    let files = resolve(hub, "main", &record).unwrap();
    assert_eq!(files.commit.as_deref(), Some(COMMIT));
    assert_eq!(resolve(hub, COMMIT, &record).unwrap(), files);

    let (reports, total) = (reports.into_inner().unwrap(), SIZES.iter().sum());
    assert_eq!(reports.first(), Some(&(Stage::Downloading, 0, total)));
    assert_eq!(reports.last(), Some(&(Stage::Downloading, total, total)));
    assert!(reports.is_sorted_by_key(|report| report.1));

    // As models of format version 1 recorded it.
    let chain = |hash: u128, size| xxh3_128_with_seed(&content(size), hash as u64);
    assert_eq!(
        files.identity,
        format!("{:032x}", SIZES.into_iter().fold(0, chain))
    );
    let source = ModelSource::Folder(folder.path().to_owned());
    let identity = || hub.resolve(&source, &FILES, &Silent).unwrap().identity;
    assert_eq!(identity(), files.identity);
    damage(&folder.path().join(FILES[0]));
    assert_ne!(identity(), files.identity);
}

#[test]
fn a_damaged_file_is_fetched_again_or_refused() {
    let ways: [fn(&Path); 3] = [
        damage,
        |path| fs::write(path, "").unwrap(),
        |path| {
            unlink(path);
            damage(path);
        },
    ];
    for (index, spoil) in (0..FILES.len()).flat_map(|index| ways.map(|way| (index, way))) {
        let Setting { server, hub, .. } = &setting();
        let files = resolve(hub, COMMIT, &Silent).unwrap();
        spoil(&files.paths[index]);
        assert_eq!(resolve(hub, COMMIT, &Silent).unwrap(), files);
        assert_eq!(
            fs::read(&files.paths[index]).unwrap(),
            content(SIZES[index])
        );
        assert_eq!(downloads(server), FILES.len() + 1);

        damage(&files.paths[index]);
        let error = resolve(&hub.clone().with_offline(true), COMMIT, &Silent).unwrap_err();
        let message = error.to_string();
        assert!(
            message.contains(&format!("{} is damaged", FILES[index])),
            "{message}"
        );
        assert!(message.contains("unset HF_HUB_OFFLINE"), "{message}");
        assert_eq!(error.fault(), Fault::Storage);
    }
}

#[test]
fn a_cache_without_links_asks_for_its_checksums_once() {
    let Setting { server, hub, .. } = &setting();
    let files = resolve(hub, COMMIT, &Silent).unwrap();
    files.paths.iter().for_each(|path| unlink(path));
    let before = server.requests().len();
    for _ in 0..2 {
        assert_eq!(resolve(hub, COMMIT, &Silent).unwrap(), files);
    }
    assert_eq!(server.requests().len(), before + FILES.len());
}

#[test]
fn a_pinned_model_is_verified_with_neither_links_nor_a_network() {
    let cache = TempDir::new().unwrap();
    let source = ModelSource::t5_small();
    let folder = source
        .to_string()
        .replace('/', "--")
        .replace('@', "/snapshots/");
    mtqe_store::write_atomic(
        cache.path().join(format!("models--{folder}/config.json")),
        "{}",
    )
    .unwrap();
    let hub = Hub::new(cache.path()).with_offline(true);
    let result = hub.resolve(&source, &FILES[..1], &Silent);
    assert!(matches!(result, Err(Error::Damaged { .. })), "{result:?}");
}

#[test]
fn a_cache_that_cannot_be_written_serves_good_files_and_refuses_damaged_ones() {
    let Setting { cache, hub, .. } = &setting();
    let files = resolve(hub, COMMIT, &Silent).unwrap();
    // Files in the folders' places stop even the superuser, whom permissions do not.
    fs::remove_dir_all(cache.path().join(".locks")).unwrap();
    for name in [".locks", "models--owner--model/refs"] {
        fs::write(cache.path().join(name), "").unwrap();
    }
    let hub = hub.clone().with_notes(cache.path().join(".locks/new"));
    assert_eq!(resolve(&hub, "main", &Silent).unwrap(), files);
    damage(&files.paths[2]);
    let message = resolve(&hub, COMMIT, &Silent).unwrap_err().to_string();
    assert!(
        message.contains("is damaged") && message.contains("HF_HOME"),
        "{message}"
    );
}

/// Locks belong to an open file and not to a process, so threads contend as processes do.
#[test]
fn callers_at_once_download_each_file_once() {
    let Setting { server, hub, .. } = &setting();
    let all = std::thread::scope(|scope| {
        let threads = [(); 4].map(|()| scope.spawn(|| resolve(hub, "main", &Silent).unwrap()));
        threads.map(|thread| thread.join().unwrap())
    });
    assert!(all.iter().all(|files| *files == all[0]));
    assert_eq!(downloads(server), FILES.len());
}

#[test]
fn a_cancelled_download_is_resumed() {
    struct StopHalfway(AtomicUsize);
    impl Progress for StopHalfway {
        fn report(&self, _: Stage, done: usize, _: usize) {
            self.0.store(done, Ordering::Relaxed);
        }
        fn is_cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed) > SIZES[2] / 2
        }
    }
    let Setting { server, hub, .. } = &setting();
    let error = resolve(hub, COMMIT, &StopHalfway(0.into())).unwrap_err();
    assert_eq!(error.fault(), Fault::Cancelled);
    let files = resolve(hub, COMMIT, &Silent).unwrap();
    assert_eq!(fs::read(&files.paths[2]).unwrap(), content(SIZES[2]));
    assert!(server.requests().pop().unwrap().contains("range: bytes="));
}
