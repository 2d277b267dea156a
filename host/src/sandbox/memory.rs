//! The memory limit.

use wasmtime::ResourceLimiter;

use crate::capabilities::Exceeded;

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

    // Instances and tables cost the host memory of their own, which is not metered.
    fn instances(&self) -> usize {
        1000
    }

    fn tables(&self) -> usize {
        1000
    }
}
