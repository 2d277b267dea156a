//! The entry that makes an MCP client start Paddock.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::print_json;

/// Where a client's file keeps its servers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Claude Desktop, Cursor and most others.
    McpServers,
    /// VS Code's `mcp.json`.
    Servers,
    /// VS Code's `settings.json`.
    Settings,
}

pub fn server(config: &Path) -> Result<Value> {
    // Desktop clients start with a PATH of their own, so the command is absolute.
    let command = std::env::current_exe()?.display().to_string();
    Ok(json!({ "command": command, "args": ["--config", config.display().to_string(), "serve"] }))
}

pub fn print(shape: Shape, mut entry: Value) -> Result<()> {
    if shape != Shape::McpServers {
        entry["type"] = json!("stdio");
    }
    let servers = json!({ "paddock": entry });
    print_json(&match shape {
        Shape::McpServers => json!({ "mcpServers": servers }),
        Shape::Servers => json!({ "servers": servers }),
        Shape::Settings => json!({ "mcp": { "servers": servers } }),
    })
}
