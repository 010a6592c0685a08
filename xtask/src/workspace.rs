//! What every command shares: the data store, the stage cache and the checkout.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, anyhow};
use mtqe_data::{Hub, ModelSource, Store};
use mtqe_encoder::Encoder;
use mtqe_store::Cache;

use crate::progress::Progress;

/// Each crate's name and the hash of its code, from `build.rs`.
pub const CODE_VERSIONS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/code_versions.rs"));

pub struct Workspace {
    /// Keys name the crate that computes the stage: `cache.key("parse", "mtqe-parser")`.
    pub cache: Cache,
    pub progress: Progress,
    pub store: Store,
    encoder: OnceLock<Arc<Encoder>>,
    checksums: Mutex<BTreeMap<String, String>>,
}

impl Workspace {
    pub fn new(mirror: Option<PathBuf>) -> Self {
        let store = Store::from_env();
        Self {
            cache: Cache::new(
                mtqe_data::cache_dir().join("stages"),
                CODE_VERSIONS.iter().copied(),
            ),
            progress: Progress::default(),
            store: match mirror {
                Some(mirror) => store.with_mirror(mirror),
                None => store,
            },
            encoder: OnceLock::new(),
            checksums: Mutex::default(),
        }
    }

    /// LaBSE. From this call on, every model of the process keeps its states in the cache.
    pub fn encoder(&self) -> Result<Arc<Encoder>> {
        if let Some(encoder) = self.encoder.get() {
            return Ok(encoder.clone());
        }
        let show = self.progress.under("LaBSE");
        let encoder = Encoder::shared(&Hub::from_env(), &ModelSource::labse(), &show)?;
        encoder.keep_states_in(&mtqe_data::cache_dir().join("states"))?;
        Ok(self.encoder.get_or_init(|| encoder).clone())
    }

    /// The checkout's top folder.
    pub fn root() -> &'static Path {
        let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
        xtask.parent().unwrap_or(xtask)
    }

    /// Verified copies of files of the manifest, such as `ud/en_ewt-ud-dev.conllu`.
    pub fn fetch(&self, names: &[impl AsRef<str>]) -> Result<Vec<PathBuf>> {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        let show = |_, done, total| self.progress.report("downloading", done, total);
        let paths = self.store.fetch(&names, &show).map_err(|error| {
            anyhow!(
                "{error}\nTo try the pipeline with no data, run `cargo xtask reproduce --sample`."
            )
        })?;
        for resource in mtqe_data::resources() {
            if names.contains(&resource.name) {
                self.record(resource.name, resource.sha256);
            }
        }
        Ok(paths)
    }

    /// A verified copy of one file of the manifest.
    pub fn file(&self, name: &str) -> Result<PathBuf> {
        Ok(self.fetch(&[name])?.remove(0))
    }

    /// The lines of one file of the manifest.
    pub fn lines(&self, name: &str) -> Result<Vec<String>> {
        let path = self.file(name)?;
        let text = std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        Ok(text.lines().map(str::to_owned).collect())
    }

    /// Notes an input's SHA-256 for `results.json`.
    pub fn record(&self, name: &str, sha256: &str) {
        let mut checksums = self.checksums.lock().expect("no holder panics");
        checksums.insert(name.to_owned(), sha256.to_owned());
    }

    /// Notes the SHA-256 of one of the user's files.
    pub fn record_file(&self, path: &Path) -> Result<()> {
        let name = path.display().to_string();
        if self.checksums().contains_key(&name) {
            return Ok(());
        }
        self.record(
            &name,
            &mtqe_data::sha256(path).with_context(|| name.clone())?,
        );
        Ok(())
    }

    /// The SHA-256 of every input read so far, by name.
    pub fn checksums(&self) -> BTreeMap<String, String> {
        self.checksums.lock().expect("no holder panics").clone()
    }
}
