//! A guest with no SDK, whose web module is `wasi:http/incoming-handler`.
#![cfg(target_family = "wasm")]

mod handler;

use std::sync::atomic::{AtomicU64, Ordering};

use crate::exports::paddock::service::service::Guest;
use crate::paddock::service::types::{
    Content, Error, Lifetime, Method, Output, Scope, ServiceIdentity,
};

wit_bindgen::generate!({ path: "../../../wit", world: "minimal" });

struct Site;

export!(Site);
wasip2::http::proxy::export!(Site);

fn count_up() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    (COUNT.fetch_add(1, Ordering::Relaxed) + 1).to_string()
}

impl Guest for Site {
    fn identity() -> ServiceIdentity {
        ServiceIdentity {
            name: "SiteService".into(),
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
        Ok(vec![Method {
            name: "ToCount".into(),
            description: "Adds one to the count, and returns it.".into(),
            input_schema: r#"{"type": "object"}"#.into(),
            output_schema: None,
            annotations: None,
            extra: None,
        }])
    }

    fn invoke(_method: String, _arguments: String) -> Result<Output, Error> {
        Ok(Output { content: vec![Content::Text(count_up())], structured: None, extra: None })
    }
}
