//! A request that failed, as a status and JSON.

use axum::Json;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::fronts::mcp::tool_result;
use crate::services::{CallError, CallErrorKind, ReloadError, Reply};

pub struct Problem {
    status: StatusCode,
    kind: &'static str,
    message: String,
}

impl Problem {
    pub fn new(status: StatusCode, kind: &'static str, message: impl ToString) -> Self {
        Self { status, kind, message: message.to_string() }
    }

    pub fn invalid(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid", message)
    }

    pub fn unauthorized(message: &str) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthorized", message)
    }

    pub fn forbidden(message: impl ToString) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    pub fn unknown(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, "unknown", format!("there is no such {what}"))
    }

    pub fn wrong_method() -> Self {
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "invalid", "this route takes another method")
    }

    pub fn busy(message: impl ToString) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "busy", message)
    }

    pub fn failed(message: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "failed", message)
    }

    /// For a stranger, who is told nothing that a service or the host said.
    pub fn unexplained(self) -> Self {
        Self { message: self.status.canonical_reason().unwrap_or_default().into(), ..self }
    }

    fn with(self, mut body: serde_json::Value) -> Response {
        body["error"] = json!({ "kind": self.kind, "message": self.message });
        let mut response = (self.status, Json(body)).into_response();
        let mut set =
            |name, value| response.headers_mut().insert(name, HeaderValue::from_static(value));
        match self.kind {
            "busy" => drop(set(header::RETRY_AFTER, "1")),
            "unauthorized" => drop(set(header::WWW_AUTHENTICATE, "Bearer")),
            _ => {}
        }
        // Its body may be unread, and a stranger should not keep a connection.
        if matches!(self.kind, "unauthorized" | "too-large" | "too-slow") {
            set(header::CONNECTION, "close");
        }
        response
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        self.with(json!({}))
    }
}

impl From<&CallError> for Problem {
    fn from(error: &CallError) -> Self {
        let status = match error.kind {
            CallErrorKind::Invalid => StatusCode::BAD_REQUEST,
            CallErrorKind::Denied => StatusCode::FORBIDDEN,
            CallErrorKind::Unknown | CallErrorKind::NotFound => StatusCode::NOT_FOUND,
            CallErrorKind::Cancelled => StatusCode::CONFLICT,
            CallErrorKind::Limit => StatusCode::UNPROCESSABLE_ENTITY,
            CallErrorKind::Busy => StatusCode::TOO_MANY_REQUESTS,
            CallErrorKind::Crashed | CallErrorKind::Failed => StatusCode::INTERNAL_SERVER_ERROR,
            CallErrorKind::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            CallErrorKind::TimedOut => StatusCode::GATEWAY_TIMEOUT,
        };
        Self::new(status, error.kind.as_str(), error)
    }
}

impl From<CallError> for Problem {
    fn from(error: CallError) -> Self {
        Self::from(&error)
    }
}

impl From<ReloadError> for Problem {
    fn from(error: ReloadError) -> Self {
        match error {
            ReloadError::Unknown(_) => Self::new(StatusCode::NOT_FOUND, "unknown", error),
            _ => Self::invalid(error),
        }
    }
}

/// The names in a route's path. axum's own extractor refuses in plain text.
pub struct Named<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Named<T> {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self, Problem> {
        Ok(Self(Path::from_request_parts(request, state).await.map_err(Problem::invalid)?.0))
    }
}

/// A call's outcome as MCP gives it, with a status to match.
pub fn call_response(outcome: Result<Reply, CallError>) -> Response {
    let problem = outcome.as_ref().err().map(Problem::from);
    let mut result = tool_result(outcome);
    result.result_type = None;
    match problem {
        None => Json(result).into_response(),
        Some(problem) => problem.with(json!(result)),
    }
}
