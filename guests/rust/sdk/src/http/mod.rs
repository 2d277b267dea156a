//! A blocking HTTP call to a host that the binding was granted. Redirects are not followed.

mod failure;
mod wasi;

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// How much of a refusal's body an error quotes.
const QUOTED_CHARACTERS: usize = 300;

/// A request that has not been sent.
#[derive(Clone, Debug)]
#[must_use = "a request does nothing until `send`"]
pub struct Request {
    method: String,
    url: String,
    headers: Vec<(String, Vec<u8>)>,
    body: Vec<u8>,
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
        Self { method, url: url.into(), headers: Vec::new(), body: Vec::new() }
    }

    /// Adds a header.
    pub fn header(mut self, name: &str, value: impl Into<Vec<u8>>) -> Self {
        self.headers.push((name.to_ascii_lowercase(), value.into()));
        self
    }

    /// Sets the body.
    pub fn body(mut self, body: impl Into<Vec<u8>>) -> Self {
        self.body = body.into();
        self
    }

    /// Sets a JSON body, and its content type unless one is set.
    pub fn json(self, value: &impl Serialize) -> Result<Self> {
        Ok(self.default_header("content-type", "application/json").body(serde_json::to_vec(value)?))
    }

    /// Sends the request and waits for the whole response.
    pub fn send(mut self) -> Result<Response> {
        if !self.body.is_empty() || matches!(self.method.as_str(), "POST" | "PUT" | "PATCH") {
            let length = self.body.len().to_string();
            self = self.default_header("content-length", &length);
        }
        let target = Target::parse(&self.url)?;
        // The path and query stay out of the message, since they can hold a token.
        wasi::exchange(&self, &target).map_err(|error| {
            error.context(format_args!("{} {}://{}", self.method, target.scheme, target.authority))
        })
    }

    fn default_header(self, name: &str, value: &str) -> Self {
        if self.headers.iter().any(|(set, _)| set == name) {
            self
        } else {
            self.header(name, value)
        }
    }
}

impl Response {
    /// The first header of this name, in any letter case.
    pub fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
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

/// A URL cut into the parts that WASI takes. The host checks each of them.
#[derive(Debug, PartialEq)]
struct Target<'url> {
    scheme: String,
    authority: &'url str,
    path_and_query: String,
}

impl<'url> Target<'url> {
    fn parse(url: &'url str) -> Result<Self> {
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        let scheme = scheme.to_ascii_lowercase();
        if scheme != "http" && scheme != "https" {
            return Err(Error::invalid("a URL must start with http:// or https://"));
        }
        let rest = rest.split_once('#').map_or(rest, |(sent, _fragment)| sent);
        let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        if authority.contains('@') {
            return Err(Error::invalid(
                "send credentials in an `authorization` header, not the URL",
            ));
        }
        let path_and_query = format!("/{}", path.strip_prefix('/').unwrap_or(path));
        Ok(Self { scheme, authority, path_and_query })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_cut_into_its_parts() {
        for (url, authority, path) in [
            ("HTTP://example.com", "example.com", "/"),
            ("http://example.com?a=/b#c", "example.com", "/?a=/b"),
            ("http://[::1]:80//a@b?c", "[::1]:80", "//a@b?c"),
        ] {
            let expected = Target { scheme: "http".into(), authority, path_and_query: path.into() };
            assert_eq!(Target::parse(url), Ok(expected));
        }
    }

    #[test]
    fn a_refused_url_is_not_quoted() {
        for url in ["hunter2", "ftp://hunter2/", "https://me:hunter2@example.com/"] {
            assert!(!Target::parse(url).unwrap_err().message.contains("hunter2"));
        }
    }
}
