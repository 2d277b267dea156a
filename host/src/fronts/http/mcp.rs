//! `/mcp`. Each token has an MCP service of its own, so no client can use another's session id.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use http_body_util::{BodyExt, Full};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use super::access::{Stay, Visitor};
use super::{Problem, Shared};
use crate::fronts::mcp::{Lookup, Parking, Server, Visit};
use crate::services::Host;

pub type Service = StreamableHttpService<Server, LocalSessionManager>;

fn service(host: &Host, stay: &Stay) -> Service {
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(host.limits().session_idle);
    // Else every answer is kept for a minute, without bound, in case its stream is resumed.
    sessions.session_config.completed_cache_ttl = std::time::Duration::ZERO;
    // Hosts, origins and sizes have been checked, as they are for every route.
    let config = (StreamableHttpServerConfig::default().disable_allowed_hosts())
        .with_max_request_body_bytes(usize::MAX)
        .with_json_response(true)
        .with_cancellation_token(stay.ended.clone());
    let (host, client, parking) = (host.clone(), stay.client.clone(), Arc::<Parking>::default());
    let lookup: Lookup = Arc::new(move |tool| host.client_session(&client, None).ok()?.tool(tool));
    Service::new(
        move || Ok(Server::over_http(parking.clone(), lookup.clone())),
        sessions.into(),
        config,
    )
}

pub async fn serve(
    State(front): State<Shared>,
    visitor: Visitor,
    request: Request,
) -> Result<Response, Problem> {
    let (mut head, body) = request.into_parts();
    let body = front.read(body).await?;
    crate::json::check_count(&body.bytes)
        .map_err(|it| Problem::invalid(format!("the body is refused: {it}")))?;
    let visit = Arc::new(Visit { session: visitor.session.clone(), was_busy: false.into() });
    head.extensions.insert(visit.clone());

    let service = visitor.stay.mcp.get_or_init(|| service(&front.host, &visitor.stay));
    let mut response =
        service.handle(Request::from_parts(head, Full::new(body.bytes.clone()))).await;
    if visit.was_busy.load(Ordering::Relaxed) {
        *response.status_mut() = StatusCode::TOO_MANY_REQUESTS;
        response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
    }
    if response.headers().get(header::CONTENT_TYPE).is_none_or(|it| it != "text/event-stream") {
        return Ok(response.map(Body::new));
    }
    // The request goes on for as long as its stream does.
    let held = (visitor, body);
    Ok(response.map(|stream| Body::new(stream.inspect_frame(move |_| _ = &held))))
}
