//! `mtqe-numbers` has the table of values and languages. These are about places, markup and addresses.

use mtqe_checks::{Check, Severity};

use crate::{check, errors};

#[test]
fn a_number_is_shown_where_it_is_wrong() {
    let cases = [
        ("Take <b>2.5 mg</b>.", "Bitte <b>2,5 mg</b> nehmen.", ""),
        ("Take <b>2.5 mg</b>.", "Bloß <b>25 mg</b> nehmen.", "25 mg"),
        (
            "Wait 10 seconds, then go.",
            "Warten, dann gehen.",
            "10 seconds",
        ),
        ("Take 10 mg.", "Nehmen Sie 10 g.", ""),
        ("1,500", "1,500", "1,500"),
        ("1,500", "1.500", ""),
        ("0.125", "0.125", "0.125"),
        ("03/04/2027", "03/04/2027", "03/04/2027"),
        ("03/04/2027", "04.03.2027", ""),
        ("12/31/2024", "12/31/2024", "12/31/2024"),
        ("$1,250.00", "$1,250.00", "$1,250.00"),
        ("$1,250.00", "1.250,00 $", ""),
        ("2nd", "2nd", "2"),
    ];
    errors(Check::Numbers, "en-de", &cases);
}

#[test]
fn digits_of_other_checks_are_left_to_them() {
    let cases = [
        ("Open {0} and %1$s.", "{1} und %2$s öffnen.", ""),
        (r#"See <x id="1"/>."#, r#"Siehe <x id="2"/>."#, ""),
        (
            "See https://example.com/5.",
            "Siehe https://example.com/6.",
            "",
        ),
        (
            "See https://example.com/5 on page 5.",
            "Siehe https://example.com/5.",
            "5",
        ),
        ("Buy the XR-500.", "Kaufen Sie den XR-600.", ""),
        ("It rose in Q3.", "Es stieg im 3. Quartal.", ""),
        ("It rose in Q3.", "Es stieg im 4. Quartal.", "4"),
    ];
    errors(Check::Numbers, "en-de", &cases);
}

#[test]
fn a_changed_unit_is_an_error_and_a_conversion_a_warning() {
    let conversion = |place| ("Drive 5 miles.", "Fahren Sie 8 km.", place);
    let cases = [
        ("Take 10 mg.", "Nehmen Sie 10 g.", "10 g"),
        ("Take 10 mg.", "Nehmen Sie 20 mg.", ""),
        conversion(""),
    ];
    errors(Check::Units, "en-de", &cases);
    check(
        Check::Units,
        Severity::Warning,
        "en-de",
        &[conversion("8 km")],
    );
}
