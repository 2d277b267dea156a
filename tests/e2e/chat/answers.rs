//! Messages that a granted tool answers.

use super::*;

#[test]
fn each_chat_is_answered_in_order_through_outages_and_rate_limits() {
    let telegram = Telegram::start();
    telegram.spoil("getUpdates", |_| true, Fault::RetryAfter(1));
    telegram.spoil("sendMessage", |it| it["text"] == "1", Fault::BadGateway);
    telegram.spoil("sendMessage", |it| it["text"] == "3", Fault::RetryAfter(1));
    let texts = ["0", "1", "2", "3", "4"];
    for text in texts {
        telegram.say(1, text);
        telegram.say(-2, text);
    }
    let project = telegram.project(&echoing(""));
    let host = project.serve_http();

    assert_eq!(telegram.await_texts(1, 5), texts);
    assert_eq!(telegram.await_texts(-2, 5), texts);
    telegram.await_faults();
    assert_eq!(telegram.impatient_requests(), 0);
    assert_eq!(telegram.accepted("sendMessage")[0]["reply_parameters"]["message_id"], 1);
    eventually("none is waiting", || status(&host)["waiting"] == 0);
}

#[test]
fn a_failing_handler_costs_one_message_and_the_chat_is_not_told_why() {
    let telegram = Telegram::start();
    let handler = "arguments.path = '/notes/{text}', attempts = 2, apology = 'No luck'";
    let lines = probing("ToReadFile", handler, "fs = [{ host = './notes', guest = '/notes' }]");
    let project = telegram.project(&lines).with_file("notes/lunch", "At noon");
    let host = project.serve_http();
    let mut events = host.operator.events();
    telegram.say(1, "dinner");
    telegram.say(1, "lunch");

    assert_eq!(telegram.await_texts(1, 2), ["No luck", "At noon"]);
    assert_has!(status(&host)["unanswered"]["reason"], "Agent.ToReadFile", "No such file");
    assert_has!(events.receive(|it| it.to_string().contains("unanswered")), "Agent.ToReadFile");
}

#[test]
fn a_handler_that_hangs_or_is_not_granted_is_given_up_on() {
    let lines = probing("ToSleep", &format!("arguments.ms = {HOUR_MS}, attempts = 1"), "");
    let hanging = format!("limits.timeout = '4s'\n{lines}");
    for (lines, reason) in
        [(hanging, "Agent.ToSleep"), (lines.replace("'Agent.*'", ""), "services")]
    {
        let telegram = Telegram::start();
        let project = telegram.project(&lines);
        let host = project.serve_http();
        telegram.say(1, "Hello?");
        assert_eq!(telegram.await_texts(1, 1), ["Sorry, I could not answer that."]);
        assert_has!(status(&host)["unanswered"]["reason"], reason);
    }
}

#[test]
fn someone_who_blocked_the_bot_holds_up_nobody() {
    let telegram = Telegram::start();
    let project = telegram.project(&echoing(""));
    telegram.say(1, "Goodbye");
    telegram.block_bot(1);
    telegram.say(-2, "Hello");
    let host = project.serve_http();
    assert_eq!(telegram.await_texts(-2, 1), ["Hello"]);
    eventually("none is waiting", || status(&host)["waiting"] == 0);
    assert_has!(status(&host)["unanswered"]["reason"], "blocked");
}

#[test]
fn a_full_quota_costs_old_history_and_no_answer() {
    let telegram = Telegram::start();
    let project = telegram.project(&echoing("limits.store = '64KiB'"));
    let texts: Vec<_> = (0..20).map(|it| format!("{it:04000}")).collect();
    texts.iter().for_each(|text| _ = telegram.say(1, text));
    let host = project.serve_http();
    assert_eq!(telegram.await_texts(1, texts.len()), texts);
    let all = data(&host, "ToWaitForMessages", json!({ "after": 0, "seconds": 0 }));
    assert_eq!(all["missed"], true);
}
