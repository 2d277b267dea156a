//! What serving over HTTP asks of a host.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::Host;
use crate::capabilities::{Event, Tenant};
use crate::contract::http::{Request, Response};
use crate::services::binding::Binding;
use crate::services::call::call;
use crate::services::errands::Page;
use crate::services::error::{CallError, CallErrorKind};
use crate::services::metrics::Metrics;
use crate::services::settings::HostLimits;
use crate::services::status::{BindingStatus, Level};
use crate::services::tokens::Tokens;

/// How long an order waits to see whether the binding initializes.
const PATIENCE: Duration = Duration::from_secs(5);

impl Host {
    /// Makes the bearer token of a client under `[clients]`, or as `operator` the one that
    /// [`Auth::Generated`](crate::Auth::Generated) asks for. Any earlier one stops working.
    pub fn issue_token(&self, client: &str) -> io::Result<String> {
        if !self.has_client(client) {
            return Err(io::Error::new(
                io::ErrorKind::NotFound,
                format!("there is no client {client}"),
            ));
        }
        self.tokens().issue(client).inspect(|_| self.events().send(|| Event::Stirred))
    }

    /// Takes a client's token away, with its streams and sessions. Returns whether it had one.
    pub fn revoke_token(&self, client: &str) -> io::Result<bool> {
        let had_one = crate::config::is_name(client) && self.tokens().revoke(client)?;
        self.events().send(|| Event::Stirred);
        Ok(had_one)
    }

    /// The binding's, if this path of its web module needs no token.
    pub(crate) fn public_tenant(&self, binding: &str, path: &str) -> Option<Arc<Tenant>> {
        Some(self.0.roster().binding(binding)?.tenant.clone()).filter(|it| it.is_public(path))
    }

    pub(crate) async fn serve_stranger(
        &self,
        binding: &str,
        request: Request,
    ) -> Result<Response, CallError> {
        let absent = || CallError::new(CallErrorKind::Unknown, "there is no such web module");
        let binding = self.0.roster().binding(binding).ok_or_else(absent)?.clone();
        let service = binding.discover().await.map_err(|it| CallError::private(it.reason))?;
        let service = Some(service).filter(|it| it.identity().has_pages).ok_or_else(absent)?;
        call(service, &self.0.stranger, None, Page { request, is_public: true }).await
    }

    pub(crate) fn stopping(&self) -> &CancellationToken {
        &self.0.stopped
    }

    pub(crate) fn is_ready(&self) -> bool {
        let is_known = |it: &Arc<Binding>| it.is_stopped || it.discovered().is_some();
        !self.0.stopped.is_cancelled() && self.0.roster().bindings.iter().all(is_known)
    }

    pub(crate) fn limits(&self) -> HostLimits {
        self.0.roster().generation.config.limits
    }

    pub(crate) fn is_known_as(&self, name: &str) -> bool {
        self.0.roster().generation.config.hosts.iter().any(|it| it.eq_ignore_ascii_case(name))
    }

    pub(crate) fn has_client(&self, name: &str) -> bool {
        self.0.commons.clients.has(name)
    }

    pub(crate) fn tokens(&self) -> Tokens {
        self.config().tokens(&self.0.commons.home)
    }

    pub(crate) fn metrics(&self) -> &Metrics {
        &self.0.commons.audit.metrics
    }

    pub(crate) fn levels(&self) -> Vec<(String, Level)> {
        let (caller, roster) = (self.first_caller(), self.0.roster());
        roster.bindings.iter().map(|it| (it.name().to_owned(), it.reached(&caller).level)).collect()
    }

    pub(crate) async fn settled_status(&self, name: &str) -> Option<BindingStatus> {
        let (binding, caller) = (self.0.roster().binding(name)?.clone(), self.first_caller());
        if let Some(service) = binding.service().filter(|it| it.starts_eagerly()) {
            let _ = tokio::time::timeout(PATIENCE, service.first_attempt(&caller)).await;
        }
        Some(binding.status(&caller, &self.callers()))
    }

    pub(crate) fn audit_trail(&self, binding: Option<&str>, last: usize) -> io::Result<Vec<Value>> {
        self.0.commons.audit.flush();
        self.config().audit_trail(&self.0.commons.home, binding, last)
    }
}
