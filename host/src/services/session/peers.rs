//! A binding's calls to others, which are made in a session as a client's are.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use serde_json::json;

use super::listing::FOR_LISTS;
use super::search::Name;
use super::{Session, SessionState};
use crate::capabilities::{Caller, Peers, Refusal, Request};
use crate::contract::{self, Error, ErrorKind, Output};
use crate::services::call::call;
use crate::services::errands::Invoke;
use crate::services::error::{CallError, CallErrorKind};
use crate::services::host::{Host, Inner};
use crate::services::method::{Method, RESULT_KEY};
use crate::text;

impl Inner {
    /// It is not among the host's open sessions, and starts nothing.
    pub(in crate::services) fn session_of(self: Arc<Self>, caller: Arc<Caller>) -> Session {
        Session { host: Host(self), state: SessionState::of(caller) }
    }
}

impl Peers for Inner {
    fn methods(self: Arc<Self>, caller: Arc<Caller>) -> BoxFuture<'static, Vec<contract::Method>> {
        let list = async move {
            let session = self.session_of(caller);
            let (view, mut methods) = (
                session.view_settled_since(tokio::time::Instant::now(), &FOR_LISTS).await,
                Vec::new(),
            );
            for (binding, service) in
                view.bindings().filter_map(|it| Some((it.name(), it.service()?)))
            {
                let surface = service.surface();
                let granted = surface.methods.iter().filter(|it| view.access.may_call(binding, it));
                methods.extend(granted.map(|method| describe(binding, method)));
            }
            methods
        };
        list.boxed()
    }

    fn call(self: Arc<Self>, request: Request) -> BoxFuture<'static, Result<Output, Refusal>> {
        let Request { caller, line, address, arguments } = request;
        let work = async move {
            let session = self.session_of(caller);
            let (service, method) =
                session.search(&address, Name::Method).await.map_err(|error| {
                    let (binding, name) = address.split_once('.').unwrap_or_default();
                    let surface = session
                        .view()
                        .binding(binding)
                        .and_then(|it| Some(it.service()?.surface()));
                    match error.kind == CallErrorKind::Unknown
                        && surface.is_some_and(|it| it.method(name).is_some())
                    {
                        true => Refusal::NotNamed,
                        false => Refusal::Failed(error.into()),
                    }
                })?;
            let is_wrapped = method.wraps_results();
            let reply =
                call(service, session.caller(), Some(line), Invoke::new(method, arguments)).await;
            let reply = reply.map_err(|error| Refusal::Failed(error.into()))?;
            Ok(Output {
                content: reply.content.into_iter().map(contract::from_block).collect(),
                structured: reply
                    .structured
                    .map(|it| text::json(if is_wrapped { &it[RESULT_KEY] } else { &it })),
                extra: None,
            })
        };
        work.boxed()
    }

    fn leave(self: Arc<Self>, caller: Arc<Caller>) -> BoxFuture<'static, ()> {
        async move { self.session_of(caller).close().await }.boxed()
    }
}

fn describe(binding: &str, method: &Method) -> contract::Method {
    contract::Method {
        name: format!("{binding}.{}", method.name),
        description: method.description.clone(),
        input_schema: text::json(&method.input.portable_object()),
        output_schema: method.output.as_ref().map(|it| text::json(&it.portable())),
        annotations: method.tool.as_ref().and_then(|it| it.annotations.as_ref()).map(text::json),
        extra: None,
    }
}

impl From<CallError> for Error {
    fn from(error: CallError) -> Self {
        let kind = match error.kind {
            CallErrorKind::Unknown | CallErrorKind::NotFound => ErrorKind::NotFound,
            CallErrorKind::Invalid => ErrorKind::Invalid,
            CallErrorKind::Denied => ErrorKind::Denied,
            CallErrorKind::Unavailable | CallErrorKind::Busy => ErrorKind::Unavailable,
            CallErrorKind::TimedOut => ErrorKind::TimedOut,
            CallErrorKind::Cancelled => ErrorKind::Cancelled,
            CallErrorKind::Limit | CallErrorKind::Crashed | CallErrorKind::Failed => {
                ErrorKind::Failed
            }
        };
        let has_more = !error.content.is_empty() || error.structured.is_some();
        let details = has_more.then(|| {
            json!({ "content": error.content, "structured": error.structured }).to_string()
        });
        Self { kind, message: error.to_string(), details }
    }
}
