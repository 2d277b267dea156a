//! Asks about, and tells, the binding that this instance runs in. Nothing here needs a grant.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::imports::binding as host;
pub use crate::wit::paddock::service::binding::LogLevel;
use crate::{Error, Result};

/// Who is calling.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Caller {
    /// The authenticated client.
    pub client: String,
    /// The session's key, which is unique only within its client.
    pub session: String,
}

/// The binding's name in the config.
pub fn name() -> String {
    host::name()
}

/// The binding's stable identity, which survives a renaming.
pub fn key() -> String {
    host::key()
}

/// Parses the binding's `config`.
pub fn config<T: DeserializeOwned>() -> Result<T> {
    serde_json::from_str(&host::config())
        .map_err(|error| Error::invalid(format!("wrong `config`: {error}")))
}

/// Who made the current call. The fields are empty where there is no caller.
pub fn caller() -> Caller {
    serde_json::from_str(&host::caller()).unwrap_or_default()
}

/// How long this call may still take. It is zero once the caller has given up.
pub fn time_left() -> Duration {
    Duration::from_millis(host::time_left())
}

/// Writes to the host's log under the binding's name, and to a caller that asked for logs.
pub fn log(level: LogLevel, message: impl AsRef<str>) {
    host::log(level, message.as_ref());
}

/// Tells the caller how far this call has got, if it asked to know. `done` must rise each time.
pub fn progress(done: f64, total: Option<f64>, message: Option<&str>) {
    host::progress(done, total, message);
}

/// Sends an event to the clients that may use the whole binding and are listening now.
///
/// It is `Invalid` for a name that is not 1 to 64 ASCII letters, digits, `_` and `-`, or data over
/// 64 KiB, and `Unavailable` past the binding's `log-rate`.
pub fn emit(name: &str, data: &impl Serialize) -> Result<()> {
    host::emit(name, &serde_json::to_string(data)?).map_err(Error::from_wit)
}

/// Tells the clients that subscribed to one of the service's resources that it has changed.
pub fn resource_updated(uri: &str) {
    host::resource_updated(uri);
}

/// Asks the host to read the methods, instructions, resources and prompts again after this call.
pub fn methods_changed() {
    host::methods_changed();
}
