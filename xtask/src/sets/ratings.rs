//! People's ratings of MLQE-PE's rows, in the same order.

use anyhow::Result;

use super::{Tarball, cells};
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Rating {
    /// From 0 to 100.
    pub mean: f32,
    /// In each rater's standard deviations.
    pub z: f32,
}

pub fn load(workspace: &Workspace, pair: &str, split: &str) -> Result<Vec<Rating>> {
    let lines =
        Tarball::open(workspace, &format!("mlqe-da/{pair}-{split}.tar.gz"))?.lines(".short.tsv")?;
    let rating = |line: &String| {
        let [.., mean, _, z] = cells::<7>(line)?;
        Ok(Rating {
            mean: mean.parse()?,
            z: z.parse()?,
        })
    };
    lines.iter().skip(1).map(rating).collect()
}
