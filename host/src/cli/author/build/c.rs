//! Builds a C project: bindings from its WIT, a core module from `zig cc`, and then a component.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use walkdir::WalkDir;
use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME as ADAPTER_NAME,
    WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER as ADAPTER,
};
use wit_bindgen_core::Files;
use wit_bindgen_core::wit_parser::Resolve;
use wit_component::ComponentEncoder;

use super::tool::{self, PYTHON};
use super::{Language, SDK_FOLDER, sdk_file};
use crate::cli::remark;

const ZIG: &str = "ziglang==0.15.2";
const BINDINGS: &str = "build/bindings";

pub fn sources(project: &Path) -> Vec<PathBuf> {
    let files = WalkDir::new(project.join("src")).sort_by_file_name().into_iter().flatten();
    files.map(|it| it.into_path()).filter(|it| it.extension() == Some("c".as_ref())).collect()
}

pub async fn build(project: &Path, draft: PathBuf) -> Result<PathBuf> {
    let wit = sdk_file(project, Language::C, "wit")?;
    let bindings = bind(&wit, &project.join(BINDINGS)).map_err(|it| anyhow!("{it:#}"))?;
    let module = draft.with_file_name("module.wasm");

    let mut zig = tool::command(&zig(project).await?, project);
    zig.args(["cc", "-target", "wasm32-wasi", "-mexec-model=reactor", "-Os", "-g0", "-Wall"]);
    zig.args(["src", SDK_FOLDER, BINDINGS].map(|folder| format!("-I{folder}")));
    tool::run(zig.args(sources(project)).args(bindings).arg("-o").arg(&module)).await?;

    let wrap = |module: &[u8]| {
        ComponentEncoder::default()
            .validate(true)
            .module(module)?
            .adapter(ADAPTER_NAME, ADAPTER)?
            .encode()
    };
    let component =
        wrap(&fs::read(module)?).map_err(|it| anyhow!("cannot make a component: {it:#}"));
    fs::write(&draft, component?)?;
    Ok(draft)
}

/// Returns the files to compile and link.
fn bind(wit: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut resolve, mut files) = (Resolve::default(), Files::default());
    let (package, _) = resolve.push_dir(wit)?;
    let world = resolve.select_world(&[package], Some("full"))?;
    wit_bindgen_c::Opts::default().build().generate(&mut resolve, world, &mut files)?;
    fs::create_dir_all(folder)?;
    files.iter().try_for_each(|(name, contents)| fs::write(folder.join(name), contents))?;
    Ok(files.iter().filter(|it| !it.0.ends_with(".h")).map(|it| folder.join(it.0)).collect())
}

/// Zig's makers publish it on PyPI, with a C compiler and a WASI libc in one download.
async fn zig(project: &Path) -> Result<PathBuf> {
    let tools = project.join(".paddock/tools");
    let fetched = tools.join("fetched");
    if !fs::read_to_string(&fetched).is_ok_and(|version| version == ZIG) {
        let mut pip = PYTHON.command(project)?;
        remark(format!("Fetching {ZIG} into .paddock/tools."));
        pip.args([
            "-m",
            "pip",
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "--no-compile",
        ]);
        pip.env("PIP_ROOT_USER_ACTION", "ignore").args(["--upgrade", "--only-binary=:all:", ZIG]);
        tool::run(pip.arg("--target").arg(&tools)).await?;
        fs::write(fetched, ZIG)?;
    }
    Ok(tools.join("ziglang/zig"))
}
