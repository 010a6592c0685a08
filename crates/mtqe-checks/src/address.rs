//! Finds what a translation must copy letter for letter.

use std::ops::Range;

use mtqe_text::{is_file_name, is_unspaced, is_url};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    /// Its bytes in the prose.
    pub(crate) range: Range<usize>,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Url,
    Email,
    Path,
    FileName,
    /// Capitals with digits, such as `XR-500`.
    ProductCode,
    /// `user_id`, `--force`, or what stands in backticks.
    Identifier,
}

const ROOT_FOLDERS: [&str; 9] = [
    "bin", "boot", "dev", "etc", "home", "opt", "tmp", "usr", "var",
];

const GENERIC_DOMAINS: [&str; 8] = ["biz", "cloud", "dev", "int", "mil", "online", "tech", "xyz"];

/// Before a dot and two letters, a name as short as this is more often an abbreviation.
const MAX_ABBREVIATION_LETTERS: usize = 4;

/// More letters before a single digit are a word.
const MAX_CODE_LETTERS: usize = 3;

/// `4711-AB` is a part's number. Shorter numbers, round ones and years start compounds.
const MIN_PART_DIGITS: usize = 4;

/// The addresses in `prose`, in order.
pub(crate) fn find(prose: &str) -> Vec<Address> {
    let mut found = Vec::new();
    let bytes = prose.as_bytes();
    let mut at = 0;
    // Every address has a digit, an underscore, a backtick or two hyphens, or one of these marks with more after it.
    let is_sign = |at: usize| match bytes[at] {
        b'0'..=b'9' | b'_' | b'`' => true,
        b'-' => bytes.get(at + 1) == Some(&b'-'),
        b'.' | b'@' | b'/' | b'\\' => bytes.get(at + 1).is_some_and(|&next| next != b' '),
        _ => false,
    };
    while let Some(sign) = (at..bytes.len()).find(|&at| is_sign(at)) {
        if bytes[sign] == b'`' {
            at = sign + 1;
            if let Some(length) = backticked(&prose[..sign], &prose[at..]) {
                found.push(Address {
                    range: at..at + length,
                    kind: Kind::Identifier,
                });
                at += length + 1;
            }
            continue;
        }
        let start = at + prose[at..sign].trim_end_matches(is_part).len();
        at = prose.len() - prose[sign..].trim_start_matches(is_part).len();
        if prose[start..at].contains("://") {
            // A URL's path may be in any script, unless that script has no spaces to end it.
            let is_path =
                |c: char| is_part(c) || (c.is_alphabetic() && !is_unspaced(c) && !is_hangul(c));
            at = prose.len() - prose[at..].trim_start_matches(is_path).len();
        }
        while prose[start..at].get(1..3) == Some(":\\")
            && let Some(length) = spaced_folder(&prose[at..])
        {
            at += length;
        }
        classify(&prose[start..at], start, &mut found);
    }
    found
}

/// The length of the code after a backtick. Backticks also stand for apostrophes and open quotations.
fn backticked(before: &str, after: &str) -> Option<usize> {
    let (code, rest) = after.split_once('`')?;
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let is_code = code.trim() == code && code.contains(is_letter) && !code.contains('\n');
    (is_code && !before.ends_with(is_letter) && !rest.starts_with(is_letter)).then_some(code.len())
}

/// The length of the ` Files\Acme` that goes on from `C:\Program`.
fn spaced_folder(after: &str) -> Option<usize> {
    let word = after.strip_prefix(' ')?;
    let word = &word[..word.len() - word.trim_start_matches(is_part).len()];
    let (folder, _) = word.split_once('\\')?;
    folder
        .chars()
        .all(char::is_alphanumeric)
        .then_some(" ".len() + word.len())
}

/// Other scripts join their particles to an address, so only Latin letters are part of one.
fn is_part(c: char) -> bool {
    match c {
        '"' | '\'' | '<' | '>' | '[' | ']' | '{' | '}' | '|' | '`' | '*' => false,
        'À'..='ɏ' => c.is_alphabetic(),
        _ => c.is_ascii_graphic(),
    }
}

fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

fn classify(run: &str, start: usize, found: &mut Vec<Address>) {
    let mut push = |word: &str, kind| {
        let start = start + (word.as_ptr().addr() - run.as_ptr().addr());
        found.push(Address {
            range: start..start + word.len(),
            kind,
        });
    };
    if let Some(url) = with_scheme(run) {
        return push(url, Kind::Url);
    }
    for word in run.split(['(', ')', ',', ';', '!']).map(trim) {
        if let Some(email) = email(word) {
            push(email, Kind::Email);
        } else if is_path(word) {
            push(word, Kind::Path);
        } else if let Some(named) = dotted(word) {
            push(
                named,
                if is_file_name(named) {
                    Kind::FileName
                } else {
                    Kind::Url
                },
            );
        } else {
            for part in word.split(['/', ':']) {
                if let Some(code) = product_code(part) {
                    push(code, Kind::ProductCode);
                } else if let Some(name) = identifier(part) {
                    push(name, Kind::Identifier);
                }
            }
        }
    }
}

fn trim(word: &str) -> &str {
    word.trim_end_matches(['.', ',', ';', ':', '!', '?', '-'])
}

fn with_scheme(run: &str) -> Option<&str> {
    let (before, after) = run.split_once("://")?;
    let start = before
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric())
        .len();
    let mut url = trim(&run[start..]);
    // A bracket is the sentence's unless the URL opened it.
    if let Some((inside, _)) = url
        .split_once(')')
        .filter(|(inside, _)| !inside.contains('('))
    {
        url = trim(inside);
    } else if url.matches(')').count() > url.matches('(').count() {
        url = trim(url.strip_suffix(')').unwrap_or(url));
    }
    (start < before.len() && after.starts_with(|c: char| c.is_alphanumeric() || c == '/'))
        .then_some(url)
}

