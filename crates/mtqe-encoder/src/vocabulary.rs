//! Text to subwords, by a model's `tokenizer.json`.

use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::{Model, Normalizer, OffsetType, PreTokenizedString, PreTokenizer, Token};

use crate::config::Config;
use crate::error::{Error, read_json};

pub(crate) struct Vocabulary {
    normalizer: BertNormalizer,
    model: WordPiece,
    /// The marks around a text.
    pub(crate) start: u32,
    pub(crate) end: u32,
    unknown: u32,
    /// The rows of the embedding table.
    size: u32,
}

impl Vocabulary {
    pub(crate) fn read(path: &Path, config: &Config) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct File {
            normalizer: BertNormalizer,
            model: WordPiece,
        }

        let File { normalizer, model } = read_json(path)?;
        let id = |name: &str| {
            let id = model.token_to_id(name);
            id.ok_or_else(|| Error::model(path, format!("it has no {name} token")))
        };
        let [start, end, unknown] = [id("[CLS]")?, id("[SEP]")?, id(&model.unk_token)?];
        let size = config.vocab_size as u32;
        if model.get_vocab_size() > config.vocab_size || start.max(end).max(unknown) >= size {
            let problem = format!("it has more subwords than the {size} of config.json");
            return Err(Error::model(path, problem));
        }
        Ok(Self {
            normalizer,
            model,
            start,
            end,
            unknown,
            size,
        })
    }

    /// The subwords of `text` with their bytes. `[SEP]` in a text is text, and not the mark.
    pub(crate) fn split(&self, text: &str) -> (Vec<u32>, Vec<Range<usize>>) {
        let mut words = PreTokenizedString::from(text);
        (words.normalize(|text| self.normalizer.normalize(text)))
            .and_then(|()| BertPreTokenizer.pre_tokenize(&mut words))
            .and_then(|()| words.tokenize(|word| self.spell(word.get())))
            .expect("only a vocabulary with no unknown token fails");
        let encoding = words.into_encoding(None, 0, OffsetType::Byte);
        let encoding = encoding.expect("every word is spelt");
        let spans = encoding
            .get_offsets()
            .iter()
            .map(|&(start, end)| start..end);
        (encoding.get_ids().to_vec(), spans.collect())
    }

    /// WordPiece calls a long word unknown, and in Thai that is a whole clause. So it gets parts.
    fn spell(&self, word: &str) -> tokenizers::Result<Vec<Token>> {
        let limit = self.model.max_input_chars_per_word.max(1);
        let starts: Vec<usize> = (word.char_indices().step_by(limit).map(|(at, _)| at))
            .chain([word.len()])
            .collect();
        let mut subwords = Vec::new();
        for part in starts.windows(2) {
            for mut subword in self.model.tokenize(&word[part[0]..part[1]])? {
                subword.offsets = (part[0] + subword.offsets.0, part[0] + subword.offsets.1);
                if subword.id >= self.size {
                    subword.id = self.unknown;
                }
                subwords.push(subword);
            }
        }
        Ok(subwords)
    }
}
