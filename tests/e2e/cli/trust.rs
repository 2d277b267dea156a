//! Finding a config, trusting it, and `init`.

use std::fs;

use crate::prelude::*;

fn without_a_config() -> Project {
    let project = Project::new("");
    fs::remove_file(project.path("paddock.toml")).unwrap();
    project
}

#[test]
fn a_config_that_was_found_starts_nothing_until_it_is_trusted() {
    let server = Server::mock(json!({}));
    let project = Project::new(&bridge("M", "", &server.upstream()));
    for command in [&["serve"][..], &["tools"], &["status"], &["check"], &["call", "M.ToPing"]] {
        assert_has!(project.run_bare(command).failure(), "not trusted", "`paddock trust`");
    }
    assert!(server.events().is_empty());
    project.run_bare(&["trust"]).success();
    assert_eq!(project.run_bare(&["call", "M.ToPing"]).success(), "pong");
}

#[test]
fn an_edit_ends_the_trust() {
    let project = Project::new("");
    project.run_bare(&["trust"]).success();
    project.write("paddock.toml", binding("E", "echo", ""));
    assert_has!(project.run_bare(&["check"]).failure(), "has changed");
}

#[test]
fn trust_does_not_pass_to_a_copy_with_the_same_id() {
    let project = Project::new("id = 'same'").with_file("clone/paddock.toml", "id = 'same'");
    project.run_bare(&["trust"]).success();
    let mut check = project.program(paths::binary());
    check.arg("check").current_dir(project.path("clone"));
    assert_has!(Process::run(&mut check, b"").failure(), "not trusted");
}

#[test]
fn the_users_config_is_used_where_the_folder_has_none() {
    let project = without_a_config();
    assert_has!(
        project.run_bare(&["tools"]).failure(),
        "there is no paddock.toml",
        "`paddock init`"
    );
    project.write("home/paddock.toml", binding("E", "echo", ""));
    project.run_bare(&["trust"]).success();
    assert_has!(project.run_bare(&["tools"]).success(), "EchoService_E_ToEcho");
}

#[test]
fn without_paddock_home_its_files_go_to_the_users_folders() {
    let project = Project::cold("").with_variable("PADDOCK_HOME", "");
    project.run_bare(&["trust"]).success();
    project.run_bare(&["check"]).success();
    assert!(project.path("user/.local/share/paddock").is_dir() && !project.path("home").exists());
}

#[test]
fn init_writes_a_trusted_config_that_works_and_the_snippet_for_a_client() {
    let project = without_a_config();
    let snippet = project.run_bare(&["init"]).json();
    let arguments = json!(["--config", project.path("paddock.toml"), "serve"]);
    let env = json!({ "PADDOCK_HOME": project.path("home") });
    let server = json!({ "command": paths::binary(), "args": arguments, "env": env });
    assert_eq!(snippet, json!({ "mcpServers": { "paddock": server } }));

    let article = json!({ "name": "first", "content": "Hello" }).to_string();
    project.run_bare(&["call", "WikiService_ToSaveArticle", &article]).success();
    assert_eq!(project.read("notes/first.md"), "Hello");
}

#[test]
fn init_neither_overwrites_nor_trusts_an_existing_config() {
    let project = Project::new("# mine");
    assert_has!(project.run_bare(&["init"]).failure(), "already exists");
    assert_eq!(project.read("paddock.toml"), "# mine");
    assert_has!(project.run_bare(&["check"]).failure(), "not trusted");
}
