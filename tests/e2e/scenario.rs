//! The built-in services at work together, in one host.

use crate::prelude::*;

/// The handler says that it has begun, and answers only once the test lets it.
const BOT: &str = r#"
config.chats = [1]
services = ["Shell.ToExec"]
[bindings.Bot.config.handler]
method = "Shell.ToExec"
arguments.command = "touch asked; until [ -e go ]; do sleep 0.05; done; tr a-z A-Z"
arguments.input = "{text}"
"#;

#[test]
fn a_cron_task_runs_a_command_and_a_chat_is_answered_while_a_client_searches_memory() {
    let builtin = |name, component, more| binding(name, &paths::builtin(component), more);
    let shell = "fs = [{ host = './notes', write = true }]\nprocess.programs = ['sh']";
    let bindings = [
        BOT.to_owned(),
        builtin("Shell", "shell", shell),
        builtin("Tasks", "task", "services = ['Shell.ToExec']"),
        builtin("Memory", "memory", "fs = [{ host = './notes', guest = '/memory', write = true }]"),
    ];
    let telegram = Telegram::start();
    let project = telegram.project(&bindings.concat()).with_folder("notes");
    let host = project.serve_http();
    let agent = host.operator.mcp(OLD);
    let search =
        |query: &str| agent.call("MemoryService_ToSearch", json!({ "query": query })).data();
    agent.call("MemoryService_ToStore", json!({ "content": "Releases go out on Tuesdays" })).data();

    telegram.say(1, "is it $(true) backed up?");
    eventually("the handler has begun", || project.path("notes/asked").exists());

    let command = "echo \"- Backup $$ is done\" >> backups.md";
    let task = json!({
        "name": "backup",
        "cron": "* * * * * *",
        "method": "Shell.ToExec",
        "arguments": { "command": command, "check": true },
    });
    agent.call("TaskService_ToCreate", task).data();
    eventually("memory finds what two runs wrote", || {
        assert_eq!(search("release")["results"][0]["text"], "Releases go out on Tuesdays");
        search("backup")["total"].as_u64() >= Some(2)
    });
    assert_eq!(search("backup")["results"][0]["file"], "backups.md");
    let runs = agent.call("TaskService_ToGetHistory", json!({ "name": "backup" })).data();
    assert_eq!(each(&runs["runs"], "outcome").last(), Some(&"succeeded"));

    assert_eq!(agent.call("ChatService_Bot_ToGetStatus", json!({})).data()["waiting"], 1);
    project.write("notes/go", "");
    let answer: Value = serde_json::from_str(&telegram.await_texts(1, 1)[0]).unwrap();
    assert_eq!(answer["stdout"], "IS IT $(TRUE) BACKED UP?");
    host.close();
}
