//! The token, and who is allowed.

use super::*;

#[test]
fn by_default_nobody_is_heard_or_written_to_and_the_operator_can_find_an_id() {
    let telegram = Telegram::start();
    let project = telegram.project(&echoing("").replace(ALLOWED, ""));
    let host = project.serve_http();
    telegram.say(1, "a stranger's words");
    telegram.await_idle();

    let strangers = project.call("ChatService#Bot.ListStrangers", json!({})).json();
    assert_eq!(each(&strangers["strangers"], "id"), ["1"]);
    assert_eq!(each(&strangers["strangers"], "username"), ["ada"]);
    assert_lacks!(host.operator.mcp(OLD).tool_names().join(" "), "Strangers");
    for (method, arguments) in [
        ("ToSendMessage", json!({ "chat": 1, "text": "Hello" })),
        ("ToReact", json!({ "chat": 1, "message": 1, "emoji": "👍" })),
        ("ToGetHistory", json!({ "chat": 1 })),
        ("ToWaitForMessages", json!({ "chat": 1 })),
    ] {
        assert_has!(call(&host, method, arguments).text(), "chat 1 is not allowed", "config.chats");
    }
    assert!(telegram.accepted("sendMessage").is_empty());
    assert!(telegram.accepted("setMessageReaction").is_empty());

    let log = host.process.await_log("ignoring chat 1");
    assert_lacks!(log, "a stranger's words", Telegram::TOKEN);
    let mut files = project.files("home");
    files.retain(|path, _| !path.starts_with("home/cache"));
    let stored: String = files.values().map(|it| String::from_utf8_lossy(it)).collect();
    assert!(stored.contains(r#""username":"ada""#), "the store is among these files");
    assert!(!stored.contains("a stranger's words") && !stored.contains(Telegram::TOKEN));
}

#[test]
fn a_chat_is_answered_as_soon_as_the_config_allows_it() {
    let telegram = Telegram::start();
    let project = telegram.project(&echoing(""));
    let host = project.serve_http();
    telegram.say(3, "too early");
    telegram.await_idle();

    project.write("paddock.toml", project.read("paddock.toml").replace("[1, -2]", "[3]"));
    eventually("the config is reloaded", || {
        each(&data(&host, "ToListChats", json!({}))["chats"], "id") == ["3"]
    });
    telegram.say(1, "too late");
    telegram.say(3, "in time");
    assert_eq!(telegram.await_texts(3, 1), ["in time"]);
    eventually("the chat that left is a stranger", || status(&host)["strangers"] == 1);
    assert!(telegram.await_texts(1, 0).is_empty());
}

#[test]
fn the_guest_does_not_see_the_token_even_in_a_message() {
    let telegram = Telegram::start();
    let project = telegram.project(ALLOWED);
    let host = project.serve_http();
    telegram.say(1, &format!("is it {}?", Telegram::TOKEN));
    telegram.await_idle();
    assert_eq!(heard(&host, 1), ["is it [redacted]?"]);
}

#[test]
fn the_manuals_add_command_makes_a_bot_that_works() {
    const MANUAL: &str = include_str!("../../../docs/services/chat.md");
    let telegram = Telegram::start();
    let (_, rest) = MANUAL.split_once("```sh\npaddock ").unwrap();
    let command = (rest.split_once("```").unwrap().0)
        .replace("https://api.telegram.org", &telegram.url)
        .replace("builtin:chat", &paths::builtin("chat"));
    let url = format!("config.url={}", telegram.url);
    let mut words: Vec<_> = command.split_whitespace().filter(|it| *it != "\\").collect();
    words.extend(["--set", &url, "--set", "config.chats=[1]"]);

    let project = Project::new("");
    project.run(&words).success();
    let mut store = project.command(&["secret", "set", "BOT_TOKEN"]);
    Process::run(&mut store, Telegram::TOKEN.as_bytes()).success();
    telegram.say(1, "Hello");
    project.call("Bot.ToSendMessage", json!({ "chat": 1, "text": "Hi" })).success();
    assert_eq!(telegram.await_texts(1, 1), ["Hi"]);
}

#[test]
fn a_wrong_or_misplaced_token_is_explained() {
    let telegram = Telegram::start();
    let project = telegram.project(ALLOWED).with_variable("BOT_TOKEN", "4242:another-token");
    await_problem(&project.serve_http(), "token is wrong");

    let config = project.read("paddock.toml");
    project.write("paddock.toml", config.replace(", path-prefix = '/bot'", ""));
    let outcome = project.call("ChatService_Bot_ToSendMessage", json!({ "chat": 1, "text": "Hi" }));
    assert_has!(outcome.failure(), "404", "path-prefix = \"/bot\"");
}

#[test]
fn a_second_program_with_the_token_is_reported_and_outlasted() {
    let telegram = Telegram::start();
    let project = telegram.project(&echoing(""));
    let host = project.serve_http();
    telegram.await_idle();
    telegram.poll_as_rival();
    assert_has!(host.process.await_log("a bot of its own"), "409: Conflict");
    telegram.say(1, "still there?");
    assert_eq!(telegram.await_texts(1, 1), ["still there?"]);
    assert_eq!(status(&host)["problem"], Value::Null);
}

#[test]
fn a_group_that_becomes_a_supergroup_is_followed_under_its_old_id() {
    for is_announced in [true, false] {
        let telegram = Telegram::start();
        let project = telegram.project(&echoing(""));
        let host = project.serve_http();
        telegram.migrate(-2, -1002, is_announced);
        if !is_announced {
            data(&host, "ToSendMessage", json!({ "chat": -2, "text": "Anyone?" }));
        }
        telegram.say(-1002, "moved in");
        let texts = telegram.await_texts(-1002, if is_announced { 1 } else { 2 });
        assert_eq!(texts.last().unwrap(), "moved in");
        assert_eq!(heard(&host, -2), ["moved in"]);
    }
}
