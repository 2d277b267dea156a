//! On a terminal.

use super::*;

#[test]
fn it_shows_what_is_needed_and_then_asks_for_each() {
    let project = crm();
    let mut terminal = Terminal::run(&project, &["add", COMPONENT]);
    terminal.await_text("secret TOKEN: Its secret");
    terminal.answer("Name the binding: [Crm]", "Sales");
    terminal.answer("Which folder may it read and write?", "exports");
    terminal.answer("Allow it?", "y");
    terminal.answer("Allow it?", "n");
    terminal.answer("not kept secret", "UTC");
    terminal.answer("The URL prefix to send it to", "reveal");
    terminal.answer("URL or command line", "http://127.0.0.1:1/mcp");
    terminal.answer("Allow it?", "");
    terminal.answer("Where the data lives.", "");
    terminal.await_text("Its value:");
    terminal.answer("Its value:", "eu");
    terminal.answer("[default]", "3");
    terminal.answer_unseen("secret SALES_TOKEN", "hunter2");
    assert_lacks!(terminal.wait().success(), "hunter2", "warning");

    let expected = r#"
[bindings.Sales]
component = "./crm.wasm"
fs = [{ host = "./exports", guest = "/data", write = true }]
http = ["http://127.0.0.1:1/api"]
env = { TZ = "UTC" }
secrets = { TOKEN = { reveal = true, store = "SALES_TOKEN" } }
config = { region = "eu", retries = 3 }

[bindings.Sales.mcp.server]
url = "http://127.0.0.1:1/mcp"
"#;
    assert_eq!(project.read("paddock.toml").trim(), expected.trim());
    assert_eq!(project.run(&["secret", "list"]).success(), "SALES_TOKEN");
    assert_eq!(project.call("Sales.ToAnswer", json!({})).success(), "1.0");
}

#[test]
fn pressing_enter_grants_nothing() {
    let kinds =
        [("root", "/a"), ("http", "http://127.0.0.1:1"), ("secret", "A"), ("upstream", "a")];
    let project = asking(json!({ "needs": kinds.map(|(kind, name)| need(kind, name)) }));
    let mut terminal = Terminal::run(&project, &["add", COMPONENT, "--name", "A"]);
    for default in ["[none]", "[y/N]", "[none]", "[none]"] {
        terminal.answer(default, "");
    }
    assert_has!(terminal.wait().success(), "warning", "needs the root `/a`");
    assert_eq!(project.read("paddock.toml").trim(), "[bindings.A]\ncomponent = \"./crm.wasm\"");
}

#[test]
fn giving_up_changes_nothing() {
    for key in ["\x03", "\x04"] {
        let project = crm();
        let mut terminal = Terminal::run(&project, &["add", COMPONENT, "--name", "A"]);
        terminal.answer("Which folder", "exports");
        terminal.await_text("Allow it?");
        terminal.press(key);
        assert_ne!(terminal.wait().code, Some(0));
        assert_eq!(project.read("paddock.toml"), "");
        assert!(!project.path("exports").exists());
    }
}

#[test]
fn an_edit_that_was_made_meanwhile_is_not_lost_and_nothing_is_pinned() {
    let registry = Registry::start();
    let (project, reference) = (registry.project(""), registry.publish("a", &mannequin(json!({}))));
    let mut terminal = Terminal::run(&project, &["add", &reference]);
    terminal.await_text("Name the binding");
    project.write("paddock.toml", "# Mine.\n");
    terminal.press("\n");
    assert_has!(terminal.wait().stdout, "changed meanwhile");
    assert_eq!(project.read("paddock.toml"), "# Mine.\n");
    assert!(!project.path("paddock.lock").exists());
}
