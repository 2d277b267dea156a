//! The service model: bindings, their lifecycle, and the projection of their methods as tools.

mod audit;
mod binding;
mod call;
mod catalog;
mod clients;
mod commons;
mod component;
mod editing;
mod errands;
mod error;
mod guard;
mod host;
mod identity;
#[cfg(feature = "cli")]
pub(crate) mod inspection;
mod memo;
mod method;
#[cfg(feature = "http")]
mod metrics;
mod names;
mod offers;
mod reply;
pub(crate) mod schema;

mod service;
mod session;
mod settings;
mod slot;
mod standing;
mod status;
mod stored;
mod surface;
mod tokens;

pub use error::{CallError, CallErrorKind};
pub use host::{Host, HostBuilder, HostError, ReloadError, Trust};
pub use identity::{Lifetime, Scope};
pub use reply::Reply;
pub use session::Session;
pub use settings::Config;
#[cfg(feature = "cli")]
pub(crate) use settings::{Settings, path_digest};
pub use slot::Initialization;
pub use status::{BindingStatus, Level, ServiceStatus, SessionStatus, Status, Unprojected};
#[cfg(feature = "http")]
pub(crate) use {clients::OPERATOR, session::Hold, tokens::Tokens};
