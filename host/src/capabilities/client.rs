//! The HTTP client settings that guests and upstreams have in common.

use std::sync::Arc;

use reqwest::ClientBuilder;
use rustls::crypto::aws_lc_rs;
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio::sync::OnceCell;

#[derive(Clone, Copy, PartialEq)]
pub enum Tls {
    /// For `http://`, which must work on a machine with no certificates.
    Unused,
    Verified,
    Unverified,
}

/// A client that pools its connections and follows no redirect.
pub async fn builder(tls: Tls) -> Result<ClientBuilder, rustls::Error> {
    // Reading the system's certificates takes milliseconds, so it happens once, on first use.
    static VERIFIED: OnceCell<ClientConfig> = OnceCell::const_new();

    let base = || {
        ClientConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
    };
    let builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
    Ok(match tls {
        Tls::Unused => builder.tls_backend_preconfigured(
            base()?.with_root_certificates(RootCertStore::empty()).with_no_client_auth(),
        ),
        Tls::Verified => {
            let load = move || {
                let mut config = base()?.with_platform_verifier()?.with_no_client_auth();
                config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
                Ok::<_, rustls::Error>(config)
            };
            let config = VERIFIED.get_or_try_init(|| crate::task::blocking(load)).await?;
            builder.tls_backend_preconfigured(config.clone())
        }
        Tls::Unverified => builder.tls_danger_accept_invalid_certs(true),
    })
}
