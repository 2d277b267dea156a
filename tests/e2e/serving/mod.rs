//! `paddock serve`, as an MCP client sees it.

mod protocol;
mod results;
mod sdk;
mod start_and_stop;
