use mtqe_checks::{Check, Severity};

use crate::{Case, check};

fn warnings(rule: Check, pair: &str, cases: &[Case]) {
    check(rule, Severity::Warning, pair, cases);
}

#[test]
fn swapped_codes() {
    warnings(
        Check::SwappedCodes,
        "en-de",
        &[
            (
                "<b>a</b><br><i>b</i><b>c</b>",
                "<br><b>a</b><i>b</i><b>c</b>",
                "",
            ),
            ("{1>a<1} {2>b<2}", "{2>c<2} {1>d<1}", "{2>"),
        ],
    );
}

#[test]
fn brackets() {
    warnings(
        Check::Brackets,
        "en-de",
        &[
            (r#""a" (b)"#, "„a“ （b） «c» 「d」", ""),
            ("a) first", "a) erstens", ""),
            ("24 inches", r#"24" מנכ"ל"#, ""),
            (r#""a" b"#, "„a b", "„"),
            ("(a)", "(a))", ")"),
        ],
    );
}

#[test]
fn doubled_words() {
    warnings(
        Check::DoubledWords,
        "en-de",
        &[
            ("those who %s %s", "die die %s %s", ""),
            ("very, very", "sehr sehr", ""),
            ("to eat food", "essen Essen", ""),
            ("And so", "Und und so", "Und und"),
        ],
    );
    warnings(
        Check::DoubledWords,
        "en-tr",
        &[("slowly", "yavaş yavaş", "")],
    );
}

#[test]
fn edge_spaces() {
    warnings(
        Check::EdgeSpaces,
        "en-ja",
        &[
            ("Total: ", "合計：", ""),
            ("Total\n", "合計", "\n"),
            ("a", " b", " "),
        ],
    );
    warnings(Check::EdgeSpaces, "en-fr", &[(": a", "\u{a0}: b", "")]);
}

#[test]
fn end_punctuation() {
    warnings(
        Check::EndPunctuation,
        "en-de",
        &[
            (r#"Say "go.""#, "Sag „los“!", ""),
            ("Wait...", "Warte…", ""),
            ("in the U.S.", "in den USA", ""),
            ("<b>Name:</b>", "<b>Name</b>", ":"),
            ("Title", "Titel.", "."),
        ],
    );
    warnings(Check::EndPunctuation, "en-el", &[("Why?", "Γιατί;", "")]);
    warnings(
        Check::EndPunctuation,
        "en-ja",
        &[("Save?", "保存しますか。", "")],
    );
    warnings(Check::EndPunctuation, "en-th", &[("Saved.", "บันทึกแล้ว", "")]);
}
