//! The results of the listing methods, in MCP's own spelling.

use paddock_sdk::{JsonObject, Method, Result};

#[paddock_sdk::data]
pub struct Tools {
    tools: Vec<Tool>,
}

#[paddock_sdk::data]
#[serde(rename_all = "camelCase")]
struct Tool {
    name: String,
    description: String,
    input_schema: JsonObject,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<JsonObject>,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<JsonObject>,
}

#[paddock_sdk::data]
#[serde(rename_all = "camelCase")]
pub struct Resources {
    pub resources: Vec<JsonObject>,
    pub resource_templates: Vec<JsonObject>,
}

#[paddock_sdk::data]
pub struct Prompts {
    pub prompts: Vec<JsonObject>,
}

impl Tools {
    pub fn describe(tools: Vec<Method>) -> Result<Self> {
        let optional = |json: Option<String>| JsonObject::parse(&json?).ok();
        let tools = tools.into_iter().map(|tool| {
            Ok(Tool {
                name: tool.name,
                description: tool.description,
                input_schema: JsonObject::parse(&tool.input_schema)?,
                output_schema: optional(tool.output_schema),
                annotations: optional(tool.annotations),
            })
        });
        Ok(Self { tools: tools.collect::<Result<_>>()? })
    }
}
