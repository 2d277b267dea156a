//! A host over HTTP: MCP, the JSON routes, web modules and the console.

mod access;
mod api;
mod body;
mod console;
mod events;
#[cfg(feature = "cli")]
pub(crate) mod listener;
mod mcp;
mod modules;
mod openapi;
mod origin;
mod probes;
mod problem;

use std::sync::Arc;

use axum::routing::{any, get};
use axum::{Router, middleware};

pub use self::access::Auth;
use self::access::Gate;
use self::problem::Problem;
use crate::services::Host;

struct Front {
    host: Host,
    gate: Arc<Gate>,
    bodies: body::Budget,
    tickets: modules::Tickets,
}

type Shared = Arc<Front>;

/// Every route of `paddock serve --http`, to serve or to nest in an axum app of your own.
///
/// It checks tokens, `Host` and `Origin`, and bounds bodies. Bounding connections and slow headers
/// is the server's job. It starts the host's default session, and so needs a tokio runtime.
///
/// ```
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let folder = tempfile::tempdir()?;
/// # let host = paddock::Host::new(&paddock::Config::empty(&folder)?, &paddock::Home::at(&folder)?)?;
/// let auth = paddock::Auth::Token("a long and random token".into());
/// let app = axum::Router::new().nest_service("/paddock", paddock::router(&host, auth));
/// let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
/// tokio::spawn(axum::serve(listener, app).into_future());
/// # Ok(())
/// # }
/// ```
pub fn router(host: &Host, auth: Auth) -> Router {
    host.default_session().start();
    routes(host, auth)
}

fn routes(host: &Host, auth: Auth) -> Router {
    let front = Arc::new(Front {
        host: host.clone(),
        gate: Gate::new(host, auth),
        bodies: body::Budget::default(),
        tickets: modules::Tickets::default(),
    });
    let guarded = (api::routes().route("/mcp", any(mcp::serve)))
        .route("/metrics", get(probes::metrics))
        .route("/", get(console::index))
        .route("/console/{*file}", get(console::file))
        .method_not_allowed_fallback(async || Problem::wrong_method())
        .fallback(async || Problem::unknown("route"))
        .layer(middleware::from_fn_with_state(front.clone(), origin::guard));
    (guarded.route("/web-modules/{*rest}", any(modules::serve)))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(probes::ready))
        .with_state(front)
}
