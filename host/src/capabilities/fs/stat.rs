//! Quick answers for a guest that looks at thousands of files.
//!
//! wasmtime hands each file call to another thread, since a disk can hang, and that costs ten times
//! what a `stat` does. A guest on a thread of its own holds up nobody else.

use wasmtime::component::Resource;
use wasmtime_wasi::filesystem::{Descriptor, Dir};
use wasmtime_wasi::p2::FsResult;
use wasmtime_wasi::p2::bindings::filesystem::types::{
    DescriptorStat, HostDescriptor, MetadataHashValue, PathFlags,
};

use crate::capabilities::Capabilities;
use crate::task;

const STATS_BEFORE_MOVING: usize = 32;

type Handle = Resource<Descriptor>;

impl Capabilities {
    pub(super) async fn stat_at(
        &mut self,
        folder: Handle,
        follow: PathFlags,
        path: String,
    ) -> FsResult<DescriptorStat> {
        let usual = self.hasten(&folder)?;
        let stat = self.files().stat_at(Handle::new_borrow(folder.rep()), follow, path).await;
        self.restore(&folder, usual).and(stat)
    }

    /// WASI's libc asks for this of each entry in a folder that it lists.
    pub(super) async fn metadata_hash_at(
        &mut self,
        folder: Handle,
        follow: PathFlags,
        path: String,
    ) -> FsResult<MetadataHashValue> {
        let usual = self.hasten(&folder)?;
        let hash =
            self.files().metadata_hash_at(Handle::new_borrow(folder.rep()), follow, path).await;
        self.restore(&folder, usual).and(hash)
    }

    /// Has the folder answer on this thread, if that is the guest's own. Returns it as it was.
    fn hasten(&mut self, folder: &Handle) -> FsResult<Option<Dir>> {
        let stats = self.call.conduct(|it| {
            it.stats += 1;
            it.stats
        });
        if stats > STATS_BEFORE_MOVING {
            task::WANTS_OWN_THREAD.set(true);
        }
        Ok(match self.table.get_mut(folder)? {
            Descriptor::Dir(usual)
                if task::IS_OWN_THREAD.get()
                    && let Ok(file) = usual.dir.try_clone() =>
            {
                Some(std::mem::replace(usual, Dir::new(file, usual.perms, usual.open_mode, true)))
            }
            _ => None,
        })
    }

    fn restore(&mut self, folder: &Handle, usual: Option<Dir>) -> FsResult<()> {
        if let Some(usual) = usual {
            *self.table.get_mut(folder)? = Descriptor::Dir(usual);
        }
        Ok(())
    }
}
