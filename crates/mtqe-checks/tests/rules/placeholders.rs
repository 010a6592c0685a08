use mtqe_checks::Check::Placeholders;

use crate::errors;

#[test]
fn printf_keeps_its_arguments_and_types() {
    errors(
        Placeholders,
        "en-de",
        &[
            ("%s has %d", "%s hat %i", ""),
            ("%s has %d", "%2$d hat %1$s", ""),
            ("%-10s|%5d", "%-14s|%7d", ""),
            ("%(a)s, %(b)d", "%(b)d, %(a)s", ""),
            ("%s: %m", "%m: %s", ""),
            ("%s has %d", "%d hat %s", "%d"),
            ("%s has %s", "%2$s hat %s", "%s"),
            ("%s has %s", "%s hat %2$s", "%s"),
            ("Größe %s", "Größe % s", "%s"),
            ("Open %1$s", "Öffne %1s", "%1s"),
            ("%ld left", "%d übrig", "%d"),
            ("%.2f", "%.0f", "%.0f"),
            ("%.*s", "%s", "%s"),
            ("mode %o", "Modus", "%o"),
            ("Hi %@", "Hallo", "%@"),
            ("%#@files@", "%#@Dateien@", "%#@Dateien@"),
            ("%[1]v", "%[1]d", "%[1]d"),
            ("%1$tY", "%1$tm", "%1$tm"),
            ("Done", "Fertig %s", "%s"),
            ("%d%% done", "%d % fertig", "%"),
            ("100%% sure", "100% sicher", "%"),
            (
                r#"<a title="Hi %s">a</a>"#,
                r#"<a title="Hallo">a</a>"#,
                "%s",
            ),
        ],
    );
}

#[test]
fn percentages_prices_and_dates_are_no_faults() {
    errors(
        Placeholders,
        "en-de",
        &[
            ("50% off", "50 % Rabatt", ""),
            ("a 20% rise", "ein 20%iger Anstieg", ""),
            ("50% off for %(name)s", "50 % Rabatt für %(name)s", ""),
            ("{n}% done", "{n} % fertig", ""),
            ("from $1 to $2", "von 1 $ bis 2 $", ""),
            ("$1 million", "eine Million Dollar", ""),
            ("%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M", ""),
            ("%m/%d/%Y", "%d.%m.", "%Y"),
            ("{0:MM/dd/yyyy}", "{0:dd.MM.yyyy}", ""),
        ],
    );
    errors(
        Placeholders,
        "en-tr",
        &[("1% or 5%", "%1 veya %5", ""), ("%1 of %2", "%2 / %1", "")],
    );
    errors(Placeholders, "tr-en", &[("%1 veya %5", "1% or 5%", "")]);
}

#[test]
fn variables_keep_their_names_and_marks() {
    errors(
        Placeholders,
        "en-de",
        &[
            ("{} of {}", "{1}: {0}", ""),
            ("{{name}}, { $n }", "{{ name }}, {$n}", ""),
            (
                "{ $n } for { -brand }",
                r#"{ NUMBER($n) } für { -brand(case: "acc") }"#,
                "",
            ),
            ("{0}", "{1}", "{1}"),
            ("File {0} is", "Datei {0 ist", "{0}"),
            ("{name}", "{Größe}", "{Größe}"),
            ("{name}", "{ name }", "{ name }"),
            ("{name}", "{name}}", "}"),
            ("{name}", "{name} {name}", "{name}"),
            ("{0:N2}", "{0:N0}", "{0:N0}"),
            ("{d, date, short}", "{d, date, kurz}", "{d, date, kurz}"),
            ("{{a | upper}}", "{{a | groß}}", "{{a | groß}}"),
            ("${a}", "$ {a}", "{a}"),
            ("%USER%", "%BENUTZER%", "%BENUTZER%"),
            ("{ $used } of", "{$ used} von", "{ $used }"),
            ("%1 of %2", "% 1 von %2", "%1"),
            ("Page %2", "Seite % 2", "%2"),
            ("$1 of $2", "$ 1 von $ 2", "$1"),
            ("Hello $1", "Hallo", "$1"),
            ("Hello $user_name", "Hallo $benutzer_name", "$benutzer_name"),
            ("Hello $name", "Hallo", "$name"),
            ("Hello __name__", "Hallo __Name__", "__Name__"),
            ("Hello [[name]]", "Hallo [[Name]]", "[[Name]]"),
        ],
    );
}

