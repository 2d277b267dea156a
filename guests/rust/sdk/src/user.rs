//! Asks the person behind the running call to fill in a form. Never ask for a password or a token.
//!
//! Each function blocks until it is answered, and the wait does not count towards the call's
//! deadline. It is `TimedOut` after the binding's `limits.question`.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::imports::user as host;
use crate::wit::paddock::service::user as wit;
use crate::{Error, JsonObject, Result, form};

/// What the person did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer<T> {
    /// They filled in the form.
    Accepted(T),
    /// They said no, or the caller cannot ask anyone.
    Declined,
    /// They closed the question without choosing.
    Dismissed,
}

impl<T> Answer<T> {
    /// The form, if it was filled in.
    pub fn accepted(self) -> Option<T> {
        match self {
            Self::Accepted(form) => Some(form),
            Self::Declined | Self::Dismissed => None,
        }
    }
}

/// Asks for the fields of a struct: strings, numbers, booleans, enums without data and lists of
/// such enums, each of which may be an `Option`. `name` tells it from the call's other questions.
pub fn ask<T: DeserializeOwned + JsonSchema>(name: &str, message: &str) -> Result<Answer<T>> {
    put(name, message, form::schema::<T>())
}

/// Asks with a form that is written as MCP's elicitation defines it.
pub fn ask_form(name: &str, message: &str, schema: &impl Serialize) -> Result<Answer<JsonObject>> {
    put(name, message, serde_json::to_string(schema)?)
}

fn put<T: DeserializeOwned>(name: &str, message: &str, schema: String) -> Result<Answer<T>> {
    let question =
        wit::Question { name: name.into(), message: message.into(), schema, extra: None };
    match host::ask(&question).map_err(Error::from_wit)? {
        wit::Answer::Accepted(json) => serde_json::from_str(&json)
            .map(Answer::Accepted)
            .map_err(|error| Error::invalid(format!("wrong answer to `{name}`: {error}"))),
        wit::Answer::Declined => Ok(Answer::Declined),
        wit::Answer::Dismissed => Ok(Answer::Dismissed),
    }
}
