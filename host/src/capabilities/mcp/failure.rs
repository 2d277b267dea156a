//! Reads rmcp's errors: what to tell the caller, and whether the request can have run.

use std::io;

use humantime::format_duration;
use rmcp::model::ErrorCode;
use rmcp::service::ServiceError;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;

use super::grant::{Grant, Transport};
use crate::capabilities::program::Child;
use crate::contract::ErrorKind;
use crate::text;

type HttpError = StreamableHttpError<reqwest::Error>;

fn http_error(error: &DynamicTransportError) -> Option<&HttpError> {
    error.error.downcast_ref()
}

/// rmcp gives most statuses only as text.
fn status(error: &DynamicTransportError) -> Option<u16> {
    match http_error(error)? {
        HttpError::UnexpectedServerResponse(it) => it.strip_prefix("HTTP ")?.get(..3)?.parse().ok(),
        HttpError::HttpStatus(it) => Some(it.status),
        HttpError::AuthRequired(_) => Some(401),
        HttpError::InsufficientScope(_) => Some(403),
        _ => None,
    }
}

pub fn is_bad_request(error: &DynamicTransportError) -> bool {
    status(error).is_some_and(|status| matches!(status, 400 | 404 | 405 | 422))
}

/// Whether the request is known not to have reached the upstream.
pub fn was_never_sent(error: &ServiceError) -> bool {
    let ServiceError::TransportSend(error) = error else { return false };
    match http_error(error) {
        Some(HttpError::Client(error)) => error.is_connect(),
        Some(_) => false,
        // The line's end never got into the pipe.
        None => error.error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe),
    }
}

/// Whether this could be a restarted server refusing a session with 400, as many do, not 404.
pub fn may_be_lost_session(error: &ServiceError) -> bool {
    match error {
        // rmcp hides the status when the body is a JSON-RPC error, so its words must say so.
        ServiceError::McpError(it) => {
            let words = it.message.to_lowercase();
            matches!(it.code.0, -32000 | -32001 | -32600)
                && ["session id", "session-id", "sessionid", "session not found", "not initialized"]
                    .iter()
                    .any(|it| words.contains(it))
        }
        ServiceError::TransportSend(error) => status(error) == Some(400),
        _ => false,
    }
}

pub async fn of_request(
    error: &ServiceError,
    grant: &Grant,
    child: Option<&Child>,
) -> (ErrorKind, String) {
    let doubt = if was_never_sent(error) { "" } else { ", and the request may have run" };
    match error {
        ServiceError::McpError(error) => {
            let kind = match error.code {
                ErrorCode::INVALID_PARAMS => ErrorKind::Invalid,
                ErrorCode::METHOD_NOT_FOUND | ErrorCode::RESOURCE_NOT_FOUND => ErrorKind::NotFound,
                _ => ErrorKind::Failed,
            };
            (kind, format!("{} (error {})", error.message, error.code.0))
        }
        ServiceError::TransportSend(error) if child.is_none() => {
            let doubt = if status(error).is_some_and(|it| it < 500) { "" } else { doubt };
            (ErrorKind::Unavailable, format!("{}{doubt}", of_transport(error, grant)))
        }
        ServiceError::TransportSend(_) | ServiceError::TransportClosed => {
            (ErrorKind::Unavailable, quoting(format!("{}{doubt}", ending(child).await), child))
        }
        ServiceError::ResponseTooLarge { max_line_length } => {
            let size = bytesize::ByteSize(*max_line_length as u64);
            (
                ErrorKind::Failed,
                format!(
                    "the request ran, but its answer is larger than {size}; raise `limits.result`"
                ),
            )
        }
        ServiceError::UnexpectedResponse => (
            ErrorKind::Failed,
            "the request ran, but its answer is not a result that MCP defines".into(),
        ),
        other => (ErrorKind::Failed, other.to_string()),
    }
}

pub fn of_transport(error: &DynamicTransportError, grant: &Grant) -> String {
    let Transport::Http(endpoint) = &grant.transport else { return text::root_cause(error) };
    let url = endpoint.shown();
    match (http_error(error), status(error)) {
        (_, Some(status @ (401 | 403))) => {
            format!("{url} answered {status}; {}", endpoint.credentials_fix())
        }
        (Some(HttpError::Client(error)), _) => {
            format!("cannot reach {url}: {}", text::root_cause(error))
        }
        (Some(HttpError::UnexpectedServerResponse(answer)), Some(_)) => {
            format!("{url} answered {answer}")
        }
        // rmcp quotes the start of the body, which may end in the middle of a secret.
        (Some(HttpError::UnexpectedServerResponse(_)), None) => {
            format!("{url} gave an answer that is not MCP")
        }
        _ => format!("{url}: {}", text::root_cause(error)),
    }
}

pub async fn ending(child: Option<&Child>) -> String {
    match child {
        Some(child) if let Some(ending) = child.ending().await => format!("its program {ending}"),
        _ => "the connection closed".into(),
    }
}

pub fn silence(what: &str, grant: &Grant) -> String {
    let timeout = format_duration(grant.timeout);
    format!("it did not answer {what} within {timeout}; its `timeout` sets how long to wait")
}

/// Adds the end of the program's standard error, which usually says what went wrong.
pub fn quoting(message: String, child: Option<&Child>) -> String {
    match child.map(Child::last_words).filter(|words| !words.is_empty()) {
        Some(words) => format!("{message}. Its last output was:\n{words}"),
        None => message,
    }
}