const FILES: &str = "{n, plural, one {# file} other {# files}}";
const PRONOUN: &str = "{g, select, female {her {x}} other {their {x}}}";
const FLUENT: &str = "{ $n ->\n [one] A file\n *[other] { $n } files\n}";

#[test]
fn selections_keep_their_syntax() {
    errors(
        Placeholders,
        "en-de",
        &[
            (
                FILES,
                "{n, plural, one {Eine Datei} other {{n} Dateien}}",
                "",
            ),
            (FILES, "{n} {n, plural, =1 {Datei} other {Dateien}}", ""),
            (
                FILES,
                "{Zahl, plural, one {# a} other {# b}}",
                "{Zahl, plural, one",
            ),
            (
                FILES,
                "{n, Plural, one {# a} other {# b}}",
                "{n, Plural, one",
            ),
            (FILES, "{n, plural, eine {# a} other {# b}}", "eine"),
            (
                FILES,
                "{n, plural, one {# a} andere {# b}}",
                "{n, plural, one",
            ),
            (
                FILES,
                "{n, plural, one {# a} other {# b}",
                "{n, plural, one",
            ),
            (FILES, "{n, plural, one {# a} other {# b}}}", "}"),
            (FILES, "{n, plural, one {# a} other {b}}", "#"),
            (FILES, "{n, plural, one {} other {# b}}", "one"),
            (FILES, "{n, plural, other {# b}}", "{n, plural, other"),
            (FILES, "{n} Dateien", "{n, plural, one"),
            (
                "{n, plural, =0 {None} one {a} other {b}}",
                "{n, plural, one {a} other {b}}",
                "=0",
            ),
            (PRONOUN, "{x} {g, select, female {ihr} other {deren}}", ""),
            (
                PRONOUN,
                "{g, select, weiblich {ihr {x}} other {deren {x}}}",
                "female",
            ),
            (
                PRONOUN,
                "{g, select, female {ihr} other {deren {x}}}",
                "{x}",
            ),
            (
                PRONOUN,
                "{g, select, female {l'{x}} other {deren {x}}}",
                "'{x}",
            ),
            (
                FLUENT,
                "{ $n ->\n [one] Eine Datei\n *[other] { $n } Dateien\n}",
                "",
            ),
            (
                FLUENT,
                "{ $n ->\n [eins] Eine Datei\n *[other] { $n } Dateien\n}",
                "eins",
            ),
            (
                FLUENT,
                "{ $n ->\n [one] Eine Datei\n [other] { $n } Dateien\n}",
                "{ $n ->\n [one",
            ),
            (
                FLUENT,
                "{ $n ->\n [one] Eine Datei\n *[andere] { $n } Dateien\n}",
                "andere",
            ),
        ],
    );
}

#[test]
fn plurals_follow_the_target_language() {
    errors(
        Placeholders,
        "en-ru",
        &[
            (
                FILES,
                "{n, plural, one {# a} few {# b} many {# c} other {# d}}",
                "",
            ),
            (
                FILES,
                "{n, plural, one {# a} other {# d}}",
                "{n, plural, one",
            ),
            (
                FILES,
                "{n, plural, one {a} few {# b} many {# c} other {# d}}",
                "#",
            ),
        ],
    );
    errors(
        Placeholders,
        "en-fr",
        &[(FILES, "{n, plural, one {un} other {# b}}", "")],
    );
    errors(
        Placeholders,
        "en-ja",
        &[
            (FILES, "{n, plural, other {#件}}", ""),
            (FILES, "{n}件", ""),
            (FILES, "件", "#"),
        ],
    );
    errors(Placeholders, "ja-en", &[("{n}件", FILES, "")]);
}

#[test]
fn fields_and_names_after_a_colon_are_kept() {
    errors(
        Placeholders,
        "en-de",
        &[
            ("Hi [FIRST_NAME]", "Hallo [FIRST_NAME]", ""),
            ("Hi [FIRST_NAME]", "Hallo [VORNAME]", "[FIRST_NAME]"),
            ("ls [FILE]", "ls [DATEI_NAME]", ""),
            ("Press [ENTER]", "Drücke [EINGABE]", ""),
            ("Hi :name!", "Hallo!", ":name"),
            ("Hi :name!", "Hallo :Name!", ""),
            ("Note:this is it", "Hinweis: Das ist es", ""),
            (r"Hi \(name)", r"Hallo \(Name)", r"\(Name)"),
            (r"Hi \(name)", r"Hallo \(name)", ""),
        ],
    );
}
