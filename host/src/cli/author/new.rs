//! `paddock new` and `paddock sdk`.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use heck::{ToKebabCase, ToSnakeCase, ToUpperCamelCase};

use super::kit::{self, Sdks, Templates};
use super::{Language, SDK_FOLDER};
use crate::cli::{Usage, init, locate, remark, shell_word};
use crate::{Config, Home, config};

/// The SDKs' own packages, which a project cannot share a name with.
const RESERVED: [&str; 3] = ["paddock", "paddock-sdk", "paddock-sdk-macros"];
/// With a longer one, the first tool would get a shortened name, and not the one in the README.
const LONGEST_NAME: usize = 30;

pub fn project(folder: &Path, language: Language, home: &Home) -> Result<()> {
    let absolute = folder.canonicalize().or_else(|_| std::path::absolute(folder))?;
    let typed = absolute.file_name().unwrap_or_default().to_string_lossy();
    let name = typed.to_kebab_case();
    if !config::is_name(&typed) || typed.len() > LONGEST_NAME || RESERVED.contains(&name.as_str()) {
        bail!(Usage(format!(
            "`{typed}` cannot name a project; use up to {LONGEST_NAME} ASCII letters, digits, `_` \
             and `-`, with a letter first, and not the name of Paddock or its SDK"
        )));
    }
    let is_in_the_way = |it: fs::DirEntry| it.file_name() != ".git";
    if fs::read_dir(folder).into_iter().flatten().flatten().any(is_in_the_way) {
        bail!(
            "{} is not empty, and is unchanged; `paddock sdk` adds the SDK to a project that \
             exists",
            folder.display()
        );
    }

    let camel = name.to_upper_camel_case();
    let stem = camel.strip_suffix("Service").filter(|it| !it.is_empty()).unwrap_or(&camel);
    let named = |text: String| {
        let text = text.replace("template-name", &name).replace("TemplateName", stem);
        text.replace("template_name", &name.to_snake_case())
    };
    let prefix = format!("{}/", language.name());
    let files = kit::files::<Templates>(&prefix).map(|(file, text)| {
        let id = if file == locate::FILE_NAME { init::id_line() } else { String::new() };
        (named(file), id + &named(text))
    });
    kit::write(folder, files)?;
    kit::write(&folder.join(SDK_FOLDER), kit::files::<Sdks>(&prefix))?;
    locate::record_trust(&Config::load(folder.join(locate::FILE_NAME))?, home)?;

    remark(format!(
        "Wrote {stem}Service. Next:\n  cd {}\n  paddock build\n  \
         paddock call {stem}Service_Dev_ToGreet '{{\"name\": \"Ada\"}}'",
        shell_word(&folder.to_string_lossy())
    ));
    Ok(())
}

/// Replaces the whole folder, so that no file of an earlier version stays.
pub fn sdk(language: Option<Language>) -> Result<()> {
    let project = std::env::current_dir()?;
    let language = language.map_or_else(|| Language::of(&project), Ok)?;
    let folder = project.join(SDK_FOLDER);
    if folder.exists() && !folder.join("wit/service.wit").exists() {
        bail!("{} is not an SDK, and is unchanged; move it away", folder.display());
    }
    let staging = tempfile::tempdir_in(&project)?;
    let (new, old) = (staging.path().join("new"), staging.path().join("old"));
    kit::write(&new, kit::files::<Sdks>(&format!("{}/", language.name())))?;
    let aside = if folder.exists() { fs::rename(&folder, old) } else { Ok(()) };
    let replaced = aside.and_then(|()| fs::rename(new, &folder));
    replaced.map_err(|error| anyhow!("cannot replace {}: {error}", folder.display()))?;
    remark(format!("Wrote the {} SDK to {SDK_FOLDER}/. Commit it.", language.name()));
    Ok(())
}
