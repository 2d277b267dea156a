//! A temporary folder with a config and a `PADDOCK_HOME`, and the commands run in it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, DirBuilder};
use std::os::unix::fs::{DirBuilderExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Channel, Client, OLD, Outcome, Process, paths, toml};

/// Holds `paddock.toml`, `home/`, and a test's roots as their siblings.
pub struct Project {
    folder: TempDir,
    variables: Vec<(String, OsString)>,
}

impl Project {
    /// A project that shares compiled code with all others.
    pub fn new(config: &str) -> Self {
        Self::sharing_code(config, warm_code_cache())
    }

    /// A project whose home is empty.
    pub fn cold(config: &str) -> Self {
        let temporary = std::env::temp_dir().canonicalize().expect("there is a temporary folder");
        let folder = TempDir::with_prefix_in("paddock-test-", temporary).expect("it is writable");
        Self { folder, variables: Vec::new() }.with_file("paddock.toml", config)
    }

    pub(crate) fn sharing_code(config: &str, code: &Path) -> Self {
        let project = Self::cold(config);
        for folder in [code, &project.path("home/cache")] {
            DirBuilder::new().recursive(true).mode(0o700).create(folder).unwrap();
        }
        symlink(code, project.path("home/cache/code")).unwrap();
        project
    }

    pub fn with_file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    pub fn with_folder(self, path: &str) -> Self {
        fs::create_dir_all(self.path(path)).unwrap();
        self
    }

    /// Sets a variable for the host, which otherwise has only `PATH`, `HOME` and `PADDOCK_HOME`.
    pub fn with_variable(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name.to_owned(), value.as_ref().to_owned()));
        self
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder().join(path)
    }

    /// Writes a file, with any folders that it lacks.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).expect(path)
    }

    /// The path and content of each file in a folder and below it.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).into_iter().flatten().flatten() {
            let path = format!("{folder}/{}", entry.file_name().display());
            match fs::read(entry.path()) {
                Ok(content) => _ = files.insert(path, content),
                Err(_) => files.extend(self.files(&path)),
            }
        }
        files
    }

    /// Any program, in this folder and with the host's variables.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder()).env_clear();
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", self.path("user")).env("PADDOCK_HOME", self.path("home"));
        command.envs(self.variables.iter().cloned());
        command
    }

    /// `paddock --config paddock.toml` with these arguments.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(paths::binary());
        command.args(["--config", "paddock.toml"]).args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Process::run(&mut self.command(arguments), b"")
    }

    /// Runs `paddock` without `--config`, so that it has to find one.
    pub fn run_bare(&self, arguments: &[&str]) -> Outcome {
        Process::run(self.program(paths::binary()).args(arguments), b"")
    }

    /// `paddock call`.
    pub fn call(&self, tool: &str, arguments: Value) -> Outcome {
        self.run(&["call", tool, &arguments.to_string()])
    }

    /// One binding's entry in `paddock status --json`.
    #[track_caller]
    pub fn status(&self, binding: &str) -> Value {
        let status = self.run(&["status", "--json"]).json();
        let mut bindings = status["bindings"].as_array().into_iter().flatten();
        bindings.find(|it| it["name"] == binding).expect("the binding is listed").clone()
    }

    /// `paddock serve`, before any message.
    pub fn connect(&self, channel: Channel) -> Client {
        Client::spawn(self.command(&["serve"]), channel)
    }

    /// `paddock serve` on pipes, after an `initialize` handshake.
    pub fn serve(&self) -> Client {
        self.connect(Channel::Pipes).greeted(OLD)
    }

    /// `paddock serve`, started and spoken to by the official TypeScript client. End it with
    /// [`Client::close`]: dropping kills only Node, and the host then writes to a removed home.
    pub fn serve_through_sdk(&self) -> Client {
        paths::node("node_modules/@modelcontextprotocol/sdk");
        let mut node = self.program("node");
        node.arg(paths::node("sdk-client.mjs")).arg(paths::binary());
        node.args(self.command(&["serve"]).get_args());
        Client::spawn(node, Channel::Pipes).greeted(OLD)
    }
}

/// Filled before the first test goes on, so that none of them races a compilation.
fn warm_code_cache() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let folder = paths::profile_folder().join("test-code-cache");
        let services =
            std::fs::read_dir(paths::checkout().join("guests/services")).expect("it is there");
        let builtins = services.flatten().map(|it| format!("builtin:{}", it.file_name().display()));
        let guests = [
            "echo", "lazy", "pool", "probe", "puppet", "rogue", "site", "talker", "chorus",
            "keeper", "warden",
        ];
        for component in builtins.chain(guests.map(String::from)) {
            Project::sharing_code(&toml::binding("A", &component, ""), &folder).run(&["check"]);
        }
        folder
    })
}
