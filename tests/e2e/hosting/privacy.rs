//! A named client sees nothing of the bindings that it was not given.

use super::*;

/// Ann has all of `Open` and of the directory, and one method of `Part`.
fn anns() -> String {
    binding("Open", "talker", "")
        + &binding("Part", "talker", "description = 'Partly hers'")
        + &binding("Index", "builtin:services", "directory = true")
        + &client("ann", &["Open.*", "Part.ToCount", "Index.*"])
}

/// The same, beside a working binding and a broken one that are not hers.
fn with_hidden() -> Project {
    let vault = binding("Vault", "talker", "description = 'Vault of secrets'");
    Project::new(&(vault + &anns() + &binding("Wreck", "./wreck.wasm", "")))
}

fn directory(caller: &Caller, method: &str) -> Value {
    caller.call(&format!("Index.{method}"), json!({})).json()
}

/// The answer to each way of listing, and to each way of asking for what is not hers.
fn interrogate(caller: &Caller) -> Vec<String> {
    // So that no answer depends on how far start-up has got.
    for binding in ["Open", "Part"] {
        caller.ask(&format!("{binding}.ToCount"));
    }
    let mut answers = Vec::new();
    answers.extend(["ToListServices", "ToGetServiceHierarchy"].map(|it| directory(caller, it)));

    let tools = ["TalkerService_Vault_ToCount", "TalkerService_Vaul_ToCount", "Any_Wreck_ToGo"];
    let methods = ["Vault.ToCount", "Vaul.ToCount", "TalkerService%23Vault.Reset", "Wreck.ToGo"];
    let calls = tools.iter().chain(&methods).map(|name| format!("POST /api/tools/{name}"));
    let others = [
        "GET /api/services",
        "GET /api/tools",
        "GET /api/openapi.json",
        "GET /api/services/Vault",
        "GET /api/services/Wreck",
        "POST /api/services/Vault/link",
        "POST /api/services/Vault/restart",
        "GET /web-modules/Vault",
        "GET /web-modules/Vault/count",
        "GET /web-modules/Wreck/",
        "POST /web-modules/Vault/_call/ToCount",
    ];
    for request in calls.chain(others.map(String::from)) {
        let (method, path) = request.split_once(' ').unwrap();
        let response = caller.send(method, path, "");
        answers.push(json!([request, response.status, response.text()]));
    }

    for client in [OLD, MODERN].map(|revision| caller.mcp(revision)) {
        let lists = ["tools/list", "resources/list", "resources/templates/list", "prompts/list"];
        answers.extend(lists.map(|list| client.result(list, json!({}))));
        answers.extend(tools.map(|tool| client.call(tool, json!({})).0));
        for uri in ["paddock://Vault/talk://greeting", "paddock://Wreck/a", "talk://greeting"] {
            answers.push(client.response("resources/read", json!({ "uri": uri })));
        }
        for name in ["Vault_chat", "Vault_cha", "Wreck_chat"] {
            answers.push(client.response("prompts/get", json!({ "name": name })));
        }
        answers.push(client.greeting);
    }
    answers.iter().map(Value::to_string).collect()
}

#[test]
fn every_answer_is_the_same_whether_other_bindings_exist_or_not() {
    let projects = [with_hidden(), Project::new(&anns())];
    let hosts = projects.each_ref().map(Project::serve_http);
    let [beside, alone] = [0, 1].map(|it| interrogate(&projects[it].client(&hosts[it], "ann")));
    for (beside, alone) in beside.iter().zip(&alone) {
        assert_eq!(beside, alone);
    }
    assert_has!(beside.concat(), "TalkerService_Open_ToEmit", "paddock://Open/", "Open_greet");

    let operators = interrogate(&hosts[0].operator).concat();
    assert_has!(operators, "Vault of secrets", "Hello from the talker.", "wreck.wasm");
}

#[test]
fn some_methods_bring_those_tools_and_the_instructions_and_nothing_else() {
    let project = Project::new(&anns());
    let host = project.serve_http();
    let ann = project.client(&host, "ann");
    let client = ann.mcp(OLD);
    assert_eq!(client.ask("TalkerService_Part_ToCount"), "1");
    assert_has!(ann.mcp(MODERN).greeting["instructions"], "## Part", "Partly hers");

    let tools = client.tool_names().into_iter().filter(|it| it.contains("Part"));
    assert_eq!(tools.collect::<Vec<_>>(), ["TalkerService_Part_ToCount"]);
    assert_eq!(each(&ann.get("/api/services/Part").json()["methods"], "name"), ["ToCount"]);
    assert_lacks!(ann.get("/api/openapi.json").json(), "Part_ToEmit");
    for name in ["TalkerService_Part_ToLink", "TalkerService_Part_ToLin", "Part.ToLin"] {
        let message = ann.call(name, json!({})).problem(404, "unknown");
        assert_lacks!(
            message.split_once("did you mean").unwrap_or_default().1,
            "Part_ToLink",
            "Part.ToLink"
        );
    }
    assert_has!(ann.call("Open.ToLin", json!({})).text(), "did you mean", "ToLink");

    for list in ["resources/list", "resources/templates/list", "prompts/list"] {
        let listed = client.result(list, json!({}));
        assert_has!(listed, "Open");
        assert_lacks!(listed, "Part");
    }
    for (binding, is_hers) in [("Open", true), ("Part", false)] {
        let uri = format!("paddock://{binding}/talk://greeting");
        let resource = client.response("resources/read", json!({ "uri": uri }));
        let prompt = client.response("prompts/get", json!({ "name": format!("{binding}_chat") }));
        assert_eq!([resource, prompt].map(|it| it["error"].is_null()), [is_hers; 2]);
        for (method, path) in [("GET", "count"), ("POST", "_call/ToCount")] {
            let page = ann.send(method, &format!("/web-modules/{binding}/{path}"), "");
            page.expect(if is_hers { 200 } else { 404 });
        }
    }
}

