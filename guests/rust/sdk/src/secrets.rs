//! Names the binding's secrets, and reads those that the operator chose to reveal.
//!
//! A token for an HTTP API needs nothing from here: the host attaches it to the request.

use crate::imports::secrets as host;
use crate::{Error, Result};

/// The names under the binding's `secrets`, whether or not they may be revealed.
pub fn names() -> Vec<String> {
    host::names()
}

/// The value of a secret marked `reveal = true`.
///
/// Any other is `Denied`, and one that is not set is `Unavailable`. The host removes the value
/// from the service's log lines and errors, but not from its results.
pub fn reveal(name: &str) -> Result<String> {
    host::reveal(name).map_err(Error::from_wit)
}
