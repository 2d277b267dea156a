//! The user's login for a registry, from Docker's credential file and its helpers.

use std::io::ErrorKind;
use std::path::PathBuf;

use docker_credential::{CredentialRetrievalError as Failure, DockerCredential};
use oci_client::secrets::RegistryAuth;

use crate::text;

pub struct Login {
    pub auth: RegistryAuth,
    /// What to say if the registry refuses it.
    pub origin: String,
}

impl Login {
    /// Without a usable one it is anonymous, since most components are public.
    pub fn find(registry: &str) -> Self {
        match stored(registry) {
            Ok((user, password)) => Self {
                origin: format!("the stored login of `{user}` was sent"),
                auth: RegistryAuth::Basic(user, password),
            },
            Err(origin) => Self { auth: RegistryAuth::Anonymous, origin },
        }
    }
}

fn stored(registry: &str) -> Result<(String, String), String> {
    let none = || "no login is stored for it".to_owned();
    let named = std::env::var_os("DOCKER_CONFIG").filter(|it| !it.is_empty()).map(PathBuf::from);
    let folder = named.or_else(|| Some(dirs::home_dir()?.join(".docker"))).ok_or_else(none)?;
    let path = folder.join("config.json");
    let json = std::fs::read_to_string(&path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => none(),
        _ => format!("{} cannot be read: {error}", path.display()),
    })?;

    // Docker files its own registry under this name.
    let server = if registry == "docker.io" { "https://index.docker.io/v1/" } else { registry };
    let json = json.trim_start_matches('\u{feff}').as_bytes();
    match docker_credential::get_credential_from_reader(json, server) {
        Ok(DockerCredential::UsernamePassword(user, password)) => Ok((user, password)),
        Ok(DockerCredential::IdentityToken(_)) => {
            Err("the stored login is an identity token, and Paddock needs a password".into())
        }
        Err(Failure::NoCredentialConfigured) => Err(none()),
        Err(Failure::HelperFailure { helper, stdout, stderr }) => {
            Err(format!("{helper} gave no login: {}", text::clip((stdout + &stderr).trim(), 200)))
        }
        Err(Failure::HelperCommunicationError) => {
            Err(format!("the credential helper that {} names cannot be run", path.display()))
        }
        Err(other) => Err(format!("{} gave no login: {other}", path.display())),
    }
}
