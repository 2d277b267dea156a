//! A task, as a caller sees it.

use paddock_sdk::{JsonObject, Result};

use crate::history::{self, Run};
use crate::schedule::Schedule;
use crate::task::Task;

#[paddock_sdk::data]
pub struct Tasks {
    /// In the order of their names.
    pub tasks: Vec<View>,
}

#[paddock_sdk::data]
pub struct View {
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
    method: String,
    /// Left out of a list.
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<JsonObject>,
    schedule: Schedule,
    state: State,
    /// When it runs next.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
    /// In a list it has no `output`.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_run: Option<Run>,
}

#[paddock_sdk::data]
#[serde(rename_all = "snake_case")]
enum State {
    /// It will run by itself.
    Scheduled,
    /// It has no schedule.
    Manual,
    /// It does not run by itself until it is enabled.
    Disabled,
    /// It was to run once, and that run has begun or ended.
    Done,
}

impl View {
    pub fn whole(task: Task) -> Result<Self> {
        let state = match task.schedule {
            _ if task.is_done() => State::Done,
            _ if !task.enabled => State::Disabled,
            Schedule::Manual => State::Manual,
            _ => State::Scheduled,
        };
        let next = if task.needs_timer() { task.schedule.next()? } else { None };
        let last_run = history::newest(&task.name, 1)?.pop();
        let Task { name, description, method, arguments, schedule, .. } = task;
        let arguments = Some(arguments);
        Ok(Self { name, description, method, arguments, schedule, state, next, last_run })
    }

    pub fn brief(task: Task) -> Result<Self> {
        let view = Self::whole(task)?;
        let last_run = view.last_run.map(|run| Run { output: None, ..run });
        Ok(Self { arguments: None, last_run, ..view })
    }
}
