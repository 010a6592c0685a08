use mtqe_checks::Check::Names;
use mtqe_checks::Severity::Warning;

use crate::{check, errors};

#[test]
fn a_replaced_part_is_held() {
    errors(
        Names,
        "en-de",
        &[
            (
                "Ask Peter Jensen first.",
                "Fragen Sie zuerst Peter Hansen.",
                "Peter Hansen",
            ),
            (
                "Lena Weber wrote it.",
                "Anna Weber hat es geschrieben.",
                "Anna Weber",
            ),
            ("Dr. Ana Maria Costa", "Dr. Ana Maria Silva", "Maria Silva"),
            (
                "Start Adobe Photoshop now.",
                "Starten Sie jetzt Adobe Illustrator.",
                "Adobe Illustrator",
            ),
            (
                "Ask Peter Jensen first.",
                "Fragen Sie zuerst Peter Jensen.",
                "",
            ),
            (
                "This is Peter Jensen's car.",
                "Das ist Peter Jensens Auto.",
                "",
            ),
            (
                "We met Judge Weber there.",
                "Wir trafen dort Richterin Weber.",
                "",
            ),
            (
                "Open the Google Account page.",
                "Öffnen Sie die Seite Google Konto.",
                "",
            ),
            (
                "They gave Peter Jensen money.",
                "Jensen, also Peter Geld gaben sie.",
                "",
            ),
        ],
    );
    errors(
        Names,
        "fr-es",
        &[("Voici Luc Martin.", "Este es Luc Bernard.", "Luc Bernard")],
    );
    errors(
        Names,
        "de-en",
        &[(
            "Heute kommt Kanzler Weber.",
            "Today Chancellor Weber is coming.",
            "",
        )],
    );
    errors(
        Names,
        "en-pl",
        &[("Write to Anna Nowak.", "Napisz do Anny Nowak.", "")],
    );
    errors(
        Names,
        "en-fi",
        &[("Write to Anna Virtanen.", "Kirjoita Anna Virtaselle.", "")],
    );
}

#[test]
fn another_spelling_is_a_warning() {
    let cases = [
        ("We met Ivan Lapin.", "Nous avons vu Ivan Lapine.", ""),
        (
            "We met Ivan Zubov.",
            "Nous avons vu Ivan Zoubov.",
            "Ivan Zoubov",
        ),
    ];
    check(Names, Warning, "en-fr", &cases);
}

#[test]
fn words_added_to_a_bare_name_are_held() {
    errors(
        Names,
        "en-de",
        &[
            ("Peter Jensen", "Peter Jensen (Politiker)", "Politiker"),
            ("Lindgren", "Datei: Lindgren", "Datei"),
            ("Peter Jensen", "Jensen, Peter", ""),
            ("Sahara", "Die Sahara", ""),
            ("Download", "Download starten", ""),
        ],
    );
    errors(Names, "en-ja", &[("Peter", "Peterさん", "")]);
}

#[test]
fn a_surname_after_a_title_is_kept() {
    errors(
        Names,
        "en-de",
        &[
            (
                "Dr. Okafor signed it.",
                "Dr. Schmidt hat unterschrieben.",
                "Schmidt",
            ),
            ("Ask Mr Okafor.", "Fragen Sie Herrn Schmidt.", "Schmidt"),
            ("Ask Mr Okafor.", "Fragen Sie Herrn Okafor.", ""),
            ("It is Dr. Okafor's.", "Es ist Dr. Okafors.", ""),
            ("Thank you, Mr President.", "Danke, Herr Präsident.", ""),
        ],
    );
}
