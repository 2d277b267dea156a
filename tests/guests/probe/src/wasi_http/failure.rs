//! Says in words why an HTTP request failed.

use wasip2::http::types::{ErrorCode as Code, http_error_code};
use wasip2::io::streams::StreamError;

use paddock_sdk::Error;
use paddock_sdk::ErrorKind::{Denied, Failed, Invalid, TimedOut, Unavailable};

pub fn from_code(code: Code) -> Error {
    let (kind, message) = match code {
        Code::HttpRequestDenied => (Denied, "denied: the binding's `http` list does not grant it"),
        Code::DestinationIpProhibited => {
            (Denied, "denied: the binding may not reach the address that the name resolves to")
        }
        Code::DnsError(_) | Code::DestinationNotFound => (Unavailable, "the name did not resolve"),
        Code::ConnectionRefused => (Unavailable, "the connection was refused"),
        Code::DestinationUnavailable | Code::DestinationIpUnroutable => {
            (Unavailable, "the server cannot be reached")
        }
        Code::ConnectionLimitReached => (Unavailable, "too many connections are open"),
        Code::TlsCertificateError => (Unavailable, "the server's certificate is not trusted"),
        Code::TlsProtocolError | Code::TlsAlertReceived(_) => {
            (Unavailable, "the TLS handshake failed")
        }
        Code::DnsTimeout | Code::ConnectionTimeout => (TimedOut, "connecting took too long"),
        Code::ConnectionReadTimeout | Code::ConnectionWriteTimeout | Code::HttpResponseTimeout => {
            (TimedOut, "the server did not answer in time")
        }
        Code::ConnectionTerminated | Code::HttpResponseIncomplete => {
            (Failed, "the connection ended before the response did")
        }
        Code::HttpProtocolError => (Failed, "the response is not valid HTTP"),
        Code::HttpRequestUriInvalid | Code::HttpRequestUriTooLong => {
            (Invalid, "the URL is malformed or too long")
        }
        Code::InternalError(Some(message)) => return Error::failed(message),
        rare => return Error::failed(format!("the request failed with {rare:?}")),
    };
    Error::new(kind, message)
}

pub fn from_stream(error: StreamError) -> Error {
    match error {
        StreamError::Closed => from_code(Code::ConnectionTerminated),
        StreamError::LastOperationFailed(cause) => http_error_code(&cause)
            .map_or_else(|| Error::failed(cause.to_debug_string()), from_code),
    }
}
