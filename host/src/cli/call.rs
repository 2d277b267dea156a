//! `paddock call`.

use std::io::IsTerminal;

use anyhow::{Result, anyhow};
use rmcp::model::{CallToolResult, ResourceContents};
use serde_json::{Map, Value};

use super::{Usage, print, print_json, progress};
use crate::{ContentBlock, Session, fronts, printable, text};

pub fn arguments(typed: Option<&str>) -> Result<Map<String, Value>> {
    let json = match typed {
        Some("-") => std::io::read_to_string(std::io::stdin())
            .map_err(|error| anyhow!("cannot read the arguments from standard input: {error}"))?,
        typed => typed.unwrap_or("{}").to_owned(),
    };
    let reason = match serde_json::from_str(json.trim_start_matches('\u{feff}')) {
        Ok(Value::Object(arguments)) => return Ok(arguments),
        Ok(_) => "are not an object".into(),
        Err(error) => format!("are not JSON ({error})"),
    };
    Err(Usage(format!(r#"the arguments {reason}; write them like '{{"name": "value"}}'"#)).into())
}

pub async fn run(
    session: &Session,
    name: &str,
    arguments: Map<String, Value>,
    json: bool,
) -> Result<()> {
    let call = session.call_named(name, arguments);
    let outcome = progress::showing(session.host().loading(), None, call).await;
    let failure = outcome.as_ref().err().cloned().map(Into::into);
    show(&fronts::mcp::tool_result(outcome), failure, json)
}

pub fn show(result: &CallToolResult, failure: Option<anyhow::Error>, json: bool) -> Result<()> {
    if json {
        print_json(result)?;
    } else if failure.is_none() {
        result.content.iter().try_for_each(print_block)?;
    }
    failure.map_or(Ok(()), Err)
}

/// A pipe gets all of a result as it is. A terminal gets nothing that could drive it.
fn print_block(block: &ContentBlock) -> Result<()> {
    let terminal = std::io::stdout().is_terminal();
    let binary = |kind: &str, base64: &str| {
        let size = bytesize::ByteSize(base64.len() as u64 * 3 / 4);
        format!("[{kind}, {size}; use --json for its data]")
    };
    let shown = match block {
        ContentBlock::Text(it) => it.text.clone(),
        ContentBlock::Resource(it)
            if let ResourceContents::TextResourceContents { text, .. } = &it.resource =>
        {
            text.clone()
        }
        ContentBlock::Image(it) if terminal => binary(&it.mime_type, &it.data),
        ContentBlock::Audio(it) if terminal => binary(&it.mime_type, &it.data),
        other => text::json(other),
    };
    let shown = if terminal { printable(&shown) } else { shown };
    print(shown.strip_suffix('\n').unwrap_or(&shown))
}
