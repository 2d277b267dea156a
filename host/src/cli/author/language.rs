//! The languages that a project can be in.

use std::path::Path;

use anyhow::{Result, bail};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Language {
    Rust,
    Python,
    #[value(aliases = ["ts", "javascript", "js"])]
    Typescript,
    C,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rust => "rust",
            Self::Python => "python",
            Self::Typescript => "typescript",
            Self::C => "c",
        }
    }

    /// A project may have another language's manifest too, for its tools, so its SDK decides first.
    pub fn of(project: &Path) -> Result<Self> {
        let has = |file: &str| project.join(file).is_file();
        let by_sdk = [
            (Self::Rust, "Cargo.toml"),
            (Self::Python, "build.py"),
            (Self::Typescript, "build.mjs"),
        ];
        let by_sdk = by_sdk.into_iter().find(|it| has(&format!("{}/{}", super::SDK_FOLDER, it.1)));
        Ok(match by_sdk {
            Some((language, _)) => language,
            None if has("Cargo.toml") => Self::Rust,
            None if !super::build::c_sources(project).is_empty() => Self::C,
            None if has("pyproject.toml") => Self::Python,
            None if has("package.json") => Self::Typescript,
            None => bail!(
                "{} has no Cargo.toml, pyproject.toml, package.json or src/*.c; run this in a \
                 project's folder, or start one with `paddock new`",
                project.display()
            ),
        })
    }
}
