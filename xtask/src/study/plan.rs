//! Turns a study into named rows and the tables that compare them.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use mtqe_estimator::MIN_TRAINING_ROWS;
use mtqe_features::{Column, Group, WEAK_BASELINE_COLUMNS};
use mtqe_paper::{Resources, Selection, Target};
use serde::Serialize;
use serde_json::{Value, json};

use super::setup::without_credentials;
use super::spec::one_or_many;
use super::{Data, Origin, Overrides, Setup, Study, System, columns, resources, words};
use crate::names;

#[derive(Clone)]
pub struct Plan {
    pub rows: Vec<Experiment>,
    pub tables: Vec<Comparison>,
    /// The setup that every row starts from.
    pub base: Setup,
}

#[derive(Clone, Serialize)]
pub struct Experiment {
    /// Unique, and safe as part of a file's name.
    pub name: String,
    settings: Overrides,
    #[serde(skip)]
    pub setup: Setup,
    /// For the paper's system.
    #[serde(skip)]
    pub columns: Vec<Column>,
}

/// Rows to show together, each with the row that it is tested against.
#[derive(Clone)]
pub struct Comparison {
    pub title: &'static str,
    pub rows: Vec<(String, Option<String>)>,
    pub is_learning_curve: bool,
}

const LEARNING_CURVE: &str = "Learning curve";

struct Planner<'a> {
    plan: Plan,
    data: &'a Data,
    system: &'a System,
    base_name: &'static str,
}

impl Plan {
    /// Fails on anything that would make a row fail later for its settings alone.
    pub fn new(study: &Study, data: &Data, system: &System) -> Result<Self> {
        let origin = match data.has_organisers_files() {
            true => Origin::Organisers,
            false => Origin::Own,
        };
        let mut defaults = Setup::new(origin);
        if let System::Words(kind) = system {
            refuse_paper_studies(study, kind.name())?;
            // As `mtqe train` has them.
            (defaults.seed, defaults.keep_rare) = (1, false);
        }
        let mut planner = Planner {
            plan: Self {
                rows: Vec::new(),
                tables: Vec::new(),
                base: defaults.with(&study.base)?,
            },
            data,
            system,
            base_name: if study.base.is_empty() { "all" } else { "base" },
        };
        planner.listed_rows(&study.row)?;
        planner.column_studies(study)?;
        planner.setting_studies(study)?;
        planner.learning_curve(&study.learning_curve)?;
        if planner.plan.tables.is_empty() {
            planner.against_base("The whole system", [])?;
        }
        let plan = planner.plan;
        let has_own_seed = study.base.contains_key("seed")
            || plan.rows.iter().any(|row| row.setup.seed != defaults.seed);
        ensure!(
            study.seeds.is_empty() || !has_own_seed,
            "--seeds gives every row its seeds, so set `seed` nowhere else"
        );
        let distinct = BTreeSet::from_iter(&study.seeds);
        ensure!(
            distinct.len() == study.seeds.len(),
            "--seeds has a seed twice"
        );
        Ok(plan)
    }

    /// A plan for each of `seeds`, or this one if there are none.
    pub fn for_each_seed(&self, seeds: &[u64]) -> Vec<Self> {
        let with = |&seed: &u64| {
            let mut plan = self.clone();
            plan.base.seed = seed;
            for row in &mut plan.rows {
                row.setup.seed = seed;
                row.settings.insert("seed".into(), seed.into());
            }
            plan
        };
        match seeds {
            [] => vec![self.clone()],
            _ => seeds.iter().map(with).collect(),
        }
    }

    pub fn base_columns(&self, data: &Data) -> Result<Vec<Column>> {
        columns::resolve(&self.base, &data.catalogue())
    }
}

