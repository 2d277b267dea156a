//! Without a terminal.

use std::fs;

use super::*;

#[test]
fn it_names_the_flags_that_are_lacking_and_changes_nothing() {
    let project = crm();
    let error = add(&project, &[]).misuse();
    assert_has!(error, "root /data, to write: Exports", "nothing was changed");
    let lacking = [
        "--root /data=FOLDER",
        "--http http://127.0.0.1:1/api",
        "--tcp 127.0.0.1:1",
        "--env TZ=VALUE",
        "--secret TOKEN=URL",
        "--upstream server=SERVER",
        "--set config.region=VALUE",
    ];
    assert!(error.ends_with(&format!("Add:\n  {}\n", lacking.join("\n  "))), "{error}");
    assert_eq!(project.read("paddock.toml"), "");
}

#[test]
fn flags_answer_everything_and_yes_grants_only_the_hosts_that_it_cannot_do_without() {
    let project = crm();
    let flags = [
        "--yes",
        "--root=/data=exports",
        "--root=/docs=docs",
        "--env=TZ=UTC",
        "--secret=TOKEN=http://127.0.0.1:1/api",
        "--secret=TOKEN=http://127.0.0.1:1/v2",
        "--upstream=server=node 'my server.mjs'",
        "--set=config.region=1.10",
        "--set=config.retries=3",
        "--set=limits.timeout=2m",
    ];
    let outcome = add(&project, &flags);
    let expected = r#"[bindings.Crm]
component = "./crm.wasm"
fs = [{ host = "./exports", guest = "/data", write = true }, { host = "./docs", guest = "/docs" }]
env = { TZ = "UTC" }
secrets = { TOKEN = { send-to = ["http://127.0.0.1:1/api", "http://127.0.0.1:1/v2"], store = "CRM_TOKEN" } }
config = { region = "1.10", retries = 3 }
limits = { timeout = "2m" }
http = ["http://127.0.0.1:1/api"]
tcp = ["127.0.0.1:1"]

[bindings.Crm.mcp.server]
command = "node"
args = ["my server.mjs"]"#;
    assert_eq!(outcome.success(), expected);
    assert_eq!(project.read("paddock.toml").trim(), expected);
    assert_has!(outcome.stderr, "paddock secret set CRM_TOKEN");
    assert!(project.path("exports").is_dir());
}

#[test]
fn what_the_user_wrote_stays_byte_for_byte() {
    let windows = "\u{feff}# Ours.\r\n[limits]  # Generous.\r\ntimeout   = '2m'\r\n\r\n# The end";
    for (config, line_end) in [(windows, "\r\n"), (&windows.replace('\r', ""), "\n")] {
        let project = asking(json!({})).with_file("paddock.toml", config);
        add(&project, &[]).success();
        let added =
            "\n\n[bindings.Mannequin]\ncomponent = \"./crm.wasm\"\n".replace('\n', line_end);
        assert_eq!(project.read("paddock.toml"), format!("{config}{added}"));
        assert_eq!(project.call("Mannequin.ToAnswer", json!({})).success(), "1.0");
    }
}

#[test]
fn it_keeps_trust_and_never_gives_it_to_anothers_config() {
    let project = asking(json!({}));
    assert_has!(project.run_bare(&["add", COMPONENT]).failure(), "not trusted");
    add(&project, &["--name", "A"]).success();
    assert_has!(project.run_bare(&["check"]).failure(), "not trusted");
    project.run_bare(&["trust"]).success();
    project.run_bare(&["add", COMPONENT, "--name", "B"]).success();
    assert_eq!(project.run_bare(&["call", "B.ToAnswer"]).success(), "1.0");
}

#[test]
fn it_starts_a_config_where_there_is_none() {
    let project = Project::new("");
    fs::remove_file(project.path("paddock.toml")).unwrap();
    project.run_bare(&["add", "builtin:wiki", "--root", "/wiki=notes"]).success();
    assert_has!(project.read("paddock.toml"), "id = ");
    let article = json!({ "name": "a", "content": "hay" }).to_string();
    project.run_bare(&["call", "WikiService_ToSaveArticle", &article]).success();
    assert_has!(project.read("notes/a.md"), "hay");
    let again = project.run_bare(&["add", "builtin:wiki", "--root=/wiki=notes", "--name=Again"]);
    assert_has!(again.failure(), "singleton");
}

#[test]
fn a_typed_path_is_relative_to_where_it_was_typed() {
    let project = asking(json!({})).with_file("team/paddock.toml", "").with_folder("docs");
    let run =
        |words: &[&str]| project.run_bare(&[&["--config", "team/paddock.toml"], words].concat());
    assert_has!(
        run(&["add", COMPONENT, "--root", "/docs=docs"]).success(),
        project.path("docs").display()
    );
    assert_eq!(run(&["call", "Mannequin.ToAnswer"]).success(), "1.0");
}

#[test]
fn a_plain_component_is_named_after_its_file() {
    let project = Project::new("").with_file("odd-jobs.wasm", wasm::guest("plain"));
    assert_has!(project.run(&["add", "odd-jobs.wasm"]).success(), "[bindings.OddJobs]");
    assert_has!(project.run(&["tools"]).success(), "OddJobs_");
}

#[test]
fn a_binding_that_would_not_work_is_not_added() {
    let schema = json!({ "properties": { "retries": { "type": "integer" } } });
    let config = binding("Taken", "./crm.wasm", "");
    let project = asking(json!({ "config_schema": schema })).with_file("paddock.toml", &config);
    for (flag, reason) in [
        ("--name=taken", "already is a binding"),
        ("--name=a b", "cannot name a binding"),
        ("--set=config.retries=many", "retries"),
        ("--set=lifetme=call", "did you mean `lifetime`"),
        ("--set=component=other.wasm", "`component`"),
        ("--set=secrets.TOKEN=hunter2", "TOKEN"),
        ("--secret=TOKEN=hunter2", "TOKEN"),
        ("--http=example.test", "http"),
        ("--root=/all=.", "Paddock's"),
        ("--upstream=server=", "URL or a command line"),
    ] {
        let outcome = add(&project, &[flag]);
        assert_ne!(outcome.code, Some(0), "{flag}");
        assert_has!(outcome.stderr.split_once("error: ").unwrap().1, reason);
        assert_lacks!(outcome.stderr, "hunter2");
        assert_eq!(project.read("paddock.toml"), config);
    }
}
