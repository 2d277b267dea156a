//! Paddock runs services as sandboxed WebAssembly components, and offers their methods to agents
//! as tools.
//!
//! A [`Host`] is assembled from a [`Config`], and callers reach it through a [`Session`].
//!
//! ```
//! use paddock::{Config, Home, Host};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! std::fs::create_dir(folder.join("notes"))?;
//! std::fs::write(folder.join("notes/deploy.md"), "Deploy on Tuesdays.")?;
//! let config = r#"
//!     [bindings.Notes]
//!     component = "builtin:wiki"
//!     fs = [{ host = "./notes", guest = "/wiki" }]
//! "#;
//! let config = Config::parse(config, folder.join("paddock.toml"))?;
//! let host = Host::new(&config, &Home::at(folder.join("home"))?)?;
//!
//! let arguments = serde_json::from_str(r#"{"name": "deploy"}"#)?;
//! let reply = host.default_session().call_tool("WikiService_ToReadArticle", arguments).await?;
//! assert_eq!(reply.text(), "Deploy on Tuesdays.");
//! host.stop().await;
//! # Ok(())
//! # }
//! ```
//!
//! | to | see |
//! |---|---|
//! | build a config in code | [`Config::empty`], [`Config::with_binding`] |
//! | keep Paddock's files in a folder of yours | [`Home::at`] |
//! | supply secrets, or add an interface | [`HostBuilder`] |
//! | change bindings while it runs | [`Host::set_binding`], [`Host::apply`], [`Host::follow`] |
//! | act for a client with fewer rights | [`Host::client_session`] |
//! | serve it | [`serve_stdio`], and `router` with the feature `http` |
//!
//! The default feature, `cli`, is for the binary: depend on this crate with
//! `default-features = false`.
#![deny(unsafe_code)]
#![warn(missing_docs)]

mod capabilities;
mod config;
mod contract;
mod fronts;
mod home;
mod json;
mod os;
mod registry;
mod sandbox;
mod services;
mod storage;
mod task;
mod text;
mod watch;

#[cfg(feature = "fuzz")]
#[doc(hidden)]
pub mod fuzz;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use capabilities::{
    Denial, GrantSummary, ProcessSummary, Root, SecretError, SecretStore, SecretSummary,
    UpstreamSummary,
};
pub use config::{ConfigError, Problem};
#[cfg(feature = "http")]
pub use fronts::http::{Auth, router};
pub use fronts::mcp::serve_stdio;
pub use home::Home;
pub use rmcp::model::{ContentBlock, Tool};
pub use sandbox::{Guest, Loading};
pub use services::{
    BindingStatus, CallError, CallErrorKind, Config, Host, HostBuilder, HostError, Initialization,
    Level, Lifetime, ReloadError, Reply, Scope, ServiceStatus, Session, SessionStatus, Status,
    Trust, Unprojected,
};
pub use text::printable;
/// The version that [`HostBuilder::interface`] works with.
pub use wasmtime;

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
