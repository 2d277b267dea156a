//! `paddock serve --http`, on a free port of loopback.

use std::net::SocketAddr;
use std::process::{Command, Stdio};

use crate::{Caller, Process, Project, eventually};

/// Killed when dropped.
pub struct HttpHost {
    pub process: Process,
    pub address: SocketAddr,
    /// With the token that [`Project::serve_http`] sets.
    pub operator: Caller,
    /// With no token.
    pub stranger: Caller,
}

impl HttpHost {
    pub const TOKEN: &str = "the-operator's-token";

    /// Starts a command that serves HTTP, and waits until it listens.
    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        const GREETING: &str = "Listening on http://";
        let process = Process::spawn(command.stdin(Stdio::null()).stdout(Stdio::null()));
        let mut address = None;
        eventually("the line with the address is whole", || {
            let log = process.await_log(GREETING);
            let line = log.split_once(GREETING).and_then(|(_, rest)| rest.split_once('\n'));
            address = line.and_then(|(address, _)| address.parse().ok());
            address.is_some()
        });
        let address = address.expect("it was waited for");
        let stranger = Caller::at(address);
        Self { process, address, operator: stranger.with_token(Self::TOKEN), stranger }
    }

    /// Waits until each binding has loaded or failed to.
    #[track_caller]
    pub fn ready(self) -> Self {
        eventually("the host is ready", || self.stranger.get("/readyz").status == 200);
        self
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// The memory that it holds, apart from mapped files.
    pub fn memory_kib(&self) -> usize {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let memory = status.lines().find_map(|it| it.strip_prefix("RssAnon:")?.strip_suffix("kB"));
        memory.and_then(|it| it.trim().parse().ok()).expect("Linux reports it")
    }

    /// Ends it with a signal, asserts that it exits with 0, and returns its whole log.
    #[track_caller]
    pub fn close(self) -> String {
        self.process.signal("TERM");
        let outcome = self.process.wait();
        outcome.success();
        outcome.stderr
    }
}

impl Project {
    /// `paddock serve --http`, with no token set.
    pub fn http_command(&self) -> Command {
        self.command(&["serve", "--http", "127.0.0.1:0"])
    }

    /// `paddock serve --http`, once it is ready.
    #[track_caller]
    pub fn serve_http(&self) -> HttpHost {
        HttpHost::spawn(self.http_command().env("PADDOCK_TOKEN", HttpHost::TOKEN)).ready()
    }

    /// A caller with a new token of a client that the config names.
    #[track_caller]
    pub fn client(&self, host: &HttpHost, name: &str) -> Caller {
        host.stranger.with_token(&self.run(&["client", "rotate", name]).success())
    }
}
