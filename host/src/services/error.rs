//! Why a call failed.

use std::fmt;

use rmcp::model::ContentBlock;
use serde::Deserialize;
use serde_json::Value;

use super::clients::Access;
use crate::capabilities::{Call, Conduct, Denial, Exceeded, Tenant};
use crate::sandbox::Fault;
use crate::{contract, text};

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
    /// Too many calls are waiting, or sessions open. Nothing ran, and it may work later.
    Busy,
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
    hints: Vec<String>,
    /// Whether it is about the machine or the config, which are the operator's business.
    is_private: bool,
}

impl CallError {
    pub(super) fn new(kind: CallErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            denials: vec![],
            content: vec![],
            structured: None,
            hints: vec![],
            is_private: false,
        }
    }

    pub(super) fn private(reason: String) -> Self {
        Self { is_private: true, ..Self::new(CallErrorKind::Unavailable, reason) }
    }

    /// A named client is not told of paths, programs or lines of the config.
    pub(super) fn for_reader(mut self, access: &Access) -> Self {
        if !access.is_operator() {
            self.hints.clear();
            self.denials.iter_mut().for_each(|it| it.fix = "only the operator can allow it".into());
            if self.is_private {
                self.message = "it is not working; the operator can see why".into();
            }
        }
        self
    }

    pub(super) fn within(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// Adds what the host saw. A guest may have only an error code, and not know what it means.
    pub(super) fn explained_by(mut self, conduct: &Conduct) -> Self {
        if self.kind == CallErrorKind::Failed && !conduct.denials.is_empty() {
            self.kind = CallErrorKind::Denied;
        }
        Self { denials: conduct.denials.clone(), hints: conduct.hints.clone(), ..self }
    }

    /// Lets the call that failed with this add what it knows about files, if it may be about one.
    pub(super) fn suggest_files(&self, call: &Call, arguments: &str) {
        use CallErrorKind::{Crashed, Denied, Failed, NotFound};
        if matches!(self.kind, Crashed | Denied | Failed | NotFound) {
            call.explain_file_error(&self.message, arguments, self.kind == Crashed);
        }
    }

    /// Without the binding's secrets, which a guest that may reveal them can put anywhere.
    pub(super) fn redacted(mut self, tenant: &Tenant) -> Self {
        tenant.redact(&mut self.message);
        if !self.content.is_empty() || self.structured.is_some() {
            let mut rest = text::json(&(&self.content, &self.structured));
            tenant.redact(&mut rest);
            (self.content, self.structured) = serde_json::from_str(&rest).unwrap_or_default();
        }
        self
    }
}

impl CallErrorKind {
    /// Its name in the audit trail.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Invalid => "invalid",
            Self::NotFound => "not-found",
            Self::Denied => "denied",
            Self::Unavailable => "unavailable",
            Self::TimedOut => "timed-out",
            Self::Cancelled => "cancelled",
            Self::Limit => "limit",
            Self::Busy => "busy",
            Self::Crashed => "crashed",
            Self::Failed => "failed",
        }
    }
}

impl From<Exceeded> for CallError {
    fn from(exceeded: Exceeded) -> Self {
        Fault::Limit(exceeded).into()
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
        let details = error.details.and_then(|json| crate::json::parse(&json).ok());
        let Details { content, structured } = details.unwrap_or_default();
        Self { content, structured, ..Self::new(kind, error.message) }
    }
}

impl From<Fault> for CallError {
    fn from(fault: Fault) -> Self {
        let kind = match &fault {
            Fault::Crashed(_) => CallErrorKind::Crashed,
            Fault::Limit(it) if it.is_passing() => CallErrorKind::Busy,
            Fault::Limit(_) => CallErrorKind::Limit,
            Fault::Revoked => CallErrorKind::Denied,
            Fault::Cancelled => CallErrorKind::Cancelled,
            Fault::Setup(_) => CallErrorKind::Unavailable,
        };
        Self::new(kind, fault.to_string())
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        let notes = self.denials.iter().map(Denial::to_string).chain(self.hints.iter().cloned());
        notes.filter(|it| !self.message.contains(it)).try_for_each(|it| write!(out, "\n{it}"))
    }
}

impl std::error::Error for CallError {}
