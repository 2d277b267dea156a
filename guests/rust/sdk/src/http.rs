//! A blocking HTTP call to a host that the binding was granted. Redirects are not followed.

use std::borrow::Cow;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::imports::http as host;
use crate::wit::paddock::service::http as wit;
use crate::{Error, Result};

/// How much of a refusal's body an error quotes.
const QUOTED_CHARACTERS: usize = 300;

/// A request that has not been sent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "a request does nothing until `send`"]
#[non_exhaustive]
pub struct Request {
    /// Such as `GET`.
    pub method: String,
    /// Absolute, and already percent-encoded.
    pub url: String,
    /// Names in lower case, and values. A name may repeat.
    pub headers: Vec<(String, String)>,
    /// The body, which may be empty.
    pub body: Vec<u8>,
    /// How long the whole exchange may take.
    pub timeout: Option<Duration>,
}

/// A whole response, of any status.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    /// The status code.
    pub status: u16,
    /// Names and values. A name may repeat.
    pub headers: Vec<(String, String)>,
    /// The body, as it was sent.
    pub body: Vec<u8>,
}

/// Starts a `GET` request.
pub fn get(url: impl Into<String>) -> Request {
    Request::new("GET", url)
}

/// Starts a `POST` request.
pub fn post(url: impl Into<String>) -> Request {
    Request::new("POST", url)
}

impl Request {
    /// Starts a request. The URL is absolute, and already percent-encoded.
    pub fn new(method: &str, url: impl Into<String>) -> Self {
        let method = method.to_ascii_uppercase();
        Self { method, url: url.into(), headers: Vec::new(), body: Vec::new(), timeout: None }
    }

    /// Adds a header.
    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.to_ascii_lowercase(), value.into()));
        self
    }

    /// Sets the body.
    pub fn body(mut self, body: impl Into<Vec<u8>>) -> Self {
        self.body = body.into();
        self
    }

    /// Sets a JSON body, and its content type unless one is set.
    pub fn json(mut self, value: &impl Serialize) -> Result<Self> {
        if !self.headers.iter().any(|(name, _)| name == "content-type") {
            self = self.header("content-type", "application/json");
        }
        Ok(self.body(serde_json::to_vec(value)?))
    }

    /// Limits the whole exchange. Without this, only the call's deadline does.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Sends the request and waits for the whole response.
    pub fn send(self) -> Result<Response> {
        let Self { method, url, headers, body, timeout } = self;
        let timeout_ms = timeout.map(whole_milliseconds);
        let request = wit::Request { method, url, headers, body, timeout_ms, extra: None };
        let wit::Response { status, headers, body, .. } =
            host::send(&request).map_err(Error::from_wit)?;
        Ok(Response { status, headers, body })
    }
}

impl Response {
    /// A response with no headers, such as a test gives to the fake host.
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: Vec::new(), body: body.into() }
    }

    /// The first header of this name, in any letter case.
    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }

    /// The body as text, with bytes that are not UTF-8 replaced.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.body)
    }

    /// Parses the body.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(|error| {
            Error::failed(format!("the response is not the expected JSON: {error}"))
        })
    }

    /// Turns any status but 2xx into an error that quotes the start of the body.
    pub fn success(self) -> Result<Self> {
        if (200..300).contains(&self.status) {
            return Ok(self);
        }
        let quoted: String = self.text().chars().take(QUOTED_CHARACTERS).collect();
        Err(Error::failed(format!("the server answered {}: {quoted}", self.status)))
    }
}

pub(crate) fn header<'a>(headers: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let found = headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
    found.map(|(_, value)| value.as_str())
}

/// Rounds up, so that a short time does not become none.
pub(crate) fn whole_milliseconds(duration: Duration) -> u32 {
    duration.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u32::MAX)
}
