//! `/readyz` and `/metrics`.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;

use super::access::Operator;
use super::{Problem, Shared};
use crate::services::Level;

pub async fn ready(State(front): State<Shared>) -> impl IntoResponse {
    match front.host.is_ready() {
        true => (StatusCode::OK, "ready\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "not ready\n"),
    }
}

pub async fn metrics(
    State(front): State<Shared>,
    _: Operator,
) -> Result<impl IntoResponse, Problem> {
    let (host, mut registry) = (&front.host, Registry::with_prefix("paddock"));
    host.metrics().register(&mut registry);
    let up = Family::<[(&str, String); 1], Gauge>::default();
    for (binding, level) in host.levels() {
        up.get_or_create(&[("binding", binding)]).set((level >= Level::Ready).into());
    }
    registry.register("binding_up", "Whether a binding is ready", up);
    registry.register("sessions", "Open sessions", ConstGauge::new(host.sessions().len() as i64));
    let is_behind = ConstGauge::new(i64::from(host.reload_error().is_some()));
    registry.register("reload_failed", "Whether the last edit was refused", is_behind);

    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry).map_err(Problem::failed)?;
    Ok((
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        text,
    ))
}
