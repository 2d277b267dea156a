//! OpenAPI's schemas as a method's.

use super::*;

/// What becomes of the schema `A` as a request's body.
fn converted(version: &str, schemas: Value) -> Value {
    let content = json!({ "application/json": { "schema": to("A") } });
    let paths = json!({ "/": { "post": { "requestBody": { "content": content } } } });
    let document =
        json!({ "openapi": version, "paths": paths, "components": { "schemas": schemas } });
    let mut api = host(document.to_string(), json!({})).start().unwrap();
    input_schema(&mut api)["properties"]["body"].take()
}

fn to(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

#[test]
fn the_keywords_of_3_0_are_rewritten() {
    let text = json!({ "type": "string" });
    for (schema, expected) in [
        (
            json!({ "type": "string", "enum": ["a"], "nullable": true }),
            json!({ "type": ["string", "null"], "enum": ["a", null] }),
        ),
        (
            json!({ "allOf": [to("B")], "nullable": true, "description": "d" }),
            json!({ "description": "d", "anyOf": [{ "allOf": [text] }, { "type": "null" }] }),
        ),
        (
            json!({ "minimum": 1, "exclusiveMinimum": true, "maximum": 5, "exclusiveMaximum": false }),
            json!({ "exclusiveMinimum": 1, "maximum": 5 }),
        ),
        (json!({ "oneOf": [to("B")], "discriminator": {} }), json!({ "anyOf": [text] })),
        (json!({ "pattern": "\\A\\h+" }), json!({ "description": "Pattern: \\A\\h+" })),
        (json!({ "$ref": "#/components/schemas/B", "maxLength": 1 }), text.clone()),
    ] {
        assert_eq!(converted("3.0.3", json!({ "A": schema, "B": text })), expected);
    }
}

#[test]
fn in_3_1_the_rules_beside_a_reference_count() {
    let schemas = json!({
        "A": { "$ref": "#/components/schemas/a~1b%20c", "maxLength": 1 },
        "a/b c": { "type": ["string", "null"] },
    });
    let expected = json!({ "maxLength": 1, "allOf": [{ "type": ["string", "null"] }] });
    assert_eq!(converted("3.1.0", schemas), expected);
}

#[test]
fn malformed_keywords_are_dropped() {
    let schema = json!({
        "type": "file", "required": true, "minLength": "1", "enum": [], "items": [{}], "allOf": {},
        "$id": "https://example.com/", "additionalProperties": false, "patternProperties": {},
        "properties": { "nullable": 7, "$ref": { "type": ["null", "null"] } },
    });
    let expected = json!({ "properties": { "nullable": {}, "$ref": {} } });
    assert_eq!(converted("3.1.0", json!({ "A": schema })), expected);
}

#[test]
fn a_request_need_not_have_what_is_read_only() {
    let schemas = json!({
        "A": { "allOf": [to("B"), { "required": ["id", "name"] }] },
        "B": { "properties": { "id": to("Id") }, "required": ["id"] },
        "Id": { "readOnly": true },
    });
    let all = &converted("3.0.3", schemas)["allOf"];
    assert_eq!([&all[0]["required"], &all[1]["required"]], [&json!([]), &json!(["name"])]);
}

#[test]
fn a_schema_that_holds_itself_is_written_once() {
    let node = json!({ "type": "object", "properties": { "next": to("A") }, "required": ["next"] });
    let next = json!({ "type": "object", "description": "Another A, as above." });
    assert_eq!(converted("3.1.0", json!({ "A": node }))["properties"]["next"], next);
    assert!(converted("3.1.0", json!({ "A": to("B"), "B": to("A") })).get("$ref").is_none());
}

#[test]
fn references_that_multiply_are_cut_at_a_level_that_fits() {
    let schemas = |level: fn(Value) -> Value| {
        let mut all: Value =
            (0..60).map(|n| (n.to_string(), level(to(&(n + 1).to_string())))).collect();
        (all["A"], all["60"]) = (to("0"), json!({}));
        converted("3.1.0", all)
    };
    let wide = schemas(|below| {
        let properties: Value = (0..9).map(|n| (format!("p{n}"), below.clone())).collect();
        json!({ "type": "object", "properties": properties })
    });
    assert!(wide.to_string().len() < 64 << 10);
    assert_eq!(wide["properties"]["p8"]["properties"]["p8"]["type"], "object");
    assert_eq!(schemas(|below| json!({ "allOf": [below, below, below] })), json!({}));
}
