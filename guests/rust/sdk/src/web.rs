//! What the hook `web` takes and returns: one request for the pages of the binding.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use crate::http::Response;
use crate::{Error, Result, http};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// A whole request, from a browser or a program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// Such as `GET`.
    pub method: String,
    /// The path and query below the module's root, still percent-encoded: `/a?b=c`.
    pub url: String,
    /// Names in lower case, and values. The host has dropped any that could hold a credential.
    pub headers: Vec<(String, String)>,
    /// The body, which may be empty.
    pub body: Vec<u8>,
}

impl Request {
    /// The path, decoded. It starts with `/`, and may hold `..`.
    pub fn path(&self) -> Cow<'_, str> {
        decode(self.url.split_once('?').map_or(&self.url, |(path, _query)| path))
    }

    /// The first value of this name in the query.
    pub fn query(&self, name: &str) -> Option<Cow<'_, str>> {
        field(self.url.split_once('?')?.1.as_bytes(), name)
    }

    /// The first value of this name in a posted form. A browser sends each line break as CRLF.
    pub fn form(&self, name: &str) -> Option<Cow<'_, str>> {
        field(&self.body, name)
    }

    /// The first header of this name, in any letter case.
    pub fn header(&self, name: &str) -> Option<&str> {
        http::header(&self.headers, name)
    }

    /// Parses the body.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body)
            .map_err(|error| Error::invalid(format!("the body is not the expected JSON: {error}")))
    }
}

/// For tests, which build one with [`http::get`] or [`http::post`].
impl From<http::Request> for Request {
    fn from(http::Request { method, url, headers, body, .. }: http::Request) -> Self {
        Self { method, url, headers, body }
    }
}

impl Response {
    /// A 200 with a body of this content type.
    pub fn of_type(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self::new(200, body).with_header("content-type", content_type)
    }

    /// A 200 with a page. Its links must be relative, and others' text must pass through [`escape`].
    pub fn of_html(page: impl Into<String>) -> Self {
        Self::of_type("text/html; charset=utf-8", page.into())
    }

    /// A 200 with JSON.
    pub fn of_json(value: &impl Serialize) -> Result<Self> {
        Ok(Self::of_type("application/json", serde_json::to_vec(value)?))
    }

    /// A 303 to a percent-encoded path, which the host takes from the module's root.
    pub fn redirect(path: impl Into<String>) -> Self {
        Self::new(303, []).with_header("location", path)
    }

    /// Sets the status.
    #[must_use]
    pub fn with_status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// Adds a header.
    #[must_use]
    pub fn with_header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.to_ascii_lowercase(), value.into()));
        self
    }
}

/// Makes text safe between HTML tags, and within a quoted attribute.
pub fn escape(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.iter().fold(text.into(), |text, (sign, entity)| text.replace(*sign, entity))
}

/// Percent-encodes one segment of a path, or one value of a query.
pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// Undoes percent-encoding, and replaces bytes that are not UTF-8.
pub fn decode(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

fn field<'a>(encoded: &'a [u8], name: &str) -> Option<Cow<'a, str>> {
    form_urlencoded::parse(encoded).find_map(|(key, value)| (key == name).then_some(value))
}
