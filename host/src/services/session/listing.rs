//! What a session is offered: tools and instructions, of the bindings that its client may see.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::Tool;
use tokio::time::{Instant, timeout_at};

use super::Session;
use crate::services::binding::Binding;
use crate::services::host::roster::View;

pub const LOADING_PATIENCE: Duration = Duration::from_secs(10);

/// How long after a session's start an answer waits for bindings never seen before. Many clients
/// ask once and ignore change notices.
pub(super) struct Patience {
    loading: Duration,
    initializing: Duration,
}

pub(super) const FOR_LISTS: Patience =
    Patience { loading: LOADING_PATIENCE, initializing: Duration::from_secs(4) };
/// These are in the handshake, which must be prompt.
const FOR_INSTRUCTIONS: Patience =
    Patience { loading: Duration::from_millis(800), initializing: Duration::from_millis(200) };

impl Session {
    /// The bindings, once they are known or the time allowed is up.
    pub(super) async fn settled_view(&self, patience: &Patience) -> View {
        self.view_settled_since(self.started(), patience).await
    }

    pub(super) async fn view_settled_since(&self, started: Instant, patience: &Patience) -> View {
        for binding in self.view().bindings() {
            let Ok(Ok(service)) = timeout_at(started + patience.loading, binding.discover()).await
            else {
                continue;
            };
            let deadline = started.max(service.published) + patience.initializing;
            // What was remembered of these can be out of date, and they are quick to read again.
            let reads_files = service.identity().offers_instructions
                && service.settings.grants.has_roots_and_no_upstream();
            if service.starts_eagerly() && (!service.surface().complete || reads_files) {
                let _ = timeout_at(deadline, service.first_attempt(self.caller())).await;
            }
        }
        self.view()
    }

    pub(crate) async fn wait_for_lists(&self) {
        self.settled_view(&FOR_LISTS).await;
    }

    /// Starts, and lists the tools. It waits some seconds at most for a binding that is new.
    pub async fn tools(&self) -> Vec<Tool> {
        let (view, mut tools) = (self.settled_view(&FOR_LISTS).await, Vec::new());
        for binding in view.bindings() {
            let Some(surface) = binding.service().map(|it| it.surface()) else { continue };
            tools.extend(view.tools(binding, &surface).map(|(_, tool)| tool.clone()));
        }
        tools
    }

    /// Starts, and joins each binding's description and instructions under its name.
    pub async fn instructions(&self) -> String {
        let section = |binding: &Arc<Binding>| {
            // A guest cannot open a section that would pass for another binding's.
            let demote = |line: &str| match line.trim_start().split_once([' ', '\t']) {
                Some(("#" | "##", heading)) => format!("### {heading}"),
                _ => line.to_owned(),
            };
            let service = binding.service()?;
            let own = service.surface().instructions.lines().map(demote).collect::<Vec<_>>();
            let purpose = service.settings.description.as_deref().unwrap_or_default();
            let body = format!("{purpose}\n\n{}", own.join("\n"));
            let (binding, name) = (binding.name(), &service.identity().name);
            (!body.trim().is_empty()).then(|| format!("## {binding} ({name})\n\n{}", body.trim()))
        };
        let view = self.settled_view(&FOR_INSTRUCTIONS).await;
        view.bindings().filter_map(section).collect::<Vec<_>>().join("\n\n")
    }

    /// Numbers that differ when its tools, its resources or its prompts do, and for no change that
    /// its client may not see.
    pub(crate) fn list_marks(&self) -> [u64; 3] {
        let (view, mut marks) = (self.view(), [(); 3].map(|()| DefaultHasher::new()));
        for binding in view.bindings() {
            let Some(surface) = binding.service().map(|it| it.surface()) else { continue };
            view.tools(binding, &surface).for_each(|(method, _)| method.mark.hash(&mut marks[0]));
            let offered =
                surface.offer_marks.iter().filter(|_| view.access.has_all_of(binding.name()));
            for (offer, mark) in offered.zip(&mut marks[1..]).filter(|it| it.0.is_some()) {
                (binding.name(), offer).hash(mark);
            }
        }
        marks.map(|mark| mark.finish())
    }

    /// Each binding that it may see, without what is the operator's business.
    #[cfg(feature = "http")]
    pub(crate) fn outlines(&self) -> Vec<serde_json::Value> {
        let view = self.view();
        view.bindings().map(|binding| view.outline(binding, self.caller())).collect()
    }

    /// The methods that it may call in one binding, with their schemas.
    #[cfg(feature = "http")]
    pub(crate) async fn describe(&self, name: &str) -> Option<serde_json::Value> {
        use serde_json::json;
        let view = self.view();
        let discovered =
            tokio::time::timeout(LOADING_PATIENCE, view.binding(name)?.discover()).await;
        let surface =
            discovered.ok().and_then(Result::ok).map(|it| it.surface()).unwrap_or_default();
        let methods =
            surface.methods.iter().filter(|it| view.access.may_call(name, it)).map(|it| {
                json!({
                    "name": it.name,
                    "description": it.description,
                    "tool": it.tool.as_ref().map(|it| &it.name),
                    "input_schema": it.input.portable_object(),
                    "output_schema": it.output.as_ref().map(|it| it.portable()),
                    "annotations": it.tool.as_ref().map(|it| &it.annotations),
                })
            });
        Some(
            json!({ "methods": methods.collect::<Vec<_>>(), "instructions": surface.instructions }),
        )
    }

    #[cfg(feature = "http")]
    pub(crate) fn tool(&self, name: &str) -> Option<Tool> {
        self.known_tool(&self.view(), name)?.1.tool.clone()
    }
}
