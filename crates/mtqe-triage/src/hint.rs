//! The option that mends a fault in a file.

use mtqe_formats::{Problem, Role, Skip};

/// Which of the command's options to give for `problem`, if one helps.
pub fn hint(problem: &Problem) -> Option<String> {
    let option = |role| match role {
        Role::Source => "--src-column",
        Role::Mt => "--mt-column",
        Role::PostEdit => "--pe-column",
        Role::Label => "--hter-column",
        Role::Id => "--id-column",
    };
    let hint = match problem {
        Problem::MissingColumn {
            role: Role::Source,
            found,
            ..
        } if found.len() == 1 => {
            "for files with one segment on each line, use --src FILE --mt FILE"
        }
        Problem::MissingColumn {
            role: Role::Source,
            asked: None,
            ..
        } => {
            "call the columns `src` and `mt`, or choose them by name or number; \
             with no header, that is --src-column 1 --mt-column 2"
        }
        Problem::MissingColumn {
            role: Role::PostEdit,
            asked: None,
            ..
        } => {
            "this takes post-edits (`pe`, or --pe-column) or HTER labels (`hter`, or --hter-column)"
        }
        Problem::MissingColumn { role, .. } | Problem::AmbiguousColumn { role, .. } => {
            return Some(format!(
                "choose it by name or number with {}",
                option(*role)
            ));
        }
        Problem::Json(_) => "JSON message files go in pairs, as in --src en.json --mt de.json",
        Problem::NotPlainText(_) => {
            "tables, XLIFF, TMX and PO go in place of --src and --mt; convert other formats to one of those"
        }
        Problem::Binary | Problem::Encoding(_) => "or name its encoding with --encoding",
        Problem::BlankPostEdits { .. } => "use --blank-pe accepted or --blank-pe skip",
        Problem::UnlikeHter(_) => "if they are HTER, use --hter-scale 1 or --hter-scale 100",
        Problem::ChooseSheet(_) => "use --sheet NAME",
        Problem::LabelScale(_) => "use --hter-scale 1 or --hter-scale 100",
        Problem::Languages { .. } => {
            "if the file is wrong about its languages, --pair XX-YY overrides it; \
             if not, leave out --model and --pair, and the built-in model reads each file in its own"
        }
        Problem::NoExamples(reasons) if !reasons.contains(Skip::NoMt.name()) => {
            "give the text from before and after editing"
        }
        Problem::NoExamples(_) => {
            "if the MT and the post-edits are in separate CAT files or folders, use --mt BEFORE --pe AFTER"
        }
        _ => return None,
    };
    Some(hint.to_owned())
}
