//! Answers MCP requests from a session, on every protocol revision.

use std::sync::atomic::{AtomicBool, Ordering};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, DiscoverResult,
    Implementation, InitializeRequestParams, InitializeResult, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, SubscriptionFilter,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::services::{CallError, CallErrorKind, Reply, Session};

type Context = RequestContext<RoleServer>;

pub struct Server {
    session: Session,
    is_announcing: AtomicBool,
}

impl Server {
    pub fn new(session: Session) -> Self {
        Self { session, is_announcing: false.into() }
    }

    async fn with_instructions(&self, mut info: InitializeResult) -> InitializeResult {
        info.instructions =
            Some(Box::pin(self.session.instructions()).await).filter(|it| !it.is_empty());
        info
    }

    /// Tells a client of changes to the list that it is about to be given. On revisions without a
    /// handshake, clients subscribe instead.
    fn announce_changes(&self, context: &Context) {
        let has_handshake = context.protocol_version().is_none_or(|it| it.has_initialize());
        if !has_handshake || self.is_announcing.swap(true, Ordering::Relaxed) {
            return;
        }
        let (mut changes, client) = (self.session.host().tool_changes(), context.peer.clone());
        tokio::spawn(async move {
            while changes.changed().await.is_ok() && client.notify_tool_list_changed().await.is_ok()
            {
            }
        });
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> InitializeResult {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        InitializeResult::new(capabilities.build())
            .with_server_info(Implementation::new("paddock", env!("CARGO_PKG_VERSION")))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        _: Context,
    ) -> Result<InitializeResult, ErrorData> {
        Ok(self.with_instructions(self.negotiate_initialize(&request)?).await)
    }

    async fn discover(&self, _: Context) -> Result<DiscoverResult, ErrorData> {
        let info = self.with_instructions(self.get_info()).await;
        Ok(DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), info))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = Box::pin(self.session.tools()).await;
        self.announce_changes(&context);
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        // Boxed, since rmcp moves this future several times on its way to a task.
        let call =
            Box::pin(self.session.call_tool(&request.name, request.arguments.unwrap_or_default()));
        // Biased, so that a short call never registers for cancellation.
        tokio::select! {
            biased;
            outcome = call => match outcome {
                Err(error) if error.kind == CallErrorKind::Unknown => {
                    Err(ErrorData::invalid_params(error.to_string(), None))
                }
                outcome => Ok(CallToolResponse::Complete(tool_result(outcome))),
            },
            () = context.ct.cancelled() => Err(ErrorData::internal_error("cancelled", None)),
        }
    }

    fn accepted_subscription_filter(
        &self,
        asked: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(asked.clone())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.session.host().tool_changes();
        loop {
            tokio::select! {
                () = subscription.cancelled() => return Ok(()),
                // The sink refuses a notice that the client did not ask for.
                Ok(()) = changes.changed() => {
                    let _ = subscription.sink().notify_tool_list_changed().await;
                }
            }
        }
    }
}

/// A failure is a result too, so that the agent reads it.
pub fn tool_result(outcome: Result<Reply, CallError>) -> CallToolResult {
    let (mut result, structured) = match outcome {
        Ok(reply) => (CallToolResult::success(reply.content), reply.structured),
        Err(error) => {
            let content = [ContentBlock::text(error.to_string())].into_iter().chain(error.content);
            (CallToolResult::error(content.collect()), error.structured.map(|data| *data))
        }
    };
    result.structured_content = structured;
    result
}
