//! Loads components and runs their code within limits. It knows nothing of bindings or tools.

mod code;
mod code_cache;
mod instance;
mod limits;
mod runtime;
mod source;
mod ticker;

pub use code::Code;
pub use instance::{Fault, Instance, Terms};
pub use limits::Limits;
pub use runtime::Runtime;
pub use source::Source;
