//! Puts secrets into a guest's HTTP request, and takes them out of the response.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use futures::StreamExt;
use http::{HeaderMap, HeaderName, HeaderValue, Response, header};
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;
use wasmtime_wasi_http::{Error, WasiBody};

use super::grant::{Grant, Place};
use super::redact::Redactor;
use crate::capabilities::Tenant;

/// Telegram's tokens have a `:`, which its API wants as it is.
const RESERVED_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

/// Attaches each secret that is to be sent to this URL. Returns what to clean the response with,
/// if its server is one that is ever sent a secret, and so could send one back.
pub fn attach(
    tenant: &Tenant,
    url: &mut Url,
    headers: &mut HeaderMap,
) -> Result<Option<Arc<Redactor>>, String> {
    let asked = url.clone();
    let mut is_confidant = false;
    for secret in &tenant.grants.secrets {
        if !secret.send_to.iter().any(|prefix| prefix.is_for_server(&asked)) {
            continue;
        }
        is_confidant = true;
        let value = tenant.vault.value(&secret.source)?;
        if secret.send_to.iter().any(|prefix| prefix.reach(&asked).is_some())
            && tenant.still(|grants| grants.has_secret(secret))
        {
            place(tenant, secret, &value, url, headers)?;
        }
    }
    if !is_confidant {
        return Ok(None);
    }
    // A secret could not be recognised if it came back compressed, or a few bytes at a time.
    headers.insert(header::ACCEPT_ENCODING, HeaderValue::from_static("identity"));
    headers.remove(header::RANGE);
    Ok(tenant.vault.redactor())
}

fn place(
    tenant: &Tenant,
    secret: &Grant,
    value: &str,
    url: &mut Url,
    headers: &mut HeaderMap,
) -> Result<(), String> {
    let mut set = |name: &HeaderName, text: String| {
        let unfit =
            |_| format!("the secret {} has characters that a header cannot hold", secret.name);
        let mut value = HeaderValue::try_from(text).map_err(unfit)?;
        value.set_sensitive(true);
        headers.insert(name, value);
        Ok(())
    };
    match &secret.place {
        Place::Header(name, prefix) => return set(name, format!("{prefix}{value}")),
        Place::Basic(user) => {
            let credentials = BASE64_STANDARD.encode(format!("{user}:{value}"));
            tenant.vault.remember(credentials.trim_end_matches('='));
            return set(&header::AUTHORIZATION, format!("Basic {credentials}"));
        }
        Place::Query(name) => {
            // The guest's other parameters stay exactly as it spelled them.
            let is_other = |pair: &&str| {
                url::form_urlencoded::parse(pair.as_bytes()).any(|(key, _)| key != *name)
            };
            let others: Vec<_> =
                url.query().unwrap_or_default().split('&').filter(is_other).collect();
            url.set_query(Some(&others.join("&")));
            url.query_pairs_mut().append_pair(name, value);
        }
        Place::Path(prefix) => {
            let value = utf8_percent_encode(value, RESERVED_IN_A_PATH).to_string();
            url.set_path(&format!("{prefix}{value}{}", url.path()));
        }
    }
    Ok(())
}

/// Fails for a response that cannot be searched.
pub fn clean(
    response: Response<WasiBody>,
    redactor: Arc<Redactor>,
) -> Result<Response<WasiBody>, String> {
    let (mut head, body) = response.into_parts();
    let has_other = |name, plain: &str| {
        head.headers
            .get_all(name)
            .iter()
            .any(|it| !it.as_bytes().eq_ignore_ascii_case(plain.as_bytes()))
    };
    if has_other(header::CONTENT_ENCODING, "identity")
        || has_other(header::TRANSFER_ENCODING, "chunked")
    {
        return Err("the server was sent a secret, and its response is compressed, so the secret \
                    could not be taken out of it"
            .into());
    }
    for value in head.headers.values_mut() {
        let mut bytes = value.as_bytes().to_vec();
        redactor.bytes(&mut bytes);
        *value = HeaderValue::from_bytes(&bytes).map_err(|error| error.to_string())?;
    }
    if !http_body::Body::is_end_stream(&body) {
        head.headers.remove(header::CONTENT_LENGTH);
    }

    // Trailers are dropped. `None` marks the end, when what was held back is let through.
    let pieces = body.into_data_stream().map(Some).chain(futures::stream::iter([None]));
    let mut held = Vec::new();
    let frames = pieces.map(move |piece: Option<Result<Bytes, Error>>| {
        let passed = match piece {
            Some(piece) => {
                let piece = piece.inspect_err(|_| held.clear())?;
                redactor.feed(&mut held, &piece, false)
            }
            None => redactor.feed(&mut held, b"", true),
        };
        Ok(Frame::data(Bytes::from(passed)))
    });
    let is_something = |frame: &Result<Frame<Bytes>, Error>| {
        std::future::ready(!matches!(frame, Ok(it) if it.data_ref().is_some_and(Bytes::is_empty)))
    };
    Ok(Response::from_parts(head, StreamBody::new(frames.filter(is_something)).boxed_unsync()))
}