impl Planner<'_> {
    fn listed_rows(&mut self, listed: &[Overrides]) -> Result<()> {
        let mut rows = Vec::new();
        for row in listed {
            let mut changes = row.clone();
            let mut take = |key| match changes.remove(key) {
                None => Ok(None),
                Some(Value::String(text)) => Ok(Some(text)),
                Some(other) => bail!("a row's `{key}` must be a string, not {other}"),
            };
            let (name, against) = (take("name")?, take("against")?);
            let name = name.context("every [[row]] needs a `name`")?;
            rows.push((self.add(&name, changes.into())?, against));
        }
        let mut known: Vec<String> = rows.iter().map(|row| row.0.clone()).collect();
        for against in rows.iter_mut().filter_map(|row| row.1.as_mut()) {
            *against = file_name(against);
            if !known.contains(against) && against != self.base_name {
                known.push(self.base_name.into());
                return Err(names::unknown("row", against, known));
            }
        }
        let compares_with_base = rows
            .iter()
            .any(|row| row.1.as_deref() == Some(self.base_name));
        if compares_with_base && !known.iter().any(|name| name == self.base_name) {
            rows.insert(0, (self.add(self.base_name, json!({}))?, None));
        }
        self.table("Feature sets and settings", rows);
        Ok(())
    }

    fn column_studies(&mut self, study: &Study) -> Result<()> {
        let mut rows: Vec<(String, Option<String>)> = Vec::new();
        for (index, step) in study.cumulative.iter().enumerate() {
            let name = if index == 0 {
                format!("first-{step}")
            } else {
                format!("plus-{step}")
            };
            let name = self.add(&name, json!({"columns": study.cumulative[..=index]}))?;
            rows.push((name, rows.last().map(|last| last.0.clone())));
        }
        self.table("Cumulative groups", rows);

        // Each column's name and group.
        let in_base: Vec<(String, &str)> = match self.system {
            System::Paper(_) => (self.plan.base_columns(self.data)?.into_iter())
                .map(|column| (column.name, column.group.name()))
                .collect(),
            System::Words(kind) => (words::evidence(&self.plan.base, *kind, self.data.pair)?
                .iter())
            .map(|one| (one.name().to_owned(), one.name()))
            .collect(),
        };
        let mut groups: Vec<&str> = in_base.iter().map(|column| column.1).collect();
        groups.dedup();
        let left_out = self.plan.base.without.clone();
        let without = |name: &str, more: &[String]| {
            (
                format!("without-{name}"),
                json!({"without": ([&left_out, more].concat())}),
            )
        };
        if study.leave_one_out {
            let rows = groups.iter().map(|&group| without(group, &[group.into()]));
            self.against_base("One group left out", rows)?;
        }
        if study.alone {
            let alone = |&group: &&str| {
                let members = in_base.iter().filter(|column| column.1 == group);
                let names: Vec<&str> = members.map(|column| column.0.as_str()).collect();
                // The base may have chosen only a part of the group.
                let is_whole = self.plan.base.columns == ["*"];
                let columns = if is_whole { vec![group] } else { names };
                (format!("only-{group}"), json!({"columns": columns}))
            };
            let rows: Vec<_> = groups.iter().map(alone).collect();
            self.against_base("One group alone", rows)?;
        }
        let mut chosen = Vec::new();
        if !study.columns.is_empty() {
            chosen.push(("only-chosen".into(), json!({"columns": study.columns})));
        }
        if !study.without.is_empty() {
            chosen.push(without("chosen", &study.without));
        }
        if groups.len() > 1 && groups.contains(&Group::Extra.name()) && !study.leave_one_out {
            chosen.push(without("extra", &["extra".into()]));
        }
        if !chosen.is_empty() {
            self.against_base("Chosen columns", chosen)?;
        }
        Ok(())
    }

    fn setting_studies(&mut self, study: &Study) -> Result<()> {
        if study.targets {
            let direct = self.add("target-hter", json!({"target": "hter"}))?;
            let mut rows = vec![(direct.clone(), None)];
            for target in ["bleu", "bigram-precision", "two-stage"] {
                let changes = json!({"target": target, "bleu": "paper"});
                rows.push((
                    self.add(&format!("target-{target}"), changes)?,
                    Some(direct.clone()),
                ));
            }
            for target in ["bleu", "two-stage"] {
                let changes = json!({"target": target, "bleu": "smoothed"});
                let name = self.add(&format!("target-{target}-smoothed"), changes)?;
                rows.push((name, Some(format!("target-{target}"))));
            }
            self.table("Targets", rows);
        }
        if study.preprocessing {
            let steps = ["mask-addresses", "split-compounds", "clean-punctuation"];
            let rows = steps.map(|step| (format!("no-{step}"), json!({step: false})));
            self.against_base("Preprocessing", rows)?;
        }
        if study.selection {
            let current = serde_json::to_value(self.plan.base.selection)?;
            let others = ["none", "paper", "flagged"]
                .into_iter()
                .filter(|&way| current != way);
            let rows = others.map(|way| (format!("selection-{way}"), json!({"selection": way})));
            self.against_base("Feature selection", rows)?;
        }
        if study.own_baseline {
            let origins =
                |baseline, alignments| json!({"baseline": baseline, "alignments": alignments});
            let mut rows = Vec::new();
            for (name, changes) in [
                ("organisers", origins("organisers", "organisers")),
                ("own-baseline", origins("own", "organisers")),
                ("own-alignments", origins("organisers", "own")),
                ("own-both", origins("own", "own")),
            ] {
                let against = (name != "organisers").then(|| "organisers".to_owned());
                rows.push((self.add(name, changes)?, against));
            }
            self.table("The organisers' files against our own", rows);
        }
        let mut varied = Vec::new();
        for (key, values) in &study.vary {
            for value in one_or_many(values) {
                let text = value
                    .as_str()
                    .map_or_else(|| value.to_string(), without_credentials);
                varied.push((format!("{key}-{text}"), json!({key: value})));
            }
        }
        if !varied.is_empty() {
            self.against_base("Other settings and resources", varied)?;
        }
        Ok(())
    }

    fn learning_curve(&mut self, sizes: &[usize]) -> Result<()> {
        if sizes.is_empty() {
            return Ok(());
        }
        let all = self.plan.base.train_rows.unwrap_or(self.data.train.len());
        let sizes = sizes.iter().copied().chain([all]);
        let mut rows: Vec<(String, Option<String>)> = Vec::new();
        for size in sizes.collect::<BTreeSet<_>>() {
            let name = self.add(&format!("rows-{size}"), json!({"train-rows": size}))?;
            rows.push((name, rows.last().map(|last| last.0.clone())));
        }
        self.table(LEARNING_CURVE, rows);
        Ok(())
    }

    fn against_base(
        &mut self,
        title: &'static str,
        variants: impl IntoIterator<Item = (String, Value)>,
    ) -> Result<()> {
        let base = self.add(self.base_name, json!({}))?;
        let mut rows = vec![(base.clone(), None)];
        for (name, changes) in variants {
            rows.push((self.add(&name, changes)?, Some(base.clone())));
        }
        self.table(title, rows);
        Ok(())
    }

    fn table(&mut self, title: &'static str, rows: Vec<(String, Option<String>)>) {
        if !rows.is_empty() {
            self.plan.tables.push(Comparison {
                title,
                rows,
                is_learning_curve: title == LEARNING_CURVE,
            });
        }
    }

    /// Adds the base setup with `changes`, and returns the row's name.
    fn add(&mut self, name: &str, changes: Value) -> Result<String> {
        ensure!(
            name.contains(char::is_alphanumeric),
            "the row name `{name}` needs a letter or a digit"
        );
        let name = file_name(name);
        let row = (self.checked_row(&name, changes)).with_context(|| format!("row `{name}`"))?;
        match self.plan.rows.iter().find(|earlier| earlier.name == name) {
            None => self.plan.rows.push(row),
            Some(earlier) => ensure!(
                earlier.setup == row.setup,
                "two different rows are called `{name}`; list one as a [[row]] with another name"
            ),
        }
        Ok(name)
    }

    fn checked_row(&self, name: &str, changes: Value) -> Result<Experiment> {
        let setup = self.plan.base.with(&serde_json::from_value(changes)?)?;
        let rows = self.data.training(&setup)?.len();
        let columns = match self.system {
            System::Paper(resources) => self.paper_columns(&setup, resources)?,
            System::Words(kind) => {
                words::evidence(&setup, *kind, self.data.pair)?;
                ensure!(
                    rows >= MIN_TRAINING_ROWS,
                    "`{kind}` needs {MIN_TRAINING_ROWS} training rows, not {rows}"
                );
                Vec::new()
            }
        };
        Ok(Experiment {
            name: name.to_owned(),
            settings: setup.shown(self.system)?,
            setup,
            columns,
        })
    }

    fn paper_columns(&self, setup: &Setup, resources: &Resources) -> Result<Vec<Column>> {
        let columns = columns::resolve(setup, &self.data.catalogue())?;
        let is_weak = |column: &Column| WEAK_BASELINE_COLUMNS.contains(&column.name.as_str());
        ensure!(
            setup.selection != Selection::Paper || !columns.iter().all(is_weak),
            "the paper's feature selection drops all of its columns; use `--set selection=none`"
        );
        ensure!(
            self.data.has_organisers_files()
                || (setup.baseline, setup.alignments) == (Origin::Own, Origin::Own),
            "only wmt16 has the organisers' baseline features and alignments"
        );
        if let Some(row) = self.data.first_unedited_row() {
            ensure!(
                setup.target == Target::Hter,
                "its target needs post-edits, and training row {row} has none; add them in \
                 train.pe, or use `--set target=hter`"
            );
        }
        resources::check(&resources::of(setup, resources)?, self.data)?;
        Ok(columns)
    }
}

