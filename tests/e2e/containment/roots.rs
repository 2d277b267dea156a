//! The roots that are refused, because they would hand over the host or its secrets.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

fn root(path: &str, write: bool) -> String {
    format!("fs = [{{ host = '{path}', guest = '/r', write = {write} }}]")
}

/// `R` with a root, beside other bindings, in a project with a few folders.
fn rooted(path: &str, write: bool, others: &str) -> Project {
    Project::new(&(binding("R", "rogue", &root(path, write)) + others))
        .with_folder("home/data")
        .with_folder("area/inner")
        .with_folder("spare")
}

fn executable(project: Project, path: &str, text: &str) -> Project {
    project.write(path, text);
    std::fs::set_permissions(project.path(path), PermissionsExt::from_mode(0o755)).unwrap();
    project
}

/// What `check` holds against the config.
#[track_caller]
fn objection(project: &Project) -> String {
    let outcome = project.run(&["check"]);
    assert_eq!(outcome.code, Some(1), "it was accepted: {outcome:?}");
    outcome.stdout + &outcome.stderr
}

/// `area` holds something that `R` may read and not write, while `spare` is free.
#[track_caller]
fn assert_guarded(what: &str, others: &str, furnish: impl Fn(Project) -> Project) {
    let project = |path, write| furnish(rooted(path, write, others));
    assert_has!(objection(&project("./area", true)), "bindings.R", "would let it change", what);
    project("./area", false).run(&["check"]).success();
    project("./spare", true).run(&["check"]).success();
}

#[test]
fn a_root_may_show_the_config_and_not_change_it_even_through_a_link() {
    assert_guarded("the config", "", |project| {
        let config = project
            .read("paddock.toml")
            .replace("'./", &format!("'{}/", project.folder().display()));
        std::fs::remove_file(project.path("paddock.toml")).unwrap();
        symlink("area/inner/real.toml", project.path("paddock.toml")).unwrap();
        project.with_file("area/inner/real.toml", config)
    });
}

#[test]
fn a_root_may_not_change_any_bindings_component() {
    assert_guarded("the component of B", &binding("B", "./area/inner/b.wasm", ""), |project| {
        project.with_file("area/inner/b.wasm", wasm::guest("echo"))
    });
}

#[test]
fn a_root_may_not_change_an_upstreams_command_or_script() {
    for words in [&["./area/inner/server.sh"][..], &["sh", "./area/inner/server.sh"]] {
        assert_guarded("the program of M", &bridge("M", "", &toml::program(words)), |project| {
            executable(project, "area/inner/server.sh", "#!/bin/sh\n")
        });
    }
}

#[test]
fn a_root_may_not_supply_a_script_that_does_not_exist_yet() {
    let other = bridge("M", "", "command = 'node'\nargs = ['./area/server.js']\nconfine = false");
    assert_has!(objection(&rooted("./area", true, &other)), "the program of M");
}

#[test]
fn a_root_may_not_change_a_module_that_python_runs_from_its_cwd() {
    let command = toml::program(&[paths::python_tool("python").to_str().unwrap(), "-m", "server"]);
    let other = bridge("M", "", &(command + "cwd = './area'\nconfine = false"));
    let project = rooted("./area", true, &other).with_file("area/server.py", "");
    assert_has!(objection(&project), "the program of M");
}

fn searching_area_first(project: Project) -> Project {
    let path = format!("{}:{}", project.path("area").display(), std::env::var("PATH").unwrap());
    project.with_variable("PATH", path)
}

#[test]
fn a_root_may_not_shadow_a_command_on_the_path() {
    assert_guarded("the program of M", &bridge("M", "", &mock(json!({}))), searching_area_first);
}

#[test]
fn a_root_may_not_shadow_a_commands_interpreter_on_the_path() {
    assert_guarded("the program of M", &bridge("M", "", "command = './tool/server'"), |project| {
        executable(searching_area_first(project), "tool/server", "#!/usr/bin/env node\n")
    });
}

