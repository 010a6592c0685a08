use mtqe_checks::Check::Addresses;

use crate::errors;

#[test]
fn addresses_are_copied() {
    errors(
        Addresses,
        "en-de",
        &[
            (
                "(see https://example.com/a).",
                "Siehe „https://Example.com/a/“!",
                "",
            ),
            ("the example.com site", "die example.com-Seite", ""),
            (
                "See https://example.com/a.",
                "请访问https://example.com/a了解。",
                "",
            ),
            ("Mail ann@example.com", "ann@example.com으로", ""),
            (
                "and/or 5 km/h, e.g. $5/month",
                "und/oder 5 km/h, z.B. 5 $/Monat",
                "",
            ),
            (
                "https://example.org/en/1",
                "https://example.org/de/1",
                "https://example.org/de/1",
            ),
            (
                "https://example.com/a",
                "https://example.com/a/b",
                "https://example.com/a/b",
            ),
            (
                "https://example.com/a?b=1",
                "https://example.com/a?b=2",
                "https://example.com/a?b=2",
            ),
            (
                "https://example.com/help",
                "https://example.com/помощь",
                "https://example.com/помощь",
            ),
            ("See example.es", "Siehe beispiel.es", "beispiel.es"),
            ("See example.com", "Siehe example.com.br", "example.com.br"),
            (
                "To support@example.com.",
                "An suport@example.com.",
                "suport@example.com",
            ),
            (
                "Write to ann@example.com",
                "Schreiben Sie uns",
                "ann@example.com",
            ),
            ("Visit us", "Siehe www.example.com", "www.example.com"),
            ("<b>/etc/hosts</b>", "<b>/usw/hosts</b>", "/usw/hosts"),
            ("Open /tmp now", "Öffne /temp", "/tmp"),
            (r"C:\Users\Ann", r"C:\Benutzer\Ann", r"C:\Benutzer\Ann"),
            (
                r"In C:\Program Files\Acme.",
                r"In C:\Program Dateien\Acme.",
                r"C:\Program Dateien\Acme",
            ),
            ("Open report.pdf.", "Öffne bericht.pdf.", "bericht.pdf"),
        ],
    );
}

#[test]
fn product_codes_are_copied() {
    errors(
        Addresses,
        "en-de",
        &[
            ("the XR-500 printer", "der XR‑500-Drucker", ""),
            ("the XR-500", "der XR 500", ""),
            ("flight MH370", "рейс МН370", ""),
            ("CO2 in Q3", "Kohlendioxid im T3", ""),
            ("in Q3", "in Q4", "Q4"),
            ("FILE1", "DATEI1", ""),
            ("the XR-500", "der XP-500", "XP-500"),
            ("the XR-500", "der XR-5000", "XR-5000"),
            ("the XR-500 printer", "der Drucker", "XR-500"),
            ("an M8 bolt", "eine M6-Schraube", "M6"),
            ("part 4711-AB", "Teil 4711-AC", "4711-AC"),
        ],
    );
}

#[test]
fn identifiers_are_copied() {
    errors(
        Addresses,
        "en-de",
        &[
            ("Set MAX_RETRIES.", "Setze MAX_VERSUCHE.", "MAX_VERSUCHE"),
            ("Set user_id.", "Setze benutzer_id.", "benutzer_id"),
            ("Set first_name.", "Setze den Vornamen.", "first_name"),
            ("Use --force.", "Nimm --erzwingen.", "--erzwingen"),
            (
                "Run `git push` now.",
                "Führe `git schieben` aus.",
                "git schieben",
            ),
            ("Run `git push` now.", "Führe „git push“ aus.", ""),
            ("the user_id field", "das user_id-Feld", ""),
            (
                "Use --out=FILE or --force.",
                "Nimm --out=DATEI oder die --force-Option.",
                "",
            ),
            ("E_xit", "_Beenden", ""),
            ("Show hi_dden files", "Ver_steckte Dateien zeigen", ""),
            ("Use `old' or `new'.", "Nimm „alt“ oder „neu“.", ""),
            ("Wait -- or go.", "Warte – oder geh.", ""),
        ],
    );
}
