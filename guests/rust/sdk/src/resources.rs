//! Describes the documents that a service offers as MCP resources.

use serde::Serialize;

/// An entry of the hook `resources`, or of `resource_templates`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[must_use]
pub struct Resource {
    #[serde(skip_serializing_if = "Option::is_none")]
    uri: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uri_template: Option<String>,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mime_type: Option<String>,
}

impl Resource {
    /// One document. Clients see its URI behind `paddock://<Binding>/`.
    pub fn new(uri: impl Into<String>, name: impl Into<String>) -> Self {
        Self { uri: Some(uri.into()), ..Self::named(name.into()) }
    }

    /// The documents that match an RFC 6570 template, such as `notes/{id}`.
    pub fn template(uri_template: impl Into<String>, name: impl Into<String>) -> Self {
        Self { uri_template: Some(uri_template.into()), ..Self::named(name.into()) }
    }

    /// Sets the name that a person sees.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Says what it holds.
    pub fn description(self, description: impl Into<String>) -> Self {
        Self { description: Some(description.into()), ..self }
    }

    /// Sets its type, such as `text/markdown`.
    pub fn mime_type(self, mime_type: impl Into<String>) -> Self {
        Self { mime_type: Some(mime_type.into()), ..self }
    }

    fn named(name: String) -> Self {
        Self {
            uri: None,
            uri_template: None,
            name,
            title: None,
            description: None,
            mime_type: None,
        }
    }
}
