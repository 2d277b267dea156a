//! Gives each new binding and secret a name that nothing else has.

use std::collections::{HashMap, HashSet};

use super::proposal::{Part, Proposal, Secret};
use super::target::Target;
use crate::{SecretError, SecretStore};

pub struct Names<'a> {
    target: &'a Target,
    store: &'a SecretStore,
    bindings: HashSet<String>,
    secrets: HashMap<String, Vec<Part>>,
}

/// Names that differ only in these ways would share stored data or tools' names.
fn folded(binding: &str) -> String {
    binding.to_lowercase().replace('-', "_")
}

fn numbered(name: &str, joint: char) -> impl Iterator<Item = String> {
    (1..).map(move |n| if n == 1 { name.to_owned() } else { format!("{name}{joint}{n}") })
}

impl<'a> Names<'a> {
    pub fn new(target: &'a Target, store: &'a SecretStore) -> Self {
        let bindings = target.taken_names().map(folded).collect();
        Self { target, store, bindings, secrets: HashMap::new() }
    }

    pub fn name_binding(&mut self, proposal: &mut Proposal) {
        let free = numbered(&proposal.name, '-').find(|it| self.bindings.insert(folded(it)));
        proposal.name = free.expect("the numbers do not end");
    }

    pub fn name_secrets(&mut self, proposal: &mut Proposal) -> Result<(), SecretError> {
        for secret in proposal.secrets_mut() {
            for name in numbered(&secret.name.clone(), '_') {
                if self.suits(&name, secret)? {
                    self.secrets.insert(name.clone(), secret.parts.clone());
                    secret.name = name;
                    break;
                }
            }
        }
        Ok(())
    }

    /// A name in use suits only the same value, or one server would get another's token.
    fn suits(&self, name: &str, secret: &Secret) -> Result<bool, SecretError> {
        if let Some(parts) = self.secrets.get(name) {
            return Ok(*parts == secret.parts);
        }
        match self.store.get(name) {
            Err(SecretError::NotSet(_)) => Ok(!self.target.draft.mentions(name)),
            stored => Ok(Some(stored?) == secret.value()),
        }
    }
}
