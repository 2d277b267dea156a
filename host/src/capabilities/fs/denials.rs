//! Explains file errors. wasmtime enforces the roots; this watches what it refuses.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;
use wasmtime::StoreContextMut;
use wasmtime::component::{Linker, Resource};
use wasmtime_wasi::filesystem::WasiFilesystemCtxView;
use wasmtime_wasi::p2::FsResult;
use wasmtime_wasi::p2::bindings::filesystem::preopens::Host as _;
use wasmtime_wasi::p2::bindings::filesystem::types::{
    Descriptor, DescriptorFlags, ErrorCode, HostDescriptor, OpenFlags, PathFlags,
};

use super::{Root, plain_path};
use crate::capabilities::{Call, Capabilities, wasi_interface};

/// How WASI's libc and the languages on it spell a path that no root holds.
const NO_SUCH_FILE: [&str; 6] =
    ["os error 44", "errno 44", "enoent", "no such file", "no-entry", "pre-opened"];

type Handle = Resource<Descriptor>;

/// Which root each open handle is in, by index.
#[derive(Default)]
pub struct Handles(HashMap<u32, usize>);

#[derive(Clone, Copy, PartialEq)]
enum Intent {
    Read,
    Write,
}

pub fn link<T: AsMut<Capabilities> + Send + 'static>(
    linker: &mut Linker<T>,
) -> wasmtime::Result<()> {
    let mut preopens = wasi_interface(linker, "filesystem/preopens")?;
    preopens.func_wrap("get-directories", |mut store: StoreContextMut<T>, (): ()| {
        let it = store.data_mut().as_mut();
        let (tenant, mut roots) = (it.call.tenant.clone(), Vec::new());
        for (index, (root, path)) in it.files().get_directories()?.into_iter().enumerate() {
            if tenant.still(|grants| grants.has_root(&tenant.grants.fs[index])) {
                it.call.hold(|held| &mut held.roots, index);
                it.handles.0.insert(root.rep(), index);
                roots.push((root, path));
            }
        }
        Ok((roots,))
    })?;

    let mut types = wasi_interface(linker, "filesystem/types")?;
    macro_rules! watch {
        (
            $name:literal, $on:ident.$method:ident($($argument:ident: $kind:ty),*),
            $path:ident, $intent:expr $(, $opened:ident)?
        ) => {
            types.func_wrap_async(
                concat!("[method]descriptor.", $name),
                |mut store: StoreContextMut<T>, (folder, $($argument,)*): (Handle, $($kind,)*)| {
                    Box::new(async move {
                        let it = store.data_mut().as_mut();
                        let root = it.handles.0.get(&folder.rep()).copied();
                        let (path, intent) = ($path.clone(), $intent);
                        let outcome = $on(it).$method(folder, $($argument),*).await;
                        $(if let (Ok($opened), Some(root)) = (&outcome, root) {
                            it.handles.0.insert($opened.rep(), root);
                        })?
                        Ok((observe(&it.call, root, &path, intent, outcome)?,))
                    })
                },
            )?;
        };
    }
    watch!(
        "open-at",
        plain.open_at(follow: PathFlags, path: String, how: OpenFlags, access: DescriptorFlags),
        path, opening(how, access), opened
    );
    watch!("stat-at", own.stat_at(follow: PathFlags, path: String), path, Intent::Read);
    watch!("metadata-hash-at", own.metadata_hash_at(follow: PathFlags, path: String), path, Intent::Read);
    watch!("create-directory-at", plain.create_directory_at(path: String), path, Intent::Write);
    watch!("remove-directory-at", plain.remove_directory_at(path: String), path, Intent::Write);
    watch!("unlink-file-at", plain.unlink_file_at(path: String), path, Intent::Write);
    watch!("rename-at", own.rename_at(path: String, into: Handle, to: String), path, Intent::Write);
    watch!("symlink-at", plain.symlink_at(target: String, path: String), path, Intent::Write);
    Ok(())
}

/// For the calls that wasmtime answers as it is.
fn plain(it: &mut Capabilities) -> WasiFilesystemCtxView<'_> {
    it.files()
}

/// For those that the modules beside this one add to.
fn own(it: &mut Capabilities) -> &mut Capabilities {
    it
}

impl Capabilities {
    pub(super) fn files(&mut self) -> WasiFilesystemCtxView<'_> {
        WasiFilesystemCtxView { ctx: self.wasi.filesystem(), table: &mut self.table }
    }
}

