//! The console's files, which are inside the binary. They hold no data, and so need no token.

use axum::extract::{OriginalUri, Path};
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use rust_embed::Embed;

use super::Problem;

/// `frame-src` is what keeps a web module's page from navigating its frame to another site.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data:; media-src data:; connect-src 'self'; frame-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

#[derive(Embed)]
#[folder = "console"]
struct Files;

pub async fn index(OriginalUri(uri): OriginalUri) -> Result<Response, Problem> {
    // Its links are relative, so under a prefix it needs the slash.
    match uri.path().rsplit('/').next().filter(|last| !last.is_empty()) {
        Some(last) => Ok(Redirect::temporary(&format!("./{last}/")).into_response()),
        None => file(Path("index.html".into())).await,
    }
}

pub async fn file(Path(name): Path<String>) -> Result<Response, Problem> {
    let file = Files::get(&name).ok_or_else(|| Problem::unknown("file"))?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return Err(Problem::unknown("file")),
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    Ok((headers, file.data).into_response())
}