#[test]
fn a_client_is_told_nothing_of_its_own_bindings_paths_grants_or_other_callers() {
    let config = rogue("fs = [{ host = './private', guest = '/r' }]")
        + &binding("Wreck", "./private/wreck.wasm", "")
        + &client("ann", &["R.*", "Wreck.*"]);
    let project = Project::new(&config).with_folder("private");
    let host = project.serve_http();
    let ann = project.client(&host, "ann");
    host.operator.in_session("private").ask(COUNT);

    let services = ann.get("/api/services").json();
    assert_eq!(each(&services["bindings"], "name"), ["R", "Wreck"]);
    assert_lacks!(services, "private", "rogue.wasm", "operator");
    for path in ["/api/tools/Wreck.ToGo", "/api/tools/ToGuess", "/web-modules/Wreck/"] {
        assert_lacks!(ann.post(path).text(), "private", "paddock.toml");
        assert_has!(host.operator.post(path).text(), "private/wreck.wasm");
    }
}

#[test]
fn events_and_notices_of_other_bindings_never_reach_a_client() {
    let project = with_hidden();
    let host = project.serve_http();
    let (ann, operator) = (project.client(&host, "ann"), &host.operator);
    let (old, modern) = (ann.mcp(OLD), ann.mcp(MODERN));
    old.result("logging/setLevel", json!({ "level": "debug" }));
    old.result("resources/subscribe", json!({ "uri": "paddock://Vault/talk://count" }));
    for list in ["tools/list", "resources/list", "prompts/list"] {
        old.result(list, json!({}));
    }
    let (mut events, mut all_events) = (ann.events(), operator.events());
    let (streams, mut operators) = ([old.listen(), modern.listen()], operator.mcp(MODERN).listen());

    let call = |method: &str, arguments| operator.call(method, arguments).expect(200);
    for binding in ["Vault", "Part"] {
        call(&format!("{binding}.ToEmit"), json!({ "name": "classified" }));
        call(&format!("{binding}.ToUpdateResource"), json!({ "uri": "talk://count" }));
        call(&format!("{binding}.ToAddResource"), json!({ "uri": "talk://new", "text": "" }));
    }
    let edited = project.read("paddock.toml").replace("Vault of", "Chest of");
    operator.reload_after(|| project.replace("paddock.toml", edited)).unwrap();
    operator.post("/api/services/Vault/stop").expect(200);
    operators.receive(|it| it["method"] == TOOLS_CHANGED);
    all_events.receive(|it| it["name"] == "classified");

    // What she may hear comes last, so anything else would have come before it.
    call("Open.ToEmit", json!({ "name": "public" }));
    call("Open.ToAddPrompt", json!({ "name": "new" }));
    let heard = json!(events.through(|it| it["name"] == "public"));
    assert_lacks!(heard, "Vault", "classified", "talk://", "reload", "duration_us");
    for mut stream in streams {
        let heard = stream.through(|it| it["method"] == "notifications/prompts/list_changed");
        assert_lacks!(json!(heard), "Vault", "classified", TOOLS_CHANGED, "resources/");
    }
}

#[test]
fn an_event_of_one_sessions_instance_reaches_no_other_client() {
    let clients = client("ann", &["T.*"]) + &client("bob", &["T.*"]);
    let project = Project::new(&(binding("T", "talker", "lifetime = 'session'") + &clients));
    let host = project.serve_http();
    let [ann, bob] = ["ann", "bob"].map(|name| project.client(&host, name));
    let streams = [ann.events(), bob.events()];
    ann.call("T.ToEmit", json!({ "name": "hers" })).expect(200);
    bob.call("T.ToEmit", json!({ "name": "his" })).expect(200);
    let first = streams.map(|mut it| it.receive(|it| it["event"] == "emitted")["name"].take());
    assert_eq!(first, ["hers", "his"]);
}

#[test]
fn the_directory_shows_the_operator_everything_and_a_client_its_own() {
    let project = with_hidden();
    let host = project.serve_http();
    let ann = project.client(&host, "ann");
    for method in ["ToListServices", "ToGetServiceHierarchy"] {
        assert_has!(directory(&host.operator, method), "TalkerService", "Vault", "Open");
        assert_has!(directory(&ann, method), "TalkerService", "Open", "Part");
        assert_lacks!(directory(&ann, method), "Vault", "Wreck");
    }
    let [all, hers] = [&host.operator, &ann].map(|it| directory(it, "ToGetServiceHierarchy"));
    assert_has!(all, "Wreck", "TalkerService_Part_ToEmit");
    assert_has!(hers, "TalkerService_Part_ToCount");
    assert_lacks!(hers, "TalkerService_Part_ToEmit");
    assert_lacks!(all, "wreck.wasm", "Reset");
}

#[test]
fn the_directory_needs_its_grant() {
    let project = Project::new(&binding("T", "talker", ""));
    let host = project.serve_http();
    let denial = host.operator.call("T.ToListDirectory", json!({})).problem(403, "denied");
    assert_has!(denial, "directory = true");
}
