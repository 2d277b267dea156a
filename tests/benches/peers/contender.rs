//! The servers that are compared, each with one echo tool.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use paddock_tests::timing::{StdioClient, project, timed};
use paddock_tests::toml::binding;
use paddock_tests::{Channel, Project, paths};

pub const ECHO: &str = "EchoService_Echo_ToEcho";

pub struct Contender {
    pub project: Project,
    pub tool: &'static str,
    words: Vec<OsString>,
}

impl Contender {
    pub fn paddock(config: &str, tool: &'static str) -> Self {
        let project = project(config);
        let arguments = ["--config", "paddock.toml", "serve"].map(OsString::from);
        let words = [paths::binary().into()].into_iter().chain(arguments).collect();
        Self { project, tool, words }
    }

    pub fn sdk_guest() -> Self {
        Self::paddock(&binding("Echo", "echo", ""), ECHO)
    }

    pub fn plain_component() -> Self {
        Self::paddock(&binding("Echo", "plain_echo", ""), "Echo_echo")
    }

    pub fn python_guest() -> Self {
        let component = installed("paddock-python/build/service.wasm");
        Self::paddock(&binding("Echo", component.to_str().unwrap(), ""), ECHO)
    }

    /// ACT at its fastest, with no audit trail or log, on its guest in this language.
    pub fn act(language: &str) -> Self {
        let guest = installed(&format!("act-{language}/echo.wasm"));
        let project = Project::cold("")
            .with_variable("RUST_LOG", "off")
            .with_variable("XDG_CACHE_HOME", installed("cache"));
        let program = installed("tools/bin/act").into();
        let words = vec![program, "run".into(), guest.into(), "--mcp".into(), "--no-audit".into()];
        Self { project, tool: "echo", words }
    }

    pub fn typescript() -> Self {
        Self::program(vec!["node".into(), installed("typescript/server.mjs").into()])
    }

    /// A server whose tool is named `echo`.
    pub fn program(words: Vec<OsString>) -> Self {
        Self { project: Project::cold(""), tool: "echo", words }
    }

    /// What serves it on stdio.
    pub fn command(&self) -> Command {
        let mut command = self.project.program(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    /// A client that has had its first result.
    pub fn start(&self, channel: Channel) -> StdioClient {
        let mut client = StdioClient::start(self.command(), channel);
        client.echoes(self.tool, "hello")();
        client
    }

    pub fn first_result(&self) -> Duration {
        timed(|| self.start(Channel::Pipes)).1
    }
}

fn installed(path: &str) -> PathBuf {
    let path = paths::checkout().join(".tools/peers").join(path);
    assert!(path.exists(), "{} is missing; `make bench` provides it", path.display());
    path
}
