//! Node servers on loopback: the web server, the mock upstream and server-everything.

use std::io::Write;
use std::path::PathBuf;
use std::process::{ChildStdin, Command, Stdio};

use serde_json::{Value, json};

use crate::{Process, paths};

/// Stops when dropped.
pub struct Server {
    pub process: Process,
    pub port: u16,
    input: ChildStdin,
    scheme: &'static str,
    script: PathBuf,
    argument: String,
}

impl Server {
    /// Describes each request, or obeys its query: `status=N`, `redirect=URL` or `hang`. The one
    /// option is `tls`.
    pub fn web(options: Value) -> Self {
        Self::with_options("web.mjs", &options)
    }

    /// Sends back what it was sent, in the way that the path names. `node/tattler.mjs` lists them.
    pub fn tattler() -> Self {
        Self::with_options("tattler.mjs", &json!({}))
    }

    /// The mock upstream. `node/mock/options.mjs` lists the options.
    pub fn mock(mut options: Value) -> Self {
        options["transport"] = json!("http");
        Self::with_options("mock/main.mjs", &options)
    }

    /// A proxy for the registry at this address.
    pub(crate) fn gateway(registry: &str) -> Self {
        Self::with_options("gateway.mjs", &json!({ "registry": registry }))
    }

    pub fn everything() -> Self {
        Self::start("http", paths::reference_server("everything"), "streamableHttp".into(), 0)
    }

    fn with_options(script: &str, options: &Value) -> Self {
        let scheme = if options["tls"].is_null() { "http" } else { "https" };
        Self::start(scheme, paths::node(script), options.to_string(), 0)
    }

    fn start(scheme: &'static str, script: PathBuf, argument: String, port: u16) -> Self {
        let mut node = Command::new("node");
        node.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        node.arg("--import").arg(paths::node("loopback.mjs")).arg(&script).arg(&argument);
        node.env("PORT", port.to_string()).stdin(Stdio::piped()).stdout(Stdio::null());
        let process = Process::spawn(&mut node);
        let log = process.await_log("loopback port: ");
        let port = log
            .lines()
            .find_map(|line| line.strip_prefix("loopback port: ")?.strip_suffix('.')?.parse().ok());
        let (port, input) = (port.expect("the line is written whole"), process.take_stdin());
        Self { process, port, input, scheme, script, argument }
    }

    /// Kills it, and starts it afresh on the same port.
    pub fn restarted(self) -> Self {
        drop(self.process);
        Self::start(self.scheme, self.script, self.argument, self.port)
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}://127.0.0.1:{}{path}", self.scheme, self.port)
    }

    /// An upstream's line for it.
    pub fn upstream(&self) -> String {
        format!("url = \"{}\"\n", self.url("/mcp"))
    }

    /// All that it has noted up to now, such as `GET /path` or `call echo`.
    pub fn events(&self) -> Vec<String> {
        let mark = format!("mark {}.\n", self.process.log().len());
        (&self.input).write_all(mark.as_bytes()).expect("the server is running");
        let log = self.process.await_log(&mark);
        log.lines().filter_map(|line| line.strip_prefix("event: ")).map(Into::into).collect()
    }

    /// Gives it a line of input, and waits until it has read that.
    pub(crate) fn tell(&self, line: &str) {
        writeln!(&self.input, "{line}").expect("the server is running");
        self.events();
    }

    /// How many times it has noted this event.
    pub fn count(&self, event: &str) -> usize {
        self.events().iter().filter(|it| *it == event).count()
    }
}
