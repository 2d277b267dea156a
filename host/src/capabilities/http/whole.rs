//! The `http` import: a whole exchange in one call, so that no SDK has to drive `wasi:http`.

use std::time::Duration;

use http::{HeaderName, HeaderValue, Method, header};
use http_body_util::{BodyExt, Full};
use url::Url;
use wasmtime_wasi_http::{DEFAULT_FORBIDDEN_HEADERS, Error as Code, RequestOptions, WasiBody};

use super::Sender;
use crate::capabilities::Exceeded;
use crate::contract::Error;
use crate::contract::ErrorKind::{Cancelled, Denied, Failed, Invalid, TimedOut, Unavailable};
use crate::contract::http::{Host, Request, Response};
use crate::text;

const LARGEST_HEAD: usize = 128 << 10;

impl Host for Sender {
    async fn send(&mut self, request: Request) -> Result<Response, Error> {
        let url = parse_url(&request.url)?;
        // The path and query stay out of the message, since they can hold a token.
        let subject =
            format!("{} {}", text::clip(&request.method, 20), url.origin().ascii_serialization());
        let patience = request.timeout_ms.map(|ms| Duration::from_millis(ms.into()));
        let exchange = self.clone().exchange(request, url);
        let exchange = tokio::time::timeout(patience.unwrap_or(Duration::MAX), exchange);
        let outcome = match self.call.unless_cancelled(exchange).await {
            Some(Ok(outcome)) => outcome,
            Some(Err(_)) => Err(describe(Code::HttpResponseTimeout)),
            None => Err(Error::new(Cancelled, "the call was cancelled")),
        };
        outcome.map_err(|it| Error { message: format!("{subject}: {}", it.message), ..it })
    }
}

impl Sender {
    async fn exchange(self, request: Request, url: Url) -> Result<Response, Error> {
        let largest = self.call.tenant.limits.result;
        self.call.conduct(|it| it.used_network = true);
        let response = self.send(build(request, &url)?, RequestOptions::default()).await;
        let response = Response::collect(response.map_err(describe)?, largest).await?;
        Exceeded::check_size("result", response.body.len(), largest)
            .map_err(|it| Error::new(Failed, format!("the response is too large: {it}")))?;
        Ok(response)
    }
}

impl Response {
    /// It stops reading once the body is larger than `largest`, which the caller then refuses.
    pub async fn collect(
        response: http::Response<WasiBody>,
        largest: usize,
    ) -> Result<Self, Error> {
        let ((head, mut pieces), mut body) = (response.into_parts(), Vec::new());
        while body.len() <= largest
            && let Some(frame) = pieces.frame().await
        {
            body.extend_from_slice(frame.map_err(describe)?.data_ref().map_or(&[], |it| it));
        }
        let headers = head.headers.iter().filter(|it| !DEFAULT_FORBIDDEN_HEADERS.contains(it.0));
        let headers = headers.map(|(name, value)| {
            (name.to_string(), String::from_utf8_lossy(value.as_ref()).into())
        });
        Ok(Self { status: head.status.as_u16(), headers: headers.collect(), body, extra: None })
    }
}

fn parse_url(typed: &str) -> Result<Url, Error> {
    let url = Url::parse(typed).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
    let mut url = url.ok_or_else(|| {
        Error::new(Invalid, "a URL must be well formed, and start with http:// or https://")
    })?;
    if !url.username().is_empty() || url.password().is_some() {
        let fix = "send credentials in an `authorization` header, not the URL";
        return Err(Error::new(Invalid, fix));
    }
    url.set_fragment(None);
    Ok(url)
}

fn build(request: Request, url: &Url) -> Result<http::Request<WasiBody>, Error> {
    let Request { method, headers, body, .. } = request;
    let malformed = |part: &str| Error::new(Invalid, format!("{part} is malformed or too long"));
    let head_size: usize = headers.iter().map(|(name, value)| name.len() + value.len() + 32).sum();
    if head_size + method.len() > LARGEST_HEAD {
        return Err(Error::new(Invalid, "the headers are larger than 128 KiB"));
    }

    let length = body.len();
    let body = Full::from(body).map_err(|never| match never {}).boxed_unsync();
    let mut built = http::Request::new(body);
    *built.uri_mut() = url.as_str().parse().map_err(|_| malformed("the URL"))?;
    *built.method_mut() = method.to_uppercase().parse().map_err(|_| malformed("the method"))?;
    for (name, value) in headers {
        let parsed = HeaderName::try_from(&name).ok().zip(HeaderValue::try_from(value).ok());
        let (name, value) =
            parsed.ok_or_else(|| malformed(&format!("the header `{}`", text::clip(&name, 64))))?;
        if DEFAULT_FORBIDDEN_HEADERS.contains(&name) {
            return Err(Error::new(Denied, format!("a guest may not set `{name}`")));
        }
        built.headers_mut().append(name, value);
    }
    built.headers_mut().remove(header::CONTENT_LENGTH);
    if length > 0 || [Method::POST, Method::PUT, Method::PATCH].contains(built.method()) {
        built.headers_mut().insert(header::CONTENT_LENGTH, length.into());
    }
    Ok(built)
}

fn describe(code: Code) -> Error {
    let (kind, message) = match code {
        Code::HttpRequestDenied => (Denied, "denied: the binding's `http` list does not grant it"),
        Code::DestinationIpProhibited => {
            (Denied, "denied: the binding may not reach the address that the name resolves to")
        }
        Code::DnsError { .. } => (Unavailable, "the name did not resolve"),
        Code::ConnectionRefused => (Unavailable, "the connection was refused"),
        Code::DestinationIpUnroutable => (Unavailable, "the server cannot be reached"),
        Code::TlsCertificateError => (Unavailable, "the server's certificate is not trusted"),
        Code::TlsProtocolError => (Unavailable, "the TLS handshake failed"),
        Code::ConnectionTimeout => (TimedOut, "connecting took too long"),
        Code::HttpResponseTimeout => (TimedOut, "the server did not answer in time"),
        Code::ConnectionTerminated | Code::HttpResponseIncomplete => {
            (Failed, "the connection ended before the response did")
        }
        Code::HttpRequestMethodInvalid => (Invalid, "a guest may not use this method"),
        Code::InternalError(Some(message)) => return Error::new(Failed, message),
        rare => return Error::new(Failed, format!("the request failed with {rare:?}")),
    };
    Error::new(kind, message)
}
