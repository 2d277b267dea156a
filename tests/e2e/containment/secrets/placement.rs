//! Where a secret comes from, and the one place where it goes.

use super::*;

both_ways!(
    a_secret_comes_trimmed_from_a_variable_a_file_or_the_store,
    a_secret_that_is_not_set_fails_its_binding_with_the_fix,
    a_running_host_sends_a_replaced_secret_and_never_a_removed_one,
    a_secret_goes_only_where_the_operator_said_and_over_what_the_guest_put_there,
    a_secret_is_not_sent_outside_its_prefix_or_to_another_granted_server,
    send_to_is_not_a_grant,
);

#[track_caller]
fn authorization(way: Way, client: &mut Client, server: &Server) -> Value {
    fetch(way, client, &server.url("/api"), json!({})).success();
    last_request(server)["headers"]["authorization"].take()
}

fn a_secret_comes_trimmed_from_a_variable_a_file_or_the_store(way: Way) {
    let server = Server::tattler();
    for (source, value) in [
        ("env = 'PADDED'", "from-variable"),
        ("file = './token'", "from-file"),
        ("store = 'OTHER'", "from-other"),
        ("", "from-own-name"),
    ] {
        let project = confiding(&server, source)
            .with_variable("PADDED", " from-variable\n")
            .with_file("token", "\u{feff}from-file\r\n");
        store(&project, "OTHER", "from-other\n").success();
        store(&project, "TOKEN", "from-own-name").success();
        assert_eq!(authorization(way, &mut project.serve(), &server), format!("Bearer {value}"));
    }
}

fn a_secret_that_is_not_set_fails_its_binding_with_the_fix(way: Way) {
    let server = Server::tattler();
    for (source, fix) in [
        ("env = 'UNSET'", "the variable UNSET is unset"),
        ("file = './absent'", "absent"),
        ("", "paddock secret set TOKEN"),
    ] {
        let project = confiding(&server, source);
        assert_has!(
            project
                .call("A.ToFetch", way.arguments(json!({ "url": server.url("/api") })))
                .failure(),
            fix
        );
    }
    assert!(server.events().is_empty());
}

fn a_running_host_sends_a_replaced_secret_and_never_a_removed_one(way: Way) {
    let server = Server::tattler();
    let project = confiding(&server, "");
    store(&project, "TOKEN", "first-value").success();
    let mut client = project.serve();
    assert_eq!(authorization(way, &mut client, &server), "Bearer first-value");
    store(&project, "TOKEN", "second-value").success();
    assert_eq!(authorization(way, &mut client, &server), "Bearer second-value");
    project.run(&["secret", "remove", "TOKEN"]).success();
    assert_has!(
        fetch(way, &mut client, &server.url("/api"), json!({})).error(),
        "secret set TOKEN"
    );
    assert_eq!(server.events().len(), 2);
}

fn a_secret_goes_only_where_the_operator_said_and_over_what_the_guest_put_there(way: Way) {
    let server = Server::tattler();
    let authorization = "/headers/authorization";
    for (place, pointer, expected) in [
        ("", authorization, format!("Bearer {SECRET}")),
        ("header = 'X-Key'", "/headers/x-key", SECRET.into()),
        ("header = 'X-Key'\nprefix = 'Token '", "/headers/x-key", format!("Token {SECRET}")),
        ("basic = 'ali'", authorization, "Basic YWxpOm9wZW4vc2VzYW1lKyI0MiI=".into()),
        ("query = 'key'", "/url", "/api?a=$TOKEN&key=open%2Fsesame%2B%2242%22".into()),
        (
            "path-prefix = '/bot'",
            "/url",
            "/botopen%2Fsesame%2B%2242%22/api?key=1&a=$TOKEN&k%65y=2".into(),
        ),
    ] {
        let project = confiding(&server, &format!("env = 'TOKEN'\n{place}"));
        let headers = json!({ "authorization": "own", "x-key": "own", "x-bait": "{{TOKEN}}" });
        let reply =
            fetch(way, &mut project.serve(), &server.url("/api?key=1&a=$TOKEN&k%65y=2"), headers);
        let mut request = last_request(&server);
        assert_eq!(request.pointer_mut(pointer).unwrap().take(), expected);
        assert_lacks!(request, CORE);
        assert_has!(reply.data()["body"], "[redacted]");
        assert_lacks!(reply.0, CORE, "YWxpOm9w");
    }
}

fn a_secret_is_not_sent_outside_its_prefix_or_to_another_granted_server(way: Way) {
    let (server, other) = (Server::tattler(), Server::tattler());
    let secret = format!("{{ env = 'TOKEN', send-to = ['{}'] }}", server.url("/api"));
    let grants = format!("http = ['{}', '{}']", server.url(""), other.url(""));
    let project =
        probe(&format!("{grants}\nsecrets.TOKEN = {secret}")).with_variable("TOKEN", SECRET);
    let mut client = project.serve();
    let outside = ["/", "/apiary", "/api/../x", "/api/%2e%2e/x", "/api/..%2fx", "/x?/api"];
    for url in outside.map(|path| server.url(path)).into_iter().chain([other.url("/api")]) {
        fetch(way, &mut client, &url, json!({})).success();
    }
    assert_lacks!([server.events(), other.events()].concat().concat(), CORE);
    assert_has!(authorization(way, &mut client, &server), CORE);
}

fn send_to_is_not_a_grant(way: Way) {
    let server = Server::tattler();
    let secret = format!("secrets.TOKEN = {{ env = 'TOKEN', send-to = ['{}'] }}", server.url(""));
    let project = probe(&secret).with_variable("TOKEN", SECRET);
    assert_has!(
        fetch(way, &mut project.serve(), &server.url("/"), json!({})).error(),
        "was denied"
    );
    assert!(server.events().is_empty());
}

#[test]
fn a_config_may_neither_hold_a_value_nor_leave_the_choice_to_a_guest() {
    for (secret, fix) in [
        ("'sesame'", "does not belong in the config"),
        ("{ value = 'sesame' }", "does not belong in the config"),
        ("{ send-to = ['https://*'] }", "name the host"),
        ("{ send-to = ['http://127.0.0.1'], query = 'a', header = 'b' }", "only one of"),
    ] {
        let error = probe(&format!("secrets.TOKEN = {secret}")).run(&["check"]).failure();
        assert_has!(error, fix);
        assert_lacks!(error, CORE);
    }
}

#[test]
fn two_bindings_share_a_stored_secret_only_by_naming_the_store() {
    let both = |secret| Project::new(&["R", "S"].map(|it| binding(it, "rogue", secret)).concat());
    let error = both("secrets.TOKEN = { reveal = true }").run(&["check"]).failure();
    assert_has!(error, "store = \"NAME\"");
    let project = both("secrets.TOKEN = { store = 'TOKEN', reveal = true }");
    store(&project, "TOKEN", SECRET).success();
    assert_eq!(project.call("S.ToReveal", json!({ "name": "TOKEN" })).success(), SECRET);
}
