//! Where a model comes from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

type Pinned = (&'static str, &'static str);

const T5_SMALL: Pinned = (
    "google-t5/t5-small",
    "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
);
const T5_BASE: Pinned = (
    "google-t5/t5-base",
    "a9723ea7f1b39c1eae772870f3b547bf6ef7e6c1",
);
const FLAN_T5_SMALL: Pinned = (
    "google/flan-t5-small",
    "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
);
const LABSE: Pinned = (
    "sentence-transformers/LaBSE",
    "836121a0533e5664b21c7aacc5d22951f2b8b25b",
);

/// The hub's checksums of these models' files, for a cache that has no links to tell them.
const CHECKSUMS: [(Pinned, [&str; 3]); 4] = [
    (
        LABSE,
        [
            "298eca026c5ea9979542dd8bd200ab1b439c4795",
            "b57dd663f5054671fd9c98f9247331f97596d12d",
            "77d8e1f2dbab6eb5d3c261ce9d3dbf1e3c69e02938c95f934f94f42c22dfa31f",
        ],
    ),
    (
        T5_SMALL,
        [
            "378f74060b20f6a9a1ea41b03fc0504466206255",
            "41911369be79611d82d152725113e66206bd7b79",
            "bd944e5f1b3ad9b70dd9d00010a517059e19265671076b8b0a4a58d9491842bc",
        ],
    ),
    (
        T5_BASE,
        [
            "c360f5f4046ca9d7f2ea7d098126ecabc596fbe5",
            "41911369be79611d82d152725113e66206bd7b79",
            "a90903540cc02cbeb7ff9f823f1a80eb778c7e22426a0e620b01c77a5ec8f5b4",
        ],
    ),
    (
        FLAN_T5_SMALL,
        [
            "360a0073f29a105ced4a366cda27e668b11bb73b",
            "fc669fbad1a6a82119ca3e1fa75db33ee22ca47d",
            "495fa51e204676f1a857a9fc13c4c89f3f5ba9f480b898cebca02add25e6d749",
        ],
    ),
];
const CHECKSUMMED_FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// Names a pretrained model. It parses from, prints as and serialises as one string: a folder,
/// `owner/name@revision`, or one of `t5-small`, `t5-base`, `flan-t5-small` and `LaBSE`, which have
/// pinned revisions and may be given with their owners.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum ModelSource {
    /// A repository on the Hugging Face hub.
    Hub {
        /// `owner/name`.
        name: String,
        /// A commit, a branch or a tag.
        revision: String,
    },
    /// A folder that holds `config.json`, `tokenizer.json` and `model.safetensors`.
    Folder(PathBuf),
}

impl ModelSource {
    /// `google-t5/t5-small`: English to German, French and Romanian. A 242 MB download.
    pub fn t5_small() -> Self {
        Self::hub(T5_SMALL)
    }

    /// `google-t5/t5-base`: the same pairs, better and slower. An 892 MB download.
    pub fn t5_base() -> Self {
        Self::hub(T5_BASE)
    }

    /// `google/flan-t5-small`, which also translates German to English. A 308 MB download.
    pub fn flan_t5_small() -> Self {
        Self::hub(FLAN_T5_SMALL)
    }

    /// `sentence-transformers/LaBSE`, an encoder of 109 languages. A 1.9 GB download.
    pub fn labse() -> Self {
        Self::hub(LABSE)
    }

    pub(crate) fn hub((name, revision): (&str, &str)) -> Self {
        Self::Hub {
            name: name.to_owned(),
            revision: revision.to_owned(),
        }
    }
}

impl FromStr for ModelSource {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // Otherwise an address's credentials would pass for the name before the `@`.
        if text.starts_with("http://") || text.starts_with("https://") {
            return Err(Error::UnknownModel(mtqe_http::redact(text)));
        }
        let path = Path::new(text);
        let (name, revision) = match text.split_once('@') {
            Some((name, revision)) => (name, Some(revision)),
            None => (text, None),
        };
        let known = [T5_SMALL, T5_BASE, FLAN_T5_SMALL, LABSE]
            .into_iter()
            .find(|(full, _)| *full == name || full.rsplit('/').next() == Some(name));
        match (known, revision) {
            (Some((name, pinned)), None) => Ok(Self::hub((name, pinned))),
            _ if is_explicit(path) || path.is_dir() => Ok(Self::Folder(path.to_owned())),
            (_, Some(revision)) if !name.is_empty() && !revision.is_empty() => {
                Ok(Self::hub((known.map_or(name, |known| known.0), revision)))
            }
            _ => Err(Error::UnknownModel(text.to_owned())),
        }
    }
}

impl fmt::Display for ModelSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hub { name, revision } => write!(formatter, "{name}@{revision}"),
            Self::Folder(path) if is_explicit(path) => path.display().fmt(formatter),
            Self::Folder(path) => Path::new(".").join(path).display().fmt(formatter),
        }
    }
}

/// The checksum of `file`, if the repository and commit are those of a pinned model.
pub(crate) fn pinned_checksum(model: (&str, &str), file: &str) -> Option<&'static str> {
    let (_, checksums) = CHECKSUMS.iter().find(|(pinned, _)| *pinned == model)?;
    Some(checksums[CHECKSUMMED_FILES.iter().position(|name| *name == file)?])
}

/// Whether a path cannot be mistaken for a name on the hub.
fn is_explicit(path: &Path) -> bool {
    path.has_root() || path.starts_with(".") || path.starts_with("..")
}

impl TryFrom<String> for ModelSource {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<ModelSource> for String {
    fn from(source: ModelSource) -> Self {
        source.to_string()
    }
}
