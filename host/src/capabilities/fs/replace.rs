//! Keeps a file's permissions when a guest saves it by renaming another over it. WASI has no way for
//! the guest to, and a private file would become one that everybody can read.

use std::fs::File;
use std::sync::Arc;

use wasmtime::component::Resource;
use wasmtime_wasi::FsPerms;
use wasmtime_wasi::filesystem::Descriptor;
use wasmtime_wasi::p2::FsResult;
use wasmtime_wasi::p2::bindings::filesystem::types::{
    DescriptorFlags, DescriptorType, HostDescriptor, OpenFlags, PathFlags,
};

use crate::capabilities::Capabilities;
use crate::{os, task};

type Handle = Resource<Descriptor>;

impl Capabilities {
    pub(super) async fn rename_at(
        &mut self,
        folder: Handle,
        path: String,
        into: Handle,
        to: String,
    ) -> FsResult<()> {
        if let Some(old) = self.writable_file(&into, &to).await
            && let Some(new) = self.writable_file(&folder, &path).await
        {
            // Where a disk has no permissions, there are none to lose.
            let _ = task::blocking(move || os::copy_permissions(&old, &new)).await;
        }
        self.files().rename_at(folder, path, into, to).await
    }

    /// Opened as the guest would, so it is within a writable root.
    async fn writable_file(&mut self, folder: &Handle, path: &str) -> Option<Arc<File>> {
        let (folder, unfollowed) = (|| Handle::new_borrow(folder.rep()), PathFlags::empty());
        let is_writable = matches!(self.table.get(&folder()), Ok(Descriptor::Dir(it)) if it.perms == FsPerms::ReadWrite);
        let found = self.files().stat_at(folder(), unfollowed, path.into()).await.ok()?;
        if found.type_ != DescriptorType::RegularFile || !is_writable {
            return None;
        }
        let opened = self
            .files()
            .open_at(folder(), unfollowed, path.into(), OpenFlags::empty(), DescriptorFlags::READ)
            .await;
        match self.table.delete(opened.ok()?).ok()? {
            Descriptor::File(it) => Some(it.file),
            Descriptor::Dir(_) => None,
        }
    }
}
