//! Turns a response into a method's result, or its error.

use std::collections::BTreeMap;

use paddock_sdk::http::Response;
use paddock_sdk::serde::Serialize;
use paddock_sdk::serde_json::value::RawValue;
use paddock_sdk::serde_json::{self, json};
use paddock_sdk::{Content, Error, ErrorKind, Output, Result};

use crate::route::Route;
use crate::{json, text};

/// Under what the host takes from a guest. JSON with more is given as text.
const MOST_VALUES: usize = 900_000;
const QUOTED_CHARACTERS: usize = 2000;
/// What an agent needs to go on, whether the document names them or not.
const USEFUL_HEADERS: [&str; 4] = ["etag", "link", "location", "retry-after"];

#[derive(Serialize)]
#[serde(crate = "paddock_sdk::serde")]
struct Answer<'a> {
    status: u16,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    headers: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
}

pub fn read(route: &Route, response: Response) -> Result<Output> {
    let headers = shown_headers(route, &response);
    let mut answer = Answer { status: response.status, headers, body: None, text: None };
    if !(200..300).contains(&response.status) {
        return Err(failure(route, &response, &answer));
    }
    if response.body.is_empty() {
        return Output::data(&answer);
    }
    let kind = text::essence(response.header("content-type").unwrap_or_default());
    let is_media =
        ["image/", "audio/"].iter().any(|it| kind.starts_with(it) && !kind.contains('+'));
    match str::from_utf8(&response.body).map(text::without_bom) {
        Ok(body) if !is_media && !body.contains('\0') => {
            // Servers often mislabel JSON, but the plain text `42` is not a number.
            let may_be_json = text::is_json(&kind) || body.trim_start().starts_with(['{', '[']);
            if may_be_json && json::check(body, MOST_VALUES).is_ok() {
                answer.body = Some(serde_json::from_str(body)?);
            } else {
                answer.text = Some(body);
            }
            Output::data(&answer)
        }
        _ => Ok(with_bytes(Output::data(&answer)?, &kind, response.body)),
    }
}

fn with_bytes(mut output: Output, kind: &str, bytes: Vec<u8>) -> Output {
    let bytes = match kind.split_once('/') {
        Some(("image", _)) => Content::image(kind, bytes),
        Some(("audio", _)) => Content::audio(kind, bytes),
        Some(_) => Content::blob_resource("jsonws:answer", kind, bytes),
        None => Content::blob_resource("jsonws:answer", "application/octet-stream", bytes),
    };
    output.content = vec![Content::text(output.structured.clone().unwrap_or_default()), bytes];
    output
}

fn shown_headers(route: &Route, response: &Response) -> BTreeMap<String, String> {
    let mut shown = BTreeMap::<String, String>::new();
    for (name, value) in &response.headers {
        let is_wanted =
            USEFUL_HEADERS.contains(&name.as_str()) || route.answer_headers.contains(name);
        // A cookie is a credential.
        if is_wanted && name != "set-cookie" {
            let all = shown.entry(name.clone()).or_default();
            *all = text::join([Some(all.as_str()), Some(value)], ", ");
        }
    }
    shown
}

fn failure(route: &Route, response: &Response, answer: &Answer<'_>) -> Error {
    let status = response.status;
    let kind = match status {
        400 | 422 => ErrorKind::Invalid,
        404 | 410 => ErrorKind::NotFound,
        429 | 503 => ErrorKind::Unavailable,
        408 | 504 => ErrorKind::TimedOut,
        _ => ErrorKind::Failed,
    };
    let header = |name| response.header(name).map(|it| text::clip(it, 300));
    let note = match (status, header("location"), header("retry-after")) {
        (300..=399, Some(to), _) => format!(" (a redirect to {to}, which is not followed)"),
        (401, ..) => " (the binding's token is missing or was refused)".into(),
        (.., Some(wait)) => format!(" (Retry-After: {wait})"),
        _ => String::new(),
    };
    let start = format!("{} {} answered {status}{note}", route.verb, route.path);
    let quoted = text::clip(&response.text(), QUOTED_CHARACTERS);
    let mut error = Error::new(kind, text::join([Some(start.as_str()), Some(&quoted)], ": "));
    error.details = Some(json!({ "structured": answer }).to_string());
    error
}
