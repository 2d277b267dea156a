//! A host's open sessions. Each belongs to one client, whose keys mean nothing to another.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::future::join_all;

use super::Host;
use crate::capabilities::{Caller, Exceeded};
use crate::services::clients::{OPERATOR, STDIO};
use crate::services::error::{CallError, CallErrorKind};
use crate::services::session::{Session, SessionState};

pub const DEFAULT_KEY: &str = "default";

/// By client, and then by key.
pub type Sessions = BTreeMap<String, BTreeMap<String, Arc<SessionState>>>;

impl Host {
    /// The operator's session with this key, opened if it is not open and `limits.sessions`
    /// allows another.
    pub fn session(&self, key: &str) -> Result<Session, CallError> {
        self.client_session(OPERATOR, Some(key))
    }

    /// The same for a client under `[clients]`, which sees and calls only its own methods. With no
    /// key it is that client's default session.
    pub fn client_session(&self, client: &str, key: Option<&str>) -> Result<Session, CallError> {
        if !self.0.commons.clients.has(client) {
            return Err(CallError::new(
                CallErrorKind::Unknown,
                format!("there is no client {client}"),
            ));
        }
        let (key, sessions) = (key.unwrap_or(DEFAULT_KEY), &mut *self.0.sessions.lock());
        // For each client, so that none can shut another out.
        if let Some(own) =
            sessions.get(client).filter(|it| key != DEFAULT_KEY && !it.contains_key(key))
        {
            let most = self.0.roster().generation.config.limits.sessions;
            if own.len() - usize::from(own.contains_key(DEFAULT_KEY)) >= most {
                return Err(Exceeded::count("sessions", most, "open sessions").into());
            }
        }
        Ok(self.open(sessions, client, key))
    }

    /// The operator's session for callers that have no key.
    pub fn default_session(&self) -> Session {
        self.open(&mut self.0.sessions.lock(), OPERATOR, DEFAULT_KEY)
    }

    /// The session of whoever started this process, told from other editors' by the process id.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn stdio_session(&self) -> Session {
        self.open(&mut self.0.sessions.lock(), STDIO, &std::process::id().to_string())
    }

    fn open(&self, sessions: &mut Sessions, client: &str, key: &str) -> Session {
        let state =
            sessions.get(client).and_then(|own| own.get(key)).cloned().unwrap_or_else(|| {
                let state = SessionState::of(Caller::new(client, key));
                sessions.entry(client.into()).or_default().insert(key.into(), state.clone());
                state
            });
        if self.0.stopped.is_cancelled() {
            state.caller.leave();
        }
        Session { host: self.clone(), state }
    }

    /// Whose view of the bindings stands for the host's.
    pub(super) fn first_caller(&self) -> Arc<Caller> {
        let stdio = self.0.sessions.lock().get(STDIO).and_then(|own| own.values().next().cloned());
        stdio.unwrap_or_else(|| self.default_session().state).caller.clone()
    }

    pub(super) fn callers(&self) -> Vec<Arc<Caller>> {
        self.sessions().iter().map(|session| session.caller().clone()).collect()
    }

    pub(crate) fn sessions(&self) -> Vec<Session> {
        let session =
            |state: &Arc<SessionState>| Session { host: self.clone(), state: state.clone() };
        self.0.sessions.lock().values().flat_map(BTreeMap::values).map(session).collect()
    }

    /// The future ends what the session leaves behind.
    pub(in crate::services) fn end(
        &self,
        state: &Arc<SessionState>,
    ) -> impl Future<Output = ()> + use<> {
        let caller = state.caller.clone();
        if let Some(own) = self.0.sessions.lock().get_mut(&caller.client)
            && own.get(&caller.session).is_some_and(|it| Arc::ptr_eq(it, state))
        {
            own.remove(&caller.session);
        }
        caller.leave();
        let bindings = self.0.every_binding();
        async move {
            join_all(
                bindings.iter().filter_map(|it| it.service()).map(|it| it.end_session(&caller)),
            )
            .await;
        }
    }
}
