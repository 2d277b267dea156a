//! Which headers pass between a browser and a web module, and those that keep its pages in.

use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::uri::Authority;

/// For a module's own use, in either direction.
const OWN_PREFIX: &str = "x-module-";
/// Any other could hold a credential, such as one that a proxy added.
const INWARD: [&str; 11] = [
    "accept",
    "accept-encoding",
    "accept-language",
    "content-encoding",
    "content-type",
    "if-match",
    "if-modified-since",
    "if-none-match",
    "if-range",
    "range",
    "user-agent",
];
/// Any other could reach past the module: a cookie, a report's address, a service worker's scope.
const OUTWARD: [&str; 10] = [
    "accept-ranges",
    "allow",
    "content-disposition",
    "content-encoding",
    "content-language",
    "content-range",
    "content-type",
    "etag",
    "last-modified",
    "retry-after",
];

pub fn inward(headers: &HeaderMap) -> Vec<(String, String)> {
    let passes = |name: &str| INWARD.contains(&name) || name.starts_with(OWN_PREFIX);
    let passed = headers.iter().filter(|(name, _)| passes(name.as_str()));
    passed
        .filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.into())))
        .collect()
}

/// `base` is the module's own path, with no slash at its end.
pub fn outward(headers: Vec<(String, String)>, base: &str) -> HeaderMap {
    let pass = |(name, value): (String, String)| {
        let name = HeaderName::try_from(name).ok()?;
        let value = match name.as_str() {
            "location" => location(&value, base)?,
            name if OUTWARD.contains(&name) || name.starts_with(OWN_PREFIX) => value,
            _ => return None,
        };
        Some((name, HeaderValue::try_from(value).ok().filter(|it| it.len() <= 8192)?))
    };
    headers.into_iter().filter_map(pass).take(100).collect()
}

/// A redirect stays within the module: its path is taken from the module's own root.
fn location(target: &str, base: &str) -> Option<String> {
    let root = url::Url::parse("http://module.invalid/").ok()?;
    let url = root.join(target).ok().filter(|it| it.origin() == root.origin())?;
    Some(format!("{base}{}", &url[url::Position::BeforePath..]))
}

/// The sandbox gives a page an origin of its own, which shares nothing with the console's.
pub fn confine(headers: &mut HeaderMap, authority: &Authority, base: &str) {
    let own = format!("http://{authority}{base}/ https://{authority}{base}/");
    let policy = format!(
        "sandbox allow-scripts allow-forms; default-src {own} data: blob: 'unsafe-inline' \
         'unsafe-eval'; form-action {own}; base-uri {own}; frame-src 'none'; object-src 'none'; \
         frame-ancestors 'self'"
    );
    let closed = HeaderValue::from_static("sandbox; default-src 'none'");
    headers.insert(header::CONTENT_SECURITY_POLICY, policy.try_into().unwrap_or(closed));
    for (name, value) in [
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_DNS_PREFETCH_CONTROL, "off"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "private, no-cache"),
        // A content security policy does not cover WebRTC or prefetching.
        (
            HeaderName::from_static("connection-allowlist"),
            "(response-origin); redirects=allow; webrtc=block",
        ),
        // To a browser, the page's own routes are another origin's.
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "null"),
        (header::ACCESS_CONTROL_ALLOW_METHODS, "*"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "*"),
        (header::ACCESS_CONTROL_EXPOSE_HEADERS, "*"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_redirect_leaves_its_module() {
        for (target, expected) in [
            ("/a?b#c", Some("/m/a?b#c")),
            ("../../api/services", Some("/m/api/services")),
            ("/%2e%2e/x", Some("/m/x")),
            ("/in?next=http://a.test/", Some("/m/in?next=http://a.test/")),
            ("https://a.test/", None),
            ("//a.test/", None),
            ("/\\a.test/", None),
            ("javascript:alert(1)", None),
        ] {
            assert_eq!(location(target, "/m").as_deref(), expected, "{target}");
        }
    }
}
