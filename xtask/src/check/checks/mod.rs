//! The rules of `mtqe-checks`: how often they hold people's translations, and how many faults they
//! catch.

mod alarms;
pub mod data;
mod garbled;
mod gettext;
mod numbers;
mod planted;

use anyhow::Result;

use super::Checks;

pub fn run(checks: &mut Checks) -> Result<()> {
    let news = data::news(checks.workspace)?;
    let interface = data::interface(checks.workspace)?;
    alarms::run(checks, &news, &interface);
    planted::run(checks, &interface);
    garbled::run(checks, &interface);
    numbers::run(checks, &news, &interface)?;
    gettext::run(checks, &interface)?;
    Ok(())
}
