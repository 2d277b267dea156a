//! Calls and lists tools through any of the interfaces, timing only the exchange.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use paddock_tests::timing::{StdioClient, output_of, timed};
use paddock_tests::{
    Caller, Channel, Connection, HttpClient, HttpHost, MODERN, OLD, Process, Project, paths,
};
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub enum Interface {
    Library,
    Stdio,
    Mcp(&'static str),
    Json,
    Cli,
}

pub const INTERFACES: [(&str, Interface); 6] = [
    ("library", Interface::Library),
    ("stdio", Interface::Stdio),
    ("mcp-2026", Interface::Mcp(MODERN)),
    ("mcp-2025", Interface::Mcp(OLD)),
    ("json", Interface::Json),
    ("cli", Interface::Cli),
];

pub struct Door {
    // First, so that its host ends before the project's folder does.
    link: Link,
    project: Project,
}

enum Link {
    /// To `host/examples/stopwatch.rs`, which times itself.
    Library {
        host: Process,
        input: ChildStdin,
        output: BufReader<ChildStdout>,
    },
    Stdio(StdioClient),
    Mcp {
        _host: HttpHost,
        client: Box<HttpClient>,
        connection: KeptOpen,
    },
    Json {
        host: HttpHost,
        connection: KeptOpen,
    },
    Cli,
}

impl Door {
    pub fn open(project: Project, interface: Interface) -> Self {
        // So that nothing is still compiling.
        output_of(&mut project.command(&["check"]));
        let link = match interface {
            Interface::Library => {
                let mut command =
                    project.program(paths::profile_folder().join("examples/stopwatch"));
                let host = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
                let (input, output) = (host.take_stdin(), BufReader::new(host.take_stdout()));
                Link::Library { host, input, output }
            }
            Interface::Stdio => {
                let mut command = project.command(&["serve"]);
                // Guests' greetings would break up the table.
                command.env("PADDOCK_LOG", "warn");
                Link::Stdio(StdioClient::start(command, Channel::Pipes))
            }
            Interface::Mcp(revision) => {
                let host = project.serve_http();
                let (client, connection) =
                    (host.operator.mcp(revision), KeptOpen::new(&host.operator));
                Link::Mcp { _host: host, client: client.into(), connection }
            }
            Interface::Json => {
                let host = project.serve_http();
                Link::Json { connection: KeptOpen::new(&host.operator), host }
            }
            Interface::Cli => Link::Cli,
        };
        Self { link, project }
    }

    /// The result as MCP gives it. The arguments are JSON.
    pub fn call(&mut self, tool: &str, arguments: &str) -> (Value, Duration) {
        match &mut self.link {
            Link::Json { host, connection } => {
                let path = format!("/api/tools/{tool}");
                connection.exchange(&host.operator.request("POST", &path, arguments))
            }
            Link::Cli => {
                self.project.write("arguments.json", arguments);
                let input = File::open(self.project.path("arguments.json")).unwrap();
                json_from(self.project.command(&["call", "--json", tool, "-"]).stdin(input))
            }
            _ => self.ask("tools/call", &format!(r#"{{"name":"{tool}","arguments":{arguments}}}"#)),
        }
    }

    /// How many tools there are.
    pub fn list(&mut self) -> (usize, Duration) {
        let (list, elapsed) = match &mut self.link {
            Link::Json { host, connection } => {
                connection.exchange(&host.operator.request("GET", "/api/tools", ""))
            }
            Link::Cli => json_from(&mut self.project.command(&["tools", "--json"])),
            _ => self.ask("tools/list", "{}"),
        };
        let is_bare = matches!(self.link, Link::Json { .. } | Link::Cli);
        let tools = if is_bare { &list } else { &list["tools"] };
        (tools.as_array().expect("it is a list").len(), elapsed)
    }

    fn ask(&mut self, method: &str, params: &str) -> (Value, Duration) {
        match &mut self.link {
            Link::Library { host, input, output } => {
                writeln!(input, "{params}").expect("it is running");
                let line =
                    output.lines().next().unwrap_or_else(|| panic!("{}", host.wait().stderr));
                let (result, nanoseconds) = serde_json::from_str(&line.unwrap()).unwrap();
                (result, Duration::from_nanos(nanoseconds))
            }
            Link::Stdio(client) => client.ask(method, params),
            Link::Mcp { client, connection, .. } => {
                let request = client.request(method, serde_json::from_str(params).unwrap());
                let (mut response, elapsed) = connection.exchange(&request);
                assert!(response["id"] == json!(client.last_id()), "{response}");
                assert!(response["error"].is_null(), "{response}");
                (response["result"].take(), elapsed)
            }
            Link::Json { .. } | Link::Cli => unreachable!("they have no such requests"),
        }
    }
}

/// An HTTP connection that is made again after a pause, since the host closes an idle one.
struct KeptOpen {
    caller: Caller,
    connection: Connection,
    used: Instant,
}

impl KeptOpen {
    fn new(caller: &Caller) -> Self {
        Self { caller: caller.clone(), connection: caller.connect(), used: Instant::now() }
    }

    /// The body's JSON, or that of its last event.
    fn exchange(&mut self, request: &[u8]) -> (Value, Duration) {
        if self.used.elapsed() > Duration::from_secs(5) {
            self.connection = self.caller.connect();
        }
        self.used = Instant::now();
        let (response, elapsed) = timed(|| {
            self.connection.write(request);
            self.connection.response()
        });
        let body = response.expect(200);
        let event = body.lines().rev().find_map(|it| it.strip_prefix("data:"));
        (serde_json::from_str(event.unwrap_or(&body)).expect("it is JSON"), elapsed)
    }
}

fn json_from(command: &mut Command) -> (Value, Duration) {
    let (output, elapsed) = output_of(command);
    (serde_json::from_str(&output).expect("it is JSON"), elapsed)
}
