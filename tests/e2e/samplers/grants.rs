//! What is reached only as it is granted.

use super::*;

const ROOT: &str = "fs = [{ host = './data', guest = '/data', write = true }]";

suite!(
    files_are_reached_only_as_granted,
    http_is_reached_only_as_granted,
    the_bridge_passes_on_results_and_errors,
    only_a_revealed_secret_is_read,
    the_directory_is_read_only_as_granted,
);

fn files_are_reached_only_as_granted(sampler: Sampler) {
    let project = sampler.project(ROOT).with_file("data/馬.txt", "longer".repeat(100));
    let (mut client, text) = (project.serve(), format!("{SCRIPTS}\r\n"));
    let write = json!({ "path": "/data/馬.txt", "text": text });
    assert_eq!(call(&mut client, "ToWrite", write.clone()).text(), "");
    assert_eq!(project.read("data/馬.txt"), text);
    project.write("data/in", SCRIPTS.repeat(2000));
    assert!(
        call(&mut client, "ToRead", json!({ "path": "/data/in" })).text() == SCRIPTS.repeat(2000)
    );
    for path in
        [json!("/data/absent"), json!("/data/../paddock.toml"), json!(project.path("paddock.toml"))]
    {
        assert_lacks!(call(&mut client, "ToRead", json!({ "path": path })).error(), "reset");
    }

    let read_only = sampler.project(&ROOT.replace("true", "false"));
    assert_has!(read_only.call("S.ToWrite", write).failure(), "was denied", "read-only root /data");
    assert!(read_only.files("data").is_empty());
}

fn http_is_reached_only_as_granted(sampler: Sampler) {
    let web = Server::web(json!({}));
    let project = sampler.project(&format!("http = ['{}']", web.url("/open")));
    let mut client = project.serve();
    let mut fetch = |request: Value| call(&mut client, "ToFetch", request);
    assert_eq!(fetch(json!({ "url": web.url("/open?status=404") })).data()["status"], 404);
    let page = fetch(json!({ "url": web.url("/open"), "body": SCRIPTS })).data();
    let seen: Value = serde_json::from_str(page["body"].as_str().unwrap()).unwrap();
    assert_eq!(seen["body"], SCRIPTS);
    assert_has!(
        fetch(json!({ "url": web.url("/shut") })).error(),
        "binding S was denied",
        "http = ["
    );
    assert_eq!(web.events(), ["GET /open?status=404", "POST /open"]);
}

fn the_bridge_passes_on_results_and_errors(sampler: Sampler) {
    let lines = mock(json!({})) + "tools = ['echo', 'reply']";
    let project = sampler.project(&upstream("S", "server", &lines));
    let mut client = project.serve();
    let mut relay = |tool: &str, arguments: Value| {
        call(&mut client, "ToRelay", json!({ "tool": tool, "arguments": arguments }))
    };
    assert_eq!(relay("echo", json!({ "text": SCRIPTS })).text(), SCRIPTS);
    let result = json!({
        "content": [{ "type": "image", "mimeType": "image/png", "data": "iVBORw0KGgo=" }],
        "structuredContent": { "list": [1, 2.5, null, { "a": true }] },
    });
    let reply = relay("reply", result.clone());
    assert_eq!(reply.success()["content"], result["content"]);
    assert_eq!(reply.data(), result["structuredContent"]);
    let failure = json!({ "content": [{ "type": "text", "text": "no hay" }], "isError": true });
    assert_has!(relay("reply", failure).error(), "no hay");
    assert_has!(relay("describe", json!({})).error(), "binding S was denied");
}

fn only_a_revealed_secret_is_read(sampler: Sampler) {
    let secrets = "secrets.OPEN = { env = 'A', reveal = true }\nsecrets.KEPT = { env = 'B' }";
    let project =
        sampler.project(secrets).with_variable("A", "sésame").with_variable("B", "hunter2");
    let mut client = project.serve();
    assert_eq!(call(&mut client, "ToReveal", json!({ "name": "OPEN" })).text(), "sésame");
    let error = call(&mut client, "ToReveal", json!({ "name": "KEPT" })).error();
    assert_has!(error, "binding S was denied", "KEPT");
    assert_lacks!(error, "hunter2");
}

fn the_directory_is_read_only_as_granted(sampler: Sampler) {
    let project = sampler.project(&format!("directory = true\n{}", sampler.binding("T", "")));
    let mut client = project.serve();
    assert_eq!(ask(&mut client, "SamplerService_S_ToListBindings"), "S\nT\n");
    let refusal = client.call("SamplerService_T_ToListBindings", json!({})).error();
    assert_has!(refusal, "binding T was denied", "directory");
}
