//! Loads components and runs their code within limits. It knows nothing of bindings or tools.

mod code;
mod code_cache;
mod compiler;
mod digests;
mod exports;
mod fetcher;
mod instance;
mod memory;
mod plain;
mod pool;
mod progress;
mod runtime;
mod source;
mod ticker;
mod web;

pub use code::Code;
pub use compiler::Compiler;
#[cfg(feature = "cli")]
pub use compiler::{COMPILE_COMMAND, compile, engine};
pub use exports::List;
pub use instance::{Fault, Instance, State as Guest, Terms};
pub use progress::Loading;
pub use runtime::Runtime;
#[cfg(feature = "cli")]
pub use source::Pin;
pub use source::Source;
