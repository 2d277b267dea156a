//! One live connection to an upstream, on whichever protocol revision it speaks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use reqwest::StatusCode;
use reqwest::redirect::{Attempt, Policy};
use rmcp::RoleClient;
use rmcp::model::{
    ClientRequest, DiscoverRequest, DiscoverRequestParams, PingRequest, ProtocolVersion,
    SubscriptionFilter,
};
use rmcp::service::{
    ClientCacheConfig, ClientInitializeError, ClientLifecycleMode, ClientServiceExt,
    RunningService, ServiceError,
};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use tokio::time::{Instant, timeout_at};

use super::child::Child;
use super::failure;
use super::grant::{Endpoint, Grant, Transport};
use super::handler::Handler;
use crate::capabilities::client::{self, Tls};
use crate::text;

/// The largest message that an upstream may send.
pub const LARGEST_MESSAGE: usize = 64 << 20;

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
    /// Tries `initialize` first. Servers that lack it say so at once, whereas older ones may
    /// ignore `server/discover` or exit on it.
    pub async fn open(grant: &Grant, handler: &Handler, label: &str) -> Result<Self, String> {
        let deadline = Instant::now() + grant.timeout;
        let attempt = |mode| Self::handshake(grant, handler.clone(), label, mode, deadline);
        let connection = match attempt(ClientLifecycleMode::Initialize).await {
            Err(first) if first.answered && !grant.stream => {
                let preferred_versions = vec![ProtocolVersion::LATEST];
                attempt(ClientLifecycleMode::Discover { preferred_versions }).await.or(Err(first))
            }
            outcome => outcome,
        };
        let connection = connection.map_err(|refusal| refusal.message)?;
        // rmcp's cache would answer for an upstream that is gone.
        connection.client.set_response_cache_config(ClientCacheConfig::disabled()).await;
        connection.follow_tool_changes();
        Ok(connection)
    }

    async fn handshake(
        grant: &Grant,
        handler: Handler,
        label: &str,
        mode: ClientLifecycleMode,
        deadline: Instant,
    ) -> Result<Self, Refusal> {
        let (outcome, child) = match &grant.transport {
            Transport::Http(endpoint) => {
                let transport = http_transport(endpoint, grant.stream).await?;
                (timeout_at(deadline, handler.serve_with_lifecycle(transport, mode)).await, None)
            }
            Transport::Stdio(program) => {
                let (child, stdout, stdin) = Child::spawn(program, label)?;
                let transport = AsyncRwTransport::new_client(stdout, stdin)
                    .with_max_line_length(LARGEST_MESSAGE);
                let serving = handler.serve_with_lifecycle(transport, mode);
                (timeout_at(deadline, serving).await, Some(child))
            }
        };
        let (reason, answered) = match outcome {
            Ok(Ok(client)) => return Ok(Self { client, child, retired: false.into() }),
            Ok(Err(ClientInitializeError::JsonRpcError(error))) => {
                (format!("it refused the handshake: {}", text::clip(&error.message, 500)), true)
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
            Ok(Err(error)) => (text::clip(&error.to_string(), 500), false),
            Err(_) => (failure::silence("the handshake", grant), false),
        };
        Err(Refusal { message: failure::quoting(reason, child.as_ref()), answered })
    }

    fn has_handshake(&self) -> bool {
        self.client.peer_info().is_none_or(|info| info.protocol_version.has_initialize())
    }

    /// Without a handshake, change notices come only to those who subscribe.
    fn follow_tool_changes(&self) {
        let tools = self.client.peer_info().and_then(|info| info.capabilities.tools.clone());
        if self.has_handshake() || tools.and_then(|it| it.list_changed) != Some(true) {
            return;
        }
        let peer = self.client.peer().clone();
        let on_change = self.client.service().on_tools_changed.clone();
        tokio::spawn(async move {
            let mut filter = SubscriptionFilter::default();
            filter.tools_list_changed = Some(true);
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

async fn http_transport(
    endpoint: &Endpoint,
    needs_session: bool,
) -> Result<StreamableHttpClientTransport<reqwest::Client>, String> {
    let tls = match (endpoint.url.scheme(), endpoint.insecure) {
        ("http", _) => Tls::Unused,
        (_, false) => Tls::Verified,
        (_, true) => Tls::Unverified,
    };
    let mut builder = client::builder(tls).await.map_err(|error| error.to_string())?;
    // A proxy would read a plain request, token and all.
    if tls == Tls::Unused {
        builder = builder.no_proxy();
    }
    let client = builder.redirect(Policy::custom(same_origin)).build();

    let mut config = StreamableHttpClientTransportConfig::with_uri(endpoint.url.as_str());
    config.auth_header = endpoint.token()?;
    config.allow_stateless = !needs_session;
    config.max_json_response_size = LARGEST_MESSAGE;
    config.max_sse_event_size = LARGEST_MESSAGE;
    // The binding's `concurrency` is the limit.
    config.max_concurrent_requests = 1 << 16;
    let client = client.map_err(|error| text::root_cause(&error))?;
    Ok(StreamableHttpClientTransport::with_client(client, config))
}

/// Many servers redirect `/mcp` to `/mcp/`.
fn same_origin(attempt: Attempt<'_>) -> reqwest::redirect::Action {
    let keeps_body =
        matches!(attempt.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
    let stays = attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
    if keeps_body && stays && attempt.previous().len() <= 3 {
        attempt.follow()
    } else {
        attempt.stop()
    }
}
