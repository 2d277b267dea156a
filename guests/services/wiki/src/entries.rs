//! What `std` cannot say about a folder on WASI: all of its entries, and whether it is writable.

use std::path::Path;

pub struct Entry {
    pub name: String,
    /// False for a link to a folder.
    pub is_folder: bool,
}

/// Leaves out whatever cannot be read or named in UTF-8. `std::fs::read_dir` ends at the first such
/// name, and so one stray file would hide the articles after it.
#[cfg(target_os = "wasi")]
pub fn entries(folder: &Path) -> Option<Vec<Entry>> {
    use wasip2::filesystem::types::{
        DescriptorFlags, DescriptorType, ErrorCode, OpenFlags, PathFlags,
    };

    let (root, inside) = root_of(folder)?;
    let inside = format!("./{inside}");
    let folder = root
        .open_at(PathFlags::SYMLINK_FOLLOW, &inside, OpenFlags::DIRECTORY, DescriptorFlags::READ)
        .ok()?;
    let stream = folder.read_directory().ok()?;
    let mut entries = Vec::new();
    loop {
        match stream.read_directory_entry() {
            Ok(Some(entry)) => entries.push(Entry {
                name: entry.name,
                is_folder: entry.type_ == DescriptorType::Directory,
            }),
            Err(ErrorCode::IllegalByteSequence | ErrorCode::NoEntry) => {}
            Ok(None) | Err(_) => return Some(entries),
        }
    }
}

#[cfg(target_os = "wasi")]
pub fn is_writable(folder: &Path) -> bool {
    let flags = root_of(folder).and_then(|(root, _)| root.get_flags().ok());
    flags
        .is_some_and(|it| it.contains(wasip2::filesystem::types::DescriptorFlags::MUTATE_DIRECTORY))
}

/// The innermost root that holds the folder, and the rest of its path.
#[cfg(target_os = "wasi")]
fn root_of(folder: &Path) -> Option<(wasip2::filesystem::types::Descriptor, &str)> {
    let roots = wasip2::filesystem::preopens::get_directories().into_iter();
    roots
        .filter_map(|(root, path)| Some((root, folder.strip_prefix(path).ok()?.to_str()?)))
        .min_by_key(|(_, inside)| inside.len())
}

#[cfg(not(target_os = "wasi"))]
pub fn is_writable(folder: &Path) -> bool {
    folder.metadata().is_ok_and(|it| !it.permissions().readonly())
}

#[cfg(not(target_os = "wasi"))]
pub fn entries(folder: &Path) -> Option<Vec<Entry>> {
    let entries = folder.read_dir().ok()?.flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        Some(Entry { name, is_folder: entry.file_type().ok()?.is_dir() })
    });
    Some(entries.collect())
}
