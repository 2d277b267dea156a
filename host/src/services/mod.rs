//! The service model: bindings, their lifecycle, and the projection of their methods as tools.

mod audit;
mod binding;
mod call;
mod catalog;
mod component;
mod error;
mod guard;
mod host;
mod identity;
#[cfg(feature = "cli")]
pub(crate) mod inspection;
mod memo;
mod method;
mod names;
mod reply;
pub(crate) mod schema;
mod search;
mod service;
mod session;
mod settings;
mod slot;
mod status;
mod stored;
mod surface;

pub use error::{CallError, CallErrorKind};
pub use host::{Host, HostError};
pub use identity::{Lifetime, Scope};
pub use reply::Reply;
pub use session::Session;
pub use settings::Config;
#[cfg(feature = "cli")]
pub(crate) use settings::Settings;
pub use slot::Initialization;
pub use status::{BindingStatus, Level, ServiceStatus, SessionStatus, Status, Unprojected};
