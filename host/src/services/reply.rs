//! What a call returned, checked against what its method promised.

use rmcp::model::ContentBlock;
use serde_json::{Map, Value};

use super::method::{Method, RESULT_KEY};
use crate::contract::{self, Content, Output};

/// The result of a call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reply {
    /// Text, images, sounds and resources.
    pub content: Vec<ContentBlock>,
    /// The result as data: an object that matches the tool's output schema, if it has one.
    pub structured: Option<Value>,
}

impl Reply {
    /// The error says what the service got wrong.
    pub(super) fn new(output: Output, method: &Method) -> Result<Self, String> {
        let Output { mut content, structured, .. } = output;
        let parsed = structured.as_deref().map(serde_json::from_str::<Value>).transpose();
        let mut parsed =
            parsed.map_err(|error| format!("its structured result is not JSON: {error}"))?;

        if let Some(schema) = &method.output {
            // Some servers declare a schema, and then return the JSON only as text.
            if let (None, [Content::Text(text)]) = (&parsed, content.as_slice()) {
                parsed = serde_json::from_str(text).ok();
            }
            let value = parsed.as_ref().ok_or("it has an output schema and returned no data")?;
            schema
                .check(value)
                .map_err(|it| format!("its result breaks its output schema: {it}"))?;
        }
        if content.is_empty() {
            content.extend(structured.map(Content::Text));
        }

        let content = content.into_iter().map(contract::to_block).collect::<Result<_, _>>();
        let wrap = |value: Value| match value {
            Value::Object(_) if !method.wraps_results() => value,
            _ => Map::from_iter([(RESULT_KEY.to_owned(), value)]).into(),
        };
        Ok(Self {
            content: content.map_err(|error| format!("it returned malformed content: {error}"))?,
            structured: parsed.map(wrap),
        })
    }

    /// The text parts, joined by line breaks.
    pub fn text(&self) -> String {
        let texts = self.content.iter().filter_map(ContentBlock::as_text);
        texts.map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n")
    }
}
