//! The raw text that a treebank was made from, with the place of each word.

use super::Token;
use crate::conllu::{Sentence, Word};

#[derive(Default)]
pub(super) struct Paragraph {
    pub(super) text: String,
    /// One for each sentence that has words.
    pub(super) sentences: Vec<Vec<Token>>,
}

impl Paragraph {
    pub(super) fn all(sentences: &[Sentence]) -> Vec<Self> {
        let (mut all, mut current) = (Vec::new(), Self::default());
        for sentence in sentences
            .iter()
            .filter(|sentence| !sentence.words.is_empty())
        {
            let mut keys = sentence
                .comments
                .iter()
                .filter_map(|comment| comment.split_whitespace().next());
            if keys.any(|key| matches!(key, "newpar" | "newdoc")) && !current.text.is_empty() {
                all.push(std::mem::take(&mut current));
            }
            current.add(sentence);
        }
        all.push(current);
        all
    }

    fn add(&mut self, sentence: &Sentence) {
        let mut tokens = Vec::new();
        let mut multiwords = sentence.multiwords.iter().peekable();
        while let Some(first) = sentence.words.get(tokens.len()) {
            let id = tokens.len() + 1;
            let (written, last) = match multiwords.next_if(|multiword| multiword.first == id) {
                Some(multiword) => (
                    &multiword.token,
                    multiword.last.clamp(id, sentence.words.len()),
                ),
                None => (first, id),
            };
            tokens.extend(self.write(written, &sentence.words[id - 1..last]));
        }
        self.sentences.push(tokens);
    }

    /// `do` and `n't` get their own parts of `don't`. `zu` and `dem` each get all of `zum`.
    fn write(&mut self, written: &Word, words: &[Word]) -> Vec<Token> {
        let start = self.text.len();
        let whole = start..start + written.form.len();
        self.text += &written.form;
        if !written
            .misc
            .split('|')
            .any(|entry| entry == "SpaceAfter=No")
        {
            self.text.push(' ');
        }
        let is_joined =
            String::from_iter(words.iter().map(|word| word.form.as_str())) == written.form;
        let mut end = start;
        let token = |Word { form, .. }: &Word| {
            end += form.len();
            let range = if is_joined {
                end - form.len()..end
            } else {
                whole.clone()
            };
            Token {
                form: form.clone(),
                range,
            }
        };
        words.iter().map(token).collect()
    }
}
