//! The MCP bridge: the upstreams that a binding was granted, and the `mcp` import on them.

mod connection;
mod convert;
mod endpoint;
mod failure;
mod grant;
mod handler;
mod import;
mod redact;
pub(crate) mod surrogates;
mod upstream;

use std::sync::Arc;

pub use self::grant::{Grant, UpstreamSummary, read};
use self::handler::Handler;
pub use self::handler::OnToolsChanged;
pub use self::import::Import;
use self::upstream::Upstream;
use super::Tenant;

/// Room for the largest result, in base64, and for any handshake.
fn largest_message(tenant: &Tenant) -> usize {
    (tenant.limits.result / 2).saturating_mul(3).max(1 << 20)
}

/// Ends a listing whose cursors go round in a circle.
const MOST_PAGES: usize = 1000;

pub struct Upstreams(Vec<Upstream>);

impl Upstreams {
    pub fn new(tenant: &Arc<Tenant>, on_tools_changed: &OnToolsChanged) -> Self {
        let handler =
            Handler { tenant: tenant.clone(), on_tools_changed: on_tools_changed.clone() };
        Self(
            tenant.grants.mcp.iter().map(|it| Upstream::new(it.clone(), handler.clone())).collect(),
        )
    }

    pub async fn close(&self) {
        futures::future::join_all(self.0.iter().map(Upstream::close)).await;
    }
}
