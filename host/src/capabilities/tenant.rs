//! A binding as its capabilities see it.

use std::sync::{Arc, Weak};

use parking_lot::RwLock;
use tokio::sync::Notify;

use super::log::Budget;
use super::public::Door;
use super::secrets::{SecretStore, Vault};
use super::services::Waits;
use super::{Directory, Events, Grants, Limits, Peers, Profile};
use crate::storage::Database;

/// What a binding's capabilities need of the host around it.
pub struct Surroundings {
    pub events: Events,
    pub directory: Weak<dyn Directory>,
    pub peers: Weak<dyn Peers>,
    pub waits: Waits,
}

/// What all of a binding's instances and sessions have in common.
#[derive(Default)]
pub struct Tenant {
    pub profile: Arc<Profile>,
    pub grants: Arc<Grants>,
    pub limits: Limits,
    pub(super) vault: Vault,
    pub(super) log_budget: Budget,
    pub(super) event_budget: Budget,
    pub(super) door: Door,
    /// `None` for one that was granted nothing.
    pub database: Option<Arc<Database>>,
    pub timer_set: Notify,
    pub(super) surroundings: Option<Arc<Surroundings>>,
    /// The grants of each reload since it was replaced.
    pub(super) later: RwLock<Vec<Arc<Grants>>>,
    pub(super) narrowed: Notify,
}

impl Tenant {
    pub fn new(
        profile: Arc<Profile>,
        grants: Arc<Grants>,
        limits: Limits,
        store: SecretStore,
        database: Database,
        surroundings: Arc<Surroundings>,
    ) -> Arc<Self> {
        let (vault, database, surroundings) =
            (Vault::new(store), Some(Arc::new(database)), Some(surroundings));
        Arc::new(Self { profile, grants, limits, vault, database, surroundings, ..Self::default() })
    }

    /// One that was granted nothing.
    pub fn sealed(profile: Arc<Profile>, limits: Limits) -> Arc<Self> {
        Arc::new(Self { profile, limits, ..Self::default() })
    }

    /// What this machine lacks for the grants to work, each with its fix. It starts nothing.
    pub fn obstacles(&self) -> Vec<String> {
        let Grants { fs, secrets, mcp, process, .. } = &*self.grants;
        let roots = fs.iter().filter_map(super::Root::obstacle);
        let secrets = secrets.iter().filter_map(|secret| {
            Some(format!("secrets.{}: {}", secret.name, self.vault.value(&secret.source).err()?))
        });
        let upstreams = mcp.iter().filter_map(|it| it.obstacle(self));
        roots
            .chain(secrets)
            .chain(upstreams)
            .chain(process.iter().flat_map(|it| it.obstacles(self)))
            .collect()
    }

    /// Takes the binding's secrets out of an error.
    pub fn redact(&self, message: &mut String) {
        self.vault.redactor().inspect(|redactor| redactor.text(message));
    }

    /// The same, and then at most this many bytes of it.
    pub fn excerpt(&self, message: impl ToString, longest: usize) -> String {
        let mut message = message.to_string();
        self.redact(&mut message);
        crate::text::clip(&message, longest)
    }

    /// What the operator should know of its stored data, and of the secrets read so far.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let short = self.vault.has_short_secret().then(|| {
            "one of its secrets is so short that ordinary text may contain it, and be redacted"
                .into()
        });
        self.store_warning().into_iter().chain(short)
    }
}
