//! Paddock's side of a connection: what it tells an upstream, and what it hears from one.
#![expect(deprecated, reason = "roots are on their way out of MCP, and servers still ask for them")]

use std::sync::Arc;

use rmcp::model::{
    ClientCapabilities, ClientConfig, ElicitRequestParams, ElicitResult, ElicitationAction,
    Implementation, ListRootsResult, ProtocolVersion, Root,
};
use rmcp::service::{InboundStreamOrigin, NotificationContext, RequestContext};
use rmcp::{ClientHandler, ErrorData, RoleClient};
use url::Url;

use super::underway::Underway;
use crate::capabilities::{Tenant, fs};

/// Called when an upstream's tools, resources or prompts may differ from those last listed.
pub type OnListsChanged = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone)]
pub struct Handler {
    pub tenant: Arc<Tenant>,
    pub on_lists_changed: OnListsChanged,
    /// Each connection has its own.
    pub underway: Arc<Underway>,
}

impl Handler {
    pub fn roots(&self) -> ListRootsResult {
        let offer = |root: &fs::Root| {
            let uri = Url::from_file_path(root.host.canonicalize().ok()?).ok()?;
            Some(Root::new(uri).with_name(&root.guest))
        };
        ListRootsResult::new(self.tenant.grants.fs.iter().filter_map(offer).collect())
    }
}

impl ClientHandler for Handler {
    fn get_info(&self) -> ClientConfig {
        let mut capabilities =
            ClientCapabilities::builder().enable_elicitation().enable_roots().build();
        // Some servers take an empty list of roots as a withdrawal of their own arguments.
        capabilities.roots.take_if(|_| self.tenant.grants.fs.is_empty());
        ClientConfig::new(capabilities, Implementation::new("paddock", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn list_roots(
        &self,
        _: RequestContext<RoleClient>,
    ) -> Result<ListRootsResult, ErrorData> {
        Ok(self.roots())
    }

    async fn create_elicitation(
        &self,
        asked: ElicitRequestParams,
        context: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        let request = match context.extensions.get() {
            Some(InboundStreamOrigin::OutboundRequest(id)) => Some(id),
            _ => None,
        };
        let Some(audience) = self.underway.for_question(request) else {
            return Ok(ElicitResult::new(ElicitationAction::Decline));
        };
        let answer = context.ct.run_until_cancelled(audience.ask("question", asked));
        Ok(answer.await.unwrap_or(ElicitResult::new(ElicitationAction::Cancel)))
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        (self.on_lists_changed)();
    }

    async fn on_resource_list_changed(&self, _: NotificationContext<RoleClient>) {
        (self.on_lists_changed)();
    }

    async fn on_prompt_list_changed(&self, _: NotificationContext<RoleClient>) {
        (self.on_lists_changed)();
    }
}
