//! `paddock add`.

mod flags;
mod prompts;
mod strangers;

use crate::prelude::*;

const COMPONENT: &str = "crm.wasm";

fn asking(declared: Value) -> Project {
    Project::cold("").with_file(COMPONENT, mannequin(declared))
}

fn need(kind: &str, name: &str) -> Value {
    json!({ "kind": kind, "name": name, "purpose": format!("Its {kind}") })
}

/// A service that needs one of everything.
fn crm() -> Project {
    let project = asking(json!({
        "name": "CrmService",
        "needs": [
            { "kind": "root", "name": "/data", "purpose": "Exports", "write": true },
            need("http", "http://127.0.0.1:1/api"),
            need("tcp", "127.0.0.1:1"),
            need("env", "TZ"),
            need("secret", "TOKEN"),
            need("upstream", "server"),
            { "kind": "http", "name": "http://127.0.0.1:2", "purpose": "Ads", "optional": true },
        ],
        "config_schema": {
            "type": "object",
            "properties": {
                "region": { "type": "string", "description": "Where the data lives." },
                "retries": { "type": ["integer", "null"] },
            },
            "required": ["region"],
        },
    }));
    project.with_folder("docs")
}

fn add(project: &Project, flags: &[&str]) -> Outcome {
    project.run(&[&["add", COMPONENT], flags].concat())
}
