//! Loads components and runs their code within limits. It knows nothing of bindings or tools.

mod code;
mod code_cache;
mod compiler;
mod digests;
mod exports;
mod instance;
mod memory;
mod plain;
mod runtime;
mod source;
mod ticker;

pub use code::Code;
pub use compiler::Compiler;
#[cfg(feature = "cli")]
pub use compiler::{COMPILE_COMMAND, compile, engine};
pub use instance::{Fault, Instance, Terms};
pub use runtime::Runtime;
pub use source::Source;
