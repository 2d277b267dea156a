//! The Rust side of the WIT contract, and its results as MCP spells them.

mod content;

pub use self::exports::paddock::service::{instructions, service, stop};
pub use self::paddock::service::types::{
    Content, Error, ErrorKind, Lifetime, Method, Output, Scope, ServiceIdentity,
};
pub use self::paddock::service::{binding, mcp};
pub use content::{from_block, from_resource, to_block};

wasmtime::component::bindgen!({
    world: "full",
    imports: { "paddock:service/mcp": async },
    exports: { default: async },
});

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), details: None }
    }
}
