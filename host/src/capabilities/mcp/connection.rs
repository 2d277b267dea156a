//! One live connection to an upstream, on whichever protocol revision it speaks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rmcp::RoleClient;
use rmcp::model::{
    ClientRequest, DiscoverRequest, DiscoverRequestParams, ListToolsRequest,
    PaginatedRequestParams, PingRequest, ProtocolVersion, SubscriptionFilter,
};
use rmcp::service::{
    ClientCacheConfig, ClientInitializeError, ClientLifecycleMode, ClientServiceExt,
    RunningService, ServiceError,
};

use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::grant::{Grant, Transport};
use super::handler::Handler;
use super::pipes::Pipes;
use super::tap::Tap;
use super::{MOST_PAGES, largest_message};
use super::{failure, surrogates};
use crate::capabilities::program::Child;

/// An older server refuses `server/discover` at once, or never answers it.
const PROBE_PATIENCE: Duration = Duration::from_secs(1);
const STREAM_HINT: &str = "\n`stream = true` insists on the `initialize` handshake and a session; \
    a server without them needs that line removed.";

pub struct Connection {
    pub client: RunningService<RoleClient, Handler>,
    pub child: Option<Child>,
    retired: AtomicBool,
}

/// Why a handshake failed.
struct Refusal {
    message: String,
    /// The upstream is there and turned this handshake down, so it may take the other.
    answered: bool,
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self { message, answered: false }
    }
}

impl Connection {
    pub async fn open(grant: &Grant, handler: &Handler) -> Result<Self, String> {
        let deadline = Instant::now() + grant.timeout;
        let attempt = |mode, deadline| {
            let handler = Handler { underway: Arc::default(), ..handler.clone() };
            Self::handshake(grant, handler, mode, deadline)
        };
        let discover =
            || ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
        // The newest revision ties each question to its call, so it is worth a brief try. A
        // program is not asked, since older ones may exit on `server/discover`.
        let probed = match grant.program().is_none() && !grant.stream {
            true => attempt(discover(), deadline.min(Instant::now() + PROBE_PATIENCE)).await.ok(),
            false => None,
        };
        let first = match probed {
            Some(connection) => Ok(connection),
            None => attempt(ClientLifecycleMode::Initialize, deadline).await,
        };
        let connection = match first {
            Err(first) if first.answered && !grant.stream => {
                attempt(discover(), deadline).await.or(Err(first))
            }
            Err(mut refusal) if grant.stream => {
                refusal.message += STREAM_HINT;
                Err(refusal)
            }
            outcome => outcome,
        };
        let connection = connection.map_err(|refusal| refusal.message)?;
        // rmcp's cache would answer for an upstream that is gone.
        connection.client.set_response_cache_config(ClientCacheConfig::disabled()).await;
        connection.follow_changes();
        Ok(connection)
    }

    async fn handshake(
        grant: &Grant,
        handler: Handler,
        mode: ClientLifecycleMode,
        deadline: Instant,
    ) -> Result<Self, Refusal> {
        let (outcome, child) = match &grant.transport {
            Transport::Http(endpoint) => {
                let transport = endpoint.transport(&handler.tenant, grant.stream).await?;
                let transport = Tap(transport, handler.underway.clone());
                (timeout_at(deadline, handler.serve_with_lifecycle(transport, mode)).await, None)
            }
            Transport::Stdio(program) => {
                let (child, stdout, stdin) = Child::spawn(program, &handler.tenant, &grant.name)?;
                let transport = Pipes::new(
                    surrogates::mending(stdout),
                    stdin,
                    largest_message(&handler.tenant),
                );
                let transport = Tap(transport, handler.underway.clone());
                let serving = handler.serve_with_lifecycle(transport, mode);
                (timeout_at(deadline, serving).await, Some(child))
            }
        };
        let (reason, answered) = match outcome {
            Ok(Ok(client)) => return Ok(Self { client, child, retired: false.into() }),
            Ok(Err(ClientInitializeError::JsonRpcError(error))) => {
                (format!("it refused the handshake: {}", error.message), true)
            }
            Ok(Err(ClientInitializeError::TransportError { error, .. })) if child.is_none() => {
                (failure::of_transport(&error, grant), failure::is_bad_request(&error))
            }
            Ok(Err(
                ClientInitializeError::ConnectionClosed(_)
                | ClientInitializeError::TransportError { .. },
            )) => {
                (format!("{} before the handshake", failure::ending(child.as_ref()).await), false)
            }
            Ok(Err(error)) => (error.to_string(), false),
            Err(_) => (failure::silence("the handshake", grant), false),
        };
        Err(Refusal { message: failure::quoting(reason, child.as_ref()), answered })
    }

