//! The programs of an author's toolchain.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, anyhow, bail};
use tokio::process::Command;

#[derive(Clone, Copy)]
pub struct Tool {
    names: &'static [&'static str],
    install: &'static str,
}

pub const CARGO: Tool = Tool { names: &["cargo"], install: "Rust, with rustup" };
pub const RUSTC: Tool = Tool { names: &["rustc"], ..CARGO };
pub const PYTHON: Tool = Tool { names: &["python3", "python"], install: "Python 3, with pip" };
pub const NODE: Tool = Tool { names: &["node"], install: "Node.js 20 or later, with npm" };

impl Tool {
    pub fn command(self, project: &Path) -> Result<Command> {
        let Some(program) = self.names.iter().find_map(|name| which::which(name).ok()) else {
            bail!(
                "this build needs `{}`, which is not on PATH; install {}",
                self.names[0],
                self.install
            );
        };
        Ok(command(&program, project))
    }
}

pub fn command(program: &Path, project: &Path) -> Command {
    let mut command = Command::new(program);
    // Standard output is for results, and a tool's chatter is not one.
    command.current_dir(project).stdin(Stdio::null()).stdout(std::io::stderr()).kill_on_drop(true);
    command
}

/// Returns its standard output, if that was piped.
pub async fn run(command: &mut Command) -> Result<String> {
    let program = Path::new(command.as_std().get_program()).file_name().unwrap_or_default();
    let program = program.display().to_string();
    let child = command.spawn().map_err(|error| anyhow!("cannot run {program}: {error}"))?;
    let output = child.wait_with_output().await?;
    if !output.status.success() {
        bail!("the build failed: {program} ended with {}", output.status);
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
