//! The Rust side of the WIT contract, and its results as MCP spells them.

mod content;

pub use self::exports::paddock::service::{
    instructions, prompts, resources, service, stop, wake, web,
};
pub use self::paddock::service::types::{
    Content, Error, ErrorKind, Lifetime, Method, Output, ResourceBody, Scope, ServiceIdentity,
};
pub use self::paddock::service::{
    binding, directory, http, mcp, process, secret_store, secrets, services, store, timers, user,
};
pub use content::{from_block, from_resource, to_block};

wasmtime::component::bindgen!({
    world: "full",
    imports: {
        "paddock:service/directory": async,
        "paddock:service/http": async,
        "paddock:service/mcp": async,
        "paddock:service/process": async,
        "paddock:service/secret-store": async,
        "paddock:service/services": async,
        "paddock:service/store": async,
        "paddock:service/timers": async,
        "paddock:service/user": async,
    },
    exports: { default: async },
});

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), details: None }
    }

    pub fn size(&self) -> usize {
        self.message.len() + optional_size(&self.details)
    }
}

impl Output {
    /// How many bytes it holds, counting a little for each part.
    pub fn size(&self) -> usize {
        Content::size_of_all(&self.content) + optional_size(&self.structured)
    }
}

impl Content {
    pub fn size_of_all(all: &[Self]) -> usize {
        let size = |content: &Content| match content {
            Content::Text(text) | Content::Block(text) => text.len(),
            Content::Image(it) | Content::Audio(it) => it.mime_type.len() + it.data.len(),
            Content::Resource(it) => {
                let body = match &it.body {
                    ResourceBody::Text(text) => text.len(),
                    ResourceBody::Blob(bytes) => bytes.len(),
                };
                it.uri.len() + optional_size(&it.mime_type) + body
            }
        };
        all.len().saturating_sub(1) * size_of::<Content>() + all.iter().map(size).sum::<usize>()
    }
}

impl Method {
    /// Every field, in order.
    pub fn texts(&self) -> [Option<&String>; 6] {
        let Self { name, description, input_schema, output_schema, annotations, extra } = self;
        [
            Some(name),
            Some(description),
            Some(input_schema),
            output_schema.as_ref(),
            annotations.as_ref(),
            extra.as_ref(),
        ]
    }
}

fn optional_size(text: &Option<String>) -> usize {
    text.as_ref().map_or(0, String::len)
}
