//! Takes the binding's secrets out of whatever an upstream answered, before a guest sees it.

use crate::capabilities::secrets::Redactor;
use crate::contract::mcp::ServerInfo;
use crate::contract::{Content, Error, Method, Output, ResourceBody};

pub trait Redact {
    fn redact(&mut self, with: &Redactor);
}

impl Redact for () {
    fn redact(&mut self, _: &Redactor) {}
}

impl Redact for String {
    fn redact(&mut self, with: &Redactor) {
        with.text(self);
    }
}

impl<T: Redact> Redact for Option<T> {
    fn redact(&mut self, with: &Redactor) {
        self.iter_mut().for_each(|it| it.redact(with));
    }
}

impl<T: Redact> Redact for Vec<T> {
    fn redact(&mut self, with: &Redactor) {
        self.iter_mut().for_each(|it| it.redact(with));
    }
}

impl<T: Redact> Redact for Result<T, Error> {
    fn redact(&mut self, with: &Redactor) {
        match self {
            Ok(answer) => answer.redact(with),
            Err(Error { kind: _, message, details }) => {
                message.redact(with);
                details.redact(with);
            }
        }
    }
}

impl Redact for Content {
    fn redact(&mut self, with: &Redactor) {
        match self {
            Self::Text(text) | Self::Block(text) => text.redact(with),
            Self::Image(media) | Self::Audio(media) => {
                media.mime_type.redact(with);
                with.bytes(&mut media.data);
            }
            Self::Resource(resource) => {
                resource.uri.redact(with);
                resource.mime_type.redact(with);
                match &mut resource.body {
                    ResourceBody::Text(text) => text.redact(with),
                    ResourceBody::Blob(bytes) => with.bytes(bytes),
                }
            }
        }
    }
}

/// Names every field, so that a new one cannot be missed.
macro_rules! redact_fields {
    ($record:ident { $($field:ident),* }) => {
        impl Redact for $record {
            fn redact(&mut self, with: &Redactor) {
                let Self { $($field),* } = self;
                $($field.redact(with);)*
            }
        }
    };
}

redact_fields!(Output { content, structured, extra });
redact_fields!(Method { name, description, input_schema, output_schema, annotations, extra });
redact_fields!(ServerInfo { name, version, protocol_version, instructions, capabilities, extra });
