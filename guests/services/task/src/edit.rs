//! Changes a task and its timer so that neither a crash nor another writer can part them.
//!
//! The two cannot be written together. So a new timer is set first, then the task is made to name
//! it, and then the old one is cancelled: a task never lacks its timer, and a timer that no task
//! names is removed when it fires. One that fires before its task is written would be removed too,
//! so the wake-up first moves a fence, which makes each edit that is under way start again.

use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

use paddock_sdk::store::{self, Batch};
use paddock_sdk::{Error, Result, serde_json, timers};

use crate::history;
use crate::schedule::{self, Schedule};
use crate::task::{self, Stored, Task};

const COUNT: &str = "count";
const FENCE: &str = "fence";

pub fn create(mut task: Task, most: u32) -> Result<Task> {
    task.check_size()?;
    let key = task::key(&task.name);
    loop {
        if Stored::find(&task.name)?.is_some() {
            return Err(Error::invalid(format!(
                "there is a task `{}` already; change it with ToUpdate, or choose another name",
                task.name
            )));
        }
        let is_written = with_new_timer(&mut task, |fence, task| {
            // Tasks that are created side by side differ only on the count, and keep their timers.
            loop {
                let count = Count::read()?;
                if count.tasks >= most {
                    return Err(Error::failed(format!(
                        "there are {most} tasks, which is the most; delete one, or have the \
                         operator raise `config.tasks`"
                    )));
                }
                let batch = fence.guard(Batch::new()).expect(&key, None).set(&key, task)?;
                let is_written = count.change(batch, 1)?.commit()?;
                if is_written || Count::read()?.tasks == count.tasks {
                    return Ok(is_written);
                }
            }
        })?;
        if is_written {
            return Ok(task);
        }
    }
}

/// `change` runs again if another writer comes between.
pub fn update(name: &str, change: impl Fn(&mut Task) -> Result<()>) -> Result<Task> {
    loop {
        let old = Stored::require(name)?;
        let mut task = old.task.clone();
        change(&mut task)?;
        task.check_size()?;
        let write = |batch: Batch, task: &Task| batch.set(&task::key(name), task)?.commit();
        if task.schedule != old.task.schedule {
            task.last_due = None;
        } else if task.enabled == old.task.enabled {
            if write(old.if_unchanged(), &task)? {
                return Ok(task);
            }
            continue;
        }
        if with_new_timer(&mut task, |fence, task| write(fence.guard(old.if_unchanged()), task))? {
            discard(old.task.timer.as_deref());
            return Ok(task);
        }
    }
}

/// Enables or disables a task.
pub fn switch(name: &str, enabled: bool) -> Result<Task> {
    update(name, |task| {
        let was_enabled = std::mem::replace(&mut task.enabled, enabled);
        match task.schedule {
            Schedule::At(time) if !was_enabled && task.needs_timer() => {
                schedule::check_future(time)
            }
            _ => Ok(()),
        }
    })
}

pub fn delete(name: &str) -> Result<()> {
    loop {
        let old = Stored::require(name)?;
        let batch = history::forget(old.if_unchanged(), name, old.task.runs)?;
        if Count::read()?.change(batch.delete(&task::key(name)), -1)?.commit()? {
            discard(old.task.timer.as_deref());
            return Ok(());
        }
    }
}

/// The task that a timer is to run. A timer that has none is cancelled, and never gets one.
pub fn owner_of(timer: &str, name: &str) -> Result<Option<Stored>> {
    let find = || -> Result<_> {
        Ok(Stored::find(name)?.filter(|it| it.task.timer.as_deref() == Some(timer)))
    };
    if let Some(owner) = find()? {
        return Ok(Some(owner));
    }
    store::update(FENCE, |fence: Option<u64>| Ok(fence.unwrap_or_default() + 1))?;
    let owner = find()?;
    if owner.is_none() {
        timers::cancel(timer)?;
    }
    Ok(owner)
}

/// Gives the task the timer that it needs, and takes it back unless `write` succeeds.
fn with_new_timer(task: &mut Task, write: impl Fn(&Fence, &Task) -> Result<bool>) -> Result<bool> {
    let fence = Fence::read()?;
    let unique = || format!("{:016x}", RandomState::new().hash_one(SystemTime::now()));
    task.timer = task.needs_timer().then(unique);
    if let Some(timer) = &task.timer {
        task.schedule.set_timer(timer, &task.name)?;
    }
    let is_written = write(&fence, task);
    if is_written != Ok(true) {
        discard(task.timer.as_deref());
    }
    is_written
}

/// A timer that cannot be cancelled now runs nothing, and goes when it fires.
fn discard(timer: Option<&str>) {
    _ = timer.map(timers::cancel);
}

pub struct Fence(Option<Vec<u8>>);

impl Fence {
    pub fn read() -> Result<Self> {
        store::get_bytes(FENCE).map(Self)
    }

    /// Lets the batch be made only if the fence has not moved.
    pub fn guard(&self, batch: Batch) -> Batch {
        batch.expect(FENCE, self.0.clone())
    }
}

struct Count {
    tasks: u32,
    bytes: Option<Vec<u8>>,
}

impl Count {
    fn read() -> Result<Self> {
        let bytes = store::get_bytes(COUNT)?;
        Ok(Self { tasks: bytes.as_deref().map_or(Ok(0), serde_json::from_slice)?, bytes })
    }

    fn change(&self, batch: Batch, by: i32) -> Result<Batch> {
        batch.expect(COUNT, self.bytes.clone()).set(COUNT, &self.tasks.saturating_add_signed(by))
    }
}
