//! What an agent does by hand.

use super::*;

#[test]
fn an_agent_waits_replies_reacts_and_looks_back() {
    let telegram = Telegram::start();
    let project = telegram.project(ALLOWED);
    let host = project.serve_http();
    let mut events = host.operator.events();
    let agent = host.operator.mcp(OLD);
    let waiting = agent.begin("ChatService_Bot_ToWaitForMessages", json!({ "after": 0 }));
    telegram.await_idle();
    let id = telegram.say(-2, "Привет, 世界");

    let arrivals = HttpClient::finish(waiting).data();
    let message = &arrivals["messages"][0];
    assert_eq!((&message["text"], &message["chat"]), (&json!("Привет, 世界"), &json!("-2")));
    assert_eq!(message["sender"], json!({ "id": "7", "name": "Ada" }));
    assert_has!(events.receive(|it| it.to_string().contains("Привет")), "Bot", "message");

    let reply = json!({ "chat": message["chat"], "text": "<b>*Hi*", "reply_to": message["id"] });
    assert_eq!(data(&host, "ToSendMessage", reply), json!({ "ids": ["2"] }));
    let sent = &telegram.accepted("sendMessage")[0];
    assert_eq!((&sent["text"], sent.get("parse_mode")), (&json!("<b>*Hi*"), None));
    assert_eq!(sent["reply_parameters"]["message_id"], id);

    call(&host, "ToReact", json!({ "chat": -2, "message": id, "emoji": "❤\u{fe0f}" })).expect(200);
    call(&host, "ToReact", json!({ "chat": -2, "message": id })).expect(200);
    let reactions = telegram.accepted("setMessageReaction");
    assert_eq!(reactions[0]["reaction"], json!([{ "type": "emoji", "emoji": "\u{2764}" }]));
    assert_eq!(reactions[1]["reaction"], json!([]));

    let history = data(&host, "ToGetHistory", json!({ "chat": -2 }));
    assert_eq!(each(&history["messages"], "text"), ["Привет, 世界", "<b>*Hi*"]);
    let later =
        data(&host, "ToWaitForMessages", json!({ "after": arrivals["cursor"], "seconds": 0 }));
    assert_eq!(later, json!({ "messages": [], "cursor": 2, "missed": false }));
    let chats = json!([{ "id": "1" }, { "id": "-2", "kind": "group", "name": "The team" }]);
    assert_eq!(data(&host, "ToListChats", json!({}))["chats"], chats);
    assert_eq!(status(&host)["account"], "@a_bot");
}

#[test]
fn a_long_text_is_split_and_retry_after_is_waited_out() {
    let telegram = Telegram::start();
    let project = telegram.project(ALLOWED);
    telegram.say(1, "/start");
    telegram.spoil("sendMessage", |it| it["text"].to_string().contains('😀'), Fault::RetryAfter(1));
    let parts = ["я".repeat(4096), "😀".repeat(2048), "😀".into()];

    let arguments = json!({ "chat": 1, "text": parts.concat() });
    let sent = project.call("ChatService_Bot_ToSendMessage", arguments).json();
    assert_eq!(sent["ids"], json!(["2", "3", "4"]));
    assert_eq!(telegram.await_texts(1, 3), parts);
    telegram.await_faults();
    assert_eq!(telegram.impatient_requests(), 0);
}

#[test]
fn what_cannot_be_done_says_why() {
    let telegram = Telegram::start();
    let project = telegram.project(ALLOWED);
    let host = project.serve_http();
    telegram.say(1, "/start");
    let failure = |method: &str, arguments| {
        let response = call(&host, method, arguments);
        assert_ne!(response.status, 200, "{}", response.text());
        response.text()
    };
    let send =
        |chat: i64, text: &str| failure("ToSendMessage", json!({ "chat": chat, "text": text }));

    assert_has!(send(1, " \n"), "the text is empty");
    assert_has!(send(1, &"x".repeat(32_001)), "over 32000 characters");
    assert_has!(send(-2, "Hi"), "chat not found");
    let reaction = json!({ "chat": 1, "message": 1, "emoji": "🦀" });
    assert_has!(failure("ToReact", reaction), "REACTION_INVALID");
    assert_has!(failure("ToReact", json!({ "chat": 1, "message": "last" })), "not a Telegram id");
    assert_has!(failure("ToWaitForMessages", json!({ "after": 99 })), "there is no cursor 99");

    telegram.spoil("sendMessage", |it| it["text"] == "end", Fault::RetryAfter(3600));
    let error = send(1, &format!("{}\nend", "x".repeat(4095)));
    assert_has!(error, "only 1 of 2 parts were sent", "try again in 3600 s");
    assert_has!(send(1, "Hi"), "rate-limited");
    assert_eq!(telegram.impatient_requests(), 0);
}

#[test]
fn a_wait_ends_before_the_deadline() {
    let telegram = Telegram::start();
    let project = telegram.project("limits.timeout = '3s'");
    let arrivals = project.call("ChatService_Bot_ToWaitForMessages", json!({ "seconds": 3600 }));
    assert_eq!(arrivals.json(), json!({ "messages": [], "cursor": 0, "missed": false }));
}
