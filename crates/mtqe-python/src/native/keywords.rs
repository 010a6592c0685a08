//! A call's keyword arguments, which are named as the command's options are.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use mtqe_formats::{BlankPostEdit, Scale};
use mtqe_triage::{Check, Inputs, Tokenization};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyString};

use super::error::refuse;

/// Those that have not been taken yet. `None` is the same as leaving one out.
#[derive(FromPyObject)]
pub(super) struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub(super) fn take<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(name)? else {
            return Ok(None);
        };
        self.0.del_item(name)?;
        (!value.is_none())
            .then(|| extract(name, &value))
            .transpose()
    }

    pub(super) fn require<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        let missing = || PyTypeError::new_err(format!("the argument '{name}' is needed"));
        self.take(name)?.ok_or_else(missing)
    }

    pub(super) fn flag(&self, name: &str) -> PyResult<bool> {
        Ok(self.take(name)?.unwrap_or(false))
    }

    pub(super) fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        let text: Option<String> = self.take(name)?;
        text.map(|text| parse(name, &text)).transpose()
    }

    /// A number on HTER's scale, or a percentage.
    pub(super) fn up_to_100(&self, name: &str) -> PyResult<Option<f64>> {
        match self.take(name)? {
            Some(number) if !(0.0..=100.0).contains(&number) => Err(refuse(format!(
                "{name} is {number}; give a number from 0 to 100"
            ))),
            number => Ok(number),
        }
    }

    pub(super) fn choice<T: Copy>(&self, name: &str, all: &[(&str, T)]) -> PyResult<Option<T>> {
        let Some(given) = self.text(name)? else {
            return Ok(None);
        };
        let found = (all.iter()).find(|(known, _)| known.eq_ignore_ascii_case(&given));
        let known = || all.iter().map(|(known, _)| *known).collect::<Vec<_>>();
        let unknown = || refuse(format!("{name} is {given}; give {}", known().join(" or ")));
        found.map(|&(_, value)| Some(value)).ok_or_else(unknown)
    }

    pub(super) fn glossaries(&self) -> PyResult<Vec<PathBuf>> {
        self.one_or_many("glossary")
    }

    pub(super) fn skipped_checks(&self) -> PyResult<Vec<Check>> {
        let names: Vec<String> = self.one_or_many("skip_check")?;
        let names = names.iter().flat_map(|list| list.split(','));
        let check = |name: &str| parse("skip_check", &name.trim().to_lowercase());
        names.map(check).collect()
    }

    pub(super) fn tokenization(&self) -> PyResult<Tokenization> {
        Ok(match self.flag("tokenized")? {
            true => Tokenization::Given,
            false => Tokenization::Raw,
        })
    }

    /// Tells each of `all` how to read its files, and if they are `labelled`, their truth too.
    pub(super) fn describe(&self, all: &mut [&mut Inputs], labelled: bool) -> PyResult<()> {
        let mut options = mtqe_formats::Options {
            header: self.flag("header")?,
            sheet: self.take("sheet")?,
            ..Default::default()
        };
        options.columns.source = self.text("src_column")?;
        options.columns.mt = self.text("mt_column")?;
        options.columns.id = self.text("id_column")?;
        if labelled {
            use BlankPostEdit::{Accepted, Skip};
            options.columns.post_edit = self.text("pe_column")?;
            options.columns.label = self.text("hter_column")?;
            options.blank_post_edit =
                self.choice("blank_pe", &[("accepted", Accepted), ("skip", Skip)])?;
            options.scale =
                self.choice("hter_scale", &[("1", Scale::One), ("100", Scale::Hundred)])?;
        }
        let encoding: Option<String> = self.take("encoding")?;
        for inputs in all {
            inputs.options = options.clone();
            inputs.encoding.clone_from(&encoding);
        }
        Ok(())
    }

    /// Refuses any that is left, since a misspelt `glossary` would let bad segments ship.
    pub(super) fn finish(self) -> PyResult<()> {
        self.0.keys().iter().try_for_each(|name| {
            let message = format!("got an unexpected keyword argument '{name}'");
            Err(PyTypeError::new_err(message))
        })
    }

    /// A string, or a whole number as one.
    fn text(&self, name: &str) -> PyResult<Option<String>> {
        let text = |value: Bound<PyAny>| match value.is_instance_of::<PyInt>() {
            true => Ok(value.to_string()),
            false => extract(name, &value),
        };
        self.take(name)?.map(text).transpose()
    }

    fn one_or_many<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Vec<T>> {
        let Some(value) = self.take::<Bound<PyAny>>(name)? else {
            return Ok(Vec::new());
        };
        match value.try_iter() {
            Ok(items) if !value.is_instance_of::<PyString>() => {
                items.map(|item| extract(name, &item?)).collect()
            }
            _ => Ok(vec![extract(name, &value)?]),
        }
    }
}

fn extract<'py, T: FromPyObjectOwned<'py>>(name: &str, value: &Bound<'py, PyAny>) -> PyResult<T> {
    value.extract::<T>().map_err(|error| {
        let error: PyErr = error.into();
        let message = format!("argument '{name}': {}", error.value(value.py()));
        PyErr::from_type(error.get_type(value.py()), message)
    })
}

pub(super) fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> PyResult<T> {
    text.parse()
        .map_err(|error| refuse(format!("{name}: {error}")))
}
