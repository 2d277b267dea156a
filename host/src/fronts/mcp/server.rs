//! Answers MCP requests from a session, on every protocol revision and either transport.
#![expect(deprecated, reason = "logging and `resources/subscribe` are for earlier revisions")]

use std::sync::Arc;

use futures::FutureExt;
use rmcp::model::*;
use rmcp::service::{NotificationContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::conversation::{Context, Conversation, Turn};
use super::notices::{Interest, List};
use super::parking::Parking;
use super::results::{for_revision, refusal, tool_result};
use super::seat::{Seat, note_failure};
use crate::services::{CallErrorKind, Session};

const MOST_SUBSCRIPTIONS: usize = 1000;
const LONGEST_URI: usize = 8192;

type Answer<T> = Result<T, ErrorData>;
type Page = Option<PaginatedRequestParams>;
/// Finds a tool for a caller that has no session yet.
pub type Lookup = Arc<dyn Fn(&str) -> Option<Tool> + Send + Sync>;

pub struct Server {
    seat: Seat,
    parking: Arc<Parking>,
    interest: Arc<Interest>,
    lookup: Option<Lookup>,
}

impl Server {
    pub fn for_session(session: Session) -> Self {
        Self {
            seat: Seat::of(session),
            parking: Arc::default(),
            interest: Arc::default(),
            lookup: None,
        }
    }

    /// One is made for each MCP session, and for each request that has none.
    #[cfg(feature = "http")]
    pub fn over_http(parking: Arc<Parking>, lookup: Lookup) -> Self {
        Self { seat: Seat::default(), parking, interest: Arc::default(), lookup: Some(lookup) }
    }

    fn session<'a>(&'a self, context: &'a Context) -> Answer<&'a Session> {
        self.seat.session(&context.extensions)
    }

    async fn with_instructions(
        &self,
        mut info: InitializeResult,
        context: &Context,
    ) -> Answer<InitializeResult> {
        let instructions = Box::pin(self.session(context)?.instructions()).await;
        info.instructions = Some(instructions).filter(|it| !it.is_empty());
        Ok(info)
    }

    /// Notes what the client is about to know, so that it is told when that changes.
    async fn listing<'a>(&'a self, context: &'a Context, list: List) -> Answer<&'a Session> {
        let session = self.session(context)?;
        if super::conversation::has_handshake(context) {
            Box::pin(session.wait_for_lists()).await;
            self.interest.note(session, list);
        }
        Ok(session)
    }

    fn conversation<'a>(
        &'a self,
        context: &'a Context,
        subject: &'a str,
        state: Option<String>,
        answers: Option<InputResponses>,
    ) -> Answer<Conversation<'a>> {
        let (caller, log_level) =
            (self.session(context)?.caller(), *self.interest.log_level.lock());
        Ok(Conversation {
            context,
            caller,
            parking: &self.parking,
            log_level,
            subject,
            state,
            answers,
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> InitializeResult {
        let capabilities = (ServerCapabilities::builder().enable_logging().enable_completions())
            .enable_prompts()
            .enable_prompts_list_changed()
            .enable_resources()
            .enable_resources_list_changed()
            .enable_resources_subscribe()
            .enable_tools()
            .enable_tool_list_changed();
        InitializeResult::new(capabilities.build())
            .with_server_info(Implementation::new("paddock", env!("CARGO_PKG_VERSION")))
    }

    // rmcp copies a future as large as the largest of these several times for each request, so the
    // large ones are boxed.
    fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> impl Future<Output = Answer<InitializeResult>> {
        Box::pin(async move {
            let info = self.negotiate_initialize(&request)?;
            self.seat.take(&context.extensions)?;
            self.with_instructions(info, &context).await
        })
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let Ok(session) = self.seat.session(&context.extensions).cloned() else { return };
        // The notice can be sent any number of times.
        if Arc::strong_count(&self.interest) > 1 {
            return;
        }
        let (interest, client) = (self.interest.clone(), context.peer);
        tokio::spawn(async move {
            let settled = async {
                session.wait_for_lists().await;
                interest.note_the_rest(&session);
            };
            tokio::join!(settled, interest.announce(&session, |it| client.send_notification(it)));
        });
    }

    fn discover(&self, context: Context) -> impl Future<Output = Answer<DiscoverResult>> {
        Box::pin(async move {
            let info = self.with_instructions(self.get_info(), &context).await?;
            Ok(DiscoverResult::from_server_info(
                self.supported_protocol_versions().into_owned(),
                info,
            ))
        })
    }

    async fn list_tools(&self, _: Page, context: Context) -> Answer<ListToolsResult> {
        let tools = Box::pin(self.listing(&context, List::Tools).await?.tools()).await;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn list_resources(&self, _: Page, context: Context) -> Answer<ListResourcesResult> {
        let resources = Box::pin(self.listing(&context, List::Resources).await?.resources()).await;
        Ok(ListResourcesResult::with_all_items(resources))
    }

    async fn list_resource_templates(
        &self,
        _: Page,
        context: Context,
    ) -> Answer<ListResourceTemplatesResult> {
        let templates = Box::pin(self.session(&context)?.resource_templates()).await;
        Ok(ListResourceTemplatesResult::with_all_items(templates))
    }

    async fn list_prompts(&self, _: Page, context: Context) -> Answer<ListPromptsResult> {
        let prompts = Box::pin(self.listing(&context, List::Prompts).await?.prompts()).await;
        Ok(ListPromptsResult::with_all_items(prompts))
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.lookup.as_ref()?(name)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        let CallToolRequestParams { name, arguments, request_state, input_responses, .. } = request;
        let (session, tool) = (self.session(&context)?.clone(), name.clone());
        let call = |line| {
            async move { session.call_tool_on(line, &tool, arguments.unwrap_or_default()).await }
                .boxed()
        };
        match self.conversation(&context, &name, request_state, input_responses)?.run(call).await? {
            Turn::Asks(question) => Ok(question.into()),
            Turn::Ended(Err(error)) if error.kind == CallErrorKind::Unknown => {
                Err(refusal(&context, &error))
            }
            Turn::Ended(outcome) => {
                outcome.as_ref().inspect_err(|error| note_failure(&context.extensions, error)).ok();
                Ok(for_revision(tool_result(outcome), &context).into())
            }
        }
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Answer<ReadResourceResponse> {
        let ReadResourceRequestParams { uri, request_state, input_responses, .. } = request;
        let (session, wanted) = (self.session(&context)?.clone(), uri.clone());
        let read = |line| async move { session.read_resource(line, &wanted).await }.boxed();
        let conversation = self.conversation(&context, &uri, request_state, input_responses)?;
        match Box::pin(conversation.run(read)).await? {
            Turn::Asks(question) => Ok(question.into()),
            Turn::Ended(Ok(contents)) => Ok(ReadResourceResult::new(contents).into()),
            Turn::Ended(Err(error)) => Err(match error.kind {
                CallErrorKind::Unknown | CallErrorKind::NotFound => ErrorData::resource_not_found(
                    error.to_string(),
                    Some(serde_json::json!({ "uri": uri })),
                ),
                _ => refusal(&context, &error),
            }),
        }
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Answer<GetPromptResponse> {
        let GetPromptRequestParams { name, arguments, request_state, input_responses, .. } =
            request;
        let (session, prompt) = (self.session(&context)?.clone(), name.clone());
        let get = |line| {
            async move { session.get_prompt(line, &prompt, &arguments.unwrap_or_default()).await }
                .boxed()
        };
        let conversation = self.conversation(&context, &name, request_state, input_responses)?;
        match Box::pin(conversation.run(get)).await? {
            Turn::Asks(question) => Ok(question.into()),
            Turn::Ended(outcome) => {
                outcome.map(Into::into).map_err(|error| refusal(&context, &error))
            }
        }
    }

    async fn set_level(&self, request: SetLevelRequestParams, _: Context) -> Answer<()> {
        *self.interest.log_level.lock() = Some(request.level);
        Ok(())
    }

    async fn subscribe(&self, request: SubscribeRequestParams, _: Context) -> Answer<()> {
        let resources = &mut *self.interest.resources.lock();
        if resources.len() >= MOST_SUBSCRIPTIONS || request.uri.len() > LONGEST_URI {
            let limit = format!(
                "a session has {MOST_SUBSCRIPTIONS} subscriptions at most, each to a URI of up to 8 KiB"
            );
            return Err(ErrorData::invalid_params(limit, None));
        }
        resources.insert(request.uri);
        Ok(())
    }

    async fn unsubscribe(&self, request: UnsubscribeRequestParams, _: Context) -> Answer<()> {
        self.interest.resources.lock().remove(&request.uri);
        Ok(())
    }

    fn accepted_subscription_filter(
        &self,
        asked: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let mut accepted = asked.clone();
        if let Some(uris) = &mut accepted.resource_subscriptions {
            uris.retain(|uri| uri.len() <= LONGEST_URI);
            uris.truncate(MOST_SUBSCRIPTIONS);
        }
        Some(accepted)
    }

    fn listen(&self, subscription: SubscriptionContext) -> impl Future<Output = Answer<()>> {
        Box::pin(async move {
            let (session, interest) =
                (self.session(subscription.request_context())?, Interest::default());
            let sink = subscription.sink();
            interest
                .resources
                .lock()
                .extend(sink.accepted().resource_subscriptions.iter().flatten().cloned());
            interest.note_the_rest(session);
            tokio::select! {
                        () = subscription.cancelled() => {}
                        // The sink refuses a notice that the client did not ask for.
                        () = interest.announce(session, |it| sink.send(it)) => {}
            }
            Ok(())
        })
    }
}