fn refuse_paper_studies(study: &Study, kind: &str) -> Result<()> {
    for (flag, is_set) in [
        ("--targets", study.targets),
        ("--preprocessing", study.preprocessing),
        ("--selection", study.selection),
        ("--own-baseline", study.own_baseline),
        ("--extra", study.extra.is_some()),
    ] {
        ensure!(!is_set, "{flag} is for --kind paper");
    }
    let listed = study.row.iter().flat_map(Overrides::keys);
    let listed = listed.filter(|key| !["name", "against"].contains(&key.as_str()));
    for key in study.base.keys().chain(study.vary.keys()).chain(listed) {
        let known = words::KEYS.join(", ");
        ensure!(
            words::KEYS.contains(&key.as_str()),
            "`{kind}` has no setting `{key}`; it has {known}"
        );
    }
    Ok(())
}

/// Lower-case letters and digits, with hyphens for the rest, and the end of a long path.
pub(super) fn file_name(text: &str) -> String {
    const KEPT_AT_EACH_END: usize = 28;
    let parts = text.split(|character: char| !character.is_alphanumeric());
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    let mut name: Vec<char> = parts.join("-").to_lowercase().chars().collect();
    if name.len() > 2 * KEPT_AT_EACH_END {
        name.splice(KEPT_AT_EACH_END..name.len() - KEPT_AT_EACH_END, ['-']);
    }
    name.into_iter().collect()
}
