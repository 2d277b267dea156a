//! The bindings that a host has at one moment, and the part of them that one client may see.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rmcp::model::Tool;
use serde_json::{Value, json};

use crate::capabilities::Caller;
use crate::services::binding::Binding;
use crate::services::clients::Access;
use crate::services::commons::Generation;
use crate::services::method::Method;
use crate::services::names;
use crate::services::surface::Surface;

pub struct Roster {
    pub generation: Arc<Generation>,
    /// In the config's order.
    pub bindings: Vec<Arc<Binding>>,
    by_name: HashMap<String, usize>,
    /// Whether a tool in the catalog may yet collide with one that is not discovered.
    is_ambiguous: AtomicBool,
}

impl Roster {
    pub fn new(generation: Arc<Generation>, bindings: Vec<Arc<Binding>>) -> Arc<Self> {
        let by_name = bindings.iter().enumerate().map(|(at, it)| (it.name().into(), at)).collect();
        let is_ambiguous = names::are_ambiguous(bindings.iter().map(|it| it.name()))
            || bindings.iter().any(|it| it.settings.profile.is_bare);
        Arc::new(Self { generation, bindings, by_name, is_ambiguous: is_ambiguous.into() })
    }

    pub fn binding(&self, name: &str) -> Option<&Arc<Binding>> {
        self.by_name.get(name).map(|at| &self.bindings[*at])
    }

    /// The bindings that must be discovered before the catalog's answer for a tool can be trusted.
    pub fn possible_rivals(&self, tool: &str) -> Vec<Arc<Binding>> {
        if !self.is_ambiguous.load(Ordering::Relaxed) {
            return Vec::new();
        }
        let mut unknown: Vec<_> =
            self.bindings.iter().filter(|it| it.discovered().is_none()).cloned().collect();
        self.is_ambiguous.store(!unknown.is_empty(), Ordering::Relaxed);
        // A name without a prefix never has `_To` in it.
        let is_bare = |it: &Binding| it.settings.profile.is_bare && names::is_bare_name(tool);
        unknown.retain(|it| is_bare(it) || names::mentions(tool, it.name()));
        unknown
    }
}

pub struct View {
    pub roster: Arc<Roster>,
    pub access: Access,
}

impl View {
    pub fn bindings(&self) -> impl Iterator<Item = &Arc<Binding>> {
        self.roster.bindings.iter().filter(|it| self.access.sees(it.name()))
    }

    pub fn binding(&self, name: &str) -> Option<&Arc<Binding>> {
        self.roster.binding(name).filter(|_| self.access.sees(name))
    }

    /// The bindings whose resources, prompts, events and pages it may have too.
    pub fn whole_bindings(&self) -> impl Iterator<Item = &Arc<Binding>> {
        self.roster.bindings.iter().filter(|it| self.access.has_all_of(it.name()))
    }

    pub fn tools<'a>(
        &'a self,
        binding: &'a Binding,
        surface: &'a Surface,
    ) -> impl Iterator<Item = (&'a Arc<Method>, &'a Tool)> {
        surface.tools().filter(|(method, tool)| {
            self.access.may_call(binding.name(), method)
                && binding.commons.catalog.collision(&tool.name).is_none()
        })
    }

    /// A binding without its grants, paths and errors, which are the operator's business.
    pub fn outline(&self, binding: &Binding, caller: &Arc<Caller>) -> Value {
        let (status, surface) = (binding.reached(caller), binding.service().map(|it| it.surface()));
        let tools = surface.iter().flat_map(|surface| self.tools(binding, surface)).map(|(method, tool)| {
            json!({ "name": tool.name, "method": method.name, "description": method.description })
        });
        let has_pages = binding.service().is_some_and(|it| it.identity().has_pages);
        json!({
            "name": binding.name(),
            "description": binding.settings.description,
            "level": status.level,
            "initialization": status.initialization,
            "stopped": binding.is_stopped,
            "pages": has_pages && self.access.has_all_of(binding.name()),
            "service": binding.service().map(|it| it.status()),
            "tools": tools.collect::<Vec<_>>(),
        })
    }
}
