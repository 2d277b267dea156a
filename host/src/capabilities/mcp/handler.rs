//! Paddock's side of a connection: what it tells an upstream, and what it hears from one.
#![expect(deprecated, reason = "roots are on their way out of MCP, and servers still ask for them")]

use std::sync::Arc;

use rmcp::model::{
    ClientCapabilities, ClientConfig, Implementation, ListRootsResult, ProtocolVersion, Root,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ClientHandler, ErrorData, RoleClient};
use url::Url;

use crate::capabilities::{Tenant, fs};

/// Called when an upstream's tools may differ from those last listed.
pub type OnToolsChanged = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone)]
pub struct Handler {
    pub tenant: Arc<Tenant>,
    pub on_tools_changed: OnToolsChanged,
}

impl ClientHandler for Handler {
    fn get_info(&self) -> ClientConfig {
        // Some servers take an empty list of roots as a withdrawal of their own arguments.
        let capabilities = if self.tenant.grants.fs.is_empty() {
            ClientCapabilities::default()
        } else {
            ClientCapabilities::builder().enable_roots().build()
        };
        ClientConfig::new(capabilities, Implementation::new("paddock", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn list_roots(
        &self,
        _: RequestContext<RoleClient>,
    ) -> Result<ListRootsResult, ErrorData> {
        let offer = |root: &fs::Root| {
            let uri = Url::from_file_path(root.host.canonicalize().ok()?).ok()?;
            Some(Root::new(uri).with_name(&root.guest))
        };
        Ok(ListRootsResult::new(self.tenant.grants.fs.iter().filter_map(offer).collect()))
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        (self.on_tools_changed)();
    }
}
