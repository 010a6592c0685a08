//! DEMETR: good translations into English, and each again with one critical error. It is for
//! measuring only.

use anyhow::{Context, Result};
use mtqe_checks::LanguagePair;
use serde::Deserialize;

use crate::workspace::Workspace;

/// The errors of meaning, and their files.
pub const KINDS: [(&str, &str); 5] = [
    ("negation", "id8_negation"),
    ("name", "id9_ne_replaced"),
    ("noun dropped", "id23_noun_removed"),
    ("addition", "id6_addition"),
    ("antonym", "id7_antonym"),
];
pub const NUMBERS: &str = "id10_numbers_replaced";

const LANGUAGES: [(&str, &str); 10] = [
    ("chinese_simple", "zh"),
    ("czech", "cs"),
    ("french", "fr"),
    ("german", "de"),
    ("hindi", "hi"),
    ("italian", "it"),
    ("japanese", "ja"),
    ("polish", "pl"),
    ("russian", "ru"),
    ("spanish", "es"),
];

#[derive(Clone, Deserialize)]
pub struct Row {
    id: u32,
    lang_tag: String,
    pub src_sent: String,
    pub eng_sent: String,
    pub mt_sent: String,
    pub pert_sent: String,
    /// Whether the error could be made.
    pub pert_check: bool,
}

/// The rows of each language. Those with even ids are dev, and the others test.
pub fn load(
    workspace: &Workspace,
    file: &str,
    split: &str,
) -> Result<Vec<(LanguagePair, Vec<Row>)>> {
    let name = format!("demetr/critical_{file}.json");
    let all: Vec<Row> =
        serde_json::from_slice(&std::fs::read(workspace.file(&name)?)?).context(name)?;
    let of_language = |&(tag, code): &(&str, &str)| {
        let is_wanted = |row: &&Row| row.lang_tag == tag && (row.id % 2 == 1) == (split == "test");
        Ok((
            format!("{code}-en").parse()?,
            all.iter().filter(is_wanted).cloned().collect(),
        ))
    };
    LANGUAGES.iter().map(of_language).collect()
}
