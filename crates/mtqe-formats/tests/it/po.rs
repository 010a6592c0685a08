use mtqe_formats::{Options, Side};

use crate::hand_over::{PLAIN, WORK, write, written};
use crate::{check, check_error, read, texts};

pub(crate) const MESSAGES: &str = r#"
# Ann's note
#: a.c:1
#, c-format
msgctxt "menu"
msgid "Open %s"
msgstr ""
"\"%s\" "
"öffnen\n"

#, fuzzy
#| msgid "Shut"
msgid "Close"
msgstr "Zu"
#| msgid "Cup"
msgid "A file"
msgid_plural "%d files"
msgstr[0] "Eine Datei"
msgstr[1] "%d Dateien"

#, fuzzy
#~ msgid "Old"
#~ msgstr "Alt"

msgid "New"
msgstr """#;

pub(crate) fn catalog(fields: &str, messages: &str) -> String {
    format!("# Title\nmsgid \"\"\nmsgstr \"{fields}\\n\"\n{messages}")
}

#[test]
fn messages_are_read_with_their_contexts_and_forms() {
    let expected = [
        "Open %s|\"%s\" öffnen\n",
        "Close|Zu",
        "A file|Eine Datei",
        "%d files|%d Dateien",
        "untranslated",
    ];
    check(MESSAGES, &expected);
    let rows = read(catalog("Language: pt_BR", MESSAGES), &Options::default()).unwrap();
    assert_eq!(texts(&rows), expected);
    assert_eq!((rows[3].id.as_str(), rows[3].line), ("3#1", 19));
    assert_eq!(
        [rows[0].other[0].1.as_str(), rows[1].other[1].1.as_str()],
        ["menu", "fuzzy"]
    );
    assert_eq!(
        rows[0].lone_language,
        Some((Side::Mt, "pt-BR".parse().unwrap()))
    );
    check_error(
        catalog("Language: fr", MESSAGES),
        "line 2: the file declares the target language fr",
    );
}

#[test]
fn a_form_has_the_source_for_its_numbers() {
    let slavic = "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2);";
    let dual = "nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2";
    let named = ["%(count)s by %(who)s", "%(count)s all by %(who)s"];
    let cases: [(_, _, &[&str], &[&str]); 7] = [
        ("nplurals=1; plural=0;", ["a", "b"], &["x"], &["b"]),
        (slavic, ["One", "%d"], &["%d", "%d"], &["%d", "%d", "%d"]),
        (
            slavic,
            ["%d a", "%d b"],
            &["x", "x", "x"],
            &["%d a", "%d b", "%d b"],
        ),
        (
            dual,
            ["%d a", "%d b"],
            &["x", "x", "x"],
            &["[%d] b", "[%d] a", "%d b"],
        ),
        (
            dual,
            named,
            &["%(who)s", "%(count)s"],
            &["[%(count)s] all by %(who)s", named[0], named[1]],
        ),
        (dual, ["%d in %s", "%d in %s"], &["%s"], &["%d in %s"; 3]),
        (
            "nplurals=INTEGER; plural=EXPRESSION;",
            ["a", "b"],
            &["x", "y"],
            &["a", "b"],
        ),
    ];
    for (rule, [singular, plural], forms, expected) in cases {
        let mut message = format!("msgid {singular:?}\nmsgid_plural {plural:?}\n");
        for (index, form) in forms.iter().enumerate() {
            message += &format!("msgstr[{index}] {form:?}\n");
        }
        let rows = read(
            catalog(&format!("Plural-Forms: {rule}"), &message),
            &Options::default(),
        );
        let sources = rows.unwrap().into_iter().map(|mut row| {
            if let Some(count) = row.omitted_count {
                row.source.insert(count.end, ']');
                row.source.insert(count.start, '[');
            }
            row.source
        });
        assert_eq!(Vec::from_iter(sources), expected, "{rule}");
    }
}

#[test]
fn comments_and_flags_go_in_and_come_out_again() {
    for end in ["\n", "\r\n", "\r"] {
        let original = format!(
            "\u{feff}{}",
            catalog("Content-Type: text/plain; charset=UTF-8", MESSAGES)
        );
        let original = original.replace('\n', end);
        let held = written(&original, "h", PLAIN);
        for part in [
            "# Ann's note\n# mtqe: HTER 7.0 (80% interval 0.0 to 50.0), ship | error (numbers): “<2>” is 丢\n# mtqe: marked fuzzy [",
            "]\n#: a.c:1\n#, fuzzy, c-format\nmsgctxt",
            "丢\n#, fuzzy\n#| msgid \"Shut\"",
            "# mtqe: msgstr[1]: HTER",
            "]\n#, fuzzy\n#| msgid \"Cup\"",
            "\"Alt\"\n\nmsgid \"New\"",
        ] {
            assert!(
                held.contains(&part.replace('\n', end)),
                "{part} is not in {held}"
            );
        }
        assert_eq!(written(&held, "-", PLAIN), original);
        let shipped = written(&held, "s", PLAIN);
        assert_eq!(shipped, written(&original, "s", PLAIN));
        assert_eq!(shipped.matches("fuzzy").count(), 2);
    }
}

#[test]
fn a_flag_that_came_to_another_message_stays() {
    let merged = written("msgid \"a\"\nmsgstr \"x\"\n", "e", PLAIN).replace("\"a\"", "\"b\"");
    assert_eq!(
        written(&merged, "-", PLAIN),
        "#, fuzzy\nmsgid \"b\"\nmsgstr \"x\"\n"
    );
}

#[test]
fn the_declared_charset_is_read_and_kept() {
    for (label, encoding, word) in [
        ("ISO-8859-1", encoding_rs::WINDOWS_1252, "Größe"),
        ("KOI8-R", encoding_rs::KOI8_R, "Да"),
        ("CP932", encoding_rs::SHIFT_JIS, "表示"),
        ("CHARSET", encoding_rs::UTF_8, "Größe"),
    ] {
        let header =
            format!("Last-Translator: {word} a\\nContent-Type: text/plain; charset={label}");
        let text = catalog(&header, &format!("msgid \"s\"\nmsgstr \"{word}\"\n"));
        let bytes = encoding.encode(&text).0;
        check(&bytes, &[&format!("s|{word}")]);
        let held = write(&bytes, "h", PLAIN);
        assert!(encoding.decode(&held).0.contains("\"<2>\" is ?\n"));
        assert_eq!(write(held, "-", PLAIN), *bytes);
    }
}

#[test]
fn the_work_keeps_its_header() {
    let work = written(&catalog("Language: de", MESSAGES), "ssses", WORK);
    assert!(work.starts_with(&catalog("Language: de", "# mtqe: msgstr[0]")));
    check(
        work,
        &["A file|Eine Datei", "%d files|%d Dateien", "untranslated"],
    );
}

#[test]
fn a_broken_file_is_refused_at_its_line() {
    for (rest, expected) in [
        ("", "line 1: malformed PO: the file ends before"),
        (
            "msgstr \"cut",
            "line 2: malformed PO: the line does not end",
        ),
        (
            "msgstr \"cut\\\"",
            "line 2: malformed PO: the line does not end",
        ),
        (
            "msgstr \"\"\n\"a \"b\" c\"",
            "line 3: malformed PO: unescaped quote",
        ),
        (
            "msgid \"b\"\nmsgstr \"\"",
            "line 2: malformed PO: `msgstr` is expected",
        ),
        (
            "msgstr \"\"\n<<<<<<< HEAD",
            "line 3: malformed PO: `msgid` is expected",
        ),
        (
            "msgid_plural \"b\"\nmsgstr[99999999999] \"\"",
            "`msgstr[0]` is expected",
        ),
    ] {
        check_error(format!("msgid \"a\"\n{rest}"), expected);
    }
    check_error(
        catalog("Content-Type: text/plain; charset=odd", ""),
        "`odd` is not a known encoding",
    );
}
