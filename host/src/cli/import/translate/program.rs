//! Proposes the upstream for a server that has a command.

use std::path::{Path, PathBuf};

use super::file::Entry;
use super::tokens::{self, is_among};
use super::variables::{Filled, Variables};
use super::{Kind, Omission, paths};
use crate::cli::import::proposal::{Proposal, Text};

/// These may download the server before they run it.
const LAUNCHERS: &str = "npx npm pnpx pnpm yarn bunx bun deno uvx uv pipx dnx jbang go";
/// These work through a daemon's socket, the user's keys or more rights.
const UNCONFINABLE: &str =
    "docker docker-compose podman nerdctl kubectl ssh sudo doas flatpak snap wsl systemd-run";
/// These run a command from their arguments.
const WRAPPERS: &str = "env sh bash zsh dash fish cmd powershell pwsh";
/// How a container's command finds its daemon.
const DAEMON_VARIABLES: [&str; 4] =
    ["DOCKER_HOST", "DOCKER_CONTEXT", "CONTAINER_HOST", "XDG_RUNTIME_DIR"];
const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

pub fn propose(
    command: &str,
    entry: &Entry<'_>,
    variables: &Variables<'_>,
    proposal: &mut Proposal,
) -> Result<(), Omission> {
    let command = variables.plain("command", command)?;
    if stem(&command) == "paddock" {
        return Err(Omission::Skipped("it is Paddock itself".into()));
    }
    let named_cwd = entry.text(&["cwd"])?.map(|it| variables.path("cwd", &it)).transpose()?;
    let cwd = named_cwd.as_deref().unwrap_or(variables.folder());
    if named_cwd.is_some() && variables.machine.kind(cwd) != Some(Kind::Folder) {
        return Err(format!("its `cwd`, {}, is not a folder", cwd.display()).into());
    }
    for (name, value) in environment(entry, variables)? {
        let value = value.sort(&proposal.name, &name);
        proposal.env.push((name, value));
    }

    let search_path = proposal.env.iter().find(|it| it.0 == "PATH").and_then(|it| it.1.plain());
    let (program, mut arguments) = locate(&command, search_path, cwd, variables)?;
    arguments.extend(entry.list("args")?);
    let own: Vec<_> = proposal.env.iter().map(|(name, _)| name.as_str()).collect();
    let mut flag = "";
    for argument in &arguments {
        proposal.args.push(variables.fill(argument, &own)?.sort(&proposal.name, flag));
        flag = paths::flag(argument);
    }

    let mut run = vec![stem(&program.to_string_lossy())];
    if is_among(&run[0], WRAPPERS) {
        run.extend(arguments.iter().flat_map(|it| it.split_whitespace()).map(stem));
    }
    if run[0] == "paddock" || run.iter().any(|it| it == "paddock") && run.contains(&"serve".into())
    {
        return Err(Omission::Skipped("it is Paddock itself".into()));
    }
    let is_relative = paths::propose(cwd, named_cwd.is_some(), variables, proposal);
    let depends_on_cwd =
        is_relative || named_cwd.is_some() || variables.machine.workspace().is_some();
    proposal.cwd = depends_on_cwd.then(|| cwd.to_owned());
    proposal.launcher = run.iter().any(|it| is_among(it, LAUNCHERS));
    proposal.network = proposal.launcher || proposal.texts().any(suggests_network);
    if let Some(name) = run.iter().find(|it| is_among(it, UNCONFINABLE)) {
        proposal.unconfinable = Some(format!("`{name}` cannot run confined"));
        for name in DAEMON_VARIABLES {
            let value = variables.machine.variable(name).map(Filled::literal);
            proposal.default_variable(name, value.map(|it| it.sort("daemon", name)));
        }
    } else if proposal.launcher {
        proposal.default_variable("PATH", launcher_path(&program, cwd, variables).map(Text::Plain));
    }
    proposal.command = Some(program);
    Ok(())
}

