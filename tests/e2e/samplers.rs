//! One behaviour suite, for the same service in each language.

use std::collections::HashSet;

use crate::prelude::*;

const SCRIPTS: &str = "naïve, Ελλάδα, русский, עברית, हिन्दी, 日本語, 🐎‍➡️ \"\\\n\t\u{1}\u{2028}";
const ROOT: &str = "fs = [{ host = './data', guest = '/data', write = true }]";
const RESOURCE_NOT_FOUND: i32 = -32002;

/// Makes a test of each of these functions in each language.
macro_rules! suite {
    ($($test:ident),+ $(,)?) => {
        suite!(@in rust $($test)+);
        suite!(@in python $($test)+);
        suite!(@in typescript $($test)+);
        suite!(@in c $($test)+);
    };
    (@in $language:ident $($test:ident)+) => {
        mod $language {
            $(#[test] fn $test() { super::$test(super::Sampler(stringify!($language))) })+
        }
    };
}

suite!(
    it_declares_the_same_service,
    state_lasts_between_calls_and_belongs_to_one_binding,
    config_and_arguments_are_checked_and_used,
    text_in_any_script_is_unchanged,
    files_are_reached_only_as_granted,
    http_is_reached_only_as_granted,
    the_bridge_passes_on_results_and_errors,
    only_a_revealed_secret_is_read,
    an_error_or_an_exception_fails_only_its_call,
    each_instance_has_its_own_randomness,
    what_it_prints_and_logs_reaches_the_log,
    progress_and_events_reach_their_listeners,
    a_question_is_accepted_declined_or_dismissed,
    the_directory_is_read_only_as_granted,
    an_alias_names_a_tool_without_a_prefix,
    it_offers_a_resource_and_a_prompt,
    its_web_module_shares_the_count,
);

#[derive(Clone, Copy)]
struct Sampler(&'static str);

impl Sampler {
    fn binding(self, name: &str, more: &str) -> String {
        binding(name, paths::sampler(self.0).to_str().unwrap(), more)
    }

    /// Bound as `S`.
    fn project(self, more: &str) -> Project {
        Project::new(&self.binding("S", more)).with_folder("data")
    }
}

#[track_caller]
fn call(client: &mut Client, method: &str, arguments: Value) -> Reply {
    client.call(&format!("SamplerService_S_{method}"), arguments)
}

#[track_caller]
fn count(client: &mut Client, arguments: Value) -> Value {
    call(client, "ToCount", arguments).data()["result"].take()
}

fn it_declares_the_same_service(sampler: Sampler) {
    let (project, component) = (sampler.project(""), paths::sampler(sampler.0));
    let it = project.run(&["inspect", component.to_str().unwrap(), "--json"]).json();
    assert_eq!(
        ["name", "description", "scope", "lifetime", "instructions"].map(|key| &it[key]),
        [
            "SamplerService",
            "Shows what a service can do.",
            "per-binding",
            "shared",
            "Sample freely."
        ]
    );
    assert_eq!(each(&it["needs"], "name"), ["/data", "directory"]);
    assert_eq!([&it["needs"][0]["write"], &it["needs"][0]["optional"]], [true; 2]);

    let mut names = each(&it["methods"], "name");
    names.sort_unstable();
    let expected = "Reset ToAnnounce ToAsk ToCount ToFail ToFetch ToGreet ToListBindings ToLog \
                    ToMeasure ToRead ToRelay ToReveal ToRoll ToThrow ToWrite";
    assert_eq!(names.join(" "), expected);
    let tools = project.serve().tools();
    assert_eq!(tools.len(), names.len() - 1);
    for tool in &tools {
        let parameters = tool["inputSchema"]["properties"].as_object().into_iter().flatten();
        for described in parameters.map(|it| it.1).chain([tool]) {
            assert!(described["description"].as_str().is_some_and(|it| it.len() > 3), "{tool}");
        }
    }
    project.call("S.Reset", json!({})).success();
}

fn state_lasts_between_calls_and_belongs_to_one_binding(sampler: Sampler) {
    let project = sampler.project(&sampler.binding("T", ""));
    let mut client = project.serve();
    assert_eq!(count(&mut client, json!({})), 1);
    assert_eq!(count(&mut client, json!({ "by": 5_000_000_000_i64 })), 5_000_000_001_i64);
    assert_eq!(ask(&mut client, "SamplerService_T_ToCount"), "1");
    assert_eq!(count(&mut client, json!({ "by": -5_000_000_003_i64 })), -2);
}

fn config_and_arguments_are_checked_and_used(sampler: Sampler) {
    let greet = |config: &str, name: Value| {
        sampler.project(config).call("S.ToGreet", json!({ "name": name }))
    };
    assert_eq!(greet("", json!("Ada")).success(), "Hello, Ada!");
    assert_eq!(greet("config.greeting = 'Γειά'", json!("Ada")).success(), "Γειά, Ada!");
    assert_has!(greet("config.greeting = 7", json!("Ada")).failure(), "`config`", "greeting");
    assert_has!(greet("", json!(7)).failure(), "name");
}

fn text_in_any_script_is_unchanged(sampler: Sampler) {
    let project = sampler.project("");
    let mut client = project.serve();
    for text in ["", SCRIPTS, "\u{feff}a\0b", &SCRIPTS.repeat(2000)] {
        let measure = call(&mut client, "ToMeasure", json!({ "text": text })).data();
        assert!(
            measure == json!({ "bytes": text.len(), "text": text }),
            "{:.300}",
            measure.to_string()
        );
    }
    let greeting = call(&mut client, "ToGreet", json!({ "name": SCRIPTS })).text();
    assert_eq!(greeting, format!("Hello, {SCRIPTS}!"));
}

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

fn an_error_or_an_exception_fails_only_its_call(sampler: Sampler) {
    let project = sampler.project("");
    let mut client = project.serve();
    assert_eq!(count(&mut client, json!({})), 1);
    for method in ["ToFail", "ToThrow"] {
        assert_has!(call(&mut client, method, json!({ "message": "no 馬" })).error(), "no 馬");
    }
    assert_eq!(count(&mut client, json!({})), 2);
    client.close();
    assert_has!(project.run(&["logs", "--json"]).success(), "not-found", "failed");
}

fn each_instance_has_its_own_randomness(sampler: Sampler) {
    let project = sampler.project("lifetime = 'call'");
    let mut rolls = HashSet::new();
    for mut client in [project.serve(), project.serve()] {
        rolls.extend([(); 2].map(|()| ask(&mut client, "SamplerService_S_ToRoll")));
    }
    assert_eq!(rolls.len(), 4, "{rolls:?}");
    assert!(rolls.iter().all(|it| it.len() >= 16 && it.chars().all(|c| c.is_ascii_hexdigit())));
}

fn what_it_prints_and_logs_reaches_the_log(sampler: Sampler) {
    let said = |level: &str| {
        let project = sampler.project("").with_variable("PADDOCK_LOG", level);
        let mut client = project.serve();
        assert_eq!(call(&mut client, "ToLog", json!({ "message": "ヒヒーン" })).text(), "");
        client.close().matches("[S] ヒヒーン").count()
    };
    assert_eq!([said("info"), said("warn")], [2, 1]);
}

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

fn the_directory_is_read_only_as_granted(sampler: Sampler) {
    let project = sampler.project(&format!("directory = true\n{}", sampler.binding("T", "")));
    let mut client = project.serve();
    assert_eq!(ask(&mut client, "SamplerService_S_ToListBindings"), "S\nT\n");
    let refusal = client.call("SamplerService_T_ToListBindings", json!({})).error();
    assert_has!(refusal, "binding T was denied", "directory");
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
