//! Every fault that `msgfmt --check` finds in damaged format strings must be held.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

use anyhow::{Context, Result};
use mtqe_checks::{Check, Checker, LanguagePair, Segment};

use super::planted::rewrite;
use crate::check::Checks;
use crate::sets::translations::Translations;

/// Each flag, with the directives that the strings are rewritten in.
const FORMATS: [(&str, &[&str]); 2] = [
    (
        "c-format",
        &[
            "%s", "%d", "%lu", "%5.2f", "%N$s", "%N$d", "%.*s", "%c", "%#x", "%o", "%zu", "%d%%",
        ],
    ),
    (
        "python-format",
        &[
            "%(NAME)s",
            "%(NAME)d",
            "%(NAME).1f",
            "%s",
            "%d",
            "%r",
            "%(NAME)d%%",
        ],
    ),
];

/// What is put into a directive, or in place of one of its characters.
const DAMAGE: [&str; 12] = ["", " ", "%", "s", "d", "l", "2", "$", "*", "(", ".", "é"];

/// One string in so many is used, since each gives some thousands of faults.
const STEP: usize = 16;

const HEADER: &str = "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\n";
const HEADER_LINES: usize = 2;
const ENTRY_LINES: usize = 5;

pub fn run(checks: &mut Checks, interface: &[Translations]) -> Result<()> {
    let rows = interface.iter().flat_map(Translations::held_out);
    let rows: Vec<_> = rows
        .filter(|row| row.source.contains("%("))
        .step_by(STEP)
        .collect();
    // printf is the same in every language.
    let checker = Checker::new("en-de".parse::<LanguagePair>()?);
    let others = Check::ALL
        .iter()
        .filter(|check| !matches!(check, Check::Placeholders | Check::Codes));
    let checker = others.fold(checker, |checker, &other| checker.skip(other));
    for (flag, forms) in FORMATS {
        let mut cases = Vec::new();
        for (good, item) in rows
            .iter()
            .flat_map(|row| forms.iter().filter_map(|form| rewrite(row, form)))
        {
            let faults = damaged(&item.written).into_iter();
            cases.extend(
                faults.map(|bad| Segment::new(good.source.clone(), item.replaced(&good.mt, &bad))),
            );
        }
        let refused = refused(flag, &cases)?;
        let is_missed = |case: &&Segment<String>| {
            !checker
                .check(case.map(String::as_str))
                .iter()
                .any(|found| found.is_error())
        };
        let missed: Vec<_> = refused
            .iter()
            .map(|&index| &cases[index])
            .filter(is_missed)
            .collect();
        let example = missed
            .first()
            .map(|case| format!(", such as {case:?}"))
            .unwrap_or_default();
        let evidence = format!("{} missed of {}{example}", missed.len(), refused.len());
        let claim = format!("what msgfmt refuses in {flag} is held");
        checks.holds(&claim, missed.is_empty() && !refused.is_empty(), evidence);
    }
    Ok(())
}

/// The directive lost, doubled, and with each single change.
fn damaged(directive: &str) -> BTreeSet<String> {
    let mut all = BTreeSet::from([String::new(), format!("{directive} {directive}")]);
    for (at, damage) in (0..=directive.len()).flat_map(|at| DAMAGE.map(|damage| (at, damage))) {
        let (before, after) = directive.split_at(at);
        all.insert([before, damage, after].concat());
        all.insert([before, damage, after.get(1..).unwrap_or("")].concat());
    }
    all
}

/// The cases in which msgfmt finds a fault of the format.
fn refused(flag: &str, cases: &[Segment<String>]) -> Result<BTreeSet<usize>> {
    let mut catalog = HEADER.to_owned();
    for (index, case) in cases.iter().enumerate() {
        let escape = |text: &String| {
            text.replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('\n', "\\n")
        };
        let Segment { source, mt } = case.map(escape);
        writeln!(
            catalog,
            "\n#, {flag}\nmsgctxt \"{index}\"\nmsgid \"{source}\"\nmsgstr \"{mt}\""
        )?;
    }
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("cases.po"), catalog)?;
    let mut msgfmt = Command::new("msgfmt");
    msgfmt
        .args(["--check", "cases.po"])
        .current_dir(&folder)
        .env("LC_ALL", "C");
    let output = msgfmt
        .output()
        .context("cannot run msgfmt; install gettext")?;
    let messages = String::from_utf8_lossy(&output.stderr);
    let case = |message: &str| {
        let (line, cause) = message.strip_prefix("cases.po:")?.split_once(':')?;
        let line = line.parse::<usize>().ok()?.checked_sub(HEADER_LINES + 1)?;
        cause.contains("format").then_some(line / ENTRY_LINES)
    };
    Ok(messages.lines().filter_map(case).collect())
}
