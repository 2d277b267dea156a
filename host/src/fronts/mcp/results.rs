//! A call's outcome, as MCP spells it.

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock, ProtocolVersion};

use super::conversation::Context;
use super::seat::note_failure;
use crate::services::{CallError, CallErrorKind, Reply};

/// Links came with 2025-06-18, and an earlier client rejects a whole result that has one.
pub fn for_revision(mut result: CallToolResult, context: &Context) -> CallToolResult {
    for block in &mut result.content {
        if let ContentBlock::ResourceLink(link) = block
            && context
                .protocol_version()
                .is_some_and(|it| it.as_str() < ProtocolVersion::V_2025_06_18.as_str())
        {
            *block = ContentBlock::text(&link.uri);
        }
    }
    result
}

pub fn refusal(context: &Context, error: &CallError) -> ErrorData {
    use CallErrorKind::{Invalid, NotFound, Unknown};
    note_failure(&context.extensions, error);
    match error.kind {
        Unknown | Invalid | NotFound => ErrorData::invalid_params(error.to_string(), None),
        _ => ErrorData::internal_error(error.to_string(), None),
    }
}

/// A failure is a result too, so that the agent reads it.
pub fn tool_result(outcome: Result<Reply, CallError>) -> CallToolResult {
    let (mut result, structured) = match outcome {
        Ok(reply) => (CallToolResult::success(reply.content), reply.structured),
        Err(error) => {
            let content = [ContentBlock::text(error.to_string())].into_iter().chain(error.content);
            (CallToolResult::error(content.collect()), error.structured.map(|data| *data))
        }
    };
    result.structured_content = structured;
    result
}
