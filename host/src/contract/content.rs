//! Converts between the contract's content and MCP's content blocks, losing nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{ContentBlock, EmbeddedResource, ResourceContents};

use super::Content;
use super::paddock::service::types::{self, Media, ResourceBody};

/// Fails for a `block` that is not an MCP content block.
pub fn to_block(content: Content) -> serde_json::Result<ContentBlock> {
    Ok(match content {
        Content::Text(text) => ContentBlock::text(text),
        Content::Image(it) => ContentBlock::image(BASE64_STANDARD.encode(it.data), it.mime_type),
        Content::Audio(it) => ContentBlock::audio(BASE64_STANDARD.encode(it.data), it.mime_type),
        Content::Resource(types::EmbeddedResource { uri, mime_type, body }) => {
            ContentBlock::resource(match body {
                ResourceBody::Text(text) => {
                    ResourceContents::TextResourceContents { uri, mime_type, text, meta: None }
                }
                ResourceBody::Blob(bytes) => {
                    let blob = BASE64_STANDARD.encode(bytes);
                    ResourceContents::BlobResourceContents { uri, mime_type, blob, meta: None }
                }
            })
        }
        Content::Block(json) => crate::json::parse(&json)?,
    })
}

/// A block that has more than its typed form holds stays JSON.
pub fn from_block(block: ContentBlock) -> Content {
    let media = |data: &str, mime_type: &str| {
        Some(Media { data: BASE64_STANDARD.decode(data).ok()?, mime_type: mime_type.into() })
    };
    let typed = match block {
        ContentBlock::Text(it) if it.annotations.is_none() && it.meta.is_none() => {
            return Content::Text(it.text);
        }
        ContentBlock::Resource(EmbeddedResource {
            resource,
            annotations: None,
            meta: None,
            ..
        }) => return from_resource(resource),
        ContentBlock::Image(ref it) if it.annotations.is_none() && it.meta.is_none() => {
            media(&it.data, &it.mime_type).map(Content::Image)
        }
        ContentBlock::Audio(ref it) if it.annotations.is_none() && it.meta.is_none() => {
            media(&it.data, &it.mime_type).map(Content::Audio)
        }
        _ => None,
    };
    typed.unwrap_or_else(|| untyped(&block))
}

pub fn from_resource(resource: ResourceContents) -> Content {
    let (uri, mime_type, body) = match resource {
        ResourceContents::TextResourceContents { uri, mime_type, text, meta: None } => {
            (uri, mime_type, ResourceBody::Text(text))
        }
        ResourceContents::BlobResourceContents { ref uri, ref mime_type, ref blob, meta: None }
            if let Ok(bytes) = BASE64_STANDARD.decode(blob) =>
        {
            (uri.clone(), mime_type.clone(), ResourceBody::Blob(bytes))
        }
        other => return untyped(&ContentBlock::resource(other)),
    };
    Content::Resource(types::EmbeddedResource { uri, mime_type, body })
}

fn untyped(block: &ContentBlock) -> Content {
    Content::Block(crate::text::json(block))
}
