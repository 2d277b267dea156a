//! `TaskService`: calls granted methods by hand, at a time or by cron, and keeps the outcomes.

mod callable;
mod edit;
mod history;
mod run;
mod schedule;
mod task;
#[cfg(test)]
mod tests;
mod view;

use std::time::SystemTime;

use paddock_sdk::timers::{self, WakeUp};
use paddock_sdk::{JsonObject, Result};

use crate::callable::Callables;
use crate::history::{Run, Runs};
use crate::schedule::{Schedule, When};
use crate::task::{Stored, Task};
use crate::view::{Tasks, View};

#[derive(Default)]
struct TaskService {
    config: Config,
}

#[paddock_sdk::data]
#[serde(default, deny_unknown_fields)]
struct Config {
    /// The IANA time zone of a cron line that names none.
    zone: String,
    /// How many tasks there may be.
    #[schemars(range(min = 1, max = 10_000))]
    tasks: u32,
    /// How many runs of each task are kept.
    #[schemars(range(min = 1, max = 1000))]
    history: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self { zone: "UTC".into(), tasks: 200, history: 20 }
    }
}

/// Calls other services' methods by hand, at a set time or by cron, and keeps a history of the runs.
#[paddock_sdk::service(scope = "singleton", stateless)]
impl TaskService {
    fn initialize(&mut self, config: Config) -> Result<()> {
        timers::utc_offset(&config.zone, SystemTime::now())
            .map_err(|error| error.context("wrong `config.zone`"))?;
        self.config = config;
        Ok(())
    }

    fn instructions(&self) -> &str {
        "A task calls one method with fixed arguments, later or repeatedly, while you are away. \
         Find the method and its arguments with ToListMethods, and list the tasks before you \
         create one that may exist. Give a cron line the user's time zone, and check `next` in the \
         answer. Nobody can answer a question during a run, and a run that fails is not repeated: \
         its outcome is in ToGetHistory."
    }

    /// Lists the methods that a task may call, with the schemas of their arguments.
    #[method(read_only, open_world = false)]
    pub fn to_list_methods(
        &self,
        /// Words that must all be in a method's name or description.
        filter: Option<&str>,
    ) -> Result<Callables> {
        callable::list(filter.unwrap_or_default())
    }

    /// Creates a task. Give one of `at`, `delay` and `cron`, or none for a task that is run by hand.
    #[method(destructive = false)]
    #[expect(clippy::too_many_arguments, reason = "they are the tool's arguments")]
    pub fn to_create(
        &self,
        /// A name that no task has: up to 64 letters, digits, spaces, "-", "_" and ".".
        name: &str,
        /// What to call, as "Binding.Method".
        method: String,
        /// The method's arguments.
        arguments: Option<JsonObject>,
        /// What the task is for.
        description: Option<String>,
        /// Run once at this RFC 3339 time, such as "2030-05-17T09:00:00+02:00".
        at: Option<&str>,
        /// Run once after this long, such as "90s", "1h 30m" or "2d".
        delay: Option<&str>,
        /// Run whenever this cron line comes, such as "0 9 * * MON-FRI" or "@daily".
        cron: Option<&str>,
        /// The cron line's IANA time zone, such as "Europe/Berlin".
        zone: Option<&str>,
        /// With false, it does not run by itself until it is enabled.
        enabled: Option<bool>,
    ) -> Result<View> {
        let when = When { at, delay, cron, zone, manual: false };
        let schedule = when.apply(&Schedule::Manual, &self.config.zone)?;
        let mut task = Task::new(name, method, schedule);
        task.arguments = arguments.unwrap_or_default();
        task.description = description.unwrap_or_default();
        task.enabled = enabled.unwrap_or(true);
        callable::check(&task.method, &task.arguments)?;
        View::whole(edit::create(task, self.config.tasks)?)
    }

    /// Changes what is given of a task, and keeps the rest and its history.
    #[method(destructive)]
    #[expect(clippy::too_many_arguments, reason = "they are the tool's arguments")]
    pub fn to_update(
        &self,
        /// The task's name.
        name: &str,
        /// What to call, as "Binding.Method".
        method: Option<&str>,
        /// The method's arguments, in place of all the old ones.
        arguments: Option<JsonObject>,
        /// What the task is for.
        description: Option<&str>,
        /// Run once at this RFC 3339 time, such as "2030-05-17T09:00:00+02:00".
        at: Option<&str>,
        /// Run once after this long, such as "90s", "1h 30m" or "2d".
        delay: Option<&str>,
        /// Run whenever this cron line comes, such as "0 9 * * MON-FRI" or "@daily".
        cron: Option<&str>,
        /// The cron line's IANA time zone, such as "Europe/Berlin".
        zone: Option<&str>,
        /// With true, it loses its schedule and is only run by hand.
        manual: Option<bool>,
    ) -> Result<View> {
        let when = When { at, delay, cron, zone, manual: manual.unwrap_or_default() };
        View::whole(edit::update(name, |task| {
            task.schedule = when.apply(&task.schedule, &self.config.zone)?;
            task.description = description.unwrap_or(&task.description).into();
            if method.is_some() || arguments.is_some() {
                task.method = method.unwrap_or(&task.method).into();
                task.arguments = arguments.as_ref().unwrap_or(&task.arguments).clone();
                callable::check(&task.method, &task.arguments)?;
            }
            Ok(())
        })?)
    }

    /// Lists the tasks, each with when it runs next and how its last run went.
    #[method(read_only, open_world = false)]
    pub fn to_list(&self) -> Result<Tasks> {
        Ok(Tasks { tasks: task::all().map(|task| View::brief(task?)).collect::<Result<_>>()? })
    }

    /// Shows one task, with its arguments and what its last run returned.
    #[method(read_only, open_world = false)]
    pub fn to_get(
        &self,
        /// The task's name.
        name: &str,
    ) -> Result<View> {
        View::whole(Stored::require(name)?.task)
    }

    /// Runs a task now, even a disabled one, and waits for the outcome. Its schedule is unchanged.
    #[method(destructive, open_world)]
    pub fn to_run(
        &self,
        /// The task's name.
        name: &str,
    ) -> Result<Run> {
        run::by_hand(name, self.config.history)
    }

    /// Lets a task run by its schedule again, from now on.
    #[method(idempotent, destructive = false)]
    pub fn to_enable(
        &self,
        /// The task's name.
        name: &str,
    ) -> Result<View> {
        View::whole(edit::switch(name, true)?)
    }

    /// Stops a task from running by its schedule. A run that has begun goes on.
    #[method(idempotent, destructive = false, open_world = false)]
    pub fn to_disable(
        &self,
        /// The task's name.
        name: &str,
    ) -> Result<View> {
        View::whole(edit::switch(name, false)?)
    }

    /// Deletes a task and its history. A run that has begun goes on.
    #[method(destructive, idempotent, open_world = false)]
    pub fn to_delete(
        &self,
        /// The task's name.
        name: &str,
    ) -> Result<String> {
        edit::delete(name).map(|()| format!("Deleted {name}"))
    }

    /// Returns a task's runs with their outcomes, the newest first.
    #[method(read_only, open_world = false)]
    pub fn to_get_history(
        &self,
        /// The task's name.
        name: &str,
        /// The most runs to return. The default is 20.
        #[schemars(range(min = 1))]
        limit: Option<usize>,
    ) -> Result<Runs> {
        Stored::require(name)?;
        Ok(Runs { runs: history::newest(name, limit.unwrap_or(20))? })
    }

    fn wake(&self, wake_up: WakeUp) -> Result<()> {
        run::on_schedule(&wake_up, self.config.history)
    }
}
