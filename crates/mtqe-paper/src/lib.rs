#![doc = include_str!("../README.md")]

mod analysers;
mod error;
mod features;
mod matrix;
mod model;
mod outside;
mod pipeline;
mod preprocess;
mod regression;
mod resources;
mod segment;
mod settings;
mod stages;

pub use error::Error;
pub use model::PaperModel;
pub use mtqe_core::{Cancelled, Fault, Progress, Segment, Silent, Stage};
pub use mtqe_data::{Hub, ModelSource, Store};
pub use mtqe_store::Stored;
pub use mtqe_translate::Service;
pub use outside::Dependency;
pub use pipeline::{Given, Pipeline};
pub use regression::Fit;
pub use resources::{Language, Resources, Translations};
pub use segment::TrainingRow;
pub use settings::{Bleu, Preprocessing, Selection, Settings, Target};
