//! A call for a resource or a prompt.

use rmcp::model::{ContentBlock, GetPromptResult, ResourceContents};
use serde_json::{Map, Value};

use crate::contract::{self, Content};
use crate::sandbox::Instance;
use crate::services::call::{Errand, Run};
use crate::services::error::{CallError, CallErrorKind};
use crate::services::offers::public_uri;
use crate::{json, text};

fn malformed(reason: impl std::fmt::Display) -> CallError {
    CallError::new(CallErrorKind::Failed, format!("it ran, but its answer is malformed: {reason}"))
}

/// By the service's own URI for it.
pub struct ReadResource(pub String);

impl Errand for ReadResource {
    type Answer = Vec<ResourceContents>;

    fn name(&self) -> &str {
        "(resource)"
    }

    fn size(&self) -> usize {
        self.0.len()
    }

    async fn run(self, run: &Run, instance: &mut Instance) -> Result<Self::Answer, CallError> {
        let read = instance.read_resource(run.terms()?, self.0.clone()).await;
        let publish = |part: Content| {
            let mut contents = match contract::to_block(part).map_err(malformed)? {
                ContentBlock::Text(it) => ResourceContents::text(it.text, &self.0),
                ContentBlock::Resource(it) => it.resource,
                _ => return Err(malformed("each part must be a resource or text")),
            };
            if let ResourceContents::TextResourceContents { uri, .. }
            | ResourceContents::BlobResourceContents { uri, .. } = &mut contents
            {
                *uri = public_uri(&run.service.settings.profile, uri);
            }
            Ok(contents)
        };
        run.returned(read, |parts| Content::size_of_all(parts))?.into_iter().map(publish).collect()
    }
}

pub struct GetPrompt {
    name: String,
    given: Vec<String>,
    json: String,
}

impl GetPrompt {
    pub fn new(name: String, arguments: &Map<String, Value>) -> Self {
        Self { name, given: arguments.keys().cloned().collect(), json: text::json(arguments) }
    }
}

impl Errand for GetPrompt {
    type Answer = GetPromptResult;

    fn name(&self) -> &str {
        "(prompt)"
    }

    fn size(&self) -> usize {
        self.json.len()
    }

    async fn run(self, run: &Run, instance: &mut Instance) -> Result<Self::Answer, CallError> {
        let surface = run.service.surface();
        let gone =
            || CallError::new(CallErrorKind::Unknown, "the service no longer has this prompt");
        let mut arguments =
            surface.offers.prompt(&self.name).ok_or_else(gone)?.arguments.iter().flatten();
        if let Some(it) =
            arguments.find(|it| it.required == Some(true) && !self.given.contains(&it.name))
        {
            let message = format!("the argument `{}` is missing", text::clip(&it.name, 100));
            return Err(CallError::new(CallErrorKind::Invalid, message));
        }
        let filled = instance.get_prompt(run.terms()?, self.name, self.json).await;
        let filled: GetPromptResult =
            json::parse(&run.returned(filled, String::len)?).map_err(malformed)?;
        // Only these two, so that a guest cannot speak for the protocol.
        let mut result = GetPromptResult::new(filled.messages);
        result.description = filled.description;
        Ok(result)
    }
}
