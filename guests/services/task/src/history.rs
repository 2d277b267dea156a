//! The runs of a task, as the store holds them under `run/<name>/<number>`.

use jiff::Timestamp;
use paddock_sdk::store::{self, Batch};
use paddock_sdk::{Error, ErrorKind, Output, Result};

use crate::schedule;

const MAX_OUTPUT_BYTES: usize = 4096;

#[paddock_sdk::data]
pub struct Runs {
    /// The newest first.
    pub runs: Vec<Run>,
}

#[paddock_sdk::data]
#[derive(Clone)]
pub struct Run {
    /// The task's name.
    pub task: String,
    /// From 1, for each task.
    pub number: u64,
    /// What was called.
    pub method: String,
    pub outcome: Outcome,
    /// When it was to run. A run by hand has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub due: Option<Timestamp>,
    #[schemars(with = "String")]
    pub started: Timestamp,
    /// While it runs, the time by which it must end.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub deadline: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
    /// The first 4 KiB of the text that the method returned, or of its error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

#[paddock_sdk::data]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It has not ended, as far as is known.
    Running,
    /// The method returned a result.
    Succeeded,
    /// The method returned an error, or could not be called.
    Failed,
    /// No answer came in time. The work may have been done.
    TimedOut,
    /// The host ended or the caller gave up. The work may have been done.
    Interrupted,
    /// The cron line came, once or more, while no host was serving. Nothing was called.
    Missed,
}

impl Run {
    pub fn key(&self) -> String {
        key(&self.task, self.number)
    }

    pub fn ended(self, result: Result<Output>, duration_ms: u64) -> Self {
        let (outcome, text) = match result {
            Ok(output) => (Outcome::Succeeded, output.into_text()),
            Err(Error { kind: ErrorKind::TimedOut, message, .. }) => (Outcome::TimedOut, message),
            Err(Error { kind: ErrorKind::Cancelled, message, .. }) => {
                (Outcome::Interrupted, message)
            }
            Err(Error { message, .. }) => (Outcome::Failed, message),
        };
        let (duration_ms, output) = (Some(duration_ms), Some(shortened(text)));
        Self { outcome, deadline: None, duration_ms, output, ..self }
    }

    pub fn interrupted(self) -> Self {
        Self { outcome: Outcome::Interrupted, deadline: None, ..self }
    }
}

fn shortened(text: String) -> String {
    if text.len() <= MAX_OUTPUT_BYTES {
        return text;
    }
    let (kept, rest) = text.split_at(text.floor_char_boundary(MAX_OUTPUT_BYTES));
    format!("{kept}\n[{} more bytes were not kept]", rest.len())
}

fn prefix(task: &str) -> String {
    format!("run/{task}/")
}

pub fn key(task: &str, number: u64) -> String {
    format!("{}{number:020}", prefix(task))
}

pub fn newest(task: &str, most: usize) -> Result<Vec<Run>> {
    let now = schedule::now()?;
    // No run outlasts its deadline, so whatever was to record this one's end is gone.
    let settled = |run: Run| match run.deadline {
        Some(deadline) if deadline < now => run.interrupted(),
        _ => run,
    };
    store::scan(&prefix(task)).reverse().take(most).map(|it| it?.json().map(settled)).collect()
}

/// Adds to a batch the removal of a task's runs up to this number.
pub fn forget(mut batch: Batch, task: &str, through: u64) -> Result<Batch> {
    let last = key(task, through);
    for entry in store::scan(&prefix(task)) {
        let key = entry?.key;
        if key > last {
            break;
        }
        batch = batch.delete(&key);
    }
    Ok(batch)
}
