//! A grant that an edit removes ends at once, and one that it keeps does not.

use super::*;

both_fronts!(
    a_call_that_holds_a_removed_tcp_grant_is_ended,
    a_call_that_holds_a_removed_http_grant_is_ended,
    a_call_to_a_removed_upstream_fails_and_its_program_ends,
);

const ROOT: &str = "fs = [{ host = './root', guest = '/r' }]";

fn talker(lines: &str) -> String {
    binding("T", "talker", lines)
}

/// The outcome of a call of the talker that acts only after its lines have changed.
#[track_caller]
fn act_after_edit(before: &str, after: &str, method: &str, arguments: &Value) -> Reply {
    let project = || {
        let project = Project::new(&talker(before)).with_file("root/a.txt", "granted");
        project.with_variable("TOKEN", "a-secret-value")
    };
    let edited = talker(&format!("description = 'Edited'\n{after}"));
    let (mut live, call) = edit_during_sleep(Front::Stdio, project, &edited, |live, ms| {
        let mut arguments = arguments.clone();
        arguments["ms"] = json!(ms);
        live.begin(&format!("TalkerService_T_{method}"), arguments)
    });
    live.finish(call)
}

fn http(urls: &[String]) -> String {
    format!("http = {}\n", json!(urls))
}

fn a_call_that_holds_a_removed_tcp_grant_is_ended(front: Front) {
    let mut latch = Latch::listen();
    let mut live = front.serve(&rogue(&latch.grant()));
    let running = live.hold(&mut latch);
    live.edit(&rogue(""));
    assert_has!(live.finish(running).error(), "grant");
    assert_has!(live.call(AWAIT, latch.arguments()).error(), "tcp = [");
}

fn a_call_that_holds_a_removed_http_grant_is_ended(front: Front) {
    let mut latch = Latch::listen();
    let mut live = front.serve(&rogue(&http(&[latch.url("")])));
    let (tool, arguments) = ("RogueService_R_ToAwaitBody", json!({ "url": latch.url("/a") }));
    let running = live.begin(tool, arguments.clone());
    latch.await_guest();
    live.edit(&rogue(&http(&[latch.url("/b")])));
    assert_has!(live.finish(running).error(), "grant");
    assert_has!(live.call(tool, arguments).error(), "http = [");
}

fn a_call_to_a_removed_upstream_fails_and_its_program_ends(front: Front) {
    let project = Project::new("");
    let mark = project.path("marked").display().to_string();
    let lines = upstream("R", "up", &toml::launched_mock(&[], json!({}), &[&mark]));
    let mut live = front.start(project.with_file("paddock.toml", rogue(&lines)));
    let hold = json!({ "upstream": "up", "tool": "hold", "bytes": 1 });
    let running = live.begin("RogueService_R_ToSendBytes", hold);
    live.process().await_log("holding x");
    live.edit(&rogue(""));
    assert_has!(live.finish(running).error(), "upstream `up`");
    eventually("its program has ended", || processes_mentioning(&mark) == 0);
}

#[test]
fn a_call_goes_on_when_its_http_grant_is_widened() {
    let mut latch = Latch::listen();
    let mut live = Front::Stdio.serve(&rogue(&http(&[latch.url("/a")])));
    let running = live.begin("RogueService_R_ToAwaitBody", json!({ "url": latch.url("/a") }));
    latch.await_guest();
    live.edit(&rogue(&http(&[latch.url("")])));
    latch.respond("finished");
    assert_eq!(live.finish(running).text(), "finished");
}

#[test]
fn a_call_goes_on_when_a_tcp_grant_that_it_never_used_is_removed() {
    let (mut latch, unused) = (Latch::listen(), ClosedPort::reserve());
    let both = format!("tcp = ['127.0.0.1:{}', '127.0.0.1:{}']", unused.port, latch.port);
    let mut live = Front::Stdio.serve(&rogue(&both));
    let running = live.hold(&mut latch);
    live.edit(&rogue(&latch.grant()));
    latch.release("finished");
    assert_eq!(live.finish(running).text(), "finished");
}

#[test]
fn a_running_call_reads_a_root_that_was_kept_and_not_one_that_was_removed() {
    for early in [false, true] {
        let read = json!({ "path": "/r/a.txt", "early": early });
        assert!(!act_after_edit(ROOT, "", "ToSleepThenRead", &read).succeeded());
    }
    let read = json!({ "path": "/r/a.txt", "early": true });
    assert_eq!(act_after_edit(ROOT, ROOT, "ToSleepThenRead", &read).text(), "granted");
}

#[test]
fn a_running_call_sends_nothing_under_a_removed_http_grant() {
    let server = Server::web(json!({}));
    let [kept, removed] = ["/kept", "/removed"].map(|it| server.url(it));
    let (before, after) =
        (http(&[kept.clone(), removed.clone()]), http(std::slice::from_ref(&kept)));
    let fetch = |url| act_after_edit(&before, &after, "ToSleepThenFetch", &json!({ "url": url }));
    fetch(&kept).success();
    assert_has!(fetch(&removed).error(), "/removed");
    assert_eq!(server.events(), ["GET /kept"]);
}

#[test]
fn a_running_call_sends_a_secret_that_was_kept_and_not_one_that_was_removed() {
    let server = Server::web(json!({}));
    let (url, reach) = (server.url(""), http(&[server.url("")]));
    let secret = format!("{reach}secrets.TOKEN = {{ env = 'TOKEN', send-to = ['{url}'] }}");
    let fetch = |after| act_after_edit(&secret, after, "ToSleepThenFetch", &json!({ "url": url }));
    assert_has!(fetch(&secret).text(), "authorization");
    assert_lacks!(fetch(&reach).text(), "authorization");
}

#[test]
fn a_running_call_reaches_only_the_tools_that_a_narrower_filter_leaves() {
    let server = Server::mock(json!({}));
    let before = upstream("T", "up", &server.upstream());
    let after = format!("{before}tools = ['describe']");
    let call = |tool| {
        act_after_edit(
            &before,
            &after,
            "ToSleepThenCall",
            &json!({ "upstream": "up", "tool": tool }),
        )
    };
    call("describe").success();
    assert_has!(call("release").error(), "release");
    assert_eq!(server.count("call release"), 0);
}

#[test]
fn a_clients_waiting_call_is_refused_once_its_method_is_removed() {
    let mut latch = Latch::listen();
    let service = rogue(&latch.grant());
    let config = |methods| format!("{service}[clients.ann]\nmethods = {methods}");
    let project = Project::new(&config("['R.*']"));
    let host = project.serve_http();
    let (ann, operator) = (project.client(&host, "ann"), &host.operator);
    let mut running = ann.begin_call(AWAIT, latch.arguments());
    latch.await_guest();
    let [mut removed, mut kept] = [COUNT, "R.ToRelease"].map(|it| ann.begin_call(it, json!({})));
    operator.await_calls(3);

    operator.reload_after(|| project.replace("paddock.toml", config("['R.ToRelease']"))).unwrap();
    ann.call(COUNT, json!({})).problem(404, "unknown");
    latch.release("finished");
    assert_eq!(running.response().output(), "finished");
    removed.response().problem(404, "unknown");
    kept.response().expect(200);
    assert_eq!(operator.ask(COUNT), "1");
}
