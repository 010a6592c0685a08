//! Folders and settings named by environment variables.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

/// The project's cache folder: `MTQE_CACHE`, else `mtqe` in the user's usual cache folder.
pub fn cache_dir() -> PathBuf {
    path_variable("MTQE_CACHE").unwrap_or_else(|| user_cache_dir().join("mtqe"))
}

fn user_cache_dir() -> PathBuf {
    if cfg!(windows) {
        path_variable("LOCALAPPDATA").unwrap_or_else(xdg_cache_dir)
    } else if cfg!(target_os = "macos") {
        home().join("Library/Caches")
    } else {
        xdg_cache_dir()
    }
}

pub(crate) fn xdg_cache_dir() -> PathBuf {
    path_variable("XDG_CACHE_HOME").unwrap_or_else(|| home().join(".cache"))
}

pub(crate) fn path_variable(name: &str) -> Option<PathBuf> {
    as_path(env::var_os(name)?)
}

/// An empty variable counts as unset. A leading `~`, which a `.env` file or a CI setting leaves
/// as it is, means the home folder.
pub(crate) fn as_path(value: OsString) -> Option<PathBuf> {
    let path = PathBuf::from(Some(value).filter(|value| !value.is_empty())?);
    Some(match path.strip_prefix("~") {
        Ok(rest) => home().join(rest),
        Err(_) => path,
    })
}

/// Without a home folder, paths are relative to the working one: a shared temporary folder would
/// let other users plant files.
fn home() -> PathBuf {
    env::home_dir().unwrap_or_default()
}
