//! Model files of format version 1, in which a `neural` model had one T5 and no record of a hub
//! model's content.

use mtqe_language::LanguagePair;
use mtqe_text::Tokenization;
use mtqe_words::WordModel;
use serde::Deserialize;

use crate::info::{Accuracy, Info, Pretrained};
use crate::intervals::Intervals;
use crate::kind::Kind;
use crate::kinds::{Model, Paper, Reader};

#[derive(Deserialize)]
struct OldInfo {
    kind: Kind,
    pair: LanguagePair,
    /// Names and revisions.
    pretrained: Vec<(String, String)>,
    tokenization: Tokenization,
    seed: u64,
    training_rows: usize,
    word_scores: bool,
    held_out: Accuracy,
}

#[derive(Deserialize)]
enum OldModel {
    Fast(Box<WordModel>),
    Neural(Box<WordModel>, String),
    Paper(Paper),
}

pub(crate) fn read(body: &[u8]) -> Result<(Info, Intervals, Model), String> {
    let (info, intervals, model): (OldInfo, _, _) = match postcard::take_from_bytes(body) {
        Ok((file, [])) => file,
        Ok(_) => return Err("bytes follow the model".into()),
        Err(error) => return Err(error.to_string()),
    };
    let pretrained = |(name, revision): (String, String)| {
        // A folder was stored under its own name, and its revision was the hash of its files.
        let is_folder = matches!(&model, OldModel::Neural(_, source) if *source == name);
        Pretrained {
            content: is_folder.then(|| revision.clone()),
            name,
            revision,
        }
    };
    let info = Info {
        kind: info.kind,
        pair: info.pair,
        is_multilingual: false,
        is_adapted: false,
        pretrained: info.pretrained.into_iter().map(pretrained).collect(),
        tokenization: info.tokenization,
        seed: info.seed,
        training_rows: info.training_rows,
        word_scores: info.word_scores,
        held_out: info.held_out,
        keeps_rare_text: true,
    };
    let model = match model {
        OldModel::Fast(words) => Model::Fast(words),
        OldModel::Neural(words, source) => Model::Neural(words, vec![Reader::t5(source)]),
        OldModel::Paper(paper) => Model::Paper(paper),
    };
    Ok((info, intervals, model))
}
