//! Why a call failed.

use std::fmt;

use rmcp::model::ContentBlock;
use serde::Deserialize;
use serde_json::Value;

use crate::capabilities::Denial;
use crate::contract;
use crate::sandbox::Fault;

/// What a caller can do about a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CallErrorKind {
    /// No tool or method has that name.
    Unknown,
    /// The arguments are wrong.
    Invalid,
    /// What the arguments name does not exist.
    NotFound,
    /// The binding was not granted something that the call needed.
    Denied,
    /// The binding, or something that it depends on, is not working.
    Unavailable,
    /// Something that the service waited for did not answer.
    TimedOut,
    /// The call or its session was ended.
    Cancelled,
    /// The service passed one of its limits.
    Limit,
    /// The service trapped.
    Crashed,
    /// The service reported any other error, or its result was malformed.
    Failed,
}

/// A call that failed. Its text is partly a guest's; see [`printable`](crate::printable).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CallError {
    /// What the caller can do about it.
    pub kind: CallErrorKind,
    /// What went wrong, starting with the binding and method.
    pub message: String,
    /// What the binding was denied during the call.
    pub denials: Vec<Denial>,
    /// Images and the like, to show after the message.
    pub content: Vec<ContentBlock>,
    /// Data about the failure.
    pub structured: Option<Box<Value>>,
}

impl CallError {
    pub(super) fn new(kind: CallErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), denials: vec![], content: vec![], structured: None }
    }

    pub(super) fn within(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    pub(super) fn with_denials(self, denials: Vec<Denial>) -> Self {
        // A guest may have only an error code, and not know that it was denied.
        let hidden = self.kind == CallErrorKind::Failed && !denials.is_empty();
        Self { kind: if hidden { CallErrorKind::Denied } else { self.kind }, denials, ..self }
    }
}

impl From<contract::Error> for CallError {
    fn from(error: contract::Error) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Details {
            content: Vec<ContentBlock>,
            structured: Option<Box<Value>>,
        }

        let kind = match error.kind {
            contract::ErrorKind::Invalid => CallErrorKind::Invalid,
            contract::ErrorKind::NotFound => CallErrorKind::NotFound,
            contract::ErrorKind::Denied => CallErrorKind::Denied,
            contract::ErrorKind::Unavailable => CallErrorKind::Unavailable,
            contract::ErrorKind::TimedOut => CallErrorKind::TimedOut,
            contract::ErrorKind::Cancelled => CallErrorKind::Cancelled,
            contract::ErrorKind::Failed => CallErrorKind::Failed,
        };
        let details = error.details.and_then(|json| serde_json::from_str(&json).ok());
        let Details { content, structured } = details.unwrap_or_default();
        Self { content, structured, ..Self::new(kind, error.message) }
    }
}

impl From<Fault> for CallError {
    fn from(fault: Fault) -> Self {
        let kind = match fault {
            Fault::Crashed(_) => CallErrorKind::Crashed,
            Fault::Limit(_) => CallErrorKind::Limit,
            Fault::Cancelled => CallErrorKind::Cancelled,
            Fault::Setup(_) => CallErrorKind::Unavailable,
        };
        Self::new(kind, fault.to_string())
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        let denials = self.denials.iter().map(Denial::to_string);
        denials.filter(|it| !self.message.contains(it)).try_for_each(|it| write!(out, "\n{it}"))
    }
}

impl std::error::Error for CallError {}
