//! A running host with one MCP client, on either transport, and its operator on the socket.

use super::*;

#[derive(Clone, Copy)]
pub enum Front {
    Stdio,
    Http,
}

enum Agent {
    Stdio(Client),
    Http(Box<HttpHost>, HttpClient, Stream),
}

pub enum Pending {
    Stdio(u64),
    Http(Connection),
}

pub struct Live {
    agent: Agent,
    pub operator: Caller,
    pub project: Project,
}

impl Front {
    pub fn serve(self, config: &str) -> Live {
        self.start(Project::new(config))
    }

    pub fn start(self, project: Project) -> Live {
        let agent = match self {
            Self::Stdio => Agent::Stdio(project.serve()),
            Self::Http => {
                let host = project.serve_http();
                let client = host.operator.mcp(OLD);
                let notices = client.listen();
                Agent::Http(host.into(), client, notices)
            }
        };
        Live { agent, operator: project.socket(), project }
    }
}

impl Live {
    pub fn process(&self) -> &Process {
        match &self.agent {
            Agent::Stdio(client) => &client.process,
            Agent::Http(host, ..) => &host.process,
        }
    }

    /// Saves a file, and waits for the host's verdict.
    #[track_caller]
    pub fn save(&self, path: &str, content: impl AsRef<[u8]>) -> Result<(), String> {
        self.operator.reload_after(|| self.project.replace(path, content))
    }

    /// Saves a config that must be taken up.
    #[track_caller]
    pub fn edit(&self, config: &str) {
        self.save("paddock.toml", config).unwrap();
    }

    pub fn begin(&mut self, tool: &str, arguments: Value) -> Pending {
        match &mut self.agent {
            Agent::Stdio(client) => Pending::Stdio(client.begin(tool, arguments)),
            Agent::Http(_, client, _) => Pending::Http(client.begin(tool, arguments)),
        }
    }

    /// Begins a call of `R`, and waits until it is held at the latch.
    #[track_caller]
    pub fn hold(&mut self, latch: &mut Latch) -> Pending {
        let call = self.begin(AWAIT, latch.arguments());
        latch.await_guest();
        call
    }

    #[track_caller]
    pub fn finish(&mut self, call: Pending) -> Reply {
        match (&mut self.agent, call) {
            (Agent::Stdio(client), Pending::Stdio(id)) => client.finish(id),
            (_, Pending::Http(request)) => HttpClient::finish(request),
            _ => panic!("this call is another host's"),
        }
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        let call = self.begin(tool, arguments);
        self.finish(call)
    }

    /// The text of a call with no arguments.
    #[track_caller]
    pub fn ask(&mut self, tool: &str) -> String {
        self.call(tool, json!({})).text()
    }

    #[track_caller]
    pub fn tool_names(&mut self) -> Vec<String> {
        match &mut self.agent {
            Agent::Stdio(client) => client.tool_names(),
            Agent::Http(_, client, _) => client.tool_names(),
        }
    }

    #[track_caller]
    pub fn await_notice(&mut self, method: &str) {
        match &mut self.agent {
            Agent::Stdio(client) => client.notice(method),
            Agent::Http(.., notices) => notices.receive(|it| it["method"] == method),
        };
    }
}
