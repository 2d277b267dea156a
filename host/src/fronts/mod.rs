//! The protocols through which callers reach a host.

pub mod mcp;
