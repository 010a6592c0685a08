//! JSON message files, flat, nested or ARB, paired by key.

use std::collections::{HashMap, HashSet};

use mtqe_language::Language;
use serde::Deserializer as _;
use serde_json::value::RawValue;

use crate::error::quoted;
use crate::language::{Declarations, Declared, declared_language};
use crate::table::Members;
use crate::text::Text;
use crate::{Cell, Error, Input, Languages, Problem, Row, Skip, limits};

/// How i18next ends the keys of plural forms, beside `_other`.
const PLURAL_ENDINGS: [&str; 5] = ["_zero", "_one", "_two", "_few", "_many"];
/// What stands beside the text of a message of FormatJS or of a browser extension.
const METADATA: [&str; 2] = ["description", "placeholders"];

/// A row for each message, in the order of the sources, and notices.
pub(crate) fn pair(
    source: Input,
    mt: Input,
    expected: Option<&Languages>,
) -> Result<(Vec<Row>, Vec<String>), Error> {
    let (source, mt) = (File::read(source)?, File::read(mt)?);
    let endings: HashSet<_> = (mt.messages.iter())
        .filter_map(|message| Some(plural(&message.key)?.1))
        .collect();
    // A language lacks the forms that its file never has.
    let is_needless = |key: &str| {
        plural(key)
            .is_some_and(|(other, ending)| mt.get(&other).is_some() && !endings.contains(ending))
    };
    let (mut rows, mut needless, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for message in &source.messages {
        match mt.get(&message.key) {
            None if is_needless(&message.key) => needless.push(message.key.clone()),
            translation => rows.push(row(message, Some(message), translation)),
        }
    }
    for message in &mt.messages {
        if source.get(&message.key).is_none() {
            let other = plural(&message.key).and_then(|(other, _)| source.get(&other));
            unknown.extend(other.is_none().then(|| message.key.clone()));
            rows.push(row(message, other, Some(message)));
        }
    }
    if source.messages.is_empty() {
        return Err(Problem::Empty.at(&source.name, None));
    }
    if !unknown.is_empty() && unknown.len() == mt.messages.len() {
        let remedy = format!(
            "none of its keys, such as {}, is in {}; give two files with the same keys",
            quoted(&unknown[..1]),
            source.name
        );
        return Err(Problem::Messages(remedy).at(&mt.name, None));
    }

    let mut declarations = Declarations::new(expected);
    let declared = Declared {
        source: source.language,
        target: mt.language,
    };
    (rows.iter_mut()).for_each(|row| declarations.apply(declared, 1, row));
    declarations.require_expected(&mt.name)?;
    let mut notices = vec![format!("{}: paired by key with {}", mt.name, source.name)];
    for (keys, fact) in [
        (unknown, "have no source, and count as empty"),
        (
            needless,
            "are left out, as plural forms that the language lacks",
        ),
    ] {
        let (name, count) = (&mt.name, keys.len());
        notices.extend(
            (count > 0).then(|| format!("{name}: {count} key(s) {fact}: {}", quoted(&keys))),
        );
    }
    notices.extend(declarations.notice(&mt.name));
    Ok((rows, notices))
}

fn row(named: &Message, source: Option<&Message>, mt: Option<&Message>) -> Row {
    let line = mt.unwrap_or(named).line;
    let [source, mt] = [source, mt].map(|side| side.map_or("", |message| &message.text));
    Row {
        id: Cell::Text(named.key.clone()),
        line,
        skip: Skip::of_message(source, mt),
        source: source.to_owned(),
        mt: mt.to_owned(),
        ..Row::default()
    }
}

/// For a plural form, the key of its general form, and its own ending.
fn plural(key: &str) -> Option<(String, &'static str)> {
    let split = |ending| Some((format!("{}_other", key.strip_suffix(ending)?), ending));
    PLURAL_ENDINGS.into_iter().find_map(split)
}

#[derive(Default)]
struct File {
    name: String,
    /// ARB's `@@locale`.
    language: Option<Language>,
    messages: Vec<Message>,
    by_key: HashMap<String, usize>,
    /// The position of the last message, and the line ends before it.
    counted: (usize, u64),
}

struct Message {
    /// The keys and list positions that lead to it, with dots between them.
    key: String,
    text: String,
    line: u64,
}

impl File {
    fn read(input: Input) -> Result<Self, Error> {
        let mut file = Self {
            name: input.name.clone(),
            ..Self::default()
        };
        if let Some(format) = input.structure().filter(|_| !input.is_messages()) {
            let remedy =
                format!("this is {format}, and the other file is JSON; give two of a kind");
            return Err(Problem::Messages(remedy).at(&file.name, None));
        }
        let text = Text::decode(input, |input| Ok(input.guess_encoding()))?;
        let text = text.content.trim_start_matches('\u{feff}');
        let root =
            serde_json::from_str(text).map_err(|error| malformed(error).at(&file.name, None))?;
        let added = file.add(text, String::new(), root);
        added.map_err(|problem| problem.at(&file.name, file.counted.1 + 1))?;
        Ok(file)
    }

    fn get(&self, key: &str) -> Option<&Message> {
        self.by_key.get(key).map(|&index| &self.messages[index])
    }

    /// Adds the messages in `value`, which is a part of `text`.
    fn add(&mut self, text: &str, key: String, value: &RawValue) -> Result<(), Problem> {
        let json = value.get();
        let position = json.as_ptr().addr() - text.as_ptr().addr();
        let line_ends = text[self.counted.0..position].matches('\n').count() as u64;
        self.counted = (position, self.counted.1 + line_ends);
        let members = match json.as_bytes()[0] {
            b'"' => return self.add_text(key, serde_json::from_str(json).map_err(malformed)?),
            // The limit bounds the depth too, since each level adds a dot.
            b'{' | b'[' if key.len() > limits::GROUP_KEY_BYTES => {
                return Err(Problem::Messages(format!(
                    "the keys that lead here are over the limit of {} bytes; nest the messages less deeply",
                    limits::GROUP_KEY_BYTES
                )));
            }
            b'{' => (serde_json::Deserializer::from_str(json).deserialize_map(Members))
                .map_err(malformed)?,
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(json).map_err(malformed)?;
                (0..)
                    .map(|index: usize| index.to_string())
                    .zip(items)
                    .collect()
            }
            _ => return Ok(()),
        };
        let is_root = key.is_empty() && text[..position].trim().is_empty();
        if let Some(message) = self.described_text(&members).filter(|_| !is_root) {
            return self.add(text, key, message);
        }
        for (name, value) in members {
            let describes = name.starts_with('@') && value.get().starts_with('{');
            if !is_root {
                self.add(text, format!("{key}.{name}"), value)?;
            } else if name == "@@locale" {
                self.language = declared_language(value.get().trim_matches('"'));
            } else if !(describes || name.starts_with("@@") || name == "$schema") {
                self.add(text, name, value)?;
            }
        }
        Ok(())
    }

    /// The text of a message that is an object. Outside a browser extension's file, `message` and
    /// `description` are two messages.
    fn described_text<'a>(&self, members: &[(String, &'a RawValue)]) -> Option<&'a RawValue> {
        let mut texts = members
            .iter()
            .filter(|(name, _)| !METADATA.contains(&&**name));
        let (name, text) = texts.next().filter(|_| texts.next().is_none())?;
        let is_extension = std::path::Path::new(&self.name).ends_with("messages.json")
            && self.name.contains("_locales");
        let is_text = name == "defaultMessage" || name == "message" && is_extension;
        (is_text && text.get().starts_with('"')).then_some(text)
    }

    fn add_text(&mut self, key: String, text: String) -> Result<(), Problem> {
        if self
            .by_key
            .insert(key.clone(), self.messages.len())
            .is_some()
        {
            let key = quoted(&[key]);
            return Err(Problem::Messages(format!(
                "the key {key} repeats; keep one of them"
            )));
        }
        let line = self.counted.1 + 1;
        self.messages.push(Message { key, text, line });
        Ok(())
    }
}

fn malformed(error: serde_json::Error) -> Problem {
    Problem::Messages(format!(
        "malformed JSON: {error}; mend it there, or export the file again"
    ))
}
