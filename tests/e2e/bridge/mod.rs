//! The MCP bridge, against the mock upstream.

mod calls;
mod failures;
mod options;
mod revisions;
mod wrappers;

use crate::prelude::*;

const PING: &str = "McpService_M_ToPing";

/// The two transports, for a behaviour that both must have.
#[derive(Clone, Copy, Debug)]
enum Via {
    Stdio,
    Http,
}

/// A served binding `M` of `builtin:mcp`, with the mock as its upstream.
struct Bridged {
    client: Client,
    server: Option<Server>,
    project: Project,
}

impl Bridged {
    fn start(via: Via, options: Value) -> Self {
        Self::configured(via, options, "", "")
    }

    fn configured(via: Via, options: Value, binding_lines: &str, upstream_lines: &str) -> Self {
        // Shown if the test fails, since most run on several upstreams.
        println!("{via:?} {:.200}", options.to_string());
        let server = matches!(via, Via::Http).then(|| Server::mock(options.clone()));
        let lines = server.as_ref().map_or_else(|| mock(options), Server::upstream);
        let project = Project::new(&bridge("M", binding_lines, &(lines + upstream_lines)))
            .with_folder("root");
        Self { client: project.serve(), server, project }
    }

    fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.client.begin("McpService_M_ToCallTool", json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        let id = self.begin(tool, arguments);
        self.client.finish(id)
    }

    #[track_caller]
    fn assert_works(&mut self) {
        assert_eq!(self.call("echo", json!({ "text": "hello" })).text(), "hello");
    }

    /// Begins a call, and waits until the upstream is holding it.
    #[track_caller]
    fn hold(&mut self, text: &str) -> u64 {
        let id = self.begin("hold", json!({ "text": text }));
        self.await_event(&format!("holding {text}"));
        id
    }

    /// A stdio mock's events reach the host's log.
    #[track_caller]
    fn await_event(&self, event: &str) {
        let process = self.server.as_ref().map_or(&self.client.process, |it| &it.process);
        process.await_log(&format!("event: {event}\n"));
    }

    /// Ends the host, and returns all of the mock's events.
    fn close(self) -> Vec<String> {
        let log = self.client.close();
        let logged = log.lines().filter_map(|line| line.strip_prefix("[M.server] event: "));
        self.server.map_or_else(|| logged.map(Into::into).collect(), |server| server.events())
    }
}

/// Each transport with each generation of the protocol.
fn every_upstream() -> impl Iterator<Item = (Via, Value)> {
    let generations = |via| [OLD, MODERN].map(|revision| (via, json!({ "revision": revision })));
    [Via::Stdio, Via::Http].into_iter().flat_map(generations)
}

fn times(events: &[String], event: &str) -> usize {
    events.iter().filter(|it| *it == event).count()
}
