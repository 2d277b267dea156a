//! Which session an MCP request belongs to.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use rmcp::ErrorData;
use rmcp::model::Extensions;

use crate::services::{CallError, CallErrorKind, Session};

/// What the HTTP front attaches to a request.
pub struct Visit {
    /// The one that its header names, or its client's default.
    pub session: Session,
    /// Whether it was turned away for overload, which its status should say too.
    pub was_busy: AtomicBool,
    /// The session that it opened, if it was a handshake.
    pub opened: OnceLock<Session>,
}

#[cfg(feature = "http")]
impl Visit {
    pub fn new(session: Session) -> Self {
        Self { session, was_busy: false.into(), opened: OnceLock::new() }
    }
}

#[derive(Default)]
pub struct Seat {
    /// A connection's own. Without one, each request brings its session.
    own: OnceLock<Session>,
    is_closed_with_it: AtomicBool,
}

fn visit(extensions: &Extensions) -> Option<&Visit> {
    Some(extensions.get::<http::request::Parts>()?.extensions.get::<std::sync::Arc<Visit>>()?)
}

pub fn note_failure(extensions: &Extensions, error: &CallError) {
    if let Some(visit) = visit(extensions).filter(|_| error.kind == CallErrorKind::Busy) {
        visit.was_busy.store(true, Ordering::Relaxed);
    }
}

impl Seat {
    pub fn of(session: Session) -> Self {
        Self { own: session.into(), is_closed_with_it: false.into() }
    }

    pub fn session<'a>(&'a self, extensions: &'a Extensions) -> Result<&'a Session, ErrorData> {
        let session = self.own.get().or_else(|| Some(&visit(extensions)?.session));
        session.ok_or_else(|| ErrorData::internal_error("the request has no session", None))
    }

    /// A handshake over HTTP opens a session. Its key is not the MCP session's id, which would
    /// then show in diagnostics.
    pub fn take(&self, extensions: &Extensions) -> Result<(), ErrorData> {
        if self.own.get().is_none() {
            let visitor = self.session(extensions)?;
            let key = format!("mcp-{}", &uuid::Uuid::new_v4().simple().to_string()[..12]);
            let own =
                visitor.host().client_session(visitor.client(), Some(&key)).map_err(|error| {
                    note_failure(extensions, &error);
                    ErrorData::internal_error(error.to_string(), None)
                })?;
            visit(extensions).map(|visit| visit.opened.set(own.clone()));
            // Should the client leave before it has the answer, nothing else would end it.
            #[cfg(feature = "http")]
            drop(own.hold());
            self.is_closed_with_it.store(self.own.set(own).is_ok(), Ordering::Relaxed);
        }
        Ok(())
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        if let Some(session) = self.own.take().filter(|_| *self.is_closed_with_it.get_mut())
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            runtime.spawn(async move { session.close().await });
        }
    }
}
