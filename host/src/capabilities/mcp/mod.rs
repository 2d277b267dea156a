//! The MCP bridge: the `mcp` import, on the upstreams that a binding was granted.

mod child;
mod connection;
mod convert;
mod failure;
mod grant;
mod handler;
mod upstream;

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, ErrorCode, GetPromptRequestParams, JsonObject, ReadResourceRequestParams,
};
use rmcp::service::{MergedList, ServiceError};

use self::connection::Connection;
pub use self::grant::{Grant, UpstreamSummary, read};
use self::handler::Handler;
pub use self::handler::OnToolsChanged;
use self::upstream::Upstream;
use super::{Boundary, Call, Root};
use crate::contract::mcp::{Host, ServerInfo};
use crate::contract::{self, Content, Error, ErrorKind, Method, Output};
use crate::text;

/// Ends a listing whose cursors go round in a circle.
const MOST_PAGES: usize = 1000;

pub struct Upstreams(Vec<Upstream>);

impl Upstreams {
    pub fn new(
        binding: &str,
        grants: &[Arc<Grant>],
        roots: &[Root],
        on_tools_changed: &OnToolsChanged,
    ) -> Self {
        let handler =
            || Handler { roots: roots.to_vec(), on_tools_changed: on_tools_changed.clone() };
        Self(grants.iter().map(|grant| Upstream::new(binding, grant.clone(), handler())).collect())
    }

    pub async fn close(&self) {
        futures::future::join_all(self.0.iter().map(Upstream::close)).await;
    }
}

pub struct Import {
    pub boundary: Arc<Boundary>,
    pub call: Arc<Call>,
}

impl Import {
    fn upstream(&self, name: &str) -> Result<&Upstream, Error> {
        self.boundary.upstreams.0.iter().find(|it| it.grant.name == name).ok_or_else(|| {
            let (binding, name) = (&self.boundary.profile.name, text::clip(name, 64));
            let fix = format!(
                "to allow it, add [bindings.{binding}.mcp.{name}] with a `url` or a `command`"
            );
            self.denied(format!("the upstream `{name}`"), fix)
        })
    }

    fn denied(&self, action: String, fix: String) -> Error {
        Error::new(ErrorKind::Denied, self.call.deny(action, fix).to_string())
    }

    async fn wait<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        let cancelled = || Err(Error::new(ErrorKind::Cancelled, "the call was cancelled"));
        // Boxed, since rmcp's futures are large and would otherwise sit in every import's frame.
        self.call.unless_cancelled(Box::pin(work)).await.unwrap_or_else(cancelled)
    }

    async fn request<T, F>(
        &self,
        name: &str,
        send: impl Fn(Arc<Connection>) -> F,
    ) -> Result<T, Error>
    where
        F: Future<Output = Result<T, ServiceError>>,
    {
        self.wait(self.upstream(name)?.request(send)).await
    }
}

/// An upstream that lacks a list method has nothing to list.
fn items<T>(listed: Result<MergedList<T>, ServiceError>) -> Result<Vec<T>, ServiceError> {
    match listed {
        Err(ServiceError::McpError(it)) if it.code == ErrorCode::METHOD_NOT_FOUND => Ok(Vec::new()),
        listed => Ok(listed?.items),
    }
}

fn object(arguments: &str) -> Result<JsonObject, Error> {
    serde_json::from_str(arguments).map_err(|error| {
        Error::new(ErrorKind::Invalid, format!("the arguments are not a JSON object: {error}"))
    })
}

impl Host for Import {
    async fn upstreams(&mut self) -> Vec<String> {
        self.boundary.upstreams.0.iter().map(|it| it.grant.name.clone()).collect()
    }

    async fn initialize(&mut self, upstream: String) -> Result<ServerInfo, Error> {
        let upstream = self.upstream(&upstream)?;
        let info = self.wait(upstream.connection()).await?.client.peer_info();
        let info =
            info.ok_or_else(|| upstream.error(ErrorKind::Failed, "it did not say what it is"));
        Ok(convert::server_info(&*info?))
    }

    async fn ping(&mut self, upstream: String) -> Result<(), Error> {
        self.request(&upstream, |it| async move { it.ping().await }).await
    }

    async fn list_tools(&mut self, upstream: String) -> Result<Vec<Method>, Error> {
        let grant = &self.upstream(&upstream)?.grant;
        let list = |it: Arc<Connection>| async move {
            items(it.client.list_all_tools_with_max_pages(MOST_PAGES).await)
        };
        let tools = self.request(&upstream, list).await?;
        Ok(tools.into_iter().filter(|tool| grant.allows(&tool.name)).map(convert::method).collect())
    }

    async fn call_tool(
        &mut self,
        upstream: String,
        tool: String,
        arguments: String,
    ) -> Result<Output, Error> {
        let grant = &self.upstream(&upstream)?.grant;
        if !grant.allows(&tool) {
            let (table, granted) = (format!(".mcp.{upstream}"), grant.tools.iter().flatten());
            let fix = self.call.line_allowing(&table, "tools", granted, &tool);
            return Err(self.denied(format!("the tool `{tool}` of upstream `{upstream}`"), fix));
        }
        let params = &CallToolRequestParams::new(tool).with_arguments(object(&arguments)?);
        let call = |it: Arc<Connection>| async move { it.client.call_tool(params.clone()).await };
        convert::output(self.request(&upstream, call).await?)
    }

    async fn list_resources(&mut self, upstream: String) -> Result<String, Error> {
        let list = |it: Arc<Connection>| async move {
            items(it.client.list_all_resources_with_max_pages(MOST_PAGES).await)
        };
        Ok(text::json(&self.request(&upstream, list).await?))
    }

    async fn list_resource_templates(&mut self, upstream: String) -> Result<String, Error> {
        let list = |it: Arc<Connection>| async move {
            items(it.client.list_all_resource_templates_with_max_pages(MOST_PAGES).await)
        };
        Ok(text::json(&self.request(&upstream, list).await?))
    }

    async fn read_resource(
        &mut self,
        upstream: String,
        uri: String,
    ) -> Result<Vec<Content>, Error> {
        let params = &ReadResourceRequestParams::new(uri);
        let read =
            |it: Arc<Connection>| async move { it.client.read_resource(params.clone()).await };
        let contents = self.request(&upstream, read).await?.contents;
        Ok(contents.into_iter().map(contract::from_resource).collect())
    }

    async fn list_prompts(&mut self, upstream: String) -> Result<String, Error> {
        let list = |it: Arc<Connection>| async move {
            items(it.client.list_all_prompts_with_max_pages(MOST_PAGES).await)
        };
        Ok(text::json(&self.request(&upstream, list).await?))
    }

    async fn get_prompt(
        &mut self,
        upstream: String,
        prompt: String,
        arguments: String,
    ) -> Result<String, Error> {
        let params = &GetPromptRequestParams::new(prompt).with_arguments(object(&arguments)?);
        let get = |it: Arc<Connection>| async move { it.client.get_prompt(params.clone()).await };
        let prompt = self.request(&upstream, get).await?;
        Ok(serde_json::json!({ "description": prompt.description, "messages": prompt.messages })
            .to_string())
    }
}
