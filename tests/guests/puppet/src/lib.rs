//! A guest written straight on the WIT, which lists and returns whatever it is told to.

// Native linkers reject the exports' names, so a native build leaves all of this unused.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

use serde_json::Value;

use crate::exports::paddock::service::service::Guest;
use crate::paddock::service::binding;
use crate::paddock::service::types::{
    Content, Error, ErrorKind, Lifetime, Method, Output, Scope, ServiceIdentity,
};

wit_bindgen::generate!({ path: "../../../wit", world: "minimal" });

struct Puppet;

#[cfg(target_arch = "wasm32")]
export!(Puppet);

impl Guest for Puppet {
    fn identity() -> ServiceIdentity {
        ServiceIdentity {
            name: "PuppetService".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            description: env!("CARGO_PKG_DESCRIPTION").into(),
            scope: Scope::PerBinding,
            auto_initialize: None,
            lifetime: Lifetime::Shared,
            stateless: false,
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
        let config = parse(&binding::config());
        fail_if_told(&config["methods_error"])?;
        Ok(items(&config["methods"]).map(method).collect())
    }

    fn invoke(method: String, arguments: String) -> Result<Output, Error> {
        let config = parse(&binding::config());
        let configured = items(&config["methods"]).find(|entry| entry["name"] == *method);
        let parsed = parse(&arguments);
        let Some(reply) = parsed.get("reply").or_else(|| configured?.get("reply")) else {
            let content = vec![Content::Text(format!("{method} {arguments}"))];
            return Ok(Output { content, structured: None, extra: None });
        };
        fail_if_told(&reply["error"])?;
        let text = reply["text"].as_str().map(|text| Content::Text(text.into()));
        let blocks = items(&reply["blocks"]).filter_map(json_text).map(Content::Block);
        Ok(Output {
            content: text.into_iter().chain(blocks).collect(),
            structured: json_text(&reply["structured"]),
            extra: json_text(&reply["extra"]),
        })
    }
}

fn method(entry: &Value) -> Method {
    Method {
        name: entry["name"].as_str().or(entry.as_str()).unwrap_or_default().into(),
        description: entry["description"].as_str().unwrap_or_default().into(),
        input_schema: json_text(&entry["input_schema"]).unwrap_or(r#"{"type":"object"}"#.into()),
        output_schema: json_text(&entry["output_schema"]),
        annotations: json_text(&entry["annotations"]),
        extra: json_text(&entry["extra"]),
    }
}

fn fail_if_told(message: &Value) -> Result<(), Error> {
    message.as_str().map_or(Ok(()), |message| {
        Err(Error { kind: ErrorKind::Failed, message: message.into(), details: None })
    })
}

/// A string is taken as the JSON text itself, so that a test can hand the host a malformed one.
fn json_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).expect("the host sends JSON")
}
