//! What a component declares decides nothing by itself.

use super::*;

fn store(project: &Project, name: &str) {
    Process::run(&mut project.command(&["secret", "set", name]), b"hunter2").success();
}

#[test]
fn a_name_that_looks_like_toml_stays_a_name() {
    let path = r#"/a", write = true }, { host = "/", guest = "/b"#;
    let project = asking(json!({ "needs": [need("root", path)] })).with_folder("docs");
    let mut terminal = Terminal::run(&project, &["add", COMPONENT, "--name", "A"]);
    terminal.answer("Which folder may it read?", "docs");
    terminal.wait().success();
    let roots = project.status("A")["grants"]["fs"].take();
    assert_eq!(each(&roots, "guest"), [path]);
    assert_eq!(roots[0]["write"], false);
}

#[test]
fn a_setting_that_looks_like_toml_stays_a_setting() {
    let key = "a\" = 1 }\nhttp = [\"https://*\"]\n#";
    let project =
        asking(json!({ "config_schema": { "properties": { key: {} }, "required": [key] } }));
    let mut terminal = Terminal::run(&project, &["add", COMPONENT, "--name", "A"]);
    terminal.answer("Its value:", "1");
    terminal.wait().success();
    assert_eq!(project.status("A")["grants"]["http"], json!([]));
}

#[test]
fn the_flags_that_it_suggests_can_be_pasted_into_a_shell() {
    let (path, key) = ("/a b; touch planted $(touch planted)", "x.y z 'q'");
    let schema = json!({ "properties": { key: { "const": "VALUE" } }, "required": [key] });
    let project = asking(json!({ "needs": [need("root", path)], "config_schema": schema }));
    let project = project.with_folder("FOLDER").with_variable("PADDOCK", paths::binary());
    let error = add(&project, &[]).misuse();
    let flags = error.split_once("Add:").unwrap().1.replace('\n', " ");
    let line = format!(r#""$PADDOCK" --config paddock.toml add {COMPONENT} --name A {flags}"#);
    Process::run(project.program("sh").args(["-c", &line]), b"").success();
    assert_eq!(each(&project.status("A")["grants"]["fs"], "guest"), [path]);
    assert!(!project.path("planted").exists());
}

#[test]
fn a_service_does_not_get_a_stored_secret_by_naming_it() {
    let neighbour = binding("Other", "./crm.wasm", "secrets.bank_token_2.reveal = true");
    let needs = [need("secret", "TOKEN")];
    let project = asking(json!({ "name": "BankService", "needs": needs }))
        .with_file("paddock.toml", neighbour);
    store(&project, "TOKEN");
    store(&project, "BANK_TOKEN");
    assert_has!(
        add(&project, &["--secret", "TOKEN=reveal"]).success(),
        r#"store = "BANK_TOKEN_3""#
    );
    assert_has!(project.call("Bank.ToAnswer", json!({})).failure(), "secret set BANK_TOKEN_3");

    let chosen = ["--name=Mine", "--secret=TOKEN=reveal", "--set=secrets.TOKEN.store=TOKEN"];
    add(&project, &chosen).success();
    project.call("Mine.ToAnswer", json!({})).success();
}

#[test]
fn yes_grants_no_root_secret_variable_or_upstream() {
    for kind in ["root", "secret", "env", "upstream"] {
        let project = asking(json!({ "needs": [need(kind, "HOME")] }));
        assert_has!(add(&project, &["--yes"]).misuse(), format!("--{kind} HOME="));
    }
}
