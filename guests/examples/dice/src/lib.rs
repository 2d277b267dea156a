//! A service written straight on the WIT, with the bindings that cargo-component generates.

#[allow(warnings)]
#[rustfmt::skip]
mod bindings;

use std::hash::{BuildHasher, RandomState};

use bindings::exports::paddock::service::service::Guest;
use bindings::paddock::service::types::{
    Error, ErrorKind, Lifetime, Method, Output, Scope, ServiceIdentity,
};

struct Dice;

bindings::export!(Dice with_types_in bindings);

impl Guest for Dice {
    fn identity() -> ServiceIdentity {
        ServiceIdentity {
            name: "DiceService".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            description: "Rolls dice.".into(),
            scope: Scope::PerBinding,
            auto_initialize: None,
            lifetime: Lifetime::Shared,
            stateless: true,
            config_schema: None,
            needs: "[]".into(),
            offers: Vec::new(),
            extra: None,
        }
    }

    fn initialize() -> Result<(), Error> {
        Ok(())
    }

    fn methods() -> Result<Vec<Method>, Error> {
        Ok(vec![Method {
            name: "ToRoll".into(),
            description: "Rolls a die with six sides.".into(),
            input_schema: r#"{"type": "object", "additionalProperties": false}"#.into(),
            output_schema: Some(r#"{"type": "object", "required": ["pips"]}"#.into()),
            annotations: None,
            extra: None,
        }])
    }

    fn invoke(method: String, _arguments: String) -> Result<Output, Error> {
        if method != "ToRoll" {
            let message = format!("there is no method `{method}`");
            return Err(Error { kind: ErrorKind::NotFound, message, details: None });
        }
        let pips = RandomState::new().hash_one(()) % 6 + 1;
        let structured = Some(format!(r#"{{"pips": {pips}}}"#));
        Ok(Output { content: Vec::new(), structured, extra: None })
    }
}
