//! Finds what a caller named when the catalog does not have it yet, starting as little as it can.

use std::sync::Arc;

use futures::StreamExt;
use futures::future::join_all;
use futures::stream::FuturesUnordered;

use super::Session;
use crate::services::binding::Binding;
use crate::services::catalog::Target;
use crate::services::component::Setback;
use crate::services::error::{CallError, CallErrorKind};
use crate::services::host::roster::View;
use crate::services::method::Method;
use crate::services::names;
use crate::services::service::Service;
use crate::text;

pub fn unknown(what: String, nearest: Option<impl AsRef<str>>) -> CallError {
    let hint = nearest.map(|near| format!("; did you mean {}?", near.as_ref())).unwrap_or_default();
    CallError::new(CallErrorKind::Unknown, format!("there is no {what}{hint}"))
}

fn unavailable(reason: String) -> CallError {
    CallError::new(CallErrorKind::Unavailable, reason)
}

/// The reason has paths and lines of the config, which are for the operator.
pub fn stuck(view: &View, binding: &Binding, setback: Setback) -> CallError {
    match view.access.is_operator() || binding.is_stopped {
        true => unavailable(setback.reason),
        false => {
            unavailable(format!("{} is not working; the operator can see why", binding.name()))
        }
    }
}

#[derive(Clone, Copy)]
pub enum Name {
    Tool,
    Method,
}

impl Session {
    pub(super) async fn search(&self, name: &str, kind: Name) -> Result<Target, CallError> {
        loop {
            let view = self.view();
            let found = match kind {
                Name::Tool => self.search_for_tool(&view, name).await,
                Name::Method => self.search_for_method(&view, name).await,
            };
            // A reload meanwhile may be why it failed.
            if found.is_ok() || Arc::ptr_eq(&view.roster, &self.host.0.roster()) {
                return found.inspect_err(|error| self.record_failure(&view, name, error));
            }
        }
    }

    async fn search_for_tool(&self, view: &View, tool: &str) -> Result<Target, CallError> {
        let catalog = &self.host.0.commons.catalog;
        // A binding that the name mentions is tried before any other component is loaded.
        let (named, others): (Vec<_>, Vec<_>) =
            view.bindings().partition(|binding| names::mentions(tool, binding.name()));
        let mut failure = None;
        // And none is initialized while another may already know the tool.
        for (group, may_initialize) in [(&named, false), (&named, true), (&others, true)] {
            let mut probes: FuturesUnordered<_> =
                group.iter().map(|it| self.probe(view, it, tool, may_initialize)).collect();
            while let Some(outcome) = probes.next().await {
                match outcome {
                    Ok(Some(target)) => return Ok(target),
                    Ok(None) => {}
                    Err(error) => failure = failure.or(Some(error)),
                }
            }
            let failure = failure.take().filter(|_| may_initialize);
            let collision = catalog.collision(tool).filter(|_| view.access.is_operator());
            if let Some(error) = collision.map(unavailable).or(failure) {
                return Err(error);
            }
        }

        let (mut known, mut setbacks) = (Vec::new(), Vec::new());
        let discoveries = join_all(view.bindings().map(Binding::discover)).await;
        for (binding, discovery) in view.bindings().zip(discoveries) {
            match discovery {
                Ok(it) => {
                    known.extend(view.tools(binding, &it.surface()).map(|it| it.1.name.clone()))
                }
                Err(setback) => setbacks.push(stuck(view, binding, setback)),
            }
        }
        let nearest = text::nearest(tool, known.iter().map(AsRef::as_ref));
        let mut error = unknown(format!("tool {}", text::clip(tool, 100)), nearest);
        // A singleton's tools do not name its binding, so it may be one of these.
        for setback in setbacks.iter().take(3) {
            error.message += &format!("\nThis binding is not working: {setback}");
        }
        Err(error)
    }

    /// An error means that the tool would be this binding's, which is not working.
    async fn probe(
        &self,
        view: &View,
        binding: &Arc<Binding>,
        tool: &str,
        may_initialize: bool,
    ) -> Result<Option<Target>, CallError> {
        let could_own = match self.host.0.commons.load(&binding.component).await {
            _ if binding.settings.profile.is_bare => names::is_bare_name(tool),
            Ok(it) => it.identity.owner(binding.name()).could_own(tool),
            Err(_) => names::mentions(tool, binding.name()),
        };
        if !could_own {
            return Ok(None);
        }
        let service = binding.discover().await.map_err(|setback| stuck(view, binding, setback))?;
        let look = || self.known_tool(view, tool);
        if may_initialize { self.learning(&service, look).await } else { Ok(look()) }
    }

    /// Looks, and looks again after initializing, which is when some services learn their methods.
    pub(super) async fn learning<T>(
        &self,
        service: &Arc<Service>,
        look: impl Fn() -> Option<T>,
    ) -> Result<Option<T>, CallError> {
        if let Some(found) = look() {
            return Ok(Some(found));
        }
        let (caller, name, binding) =
            (&self.state.caller, &service.identity().name, service.settings.name());
        let placed =
            |error: CallError| error.for_reader(&self.access()).within(format!("{name}#{binding}"));
        service.initialize(caller).await.map_err(placed)?;
        if !service.surface().complete
            && let Some(slot) = service.slot(caller)
        {
            service.refresh(&slot, caller).await;
        }
        if let Some(reason) = service.last_error().filter(|_| !service.surface().complete) {
            return Err(placed(unavailable(reason)));
        }
        Ok(look())
    }

    async fn search_for_method(&self, view: &View, address: &str) -> Result<Target, CallError> {
        let address = &text::clip(address, 300);
        let (owner, name) = address.split_once('.').unwrap_or((address, ""));
        let (service_name, binding) = owner.split_once('#').unzip();
        let binding = binding.unwrap_or(owner);
        let Some(binding) = view.binding(binding) else {
            let nearest = text::nearest(binding, view.bindings().map(|it| it.name()));
            return Err(unknown(format!("binding {binding}"), nearest));
        };

        let service = binding.discover().await.map_err(|setback| stuck(view, binding, setback))?;
        if service_name.is_some_and(|typed| typed != service.identity().name) {
            return Err(unknown(format!("method {address}"), Some(service.address(name))));
        }
        let is_allowed = |it: &&Arc<Method>| view.access.may_call(binding.name(), it);
        let look = || service.surface().method(name).filter(is_allowed).cloned();
        let found = self.learning(&service, look).await?;
        if let Some(method) = found {
            return Ok((service, method));
        }
        let surface = service.surface();
        if let Some(withheld) =
            surface.withheld.iter().find(|it| it.method == name && view.access.is_operator())
        {
            return Err(unavailable(format!(
                "{} is withheld: {}",
                service.address(name),
                withheld.reason
            )));
        }
        let nearest = text::nearest(
            name,
            surface.methods.iter().filter(is_allowed).map(|it| it.name.as_str()),
        );
        Err(unknown(format!("method {address}"), nearest.map(|near| service.address(near))))
    }
}
