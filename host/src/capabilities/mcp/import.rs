//! The `mcp` import: checks each request against the grant, and redacts each answer.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResult, ClientRequest, ErrorCode, GetPromptRequestParams,
    JsonObject, ReadResourceRequestParams, Request, ServerResult,
};
use rmcp::service::{MergedList, ServiceError};

use super::connection::Connection;
use super::redact::Redact;
use super::upstream::Upstream;
use super::{Grant, MOST_PAGES, convert};
use crate::capabilities::{Boundary, Call, Exceeded};
use crate::contract::mcp::{Host, ServerInfo};
use crate::contract::{self, Content, Error, ErrorKind, Method, Output};
use crate::text;

type Live = Arc<Connection>;

pub struct Import {
    pub boundary: Arc<Boundary>,
    pub call: Arc<Call>,
}

impl Import {
    fn upstream(&self, name: &str) -> Result<&Upstream, Error> {
        let named = self.boundary.upstreams.0.iter().find(|it| it.grant.name == name);
        named.filter(|it| self.is_kept(&it.grant, |_| true)).ok_or_else(|| {
            let (binding, name) = (&self.call.tenant.profile.name, text::clip(name, 64));
            let fix = format!(
                "to allow it, add [bindings.{binding}.mcp.{name}] with a `url` or a `command`"
            );
            self.call.deny(format!("the upstream `{name}`"), "", fix).into()
        })
    }

    fn is_kept(&self, own: &Grant, allows: impl Fn(&Grant) -> bool) -> bool {
        self.call
            .tenant
            .still(|later| later.mcp.iter().any(|it| it.is_same_server(own) && allows(it)))
    }

    /// Every answer reaches the guest through here.
    async fn answer<T: Redact>(
        &self,
        upstream: &Upstream,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        self.call.conduct(|it| it.used_network = true);
        let cancelled = || Err(Error::new(ErrorKind::Cancelled, "the call was cancelled"));
        // Boxed, since rmcp's futures are large and would otherwise sit in every import's frame.
        let mut answer = self.call.unless_cancelled(Box::pin(work)).await.unwrap_or_else(cancelled);
        let tenant = &self.call.tenant;
        tenant.vault.redactor().inspect(|redactor| answer.redact(redactor));

        if let (Err(error), Some(program)) = (&answer, upstream.grant.program()) {
            let table = format!("bindings.{}.mcp.{}", tenant.profile.name, upstream.grant.name);
            program.hint(&error.message, &table).inspect(|hint| self.call.hint(hint));
        }
        answer
    }

    async fn request<R, T: Redact, F: Future<Output = Result<R, ServiceError>>>(
        &self,
        upstream: &str,
        send: impl Fn(Live) -> F,
        convert: impl FnOnce(R) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let upstream = self.upstream(upstream)?;
        self.answer(upstream, async { convert(upstream.request(&self.call, send).await?) }).await
    }

    fn object(&self, arguments: &str) -> Result<JsonObject, Error> {
        let invalid = |reason: String| Error::new(ErrorKind::Invalid, reason);
        Exceeded::check_size("arguments", arguments.len(), self.call.tenant.limits.arguments)
            .map_err(|exceeded| invalid(exceeded.to_string()))?;
        crate::json::parse(arguments)
            .map_err(|error| invalid(format!("the arguments are not a JSON object: {error}")))
    }
}

/// An upstream that lacks a list method has nothing to list.
fn or_nothing<T>(listed: Result<Vec<T>, ServiceError>) -> Result<Vec<T>, ServiceError> {
    match listed {
        Err(ServiceError::McpError(it)) if it.code == ErrorCode::METHOD_NOT_FOUND => Ok(Vec::new()),
        listed => listed,
    }
}

fn items<T>(listed: Result<MergedList<T>, ServiceError>) -> Result<Vec<T>, ServiceError> {
    or_nothing(listed.map(|list| list.items))
}

/// The request for one round of an exchange.
macro_rules! round {
    ($request:ident, $params:expr) => {
        |answers, state| {
            let mut params = $params.clone();
            (params.input_responses, params.request_state) = (answers, state);
            ClientRequest::$request(Request::new(params))
        }
    };
}

fn as_json(answer: impl serde::Serialize) -> Result<String, Error> {
    Ok(text::json(&answer))
}

impl Host for Import {
    async fn upstreams(&mut self) -> Vec<String> {
        self.boundary.upstreams.0.iter().map(|it| it.grant.name.clone()).collect()
    }

