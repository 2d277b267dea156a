//! The official TypeScript client, through the bridge to the reference servers.

use crate::prelude::*;

fn everything(server: &Server) -> Project {
    let expose = "config.expose = ['get-sum', 'get-structured-content', 'get-tiny-*']";
    Project::new(&bridge("All", expose, &server.upstream()))
}

#[test]
fn the_filesystem_server_reads_inside_the_bindings_root_and_not_outside() {
    let more = "fs = [{ host = './docs' }]\nconfig.expose = ['read_text_file']";
    let project =
        Project::new(&bridge("Files", more, &toml::reference_server("filesystem", "docs")))
            .with_file("docs/hello.txt", "Hello, paddock.")
            .with_file("private/key.txt", "hidden");
    let mut client = project.serve_through_sdk();
    let wrapper = client.tool("McpService_Files_ToReadTextFile");
    assert_eq!(wrapper["inputSchema"]["required"], json!(["path"]));
    assert_eq!(wrapper["annotations"]["readOnlyHint"], true);

    let inside = json!({ "path": project.path("docs/hello.txt") });
    let call = json!({ "name": "read_text_file", "arguments": inside });
    assert_eq!(client.call("McpService_Files_ToCallTextTool", call).text(), "Hello, paddock.");
    let wrapped = client.call("McpService_Files_ToReadTextFile", inside);
    assert_eq!(wrapped.data(), json!({ "content": "Hello, paddock." }));

    let outside = json!({ "path": project.path("private/key.txt") });
    assert_has!(client.call("McpService_Files_ToReadTextFile", outside).error(), "denied");
    client.close();
}

#[test]
fn server_everything_offers_its_tools_resources_and_prompts_over_http() {
    let server = Server::everything();
    let project = everything(&server);
    let mut client = project.serve_through_sdk();
    assert_has!(client.tool("McpService_All_ToGetSum")["description"], "sum of two numbers");
    let mut call = |method: &str, it| client.call(&format!("McpService_All_{method}"), it);

    assert_eq!(call("ToPing", json!({})).text(), "pong");
    assert!(each(&call("ToListServerTools", json!({})).data()["tools"], "name").contains(&"echo"));
    let echo = json!({ "name": "echo", "arguments": { "message": "hi" } });
    assert_eq!(call("ToCallTool", echo).text(), "Echo: hi");
    assert_has!(call("ToGetSum", json!({ "a": 2, "b": 3 })).text(), "is 5");
    let weather = call("ToGetStructuredContent", json!({ "location": "Chicago" })).data();
    assert!(weather["temperature"].is_number(), "{weather}");
    assert!(
        each(&call("ToGetTinyImage", json!({})).success()["content"], "type").contains(&"image")
    );

    let listed = call("ToListResources", json!({})).data();
    assert_has!(listed["resourceTemplates"], "demo://resource/dynamic/blob/");
    let uri = &listed["resources"][0]["uri"];
    let read = call("ToReadResource", json!({ "uri": uri }));
    assert_eq!(&read.success()["content"][0]["resource"]["uri"], uri);
    assert_has!(read.success()["content"][0]["resource"]["text"], "Everything Server");
    let blob = call("ToReadResource", json!({ "uri": "demo://resource/dynamic/blob/1" }));
    assert!(blob.success()["content"][0]["resource"]["blob"].is_string());
    assert_has!(call("ToReadResource", json!({ "uri": "demo://none" })).error(), "demo://none");

    let prompts = call("ToListPrompts", json!({})).data();
    assert!(each(&prompts["prompts"], "name").contains(&"args-prompt"));
    let prompt = json!({ "name": "args-prompt", "arguments": { "city": "Oslo" } });
    assert_has!(call("ToGetPrompt", prompt).data()["messages"][0]["content"]["text"], "Oslo");
    client.close();
}

#[test]
fn the_first_call_after_server_everything_restarts_works() {
    let server = Server::everything();
    let project = everything(&server);
    let mut client = project.serve_through_sdk();
    let mut add = |a: u8| client.call("McpService_All_ToGetSum", json!({ "a": a, "b": 1 })).text();
    assert_has!(add(1), "is 2");
    let _server = server.restarted();
    assert_has!(add(2), "is 3");
    client.close();
}

#[test]
fn the_briefing_example_combines_two_upstreams_with_its_own_config() {
    let example = paths::checkout().join("guests/examples/briefing");
    let config = std::fs::read_to_string(example.join("paddock.toml")).unwrap();
    let config = config
        .replace("../../target/wasm32-wasip2/release/briefing.wasm", "./briefing.wasm")
        .replace("\"node_modules", &format!("\"{}", paths::node("node_modules").display()));
    let project = Project::new(&config)
        .with_file("briefing.wasm", wasm::guest("briefing"))
        .with_file("notes/agenda.md", "- Muck out\n");
    let mut client = project.serve_through_sdk();

    let mut request = json!({ "agenda": "agenda.md", "city": "Chicago" });
    let briefing = client.call("BriefingService_Morning_ToGetBriefing", request.clone()).data();
    assert_eq!(briefing["agenda"], "- Muck out\n");
    request["path"] = json!("today.md");
    client.call("BriefingService_Morning_ToSaveBriefing", request).success();
    let conditions = briefing["weather"]["conditions"].as_str().unwrap();
    assert_has!(project.read("notes/today.md"), conditions, "- Muck out");
    client.close();
}
