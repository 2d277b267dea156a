//! The fake of `timers`. None fires until the test says so. It reads no cron line: any with five or
//! six fields, or a name such as `@daily`, comes in a minute, and every zone is at UTC.

use std::collections::BTreeMap;
use std::time::SystemTime;

use super::{WitError, state};
use crate::timers::{Cron, WakeUp, milliseconds, time};
use crate::wit::paddock::service::timers::{Schedule, Timer};
use crate::{Error, Result};

const MINUTE: u64 = 60_000;

#[derive(Default)]
struct State {
    /// Each with its attempts so far.
    timers: BTreeMap<String, (Timer, u32)>,
}

pub fn set(name: &str, schedule: &Schedule, payload: &str) -> Result<u64, WitError> {
    let now = milliseconds(SystemTime::now());
    let (due, cron) = match schedule {
        Schedule::After(delay) => (now.saturating_add(*delay), None),
        Schedule::At(time) => (now.max(*time), None),
        Schedule::Cron(cron) => (next(cron, now)?, Some(cron.clone())),
    };
    let timer = Timer { name: name.into(), payload: payload.into(), due, cron, extra: None };
    state::with(|fake: &mut State| fake.timers.insert(name.into(), (timer, 0)));
    Ok(due)
}

pub fn cancel(name: &str) -> Result<bool, WitError> {
    Ok(state::with(|fake: &mut State| fake.timers.remove(name).is_some()))
}

pub fn pending() -> Result<Vec<Timer>, WitError> {
    let mut all: Vec<_> =
        state::with(|fake: &mut State| fake.timers.values().map(|it| it.0.clone()).collect());
    all.sort_by_key(|timer| timer.due);
    Ok(all)
}

pub fn next(cron: &Cron, after: u64) -> Result<u64, WitError> {
    if !cron.line.starts_with('@') && !(5..=6).contains(&cron.line.split_whitespace().count()) {
        return Err(Error::invalid("a cron line has five or six fields").into_wit());
    }
    Ok(after + MINUTE)
}

pub fn utc_offset(_zone: &str, _time: u64) -> Result<i32, WitError> {
    Ok(0)
}

pub(super) fn fire(
    name: &str,
    missed: bool,
    wake: impl FnOnce(WakeUp) -> Result<()>,
) -> Result<()> {
    let begun = state::with(|fake: &mut State| {
        let (timer, attempts) = fake.timers.get_mut(name)?;
        *attempts += 1;
        Some((timer.clone(), *attempts))
    });
    let (timer, attempt) =
        begun.ok_or_else(|| Error::not_found(format!("no timer `{name}` is set")))?;
    wake(WakeUp {
        name: timer.name,
        payload: timer.payload,
        due: time(timer.due),
        attempt,
        missed,
    })?;
    state::with(|fake: &mut State| match fake.timers.get_mut(name) {
        // It was cancelled, or set again.
        None | Some((_, 0)) => {}
        Some((timer, attempts)) if timer.cron.is_some() => {
            (timer.due, *attempts) = (timer.due + MINUTE, 0)
        }
        Some(_) => drop(fake.timers.remove(name)),
    });
    Ok(())
}
