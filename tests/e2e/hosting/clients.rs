//! `paddock client`, and what becomes of a token that it replaces.

use super::*;

#[test]
fn an_added_client_works_at_once_and_its_token_is_kept_nowhere() {
    let project = Project::new(&format!("# Mine\n{}", rogue("")));
    let host = project.serve_http();
    assert_eq!(host.operator.ask(COUNT), "1");
    let token = project.run(&["client", "add", "ann", "R.ToCount", "R.ToList*"]).success();
    let ann = host.stranger.with_token(&token);
    assert_eq!(ann.get("/api/client").json(), json!({ "name": "ann", "operator": false }));
    let tools = [COUNT, "RogueService_R_ToListSecrets", "RogueService_R_ToListStore"];
    assert_eq!(each(&ann.get("/api/tools").json(), "name"), tools);
    assert_eq!(ann.ask(COUNT), "2");

    assert_has!(project.read("paddock.toml"), "# Mine\n", "[clients.ann]");
    assert_lacks!(host.close() + &project.read("paddock.toml"), token);
    for content in project.files("home/data").values() {
        assert_lacks!(String::from_utf8_lossy(content), token);
    }
}

#[test]
fn a_token_is_not_another_clients_under_that_clients_name() {
    let project = Project::new(&(rogue("") + &client("ann", &[]) + &client("bob", &["R.*"])));
    let host = project.serve_http();
    let token = project.run(&["client", "rotate", "ann"]).success();
    assert_has!(token, ".ann.");
    assert_eq!(project.client(&host, "bob").ask(COUNT), "1");
    for name in ["bob", "operator", "stdio", "Ann", "../ann", ""] {
        let renamed = token.replace(".ann.", &format!(".{name}."));
        host.stranger.with_token(&renamed).get("/api/client").expect(401);
    }
}

#[test]
fn a_mistaken_command_changes_nothing() {
    let config = rogue("") + &client("ann", &["R.*"]);
    let project = Project::new(&config);
    let run = |words: &str| project.run(&words.split(' ').collect::<Vec<_>>());
    assert_has!(run("client add ann R.ToCount").failure(), "already", "rotate");
    assert_has!(run("client add bob Absent.*").failure(), "no binding Absent");
    assert_has!(run("client add bob ToCount").failure(), "a binding and its method");
    assert_has!(run("client add Operator R.*").failure(), "taken");
    assert_has!(run("client add bob").misuse(), "what it may call");
    assert_has!(run("client rotate bob").failure(), "no client bob");
    assert_has!(run("client revoke ann").failure(), "has a token");
    assert_has!(run("client revoke operator").misuse(), "rotate operator");
    assert_eq!(project.read("paddock.toml"), config);
}

#[test]
fn the_list_says_who_has_a_token() {
    let project = Project::new(&(rogue("") + &client("ann", &["R.*"])));
    project.run(&["client", "add", "bob", "R.ToCount"]).success();
    assert_eq!(project.run(&["client", "list"]).success(), "ann (no token)  R.*\nbob  R.ToCount");
    project.run(&["client", "add", "ann"]).success();
    project.run(&["client", "revoke", "bob"]).success();
    let listed = json!([
        { "name": "ann", "methods": ["R.*"], "has_token": true },
        { "name": "bob", "methods": ["R.ToCount"], "has_token": false },
    ]);
    assert_eq!(project.run(&["client", "list", "--json"]).json(), listed);
}

/// Ann and Bob each have sessions and streams. `end` takes Ann's token away, mid-call.
fn assert_all_of_anns_ends(end: impl FnOnce(&Project, &HttpHost)) {
    let mut latch = Latch::listen();
    let service = rogue(&(latch.grant() + "lifetime = 'session'"));
    let project = Project::new(&(service + &client("bob", &["R.*"]) + &client("ann", &["R.*"])));
    let host = project.serve_http();
    let [ann, bob] = ["ann", "bob"].map(|name| project.client(&host, name));
    let [anns, bobs] = [&ann, &bob].map(|it| it.mcp(OLD));
    assert_eq!([anns.ask(COUNT), bobs.ask(COUNT), ann.in_session("a").ask(COUNT)], ["1"; 3]);
    let streams = [ann.events(), anns.listen(), ann.mcp(MODERN).listen()];
    let (mut bobs_events, mut call) = (bob.events(), hold(&ann, &mut latch));

    end(&project, &host);
    ann.get("/api/client").problem(401, "unauthorized");
    anns.send("ping", json!({})).response().expect(401);
    assert_ne!(call.response().status, 200);
    streams.into_iter().for_each(|stream| drop(stream.rest()));
    eventually("her sessions have ended", || !sessions(&host, "R").concat().contains("ann "));

    assert_eq!(bobs.ask(COUNT), "2");
    host.operator.post("/api/services/R/restart").expect(200);
    bobs_events.receive(|it| it["event"] == "changed");
}

#[test]
fn revoking_ends_a_clients_calls_streams_and_sessions_and_no_others() {
    assert_all_of_anns_ends(|project, _| drop(project.run(&["client", "revoke", "ann"]).success()));
}

#[test]
fn rotating_does_the_same_and_the_new_token_starts_afresh() {
    assert_all_of_anns_ends(|project, host| {
        let renewed = project.client(host, "ann").in_session("a");
        assert_eq!(renewed.ask(COUNT), "1");
        renewed.send("DELETE", "/api/session", "").expect(200);
    });
}

#[test]
fn taking_a_client_out_of_the_config_does_the_same() {
    assert_all_of_anns_ends(|project, host| {
        let config = project.read("paddock.toml").replace(&client("ann", &["R.*"]), "");
        host.operator.reload_after(|| project.replace("paddock.toml", config)).unwrap();
    });
}

#[test]
fn the_generated_token_can_be_rotated_under_a_running_host() {
    let project = Project::new(&rogue(""));
    let host = HttpHost::spawn(&mut project.http_command());
    let old = host.stranger.with_token(&project.run(&["client", "token"]).success());
    assert_eq!(old.ask(COUNT), "1");
    let events = old.events();

    let token = project.run(&["client", "rotate", "operator"]).success();
    events.rest();
    old.get("/api/client").expect(401);
    assert_eq!(host.stranger.with_token(&token).ask(COUNT), "2");
    assert_eq!(project.run(&["client", "token"]).success(), token);
}
