//! Denials of a guest that explains nothing, and the lines that lift them.

use super::*;

/// Puts the line of an error under its table, in place of any with the same key.
#[track_caller]
fn paste(project: &Project, error: &str) {
    let (_, fix) = error.split_once("set under ").unwrap_or_else(|| panic!("no line in: {error}"));
    let (table, line) = fix.lines().next().unwrap().split_once(": ").unwrap();
    let key = line.split_inclusive(" = ").next().unwrap();
    let config = project.read("paddock.toml");
    let kept: Vec<_> = config.lines().filter(|it| !it.starts_with(key)).collect();
    project.write("paddock.toml", kept.join("\n").replace(table, &format!("{table}\n{line}")));
}

/// Asserts a denial of `what`, pastes its line, and returns the answer to the same call.
#[track_caller]
fn after_pasting(project: &Project, what: &str, method: &str, arguments: Value) -> String {
    let call = || provoke(&mut project.serve(), method, arguments.clone());
    let error = call().error();
    assert_has!(error, "binding R was denied", what);
    paste(project, &error);
    call().text()
}

#[test]
fn the_line_for_a_request_works_and_keeps_the_other_grants() {
    let (web, other) = (Server::web(json!({})), Server::web(json!({})));
    let project = rogue(&format!("http = ['{}']", other.url("/v2")));
    let answer =
        after_pasting(&project, &web.url("/a"), "ToFetch", json!({ "url": web.url("/a") }));
    assert_eq!(answer, "200");
    project.call("R.ToFetch", json!({ "url": other.url("/v2") })).success();
    project.call("R.ToFetch", json!({ "url": other.url("/") })).failure();
}

#[test]
fn the_line_for_a_connection_works() {
    let port = TcpServer::start().port;
    let call = json!({ "host": "127.0.0.1", "port": port });
    let what = format!("127.0.0.1:{port}");
    assert_eq!(after_pasting(&rogue(""), &what, "ToConnect", call), "connected");
}

#[test]
fn the_line_for_a_lookup_works_once_its_port_is_filled_in() {
    let (project, port) = (rogue(""), TcpServer::start().port);
    let call =
        || provoke(&mut project.serve(), "ToConnect", json!({"host": "localhost", "port": port}));
    paste(&project, &call().error().replace("PORT", &port.to_string()));
    assert_eq!(call().text(), "connected");
}

#[test]
fn the_line_for_a_file_outside_the_roots_works_whatever_its_folder_is_called() {
    for folder in ["plain", r#"a "b" \ é', write = true"#] {
        let file = format!("{folder}/file");
        let project = rogue("fs = [{ host = './own', guest = '/own' }]")
            .with_file("own/file", "own")
            .with_file(&file, "found");
        let call = json!({ "path": project.path(&file), "content": "" });
        let read = json!({ "path": call["path"] });
        assert_eq!(after_pasting(&project, "outside its roots", "ToReadFile", read), "found");
        assert_has!(project.call("R.ToWriteFile", call).failure(), "read-only");
        assert_eq!(project.call("R.ToReadFile", json!({ "path": "/own/file" })).success(), "own");
    }
}

#[test]
fn the_line_for_a_write_works_and_opens_only_that_root() {
    let project = rogue("fs = [{ host = './a', guest = '/a' }, { host = './b', guest = '/b' }]")
        .with_folder("a")
        .with_folder("b");
    let write = |path| json!({ "path": path, "content": "new" });
    after_pasting(&project, "read-only root /b", "ToWriteFile", write("/b/file"));
    assert_eq!(project.read("b/file"), "new");
    project.call("R.ToWriteFile", write("/a/file")).failure();
}

#[test]
fn a_file_error_lists_the_roots_and_a_missing_file_is_no_denial() {
    let project = rogue("fs = [{ host = './a', guest = '/a' }]").with_folder("a");
    let error = project.call("R.ToReadFile", json!({ "path": "/a/absent" })).failure();
    assert_has!(error, "errno 44", "roots of binding R are /a (read");
    assert_lacks!(error, "denied");
}

#[test]
fn the_lines_for_the_store_and_for_a_secret_work() {
    let project = rogue("");
    let add = json!({ "name": "TOKEN", "value": "hay" });
    after_pasting(&project, "the secret store", "ToAddToStore", add);
    assert_eq!(after_pasting(&project, "TOKEN", "ToReveal", json!({ "name": "TOKEN" })), "hay");
}

#[test]
fn the_line_for_an_upstreams_tool_works_and_is_never_a_glob() {
    let filtered = upstream("R", "up", &(mock(json!({})) + "tools = ['describe']"));
    let project = rogue(&filtered);
    let call = |tool| json!({ "upstream": "up", "tool": tool, "bytes": 3 });
    assert_lacks!(project.call("R.ToSendBytes", call("*")).failure(), "set under");
    assert_eq!(after_pasting(&project, "the tool `echo`", "ToSendBytes", call("echo")), "xxx");
}

#[test]
fn a_missing_upstream_is_answered_with_its_table() {
    let call = json!({ "upstream": "up", "tool": "echo", "bytes": 3 });
    assert_has!(
        rogue("").call("R.ToSendBytes", call).failure(),
        "was denied",
        "[bindings.R.mcp.up]"
    );
}

#[test]
fn a_denial_is_not_blamed_on_a_later_call() {
    let project = rogue("");
    let mut client = project.serve();
    assert_has!(provoke(&mut client, "ToListStore", json!({})).error(), "denied");
    assert_lacks!(provoke(&mut client, "ToFailWithBytes", json!({ "bytes": 1 })).error(), "denied");
}

#[test]
fn the_line_for_a_server_that_is_granted_in_part_adds_only_that_path() {
    let web = Server::web(json!({}));
    let project = Project::new(&binding("P", "probe", &format!("http = ['{}']", web.url("/v2/"))));
    let error = project.call("P.ToFetch", json!({ "url": web.url("/admin") })).failure();
    assert_has!(error, format!("http = [{:?}, {:?}]", web.url("/v2/"), web.url("/admin")));
}

#[test]
fn a_panics_place_in_the_source_is_not_taken_for_a_denied_file() {
    let project = Project::new(&binding("P", "probe", ""));
    assert_lacks!(project.call("P.ToPanic", json!({ "message": "boom" })).failure(), "denied");
}
