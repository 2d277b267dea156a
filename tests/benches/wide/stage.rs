//! A project, and the call that is timed in it.

use std::time::Duration;

use paddock_tests::{Project, Reply};
use serde_json::{Value, json};

use crate::door::{Door, Interface};

/// In a call's arguments, this becomes another number in each run.
pub const SERIAL: &str = "SERIAL";

pub struct Stage {
    project: Project,
    tool: String,
    arguments: String,
    expected: String,
    pause: Duration,
}

impl Stage {
    /// Each reply must be a success whose text holds `expected`.
    pub fn new(project: Project, tool: &str, arguments: Value, expected: &str) -> Self {
        let (tool, arguments) = (tool.to_owned(), arguments.to_string());
        Self { project, tool, arguments, expected: expected.to_owned(), pause: Duration::ZERO }
    }

    /// Waits this long before each run, to stay under a limit on the rate.
    pub fn paced(self, pause: Duration) -> Self {
        Self { pause, ..self }
    }

    pub fn through(self, interface: Interface) -> impl FnMut() -> Duration {
        let (mut door, mut serial) = (Door::open(self.project, interface), 0);
        move || {
            serial += 1;
            std::thread::sleep(self.pause);
            let arguments = self.arguments.replace(SERIAL, &serial.to_string());
            let (result, elapsed) = door.call(&self.tool, &arguments);
            let text = Reply(json!({ "result": result })).text();
            assert!(text.contains(&self.expected), "{}: wrong reply: {text:.500}", self.tool);
            elapsed
        }
    }
}

/// Calls a tool with each of the arguments, to give a service something to work on.
pub fn fill(project: &Project, tool: &str, arguments: impl IntoIterator<Item = Value>) {
    let mut client = project.serve();
    arguments.into_iter().for_each(|it| _ = client.call(tool, it).success());
    client.close();
}

/// Text that JSON writes as it is, so that it can be looked for in any reply.
pub fn words(bytes: usize) -> String {
    "word ".repeat(bytes / 5).trim_end().to_owned()
}
