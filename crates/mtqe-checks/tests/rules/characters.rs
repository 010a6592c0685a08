use mtqe_checks::Check::Characters;

use crate::errors;

#[test]
fn garbled_text_is_held_on_either_side() {
    errors(
        Characters,
        "en-de",
        &[
            ("door", "die T\u{fffd}r", "T\u{fffd}r"),
            ("door", "die TÃ¼r", "TÃ¼r"),
            ("door", "die T√ºr", "T√ºr"),
            ("door", "die TГјr", "TГјr"),
            ("door", "die T?r", "T?r"),
            ("door", "die Tьr", "Tьr"),
            ("itâ€™s", "es ist", "itâ€™s"),
            ("itÕs", "es ist", "itÕs"),
            ("Open it.", "…ffnen Sie sie.", "…ffnen"),
            ("door", "die TŸr", "TŸr"),
            ("large", "zu gro§.", "gro§"),
            ("can", "kšnnen", "kšnnen"),
            ("Changes", "€nderungen", "€nderungen"),
            ("a b", "a\u{1b}b", "\u{1b}"),
        ],
    );
    errors(
        Characters,
        "en-ru",
        &[
            ("File", "Ð¤Ð°Ð¹Ð»", "Ð¤Ð°Ð¹Ð»"),
            ("File", "Р¤Р°Р№Р»", "Р¤Р°Р№Р»"),
            ("Open", "Îòêðûòü", "Îòêðûòü"),
        ],
    );
    errors(
        Characters,
        "en-es",
        &[
            ("option", "opci—n", "opci—n"),
            ("so, he said", "así —dijo—", ""),
        ],
    );
    errors(Characters, "en-pl", &[("can", "mo¿e", "mo¿e")]);
    errors(Characters, "en-cs", &[("town", "mìsto", "mìsto")]);
}

#[test]
fn real_text_passes() {
    errors(
        Characters,
        "en-de",
        &[
            ("“large”, section 5", "„groß“, § 5, 3 m³", ""),
            ("Milos is in a café", "Miloš ist im Café", ""),
            ("...and so", "…und so", ""),
            ("a\u{1b}[0m", "b\u{1b}[0m\r\n", ""),
        ],
    );
    errors(Characters, "en-pt", &[("TOMORROW", "“AMANHÃ” NÃO", "")]);
    errors(Characters, "en-sk", &[("FIVE", "PÄŤ", "")]);
    errors(Characters, "en-uk", &[("No, he", "Ні, Він, Рік", "")]);
    errors(
        Characters,
        "en-fr",
        &[("the summer", "«\u{a0}l’été\u{a0}» à\u{a0}»", "")],
    );
    errors(
        Characters,
        "en-ga",
        &[("of Ireland", "na hÉireann, an tÚdarás", "")],
    );
}
