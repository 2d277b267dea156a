//! `paddock wit`.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};
use wit_bindgen_core::wit_parser::Resolve;

use super::kit::{self, Wit};
use crate::cli::remark;

pub fn run(path: &Path, as_wasm: bool) -> Result<()> {
    if as_wasm {
        let text = tempfile::tempdir()?;
        kit::write(text.path(), kit::files::<Wit>(""))?;
        let mut resolve = Resolve::default();
        let (package, _) = resolve.push_dir(text.path())?;
        let wasm = wit_component::encode(&resolve, package)?;
        (path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, wasm)))
            .map_err(|error| anyhow!("cannot write {}: {error}", path.display()))?;
    } else {
        kit::write(path, kit::files::<Wit>(""))?;
    }
    remark(format!("Wrote the package paddock:service to {}.", path.display()));
    Ok(())
}
