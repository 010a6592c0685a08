use mtqe_checks::Check::Codes;

use crate::errors;

#[test]
fn inline_codes_are_known_by_their_ids() {
    errors(
        Codes,
        "en-de",
        &[
            (r#"<g id="1" ctype="link">a</g>"#, r#"<g id="1">b</g>"#, ""),
            (r#"a <ph id="1">{0}</ph>"#, "b", r#"<ph id="1">{0}</ph>"#),
            (
                r#"a <ph id="1">{0}</ph>"#,
                r#"b <ph id="1">{1}</ph>"#,
                r#"<ph id="1">{1}</ph>"#,
            ),
            (r#"a <ph id="1">{0}</ph>"#, r#"b <ph id="1"/>"#, ""),
            (
                r#"<x id="1"/>a"#,
                r#"<x id="1"/>ü<x id="2"/>"#,
                r#"<x id="2"/>"#,
            ),
            (
                r#"<bx id="1"/>a<ex id="1"/>"#,
                r#"<ex id="1"/>b<bx id="1"/>"#,
                r#"<ex id="1"/>"#,
            ),
            (
                r#"<sc id="1"/>a<ec startRef="1"/>"#,
                r#"<sc id="1"/>b"#,
                r#"<ec startRef="1"/>"#,
            ),
            ("{1>a<1} {2>b<2}", "{2>c<2} {1>d<1}", ""),
            ("{1>a<1} {2>b<2}", "{1>c{2>d<1}e<2}", "<1}"),
        ],
    );
}

#[test]
fn tags_keep_their_attributes_and_nesting() {
    errors(
        Codes,
        "en-de",
        &[
            ("Press <Enter>", "<Eingabe> drücken", ""),
            ("a<br>b", "c<BR />d", ""),
            (
                r#"<img src="a" alt="Cat">"#,
                "<img alt='Katze' src='a'>",
                "",
            ),
            ("a</b> b <i>c", "d</b> e <i>f", ""),
            (
                r#"<a href="/help">a</a>"#,
                r#"<a href="/hilfe">b</a>"#,
                r#"<a href="/hilfe">"#,
            ),
            ("<b>a</b>", "b", "<b>"),
            ("<b>a</b>", "</b>b<b>", "</b>"),
            ("<b>a</b> c", "<b></b>b c", "<b></b>"),
            ("<b><i>a</i></b>", "<b><i>b</b></i>", "</b>"),
            ("<Link>a</Link>", "<link>b</link>", "<Link>"),
            (
                "{% if a %}b{% endif %}",
                "{% wenn a %}c{% endif %}",
                "{% wenn a %}",
            ),
            ("&lt;b&gt;a&lt;/b&gt;", "&lt;b&gt;c", "&lt;/b&gt;"),
            ("a &amp; b", "c & amp; d", "& amp;"),
            (r"a\nb", r"c\ nd", r"\ n"),
            (
                "{n, plural, one {<b>a</b>} other {<b>b</b>}}",
                "{n, plural, other {<b>c</b>}}",
                "",
            ),
        ],
    );
}

#[test]
fn codes_in_plain_text_are_kept() {
    errors(
        Codes,
        "en-de",
        &[
            ("[b]Hot[/b]", "[b]Heiß", "[/b]"),
            ("[url=/a]Go[/url]", "[url=/a]Los[/url]", ""),
            ("host[/mask]", "Host[/Maske]", ""),
            ("[b]ut why", "aber warum", ""),
            ("[Help](a.md)", "[Hilfe] (a.md)", "[Help]"),
            ("[Help](a.md)", "[Hilfe](a.md)", ""),
            (r"One\nTwo", "Eins Zwei", r"\n"),
            (r"One\nTwo\nThree", r"Eins Zwei\nDrei", ""),
            ("Close the hatch", "Schließe die <unk>", "<unk>"),
            ("The <unk> token", "Das Token <unk>", ""),
        ],
    );
}
