//! The JSON routes.

use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::access::{Operator, Visitor};
use super::problem::{Named, call_response};
use super::{Problem, Shared, events, modules, openapi};
use crate::task;

const MOST_ENTRIES: usize = 100_000;

type Answer = Result<Json<Value>, Problem>;

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/api/client", get(client))
        .route("/api/services", get(services))
        .route("/api/services/{binding}", get(service))
        .route("/api/services/{binding}/link", post(modules::link))
        .route("/api/services/{binding}/{order}", post(control))
        .route("/api/tools", get(async |it: Visitor| Json(it.session.tools().await)))
        .route("/api/tools/{tool}", post(call))
        .route("/api/session", delete(end_session))
        .route("/api/events", get(events::stream))
        .route("/api/logs", get(logs))
        .route("/api/reload", post(reload))
        .route("/api/openapi.json", get(openapi::document))
}

async fn client(visitor: Visitor) -> Json<Value> {
    let session = visitor.session;
    Json(json!({ "name": session.client(), "operator": session.access().is_operator() }))
}

async fn services(Visitor { session, .. }: Visitor) -> Response {
    match session.access().is_operator() {
        true => Json(session.host().status()).into_response(),
        false => Json(json!({ "bindings": session.outlines() })).into_response(),
    }
}

async fn service(visitor: Visitor, Named(binding): Named<String>) -> Answer {
    visitor.session.describe(&binding).await.map(Json).ok_or_else(|| Problem::unknown("binding"))
}

async fn control(
    State(front): State<Shared>,
    _: Operator,
    Named((name, order)): Named<(String, String)>,
) -> Answer {
    let (host, binding) = (front.host.clone(), name.clone());
    let carry_out = async move {
        match order.as_str() {
            "start" => host.start_binding(&binding).await?,
            "stop" => host.stop_binding(&binding).await?,
            "restart" => host.restart_binding(&binding).await?,
            _ => return Err(Problem::unknown("route")),
        }
        Ok(())
    };
    task::unbroken(carry_out, || ()).await?;
    Ok(Json(json!(front.host.settled_status(&name).await)))
}

async fn call(
    State(front): State<Shared>,
    visitor: Visitor,
    Named(tool): Named<String>,
    body: Body,
) -> Result<Response, Problem> {
    let body = front.read(body).await?;
    Ok(call_response(
        visitor.during_stay(visitor.session.call_named(&tool, body.arguments()?)).await?,
    ))
}

async fn end_session(Visitor { session, .. }: Visitor) -> Answer {
    if session.is_lasting() {
        return Err(Problem::invalid(
            "the operator's default session lasts; name another with `Paddock-Session`",
        ));
    }
    task::unbroken(async move { session.close().await }, || ()).await;
    Ok(Json(json!({})))
}

#[derive(Deserialize)]
struct Selection {
    binding: Option<String>,
    last: Option<usize>,
}

async fn logs(
    State(front): State<Shared>,
    _: Operator,
    selection: Result<Query<Selection>, QueryRejection>,
) -> Answer {
    let Query(Selection { binding, last }) = selection.map_err(Problem::invalid)?;
    let last = last.unwrap_or(100).min(MOST_ENTRIES);
    let entries = task::blocking(move || front.host.audit_trail(binding.as_deref(), last)).await;
    Ok(Json(
        entries.map_err(|it| Problem::failed(format!("cannot read the audit trail: {it}")))?.into(),
    ))
}

async fn reload(State(front): State<Shared>, _: Operator) -> Answer {
    task::unbroken(async move { front.host.reload_now().await }, || ())
        .await
        .map_err(Problem::invalid)?;
    Ok(Json(json!({})))
}
