//! A native program that the host starts for a binding, confined to that binding's boundary.

mod child;
mod installation;
mod quarters;
mod search;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

pub use self::child::{Child, GRACE};
pub use self::quarters::Quarters;
use self::search::Installation;
use super::secrets::Text;
use super::{Tenant, env};
use crate::config::{Item, Table};
use crate::os::{self, Confinement, ProcessGroup};

/// Where TLS libraries look for certificates. A program with the network gets the host's.
const CERTIFICATE_VARIABLES: [&str; 4] =
    ["NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "SSL_CERT_DIR", "SSL_CERT_FILE"];

/// A program that has just started. The private folders must outlive it.
pub struct Spawned {
    pub group: ProcessGroup,
    pub process: tokio::process::Child,
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
    pub quarters: Option<Quarters>,
}

#[derive(Clone)]
pub struct Program {
    /// A path, or a bare name to find on `PATH`.
    pub command: PathBuf,
    args: Vec<Text>,
    pub cwd: PathBuf,
    env: Vec<(String, Text)>,
    pub confine: bool,
    /// Files and folders that it may read, besides the binding's roots.
    pub read: Vec<PathBuf>,
    pub network: bool,
    /// The config's folder, which is the user's own and never part of an installation.
    workspace: PathBuf,
}

impl Program {
    pub(super) const KEYS: [&str; 6] = ["args", "cwd", "env", "confine", "read", "network"];

    pub(super) fn read(command: &Item<'_>, table: &mut Table<'_>) -> Option<Self> {
        let args = table.or_default("args", |list| list.list(Text::read));
        let cwd = table.optional("cwd", Item::path).unwrap_or_else(|| command.folder());
        Self { args, cwd, ..Self::read_terms(table, Text::read) }.for_command(command)
    }

    /// What a program gets, whichever it is.
    pub(super) fn read_terms(
        table: &mut Table<'_>,
        variable: impl Fn(&Item<'_>) -> Option<Text>,
    ) -> Self {
        let env = table.or_default("env", |table| env::read(table, variable));
        let confine = table.optional("confine", Item::flag).unwrap_or(true);
        let read = table.or_default("read", |list| list.list(Item::path));
        let network = table.optional("network", Item::flag);
        if !confine && network == Some(false) {
            table.item().reject::<()>("`network = false` cannot be kept with `confine = false`");
        }
        let (network, workspace) = (network.unwrap_or(!confine), table.item().folder());
        let (command, args, cwd) = (PathBuf::new(), Vec::new(), workspace.clone());
        Self { command, args, cwd, env, confine, read, network, workspace }
    }

    pub(super) fn for_command(&self, command: &Item<'_>) -> Option<Self> {
        let typed = command.text()?;
        let is_name = !typed.is_empty() && !typed.contains(std::path::is_separator);
        Some(Self { command: if is_name { typed.into() } else { command.path()? }, ..self.clone() })
    }

    fn search_path(&self) -> Option<OsString> {
        let own = self.env.iter().find(|(name, _)| name == "PATH").and_then(|it| it.1.plain());
        own.map(Into::into).or_else(|| std::env::var_os("PATH"))
    }

    fn which(&self, command: impl AsRef<std::ffi::OsStr>) -> Option<PathBuf> {
        which::which_in(command, self.search_path(), &self.cwd).ok()
    }

    /// The file to run.
    fn locate(&self) -> Result<PathBuf, String> {
        if !self.cwd.is_dir() {
            return Err(format!("its `cwd`, {}, is not a folder", self.cwd.display()));
        }
        self.which(&self.command).ok_or_else(|| {
            let command = self.command.display().to_string();
            let fix = if command.contains(' ') {
                "`command` is the program alone, and its arguments go in `args`"
            } else {
                "install it, or give its full path"
            };
            format!("the command `{command}` was not found or cannot be run; {fix}")
        })
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &Text> {
        self.args.iter().chain(self.env.iter().map(|(_, value)| value))
    }

    /// What would keep it from starting, with the fix.
    pub(super) fn obstacle(&self, tenant: &Tenant) -> Option<String> {
        self.locate()
            .err()
            .or_else(|| self.texts().find_map(|text| tenant.resolve(text).err()))
            .or_else(|| self.confine.then(Confinement::check)?.err().map(cannot_confine))
    }

    /// What the operator should know is outside the boundary.
    pub(super) fn cautions(&self) -> Vec<&'static str> {
        if !self.confine {
            return vec!["UNCONFINED: it has all of this user's rights"];
        }
        let network = self.network.then_some("it has the whole network, local addresses included");
        let metadata = "this system allows no mount namespace, so it can change the \
                        modes and times of any of your files";
        network.into_iter().chain((!Confinement::guards_metadata()).then_some(metadata)).collect()
    }

    /// What it was given to read, and what was worked out, for the operator to see.
    pub(super) fn shown_paths(&self) -> Vec<String> {
        let system: Vec<_> = Confinement::system_paths().collect();
        let installation = if self.confine { self.installation().read } else { Vec::new() };
        let covered = |path: &PathBuf| {
            path.ancestors().skip(1).any(|it| installation.iter().any(|other| other == it))
                || system.iter().any(|it| path.starts_with(it))
        };
        let paths = self.read.iter().chain(installation.iter().filter(|path| !covered(path)));
        paths
            .map(|it| format!("{}{}", it.display(), if it.exists() { "" } else { " (missing)" }))
            .collect()
    }

    /// The command to run, and the private folders that it has in `folder`.
    ///
    /// `cwd` chooses where it runs, in place of the config's choice, given its private home.
    pub(super) fn prepare(
        &self,
        tenant: &Tenant,
        folder: &Path,
        cwd: impl FnOnce(Option<PathBuf>) -> Option<PathBuf>,
    ) -> Result<(Command, Option<Quarters>), String> {
        let quarters = self.confine.then(|| Quarters::open(folder, &self.read)).transpose();
        let quarters =
            quarters.map_err(|error| format!("cannot make its private home: {error}"))?;
        let cwd = cwd(quarters.as_ref().map(|it| it.home.clone()));
        let base =
            os::BASE_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        let mut command = Command::new(self.locate()?);
        command.current_dir(cwd.as_ref().unwrap_or(&self.cwd)).env_clear();
        command.envs(base).envs(self.certificates());

        quarters.iter().try_for_each(|it| self.confine(&mut command, tenant, it))?;
        for argument in &self.args {
            command.arg(tenant.resolve(argument)?);
        }
        for (name, value) in &self.env {
            command.env(name, tenant.resolve(value)?);
        }
        Ok((command, quarters))
    }

    pub(super) fn spawn(
        &self,
        command: &mut Command,
        quarters: Option<Quarters>,
    ) -> Result<Spawned, String> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (group, mut process) = ProcessGroup::spawn(command)
            .map_err(|error| format!("cannot start `{}`: {error}", self.command.display()))?;
        let pipes = (process.stdin.take(), process.stdout.take(), process.stderr.take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three streams were piped")
        };
        Ok(Spawned { group, process, stdin, stdout, stderr, quarters })
    }

    fn confine(
        &self,
        command: &mut Command,
        tenant: &Tenant,
        quarters: &Quarters,
    ) -> Result<(), String> {
        command.env("HOME", &quarters.home).env("TMPDIR", quarters.temp());

        let (writable, read_only): (Vec<_>, Vec<_>) =
            tenant.grants.fs.iter().partition(|it| it.write);
        let Installation { read, list, .. } = self.installation();
        let confinement = Confinement {
            read: read_only
                .iter()
                .map(|root| root.host.clone())
                .chain(self.readable_with(read))
                .collect(),
            list,
            write: writable.iter().map(|root| root.host.clone()).collect(),
            own: vec![quarters.home.clone(), quarters.temp().to_owned()],
            network: self.network,
        };
        confinement.apply(command).map_err(cannot_confine)
    }

    /// All that it may read when confined, besides the binding's roots and its private folders.
    pub fn readable(&self) -> Vec<PathBuf> {
        self.readable_with(self.installation().read)
    }

    fn readable_with(&self, installation: Vec<PathBuf>) -> Vec<PathBuf> {
        let certificates = self.certificates().map(|(_, path)| path.into());
        let system = Confinement::system_paths().chain(certificates);
        system.chain(installation).chain(self.read.iter().cloned()).collect()
    }

    fn certificates(&self) -> impl Iterator<Item = (&'static str, OsString)> {
        let names = CERTIFICATE_VARIABLES.into_iter().filter(|_| self.network);
        names.filter_map(|name| Some((name, std::env::var_os(name)?)))
    }

    /// What to tell someone whose error sounds like the confinement's doing.
    pub(super) fn hint(&self, error: &str, table: &str) -> Option<String> {
        const REFUSALS: [&str; 11] = [
            "eacces",
            "eperm",
            "permission denied",
            "not permitted",
            "eai_again",
            "enotfound",
            "name resolution",
            "fetch failed",
            "cannot find module",
            "no module named",
            "read-only file system",
        ];
        let error = error.to_lowercase();
        let network = if self.network { "" } else { ", or `network = true` for the network" };
        (self.confine && REFUSALS.iter().any(|words| error.contains(words))).then(|| {
            format!(
                "The program is confined to its binding's roots and its own installation. To let \
                 it read more, set under [{table}] `read = [\"PATH\"]`{network}; to let it write, \
                 add a root with `write = true` to the binding's `fs`. One that needs Unix \
                 sockets, shared memory or process groups runs only with `confine = false`."
            )
        })
    }
}

fn cannot_confine(reason: String) -> String {
    format!(
        "this system cannot confine its program ({reason}); to run it with all of your own rights, \
         set `confine = false`"
    )
}
