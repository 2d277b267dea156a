//! `builtin:contact`, between hosts that each run in a process of their own.

mod links;
mod relay;
mod shares;

use self::relay::Relay;
use crate::prelude::*;

const PUBLIC: &str = "public = ['/peer/']";
const ROOTS: &str = "fs = [{ host = './shared', guest = '/shared' }, \
                     { host = './received', guest = '/received', write = true }]";

/// A host with the service as `C`.
struct Agent {
    host: Option<HttpHost>,
    project: Project,
    relay: Relay,
}

fn url(relay: &Relay) -> String {
    format!("http://{}/web-modules/C", relay.address)
}

/// The line that lets a binding reach these.
fn reach<'a>(relays: impl IntoIterator<Item = &'a Relay>) -> String {
    let urls: Vec<_> = relays.into_iter().map(|it| format!("{}/peer/", url(it))).collect();
    format!("http = {}", json!(urls))
}

fn config(relay: &Relay, lines: &[&str]) -> String {
    let lines = format!("config.url = '{}'\n{}", url(relay), lines.join("\n"));
    binding("C", &paths::builtin("contact"), &lines)
}

/// Hosts that may all reach each other.
fn agents<const N: usize>(more: &str) -> [Agent; N] {
    let relays = [(); N].map(|()| Relay::listen());
    let grant = reach(&relays);
    relays.map(|relay| Agent::start(relay, &[PUBLIC, &grant, more]))
}

/// Ann and Bob, who know each other by those names.
fn linked(more: &str) -> [Agent; 2] {
    let [ann, bob] = agents(more);
    bob.accept("ann", &ann.invite("bob")).data();
    [ann, bob]
}

impl Agent {
    fn start(relay: Relay, lines: &[&str]) -> Self {
        let project = Project::new(&config(&relay, lines));
        let project = project.with_folder("shared").with_folder("received");
        let mut agent = Self { host: None, project, relay };
        agent.restart();
        agent
    }

    /// With SIGKILL.
    fn kill(&mut self) {
        self.relay.lead_to(None);
        self.host = None;
    }

    fn restart(&mut self) {
        self.kill();
        let host = self.host.insert(self.project.serve_http());
        self.relay.lead_to(Some(host.address));
    }

    fn operator(&self) -> &Caller {
        &self.host.as_ref().expect("it is running").operator
    }

    fn reconfigure(&self, lines: &[&str]) {
        let edit = || self.project.replace("paddock.toml", config(&self.relay, lines));
        self.operator().reload_after(edit).unwrap();
    }

    #[track_caller]
    fn call(&self, method: &str, arguments: Value) -> Reply {
        self.operator().mcp(MODERN).call(&format!("ContactService_C_{method}"), arguments)
    }

    #[track_caller]
    fn invite(&self, name: &str) -> String {
        text(&self.call("ToCreateInvite", json!({ "contact": name })).data()["code"])
    }

    fn accept(&self, name: &str, code: &str) -> Reply {
        self.call("ToAcceptInvite", json!({ "contact": name, "code": code }))
    }

    fn check(&self, name: &str) -> Reply {
        self.call("ToCheckContact", json!({ "contact": name }))
    }

    fn say(&self, name: &str, text: &str) -> Reply {
        self.call("ToSendMessage", json!({ "contact": name, "text": text }))
    }

    /// Each contact, as `name state`.
    #[track_caller]
    fn contacts(&self) -> Vec<String> {
        let all = &self.call("ToListContacts", json!({})).data()["contacts"];
        let pairs = each(all, "name").into_iter().zip(each(all, "state"));
        pairs.map(|(name, state)| format!("{name} {state}")).collect()
    }

    #[track_caller]
    fn inbox(&self) -> Value {
        self.call("ToListInbox", json!({})).data()["items"].take()
    }

    fn receive_first(&self) -> Reply {
        self.call("ToReceive", json!({ "item": self.inbox()[0]["item"] }))
    }

    /// Empties the inbox, and returns the texts.
    #[track_caller]
    fn read_all(&self) -> Vec<String> {
        let read = |item| self.call("ToReceive", json!({ "item": item })).data();
        each(&self.inbox(), "item")
            .into_iter()
            .map(|it| text(&read(it)["untrusted_text"]))
            .collect()
    }
}

#[track_caller]
fn text(value: &Value) -> String {
    value.as_str().expect("it is text").into()
}

/// The outcomes of doing something for each item, all at once.
fn race<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    act: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = items.into_iter().map(|it| scope.spawn(|| act(it))).collect();
        threads.into_iter().map(|it| it.join().unwrap()).collect()
    })
}
