//! A signal to a host on HTTP.

use super::*;

#[track_caller]
fn signal_and_await_refusals(host: &HttpHost, signal: &str) {
    host.process.signal(signal);
    eventually("it takes no more connections", || Connection::tcp(host.address).is_err());
}

#[test]
fn a_signal_lets_running_and_waiting_calls_finish_before_the_stop_export() {
    for signal in ["INT", "TERM"] {
        let mut latch = Latch::listen();
        let project = Project::new(&rogue(&latch.grant()));
        let host = project.serve_http();
        let (events, mut running) = (host.operator.events(), hold(&host.operator, &mut latch));
        let waiting = [OLD, MODERN].map(|it| host.operator.mcp(it).begin(COUNT, json!({})));
        host.operator.await_calls(3);

        signal_and_await_refusals(&host, signal);
        latch.release("done");
        assert_eq!(running.response().output(), "done");
        for call in waiting {
            HttpClient::finish(call).success();
        }
        events.rest();
        host.process.wait().success();
        assert_has!(host.process.log(), "rogue stopping at count 2");
    }
}

#[test]
fn a_large_answer_is_sent_whole_before_the_host_exits() {
    const BYTES: usize = 8 << 20;
    let mut latch = Latch::listen();
    let project = Project::new(&rogue(&latch.grant()));
    let host = project.serve_http();
    let _running = hold(&host.operator, &mut latch);
    let mut large = host.operator.begin_call("R.ToReturnBytes", json!({ "bytes": BYTES }));
    host.operator.await_calls(2);
    signal_and_await_refusals(&host, "TERM");
    latch.release("");
    assert_eq!(large.response().output().len(), BYTES);
}

#[test]
fn a_call_that_never_ends_is_answered_with_an_error_and_does_not_keep_the_host() {
    let mut latch = Latch::listen();
    let project = Project::new(&rogue(&latch.grant()));
    let host = project.serve_http();
    let mut endless = hold(&host.operator, &mut latch);
    assert_has!(host.close(), "rogue stopping");
    assert_has!(endless.response().problem(503, "busy"), "stopping");
}
