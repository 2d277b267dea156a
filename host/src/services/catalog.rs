//! Every tool of a host, by name.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::RwLock;
use tokio::sync::watch;

use super::method::Method;
use super::service::Service;
use super::surface::Surface;

/// A method, and the service of the binding that it belongs to.
pub type Target = (Arc<Service>, Arc<Method>);

type Claim = (Weak<Service>, Arc<Method>);

#[derive(Default)]
pub struct Catalog {
    /// A name with two claims is a collision, and belongs to neither.
    claims: RwLock<HashMap<String, Vec<Claim>>>,
    changes: watch::Sender<()>,
}

impl Catalog {
    pub fn replace(&self, service: &Weak<Service>, old: Option<&Surface>, new: Option<&Surface>) {
        let mut claims = self.claims.write();
        for (_, tool) in old.into_iter().flat_map(Surface::tools) {
            if let Some(all) = claims.get_mut(&*tool.name) {
                all.retain(|(owner, _)| !owner.ptr_eq(service));
                if all.is_empty() {
                    claims.remove(&*tool.name);
                }
            }
        }
        for (method, tool) in new.into_iter().flat_map(Surface::tools) {
            claims
                .entry(tool.name.to_string())
                .or_default()
                .push((service.clone(), method.clone()));
        }
        drop(claims);

        if old.is_some() || new.is_some() {
            self.announce();
        }
    }

    /// Has each listener see whether what its own client is offered has changed.
    pub fn announce(&self) {
        self.changes.send_replace(());
    }

    pub fn find(&self, tool: &str) -> Option<Target> {
        match self.claims.read().get(tool)?.as_slice() {
            [(service, method)] => Some((service.upgrade()?, method.clone())),
            _ => None,
        }
    }

    /// What is wrong, if several methods would be this tool.
    pub fn collision(&self, tool: &str) -> Option<String> {
        let claims = self.claims.read();
        let rivals = claims.get(tool).filter(|all| all.len() > 1)?;
        let address = |(service, method): &Claim| Some(service.upgrade()?.address(&method.name));
        let mut rivals: Vec<_> = rivals.iter().filter_map(address).collect();
        rivals.sort();
        Some(format!("{} would all be the tool {tool}; rename a binding", rivals.join(" and ")))
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }
}
