//! Secrets, which the host uses on a guest's behalf; and the `secrets` and `secret-store` imports.

mod exchange;
mod grant;
mod redact;
mod store;
mod vault;

use std::sync::Arc;

pub use self::exchange::{attach, clean};
pub use self::grant::{Grant, SecretSummary, Source, Text, read, read_name};
pub use self::redact::Redactor;
pub use self::store::{SecretError, SecretSource, SecretStore};
pub use self::vault::Vault;
use super::{Call, Grants, Tenant};
use crate::contract::{Error, ErrorKind, secret_store, secrets};
use crate::{task, text};

impl Grants {
    /// What an upstream's `{ secret = "NAME" }` means: the binding's own, or else the store's.
    pub(super) fn secret_named(&self, name: &str) -> Source {
        let own = self.secrets.iter().find(|secret| secret.name == name);
        own.map_or_else(|| Source::Store(name.to_owned()), |secret| secret.source.clone())
    }

    /// The stored secrets that are an upstream's URL, argument or variable.
    pub fn steering_secrets(&self) -> impl Iterator<Item = String> {
        let names = self.mcp.iter().flat_map(|upstream| upstream.steering_secrets());
        names.filter_map(|name| match self.secret_named(name) {
            Source::Store(name) => Some(name),
            _ => None,
        })
    }
}

impl Tenant {
    pub(super) fn resolve(&self, text: &Text) -> Result<String, String> {
        match text {
            Text::Plain(text) => Ok(text.clone()),
            Text::Secret { name, prefix } => {
                Ok(format!("{prefix}{}", self.vault.value(&self.grants.secret_named(name))?))
            }
        }
    }
}

pub struct Import(pub Arc<Call>);

impl secrets::Host for Import {
    fn names(&mut self) -> Vec<String> {
        self.0.tenant.grants.secrets.iter().map(|secret| secret.name.clone()).collect()
    }

    fn reveal(&mut self, name: String) -> Result<String, Error> {
        let tenant = &self.0.tenant;
        let secret = tenant.grants.secrets.iter().find(|secret| secret.name == name);
        if let Some(secret) =
            secret.filter(|it| it.reveal && tenant.still(|grants| grants.has_secret(it)))
        {
            return tenant
                .vault
                .value(&secret.source)
                .map_err(|it| Error::new(ErrorKind::Unavailable, it));
        }
        let name = text::clip(&name, 64);
        let key = if crate::config::is_key(&name) { &name } else { "NAME" };
        let fix = match secret {
            Some(_) => format!("to allow it, add to its `secrets.{key}`: reveal = true"),
            None => self.0.line("", &format!("secrets.{key} = {{ reveal = true }}")),
        };
        Err(self.0.deny(format!("the value of the secret {name}"), "", fix).into())
    }
}

impl Import {
    async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(SecretStore) -> Result<T, SecretError> + Send + 'static,
    ) -> Result<T, Error> {
        let tenant = &self.0.tenant;
        if !tenant.grants.secret_store || !tenant.still(|grants| grants.secret_store) {
            return Err(self
                .0
                .deny("the secret store", "", self.0.line("", "secret-store = true"))
                .into());
        }
        let store = tenant.vault.store.clone();
        task::blocking(|| work(store)).await.map_err(|error| {
            let kind =
                if let SecretError::Io(_) = error { ErrorKind::Failed } else { ErrorKind::Invalid };
            Error::new(kind, error.to_string())
        })
    }
}

impl secret_store::Host for Import {
    async fn names(&mut self) -> Result<Vec<String>, Error> {
        self.with_store(|store| store.names()).await
    }

    async fn add(&mut self, name: String, value: String) -> Result<(), Error> {
        self.with_store(move |store| store.add_for_a_guest(&name, &value)).await
    }
}
