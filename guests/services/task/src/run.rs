//! Runs a task. A run is recorded before its call, so that a crash can neither hide nor repeat it.

use std::time::{Instant, SystemTime};

use jiff::Timestamp;
use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::store::{self, Batch};
use paddock_sdk::timers::WakeUp;
use paddock_sdk::{Error, ErrorKind, Result, serde_json, services};

use crate::edit;
use crate::history::{self, Outcome, Run};
use crate::schedule::{self, Schedule};
use crate::task::{self, Stored, Task};

pub fn by_hand(name: &str, kept: u32) -> Result<Run> {
    loop {
        let stored = Stored::require(name)?;
        if let Some(run) = begin(&stored, None, Outcome::Running, kept)? {
            return call(&stored.task, run);
        }
    }
}

/// Fails, and so is tried again, only if the run cannot be recorded.
pub fn on_schedule(wake_up: &WakeUp, kept: u32) -> Result<()> {
    let (name, due) = (wake_up.json::<String>()?, schedule::timestamp(wake_up.due)?);
    while let Some(stored) = edit::owner_of(&wake_up.name, &name)? {
        let task = &stored.task;
        settle_last_run(task)?;
        if task.last_due == Some(due) {
            break;
        }
        let is_skipped = wake_up.missed && matches!(task.schedule, Schedule::Cron { .. });
        let outcome = if is_skipped { Outcome::Missed } else { Outcome::Running };
        match begin(&stored, Some(due), outcome, kept)? {
            Some(run) if is_skipped => announce(&run),
            Some(run) => drop(call(task, run)?),
            None => continue,
        }
        break;
    }
    Ok(())
}

/// Wake-ups never overlap, so an earlier one's run that has no end will never get one.
fn settle_last_run(task: &Task) -> Result<()> {
    let Some(number) = task.last_scheduled_run else { return Ok(()) };
    let last = store::get::<Run>(&history::key(&task.name, number))?;
    match last.filter(|run| run.outcome == Outcome::Running) {
        Some(run) => finish(&run, &run.clone().interrupted()),
        None => Ok(()),
    }
}

/// Records a new run, and drops the oldest. It is `None` if the task has changed since it was read.
fn begin(
    stored: &Stored,
    due: Option<Timestamp>,
    outcome: Outcome,
    kept: u32,
) -> Result<Option<Run>> {
    let time_left = binding::time_left();
    if time_left.is_zero() {
        return Err(Error::new(ErrorKind::Cancelled, "the run was cancelled before it began"));
    }
    let deadline = schedule::timestamp(SystemTime::now() + time_left)?;
    let mut task = stored.task.clone();
    task.runs += 1;
    if due.is_some() {
        (task.last_due, task.last_scheduled_run) = (due, Some(task.runs));
    }
    let run = Run {
        task: task.name.clone(),
        number: task.runs,
        method: task.method.clone(),
        outcome,
        due,
        started: schedule::now()?,
        deadline: (outcome == Outcome::Running).then_some(deadline),
        duration_ms: None,
        output: None,
    };
    let batch = stored.if_unchanged().set(&task::key(&task.name), &task)?.set(&run.key(), &run)?;
    let batch = history::forget(batch, &task.name, task.runs.saturating_sub(kept.into()))?;
    Ok(batch.commit()?.then_some(run))
}

fn call(task: &Task, begun: Run) -> Result<Run> {
    let start = Instant::now();
    let result = services::call(&task.method, &task.arguments);
    let ended = begun.clone().ended(result, start.elapsed().as_millis() as u64);
    finish(&begun, &ended).map_err(|error| {
        error.context(format!("`{}` was called, but the outcome was not stored", task.method))
    })?;
    Ok(ended)
}

/// Stores the end of a run, unless the run was dropped meanwhile, alone or with its task.
fn finish(begun: &Run, ended: &Run) -> Result<()> {
    let key = begun.key();
    Batch::new().expect(&key, Some(serde_json::to_vec(begun)?)).set(&key, ended)?.commit()?;
    announce(ended);
    Ok(())
}

fn announce(run: &Run) {
    if let Err(error) = binding::emit("run", run) {
        binding::log(LogLevel::Warn, format!("no event for a run of `{}`: {error}", run.task));
    }
}
