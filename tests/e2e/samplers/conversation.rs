//! What a service tells, asks and offers besides its results.

use super::*;

const RESOURCE_NOT_FOUND: i32 = -32002;

suite!(
    progress_and_events_reach_their_listeners,
    a_question_is_accepted_declined_or_dismissed,
    an_alias_names_a_tool_without_a_prefix,
    it_offers_a_resource_and_a_prompt,
    its_web_module_shares_the_count,
);

fn progress_and_events_reach_their_listeners(sampler: Sampler) {
    let project = sampler.project("");
    let host = project.serve_http();
    let mut events = host.operator.events();
    let request = json!({
        "name": "SamplerService_S_ToAnnounce",
        "arguments": { "message": "半分" },
        "_meta": { "progressToken": "p" },
    });
    let mut stream = host.operator.mcp(MODERN).send("tools/call", request).stream();
    let mut report =
        || stream.receive(|it| it["method"] == "notifications/progress")["params"].take();
    let fields = |it: Value| json!([it["progress"], it["total"], it["message"]]);
    assert_eq!(fields(report()), json!([0.5, 2.0, "半分"]));
    assert_eq!(fields(report()), json!([2.0, null, null]));

    let emitted = events.receive(|it| it["event"] == "emitted");
    assert_eq!([&emitted["name"], &emitted["data"]], ["announced", "半分"]);
    assert_eq!(events.receive(|it| it["event"] == "resource-updated")["uri"], "count://total");
}

fn a_question_is_accepted_declined_or_dismissed(sampler: Sampler) {
    let project = sampler.project("");
    let host = project.serve_http();
    let client = HttpClient::greeted(&host.operator, OLD, json!({ "elicitation": {} }));
    let answer = |answer: Value| {
        let mut stream =
            client.begin("SamplerService_S_ToAsk", json!({ "message": "Πόσα;" })).stream();
        let question = stream.receive(|it| it["method"] == "elicitation/create");
        let form = &question["params"]["requestedSchema"];
        assert_eq!(question["params"]["message"], "S asks: Πόσα;");
        assert_eq!(
            ["by", "reason"].map(|it| &form["properties"][it]["type"]),
            ["integer", "string"]
        );
        assert_eq!(form["required"], json!(["by"]));
        client.tell(json!({ "jsonrpc": "2.0", "id": question["id"], "result": answer }));
        Reply(stream.receive(|it| it["method"].is_null()))
    };
    let accept = |by: Value| answer(json!({ "action": "accept", "content": { "by": by } }));
    assert_eq!(accept(json!(4)).text(), "accepted");
    assert_eq!(answer(json!({ "action": "decline" })).text(), "declined");
    assert_eq!(answer(json!({ "action": "cancel" })).text(), "dismissed");
    assert_has!(accept(json!("four")).error(), "the answer is wrong");
    assert_eq!(client.ask("SamplerService_S_ToCount"), "5");
}

fn an_alias_names_a_tool_without_a_prefix(sampler: Sampler) {
    let project = sampler.project("prefix = false");
    assert_eq!(project.serve().call("announce", json!({ "message": "" })).text(), "");
}

fn it_offers_a_resource_and_a_prompt(sampler: Sampler) {
    let (project, uri) = (sampler.project(""), "paddock://S/count://total");
    let mut client = project.serve();
    let resources = client.result("resources/list", json!({}))["resources"].take();
    assert_eq!([each(&resources, "uri"), each(&resources, "mimeType")], [[uri], ["text/plain"]]);
    let templates = client.result("resources/templates/list", json!({}));
    assert_eq!(
        each(&templates["resourceTemplates"], "uriTemplate"),
        ["paddock://S/count://{name}"]
    );
    count(&mut client, json!({ "by": 7 }));
    assert_eq!(client.result("resources/read", json!({ "uri": uri }))["contents"][0]["text"], "7");
    let absent = client.send("resources/read", json!({ "uri": "paddock://S/count://absent" }));
    assert_eq!(client.response(absent)["error"]["code"], RESOURCE_NOT_FOUND);

    let prompts = client.result("prompts/list", json!({}))["prompts"].take();
    assert_eq!(each(&prompts, "name"), ["S_greet"]);
    assert_eq!(prompts[0]["arguments"][0]["required"], true);
    let request = json!({ "name": "S_greet", "arguments": { "name": SCRIPTS } });
    let content = json!({ "type": "text", "text": format!("Hello, {SCRIPTS}!") });
    let messages = client.result("prompts/get", request)["messages"].take();
    assert_eq!(messages, json!([{ "role": "user", "content": content }]));
}

fn its_web_module_shares_the_count(sampler: Sampler) {
    let project = sampler.project("");
    let host = project.serve_http();
    let (operator, route) = (&host.operator, "/web-modules/S/count");
    assert_eq!(operator.ask("SamplerService_S_ToCount"), "1");
    let form = operator.with("content-type", "application/x-www-form-urlencoded");
    let redirect = form.send("POST", route, "by=40");
    redirect.expect(303);
    assert_eq!(redirect.header("location"), Some(route));
    let page = operator.get(route);
    assert_eq!((page.json(), page.header("content-type")), (json!(41), Some("application/json")));
    assert_has!(operator.get("/web-modules/S/absent").expect(404), "no such page");
    assert_eq!(operator.ask("SamplerService_S_ToCount"), "42");
}
