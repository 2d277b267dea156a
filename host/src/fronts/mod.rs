//! The protocols through which callers reach a host.

pub mod mcp;
#[cfg(feature = "http")]
pub mod http;
