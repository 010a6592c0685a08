//! The corpora that the project measures itself on, from the table `manifest.tsv`. Every address
//! is pinned to a commit.

use std::fmt;
use std::sync::LazyLock;

/// A public file, and the means to tell that a copy of it is intact.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Resource {
    /// Its path in a cache or mirror, such as `wmt/dev.src`.
    pub name: &'static str,
    /// Its size.
    pub bytes: u64,
    /// Its SHA-256, in lower-case hexadecimal.
    pub sha256: &'static str,
    /// Where to download it.
    pub url: &'static str,
    /// Its licence or terms of use.
    pub terms: &'static str,
}

/// Every file that a [`Store`](crate::Store) knows by default.
pub fn resources() -> &'static [Resource] {
    static RESOURCES: LazyLock<Vec<Resource>> = LazyLock::new(|| {
        let rows = include_str!("manifest.tsv").lines().skip(1);
        rows.map(|row| parse(row).expect("a test reads every row"))
            .collect()
    });
    &RESOURCES
}

fn parse(row: &'static str) -> Option<Resource> {
    let cells: Vec<_> = row.split('\t').collect();
    let [name, bytes, sha256, url, terms] = cells.try_into().ok()?;
    Some(Resource {
        name,
        bytes: bytes.parse().ok()?,
        sha256,
        url,
        terms,
    })
}

/// Leaves out any credentials in the address.
impl fmt::Debug for Resource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Resource")
            .field("name", &self.name)
            .field("url", &mtqe_http::redact(self.url))
            .finish_non_exhaustive()
    }
}