    async fn initialize(&mut self, upstream: String) -> Result<ServerInfo, Error> {
        let upstream = self.upstream(&upstream)?;
        let describe = async {
            let info = upstream.connection().await?.client.peer_info();
            let unknown = || upstream.error(ErrorKind::Failed, "it did not say what it is");
            Ok(convert::server_info(&*info.ok_or_else(unknown)?))
        };
        self.answer(upstream, describe).await
    }

    async fn ping(&mut self, upstream: String) -> Result<(), Error> {
        self.request(&upstream, |it| async move { it.ping().await }, Ok).await
    }

    async fn list_tools(&mut self, upstream: String) -> Result<Vec<Method>, Error> {
        let grant = &self.upstream(&upstream)?.grant;
        let list = |it: Live| async move { or_nothing(it.list_tools().await) };
        self.request(&upstream, list, |tools| {
            Ok(tools
                .into_iter()
                .filter_map(convert::method)
                .filter(|it| grant.allows(&it.name))
                .collect())
        })
        .await
    }

    async fn call_tool(
        &mut self,
        upstream: String,
        tool: String,
        arguments: String,
    ) -> Result<Output, Error> {
        let grant = &self.upstream(&upstream)?.grant;
        if tool.len() > 1024 {
            return Err(Error::new(ErrorKind::Invalid, "no tool has a name this long"));
        }
        if !grant.allows(&tool) || !self.is_kept(grant, |later| later.allows(&tool)) {
            let (table, granted) = (format!(".mcp.{upstream}"), grant.tools.iter().flatten());
            let fix = self.call.line_allowing(&table, "tools", granted, &tool);
            return Err(self
                .call
                .deny(format!("the tool `{tool}` of upstream `{upstream}`"), "", fix)
                .into());
        }
        let params = &CallToolRequestParams::new(tool).with_arguments(self.object(&arguments)?);
        self.call.note_upstream_tool(&upstream, &params.name);
        let own = &self.call;
        let call = |it: Live| async move {
            match it.converse(own, round!(CallToolRequest, params)).await? {
                ServerResult::CallToolResult(result) => Ok(result),
                // What a result with no content is read as.
                ServerResult::EmptyResult(_) | ServerResult::TaskAckResult(_) => {
                    Ok(CallToolResult::default())
                }
                _ => Err(ServiceError::UnexpectedResponse),
            }
        };
        self.request(&upstream, call, convert::output).await
    }

    async fn list_resources(&mut self, upstream: String) -> Result<String, Error> {
        let list = |it: Live| async move {
            items(it.client.list_all_resources_with_max_pages(MOST_PAGES).await)
        };
        self.request(&upstream, list, as_json).await
    }

    async fn list_resource_templates(&mut self, upstream: String) -> Result<String, Error> {
        let list = |it: Live| async move {
            items(it.client.list_all_resource_templates_with_max_pages(MOST_PAGES).await)
        };
        self.request(&upstream, list, as_json).await
    }

    async fn read_resource(
        &mut self,
        upstream: String,
        uri: String,
    ) -> Result<Vec<Content>, Error> {
        let params = &ReadResourceRequestParams::new(uri);
        let call = &self.call;
        let read = |it: Live| async move {
            match it.converse(call, round!(ReadResourceRequest, params)).await? {
                ServerResult::ReadResourceResult(result) => Ok(result),
                _ => Err(ServiceError::UnexpectedResponse),
            }
        };
        self.request(&upstream, read, |it| {
            Ok(it.contents.into_iter().map(contract::from_resource).collect())
        })
        .await
    }

    async fn list_prompts(&mut self, upstream: String) -> Result<String, Error> {
        let list = |it: Live| async move {
            items(it.client.list_all_prompts_with_max_pages(MOST_PAGES).await)
        };
        self.request(&upstream, list, as_json).await
    }

    async fn get_prompt(
        &mut self,
        upstream: String,
        prompt: String,
        arguments: String,
    ) -> Result<String, Error> {
        let params = &GetPromptRequestParams::new(prompt).with_arguments(self.object(&arguments)?);
        let call = &self.call;
        let get = |it: Live| async move {
            match it.converse(call, round!(GetPromptRequest, params)).await? {
                ServerResult::GetPromptResult(result) => Ok(result),
                _ => Err(ServiceError::UnexpectedResponse),
            }
        };
        self.request(&upstream, get, |it| {
            as_json(serde_json::json!({ "description": it.description, "messages": it.messages }))
        })
        .await
    }
}
