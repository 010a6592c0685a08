use mtqe_checks::{Check, Checker, Segment, Severity, Term};

use crate::{Case, check_with};

/// A glossary's entries are `source=target`, or `source!target` for a forbidden term.
fn check(severity: Severity, pair: &str, glossary: &[&str], cases: &[Case]) {
    let term = |entry: &&str| {
        let (source, target) = entry.split_once(['=', '!']).unwrap();
        Term {
            source: source.to_owned(),
            target: target.to_owned(),
            is_forbidden: entry.contains('!'),
        }
    };
    let checker =
        Checker::new(pair.parse().unwrap()).glossary(glossary.iter().map(term).collect::<Vec<_>>());
    check_with(&checker, Check::Terms, severity, cases);
}

fn errors(pair: &str, glossary: &[&str], cases: &[Case]) {
    check(Severity::Error, pair, glossary, cases);
}

#[test]
fn source_terms_are_whole_words_in_any_form() {
    let glossary = [
        "plant=Werk",
        "company=Firma",
        "company code=Buchungskreis",
        "operator=Bediener",
        "IT=EDV",
        "C++=Cpp",
        "=",
        "x=",
    ];
    errors(
        "en-de",
        &glossary,
        &[
            ("Two PLANTS", "Zwei Anlagen", "PLANTS"),
            ("The plant's gate", "Das Tor", "plant"),
            (
                "A plantation, an implant",
                "Eine Plantage, ein Implantat",
                "",
            ),
            ("The operation", "Der Vorgang", ""),
            ("Both companies", "Beide Betriebe", "companies"),
            ("Both company codes", "Beide Buchungskreise", ""),
            ("Both company-codes", "Beide Firmencodes", "company-codes"),
            ("Our company. Code red.", "Unsere Firma. Code rot.", ""),
            ("Do it in C", "Mach es in C", ""),
            ("Ask IT", "Frag die Technik", "IT"),
            ("See example.com/plant", "Siehe example.com/plant", ""),
            ("A <b>pl</b>ant", "Eine Anlage", "pl</b>ant"),
        ],
    );
    errors(
        "ru-en",
        &["учётная запись=account"],
        &[("Нет учетной записи", "No profile", "учетной записи")],
    );
    errors(
        "sk-en",
        &["faktúra=invoice"],
        &[
            ("Bez faktúry", "No bill", "faktúry"),
            ("S faktúrami", "With invoices", ""),
        ],
    );
    errors(
        "tr-en",
        &["dosya=file"],
        &[("Dosyalarınızı açın", "Open your papers", "Dosyalarınızı")],
    );
    errors(
        "zh-en",
        &["文件=file", "文件夹=folder"],
        &[
            ("打开文件夹", "Open the folder", ""),
            ("打开文件", "Open it", "文件"),
        ],
    );
    errors(
        "ja-en",
        &["プラン=plan"],
        &[
            ("プラントを選ぶ", "Pick a site", ""),
            ("プランを選ぶ", "Pick a tier", "プラン"),
        ],
    );
    errors(
        "ko-en",
        &["파일=file"],
        &[("파일을 여세요", "Open it", "파일을")],
    );
}

#[test]
fn a_short_term_in_a_source_compound_is_a_warning() {
    let glossary = ["Werk=plant", "Rechnung=invoice"];
    errors(
        "de-en",
        &glossary,
        &[
            ("Das Werkzeug", "The tool", ""),
            ("Die Rechnungsnummer", "The bill number", "Rechnungsnummer"),
        ],
    );
    check(
        Severity::Warning,
        "de-en",
        &glossary,
        &[("Die Produktionswerke", "The sites", "Produktionswerke")],
    );
}

