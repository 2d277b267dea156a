//! End-to-end tests, which run the real binary on real components.

mod add;
mod authoring;
mod bridge;
mod chat;
mod cli;
mod contact;
mod containment;
mod conversation;
mod frozen;
mod hosting;
mod import;
mod inspect;
mod jsonws;
mod lasting;
mod memory;
mod plain;
mod plain_shapes;
mod registry;
mod reload;
mod samplers;
mod sandbox;
mod scenario;
mod services;
mod serving;
mod shell;
mod soak;
mod task;
mod wiki;

/// What nearly every test uses.
mod prelude {
    pub use paddock_tests::toml::{binding, bridge, mock, upstream};
    pub use paddock_tests::*;
    pub use serde_json::{Value, json};

    pub const LANGUAGES: [&str; 4] = ["rust", "python", "typescript", "c"];
    pub const TOOLS_CHANGED: &str = "notifications/tools/list_changed";
    /// A wait that no test sits through.
    pub const HOUR_MS: u64 = 3_600_000;

    /// A project with one binding of `probe`, named `A`.
    pub fn probe(more: &str) -> Project {
        Project::new(&binding("A", "probe", more))
    }

    /// The text of a call with no arguments.
    #[track_caller]
    pub fn ask(client: &mut Client, tool: &str) -> String {
        client.call(tool, json!({})).text()
    }

    /// As a lock file and a registry spell it.
    pub fn digest(component: &[u8]) -> String {
        let sum = Process::run(&mut std::process::Command::new("sha256sum"), component).success();
        format!("sha256:{}", &sum[..64])
    }

    /// One field of each object in a list.
    #[track_caller]
    pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
        let items = list.as_array().expect("it is a list").iter();
        items.map(|item| item[field].as_str().expect(field)).collect()
    }
}
