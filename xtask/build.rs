//! Hashes each crate's source with that of its dependencies. The hashes are the code versions in
//! cache keys, so no cached result outlives the code that made it and nobody has to bump a number.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use xxhash_rust::xxh3::Xxh3;

#[derive(Deserialize)]
struct Lock {
    package: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    source: Option<String>,
    /// Each is a name, with a version after it if the lock has several.
    #[serde(default)]
    dependencies: Vec<String>,
}

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    dependencies: BTreeMap<String, IgnoredAny>,
}

fn main() -> Result<()> {
    let lock: Lock = read_tracked(Path::new("../Cargo.lock"))?;
    let mut table = String::from("&[\n");
    for entry in sorted_entries(Path::new("../crates"))? {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        let mut hasher = Xxh3::new();
        hash_crate(&name, &lock, &mut BTreeSet::new(), &mut hasher)?;
        table += &format!("({name:?}, \"{:032x}\"),\n", hasher.digest128());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    Ok(fs::write(out.join("code_versions.rs"), table + "]")?)
}

fn hash_crate(
    name: &str,
    lock: &Lock,
    seen: &mut BTreeSet<String>,
    hasher: &mut Xxh3,
) -> Result<()> {
    if !seen.insert(name.to_owned()) {
        return Ok(());
    }
    let folder = Path::new("../crates").join(name);
    if !folder.is_dir() {
        for package in lock.package.iter().filter(|package| package.name == name) {
            hasher.update(format!("{name} {} {:?}", package.version, package.source).as_bytes());
            for entry in &package.dependencies {
                let dependency = entry.split(' ').next().unwrap_or(entry);
                hash_crate(dependency, lock, seen, hasher)?;
            }
        }
        return Ok(());
    }
    println!("cargo::rerun-if-changed={}", folder.join("src").display());
    hash_tree(&folder.join("src"), hasher)?;
    let manifest: Manifest = read_tracked(&folder.join("Cargo.toml"))?;
    for dependency in manifest.dependencies.keys() {
        hash_crate(dependency, lock, seen, hasher)?;
    }
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
    if path.is_file() {
        hasher.update(&fs::read(path)?);
        return Ok(());
    }
    sorted_entries(path)?
        .iter()
        .try_for_each(|entry| hash_tree(entry, hasher))
}

fn sorted_entries(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect()
}

/// Reads a TOML file, and has cargo run this script again when it changes.
fn read_tracked<T: DeserializeOwned>(path: &Path) -> Result<T> {
    println!("cargo::rerun-if-changed={}", path.display());
    toml::from_str(&fs::read_to_string(path)?).with_context(|| path.display().to_string())
}
