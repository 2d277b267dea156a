//! Builds a Rust project with cargo.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::tool::{self, CARGO, RUSTC};

const TARGET: &str = "wasm32-wasip2";

#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

pub async fn build(project: &Path) -> Result<PathBuf> {
    let (mut cargo, mut rustc) = (CARGO.command(project)?, RUSTC.command(project)?);
    rustc.args(["--print", "target-libdir", "--target", TARGET]).stdout(Stdio::piped());
    if !Path::new(tool::run(&mut rustc).await?.trim()).is_dir() {
        bail!("this build needs Rust's {TARGET} target; run `rustup target add {TARGET}`");
    }

    // Only cargo knows where its output goes, in a workspace or under CARGO_TARGET_DIR.
    cargo.args(["build", "--release", "--target", TARGET]);
    cargo.arg("--message-format=json-render-diagnostics").stdout(Stdio::piped());
    let messages = tool::run(&mut cargo).await?;
    let artifacts = messages.lines().filter_map(|it| serde_json::from_str::<Artifact>(it).ok());
    let own = artifacts.filter(|it| it.manifest_path == project.join("Cargo.toml"));
    let wasm = own.flat_map(|it| it.filenames).find(|it| it.extension() == Some("wasm".as_ref()));
    wasm.context(
        r#"cargo built no component; Cargo.toml needs `crate-type = ["cdylib"]` under [lib]"#,
    )
}
