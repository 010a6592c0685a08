//! Which column of a table holds what.

use crate::language::{Declared, keep_nearest};
use crate::names::{
    BY_LANGUAGE, ID, LABEL, LANGUAGE_COLUMNS, MT, Name, ORIGIN, PAIR, POST_EDIT, SOURCE, STATE,
    TARGET,
};
use crate::options::number;
use crate::{Languages, Options, Problem, Role};

/// The index of each column that has a role.
pub(crate) struct Layout {
    pub(crate) source: usize,
    pub(crate) mt: usize,
    pub(crate) post_edit: Option<usize>,
    pub(crate) label: Option<usize>,
    pub(crate) id: Option<usize>,
    /// The languages in the names of the source and MT columns.
    pub(crate) declared: Declared,
    /// The columns that name each row's source and target language.
    pub(crate) languages: [Option<usize>; 2],
    /// The column that names both.
    pub(crate) pair: Option<usize>,
    /// The columns that give each row's state and origin.
    pub(crate) history: [Option<usize>; 2],
    /// [`Writer`](crate::Writer) wrote the table, so its `hter` is a prediction.
    pub(crate) is_scored: bool,
    /// Only its language marks the source column.
    pub(crate) is_by_language: bool,
}

impl Layout {
    /// Post-edits and labels are looked for only if the rows are to be `labelled`.
    ///
    /// A usual name counts only for a column that `holds_text`, since `MT` may hold yes or no. If
    /// that leaves no source or no MT, the text is just like that, and every column counts.
    pub(crate) fn find(
        header: &[String],
        options: &Options,
        labelled: bool,
        holds_text: &dyn Fn(usize) -> bool,
    ) -> Result<Self, Problem> {
        let find = |holds_text| {
            let finder = Finder::new(header, options.languages.as_ref(), holds_text);
            Self::find_with(finder, options, labelled)
        };
        match find(holds_text) {
            Err(
                Problem::MissingColumn {
                    role: Role::Source | Role::Mt,
                    ..
                }
                | Problem::Languages { .. },
            ) => find(&|_| true),
            found => found,
        }
    }

    fn find_with(mut finder: Finder, options: &Options, labelled: bool) -> Result<Self, Problem> {
        let (asked, header) = (&options.columns, finder.header);
        let source = finder.take_asked(Role::Source, &asked.source)?;
        let mt = finder.take_asked(Role::Mt, &asked.mt)?;
        let mut post_edit = finder.take_asked(Role::PostEdit, &asked.post_edit)?;
        let mut label = finder.take_asked(Role::Label, &asked.label)?;
        let id = finder.take_asked(Role::Id, &asked.id)?;

        let source = finder.find(source, Role::Source, &[SOURCE, BY_LANGUAGE])?;
        let mt = finder.find(mt, Role::Mt, &[MT, TARGET, BY_LANGUAGE])?;
        let (source, mt) = finder.check_languages(source, mt)?;
        let is_scored = ["hter", "low", "high"]
            .iter()
            .all(|ours| header.iter().any(|name| name.eq_ignore_ascii_case(ours)));
        if labelled {
            post_edit =
                finder.find(post_edit, Role::PostEdit, &[POST_EDIT, TARGET, BY_LANGUAGE])?;
            // Each scoring pushes `hter` and `low` one `input_` back, so a label is the odd one.
            let count = |ours: &str| {
                let is_ours =
                    |name: &&String| name.trim_start_matches("input_").eq_ignore_ascii_case(ours);
                header.iter().filter(is_ours).count()
            };
            let usual: &[&[&str]] = match is_scored {
                true if count("hter") > count("low") => &[&["inputhter"], &LABEL[1..]],
                true => &[&[], &LABEL[1..]],
                false => &[&LABEL[..1], &LABEL[1..]],
            };
            // `label` often means something else, and the post-edits give the same answer.
            let usual = if post_edit.is_some() {
                &usual[..1]
            } else {
                usual
            };
            label = finder.find(label, Role::Label, usual)?;
            if post_edit.is_none() && label.is_none() {
                return Err(finder.missing(Role::PostEdit, None));
            }
        }
        Ok(Self {
            source,
            mt,
            post_edit: post_edit.filter(|_| labelled),
            label: label.filter(|_| labelled),
            // With two candidates, both are kept as the user's other columns.
            id: finder.find(id, Role::Id, &[ID]).unwrap_or_default(),
            languages: LANGUAGE_COLUMNS.map(|stems| finder.first_free(stems)),
            pair: finder.first_free(PAIR),
            history: [STATE, ORIGIN].map(|stems| finder.first_free(stems)),
            declared: finder.declared(source, mt),
            is_scored,
            is_by_language: finder.names[source].is_language_alone(),
        })
    }
}

