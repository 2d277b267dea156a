//! A task, as the store holds it under `task/<name>`.

use jiff::Timestamp;
use paddock_sdk::store::{self, Batch};
use paddock_sdk::{Error, JsonObject, Result, serde_json};

use crate::schedule::Schedule;

const PREFIX: &str = "task/";
/// The format of a task and of its runs.
const VERSION: u32 = 1;
const MAX_NAME_CHARACTERS: usize = 64;
const MAX_DESCRIPTION_BYTES: usize = 1024;
const MAX_ARGUMENT_BYTES: usize = 64 * 1024;

#[paddock_sdk::data]
#[derive(Clone)]
pub struct Task {
    version: u32,
    pub name: String,
    pub description: String,
    pub method: String,
    pub arguments: JsonObject,
    pub schedule: Schedule,
    pub enabled: bool,
    /// The one timer that may run it. Each setting of a timer has a name of its own.
    pub timer: Option<String>,
    /// When this schedule last came due, so that a repeated wake-up runs nothing.
    #[schemars(with = "Option<String>")]
    pub last_due: Option<Timestamp>,
    /// The number of the last run that a timer began.
    pub last_scheduled_run: Option<u64>,
    /// How many runs there have been.
    pub runs: u64,
}

impl Task {
    pub fn new(name: &str, method: String, schedule: Schedule) -> Self {
        Self {
            version: VERSION,
            name: name.into(),
            description: String::new(),
            method,
            arguments: JsonObject::default(),
            schedule,
            enabled: true,
            timer: None,
            last_due: None,
            last_scheduled_run: None,
            runs: 0,
        }
    }

    /// Whether it was to run once, and has.
    pub fn is_done(&self) -> bool {
        matches!(self.schedule, Schedule::At(_)) && self.last_due.is_some()
    }

    pub fn needs_timer(&self) -> bool {
        self.enabled && self.schedule != Schedule::Manual && !self.is_done()
    }

    pub fn check_size(&self) -> Result<()> {
        if self.description.len() > MAX_DESCRIPTION_BYTES {
            return Err(Error::invalid("a task's description is 1 KiB at most"));
        }
        if self.arguments.as_str().len() > MAX_ARGUMENT_BYTES {
            return Err(Error::invalid("a task's arguments are 64 KiB at most"));
        }
        Ok(())
    }

    fn parse(key: &str, bytes: &[u8]) -> Result<Self> {
        #[paddock_sdk::data]
        struct Versioned {
            version: u32,
        }
        let unreadable = |why| Error::failed(format!("the stored `{key}` cannot be read: {why}"));
        match serde_json::from_slice(bytes) {
            Ok(Versioned { version }) if version != VERSION => Err(unreadable(format!(
                "it has format {version}, and this version of the service reads {VERSION}"
            ))),
            _ => serde_json::from_slice(bytes).map_err(|error| unreadable(error.to_string())),
        }
    }
}

/// A task that was read, and can be replaced if nobody has changed it since.
pub struct Stored {
    pub task: Task,
    bytes: Vec<u8>,
}

impl Stored {
    pub fn find(name: &str) -> Result<Option<Self>> {
        check_name(name)?;
        let key = key(name);
        let parse = |bytes: Vec<u8>| Ok(Self { task: Task::parse(&key, &bytes)?, bytes });
        store::get_bytes(&key)?.map(parse).transpose()
    }

    pub fn require(name: &str) -> Result<Self> {
        Self::find(name)?.ok_or_else(|| {
            Error::not_found(format!("there is no task `{name}`; ToList shows the names"))
        })
    }

    /// A batch that is made only if the task is still as it was read.
    pub fn if_unchanged(&self) -> Batch {
        Batch::new().expect(&key(&self.task.name), Some(self.bytes.clone()))
    }
}

pub fn key(name: &str) -> String {
    format!("{PREFIX}{name}")
}

/// Every task, in the order of their names.
pub fn all() -> impl Iterator<Item = Result<Task>> {
    store::scan(PREFIX).map(|entry| entry.and_then(|it| Task::parse(&it.key, &it.value)))
}

pub fn check_name(name: &str) -> Result<()> {
    // Many scripts need marks, which are not letters, and are printable only after one.
    let is_mark =
        |it: char| it.escape_debug().len() > 1 && format!("a{it}").escape_debug().count() == 2;
    let is_fit = (1..=MAX_NAME_CHARACTERS).contains(&name.chars().count())
        && name.trim() == name
        && name.chars().all(|it| it.is_alphanumeric() || " -_.".contains(it) || is_mark(it));
    is_fit.then_some(()).ok_or_else(|| {
        Error::invalid(
            "a task's name is 1 to 64 letters, digits, spaces, `-`, `_` and `.`, with no space at \
             either end",
        )
    })
}
