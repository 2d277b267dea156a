//! Keeps other sites' pages out, whether they call across origins or rebind a name to this host.

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use axum::middleware::Next;
use axum::response::Response;

use super::{Front, Problem, Shared};
use crate::text;

const ONLY_OWN_PAGES: &str = "only this host's own pages may call it from a browser";

pub async fn guard(
    State(front): State<Shared>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let authority = front.authority(request.uri(), request.headers())?;
    front.check_origin(&authority, request.headers())?;
    // A navigation has no `Origin`, and under `--no-auth` it needs no token either.
    let is_from_elsewhere = request
        .headers()
        .get("sec-fetch-site")
        .is_some_and(|it| it != "same-origin" && it != "none");
    if is_from_elsewhere && request.uri().path() != "/" {
        return Err(Problem::forbidden(ONLY_OWN_PAGES));
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    Ok(response)
}

impl Front {
    /// What the request calls this host. An address cannot be rebound, so any will do.
    pub(super) fn authority(&self, uri: &Uri, headers: &HeaderMap) -> Result<Authority, Problem> {
        let named = headers.get(header::HOST).map(|it| Authority::try_from(it.as_bytes()).ok());
        let authority = named.unwrap_or_else(|| uri.authority().cloned());
        // It goes into a content security policy, so it must be a host and a port and no more.
        let is_plain = |it: &Authority| {
            it.as_str().chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c))
        };
        let authority = authority
            .filter(is_plain)
            .ok_or_else(|| Problem::invalid("`Host` is missing or malformed"))?;
        let name = authority.host();
        let is_address = name.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok();
        if is_address || name.eq_ignore_ascii_case("localhost") || self.host.is_known_as(name) {
            return Ok(authority);
        }
        let name = text::json(&text::clip(name, 253));
        Err(Problem::forbidden(format!(
            "this host is not known by that name; to allow it, set under [http]: hosts = [{name}]"
        )))
    }

    pub(super) fn check_origin(
        &self,
        authority: &Authority,
        headers: &HeaderMap,
    ) -> Result<(), Problem> {
        let Some(origin) = headers.get(header::ORIGIN) else { return Ok(()) };
        let origin = Uri::try_from(origin.as_bytes()).ok().filter(|it| it.scheme().is_some());
        match origin.as_ref().and_then(Uri::authority) == Some(authority) {
            true => Ok(()),
            false => Err(Problem::forbidden(ONLY_OWN_PAGES)),
        }
    }
}
