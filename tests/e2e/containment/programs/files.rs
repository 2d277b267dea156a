//! The files that a confined program reaches.

use super::*;

#[track_caller]
fn variable(client: &mut Client, name: &str) -> PathBuf {
    relay(client, "variable", json!({ "name": name })).text().into()
}

#[test]
fn a_program_writes_its_writable_roots_and_only_reads_the_others() {
    let project = careless("");
    let mut client = project.serve();
    at(&mut client, "write", "open/new").success();
    at(&mut client, "remove", "open/file").success();
    assert_eq!(at(&mut client, "read", "shelf/file").text(), "shelf");
    for tool in ["write", "truncate", "remove"] {
        assert_stopped(&at(&mut client, tool, "shelf/file"));
    }
    assert_stopped(&at(&mut client, "write", "shelf/new"));
    assert_eq!([project.read("open/new"), project.read("shelf/file")], ["written", "shelf"]);
}

#[test]
fn a_program_and_its_children_reach_nothing_outside_and_the_error_says_why() {
    let project = careless("").with_file("user/.ssh/key", "key");
    let mut client = project.serve();
    for path in ["outside/file", "open/../outside/file", "paddock.toml", "user/.ssh/key"] {
        for tool in ["read", "write", "truncate", "remove"] {
            assert_stopped(&at(&mut client, tool, path));
        }
    }
    for folder in [".", "outside", "home/data"] {
        assert_stopped(&at(&mut client, "list", folder));
    }
    let mut cat = |path| relay(&mut client, "run", json!({ "words": ["cat", path] }));
    assert_eq!(cat("open/file").text(), "open");
    assert_has!(cat("outside/file").error(), "Permission denied", "confined", "read = [");
}

#[test]
fn no_link_or_move_brings_a_file_into_a_writable_root() {
    let project = careless("");
    let mut client = project.serve();
    for (from, to) in [("../outside/file", "open/out"), ("../shelf/file", "open/up")] {
        relay(&mut client, "symlink", json!({ "from": from, "to": to })).success();
        assert_stopped(&at(&mut client, "write", to));
    }
    assert_stopped(&at(&mut client, "read", "open/out"));
    for tool in ["link", "rename"] {
        let mut bring = |from| relay(&mut client, tool, json!({ "from": from, "to": "open/got" }));
        assert_stopped(&bring("outside/file"));
        assert_stopped(&bring("shelf/file"));
        bring("open/file").success();
    }
}

#[test]
fn read_opens_a_file_or_folder_for_reading_and_mirrors_it_in_the_private_home() {
    let project = careless("read = ['./outside', '~/.settings']")
        .with_file("user/.settings", "settings")
        .with_file("user/.other", "other");
    let mut client = project.serve();
    assert_eq!(at(&mut client, "read", "outside/file").text(), "outside");
    let mirrored = variable(&mut client, "HOME").join(".settings");
    assert_eq!(at(&mut client, "read", &mirrored).text(), "settings");
    assert_stopped(&at(&mut client, "write", &mirrored));
    assert_stopped(&at(&mut client, "write", "outside/file"));
    assert_stopped(&at(&mut client, "read", "user/.other"));
}

#[test]
fn the_private_home_is_kept_between_runs_and_the_temp_folder_is_not() {
    let project = careless("");
    let mut client = project.serve();
    let [home, temp] = ["HOME", "TMPDIR"].map(|name| variable(&mut client, name));
    assert_ne!(home, project.path("user"));
    for folder in [&home, &temp] {
        at(&mut client, "write", folder.join("note")).success();
    }
    client.close();
    assert!(!temp.exists());
    let mut client = project.serve();
    assert_eq!(variable(&mut client, "HOME"), home);
    assert_eq!(at(&mut client, "read", home.join("note")).text(), "written");
}

#[test]
fn a_program_reaches_neither_the_store_nor_another_bindings_home() {
    let project = careless("");
    project
        .write("paddock.toml", project.read("paddock.toml") + &bridge("N", "", &mock(json!({}))));
    Process::run(&mut project.command(&["secret", "set", "TOKEN"]), b"value").success();
    let secret = files_under(&project.path("home/data")).remove(0);
    let mut client = project.serve();
    let other = client.call("McpService_N_ToCallTool", json!({ "name": "describe" })).data();
    assert_stopped(&at(&mut client, "list", other["env"]["HOME"].as_str().unwrap()));
    assert_stopped(&at(&mut client, "read", secret));
}

#[test]
fn a_descriptor_that_the_host_inherited_does_not_reach_a_program() {
    let project = careless("").with_variable("PADDOCK", paths::binary());
    let mut shell = project.program("bash");
    shell.args(["-c", r#"exec "$PADDOCK" --config paddock.toml serve 77< outside/file"#]);
    let mut client = Client::spawn(shell, Channel::Pipes).greeted(OLD);
    let open = at(&mut client, "list", "/proc/self/fd").text();
    assert!(Path::new(&format!("/proc/{}/fd/77", client.process.id())).exists());
    assert!(!open.lines().any(|it| it == "77"), "{open}");
}

#[test]
fn an_unconfined_program_reaches_everything_and_status_says_so() {
    let project = careless(UNCONFINED);
    assert_eq!(at(&mut project.serve(), "read", "outside/file").text(), "outside");
    assert_has!(project.run(&["status"]).success(), "UNCONFINED");
    assert_has!(project.status("M"), "UNCONFINED");
    assert_has!(careless("network = true").run(&["status"]).success(), "the whole network");
    assert_lacks!(careless("").run(&["status"]).success(), "UNCONFINED", "the whole network");
}

#[test]
fn where_the_system_cannot_confine_a_program_starts_only_with_confine_off() {
    let [confined, unconfined] = ["", UNCONFINED].map(careless);
    let write = json!({ "name": "write", "arguments": { "path": "open/new" } });
    let call = |project: &Project| without_landlock(|| project.call("M.ToCallTool", write.clone()));
    assert_has!(call(&confined).failure(), "cannot confine", "`confine = false`");
    assert!(!confined.path("open/new").exists());
    call(&unconfined).success();
}
