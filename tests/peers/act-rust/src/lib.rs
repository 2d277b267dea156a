//! What `guests/examples/echo` does, on ACT's SDK.

use act_sdk::prelude::*;

#[act_component]
mod component {
    use super::*;

    #[act_tool(description = "Returns the text unchanged.", read_only)]
    fn echo(
        /// Any text.
        text: String,
    ) -> ActResult<String> {
        Ok(text)
    }
}
