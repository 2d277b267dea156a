//! An upstream across its connections: connects on first use, and again when one is lost.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use rmcp::service::ServiceError;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::connection::Connection;
use super::failure;
use super::grant::Grant;
use super::handler::Handler;
use crate::capabilities::Call;
use crate::contract::{Error, ErrorKind};

/// One try at connecting, whose outcome all the calls that waited for it share.
type Attempt = Shared<BoxFuture<'static, Result<Arc<Connection>, String>>>;

pub struct Upstream {
    pub grant: Arc<Grant>,
    handler: Handler,
    attempt: Mutex<Option<Attempt>>,
    closed: CancellationToken,
}

impl Upstream {
    pub fn new(grant: Arc<Grant>, handler: Handler) -> Self {
        Self { grant, handler, attempt: Mutex::default(), closed: CancellationToken::new() }
    }

    pub async fn connection(&self) -> Result<Arc<Connection>, Error> {
        let attempt = {
            let mut current = self.attempt.lock();
            match current.as_ref().map(|attempt| (attempt, attempt.peek())) {
                Some((_, Some(Ok(connection)))) if connection.is_alive() => {
                    return Ok(connection.clone());
                }
                Some((attempt, None)) => attempt.clone(),
                earlier => {
                    let attempt = self.connect(earlier.is_some());
                    current.insert(attempt).clone()
                }
            }
        };
        attempt.await.map_err(|reason| self.error(ErrorKind::Unavailable, reason))
    }

    fn connect(&self, again: bool) -> Attempt {
        let (grant, handler) = (self.grant.clone(), self.handler.clone());
        let closed = self.closed.clone();
        let attempt = async move {
            let opening = closed.run_until_cancelled(Connection::open(&grant, &handler));
            let connection = opening.await.ok_or("its binding has stopped")??;
            if again {
                (handler.on_lists_changed)();
            }
            Ok(Arc::new(connection))
        };
        let attempt = attempt.boxed().shared();
        // The handshake goes on even if the call that began it is cancelled.
        tokio::spawn(attempt.clone().map(drop));
        attempt
    }

    /// Runs one request under the upstream's timeout. Dropping it tells the upstream to cancel.
    ///
    /// It is sent a second time, on a new connection, only if the first is known not to have run.
    pub async fn request<T, F>(
        &self,
        call: &Call,
        send: impl Fn(Arc<Connection>) -> F,
    ) -> Result<T, Error>
    where
        F: Future<Output = Result<T, ServiceError>>,
    {
        let mut may_retry = true;
        loop {
            let connection = self.connection().await?;
            let child = connection.child.as_ref();
            let mut counted = connection.client.service().underway.count(call);
            let error = tokio::select! {
                biased;
                answer = send(connection.clone()) => {
                    counted.is_answered = true;
                    match answer {
                        Ok(answer) => return Ok(answer),
                        Err(error) => error,
                    }
                }
                () = call.time_limit(self.grant.timeout) => {
                    let reason =
                        failure::quoting(failure::silence("a request", &self.grant), child);
                    return Err(self.error(ErrorKind::TimedOut, reason));
                }
            };
            if failure::was_never_sent(&error) || self.lost_session(&connection, &error).await {
                connection.retire();
                if std::mem::take(&mut may_retry) {
                    continue;
                }
            }
            let (kind, reason) = failure::of_request(&error, &self.grant, child).await;
            return Err(self.error(kind, reason));
        }
    }

    /// A server that refuses a ping in the very same words refused the session, not the request.
    async fn lost_session(&self, connection: &Connection, error: &ServiceError) -> bool {
        connection.child.is_none()
            && failure::may_be_lost_session(error)
            && matches!(
                timeout(self.grant.timeout, connection.ping()).await,
                Ok(Err(again)) if again.to_string() == error.to_string()
            )
    }

    pub fn error(&self, kind: ErrorKind, reason: impl std::fmt::Display) -> Error {
        let reason = self.handler.tenant.excerpt(reason, 4096);
        Error::new(kind, format!("upstream `{}`: {reason}", self.grant.name))
    }

    pub async fn close(&self) {
        self.closed.cancel();
        let attempt = self.attempt.lock().take();
        if let Some(attempt) = attempt
            && let Ok(connection) = attempt.await
        {
            connection.close().await;
        }
    }
}
