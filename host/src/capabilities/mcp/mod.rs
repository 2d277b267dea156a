//! The MCP bridge: the upstreams that a binding was granted, and the `mcp` import on them.

mod connection;
mod convert;
mod endpoint;
mod exchange;
mod failure;
mod grant;
mod handler;
mod import;
mod pipes;
mod redact;
pub(crate) mod surrogates;
mod tap;
mod underway;
mod upstream;

use std::sync::Arc;

pub use self::grant::{Grant, UpstreamSummary, read};
use self::handler::Handler;
pub use self::handler::OnListsChanged;
pub use self::import::Import;
use self::upstream::Upstream;
use super::{Grants, Tenant};

/// Room for the largest result, in base64, and for any handshake.
fn largest_message(tenant: &Tenant) -> usize {
    (tenant.limits.result / 2).saturating_mul(3).max(1 << 20)
}

/// Ends a listing whose cursors go round in a circle.
const MOST_PAGES: usize = 1000;

pub struct Upstreams(Vec<Upstream>);

impl Upstreams {
    pub fn new(tenant: &Arc<Tenant>, on_lists_changed: &OnListsChanged) -> Self {
        let handler = Handler {
            tenant: tenant.clone(),
            on_lists_changed: on_lists_changed.clone(),
            underway: Arc::default(),
        };
        Self(
            tenant.grants.mcp.iter().map(|it| Upstream::new(it.clone(), handler.clone())).collect(),
        )
    }

    /// One that was only pointed elsewhere may still answer what it has been sent.
    pub async fn close_revoked(&self, tenant: &Tenant) {
        let reaches_as_far = |own: &Grant, later: &Grant| {
            let (own, later) = (own.summary(), later.summary());
            let has_all =
                |all: &[String], wanted: &[String]| wanted.iter().all(|it| all.contains(it));
            (own.name, own.confined) == (later.name, later.confined)
                && has_all(&later.read, &own.read)
                && has_all(&later.cautions, &own.cautions)
        };
        let is_kept = |own: &Grant, later: &Grants| {
            later.mcp.iter().any(|it| reaches_as_far(own, it))
                && (own.program().is_none() || tenant.grants.fs.iter().all(|it| later.has_root(it)))
        };
        let revoked = self.0.iter().filter(|it| !tenant.still(|later| is_kept(&it.grant, later)));
        futures::future::join_all(revoked.map(Upstream::close)).await;
    }

    pub async fn close(&self) {
        futures::future::join_all(self.0.iter().map(Upstream::close)).await;
    }
}
