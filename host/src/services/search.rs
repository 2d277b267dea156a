//! Finds what a caller named when the catalog does not have it yet, starting as little as it can.

use std::sync::Arc;

use futures::StreamExt;
use futures::future::join_all;
use futures::stream::FuturesUnordered;

use super::binding::Binding;
use super::catalog::Target;
use super::component::Setback;
use super::error::{CallError, CallErrorKind};
use super::names;
use super::service::Service;
use super::session::Session;
use crate::text;

fn unknown(what: String, nearest: Option<impl AsRef<str>>) -> CallError {
    let hint = nearest.map(|near| format!("; did you mean {}?", near.as_ref())).unwrap_or_default();
    CallError::new(CallErrorKind::Unknown, format!("there is no {what}{hint}"))
}

fn unavailable(reason: String) -> CallError {
    CallError::new(CallErrorKind::Unavailable, reason)
}

fn stuck(setback: Setback) -> CallError {
    unavailable(format!("{}\nA running host sees the fix once it is restarted.", setback.reason))
}

impl Session {
    pub(super) async fn search_for_tool(&self, tool: &str) -> Result<Target, CallError> {
        let catalog = &self.host.0.commons.catalog;
        // A binding that the name mentions is tried before any other component is loaded.
        let (named, others): (Vec<_>, Vec<_>) =
            self.bindings().iter().partition(|binding| names::mentions(tool, binding.name()));
        let mut failure = None;
        // And none is initialized while another may already know the tool.
        for (group, may_initialize) in [(&named, false), (&named, true), (&others, true)] {
            let mut probes: FuturesUnordered<_> =
                group.iter().map(|it| self.probe(it, tool, may_initialize)).collect();
            while let Some(outcome) = probes.next().await {
                match outcome {
                    Ok(Some(target)) => return Ok(target),
                    Ok(None) => {}
                    Err(error) => failure = failure.or(Some(error)),
                }
            }
            let failure = failure.take().filter(|_| may_initialize);
            if let Some(error) = catalog.collision(tool).map(unavailable).or(failure) {
                return Err(error);
            }
        }

        let discoveries = join_all(self.bindings().iter().map(Binding::discover)).await;
        let mut error = unknown(format!("tool {}", text::clip(tool, 100)), catalog.nearest(tool));
        // A singleton's tools do not name its binding, so it may be one of these.
        for setback in discoveries.into_iter().filter_map(Result::err).take(3) {
            error.message += &format!("\nThis binding is not working: {}", setback.reason);
        }
        Err(error)
    }

    /// An error means that the tool would be this binding's, which is not working.
    async fn probe(
        &self,
        binding: &Arc<Binding>,
        tool: &str,
        may_initialize: bool,
    ) -> Result<Option<Target>, CallError> {
        let commons = &self.host.0.commons;
        let could_own = match commons.load(&binding.component).await {
            Ok(it) => it.identity.owner(binding.name()).could_own(tool),
            Err(_) => names::mentions(tool, binding.name()),
        };
        if !could_own {
            return Ok(None);
        }
        let service = binding.discover().await.map_err(stuck)?;
        let look = || commons.catalog.find(tool);
        if may_initialize { self.learning(&service, look).await } else { Ok(look()) }
    }

    /// Looks, and looks again after initializing, which is when some services learn their methods.
    async fn learning<T>(
        &self,
        service: &Arc<Service>,
        look: impl Fn() -> Option<T>,
    ) -> Result<Option<T>, CallError> {
        if let Some(found) = look() {
            return Ok(Some(found));
        }
        let (caller, name, binding) =
            (&self.state.caller, &service.identity().name, service.settings.name());
        let placed = |error: CallError| error.within(format!("{name}#{binding}"));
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

    pub(super) async fn search_for_method(&self, address: &str) -> Result<Target, CallError> {
        let address = &text::clip(address, 300);
        let (owner, name) = address.split_once('.').unwrap_or((address, ""));
        let (service_name, binding) = owner.split_once('#').unzip();
        let binding = binding.unwrap_or(owner);
        let Some(binding) = self.bindings().iter().find(|it| it.name() == binding) else {
            let nearest = text::nearest(binding, self.bindings().iter().map(|it| it.name()));
            return Err(unknown(format!("binding {binding}"), nearest));
        };

        let service = binding.discover().await.map_err(stuck)?;
        if service_name.is_some_and(|typed| typed != service.identity().name) {
            return Err(unknown(format!("method {address}"), Some(service.address(name))));
        }
        let found = self.learning(&service, || service.surface().method(name).cloned()).await?;
        if let Some(method) = found {
            return Ok((service, method));
        }
        let surface = service.surface();
        if let Some(withheld) = surface.withheld.iter().find(|it| it.method == name) {
            return Err(unavailable(format!(
                "{} is withheld: {}",
                service.address(name),
                withheld.reason
            )));
        }
        let nearest = text::nearest(name, surface.methods.iter().map(|it| it.name.as_str()));
        Err(unknown(format!("method {address}"), nearest.map(|near| service.address(near))))
    }
}
