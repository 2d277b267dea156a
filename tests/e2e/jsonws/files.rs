//! With a document in a root, and a server that describes each request.

use super::*;

const MANUAL: &str = include_str!("../../../docs/services/jsonws.md");

/// The manual's example, pointed at this server.
fn example(server: &Server) -> Project {
    let config = in_manual("paddock.toml")
        .replace("https://pets.example.com", &server.url(""))
        .replace("builtin:jsonws", &paths::builtin("jsonws"));
    let windows = format!("\u{feff}{}", in_manual("api/pets.yaml").replace('\n', "\r\n"));
    Project::new(&config)
        .with_file("api/pets.yaml", windows)
        .with_variable("PETS_TOKEN", "a-long-token")
}

fn in_manual(file: &str) -> &'static str {
    let (_, rest) = MANUAL.split_once(&format!(" title=\"{file}\"\n")).expect(file);
    rest.split_once("```").unwrap().0
}

#[test]
fn the_manuals_example_works_from_a_file_saved_on_windows() {
    let server = Server::web(json!({}));
    let project = example(&server);
    let arguments = json!({ "id": 7, "body": { "name": "Rex", "owner": null } });
    let sent = &project.call("JsonWsService_Pets_ToUpdatePet", arguments).json()["body"];
    assert_eq!([&sent["method"], &sent["url"]], ["PUT", "/v1/pets/7"]);
    assert_eq!(sent["body"], r#"{"name":"Rex","owner":null}"#);
    assert_eq!(sent["headers"]["authorization"], "Bearer [redacted]");
    assert_has!(
        project.call("JsonWsService_Pets_ToGetPet", json!({ "id": "x" })).failure(),
        "integer"
    );
    assert_eq!(server.events(), ["PUT /v1/pets/7"]);
}

#[test]
fn a_refresh_takes_up_an_edit_unless_it_is_wrong() {
    let server = Server::web(json!({}));
    let project = example(&server);
    let host = project.serve_http();
    let tools = || host.operator.get("/api/tools").json().to_string();
    eventually("the document has been read", || tools().contains("ToGetPet"));
    let good = project.read("api/pets.yaml");
    let refresh = || project.call("JsonWsService#Pets.Refresh", json!({}));

    project.write("api/pets.yaml", "openapi: 3.0.3\npaths: [}");
    assert_has!(refresh().failure(), "`document` cannot be read as YAML", "line 2");
    project.call("JsonWsService_Pets_ToGetPet", json!({ "id": 1 })).success();

    project.write("api/pets.yaml", good.replace("getPet", "fetchPet"));
    assert_has!(refresh().success(), "Offering 2 of 3 operations");
    eventually("the tools follow", || tools().contains("ToFetchPet"));
    assert_lacks!(tools(), "ToGetPet");
}

#[test]
fn a_document_that_cannot_be_had_fails_the_binding_with_the_reason() {
    let server = Server::web(json!({}));
    for (document, why) in [
        ("/openapi/none.yaml".into(), "the file /openapi/none.yaml"),
        (server.url("/v1/doc?status=404"), "the server answered 404"),
        (server.url("/v1/doc"), "has no `openapi` version"),
        (server.url("/ungranted"), "http = ["),
    ] {
        let project = Project::new(&api(&server.url("/v1"), &document, ""));
        let project = project.with_variable("API_TOKEN", "a-long-token");
        let failure = project.call("JsonWsService#Api.ListOperations", json!({})).failure();
        assert_has!(failure, "`document`", why);
    }
}
