//! Commands and processes as JSON.

use std::time::Duration;

use paddock_sdk::process::{Command, Ending, Finished, Signal, Status};
use paddock_sdk::serde_json::{Value, json};

use crate::waking::milliseconds;

#[paddock_sdk::data]
#[derive(Default)]
#[serde(default, deny_unknown_fields)]
pub struct Launch {
    program: String,
    args: Vec<String>,
    cwd: Option<String>,
    label: String,
    keep: bool,
    timeout_ms: Option<u64>,
}

#[paddock_sdk::data]
#[serde(rename_all = "lowercase")]
pub enum SignalName {
    Interrupt,
    Terminate,
    Kill,
}

impl Launch {
    pub fn build(self) -> Command {
        let mut command = Command::new(&self.program).args(self.args).label(self.label);
        if let Some(folder) = &self.cwd {
            command = command.cwd(folder);
        }
        if let Some(timeout) = self.timeout_ms {
            command = command.timeout(Duration::from_millis(timeout));
        }
        if self.keep { command.keep() } else { command }
    }
}

impl From<SignalName> for Signal {
    fn from(name: SignalName) -> Self {
        match name {
            SignalName::Interrupt => Self::Interrupt,
            SignalName::Terminate => Self::Terminate,
            SignalName::Kill => Self::Kill,
        }
    }
}

pub fn finished(it: &Finished) -> Value {
    let [stdout, stderr] = [&it.stdout, &it.stderr].map(|it| String::from_utf8_lossy(&it.data));
    json!({ "ending": ending(it.ending), "stdout": stdout, "stderr": stderr })
}

pub fn status(it: &Status) -> Value {
    json!({
        "id": it.process.id(),
        "label": it.label,
        "started": milliseconds(it.started),
        "ending": it.ending.map(ending),
        "stdout_bytes": it.stdout_bytes,
        "stderr_bytes": it.stderr_bytes,
    })
}

fn ending(ending: Ending) -> String {
    match ending {
        Ending::Exited(code) => format!("exited {code}"),
        Ending::Signalled(number) => format!("signalled {number}"),
        Ending::TimedOut => "timed out".into(),
    }
}
