//! Against another Paddock host's own document.

use super::*;

#[test]
fn one_host_calls_anothers_routes_and_tools() {
    let other = Project::new(&binding("A", "echo", ""));
    let host = other.serve_http();
    let expose = "config.expose = ['getService', 'POST /api/tools/*']";
    let config = api(&host.url(""), &host.url("/api/openapi.json"), expose);
    let project = Project::new(&config).with_variable("API_TOKEN", HttpHost::TOKEN);
    let mut client = serve(&project);
    let theirs = host.operator.get("/api/tools").json();
    assert_eq!(client.tool_names().len(), theirs.as_array().unwrap().len() + 1);

    let service = client.call(&tool("GetService"), json!({ "binding": "A" })).data();
    assert_eq!(each(&service["body"]["methods"], "name"), ["ToEcho"]);
    assert_has!(client.call(&tool("GetService"), json!({ "binding": "B" })).error(), "404");
    client.call(&tool("StopService"), json!({ "binding": "A" })).refusal();

    let arguments = json!({ "Paddock-Session": "mine", "body": { "text": "héllo" } });
    let echoed = client.call(&tool("EchoServiceAToEcho"), arguments).data();
    assert_eq!(echoed["body"]["content"][0]["text"], "héllo");

    // The stored copy serves a new process, which could no longer download the document.
    host.close();
    let listed = project.call("JsonWsService#Api.ListOperations", json!({})).json();
    assert!(each(&listed["operations"], "id").contains(&"stopService"));
}
