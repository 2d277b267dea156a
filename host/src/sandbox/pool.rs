//! A few places for instances that last one call. Mapping and faulting in fresh memory is most of
//! what an instance costs, and these places are wiped and used again.
//!
//! wasmtime fixes a pool's size and shape, so it has an engine of its own, and whatever does not fit
//! is made in the usual way.

use std::sync::Arc;

use tokio::sync::Semaphore;
use wasmtime::component::Linker;
use wasmtime::{Enabled, Engine, PoolingAllocationConfig};

use super::compiler;
use super::instance::State;
use crate::capabilities::Capabilities;

const PLACES: u32 = 32;
const TABLES_EACH: u32 = 4;
const MODULES_EACH: u32 = 64;
/// Of each place. Memory past this is given back to the system instead.
const WIPED: usize = 2 << 20;

pub struct Pool {
    pub linker: Linker<State>,
    pub places: Arc<Semaphore>,
}

impl Pool {
    /// It fails where address space is short.
    pub fn new() -> wasmtime::Result<Self> {
        let mut pool = PoolingAllocationConfig::new();
        pool.total_component_instances(PLACES).total_stacks(PLACES * 2);
        pool.max_memories_per_component(1).total_memories(PLACES);
        pool.max_tables_per_component(TABLES_EACH).total_tables(PLACES * TABLES_EACH);
        pool.max_core_instances_per_component(MODULES_EACH)
            .total_core_instances(PLACES * MODULES_EACH);
        pool.table_elements(1 << 20).max_unused_warm_slots(4);
        pool.linear_memory_keep_resident(WIPED)
            .table_keep_resident(64 << 10)
            .pagemap_scan(Enabled::Auto);

        let mut linker = Linker::new(&Engine::new(compiler::settings().allocation_strategy(pool))?);
        Capabilities::link(&mut linker)?;
        Capabilities::link_the_rest(&mut linker)?;
        Ok(Self { linker, places: Arc::new(Semaphore::new(PLACES as usize)) })
    }
}