    fn has_handshake(&self) -> bool {
        self.client.peer_info().is_none_or(|info| info.protocol_version.has_initialize())
    }

    /// Without a handshake, change notices come only to those who subscribe.
    fn follow_changes(&self) {
        let offered = self.client.peer_info().map(|it| it.capabilities.clone()).unwrap_or_default();
        let mut filter = SubscriptionFilter::default();
        filter.tools_list_changed = offered.tools.and_then(|it| it.list_changed).filter(|it| *it);
        filter.resources_list_changed =
            offered.resources.and_then(|it| it.list_changed).filter(|it| *it);
        filter.prompts_list_changed =
            offered.prompts.and_then(|it| it.list_changed).filter(|it| *it);
        if self.has_handshake() || filter == SubscriptionFilter::default() {
            return;
        }
        let peer = self.client.peer().clone();
        let on_change = self.client.service().on_lists_changed.clone();
        tokio::spawn(async move {
            let Ok(mut changes) = peer.listen(filter).await else { return };
            while let Ok(Some(_)) = changes.next().await {
                on_change();
            }
        });
    }

    pub async fn ping(&self) -> Result<(), ServiceError> {
        let request = if self.has_handshake() {
            ClientRequest::PingRequest(PingRequest::default())
        } else {
            ClientRequest::DiscoverRequest(DiscoverRequest::new(DiscoverRequestParams::default()))
        };
        self.client.send_request(request).await.map(drop)
    }

    /// The tools as JSON, since rmcp's own listing fails whole over one that is malformed.
    pub async fn list_tools(&self) -> Result<Vec<Value>, ServiceError> {
        let (mut tools, mut page) = (Vec::new(), PaginatedRequestParams::default());
        for _ in 0..MOST_PAGES {
            let request =
                ClientRequest::ListToolsRequest(ListToolsRequest::with_param(page.clone()));
            let mut answer = serde_json::json!(self.client.send_request(request).await?);
            tools.append(answer["tools"].as_array_mut().ok_or(ServiceError::UnexpectedResponse)?);
            page.cursor = answer["nextCursor"].as_str().filter(|it| !it.is_empty()).map(Into::into);
            if page.cursor.is_none() {
                return Ok(tools);
            }
        }
        Err(ServiceError::ListPaginationExceeded { max_pages: MOST_PAGES })
    }

    pub fn is_alive(&self) -> bool {
        !self.retired.load(Ordering::Relaxed)
            && !self.client.is_transport_closed()
            && !self.child.as_ref().is_some_and(Child::has_ended)
    }

    /// Keeps new requests off this connection. Those under way carry on.
    pub fn retire(&self) {
        self.retired.store(true, Ordering::Relaxed);
    }

    /// Closes a child's input or deletes the HTTP session, and waits a short time for either.
    pub async fn close(self: Arc<Self>) {
        self.client.cancellation_token().cancel();
        if let Some(child) = &self.child {
            child.stop().await;
        } else if let Some(mut last) = Arc::into_inner(self) {
            let _ = last.client.close_with_timeout(Duration::from_millis(500)).await;
        }
    }
}