struct Finder<'a> {
    header: &'a [String],
    names: Vec<Name>,
    expected: Option<&'a Languages>,
    holds_text: &'a dyn Fn(usize) -> bool,
    taken: Vec<usize>,
}

impl<'a> Finder<'a> {
    fn new(
        header: &'a [String],
        expected: Option<&'a Languages>,
        holds_text: &'a dyn Fn(usize) -> bool,
    ) -> Self {
        Self {
            holds_text,
            header,
            names: header
                .iter()
                .map(|name| Name::new(name, expected))
                .collect(),
            expected,
            taken: Vec::new(),
        }
    }

    fn take_asked(&mut self, role: Role, asked: &Option<String>) -> Result<Option<usize>, Problem> {
        let Some(asked) = asked else {
            return Ok(None);
        };
        let columns = 0..self.header.len();
        let lower = asked.trim().to_lowercase();
        let found = match number(asked) {
            Some(number) => columns.filter(|index| index + 1 == number).collect(),
            None => columns
                .filter(|&index| self.header[index].to_lowercase() == lower)
                .collect(),
        };
        let found = self.take_only(role, found)?;
        found
            .map(Some)
            .ok_or_else(|| self.missing(role, Some(asked)))
    }

    /// The column `asked` for, or else the one with a name from the first list that has any.
    fn find(
        &mut self,
        asked: Option<usize>,
        role: Role,
        usual: &[&[&str]],
    ) -> Result<Option<usize>, Problem> {
        if asked.is_some() {
            return Ok(asked);
        }
        let language = self.expected.and_then(|expected| match role {
            Role::Source => Some(expected.pair.source()),
            Role::Mt | Role::PostEdit => Some(expected.pair.target()),
            Role::Label | Role::Id => None,
        });
        for &stems in usual {
            let mut found: Vec<_> = self.free().collect();
            found.retain(|&index| self.names[index].is_in(stems));
            found.retain(|&index| {
                matches!(role, Role::Label | Role::Id) || (self.holds_text)(index)
            });
            let is_by_language = stems == BY_LANGUAGE;
            if is_by_language {
                found.retain(|&index| self.names[index].is_language_alone());
            }
            let mut nearest = found.clone();
            match language {
                Some(language) => {
                    keep_nearest(&mut nearest, language, |&index| self.names[index].language);
                }
                None if is_by_language => nearest.truncate(1),
                None => nearest.retain(|&index| self.names[index].language.is_none()),
            }
            if is_by_language || !nearest.is_empty() {
                found = nearest;
            }
            if let Some(index) = self.take_only(role, found)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Refuses a header that names other languages, and then one that lacks a side.
    fn check_languages(
        &mut self,
        source: Option<usize>,
        mt: Option<usize>,
    ) -> Result<(usize, usize), Problem> {
        let is_language =
            |index: &usize| self.names[*index].is_language_alone() && (self.holds_text)(*index);
        let mut others: Vec<_> = self.free().filter(is_language).collect();
        others.reverse();
        let source = source.or_else(|| others.pop());
        let source = source.ok_or_else(|| self.missing(Role::Source, None))?;
        let is_guessed = mt.is_none();
        let mt = mt.or_else(|| others.pop());
        let mt = mt.ok_or_else(|| self.missing(Role::Mt, None))?;
        let declared = self.declared(source, mt);
        match self.expected.filter(|expected| !expected.admit(declared)) {
            Some(expected) if !expected.overrides => return Err(expected.mismatch(declared)),
            // Of several languages that are all wrong, none is the one to override.
            Some(_) if is_guessed && !others.is_empty() => return Err(self.missing(Role::Mt, None)),
            _ => self.taken.extend([source, mt]),
        }
        Ok((source, mt))
    }

    fn declared(&self, source: usize, mt: usize) -> Declared {
        Declared {
            source: self.names[source].language,
            target: self.names[mt].language,
        }
    }

    fn take_only(&mut self, role: Role, found: Vec<usize>) -> Result<Option<usize>, Problem> {
        if found.len() > 1 {
            let found = found
                .iter()
                .map(|&index| self.header[index].clone())
                .collect();
            return Err(Problem::AmbiguousColumn { role, found });
        }
        if found.iter().any(|index| self.taken.contains(index)) {
            let remedy = format!("the {role} column already has another role; choose two columns");
            return Err(Problem::Unsupported(remedy));
        }
        self.taken.extend(&found);
        Ok(found.first().copied())
    }

    fn first_free(&self, stems: &[&str]) -> Option<usize> {
        self.free().find(|&index| self.names[index].is_in(stems))
    }

    fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.header.len()).filter(|index| !self.taken.contains(index))
    }

    fn missing(&self, role: Role, asked: Option<&String>) -> Problem {
        Problem::MissingColumn {
            role,
            asked: asked.cloned(),
            found: self.header.to_vec(),
        }
    }
}
