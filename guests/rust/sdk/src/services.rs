//! Calls the methods of other bindings that `services` grants, each named `Binding.Method`.

use std::time::Duration;

use serde::Serialize;

use crate::http::whole_milliseconds;
use crate::imports::services as host;
use crate::{Error, Method, Output, Result};

/// The granted methods of the bindings that are working.
pub fn methods() -> Result<Vec<Method>> {
    host::methods().map_err(Error::from_wit)
}

/// Calls a method. It is `TimedOut` a little before this call's own deadline.
pub fn call(method: &str, arguments: &impl Serialize) -> Result<Output> {
    host::call(method, &serde_json::to_string(arguments)?, None).map_err(Error::from_wit)
}

/// The same, with less time.
pub fn call_within(method: &str, arguments: &impl Serialize, time: Duration) -> Result<Output> {
    host::call(method, &serde_json::to_string(arguments)?, Some(whole_milliseconds(time)))
        .map_err(Error::from_wit)
}
