//! `/web-modules/<Binding>/`: a service's own pages, which are a stranger's code.

mod headers;
mod public;
mod tickets;

use axum::Json;
use axum::body::Body;
use axum::extract::{FromRequestParts, OriginalUri, Request, State};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use serde_json::{Value, json};

pub use self::tickets::Tickets;
use super::access::{Visitor, bearer};
use super::body::Whole;
use super::problem::{Named, call_response};
use super::{Problem, Shared};
use crate::{config, contract};

const ROOT: &str = "/web-modules/";
/// Below this the host answers, with a call to one of the binding's tools.
const CALLS: &str = "/_call/";

pub async fn link(
    State(front): State<Shared>,
    visitor: Visitor,
    Named(binding): Named<String>,
) -> Result<Json<Value>, Problem> {
    visitor.session.check_module(&binding).await?;
    let ticket = front.tickets.issue(&visitor, &binding);
    Ok(Json(json!({ "path": format!("{}{binding}/~{ticket}/", &ROOT[1..]) })))
}

/// The parts of `<mount>/web-modules/<binding>[/~<ticket>]<path>`.
struct Address {
    mount: String,
    binding: String,
    ticket: Option<String>,
    /// All before `path`.
    base: String,
    path: String,
}

impl Address {
    fn of(own: &str, whole: &str) -> Option<Self> {
        let cut = |text: &'_ str| text.find('/').unwrap_or(text.len());
        let rest = own.strip_prefix(ROOT)?;
        let (binding, rest) = rest.split_at(cut(rest));
        let (ticket, path) = rest.strip_prefix("/~").map(|it| it.split_at(cut(it))).unzip();
        let path = path.unwrap_or(rest);
        // These two go into a content security policy.
        let is_plain = config::is_name(binding) && ticket.is_none_or(config::is_key);
        is_plain.then_some(Self {
            mount: whole.strip_suffix(own)?.into(),
            binding: binding.into(),
            ticket: ticket.map(Into::into),
            base: whole.strip_suffix(path)?.into(),
            path: path.into(),
        })
    }
}

pub async fn serve(
    State(front): State<Shared>,
    OriginalUri(whole): OriginalUri,
    request: Request,
) -> Result<Response, Problem> {
    let (mut head, body) = request.into_parts();
    let authority = front.authority(&head.uri, &head.headers)?;
    let address =
        Address::of(head.uri.path(), whole.path()).ok_or_else(|| Problem::unknown("web module"))?;
    let is_anonymous = address.ticket.is_none() && bearer(&head.headers).is_none();
    let is_open = is_anonymous && !address.path.starts_with(CALLS);
    let mut response = if is_open
        && let Some(tenant) = front.host.public_tenant(&address.binding, &address.path)
    {
        let checked = front.check_origin(&authority, &head.headers);
        async {
            checked?;
            public::answer(&front, &tenant, head, body, &address).await
        }
        .await
        .into_response()
    } else if is_opened_by_a_person(&head, &address) {
        // Only in the console's frame can a page be kept from sending the browser elsewhere.
        Redirect::to(&format!("{}/#/pages/{}", address.mount, address.binding)).into_response()
    } else if head.method == Method::OPTIONS
        && head.headers.contains_key(header::ACCESS_CONTROL_REQUEST_METHOD)
    {
        StatusCode::NO_CONTENT.into_response()
    } else {
        let admitted = admit(&front, &mut head, &address, &authority).await;
        async { answer(&front, admitted?, head, body, &address).await }.await.into_response()
    };
    headers::confine(response.headers_mut(), &authority, &address.base);
    Ok(response)
}

fn is_opened_by_a_person(head: &Parts, address: &Address) -> bool {
    let get = |name: &str| head.headers.get(name).and_then(|it| it.to_str().ok());
    let is_top_level = match get("sec-fetch-dest") {
        Some(destination) => destination == "document",
        None => {
            address.ticket.is_none() && get("accept").is_some_and(|it| it.contains("text/html"))
        }
    };
    is_top_level && head.method == Method::GET && bearer(&head.headers).is_none()
}

async fn admit(
    front: &Shared,
    head: &mut Parts,
    address: &Address,
    authority: &Authority,
) -> Result<Visitor, Problem> {
    if let Some(code) = &address.ticket {
        let stale =
            || Problem::unauthorized("this link has ended; open the page from the console again");
        let ticket = front.tickets.find(code, &address.binding).ok_or_else(stale)?;
        return Visitor::new(&front.host, ticket.stay, Some(&ticket.session));
    }
    front.check_origin(authority, &head.headers)?;
    // With no token to tell them apart, this could be another module's page, or any site's.
    if bearer(&head.headers).is_none() && head.headers.contains_key("sec-fetch-site") {
        return Err(Problem::unauthorized("a browser opens these pages from the console"));
    }
    Visitor::from_request_parts(head, front).await
}

async fn answer(
    front: &Shared,
    visitor: Visitor,
    head: Parts,
    body: Body,
    address: &Address,
) -> Result<Response, Problem> {
    let (Address { binding, base, path, .. }, session) = (address, &visitor.session);
    if path.is_empty() {
        return Ok(Redirect::temporary(&format!("{base}/{}", query(&head))).into_response());
    }
    let body = front.read(body).await?;
    if let Some(method) = path.strip_prefix(CALLS) {
        if head.method != Method::POST {
            return Err(Problem::wrong_method());
        }
        let call = session.call_projected(binding, method, body.arguments()?);
        return Ok(call_response(visitor.during_stay(call).await?));
    }

    let request = page_request(&head, &body, address);
    page_response(visitor.during_stay(session.serve_page(binding, request)).await??, address)
}

fn query(head: &Parts) -> String {
    head.uri.query().map(|query| format!("?{query}")).unwrap_or_default()
}

fn page_request(head: &Parts, body: &Whole, address: &Address) -> contract::http::Request {
    contract::http::Request {
        method: head.method.to_string(),
        url: format!("{}{}", address.path, query(head)),
        headers: headers::inward(&head.headers),
        body: body.bytes.to_vec(),
        timeout_ms: None,
        extra: None,
    }
}

fn page_response(page: contract::http::Response, address: &Address) -> Result<Response, Problem> {
    let Address { binding, base, .. } = address;
    let status =
        StatusCode::from_u16(page.status).ok().filter(|it| (200..600).contains(&it.as_u16()));
    let mut response = Response::new(Body::from(page.body));
    *response.status_mut() = status.ok_or_else(|| {
        Problem::failed(format!("{binding} answered with the status {}", page.status))
    })?;
    *response.headers_mut() = headers::outward(page.headers, base);
    Ok(response)
}
