//! `UserSecretsService`: tells an agent which secrets are set, and lets it store a new one.

use paddock_sdk::serde::{Deserialize, Deserializer, de};
use paddock_sdk::{Error, ErrorKind, Result, secret_store};

#[derive(Default)]
struct UserSecretsService;

/// The service has no settings.
#[paddock_sdk::data]
#[serde(deny_unknown_fields)]
struct Config {}

#[paddock_sdk::data]
struct Secrets {
    /// The names that are set, in order.
    names: Vec<String>,
}

/// The user's store of secrets, such as API tokens. It never returns a value.
#[paddock_sdk::service(scope = "singleton", stateless)]
impl UserSecretsService {
    /// Asks once, so that a missing grant shows at start-up and in the host's own words.
    fn initialize(&self, _: Config) -> Result<()> {
        secret_store::names().map(drop)
    }

    fn instructions(&self) -> &str {
        "You can see which secrets are set and store a new one. You can never read or replace one. \
         A value typed into the chat has passed through you, so do not ask for one: the better way \
         is for the user to run `paddock secret set NAME` in a terminal. If they give you a value \
         anyway, store it and do not repeat it."
    }

    /// Lists the names of the secrets that are set, without their values.
    #[method(read_only, open_world = false)]
    pub fn to_list_secrets(&self) -> Result<Secrets> {
        Ok(Secrets { names: secret_store::names()? })
    }

    /// Stores a secret under a name that is not set. It cannot be read back or replaced from here.
    #[method(destructive = false, open_world = false)]
    pub fn to_store_secret(
        &self,
        /// 1 to 64 ASCII letters, digits, "_" and "-", such as "GITHUB_TOKEN".
        name: &str,
        /// The secret, exactly as the user gave it. It is not empty, and 64 KiB at most.
        #[serde(deserialize_with = "unquoted_text")]
        value: String,
    ) -> Result<&str> {
        secret_store::add(name, &value).map_err(|error| without_value(error, &value))?;
        Ok("Stored")
    }
}

/// Serde's own error would quote a value of the wrong type, such as a PIN sent as a number.
fn unquoted_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    String::deserialize(deserializer).map_err(|_| de::Error::custom("`value` must be a string"))
}

/// The host's error may quote the name, and a careless caller may have put the value in it.
///
/// The whole message goes, since the gaps left by cutting out a short value would spell it.
fn without_value(error: Error, value: &str) -> Error {
    let escaped = value.escape_debug().to_string();
    if value.is_empty() || !(error.message.contains(value) || error.message.contains(&escaped)) {
        return Error::new(error.kind, error.message);
    }
    let message = match error.kind {
        ErrorKind::Invalid => {
            "not stored: the name must be new, and 1 to 64 ASCII letters, digits, `_` and `-`; \
             a value is 64 KiB at most, and the store holds 1,000 names"
        }
        _ => "not stored: ask the user to run `paddock secret set NAME`",
    };
    Error::new(error.kind, message)
}

#[cfg(test)]
mod tests {
    use paddock_sdk::Service;

    use super::*;

    #[test]
    fn an_error_that_holds_the_value_loses_it_and_keeps_its_kind() {
        for (error, value) in [
            (Error::invalid("`key=hunter2` is not a name"), "hunter2"),
            (Error::invalid(r#""hunter2\n" is not a name"#), "hunter2\n"),
            (Error::failed("cannot write `hunter2`"), "hunter2"),
            (Error { details: Some(r#"{"a":"hunter2"}"#.into()), ..Error::failed("") }, "hunter2"),
        ] {
            let shown = without_value(error.clone(), value);
            assert_eq!(shown.kind, error.kind);
            assert!(!format!("{shown:?}").contains("hunter2"), "{shown:?}");
        }
    }

    #[test]
    fn any_other_error_keeps_the_hosts_words() {
        for value in ["hunter2", ""] {
            let error = Error::invalid("`TOKEN` is already set");
            assert_eq!(without_value(error.clone(), value), error);
        }
    }

    #[test]
    fn a_value_of_the_wrong_type_is_not_quoted() {
        let arguments = r#"{"name": "PIN", "value": 493817}"#;
        let error = UserSecretsService.invoke("ToStoreSecret", arguments).unwrap_err();
        assert!(error.message.contains("`value` must be a string"), "{error}");
        assert!(!error.message.contains("493817"), "{error}");
    }
}