fn email(word: &str) -> Option<&str> {
    let (before, after) = word.split_once('@')?;
    let is_name = |c: char| c.is_alphanumeric() || "._+-".contains(c);
    let start = before.trim_end_matches(is_name).len();
    let host = trim(&after[..after.find(|c| !is_name(c)).unwrap_or(after.len())]);
    let (name, domain) = host.rsplit_once('.')?;
    // A hyphen after the last dot starts a suffix or a compound.
    let domain = domain.split('-').next().filter(|domain| domain.len() > 1)?;
    let end = before.len() + "@".len() + name.len() + ".".len() + domain.len();
    (start < before.len()).then(|| &word[start..end])
}

/// A path from a root, a drive or a home. `and/or` and `/month` are none.
fn is_path(word: &str) -> bool {
    let has_drive = word.get(1..3) == Some(":\\") && word.starts_with(char::is_alphabetic);
    let is_rooted = word.strip_prefix('/').is_some_and(|rest| {
        ROOT_FOLDERS.contains(&rest)
            || (rest.starts_with(char::is_alphabetic) && rest.trim_end_matches('/').contains('/'))
    });
    let is_relative = ["~/", "./", "../", "\\\\", ".\\"]
        .iter()
        .any(|root| word.starts_with(root));
    let is_windows = word.matches('\\').count() > 1;
    (has_drive || is_rooted || is_relative || is_windows) && word.contains(char::is_alphabetic)
}

/// A host or a file name, without a label before it or a suffix after it: `Web:example.com-on`.
fn dotted(word: &str) -> Option<&str> {
    let word = word.trim_start_matches('-');
    let dot = word.rfind('.')?;
    let is_address = |word: &&str| is_url(word) || is_file_name(word) || is_other_host(word);
    let word = match word[dot..]
        .find(['-', ':'])
        .filter(|_| !word[dot..].contains('/'))
    {
        Some(suffix) => &word[..dot + suffix],
        None => word,
    };
    let unlabelled = word.split_once(':').map(|(_, rest)| rest);
    unlabelled
        .filter(is_address)
        .or(Some(word).filter(is_address))
}

/// A host under a domain that [`is_url`] does not list, such as `bit.ly/a` or `example.es`.
fn is_other_host(word: &str) -> bool {
    let (host, path) = word.split_once('/').unwrap_or((word, ""));
    let is_label = |label: &str| {
        label.len() > 1
            && label
                .bytes()
                .all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    let Some((name, domain)) = host.rsplit_once('.') else {
        return false;
    };
    let is_country = domain.len() == 2 && domain.bytes().all(|b| b.is_ascii_lowercase());
    let is_plain = !path.is_empty() || name.contains('.') || name.len() > MAX_ABBREVIATION_LETTERS;
    host.split('.').all(is_label)
        && name.contains(char::is_alphabetic)
        && (GENERIC_DOMAINS.contains(&domain) || (is_country && is_plain))
}

/// The `--force` of `--force=yes`, or the `user_id` of `user_id-Feld`. `E_xit` marks a menu's key.
fn identifier(word: &str) -> Option<&str> {
    if let Some(name) = word.strip_prefix("--") {
        let end = name.find(|c: char| !(c.is_lowercase() || c.is_ascii_digit() || c == '-'));
        let name = name[..end.unwrap_or(name.len())].trim_end_matches('-');
        return name
            .starts_with(char::is_lowercase)
            .then(|| &word[.."--".len() + name.len()]);
    }
    let names = word.split(|c: char| !c.is_alphanumeric() && c != '_');
    names.map(|name| name.trim_matches('_')).find(|name| {
        let is_title = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        let first = name.split_once('_').map_or("", |(first, _)| first);
        first.len() > 1 && first.starts_with(char::is_alphabetic) && !is_title
    })
}

/// The capitals and digits of `XR-500-Drucker` or `anti-F35`.
fn product_code(word: &str) -> Option<&str> {
    let is_code = |part: &str| {
        let lower = part.bytes().filter(u8::is_ascii_lowercase).count();
        let has_digit = part.contains(|c: char| c.is_ascii_digit());
        let is_mixed =
            has_digit && part.starts_with(|c: char| c.is_ascii_uppercase()) && lower == 1;
        !part.is_empty()
            && part.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
            && (lower == 0 || is_mixed)
    };
    let start: usize = word
        .split('-')
        .take_while(|part| !is_code(part))
        .map(|part| part.len() + 1)
        .sum();
    let rest = word.get(start..)?;
    let length: usize = rest
        .split('-')
        .take_while(|part| is_code(part))
        .map(|part| part.len() + 1)
        .sum();
    let code = &rest[..length.checked_sub(1)?];
    // A number before capitals is an amount with its unit or a compound: `5GB`, `10-PIN`.
    let after_number = code.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let is_part_number = code.split_once('-').is_some_and(|(number, _)| {
        number.len() >= MIN_PART_DIGITS
            && !number.starts_with("19")
            && !number.starts_with("20")
            && !number.ends_with('0')
    }) && (1..=MAX_CODE_LETTERS).contains(&after_number.len());
    // `FILE1` is a word with a number.
    let word = code
        .strip_suffix(|c: char| c.is_ascii_digit())
        .unwrap_or("");
    let is_word = word.len() > MAX_CODE_LETTERS && word.bytes().all(|b| b.is_ascii_alphabetic());
    (is_part_number || (!is_word && after_number.contains(|c: char| c.is_ascii_digit())))
        .then_some(code)
}
