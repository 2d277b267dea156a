//! The store, as the operator and an agent use it.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use super::*;

const REVEALED: &str = "secrets.TOKEN = { reveal = true }";

#[track_caller]
fn stored(project: &Project) -> String {
    project.call("R.ToReveal", json!({ "name": "TOKEN" })).success()
}

#[test]
fn secrets_are_set_listed_and_removed_without_printing_a_value() {
    let project = rogue(REVEALED);
    for name in ["TOKEN", "ANOTHER"] {
        let outcome = store(&project, name, SECRET);
        assert_lacks!(outcome.success() + &outcome.stderr, CORE);
    }
    assert_eq!(project.run(&["secret", "list"]).success(), "ANOTHER\nTOKEN");
    project.run(&["secret", "remove", "ANOTHER"]).success();
    assert_eq!(project.run(&["secret", "list", "--json"]).json(), json!(["TOKEN"]));
    assert_has!(project.run(&["secret", "remove", "ANOTHER"]).failure(), "is not set");
    assert_eq!(stored(&project), SECRET);
}

#[test]
fn a_value_given_as_an_argument_is_refused_and_not_repeated() {
    let project = Project::new("");
    assert_lacks!(project.run(&["secret", "set", "TOKEN", SECRET]).misuse(), CORE);
}

#[test]
fn a_bad_name_or_value_stores_nothing() {
    let project = Project::new("");
    assert_has!(store(&project, "../up", SECRET).failure(), "name is 1 to 64");
    for value in [" \n", "a\0b", &"x".repeat(65_537)] {
        assert_has!(store(&project, "TOKEN", value).failure(), "value cannot be");
    }
    assert_eq!(project.run(&["secret", "list"]).success(), "");
    store(&project, "TOKEN", &"x".repeat(65_536)).success();
}

#[test]
fn the_store_is_for_its_owner_alone_whatever_the_umask() {
    let project = Project::new("").with_variable("PADDOCK", paths::binary());
    let script = r#"umask 0; exec "$PADDOCK" --config paddock.toml secret set TOKEN"#;
    Process::run(project.program("sh").args(["-c", script]), SECRET.as_bytes()).success();
    let data = project.path("home/data");
    let [file] = &files_under(&data)[..] else { panic!("the store is not one file") };
    for path in file.ancestors().take_while(|it| it.starts_with(&data)) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn the_prompt_does_not_echo() {
    let project = rogue(REVEALED).with_variable("PADDOCK", paths::binary());
    // `script` gives it a terminal.
    let mut script = project.program("script");
    let line = r#"tty > terminal; exec "$PADDOCK" --config paddock.toml secret set TOKEN"#;
    script.args(["-qfc", line, "screen"]);
    let terminal = Process::spawn(script.stdin(Stdio::piped()).stdout(Stdio::null()));
    let screen = || std::fs::read_to_string(project.path("screen")).unwrap_or_default();
    eventually("it prompts", || screen().contains("Value for TOKEN"));
    eventually("echo is off", || {
        let mut stty = project.program("stty");
        stty.args(["-a", "-F", project.read("terminal").trim()]);
        Process::run(&mut stty, b"").success().contains("-echo ")
    });
    let mut keyboard = terminal.take_stdin();
    writeln!(keyboard, "{SECRET}").unwrap();
    terminal.wait().success();
    assert_lacks!(screen(), CORE);
    assert_eq!(stored(&project), SECRET);
}

#[test]
fn each_config_id_has_a_store_of_its_own() {
    let project = Project::new("id = 'first'");
    store(&project, "TOKEN", SECRET).success();
    for (id, names) in [("first", "TOKEN"), ("second", "")] {
        project.write("moved/paddock.toml", format!("id = '{id}'"));
        let listed = project.run_bare(&["--config", "moved/paddock.toml", "secret", "list"]);
        assert_eq!(listed.success(), names);
    }
}

#[test]
fn an_agent_lists_and_adds_secrets_but_never_reads_or_replaces_one() {
    let secrets = binding("Secrets", "builtin:secrets", "secret-store = true");
    let project = Project::new(&(secrets + &binding("R", "rogue", REVEALED)));
    let mut client = project.serve();
    let mut add = |value| {
        client.call("UserSecretsService_ToStoreSecret", json!({ "name": "TOKEN", "value": value }))
    };
    assert_eq!(add(SECRET).text(), "Stored");
    let error = add("second sesame").error();
    assert_has!(error, "already set");
    let names = client.call("UserSecretsService_ToListSecrets", json!({})).data();
    assert_eq!(names, json!({ "names": ["TOKEN"] }));
    let tools = client.tool_names();
    assert_eq!(tools.iter().filter(|it| it.starts_with("UserSecrets")).count(), 2);
    assert_lacks!(error + &client.close() + &reports(&project), CORE);
    assert_eq!(stored(&project), SECRET);
}

#[test]
fn the_store_needs_its_own_grant_which_reveals_nothing_and_leads_nowhere_else() {
    let add = |project: &Project, name| {
        project.call("R.ToAddToStore", json!({ "name": name, "value": SECRET }))
    };
    let project = rogue("");
    assert_has!(add(&project, "TOKEN").failure(), "secret-store = true");
    assert_eq!(project.run(&["secret", "list"]).success(), "");

    let project = rogue("secret-store = true");
    add(&project, "TOKEN").success();
    assert_has!(add(&project, "../audit").failure(), "name is 1 to 64");
    assert_has!(project.call("R.ToReveal", json!({ "name": "TOKEN" })).failure(), "was denied");
}

#[test]
fn an_agent_cannot_choose_an_upstreams_url_or_arguments() {
    let config = binding("S", "builtin:secrets", "secret-store = true")
        + &bridge("Web", "", "url = { secret = 'WHERE' }\nbearer-token-secret = 'TOKEN'")
        + &bridge(
            "Local",
            "secrets.A = { store = 'HOW' }",
            "command = 'node'\nargs = [{ secret = 'A' }]",
        );
    let project = Project::new(&config);
    let store = |name| {
        project.call("S.ToStoreSecret", json!({ "name": name, "value": "chosen by the agent" }))
    };
    for name in ["WHERE", "where", "HOW"] {
        assert_has!(store(name).failure(), "only the operator can set it");
    }
    store("TOKEN").success();
}
