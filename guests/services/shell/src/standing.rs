//! How a command stands, as each result says it.

use paddock_sdk::process::Ending;

#[paddock_sdk::data]
#[derive(Clone, Copy)]
pub struct Standing {
    pub state: State,
    /// Once it has exited. 0 is success.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// The number of the signal that ended it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<i32>,
}

#[paddock_sdk::data]
#[derive(Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Running,
    Exited,
    Signalled,
    TimedOut,
}

impl From<Option<Ending>> for Standing {
    fn from(ending: Option<Ending>) -> Self {
        let (state, exit_code, signal) = match ending {
            None => (State::Running, None, None),
            Some(Ending::Exited(code)) => (State::Exited, Some(code), None),
            Some(Ending::Signalled(signal)) => (State::Signalled, None, Some(signal)),
            Some(Ending::TimedOut) => (State::TimedOut, None, None),
        };
        Self { state, exit_code, signal }
    }
}
