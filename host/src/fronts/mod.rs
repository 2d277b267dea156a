//! The protocols through which callers reach a host.

#[cfg(feature = "http")]
pub mod http;
pub mod mcp;
