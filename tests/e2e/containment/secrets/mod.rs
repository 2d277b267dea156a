//! Secrets, which the host uses and a guest never holds.

mod placement;
mod redaction;
mod store;
mod upstreams;

use super::*;

/// Each encoding spells it differently.
const SECRET: &str = "open/sesame+\"42\"";
/// What is left of it in each spelling but base64.
const CORE: &str = "sesame";

/// The probe as `A`, which may reach the server and has a secret with these keys for it.
fn confiding(server: &Server, keys: &str) -> Project {
    let url = server.url("");
    let lines = format!("http = ['{url}']\n[bindings.A.secrets.TOKEN]\nsend-to = ['{url}/api']");
    probe(&format!("{lines}\n{keys}")).with_variable("TOKEN", SECRET)
}

#[track_caller]
fn fetch(way: Way, client: &mut Client, url: &str, headers: Value) -> Reply {
    way.send(client, json!({ "url": url, "headers": headers }))
}

/// The `url` and `headers` of the last request that the tattler had.
#[track_caller]
fn last_request(server: &Server) -> Value {
    serde_json::from_str(server.events().last().expect("it had a request")).unwrap()
}

fn store(project: &Project, name: &str, value: &str) -> Outcome {
    Process::run(&mut project.command(&["secret", "set", name]), value.as_bytes())
}

/// All that the commands which report on a project print.
fn reports(project: &Project) -> String {
    let commands = ["status", "status --json", "check", "tools --json", "logs", "logs --json"];
    let run = |words: &str| project.run(&words.split(' ').collect::<Vec<_>>());
    commands.map(run).map(|it| it.stdout + &it.stderr).concat()
}
