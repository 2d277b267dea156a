//! The entry that makes an MCP client start Paddock.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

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

pub fn print(shape: Shape, config: &Path) -> Result<()> {
    // Desktop clients start with an environment of their own, and so another PATH and home.
    let command = std::env::current_exe()?.display().to_string();
    let mut entry =
        json!({ "command": command, "args": ["--config", config.display().to_string(), "serve"] });
    if let Some(home) = std::env::var_os("PADDOCK_HOME").filter(|it| !it.is_empty()) {
        entry["env"] = json!({ "PADDOCK_HOME": std::path::absolute(home)?.display().to_string() });
    }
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
