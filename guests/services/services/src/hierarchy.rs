//! Groups the directory's bindings under their services.

use paddock_sdk::directory::{self, Binding, Tool};

#[paddock_sdk::data]
pub struct Hierarchy<B> {
    /// In the order of the operator's config.
    services: Vec<Service<B>>,
    /// Bindings whose service is not known, because it is still loading or could not be loaded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unidentified: Vec<B>,
}

#[paddock_sdk::data]
struct Service<B> {
    name: String,
    version: String,
    description: String,
    /// "per-binding", or "singleton" if it can have only one binding.
    scope: String,
    bindings: Vec<B>,
}

#[paddock_sdk::data]
pub struct Summary {
    name: String,
    /// When to use this binding, in the operator's words.
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    state: State,
}

#[paddock_sdk::data]
pub struct Detailed {
    #[serde(flatten)]
    summary: Summary,
    /// How far it has got: "configured", "loaded", "discovered", "ready" or "projected".
    level: String,
    /// "pending", "completed", "failed", or "skipped" until its first call.
    #[serde(skip_serializing_if = "Option::is_none")]
    initialization: Option<String>,
    /// What its state is kept for: all callers ("shared"), a "session" or one "call".
    #[serde(skip_serializing_if = "Option::is_none")]
    lifetime: Option<String>,
    tools: Vec<Tool>,
}

/// Only a binding that is "ready" or "starting" is likely to answer.
#[paddock_sdk::data]
#[serde(rename_all = "lowercase")]
enum State {
    Ready,
    Starting,
    Failed,
    Stopped,
    Unavailable,
}

impl<B: From<Binding>> Hierarchy<B> {
    pub fn of(bindings: Vec<Binding>) -> Self {
        let mut all = Self { services: Vec::new(), unidentified: Vec::new() };
        for binding in bindings {
            let siblings = match &binding.service {
                Some(service) => all.bindings_of(service),
                None => &mut all.unidentified,
            };
            siblings.push(binding.into());
        }
        all
    }

    /// Any component may claim any name, so those that differ in more are kept apart.
    fn bindings_of(&mut self, service: &directory::Service) -> &mut Vec<B> {
        let directory::Service { name, version, description, scope, .. } = service.clone();
        let known = self.services.iter().position(|it| {
            it.name == name && it.version == version && it.description == description
        });
        let place = known.unwrap_or_else(|| {
            self.services.push(Service { name, version, description, scope, bindings: Vec::new() });
            self.services.len() - 1
        });
        &mut self.services[place].bindings
    }
}

impl From<Binding> for Summary {
    fn from(binding: Binding) -> Self {
        let state = match (binding.level.as_str(), binding.initialization.as_deref()) {
            _ if binding.stopped => State::Stopped,
            (_, Some("failed")) => State::Failed,
            ("ready" | "projected", _) => State::Ready,
            ("discovered", Some("pending")) => State::Starting,
            _ => State::Unavailable,
        };
        Self { name: binding.name, description: binding.description, state }
    }
}

impl From<Binding> for Detailed {
    fn from(mut binding: Binding) -> Self {
        Self {
            level: binding.level.clone(),
            initialization: binding.initialization.clone(),
            lifetime: binding.service.take().map(|service| service.lifetime),
            tools: std::mem::take(&mut binding.tools),
            summary: binding.into(),
        }
    }
}
