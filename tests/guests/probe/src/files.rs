//! The file operations that take more than one call to `std::fs`.

use paddock_sdk::{Error, Result};
use wasip2::filesystem::preopens::get_directories;

pub fn list(folder: &str) -> Result<String> {
    let mut names = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    Ok(names.join("\n"))
}

/// Goes to WASI itself, because `std` has no stable way to make a link there.
pub fn symlink(path: &str, target: &str) -> Result<()> {
    let candidates = get_directories().into_iter().filter_map(|(root, root_path)| {
        Some((root, path.strip_prefix(root_path.trim_end_matches('/'))?.strip_prefix('/')?))
    });
    let (root, inside) = candidates
        .min_by_key(|(_, inside)| inside.len())
        .ok_or_else(|| Error::not_found(format!("no root holds {path}")))?;
    root.symlink_at(target, inside).map_err(|code| Error::failed(code.name()))
}