#[test]
fn a_root_may_not_change_paddock_or_its_cache() {
    let binary = paths::binary();
    let own = rooted(binary.parent().unwrap().to_str().unwrap(), true, "");
    assert_has!(objection(&own), "would let it change");
    for path in ["./home/cache", "./home/cache/methods"] {
        assert_has!(objection(&rooted(path, true, "")), "the code cache", "PADDOCK_HOME");
    }
}

#[test]
fn a_root_may_not_change_compiled_code_that_the_cache_links_to() {
    let project = Project::cold(&binding(
        "R",
        "builtin:wiki",
        "fs = [{ host = './area', guest = '/wiki', write = true }]",
    ))
    .with_folder("area")
    .with_folder("home/cache");
    symlink(project.path("area"), project.path("home/cache/code")).unwrap();
    assert_has!(objection(&project), "the code cache");
}

#[test]
fn no_spelling_of_a_root_shows_the_stored_data() {
    let within = ["./home/data", "./home/data/configs", "./link/configs"];
    let above = [".", "./home", "./spare/..", "./link/..", "./deep/../../home", "~/.."];
    for path in within.into_iter().chain(above) {
        let project = rooted(path, false, "").with_folder("user");
        symlink("home/data", project.path("link")).unwrap();
        symlink("area/inner", project.path("deep")).unwrap();
        assert_has!(objection(&project), "would let it read", "stored data", "PADDOCK_HOME");
    }
}

#[test]
fn neither_a_root_nor_read_shows_any_bindings_secret_file() {
    let holder = |file| binding("S", "rogue", &format!("secrets.TOKEN.file = '{file}'"));
    for file in ["./area/inner/token", "./link"] {
        let project = |path, others: &str| {
            let project = rooted(path, false, &(holder(file) + others));
            symlink("area/inner/token", project.path("link")).unwrap();
            project.with_file("area/inner/token", "value")
        };
        assert_has!(objection(&project("./area", "")), "a secret of S", "paddock secret set");
        let reader = bridge("M", "", &(mock(json!({})) + "read = ['./area']"));
        assert_has!(objection(&project("./spare", &reader)), "bindings.M", "a secret of S");
        project("./spare", "").run(&["check"]).success();
    }
}

#[test]
fn proc_is_no_root() {
    for path in ["/proc", "/proc/self", "/usr/../proc"] {
        assert_has!(objection(&rooted(path, false, "")), "environment and memory");
    }
}

#[test]
fn a_path_through_a_writable_root_is_refused_and_the_same_folder_is_not() {
    let writer = binding("W", "rogue", &root("./area", true));
    for path in ["./area/inner", "./area/inner/../../spare", "./area/out", "./link"] {
        let project = rooted(path, false, &writer);
        symlink("../spare", project.path("area/out")).unwrap();
        symlink("area/inner", project.path("link")).unwrap();
        assert_has!(objection(&project), "bindings.R", "binding W can write", "symlink");
    }
    let reader = bridge("M", "", &(mock(json!({})) + "read = ['./area/inner']"));
    assert_has!(objection(&rooted("./area", true, &reader)), "bindings.M", "binding R can write");
    rooted("./area", true, &writer).run(&["check"]).success();
}

#[test]
fn a_refused_root_stops_its_own_binding_and_no_other() {
    let project = rooted(".", true, &binding("A", "probe", ""));
    let write = json!({ "path": "/r/planted", "content": "" });
    assert_has!(project.call("R.ToWriteFile", write.clone()).failure(), "would let it");
    assert_eq!(project.status("R")["level"], "configured");
    let mut client = project.serve();
    assert!(!provoke(&mut client, "ToWriteFile", write).succeeded());
    assert_eq!(ask(&mut client, "ProbeService_A_ToCount"), "1");
    assert!(!project.path("planted").exists());
}
