//! Builds and reads what a call returns.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Content, EmbeddedResource, Error, Media, Output, ResourceBody, Result};

impl Content {
    /// Plain text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// An image, from its bytes.
    pub fn image(mime_type: impl Into<String>, data: impl Into<Vec<u8>>) -> Self {
        Self::Image(Media { mime_type: mime_type.into(), data: data.into() })
    }

    /// A sound, from its bytes.
    pub fn audio(mime_type: impl Into<String>, data: impl Into<Vec<u8>>) -> Self {
        Self::Audio(Media { mime_type: mime_type.into(), data: data.into() })
    }

    /// A document of text.
    pub fn text_resource(uri: &str, mime_type: &str, text: impl Into<String>) -> Self {
        Self::resource(uri, mime_type, ResourceBody::Text(text.into()))
    }

    /// A document of bytes.
    pub fn blob_resource(uri: &str, mime_type: &str, data: impl Into<Vec<u8>>) -> Self {
        Self::resource(uri, mime_type, ResourceBody::Blob(data.into()))
    }

    /// A link to a resource. The host makes the URI of one of the service's own a client's URI.
    pub fn link(uri: &str, name: &str) -> Self {
        let link = serde_json::json!({ "type": "resource_link", "uri": uri, "name": name });
        Self::Block(link.to_string())
    }

    fn resource(uri: &str, mime_type: &str, body: ResourceBody) -> Self {
        let (uri, mime_type) = (uri.into(), Some(mime_type.into()));
        Self::Resource(EmbeddedResource { uri, mime_type, body })
    }

    fn into_text(self) -> Option<String> {
        #[derive(Deserialize)]
        struct TextBlock {
            text: String,
        }
        match self {
            Self::Text(text) => Some(text),
            // Text that carries annotations arrives as a block.
            Self::Block(json) => serde_json::from_str(&json).ok().map(|TextBlock { text }| text),
            _ => None,
        }
    }
}

impl Output {
    /// One part of text.
    pub fn text(text: impl Into<String>) -> Self {
        Content::text(text).into()
    }

    /// Data alone. The host adds a copy as text.
    pub fn data(value: &impl Serialize) -> Result<Self> {
        Ok(Self { structured: Some(serde_json::to_string(value)?), ..Self::default() })
    }

    /// The text parts, joined by newlines, or the structured data as JSON if there are none.
    pub fn into_text(self) -> String {
        let parts = self.content.into_iter().filter_map(Content::into_text);
        parts.reduce(|text, part| text + "\n" + &part).or(self.structured).unwrap_or_default()
    }

    /// Parses the structured data, or the text if there is none.
    pub fn parse<T: DeserializeOwned>(mut self) -> Result<T> {
        let json = self.structured.take().unwrap_or_else(|| self.into_text());
        serde_json::from_str(&json)
            .map_err(|error| Error::failed(format!("the result has an unexpected shape: {error}")))
    }
}

impl Default for Output {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<Content> for Output {
    fn from(content: Content) -> Self {
        vec![content].into()
    }
}

impl From<Vec<Content>> for Output {
    fn from(content: Vec<Content>) -> Self {
        Self { content, structured: None, extra: None }
    }
}
