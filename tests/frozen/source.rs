//! The source of `0.1.0.wasm`, for the record. Nothing builds it.

use exports::paddock::service::{instructions, service, stop};
use paddock::service::types::*;
use paddock::service::{binding, http, mcp, secret_store, secrets};

wit_bindgen::generate!({ path: "wit", world: "full" });

struct Frozen;
export!(Frozen);

impl service::Guest for Frozen {
    fn identity() -> ServiceIdentity {
        ServiceIdentity {
            name: "FrozenService".into(),
            version: "0.1.0".into(),
            description: "Was built against the first contract.".into(),
            scope: Scope::PerBinding,
            auto_initialize: Some(true),
            lifetime: Lifetime::Shared,
            stateless: false,
            config_schema: Some(r#"{"type": "object"}"#.into()),
            needs: r#"[{"kind": "upstream", "name": "server", "purpose": "To call"}]"#.into(),
            offers: vec!["instructions".into(), "stop".into()],
            extra: None,
        }
    }

    fn initialize() -> Result<(), Error> {
        binding::log(binding::LogLevel::Warn, "frozen initialized");
        Ok(())
    }

    fn methods() -> Result<Vec<Method>, Error> {
        let method = |name: &str| Method {
            name: name.into(),
            description: "Uses an import.".into(),
            input_schema: r#"{"type": "object"}"#.into(),
            output_schema: None,
            annotations: None,
            extra: None,
        };
        Ok(["ToDescribe", "ToFetch", "ToRelay", "ToSurvey", "ToKeep"].map(method).into())
    }

    fn invoke(method: String, arguments: String) -> Result<Output, Error> {
        let texts = match method.as_str() {
            "ToDescribe" => {
                binding::methods_changed();
                vec![binding::name(), binding::key(), binding::config(), binding::caller()]
            }
            "ToFetch" => fetch(arguments.split('"').nth(3).unwrap_or_default())?,
            "ToRelay" => return mcp::call_tool("server", "echo", &arguments),
            "ToSurvey" => survey()?,
            _ => {
                secret_store::add("ADDED", "hay")?;
                [secret_store::names()?, secrets::names(), vec![secrets::reveal("TOKEN")?]].concat()
            }
        };
        let content = texts.into_iter().map(Content::Text).collect();
        Ok(Output { content, structured: None, extra: None })
    }
}

fn fetch(url: &str) -> Result<Vec<String>, Error> {
    let response = http::send(&http::Request {
        method: "POST".into(),
        url: url.into(),
        headers: vec![("x-frozen".into(), "yes".into())],
        body: b"hay".into(),
        timeout_ms: None,
        extra: None,
    })?;
    Ok(vec![response.status.to_string(), String::from_utf8_lossy(&response.body).into()])
}

/// An upstream need not have resources or prompts, so those calls only have to return.
fn survey() -> Result<Vec<String>, Error> {
    mcp::ping("server")?;
    let _ = (mcp::list_resources("server"), mcp::list_resource_templates("server"));
    let _ = (mcp::read_resource("server", "test://a"), mcp::list_prompts("server"));
    let _ = mcp::get_prompt("server", "a", "{}");
    let tools = mcp::list_tools("server")?.into_iter().map(|it| it.name);
    let server = mcp::initialize("server")?.name;
    Ok(mcp::upstreams().into_iter().chain([server]).chain(tools).collect())
}

impl instructions::Guest for Frozen {
    fn instructions() -> String {
        "Keep frozen.".into()
    }
}

impl stop::Guest for Frozen {
    fn stop() {
        binding::log(binding::LogLevel::Warn, "frozen stopped");
    }
}