fn opening(how: OpenFlags, access: DescriptorFlags) -> Intent {
    let writes = how.intersects(OpenFlags::CREATE | OpenFlags::TRUNCATE)
        || access.contains(DescriptorFlags::WRITE);
    if writes { Intent::Write } else { Intent::Read }
}

fn observe<T>(
    call: &Call,
    root: Option<usize>,
    path: &str,
    intent: Intent,
    outcome: FsResult<T>,
) -> wasmtime::Result<Result<T, ErrorCode>> {
    let code = match outcome {
        Ok(value) => return Ok(Ok(value)),
        Err(error) => error.downcast()?,
    };
    call.conduct(|it| it.file_failed = true);
    let mut roots = call.tenant.grants.fs.clone();
    if let (ErrorCode::NotPermitted, Some(root)) = (code, root.and_then(|it| roots.get_mut(it))) {
        let (guest, detail) = (root.guest.clone(), format!(" ({path})"));
        if intent == Intent::Write && !std::mem::replace(&mut root.write, true) {
            call.deny(format!("a write to the read-only root {guest}"), detail, line(call, &roots));
        } else {
            let fix = "no `..` or symlink leads out of a root; add the other folder to `fs`";
            call.deny(format!("a path that leaves the root {guest}"), detail, fix);
        }
    }
    Ok(Err(code))
}

fn line(call: &Call, roots: &[Root]) -> String {
    let roots: Vec<_> = roots.iter().map(Root::as_toml).collect();
    call.line("", &format!("fs = [{}]", roots.join(", ")))
}

impl Call {
    /// Adds what is known of a call that failed over a file, if it did.
    ///
    /// A guest's libc refuses a path outside every root without asking the host, so that path is
    /// looked for in the error and the arguments.
    pub fn explain_file_error(&self, message: &str, arguments: &str, crashed: bool) {
        let (file_failed, is_explained) =
            self.conduct(|it| (it.file_failed, it.used_network || !it.denials.is_empty()));
        let message = &self.tenant.excerpt(message, 4096);
        let says_so = NO_SUCH_FILE.iter().any(|words| message.to_lowercase().contains(words));
        let roots = &self.tenant.grants.fs;

        // A bare code says nothing, but a panic has words, and they may be about anything.
        let may_be_outside = !is_explained && !file_failed && (says_so || !crashed);
        let words = if says_so { message.as_str() } else { "" };
        let outside = may_be_outside.then(|| path_outside(roots, words, arguments));
        if let Some(path) = outside.flatten() {
            let folder = path.rsplit_once('/').map(|it| it.0).filter(|it| !it.is_empty());
            let folder = folder.unwrap_or(&path);
            let wanted = Root { host: folder.into(), guest: folder.into(), write: false };
            let fix = line(self, &[roots.as_slice(), &[wanted]].concat());
            self.deny("a file outside its roots", format!(" ({path})"), fix);
            self.hint("A root is read-only unless it has `write = true`.");
        } else if !file_failed && (is_explained || !says_so) {
            return;
        }

        let binding = &self.tenant.profile.name;
        let roots: Vec<_> =
            roots.iter().map(|it| format!("{} ({})", it.guest, it.access())).collect();
        self.hint(match roots.as_slice() {
            [] => format!("Binding {binding} has no roots; `fs` grants them."),
            roots => format!("The roots of binding {binding} are {}.", roots.join(", ")),
        });
    }
}

fn path_outside(roots: &[Root], message: &str, arguments: &str) -> Option<String> {
    let arguments: serde_json::Map<String, Value> = crate::json::parse(arguments).ok()?;
    let words = message.split([' ', '\n', '"', '\'', '`', '(', ')']);
    let words = words.map(|word| word.trim_end_matches([':', ',', '.', ';']));
    // With a colon inside, it is a place in the guest's source.
    let words = words.filter(|word| !word.contains(':'));
    let is_path = |it: &&str| it.starts_with('/') && it.len() < 300 && !it.contains(['\n', '\0']);
    let paths = arguments.values().filter_map(Value::as_str).chain(words).filter(is_path);
    let is_outside = |path: &String| !roots.iter().any(|it| Path::new(path).starts_with(&it.guest));
    paths.map(plain_path).find(|path| path != "/" && is_outside(path))
}
