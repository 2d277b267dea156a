//! `/mcp`. Each token has an MCP service of its own, so no client can use another's session id.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use http_body_util::{BodyExt, Full};
use parking_lot::Mutex;
use rmcp::transport::common::http_header::HEADER_SESSION_ID;
use rmcp::transport::streamable_http_server::session::SessionManager;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use super::access::{Stay, Visitor};
use super::{Problem, Shared};
use crate::fronts::mcp::{Lookup, Parking, Server, Visit};
use crate::services::{Host, Session};

pub struct Service {
    rmcp: StreamableHttpService<Server, LocalSessionManager>,
    manager: Arc<LocalSessionManager>,
    /// The sessions that handshakes opened, by their ids in MCP.
    sessions: Mutex<HashMap<HeaderValue, Session>>,
}

impl Service {
    fn new(host: &Host, stay: &Stay) -> Arc<Self> {
        let mut manager = LocalSessionManager::default();
        manager.session_config.keep_alive = None;
        // Else every answer is kept for a minute, without bound, in case its stream is resumed.
        manager.session_config.completed_cache_ttl = Duration::ZERO;
        // Hosts, origins and sizes have been checked, as they are for every route.
        let config = (StreamableHttpServerConfig::default().disable_allowed_hosts())
            .with_max_request_body_bytes(usize::MAX)
            .with_json_response(true)
            .with_cancellation_token(stay.ended.clone());
        let (host, client, parking) =
            (host.clone(), stay.client.clone(), Arc::<Parking>::default());
        let lookup: Lookup =
            Arc::new(move |tool| host.client_session(&client, None).ok()?.tool(tool));
        let server = move || Ok(Server::over_http(parking.clone(), lookup.clone()));
        let manager = Arc::new(manager);
        let rmcp = StreamableHttpService::new(server, manager.clone(), config);
        Arc::new(Self { rmcp, manager, sessions: Mutex::default() })
    }

    /// The MCP session then ends when the host's does, as it will once it is idle.
    fn tie(self: Arc<Self>, id: HeaderValue, session: Session) {
        self.sessions.lock().insert(id.clone(), session.clone());
        tokio::spawn(async move {
            session.caller().departure().await;
            self.sessions.lock().remove(&id);
            let _ = self.manager.close_session(&id.to_str().unwrap_or_default().into()).await;
        });
    }
}

pub async fn serve(
    State(front): State<Shared>,
    visitor: Visitor,
    request: Request,
) -> Result<Response, Problem> {
    let (mut head, body) = request.into_parts();
    let service = visitor.stay.mcp.get_or_init(|| Service::new(&front.host, &visitor.stay));
    let id = head.headers.get(HEADER_SESSION_ID);
    let hold = id.and_then(|id| service.sessions.lock().get(id).map(Session::hold));
    let body = front.read(body).await?;
    crate::json::check_count(&body.bytes)
        .map_err(|it| Problem::invalid(format!("the body is refused: {it}")))?;
    let visit = Arc::new(Visit::new(visitor.session.clone()));
    head.extensions.insert(visit.clone());

    let mut response =
        service.rmcp.handle(Request::from_parts(head, Full::new(body.bytes.clone()))).await;
    if let Some((id, session)) = response.headers().get(HEADER_SESSION_ID).zip(visit.opened.get()) {
        service.clone().tie(id.clone(), session.clone());
    }
    if visit.was_busy.load(Ordering::Relaxed) {
        *response.status_mut() = StatusCode::TOO_MANY_REQUESTS;
        response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
    }
    if response.headers().get(header::CONTENT_TYPE).is_none_or(|it| it != "text/event-stream") {
        return Ok(response.map(Body::new));
    }
    // The request goes on for as long as its stream does.
    let held = (visitor, hold, body);
    Ok(response.map(|stream| Body::new(stream.inspect_frame(move |_| _ = &held))))
}
