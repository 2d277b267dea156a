//! Works out which bindings a new config replaces, and tries them before anything is touched.

use std::collections::HashMap;
use std::sync::Arc;

use futures::future::join_all;

use super::roster::Roster;
use crate::sandbox::Source;
use crate::services::binding::Binding;
use crate::services::commons::{Commons, Generation};
use crate::services::component::Component;
use crate::services::settings::{Config, Settings};

/// What the operator asked of one binding.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Start,
    Stop,
    Restart,
}

pub struct Plan {
    pub roster: Arc<Roster>,
    /// Why some bindings keep their old components.
    pub complaints: Vec<String>,
}

struct Planner<'a> {
    commons: &'a Arc<Commons>,
    old: &'a Roster,
    generation: Arc<Generation>,
    order: Option<(&'a str, Order)>,
}

/// The error is why the whole config is refused.
pub async fn plan(
    commons: &Arc<Commons>,
    old: &Roster,
    config: Config,
    order: Option<(&str, Order)>,
) -> Result<Plan, Vec<String>> {
    if config.id != old.generation.config.id {
        return Err(vec!["`id` changed, which takes a restart".into()]);
    }
    let is_edited = config.digest != old.generation.config.digest;
    let ordered =
        order.filter(|it| it.1 != Order::Stop).and_then(|it| config.binding(it.0)).cloned();
    let reuse = |source: &Source| {
        let component = &old.generation.components.get(source)?.0;
        let is_stale = match &ordered {
            Some(it) if it.source == *source => component.is_outdated() || component.has_failed(),
            // An order does not wait for other bindings' components.
            _ if order.is_some() => false,
            _ => component.is_outdated() || (is_edited && component.has_failed()),
        };
        (!is_stale).then(|| component.clone())
    };
    let planner = Planner { commons, old, generation: Generation::new(config, reuse), order };
    let choices =
        join_all(planner.generation.config.bindings.iter().map(|it| planner.choose(it, is_edited)))
            .await;

    let (mut bindings, mut complaints, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
    for choice in choices {
        match choice {
            Ok((binding, complaint)) => {
                bindings.push(binding);
                complaints.extend(complaint);
            }
            Err(refusal) => refusals.push(refusal),
        }
    }
    refusals.extend(planner.collision(&bindings));
    if !refusals.is_empty() {
        return Err(refusals);
    }
    Ok(Plan { roster: Roster::new(planner.generation, bindings), complaints })
}

impl Planner<'_> {
    /// The binding that is to run, which may be the one that is running.
    async fn choose(
        &self,
        settings: &Arc<Settings>,
        is_retried: bool,
    ) -> Result<(Arc<Binding>, Option<String>), String> {
        let Self { commons, generation, .. } = self;
        let (old, component) = (self.old.binding(settings.name()), generation.component(settings));
        let order = self.order.filter(|it| it.0 == settings.name()).map(|it| it.1);
        let is_stopped = order.map_or(old.is_some_and(|it| it.is_stopped), |it| it == Order::Stop);
        let bind = |component| Binding::new(settings, component, generation, commons, is_stopped);
        let Some(old) = old else { return Ok((self.tried(bind(component), None).await?, None)) };

        let is_edited = !self.is_same(&old.settings, settings);
        let is_forced = order == Some(Order::Restart) || is_stopped != old.is_stopped;
        if is_stopped {
            return Ok((if is_edited || is_forced { bind(component) } else { old.clone() }, None));
        }
        if self.order.is_some() && order.is_none() {
            return Ok((old.clone(), None));
        }
        let is_rebuilt = self.differs(&old.component, component).await;
        if !(is_edited
            || is_forced
            || is_rebuilt
            || ((is_retried || order.is_some()) && old.has_failed()))
        {
            return self.keep(old).map(|it| (it, None));
        }

        let refusal = match self.tried(bind(component), Some(old)).await {
            Ok(binding) => return Ok((binding, None)),
            Err(refusal) => refusal,
        };
        // A broken build must not hold up an edit, which may be taking a grant away.
        let complaint = format!("{} keeps the component that it had: {refusal}", settings.name());
        match is_rebuilt && old.settings.source == settings.source {
            true if is_edited || is_forced => {
                match self.tried(bind(&old.component), Some(old)).await {
                    Ok(binding) => Ok((binding, Some(complaint))),
                    Err(_) => Err(refusal),
                }
            }
            true => Ok((self.keep(old)?, Some(complaint))),
            false => Err(refusal),
        }
    }

    fn is_same(&self, old: &Settings, new: &Settings) -> bool {
        let (before, after) = (&self.old.generation.config, &self.generation.config);
        (&old.digest, old.limits) == (&new.digest, new.limits)
            && (!new.grants.has_secret_store() || before.reserved_secrets == after.reserved_secrets)
    }

    async fn differs(&self, old: &Arc<Component>, new: &Arc<Component>) -> bool {
        if Arc::ptr_eq(old, new) {
            return false;
        }
        let new = self.commons.load(new).await.ok();
        old.loaded().zip(new).is_none_or(|(old, new)| old.code.digest != new.code.digest)
    }

    /// An edit elsewhere can put an unchanged binding's roots in danger.
    fn keep(&self, binding: &Arc<Binding>) -> Result<Arc<Binding>, String> {
        let (settings, home) = (&binding.settings, &self.commons.home);
        match self.generation.objection(settings, home) {
            Some(objection) if !binding.has_failed() => {
                Err(settings.at_line(settings.line, &objection))
            }
            _ => Ok(binding.clone()),
        }
    }

    /// Fails if the binding would be worse off than it is. One that was not working has nothing
    /// to lose, and takes the new error.
    async fn tried(
        &self,
        new: Arc<Binding>,
        old: Option<&Arc<Binding>>,
    ) -> Result<Arc<Binding>, String> {
        match (new.discover().await, old) {
            (_, Some(old)) if old.has_failed() || old.is_stopped => Ok(new),
            (Err(setback), _) => Err(setback.reason),
            (Ok(_), Some(old)) if old.tenant.obstacles().is_empty() => {
                match new.tenant.obstacles().first() {
                    Some(obstacle) => Err(new.settings.at_line(new.settings.line, obstacle)),
                    None => Ok(new),
                }
            }
            (Ok(_), _) => Ok(new),
        }
    }

    /// A tool that two bindings would claim, and did not before.
    fn collision(&self, bindings: &[Arc<Binding>]) -> Option<String> {
        let mut owners = HashMap::new();
        for binding in bindings {
            let Some(surface) = binding.service().map(|it| it.surface()) else { continue };
            for (_, tool) in surface.tools() {
                if let Some(other) = owners.insert(tool.name.clone(), binding.name())
                    && self.commons.catalog.collision(&tool.name).is_none()
                {
                    let (name, tool) = (binding.name(), &tool.name);
                    return Some(format!(
                        "{other} and {name} would both have the tool {tool}; rename one"
                    ));
                }
            }
        }
        None
    }
}
