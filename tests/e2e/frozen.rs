//! A component that was built against the contract 0.1.0 runs for ever.

use crate::prelude::*;

const COMPONENT: &[u8] = include_bytes!("../frozen/0.1.0.wasm");

#[test]
fn it_has_not_been_rebuilt() {
    let original = "sha256:b2cf9194091e0c25a6e3bb01158124dd2dddbc3e0145a121597ef1c1eda940a7";
    assert_eq!(digest(COMPONENT), original);
}

#[test]
fn it_runs_and_uses_every_import() {
    let web = Server::web(json!({}));
    let lines = format!(
        "config.horse = 'bay'\nhttp = ['{}']\nsecret-store = true\n\
         secrets.TOKEN = {{ env = 'TOKEN', reveal = true }}\n{}",
        web.url(""),
        upstream("Old", "server", &mock(json!({})))
    );
    let project = Project::new(&binding("Old", "./frozen.wasm", &lines))
        .with_file("frozen.wasm", COMPONENT)
        .with_variable("TOKEN", "oats-and-hay");
    assert_has!(project.run(&["inspect", "frozen.wasm"]).success(), "Keep frozen.", "To call");

    let mut client = project.serve();
    let mut call = |method: &str, arguments: Value| {
        client.call(&format!("FrozenService_Old_{method}"), arguments).text()
    };
    assert_has!(call("ToDescribe", json!({})), "Old\nold\n{\"horse\":\"bay\"}\n", "\"client\"");
    let fetched = call("ToFetch", json!({ "url": web.url("/") }));
    assert_has!(fetched, "200\n", r#""x-frozen":"yes""#, r#""body":"hay""#);
    assert_eq!(call("ToRelay", json!({ "text": "neigh" })), "neigh");
    assert_has!(call("ToSurvey", json!({})), "server\nmock\necho\n");
    assert_eq!(call("ToKeep", json!({})), "ADDED\nTOKEN\noats-and-hay");
    assert_has!(client.close(), "[Old] frozen initialized", "[Old] frozen stopped");
}
