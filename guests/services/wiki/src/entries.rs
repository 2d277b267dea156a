//! Lists one folder, leaving out whatever cannot be read or named in UTF-8.

use std::path::Path;

pub struct Entry {
    pub name: String,
    /// False for a link to a folder.
    pub is_folder: bool,
}

/// Goes to WASI itself: there, `std::fs::read_dir` ends at the first name that is not UTF-8, and
/// so one stray file would hide the articles after it.
#[cfg(target_os = "wasi")]
pub fn entries(folder: &Path) -> Option<Vec<Entry>> {
    use wasip2::filesystem::preopens::get_directories;
    use wasip2::filesystem::types::{
        DescriptorFlags, DescriptorType, ErrorCode, OpenFlags, PathFlags,
    };

    let roots = get_directories().into_iter();
    let (root, inside) = roots
        .filter_map(|(root, path)| Some((root, folder.strip_prefix(path).ok()?.to_str()?)))
        .min_by_key(|(_, inside)| inside.len())?;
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

#[cfg(not(target_os = "wasi"))]
pub fn entries(folder: &Path) -> Option<Vec<Entry>> {
    let entries = folder.read_dir().ok()?.flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        Some(Entry { name, is_folder: entry.file_type().ok()?.is_dir() })
    });
    Some(entries.collect())
}
