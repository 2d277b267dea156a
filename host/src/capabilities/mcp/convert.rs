//! What an upstream answered, in the contract's types.

use rmcp::model::{CallToolResult, ContentBlock, ServerPeerInfo};
use serde_json::{Value, json};

use crate::contract::mcp::ServerInfo;
use crate::contract::{self, Error, ErrorKind, Method, Output};
use crate::text;

pub fn server_info(info: &ServerPeerInfo) -> ServerInfo {
    let (name, version) =
        info.server_info.clone().map(|it| (it.name, it.version)).unwrap_or_default();
    ServerInfo {
        name,
        version,
        protocol_version: info.protocol_version.to_string(),
        instructions: info.instructions.clone(),
        capabilities: text::json(&info.capabilities),
        extra: None,
    }
}

/// `None` for a tool with no name. One with a wrong schema is passed on, to be withheld alone.
pub fn method(tool: Value) -> Option<Method> {
    let json = |key: &str| Some(&tool[key]).filter(|it| !it.is_null()).map(Value::to_string);
    Some(Method {
        name: tool["name"].as_str()?.to_owned(),
        description: tool["description"].as_str().unwrap_or_default().to_owned(),
        input_schema: json("inputSchema").unwrap_or_else(|| r#"{"type":"object"}"#.into()),
        output_schema: json("outputSchema"),
        annotations: json("annotations"),
        extra: tool["title"].as_str().map(|title| json!({ "title": title }).to_string()),
    })
}

pub fn output(result: CallToolResult) -> Result<Output, Error> {
    if result.is_error != Some(true) {
        return Ok(Output {
            content: result.content.into_iter().map(contract::from_block).collect(),
            structured: result.structured_content.as_ref().map(text::json),
            extra: None,
        });
    }
    let (mut texts, mut others) = (Vec::new(), Vec::new());
    for block in result.content {
        match block {
            ContentBlock::Text(it) => texts.push(it.text),
            other => others.push(other),
        }
    }
    let details = (!others.is_empty() || result.structured_content.is_some())
        .then(|| json!({ "content": others, "structured": result.structured_content }).to_string());
    let message =
        if texts.is_empty() { "the upstream's tool failed".into() } else { texts.join("\n") };
    Err(Error { kind: ErrorKind::Failed, message, details })
}
