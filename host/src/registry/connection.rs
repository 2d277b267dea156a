//! A client for one repository, and its failures in words.

use std::time::Duration;

use oci_client::client::{ClientConfig, ClientProtocol};
use oci_client::errors::{OciDistributionError as Error, OciErrorCode as Code};
use oci_client::{Client, RegistryOperation};

use super::Reference;
use super::login::Login;
use crate::{task, text};

/// For a connection, and for each small request as a whole.
pub const PATIENCE: Duration = Duration::from_secs(30);

pub struct Connection {
    pub client: Client,
    pub target: oci_client::Reference,
    pub login: Login,
    registry: String,
}

impl Connection {
    pub async fn open(reference: &Reference, to: RegistryOperation) -> Result<Self, String> {
        let mut config = ClientConfig {
            user_agent: concat!("paddock/", env!("CARGO_PKG_VERSION")),
            // Some registries get chunks wrong, and none refuses a component's size in one piece.
            use_monolithic_push: true,
            platform_resolver: Some(Box::new(|entries| {
                let is_wasm = |it: &&oci_client::manifest::ImageIndexEntry| {
                    it.platform.as_ref().is_some_and(|it| it.architecture.to_string() == "wasm")
                };
                Some(entries.iter().find(is_wasm)?.digest.clone())
            })),
            connect_timeout: Some(PATIENCE),
            ..ClientConfig::default()
        };
        if reference.is_loopback {
            config.protocol = ClientProtocol::Http;
            // The library's only way to say "no proxy", which would be sent the password in clear.
            config.http_proxy = Some("http://localhost".into());
            config.no_proxy = Some("*".into());
        }
        let registry = reference.registry.clone();
        let (client, login, registry) =
            task::blocking(|| (Client::try_from(config), Login::find(&registry), registry)).await;
        let client = client.map_err(|it| format!("no HTTP client: {}", text::root_cause(&it)))?;

        let this = Self { client, target: reference.to_oci(), login, registry };
        this.ask(this.client.auth(&this.target, &this.login.auth, to)).await?;
        Ok(this)
    }

    /// Waits a bounded time for a request that carries little.
    pub async fn ask<T>(
        &self,
        request: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, String> {
        let answer = tokio::time::timeout(PATIENCE, request).await;
        answer.map_err(|_| self.did("did not answer in time"))?.map_err(|it| self.explain(&it))
    }

    pub fn did(&self, what: impl std::fmt::Display) -> String {
        format!("the registry {} {what}", self.registry)
    }

    pub fn explain(&self, error: &Error) -> String {
        let refused = || {
            let (origin, registry) = (&self.login.origin, &self.registry);
            self.did(format!("refused the login ({origin}); run `docker login {registry}`"))
        };
        let absent = || self.did("does not have it; check the name and the tag");
        let busy = || self.did("has had too many requests; log in, or try later");
        match error {
            // The library keeps the token service's words, but not its status.
            Error::AuthenticationFailure(words) if !is_refusal(words) => {
                let (origin, words) = (&self.login.origin, text::clip(words.trim(), 200));
                self.did(format!(
                    "gave no token: it is down, or refused the login ({origin}). It said: {words}"
                ))
            }
            Error::ServerError { code: 429, .. } => busy(),
            Error::AuthenticationFailure(_)
            | Error::UnauthorizedError { .. }
            | Error::ServerError { code: 401 | 403, .. } => refused(),
            Error::ServerError { code: 404, .. } => absent(),
            Error::ServerError { code: code @ 500.., .. } => {
                self.did(format!("is down: it answered {code}"))
            }
            Error::RegistryError { envelope, .. } => {
                match envelope.errors.first().map(|it| &it.code) {
                    Some(Code::Unauthorized | Code::Denied) => refused(),
                    Some(Code::ManifestUnknown | Code::NameUnknown | Code::NotFound) => absent(),
                    Some(Code::Toomanyrequests) => busy(),
                    Some(Code::BlobUnknown) => self.did("no longer has the version that is pinned"),
                    _ => self.did(format!("refused: {}", text::clip(&envelope.to_string(), 300))),
                }
            }
            Error::RequestError(cause) if cause.is_connect() => {
                self.did(format!("is down or cannot be reached: {}", text::root_cause(cause)))
            }
            Error::RequestError(cause) => {
                self.did(format!("cut the transfer short: {}", text::root_cause(cause)))
            }
            Error::DigestError(_) => self.did("sent data that does not match its digest"),
            other => self.did(format!("answered wrongly: {}", text::clip(&other.to_string(), 300))),
        }
    }
}

fn is_refusal(words: &str) -> bool {
    ["unauthorized", "denied", "incorrect"].iter().any(|it| words.to_lowercase().contains(it))
}
