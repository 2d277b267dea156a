//! How much a binding may use.

use std::time::Duration;

use bytesize::ByteSize;
use wasmtime::ResourceLimiter;

use crate::config::{Item, Table};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For one instance, over all its memories and tables.
    pub memory: usize,
    /// For each run of guest code, whether it computes or waits.
    pub timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory: 256 << 20, timeout: Duration::from_secs(60) }
    }
}

impl Limits {
    pub fn read(self, table: &mut Table<'_>) -> Self {
        Self {
            memory: table.optional("memory", Item::size).unwrap_or(self.memory),
            timeout: table.optional("timeout", Item::duration).unwrap_or(self.timeout),
        }
    }

    /// The looser of each limit.
    pub fn max(self, other: Self) -> Self {
        Self { memory: self.memory.max(other.memory), timeout: self.timeout.max(other.timeout) }
    }

    /// Leaves time for a wait that the config allows elsewhere.
    pub fn outlasting(self, wait: Option<Duration>) -> Self {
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
        Self { key, limit: ByteSize(bytes as u64).to_string() }
    }

    pub fn time(key: &'static str, time: Duration) -> Self {
        Self { key, limit: humantime::format_duration(time).to_string() }
    }
}

/// Sums an instance's memories and tables, where wasmtime's own limiter takes each alone.
pub struct MemoryMeter {
    limit: usize,
    used: usize,
}

impl MemoryMeter {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: 0 }
    }

    // An error traps, so the caller hears of the limit rather than of a failed allocation.
    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(bytes);
        if self.used > self.limit {
            return Err(Exceeded::size("memory", self.limit).into());
        }
        Ok(true)
    }
}

impl ResourceLimiter for MemoryMeter {
    fn memory_growing(
        &mut self,
        from: usize,
        to: usize,
        most: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(most.is_none_or(|most| to <= most) && self.grow(to - from)?)
    }

    fn table_growing(
        &mut self,
        from: usize,
        to: usize,
        most: Option<usize>,
    ) -> wasmtime::Result<bool> {
        let bytes = (to - from).saturating_mul(size_of::<usize>());
        Ok(most.is_none_or(|most| to <= most) && self.grow(bytes)?)
    }

    // Each memory takes gigabytes of address space, however little of it is used.
    fn memories(&self) -> usize {
        16
    }
}
