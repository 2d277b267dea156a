//! The OpenAPI document.

use std::collections::HashSet;

use super::*;

/// Each as its method, its path and its object.
fn operations(document: &Value) -> Vec<(String, &str, &Value)> {
    let mut all = Vec::new();
    for (path, item) in document["paths"].as_object().unwrap() {
        let methods = item.as_object().unwrap().iter();
        all.extend(methods.map(|(method, it)| (method.to_uppercase(), path.as_str(), it)));
    }
    all
}

fn references(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(references).collect(),
        Value::Object(fields) => {
            fields.values().flat_map(references).chain(value["$ref"].as_str()).collect()
        }
        _ => Vec::new(),
    }
}

#[track_caller]
fn target<'a>(document: &'a Value, reference: &str) -> &'a Value {
    let found = reference.strip_prefix('#').and_then(|it| document.pointer(it));
    found.filter(|it| *it != document).unwrap_or_else(|| panic!("{reference} leads nowhere"))
}

#[test]
fn the_document_keeps_the_rules_of_openapi_whatever_a_guest_declares() {
    let node = json!({ "type": "object", "properties": { "next": { "$ref": "#/$defs/node" } } });
    let list = json!({
        "type": "object", "properties": node["properties"], "$defs": { "node": node },
    });
    let methods = format!(
        "config.methods = [{{ name = 'ToWalk', input_schema = '{list}', output_schema = '{list}' }}]"
    );
    let project = probe(&binding("P", "puppet", &methods));
    let host = project.serve_http();
    let document = &host.operator.get("/api/openapi.json").json();
    assert_eq!([&document["openapi"], &document["info"]["title"]], ["3.1.0", "Paddock"]);
    assert!(document["info"]["version"].is_string());
    assert!(document["paths"]["/api/tools/PuppetService_P_ToWalk"].is_object());
    for scheme in document["security"][0].as_object().unwrap().keys() {
        assert_eq!(document["components"]["securitySchemes"][scheme]["scheme"], "bearer");
    }
    for reference in references(document) {
        target(document, reference);
    }

    let mut names = HashSet::new();
    for (_, path, operation) in operations(document) {
        let whole =
            |it| Value::as_str(&Value::clone(it)["$ref"]).map_or(it, |it| target(document, it));
        assert!(names.insert(operation["operationId"].as_str().unwrap()), "{path}");
        for response in operation["responses"].as_object().unwrap().values().map(whole) {
            assert!(response["description"].is_string(), "{path}");
        }
        let parameters = operation["parameters"].as_array().unwrap().iter().map(whole);
        let in_path = parameters.filter(|it| it["in"] == "path" && it["required"] == true);
        let declared: Vec<_> = in_path.filter_map(|it| it["name"].as_str()).collect();
        let used = path.split('/').filter_map(|it| it.strip_prefix('{')?.strip_suffix('}'));
        assert_eq!(declared, used.collect::<Vec<_>>(), "{path}");
    }
}

#[test]
fn every_operation_in_a_callers_document_works_for_that_caller() {
    let project = Project::new(&(binding("S", "site", "") + &client("ann", &["S.*"])));
    let host = project.serve_http();
    let [hers, all] = [project.client(&host, "ann"), host.operator.clone()].map(|caller| {
        let document = caller.get("/api/openapi.json").json();
        let operations = operations(&document);
        for (method, path, operation) in &operations {
            host.operator.post("/api/services/S/start").expect(200);
            let request =
                caller.in_session("key").begin(method, &path.replace("{binding}", "S"), "");
            let response = request.stream().response;
            assert_eq!(response.status, 200, "{method} {path}");
            let kind = response.header("content-type").unwrap();
            assert!(operation["responses"]["200"]["content"][kind].is_object(), "{path}: {kind}");
        }
        operations.iter().map(|it| format!("{} {}\n", it.0, it.1)).collect::<String>()
    });
    assert_has!(hers, "POST /api/tools/SiteService_S_ToCount\n", "GET /api/events\n");
    assert_has!(all, "POST /api/services/{binding}/stop\n", "GET /api/logs\n");
}

#[test]
fn a_tools_operation_has_its_schemas() {
    let project = probe("");
    let host = project.serve_http();
    let [tools, document] =
        ["/api/tools", "/api/openapi.json"].map(|it| host.operator.get(it).json());
    let tool =
        tools.as_array().unwrap().iter().find(|it| it["name"] == "ProbeService_A_ToMakePoint");
    let operation = &document["paths"]["/api/tools/ProbeService_A_ToMakePoint"]["post"];
    let [request, response] = [&operation["requestBody"], &operation["responses"]["200"]]
        .map(|it| &it["content"]["application/json"]["schema"]);
    assert_eq!(*request, tool.unwrap()["inputSchema"]);
    assert_eq!(response["properties"]["structuredContent"], tool.unwrap()["outputSchema"]);
}
