//! `/api/openapi.json`: the fixed routes, and an operation for each tool that the caller may use.

use axum::Json;
use axum::extract::OriginalUri;
use rmcp::model::Tool;
use serde_json::{Map, Value, json};

use super::access::Visitor;

/// The method, the path, the operation, whether it is for the operator alone, and what it does.
const ROUTES: [(&str, &str, &str, bool, &str); 12] = [
    ("get", "/api/client", "getClient", false, "Says whose the token is"),
    ("get", "/api/services", "listServices", false, "Gives the state of each binding"),
    ("get", "/api/services/{binding}", "getService", false, "Gives a binding's methods"),
    ("post", "/api/services/{binding}/link", "linkService", false, "Makes a link to its pages"),
    ("post", "/api/services/{binding}/start", "startService", true, "Starts a binding"),
    ("post", "/api/services/{binding}/stop", "stopService", true, "Stops a binding"),
    ("post", "/api/services/{binding}/restart", "restartService", true, "Restarts a binding"),
    ("get", "/api/tools", "listTools", false, "Lists the tools"),
    ("delete", "/api/session", "endSession", false, "Ends the caller's session"),
    ("get", "/api/events", "streamEvents", false, "Streams events, as they happen"),
    ("get", "/api/logs", "listLogs", true, "Gives the newest entries of the audit trail"),
    ("post", "/api/reload", "reload", true, "Reads the config and components again"),
];

pub async fn document(visitor: Visitor, OriginalUri(uri): OriginalUri) -> Json<Value> {
    let is_operator = visitor.session.access().is_operator();
    let fixed = ROUTES.iter().filter(|route| is_operator || !route.3);
    let fixed = fixed.map(|(method, path, name, _, summary)| {
        (path.to_string(), json!({ *method: route(path, name, summary) }))
    });
    let tools = visitor.session.tools().await;
    let tools = tools
        .iter()
        .map(|tool| (format!("/api/tools/{}", tool.name), json!({ "post": call(tool) })));

    let text = json!({ "type": "string" });
    let error = json!({ "type": "object", "properties": { "kind": text, "message": text }, "required": ["kind", "message"] });
    let failure =
        json!({ "type": "object", "properties": { "error": error }, "required": ["error"] });
    let session = "Names a session. Without it, the client's default one is used.";
    let prefix = uri.path().strip_suffix("/api/openapi.json").filter(|it| !it.is_empty());
    Json(json!({
        "openapi": "3.1.0",
        "info": { "title": "Paddock", "version": env!("CARGO_PKG_VERSION") },
        "servers": [{ "url": prefix.unwrap_or("/") }],
        "security": [{ "token": [] }],
        "paths": fixed.chain(tools).collect::<Map<_, _>>(),
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "responses": { "Failure": { "description": "It failed", "content": as_json(failure) } },
            "parameters": {
                "Session": {
                    "name": "Paddock-Session",
                    "in": "header",
                    "description": session,
                    "schema": { "type": "string", "pattern": "^[!-~]{1,128}$" },
                },
            },
        },
    }))
}

fn as_json(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}

fn responses(content: Value) -> Value {
    let failure = json!({ "$ref": "#/components/responses/Failure" });
    json!({ "200": { "description": "It worked", "content": content }, "default": failure })
}

fn session() -> Value {
    json!({ "$ref": "#/components/parameters/Session" })
}

fn route(path: &str, name: &str, summary: &str) -> Value {
    let text = json!({ "type": "string" });
    let parameters = match name {
        "endSession" => json!([session()]),
        "listLogs" => json!([
            { "name": "binding", "in": "query", "schema": text },
            { "name": "last", "in": "query", "schema": { "type": "integer", "minimum": 0, "default": 100 } },
        ]),
        _ if path.contains('{') => {
            json!([{ "name": "binding", "in": "path", "required": true, "schema": text }])
        }
        _ => json!([]),
    };
    let content = match name {
        "streamEvents" => json!({ "text/event-stream": { "schema": text } }),
        "listTools" | "listLogs" => {
            as_json(json!({ "type": "array", "items": { "type": "object" } }))
        }
        _ => as_json(json!({ "type": "object" })),
    };
    json!({ "operationId": name, "summary": summary, "tags": ["host"], "parameters": parameters, "responses": responses(content) })
}

fn call(tool: &Tool) -> Value {
    let data = tool.output_schema.as_ref().map_or(json!({ "type": "object" }), |it| json!(it));
    let result = json!({
        "type": "object",
        "properties": {
            "content": { "type": "array", "items": { "type": "object" } },
            "structuredContent": data,
            "isError": { "type": "boolean" },
        },
        "required": ["content"],
    });
    // A binding with no prefix can give a tool any name.
    let is_taken = ROUTES.iter().any(|route| route.2 == tool.name);
    json!({
        "operationId": format!("{}{}", if is_taken { "tool." } else { "" }, tool.name),
        "description": tool.description.as_deref().unwrap_or_default(),
        "tags": ["tools"],
        "parameters": [session()],
        "requestBody": { "required": true, "content": as_json(json!(tool.input_schema)) },
        "responses": responses(as_json(result)),
    })
}
