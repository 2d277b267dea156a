//! The response to a tool call, read as what the test expects it to be.

use serde_json::Value;

/// A whole JSON-RPC response.
pub struct Reply(pub Value);

impl Reply {
    pub fn succeeded(&self) -> bool {
        self.0["result"].is_object() && self.0["result"]["isError"] != true
    }

    /// Asserts success, and returns the result.
    #[track_caller]
    pub fn success(&self) -> &Value {
        assert!(self.succeeded(), "the call failed: {}", self.0);
        &self.0["result"]
    }

    /// Asserts success, and returns the text.
    #[track_caller]
    pub fn text(&self) -> String {
        text(self.success())
    }

    /// Asserts success, and returns the structured content.
    #[track_caller]
    pub fn data(&self) -> Value {
        self.success().get("structuredContent").expect("the result has data").clone()
    }

    /// Asserts a result with `isError`, and returns its text.
    #[track_caller]
    pub fn error(&self) -> String {
        assert!(self.0["result"]["isError"] == true, "this is not an error result: {}", self.0);
        text(&self.0["result"])
    }

    /// Asserts a JSON-RPC error for invalid parameters, and returns its message.
    #[track_caller]
    pub fn refusal(&self) -> String {
        assert!(self.0["error"]["code"] == -32602, "this is not a refusal: {}", self.0);
        self.0["error"]["message"].as_str().unwrap_or_default().to_owned()
    }
}

fn text(result: &Value) -> String {
    let blocks = result["content"].as_array().expect("a result has content");
    blocks.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n")
}