#[test]
fn a_required_term_may_be_inflected() {
    for (pair, term, used, unused) in [
        (
            "en-de",
            "Werk",
            &["des Werks", "WERKE", "Werksleiter", "Produktionswerken"][..],
            "Wert",
        ),
        (
            "en-de",
            "Haus",
            &["Häusern", "Ha\u{308}user", "Rat\u{AD}haus"],
            "Hase",
        ),
        ("en-de", "Größe", &["GRÖSSE", "Dateigrößen"], "Gruppe"),
        ("en-de", "Mandant", &["Mandanten"], "Mandat"),
        (
            "en-de",
            "Abbrechen",
            &[
                "Brechen Sie es ab",
                "bricht ab",
                "abgebrochen",
                "abzubrechen",
            ],
            "Brechen Sie es",
        ),
        (
            "en-de",
            "offener Posten",
            &["die offenen Posten"],
            "Posten, die offen sind",
        ),
        ("en-nl", "opslaan", &["Sla het op", "opgeslaan"], "bewaren"),
        (
            "en-fr",
            "bon de commande",
            &["les bons de commande"],
            "la bonne demande",
        ),
        ("en-es", "planta", &["las plantas"], "el plano"),
        ("en-pt", "ação", &["as ações"], "o ato"),
        (
            "en-ru",
            "учётная запись",
            &["учетной записью"],
            "учётные данные",
        ),
        ("en-pl", "książka", &["książek", "książce"], "ksiądz"),
        ("en-cs", "účet", &["účtu"], "učitel"),
        (
            "en-fi",
            "asiakas",
            &["asiakkaalle", "yritysasiakkaiden"],
            "asia",
        ),
        ("en-tr", "kitap", &["KİTABINIZI"], "kira"),
        ("en-hu", "számla", &["számlákat"], "szabály"),
        ("en-ar", "الملف", &["بالملفات", "ملفك"], "المجلد"),
        ("en-he", "חשבון", &["בחשבונות"], "מחשב"),
        ("en-ja", "保存する", &["保存しました"], "保管しました"),
        ("en-ja", "サーバー", &["ｻｰﾊﾞｰに", "メールサーバ"], "サービス"),
        ("en-ko", "저장하다", &["저장했습니다"], "보관했습니다"),
        ("en-zh", "文件夹", &["打开文件夹。"], "打开文件。"),
        ("en-th", "บัญชี", &["ลบบัญชีของคุณ"], "ลบโปรไฟล์"),
    ] {
        let cases: Vec<_> = used
            .iter()
            .map(|&mt| ("term", mt, ""))
            .chain([("term", unused, "term")])
            .collect();
        errors(pair, &[&format!("term={term}")], &cases);
    }
    errors(
        "en-de",
        &["save=sichern", "save=speichern"],
        &[("Saved", "Gespeichert", ""), ("Saved", "Abgelegt", "Saved")],
    );
}

#[test]
fn a_forbidden_term_is_held_unless_it_is_part_of_a_required_one() {
    let glossary = [
        "plant!Pflanze",
        "!Mail",
        "email=E-Mail",
        "!Handy",
        "site=Werk",
        "site!Werkstatt",
        "!Kreis",
        "code=Buchungskreis",
    ];
    errors(
        "en-de",
        &glossary,
        &[
            ("Two plants", "Zwei Pflanzen", "Pflanzen"),
            ("The plant manager", "Der Pflanzenleiter", "Pflanzenleiter"),
            ("A herb", "Eine Pflanze", ""),
            ("Two phones", "Zwei Handys", "Handys"),
            ("An email", "Eine E-Mail", ""),
            ("An email", "Eine E-Mail, also Mail", "Mail"),
            ("The site", "Die Werkstatt", "Werkstatt"),
            ("The code", "Der Buchungskreis", ""),
        ],
    );
}

#[test]
fn a_large_glossary_finds_only_its_term() {
    let term = |n| Term {
        source: format!("part {n}"),
        target: format!("Teil {n}"),
        is_forbidden: false,
    };
    let checker =
        Checker::new("en-de".parse().unwrap()).glossary((0..5000).map(term).collect::<Vec<_>>());
    let findings = checker.check(Segment::new(
        "Fit parts 471 and part 12.",
        "Stück 471 und Teil 12 einbauen.",
    ));
    let messages: Vec<_> = findings
        .iter()
        .map(|found| found.message.as_str())
        .collect();
    assert_eq!(
        messages,
        ["The glossary requires “Teil 471” for “parts 471”."]
    );
}

#[test]
fn a_word_with_the_letters_of_a_term_is_not_the_term() {
    errors(
        "en-de",
        &["valve=Ventil", "account=Konto", "screw=Schraube"],
        &[
            ("the valve", "der Ventilator", "valve"),
            ("the valve", "die Ventilatoren", "valve"),
            ("the valve", "den Ventilen", ""),
            ("the valve", "der Ölventilanschluss", ""),
            ("the account", "die Kontrolle", "account"),
            ("the account", "das Skonto", "account"),
            ("the account", "der Kontenplan", ""),
            ("the account", "des Benutzerkontos", ""),
            ("the screw", "der Schraubdeckel", ""),
        ],
    );
}
