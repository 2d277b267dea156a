//! How much a binding may use, and the error for using more.

use std::time::Duration;

use bytesize::ByteSize;

use crate::config::{Item, Table};

const MOST_OF_A_COUNT: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// For one instance, over all its memories and tables.
    pub memory: usize,
    /// For each run of guest code, whether it computes or waits.
    pub timeout: Duration,
    /// For a person to answer one question.
    pub question: Duration,
    /// Of a call to the binding, or from it to an upstream, as JSON.
    pub arguments: usize,
    /// Of a result, an error or a list of methods.
    pub result: usize,
    /// Files, sockets, streams and the like that one instance has open.
    pub handles: usize,
    /// Lines a second, over the binding's instances and programs.
    pub log_rate: usize,
    /// Calls waiting for an instance.
    pub queue: usize,
    /// Of its entries and timers together.
    pub store: usize,
    pub timers: usize,
    /// Wake-ups a second.
    pub wake_rate: usize,
    /// Those that are open, whether or not they have ended.
    pub processes: usize,
    /// What is kept of each channel of each process.
    pub output: usize,
    pub component: usize,
    pub compile_time: Duration,
    pub compile_memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory: 256 << 20,
            timeout: Duration::from_secs(60),
            question: Duration::from_secs(300),
            arguments: 16 << 20,
            result: 16 << 20,
            handles: 512,
            log_rate: 1000,
            queue: 1024,
            store: 64 << 20,
            timers: 1000,
            wake_rate: 100,
            processes: 16,
            output: 1 << 20,
            component: 128 << 20,
            compile_time: Duration::from_secs(120),
            compile_memory: (4u64 << 30).try_into().unwrap_or(usize::MAX),
        }
    }
}

impl Limits {
    /// These limits, with those that the table sets in their place.
    pub fn read(self, table: &mut Table<'_>) -> Self {
        let count = |item: &Item<'_>| item.count(MOST_OF_A_COUNT);
        Self {
            memory: table.optional("memory", Item::size).unwrap_or(self.memory),
            timeout: table.optional("timeout", Item::duration).unwrap_or(self.timeout),
            question: table.optional("question", Item::duration).unwrap_or(self.question),
            arguments: table.optional("arguments", Item::size).unwrap_or(self.arguments),
            result: table.optional("result", Item::size).unwrap_or(self.result),
            handles: table.optional("handles", count).unwrap_or(self.handles),
            log_rate: table.optional("log-rate", count).unwrap_or(self.log_rate),
            queue: table.optional("queue", count).unwrap_or(self.queue),
            store: table.optional("store", Item::size).unwrap_or(self.store),
            timers: table.optional("timers", count).unwrap_or(self.timers),
            wake_rate: table.optional("wake-rate", count).unwrap_or(self.wake_rate),
            processes: table.optional("processes", count).unwrap_or(self.processes),
            output: table.optional("output", Item::size).unwrap_or(self.output),
            component: table.optional("component", Item::size).unwrap_or(self.component),
            compile_time: table
                .optional("compile-time", Item::duration)
                .unwrap_or(self.compile_time),
            compile_memory: table
                .optional("compile-memory", Item::size)
                .unwrap_or(self.compile_memory),
        }
    }

    /// For loading a component that two bindings share: the looser of each limit on that.
    pub fn shared_with(self, other: Self) -> Self {
        Self {
            memory: self.memory.max(other.memory),
            timeout: self.timeout.max(other.timeout),
            component: self.component.max(other.component),
            compile_time: self.compile_time.max(other.compile_time),
            compile_memory: self.compile_memory.max(other.compile_memory),
            ..self
        }
    }

    /// Leaves time for a longer wait that the config allows elsewhere, unless a timeout was chosen.
    pub fn outlasting(self, wait: Option<Duration>) -> Self {
        let wait = wait.filter(|_| self.timeout == Self::default().timeout);
        let needed = wait.map_or(Duration::ZERO, |wait| wait + Duration::from_secs(5));
        Self { timeout: self.timeout.max(needed), ..self }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("it passed the {key} limit of {limit}; raise it with `limits.{key}`")]
pub struct Exceeded {
    key: &'static str,
    limit: String,
}

impl Exceeded {
    pub fn size(key: &'static str, bytes: usize) -> Self {
        Self { key, limit: ByteSize(bytes as u64).to_string().replace(".0 ", " ") }
    }

    pub fn time(key: &'static str, time: Duration) -> Self {
        Self { key, limit: humantime::format_duration(time).to_string() }
    }

    pub fn count(key: &'static str, count: usize, of: &str) -> Self {
        Self { key, limit: format!("{count} {of}") }
    }

    /// Whether it is about how busy the host is, so that the same call may work later.
    pub fn is_passing(&self) -> bool {
        matches!(self.key, "queue" | "sessions")
    }

    pub fn check_size(key: &'static str, bytes: usize, limit: usize) -> Result<(), Self> {
        if bytes > limit { Err(Self::size(key, limit)) } else { Ok(()) }
    }
}