/// A program's name, without its folder or what Windows adds.
fn stem(command: &str) -> String {
    let name = command.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    name.trim_end_matches(".exe").trim_end_matches(".cmd").to_owned()
}

/// The program, and the arguments that were typed into `command` after it, as Cursor allows.
fn locate(
    command: &str,
    search_path: Option<&str>,
    cwd: &Path,
    variables: &Variables<'_>,
) -> Result<(PathBuf, Vec<String>), String> {
    let which = |name: &str| {
        let name = variables.without_tilde(name).unwrap_or_else(|| name.to_owned());
        let find = |search_path| variables.machine.which(&name, search_path, cwd);
        find(search_path).or_else(|| find(None))
    };
    if let Some(program) = which(command) {
        return Ok((program, Vec::new()));
    }
    if command.contains(['"', '\'']) {
        return Err("its `command` has quotes; give the program alone, and `args`".into());
    }
    let mut words = command.split_whitespace();
    let first = words.next().unwrap_or_default();
    match which(first) {
        Some(program) => Ok((program, words.map(Into::into).collect())),
        None if first.contains('=') || tokens::find("", first).is_some() => {
            Err("its `command` does not start with a program; variables go in `env`".into())
        }
        None => {
            Err(format!("the command `{first}` was not found; install it, or give its full path"))
        }
    }
}

/// Those of `envFile`, and over them those of `env`.
fn environment(
    entry: &Entry<'_>,
    variables: &Variables<'_>,
) -> Result<Vec<(String, Filled)>, String> {
    let mut given = Vec::new();
    if let Some(file) = entry.text(&["envFile"])? {
        let path = variables.path("envFile", &file)?;
        let read = variables.machine.read(&path).and_then(|text| dotenv(&text));
        let pairs = read.map_err(|it| format!("cannot read {}: {it}", path.display()))?;
        given.extend(pairs.into_iter().map(|(name, value)| (name, Some(Filled::literal(value)))));
    }
    for (name, value) in entry.pairs("env")? {
        given.push((name, value.map(|it| variables.fill(&it, &[])).transpose()?));
    }
    let mut all = Vec::<(String, Filled)>::new();
    for (name, value) in given {
        all.retain(|it| it.0 != name);
        all.extend(value.map(|value| (name, value)));
    }
    Ok(all)
}

fn dotenv(text: &str) -> Result<Vec<(String, String)>, String> {
    // To a client `$` is an ordinary character, while dotenvy would expand it out of a password.
    let masked = text.trim_start_matches('\u{feff}').replace('$', "\0");
    let mut pairs = Vec::<(String, String)>::new();
    for pair in dotenvy::from_read_iter(masked.as_bytes()) {
        // dotenvy's own error quotes the line.
        let (name, value) = pair.map_err(|_| {
            let place = pairs.last().map_or("first".into(), |it| format!("one after {}", it.0));
            format!("write each variable as NAME='value'; the {place} is not")
        })?;
        pairs.push((name, value.replace('\0', "$")));
    }
    Ok(pairs)
}

fn suggests_network(text: &Text) -> bool {
    text.plain().is_none_or(|it| it.contains("://") && !paths::is_local_url(it))
}

/// A desktop client's own PATH lacks a version manager's folders, where `npx` looks for `node`.
fn launcher_path(program: &Path, cwd: &Path, variables: &Variables<'_>) -> Option<String> {
    let node = variables.machine.which("node", None, cwd);
    let system = SYSTEM_FOLDERS.map(Path::new);
    let folders = [Some(program), node.as_deref()].into_iter().flatten().filter_map(Path::parent);
    let mut own: Vec<_> = folders.filter(|it| !system.contains(it)).collect();
    own.dedup();
    (program.starts_with("/") && !own.is_empty()).then_some(())?;
    std::env::join_paths(own.into_iter().chain(system)).ok()?.into_string().ok()
}
