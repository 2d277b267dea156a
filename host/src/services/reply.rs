//! What a call returned, checked against what its method promised.

use rmcp::model::ContentBlock;
use serde_json::{Map, Value};

use super::error::{CallError, CallErrorKind};
use super::method::{Method, RESULT_KEY};
use crate::contract::{self, Content, Output};
use crate::json;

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
    /// A result that breaks its method's promise is an error, which still carries the content.
    pub(super) async fn new(output: Output, method: &Method) -> Result<Self, CallError> {
        let broken =
            |reason: String| CallError::new(CallErrorKind::Failed, format!("it ran, but {reason}"));
        let Output { mut content, structured, .. } = output;
        let data = data(structured.as_deref(), &content, method).await;
        if content.is_empty() {
            content.extend(structured.map(Content::Text));
        }
        let content = content.into_iter().map(contract::to_block).collect::<Result<_, _>>();
        let content =
            content.map_err(|error| broken(format!("it returned malformed content: {error}")))?;
        match data {
            Ok(structured) => Ok(Self { content, structured }),
            Err(reason) => {
                let mut error = broken(reason);
                error.content = content;
                Err(error)
            }
        }
    }

    /// The text parts, joined by line breaks.
    pub fn text(&self) -> String {
        let texts = self.content.iter().filter_map(ContentBlock::as_text);
        texts.map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n")
    }
}

/// The structured result, as clients were told to expect it.
async fn data(
    structured: Option<&str>,
    content: &[Content],
    method: &Method,
) -> Result<Option<Value>, String> {
    let parsed = structured.map(json::parse::<Value>).transpose();
    let mut parsed = parsed
        .map_err(|error| format!("its structured result is not JSON that can be read: {error}"))?;
    if let Some(schema) = &method.output {
        // Some servers declare a schema, and then return the JSON only as text.
        if let (None, [Content::Text(text)]) = (&parsed, content) {
            parsed = json::parse(text).ok();
        }
        let checked =
            schema.check(parsed.ok_or("it has an output schema and returned no data")?).await;
        parsed = Some(checked.map_err(|it| format!("its result breaks its output schema: {it}"))?);
    }
    Ok(parsed.map(|value| match value {
        Value::Object(_) if !method.wraps_results() => value,
        _ => Map::from_iter([(RESULT_KEY.to_owned(), value)]).into(),
    }))
}
