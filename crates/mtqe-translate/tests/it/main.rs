//! The crate as its users see it, with small random models in place of real ones.

mod direction;
mod file;
#[cfg(feature = "t5")]
mod load;
#[cfg(feature = "online")]
mod mock_service;
#[cfg(feature = "online")]
mod online;
#[cfg(feature = "t5")]
mod random_model;
#[cfg(feature = "t5")]
mod reference;
#[cfg(feature = "t5")]
mod score;
#[cfg(feature = "t5")]
mod shared;
#[cfg(feature = "t5")]
mod translate;
