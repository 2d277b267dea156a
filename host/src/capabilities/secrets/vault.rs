//! Reads a binding's secrets when they are needed, and remembers each so that it can be redacted.

use std::io::Read;
use std::sync::Arc;

use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use url::Url;

use super::grant::Source;
use super::redact::Redactor;
use super::store::{LARGEST_VALUE, SecretError, SecretStore, trimmed};

#[derive(Default)]
pub struct Vault {
    pub store: SecretStore,
    /// Every value read so far. One that has been replaced may still be valid somewhere.
    seen: Mutex<(Vec<String>, Option<Arc<Redactor>>)>,
}

impl Vault {
    pub fn new(store: SecretStore) -> Self {
        Self { store, seen: Mutex::default() }
    }

    /// Reads it afresh, so that a new value needs no restart. The error gives the fix.
    pub fn value(&self, source: &Source) -> Result<String, String> {
        let value = match source {
            Source::Variable(name) => std::env::var(name).unwrap_or_default(),
            Source::File(path) => std::fs::File::open(path)
                .and_then(|file| std::io::read_to_string(file.take(2 * LARGEST_VALUE as u64)))
                .map_err(|error| format!("cannot read a secret from {source}: {error}"))?,
            Source::Store(name) => match self.store.get(name) {
                Err(SecretError::NotSet(_)) => String::new(),
                read => read.map_err(|error| error.to_string())?,
            },
        };
        match (trimmed(&value), source) {
            ("", Source::Variable(_)) => {
                Err(format!("{source} is unset or empty; set it where Paddock is started"))
            }
            ("", Source::File(_)) => Err(format!("{source} is empty; put the secret in it")),
            ("", Source::Store(name)) => {
                Err(format!("{source} is not set; run `paddock secret set {name}`"))
            }
            (value, _) if value.len() > LARGEST_VALUE => {
                Err(format!("{source} is larger than 64 KiB"))
            }
            (value, _) => {
                self.remember(value);
                Ok(value.to_owned())
            }
        }
    }

    pub fn remember(&self, secret: &str) {
        let (values, redactor) = &mut *self.seen.lock();
        if !values.iter().any(|value| value == secret) {
            values.push(secret.to_owned());
            values.extend(keys_within(secret));
            *redactor = Some(Arc::new(Redactor::new(values)));
        }
    }

    pub fn has_short_secret(&self) -> bool {
        self.seen.lock().0.iter().any(|value| value.len() < 10)
    }

    /// `None` while there is nothing to redact.
    pub fn redactor(&self) -> Option<Arc<Redactor>> {
        self.seen.lock().1.clone()
    }
}

/// Where a secret is a whole URL, a server would quote only the part that is its key.
fn keys_within(secret: &str) -> Vec<String> {
    let Ok(url) = Url::parse(secret) else { return Vec::new() };
    // Any other kind of URL has a database's name for a path.
    let path = url.path().split('/').filter(|_| url.scheme().starts_with("http"));
    let parts = path.chain(url.password()).map(|it| percent_decode_str(it).decode_utf8_lossy());
    let parts = parts.chain(url.query_pairs().map(|(_, value)| value));
    parts.filter(|part| part.len() >= 12).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_of_a_url_are_its_long_password_values_and_web_path() {
        let database = "postgres://me:long%2Bpassword@db/production_data?ssl=require";
        assert_eq!(keys_within(database), ["long+password"]);
        assert_eq!(
            keys_within("https://a.test/s/0123456789ab/mcp?key=ba9876543210"),
            ["0123456789ab", "ba9876543210"]
        );
    }
}
