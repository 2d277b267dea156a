//! An echo server on stdio that does so little that the bridge's own time shows.

use std::io::Write;

use serde_json::{Value, json};

use crate::toml;

/// Makes a benchmark's program this server.
pub const FLAG: &str = "--upstream";
/// Its one tool, as [`bridge`] offers it.
pub const BRIDGED: &str = "McpService_Up_ToEcho";

pub fn words() -> [String; 2] {
    let program = std::env::current_exe().expect("the running program has a path");
    [program.display().to_string(), FLAG.into()]
}

/// A binding of `builtin:mcp` to it.
pub fn bridge() -> String {
    let lines = toml::program(&words().each_ref().map(String::as_str));
    toml::bridge("Up", "config = { expose = ['echo'] }", &lines)
}

pub fn serve() {
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let request: Value = serde_json::from_str(&line).expect("it is JSON");
        if request["id"].is_null() {
            continue;
        }
        let mut response = json!({ "jsonrpc": "2.0", "id": request["id"] });
        match answer(request["method"].as_str().unwrap_or_default(), &request["params"]) {
            Some(result) => response["result"] = result,
            None => response["error"] = json!({ "code": -32601, "message": "no such method" }),
        }
        std::io::stdout().write_all(format!("{response}\n").as_bytes()).expect("it is being read");
    }
}

fn answer(method: &str, params: &Value) -> Option<Value> {
    Some(match method {
        "initialize" => json!({
            "protocolVersion": params["protocolVersion"],
            "capabilities": { "tools": {} },
            "serverInfo": { "name": "echo", "version": "1" },
        }),
        "tools/list" => {
            let properties = json!({ "text": { "type": "string" } });
            let schema =
                json!({ "type": "object", "properties": properties, "required": ["text"] });
            json!({ "tools": [{ "name": "echo", "inputSchema": schema }] })
        }
        "tools/call" => {
            json!({ "content": [{ "type": "text", "text": params["arguments"]["text"] }] })
        }
        _ => return None,
    })
}
