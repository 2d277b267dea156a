//! Reading a document, and choosing and naming its operations.

use super::*;

const YAML: &str = "\
openapi: 3.0
info: { title: Pets }
x-limit: &limit { name: limit, in: query, schema: { type: integer, maximum: 1.5e2 } }
paths:
  /pets:
    get:
      operationId: list_pets
      summary: |
        Lists
        pets
      parameters:
        - *limit
        - { <<: *limit, name: '10' }
        - { name: country, in: query, schema: { enum: [NO, 2024-01-01, ~, true] } }
      responses:
        200: { content: { application/json: { schema: { type: array } } } }
";

fn start(document: impl Into<Vec<u8>>, more: Value) -> Result<Api> {
    host(document, more).start()
}

fn pets() -> String {
    let id = json!([{ "name": "id", "in": "path" }]);
    with_paths(json!({
        "/pets": { "get": { "operationId": "listPets" }, "post": { "operationId": "add-pet" } },
        "/pets/{id}": { "parameters": id, "get": {}, "delete": { "operationId": "GET /it" } },
    }))
}

#[test]
fn yaml_is_read_with_its_aliases() -> Result<()> {
    let mut api = start(YAML, json!({}))?;
    let limit = json!({ "type": "integer", "maximum": 150.0 });
    let country = json!({ "enum": ["NO", "2024-01-01", null, true] });
    let expected = json!({ "limit": limit, "10": limit, "country": country });
    assert_eq!(input_schema(&mut api)["properties"], expected);
    assert!(offered(&mut api)[0].output_schema.as_ref().unwrap().contains("array"));
    assert!(api.instructions().ends_with("\n\nPets"));
    Ok(())
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() -> Result<()> {
    let json = format!("\n{:#}", serde_json::from_str::<Value>(&pets())?);
    for clean in [YAML, &json] {
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let [clean, windows] = [clean, &windows]
            .map(|it| format!("{:?}", offered(&mut start(it, json!({})).unwrap())));
        assert_eq!(clean, windows);
    }
    Ok(())
}

#[test]
fn a_wrong_document_says_what_is_wrong() {
    let doubling: String =
        (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    for (document, why) in [
        (" \n".into(), "is empty"),
        ("<!doctype html>".into(), "is HTML"),
        ("{\"openapi\":\n 3,}".into(), "as JSON: trailing comma at line 2"),
        ("a: 1\nb: [}".into(), "at line 2"),
        ("a: 1\n---\nb: 2".into(), "a second document"),
        ("a: &a [*a]".into(), "inside its own anchor"),
        ("just words".into(), "has no `openapi` version"),
        ("swagger: '2.0'".into(), "is Swagger 2"),
        ("openapi: 3.10.0".into(), "is OpenAPI 3.10.0, not 3.0 or 3.1"),
        ("openapi: 3.1.0\npaths: []".into(), "has no operations"),
        (with_paths(json!({ "/a": { "$ref": "#/paths/~1a" } })), "in a circle"),
        (format!("a0: &a0 {}\n{doubling}", "x".repeat(9000)), "too many values"),
        ("- ".repeat(200), "nested too deeply"),
        ("{\"a\":".repeat(200), "nested too deeply"),
        (" ".repeat(17 << 20), "larger than 16 MiB"),
    ] {
        assert_fails(start(document, json!({})), why);
    }
    assert_fails(start(b"\xff\xfeo\0", json!({})), "is not UTF-8");
}

#[test]
fn a_wrong_config_says_what_is_wrong() {
    for (config, why) in [
        (json!({ "base-url": "api.example.com" }), "`base-url` must be"),
        (json!({ "base-url": "https://api.example.com/?key=1" }), "`base-url` must be"),
        (json!({ "document": "./api.yaml" }), "as the service sees it"),
        (json!({ "headers": { "Authorization": "Bearer x" } }), "secrets.TOKEN"),
        (json!({ "headers": { "A": "b\nc" } }), "not a valid header"),
        (json!({ "expose": ["listPet"] }), "names no operation (nearest: listPets"),
        (json!({ "expose": [] }), "no operation to offer"),
    ] {
        assert_fails(start(pets(), config), why);
    }
}

#[test]
fn only_reads_are_offered_until_others_are_chosen() -> Result<()> {
    let chosen = |expose| start(pets(), json!({ "expose": expose })).map(|mut it| names(&mut it));
    assert_eq!(chosen(json!(null))?, ["ToListPets", "ToGetPetsById"]);
    assert_eq!(chosen(json!(["add-*"]))?, ["ToAddPet"]);
    assert_eq!(chosen(json!(["* /pets"]))?, ["ToListPets", "ToAddPet"]);
    assert_eq!(chosen(json!(["delete /pets/{id}"]))?, ["ToGetIt"]);
    assert_fails(
        start(pets(), json!({ "expose": null }))?.call("ToAddPet", json!({})),
        "no method",
    );
    Ok(())
}

#[test]
fn operations_with_one_name_are_told_apart_whichever_are_chosen() -> Result<()> {
    let named = |id| json!({ "get": { "operationId": id } });
    let paths = json!({ "/a": named("get_it"), "/b": named("getIt"), "/c": named("2fa"), "/d": named("取") });
    let all = names(&mut start(with_paths(paths.clone()), json!({}))?);
    assert!(all[0].starts_with("ToGetIt_") && all[1].starts_with("ToGetIt_") && all[0] != all[1]);
    assert_eq!(all[2..], ["ToCall2fa", "ToGetD"]);
    assert_eq!(names(&mut start(with_paths(paths), json!({ "expose": ["getIt"] }))?), all[1..2]);
    Ok(())
}

#[test]
fn an_operation_that_cannot_be_offered_is_left_out_alone() -> Result<()> {
    let taking = |parameter| json!({ "get": { "parameters": [parameter] } });
    let upload = json!({ "required": true, "content": { "multipart/form-data": {} } });
    let cases = [
        ("/a", taking(json!({ "$ref": "#/nothing" })), "`#/nothing` leads nowhere"),
        ("/b", taking(json!({ "$ref": "other.yaml#/p" })), "in another file"),
        (
            "/c",
            taking(json!({ "name": "a", "in": "query", "style": "label" })),
            "the style `label`",
        ),
        ("/d", taking(json!({ "name": "a\r\nb", "in": "header" })), "a header's name"),
        ("/e", json!({ "post": { "requestBody": upload } }), "multipart/form-data"),
        ("/f/{id}", json!({ "get": {} }), "no parameter describes `{id}`"),
        ("/%2e%2e/admin", json!({ "get": {} }), "has no `..`"),
        (".example.org/", json!({ "get": {} }), "starts with `/`"),
    ];
    let mut paths: Value = cases.iter().map(|(path, item, _)| (*path, item.clone())).collect();
    paths["/good"] = json!({ "get": {} });
    let mut api = start(with_paths(paths), json!({}))?;
    assert_eq!(names(&mut api), ["ToGetGood"]);
    let listed: Value = api.call("ListOperations", json!({}))?.parse()?;
    for (at, (path, _, why)) in cases.iter().enumerate() {
        assert!(listed["operations"][at]["problem"].as_str().unwrap().contains(why), "{path}");
    }
    Ok(())
}

#[test]
fn too_many_methods_are_refused() {
    let paths = (0..1001).map(|n| (format!("/{n}"), json!({ "get": {} }))).collect();
    assert_fails(start(with_paths(paths), json!({})), "name fewer");
}
