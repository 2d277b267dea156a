//! The author's loop: from a new project to a published component.

pub mod build;
mod kit;
mod language;
pub mod new;
pub mod publish;
pub mod wit;

pub use language::Language;

/// Where every language's build leaves its component.
pub const COMPONENT: &str = "build/service.wasm";
const SDK_FOLDER: &str = "paddock-sdk";
