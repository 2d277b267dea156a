//! A host that is stopped, or killed at each point that matters. Dropping one is `kill -9`.

use super::*;

#[test]
fn history_and_cursors_outlast_a_stop_and_what_came_meanwhile_is_answered() {
    let telegram = Telegram::start();
    let project = telegram.project(&echoing(""));
    let host = project.serve_http();
    telegram.say(1, "before");
    eventually("the answer is in the history", || status(&host)["cursor"] == 2);
    telegram.await_idle();
    assert_lacks!(host.close(), "cannot receive");

    telegram.say(1, "meanwhile");
    let host = project.serve_http();
    assert_eq!(telegram.await_texts(1, 2), ["before", "meanwhile"]);
    let arrivals = data(&host, "ToWaitForMessages", json!({ "after": 2 }));
    assert_eq!(each(&arrivals["messages"], "text"), ["meanwhile"]);
}

#[test]
fn a_message_is_stored_before_it_is_confirmed_and_is_stored_once() {
    for fault in [Fault::LoseRequest, Fault::LoseResponse] {
        let telegram = Telegram::start();
        let project = telegram.project(ALLOWED);
        telegram.spoil("getUpdates", |it| it["offset"].is_number(), fault);
        telegram.say(1, "first");
        let host = project.serve_http();
        telegram.await_faults();
        drop(host);

        let history = project.call("ChatService_Bot_ToGetHistory", json!({ "chat": 1 })).json();
        assert_eq!(each(&history["messages"], "text"), ["first"]);
        telegram.say(1, "second");
        let host = project.serve_http();
        telegram.await_idle();
        assert_eq!(heard(&host, 1), ["first", "second"]);
    }
}

#[test]
fn a_handler_that_was_killed_is_asked_again_before_the_next_message() {
    let (telegram, mut latch) = (Telegram::start(), Latch::listen());
    let arguments = format!("arguments = {{ host = '127.0.0.1', port = {} }}", latch.port);
    let project = telegram.project(&probing("ToConnect", &arguments, &latch.grant()));
    let asked = [telegram.say(1, "first"), telegram.say(1, "second")];
    let host = project.serve_http();
    latch.await_guest();
    drop(host);

    let _host = project.serve_http();
    for answer in ["one", "two"] {
        latch.await_guest();
        latch.release(answer);
    }
    assert_eq!(telegram.await_texts(1, 2), ["one", "two"]);
    let sent = telegram.accepted("sendMessage");
    assert_eq!([0, 1].map(|it| sent[it]["reply_parameters"]["message_id"].clone()), asked);
}

#[test]
fn only_the_part_that_was_under_way_can_be_sent_twice() {
    let [a, b, c] = ["a", "b", "c"].map(|it| it.repeat(4096));
    let cases =
        [(Fault::LoseRequest, vec![&*a, &b, &c]), (Fault::LoseResponse, vec![&a, &b, &b, &c])];
    for (fault, expected) in cases {
        let telegram = Telegram::start();
        let handler = "arguments.path = '/notes/{text}'";
        let lines = probing("ToReadFile", handler, "fs = [{ host = './notes', guest = '/notes' }]");
        let project = telegram.project(&lines).with_file("notes/long", format!("{a}{b}{c}"));
        telegram.spoil("sendMessage", |it| it["text"].to_string().contains('b'), fault);
        telegram.say(1, "long");
        let host = project.serve_http();
        eventually("all but the rest is sent", || {
            telegram.accepted("sendMessage").len() == expected.len() - 2
        });
        telegram.await_faults();
        drop(host);

        project.write("notes/long", "The handler was asked again");
        let _host = project.serve_http();
        assert_eq!(telegram.await_texts(1, expected.len()), expected);
    }
}

#[test]
fn two_hosts_of_one_config_are_one_bot() {
    let telegram = Telegram::start();
    let project = telegram.project(&echoing(""));
    let (first, second) = (project.serve(), project.serve());
    let texts = ["0", "1", "2", "3", "4", "5"];
    for (index, text) in texts.into_iter().enumerate() {
        telegram.say(1, text);
        telegram.await_texts(1, index + 1);
    }
    telegram.await_idle();
    assert_eq!(telegram.await_texts(1, 6), texts);
    assert_lacks!(first.close() + &second.close(), "Conflict");
}
