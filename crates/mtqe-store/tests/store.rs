//! Stored files, atomic writes and the cache, through the public interface.

use std::cell::Cell;
use std::fs;
use std::io::Write;

use mtqe_store::{AtomicFile, Cache, Error, Stored, write_atomic};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Weights<const VERSION: u32>(Vec<i32>);

impl<const VERSION: u32> Stored for Weights<VERSION> {
    const KIND: &'static str = "weights";
    const VERSION: u32 = VERSION;

    fn validate(&self) -> Result<(), String> {
        match self.0.is_empty() {
            true => Err("no weights".into()),
            false => Ok(()),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Other;

impl Stored for Other {
    const KIND: &'static str = "other";
    const VERSION: u32 = 1;
}

fn file() -> Vec<u8> {
    Weights::<1>(vec![1, -2, 3]).to_bytes().unwrap()
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    for (bytes, cause) in [
        (Vec::new(), "cut short"),
        (b"source\tmt\n".to_vec(), "not an mtqe model"),
        (Other.to_bytes().unwrap(), "type `other`"),
        (Weights::<2>(vec![1]).to_bytes().unwrap(), "upgrade"),
        (Weights::<1>(vec![]).to_bytes().unwrap(), "no weights"),
        ([file(), vec![0]].concat(), "checksum"),
    ] {
        fs::write(&path, bytes).unwrap();
        let message = Weights::<1>::load(&path).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert!(message.contains(path.to_str().unwrap()), "{message}");
    }
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    let whole = file();
    assert_eq!(Weights::<1>::from_bytes(&whole).unwrap().0, [1, -2, 3]);
    for at in 0..whole.len() {
        let error = Weights::<1>::from_bytes(&whole[..at]).unwrap_err();
        assert!(error.to_string().contains("cut short"), "{at}: {error}");
        for bit in 0..8 {
            let mut damaged = whole.clone();
            damaged[at] ^= 1 << bit;
            assert!(Weights::<1>::from_bytes(&damaged).is_err());
        }
    }
}

#[test]
fn an_abandoned_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    write_atomic(&path, "old").unwrap();
    let mut draft = AtomicFile::create(&path).unwrap();
    draft.write_all(b"new").unwrap();
    drop(draft);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_write_follows_links_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real", "link"].map(|name| folder.path().join(name));
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, &link).unwrap();
    write_atomic(&link, "new").unwrap();
    assert_eq!(fs::read_to_string(&real).unwrap(), "new");
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn a_result_is_reused_until_its_input_or_code_changes_or_it_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let computes = |input: &str, version: &str, other_version: &str| {
        let cache = Cache::new(folder.path(), [("own", version), ("other", other_version)]);
        let computed = Cell::new(false);
        let length = cache.get_or_compute(&cache.key("length", "own").with(input), || {
            computed.set(true);
            Ok::<_, Error>(input.len())
        });
        assert_eq!(length.unwrap(), input.len());
        computed.get()
    };
    assert!(computes("a", "1", "1"));
    assert!(!computes("a", "1", "1"));
    assert!(!computes("a", "1", "2"));
    assert!(computes("ab", "1", "1"));
    assert!(computes("a", "2", "1"));
    for entry in fs::read_dir(folder.path().join("length")).unwrap() {
        fs::write(entry.unwrap().path(), "damaged").unwrap();
    }
    assert!(computes("a", "1", "1"));
}

#[test]
fn a_path_through_a_missing_folder_reaches_the_real_file() {
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().canonicalize().unwrap().join("in.tsv");
    let roundabout = folder.path().join("new/deeper/../../in.tsv");
    assert_eq!(mtqe_store::destination(&roundabout).unwrap(), real);
    mtqe_store::write_atomic(roundabout, "text").unwrap();
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("final.tsv");
    std::fs::write(&path, "kept").unwrap();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let error = mtqe_store::write_atomic(&path, "new").unwrap_err();
    assert!(error.to_string().contains("read-only"), "{error}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "kept");
}
