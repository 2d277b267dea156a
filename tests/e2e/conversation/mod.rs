//! What passes between a service and an MCP client, besides a call and its result.

/// Makes four tests of each of these functions of a [`Wire`].
macro_rules! on_every_wire {
    ($($test:ident),+ $(,)?) => {
        on_every_wire!(@ stdio_handshake 0 $($test)+);
        on_every_wire!(@ stdio_modern 1 $($test)+);
        on_every_wire!(@ http_handshake 2 $($test)+);
        on_every_wire!(@ http_modern 3 $($test)+);
    };
    (@ $name:ident $index:literal $($test:ident)+) => {
        mod $name {
            $(#[test] fn $test() { super::$test(super::WIRES[$index]) })+
        }
    };
}

mod notices;
mod offers;
mod peer;
mod questions;
mod remarks;
mod retries;
mod revisions;
mod sdks;
mod upstreams;

use self::peer::{Exchange, Peer};
use crate::prelude::*;

const ASK: &str = "TalkerService_T_ToAsk";
const COUNT: &str = "TalkerService_T_ToCount";
const REPORT: &str = "TalkerService_T_ToReportProgress";
const GREETING: &str = "paddock://T/talk://greeting";
const TWO_CLIENTS: &str = "[clients.ann]\nmethods = ['T.*']\n[clients.bob]\nmethods = ['T.*']\n";

#[derive(Clone, Copy, Debug)]
enum Wire {
    Stdio(&'static str),
    Http(&'static str),
}

const WIRES: [Wire; 4] =
    [Wire::Stdio(OLD), Wire::Stdio(MODERN), Wire::Http(OLD), Wire::Http(MODERN)];

/// A running host, apart from its client.
struct Stage {
    _host: Option<HttpHost>,
    project: Project,
}

impl Wire {
    /// With a client that can be asked questions.
    fn serve(self, project: Project) -> (Stage, Peer) {
        self.serve_to(project, can_answer())
    }

    fn serve_to(self, project: Project, capabilities: Value) -> (Stage, Peer) {
        let (host, peer) = match self {
            Self::Stdio(revision) => (None, Peer::on_stdio(&project, revision, capabilities)),
            Self::Http(revision) => {
                let host = project.serve_http();
                let peer = Peer::on_http(&host.operator, revision, capabilities);
                (Some(host), peer)
            }
        };
        (Stage { _host: host, project }, peer)
    }
}

/// A project with one binding of `talker`, named `T`.
fn talker(more: &str) -> Project {
    Project::new(&binding("T", "talker", more))
}

/// The two of [`TWO_CLIENTS`], over HTTP.
fn ann_and_bob(project: &Project, host: &HttpHost, revision: &str) -> [Peer; 2] {
    ["ann", "bob"].map(|name| Peer::on_http(&project.client(host, name), revision, can_answer()))
}

fn can_answer() -> Value {
    json!({ "elicitation": {} })
}

fn accept(name: &str) -> Value {
    json!({ "action": "accept", "content": { "name": name } })
}

/// One parameter of each message.
fn params(messages: &[Value], key: &str) -> Value {
    messages.iter().map(|it| it["params"][key].clone()).collect()
}
