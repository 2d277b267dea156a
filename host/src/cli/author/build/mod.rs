//! `paddock build`: runs a project's toolchain, and keeps the result only if it loads.

mod c;
mod rust;
mod sources;
mod tool;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use bytesize::ByteSize;

pub use self::c::sources as c_sources;
use self::sources::Sources;
use super::{COMPONENT, Language, SDK_FOLDER};
use crate::capabilities::Limits;
use crate::cli::inspect::Looker;
use crate::cli::remark;
use crate::sandbox::Source;
use crate::watch::Watcher;
use crate::{home, text};

/// The code is the author's own, and a build reads no config that could raise the usual limit.
const COMPILE_TIME: Duration = Duration::from_secs(30 * 60);

pub async fn run(looker: &Looker, project: &Path, watch: bool) -> Result<()> {
    let project = project.canonicalize().map_err(|it| anyhow!("{}: {it}", project.display()))?;
    let language = Language::of(&project)?;
    if !watch {
        return build(looker, &project, language).await;
    }
    let (mut watcher, mut built) = (Watcher::new(), None);
    loop {
        let Sources { folders, files } = Sources::of(&project);
        watcher.set(folders);
        if built.as_ref() != Some(&files) {
            built = Some(files);
            if let Err(error) = build(looker, &project, language).await {
                remark(format!("error: {error}"));
            }
            remark("Waiting for a change.");
        }
        watcher.stirred().await;
    }
}

async fn build(looker: &Looker, project: &Path, language: Language) -> Result<()> {
    let component = project.join(COMPONENT);
    let draft = component.with_file_name("draft.wasm");
    fs::create_dir_all(component.parent().unwrap_or(project))?;
    let built = match language {
        Language::Rust => rust::build(project).await?,
        Language::Python => script(project, language, tool::PYTHON, "build.py", draft).await?,
        Language::Typescript => script(project, language, tool::NODE, "build.mjs", draft).await?,
        Language::C => c::build(project, draft).await?,
    };

    // This also compiles it, so that the first call is quick.
    let limits = Limits { compile_time: COMPILE_TIME, ..looker.limits };
    let it = looker.inspect_within(&Source::File(built), limits).await?;
    it.sound().map_err(|reason| anyhow!(reason))?;
    // A host that is running it reloads on any write.
    if !fs::read(&component).is_ok_and(|old| old == it.wasm) {
        home::replace_users_file(&component, &it.wasm)
            .map_err(|error| anyhow!("cannot write {}: {error}", component.display()))?;
    }
    let methods = text::listed(it.methods.iter().map(|method| &method.name));
    let size = ByteSize(it.size as u64);
    remark(format!("Built {COMPONENT}: {} ({size}), with {}.", it.name, text::clip(&methods, 300)));
    Ok(())
}

/// These SDKs know their own recipe, which so works without Paddock too.
async fn script(
    project: &Path,
    language: Language,
    interpreter: tool::Tool,
    script: &str,
    draft: PathBuf,
) -> Result<PathBuf> {
    let script = sdk_file(project, language, script)?;
    tool::run(interpreter.command(project)?.arg(script).arg(&draft)).await?;
    Ok(draft)
}

fn sdk_file(project: &Path, language: Language, name: &str) -> Result<PathBuf> {
    let path = project.join(SDK_FOLDER).join(name);
    if !path.exists() {
        bail!("there is no {SDK_FOLDER}/{name}; run `paddock sdk --lang {}`", language.name());
    }
    Ok(path)
}
