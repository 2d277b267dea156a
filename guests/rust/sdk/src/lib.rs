//! Write a Paddock service as a struct with plain methods.
//!
//! ```
//! #[derive(Default)]
//! struct GreeterService;
//!
//! /// Greets people.
//! #[paddock_sdk::service]
//! impl GreeterService {
//!     /// Says hello.
//!     #[method(read_only)]
//!     pub fn to_greet(
//!         &self,
//!         /// Whom to greet.
//!         name: &str,
//!     ) -> String {
//!         format!("Hello, {name}")
//!     }
//! }
//!
//! use paddock_sdk::{serde_json::json, testing::FakeHost};
//! let mut greeter = FakeHost::new().start::<GreeterService>().unwrap();
//! let output = greeter.call("ToGreet", json!({"name": "Ada"})).unwrap();
//! assert_eq!(output.into_text(), "Hello, Ada");
//! ```

pub mod binding;
pub mod directory;
mod error;
mod exports;
mod form;
pub mod http;
mod json;
pub mod mcp;
mod output;
pub mod process;
mod prompts;
mod resources;
mod returns;
pub mod secret_store;
pub mod secrets;
mod service;
pub mod services;
pub mod store;
#[cfg(not(target_arch = "wasm32"))]
pub mod testing;
pub mod timers;
pub mod user;
pub mod web;
#[doc(hidden)]
pub mod wit;

// Each module that calls the host does so through this name, so a native build gets the fakes.
#[cfg(not(target_arch = "wasm32"))]
use testing as imports;
#[cfg(target_arch = "wasm32")]
use wit::paddock::service as imports;

pub use error::{Error, Result};
pub use json::JsonObject;
/// Derives `Serialize`, `Deserialize` and `JsonSchema`, with no dependency but the SDK.
///
/// Put it above any `#[serde(...)]` or `#[schemars(...)]` attribute of the type.
pub use paddock_sdk_macros::data;
/// Makes a struct's `impl` block the component's service. The struct implements `Default`.
///
/// Each `pub fn` is a method, named in PascalCase; those that start with `to_` are tools. Doc
/// comments on the block, the functions and their parameters are the descriptions.
///
/// - Options: `name = "..."`, `scope = "singleton"`, `lifetime = "session"`, `stateless`,
///   `auto_initialize = false` and `needs(root("/data", "purpose", write), ...)`.
/// - On a function: `#[method(read_only, destructive, idempotent, open_world, title = "...",
///   name = "...", alias = "...")]`.
/// - Hooks, which are never methods: `initialize`, `instructions`, `stop`, `dynamic_methods`,
///   `invoke_dynamic`, `resources`, `resource_templates`, `read_resource`, `prompts`, `get_prompt`,
///   `wake` and `web`.
pub use paddock_sdk_macros::service;
pub use prompts::{Messages, Prompt};
pub use resources::Resource;
pub use service::Service;
pub use wit::paddock::service::types::{
    Content, EmbeddedResource, ErrorKind, Lifetime, Media, Method, Output, ResourceBody, Scope,
    ServiceIdentity as Identity,
};
pub use {schemars, serde, serde_json};

/// What the code written by [`service`] calls.
#[doc(hidden)]
pub mod __private {
    pub use crate::exports::Exports;
    pub use crate::json::{input_schema, parse_arguments, to_json};
    pub use crate::returns::{AnyData, Initialized, NeverFails, returns};
}
