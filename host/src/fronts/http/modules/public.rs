//! Requests with no token, on the routes that the operator opened to them.

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;

use super::{Address, page_request, page_response};
use crate::capabilities::Tenant;
use crate::fronts::http::{Problem, Shared};

const LARGEST_BODY: usize = 8 << 20;

pub async fn answer(
    front: &Shared,
    tenant: &Tenant,
    head: Parts,
    body: Body,
    address: &Address,
) -> Result<Response, Problem> {
    let crowded =
        || Problem::new(StatusCode::TOO_MANY_REQUESTS, "busy", "there are too many requests");
    let _place = tenant.admit_stranger().ok_or_else(crowded)?;
    let body = front.read_up_to(body, LARGEST_BODY).await?;
    let page =
        front.host.serve_stranger(&address.binding, page_request(&head, &body, address)).await;
    page_response(page.map_err(|error| Problem::from(error).unexplained())?, address)
}
