//! Published servers and launchers, confined with an ordinary config.

use std::os::unix::fs::PermissionsExt;

use super::*;

#[track_caller]
fn run(project: &Project, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> String {
    Process::run(project.program(program).args(arguments.split(' ')), b"").success()
}

#[test]
fn the_filesystem_server_is_held_to_the_roots_when_told_to_serve_their_parent() {
    // It would take the roots that the host offers in place of its argument, and check for itself.
    let script = paths::reference_server("filesystem");
    let deaf = r#"sed -u 's/"roots":{[^}]*}/"experimental":{}/' | node "$0" ."#;
    let project = furnished(&toml::program(&["sh", "-c", deaf, script.to_str().unwrap()]));
    let mut client = project.serve();
    let mut call = |tool, path| {
        relay(&mut client, tool, json!({ "path": project.path(path), "content": "new" }))
    };
    assert_eq!(call("read_text_file", "shelf/file").text(), "shelf");
    call("write_file", "open/file").success();
    assert_stopped(&call("read_text_file", "outside/file"));
    assert_stopped(&call("write_file", "shelf/file"));
    assert_stopped(&call("write_file", "paddock.toml"));
    assert_eq!(project.read("open/file"), "new");
}

#[test]
fn the_git_server_commits_in_a_writable_root_reads_another_and_sees_no_third() {
    let command = toml::program(&[paths::python_tool("mcp-server-git").to_str().unwrap()]);
    let project = furnished(&(command + "read = ['~/.gitconfig']"))
        .with_file("user/.gitconfig", "[user]\nname = Ali Baba\nemail = ali@example.com\n");
    for folder in ["open", "shelf", "outside"] {
        run(&project, "git", &format!("init --quiet {folder}"));
    }
    let mut client = project.serve();
    let mut git = |tool, folder| {
        let path = project.path(folder);
        relay(
            &mut client,
            tool,
            json!({ "repo_path": path, "files": ["file"], "message": "Begin" }),
        )
    };
    git("git_add", "open").success();
    git("git_commit", "open").success();
    assert_eq!(run(&project, "git", "-C open log --format=%an:%s"), "Ali Baba:Begin");
    assert_has!(git("git_status", "shelf").text(), "file");
    assert_has!(git("git_add", "shelf").error(), "index.lock");
    assert_lacks!(git("git_status", "outside").error(), "Untracked");
}

#[test]
fn npx_installs_a_package_in_the_private_home_and_runs_it() {
    let words = ["npx", "--offline", "--yes", "--package=./server.tgz", "server", "{}"];
    let main = paths::node("careless.mjs");
    let lines = format!("network = true\nread = ['./server.tgz', {:?}]", paths::node(""));
    let project = furnished(&(toml::program(&words) + &lines))
        .with_file("package/package.json", r#"{"name":"server","version":"1.0.0","bin":"bin.mjs"}"#)
        .with_file("package/bin.mjs", format!("#!/usr/bin/env node\nimport {main:?};\n"));
    run(&project, "tar", "czf server.tgz package");
    assert_works_confined(&project);
}

#[test]
fn uvx_installs_a_package_in_the_private_home_and_runs_it() {
    const WHEEL: &str = "server-1-py3-none-any.whl";
    const SCRIPT: &str = "server-1.data/scripts/server";
    let (uvx, wheel) = (paths::python_tool("uvx"), format!("./{WHEEL}"));
    let words = [uvx.to_str().unwrap(), "--offline", "--from", &wheel, "server"];
    let lines = format!("network = true\nread = ['{wheel}', {:?}]", paths::node(""));
    let project = furnished(&(toml::program(&words) + &lines))
        .with_file(
            "server-1.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: server\nVersion: 1\n",
        )
        .with_file("server-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        .with_file("server-1.dist-info/RECORD", "")
        .with_file(
            SCRIPT,
            format!("#!/bin/sh\nexec node {:?} {{}}\n", paths::node("careless.mjs")),
        );
    std::fs::set_permissions(project.path(SCRIPT), PermissionsExt::from_mode(0o755)).unwrap();
    let zip = format!("-m zipfile -c {WHEEL} server-1.dist-info server-1.data");
    run(&project, paths::python_tool("python"), &zip);
    assert_works_confined(&project);
}

#[track_caller]
fn assert_works_confined(project: &Project) {
    let mut client = project.serve();
    assert_eq!(at(&mut client, "read", "open/file").text(), "open");
    assert_stopped(&at(&mut client, "read", "outside/file"));
    assert!(!project.path("user").exists());
}
