//! Quick answers for a guest that looks at thousands of files.
//!
//! wasmtime hands each file call to another thread, since a disk can hang, and that costs ten times
//! what a `stat` does. A guest on a thread of its own holds up nobody else.

use wasmtime::component::Resource;
use wasmtime_wasi::filesystem::{Descriptor, Dir};
use wasmtime_wasi::p2::FsResult;
use wasmtime_wasi::p2::bindings::filesystem::types::{DescriptorStat, HostDescriptor, PathFlags};

use crate::capabilities::Capabilities;
use crate::task;

const STATS_BEFORE_MOVING: usize = 32;

impl Capabilities {
    pub(super) async fn stat_at(
        &mut self,
        folder: Resource<Descriptor>,
        follow: PathFlags,
        path: String,
    ) -> FsResult<DescriptorStat> {
        if self.call.conduct(|it| {
            it.stats += 1;
            it.stats
        }) > STATS_BEFORE_MOVING
        {
            task::WANTS_OWN_THREAD.set(true);
        }
        let same = || Resource::new_borrow(folder.rep());
        let usual = match self.table.get_mut(&same())? {
            Descriptor::Dir(usual)
                if task::IS_OWN_THREAD.get()
                    && let Ok(file) = usual.dir.try_clone() =>
            {
                Some(std::mem::replace(usual, Dir::new(file, usual.perms, usual.open_mode, true)))
            }
            _ => None,
        };
        let stat = self.files().stat_at(same(), follow, path).await;
        if let Some(usual) = usual {
            *self.table.get_mut(&same())? = Descriptor::Dir(usual);
        }
        stat
    }
}
