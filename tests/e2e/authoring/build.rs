//! `paddock build`, around a recipe that is quick. The real ones are in `templates`.

use super::*;

/// Copies `source.wasm`, and fails after half of the work if that is empty.
const RECIPE: &str = r#"
import { appendFileSync, copyFileSync, statSync } from "node:fs";
appendFileSync("build/runs", "x");
copyFileSync("source.wasm", process.argv[2]);
console.log("the recipe ran");
process.exit(statSync("source.wasm").size ? 0 : 3);
"#;

fn version(version: &str) -> Vec<u8> {
    mannequin(json!({ "version": version }))
}

fn project() -> Project {
    Project::cold(&binding("Dev", "./app/build/service.wasm", ""))
        .with_file("app/paddock-sdk/build.mjs", RECIPE)
        .with_file("app/source.wasm", version("1"))
}

fn answer(project: &Project) -> String {
    project.call("Dev.ToAnswer", json!({})).success()
}

#[test]
fn a_build_says_what_it_made_and_keeps_standard_output_clear() {
    let project = project();
    let outcome = project.run_bare(&["build", "app"]);
    assert_eq!(outcome.success(), "");
    assert_has!(
        outcome.stderr,
        "the recipe ran",
        "build/service.wasm: MannequinService",
        "ToAnswer"
    );
    assert_eq!(answer(&project), "1");
}

#[test]
fn a_failed_build_keeps_the_old_component() {
    let project = project();
    project.run_bare(&["build", "app"]).success();
    for (source, reason) in [
        (Vec::new(), "node ended with exit status: 3"),
        (wasm::EMPTY_MODULE.into(), "core module"),
        (mannequin(json!({ "version": "2", "methods": [{}, { "name": "To Do" }] })), "To Do"),
    ] {
        project.write("app/source.wasm", source);
        assert_has!(project.run_bare(&["build", "app"]).failure(), reason);
        assert_eq!(answer(&project), "1");
    }
}

#[test]
fn a_missing_tool_is_named() {
    let project = Project::cold("").with_variable("PATH", "/nowhere");
    for (language, tool) in LANGUAGES.into_iter().zip(["cargo", "python3", "node", "python3"]) {
        project.run_bare(&["new", language, "--lang", language]).success();
        let error = project.run_bare(&["build", language]).failure();
        assert_has!(error, format!("needs `{tool}`, which is not on PATH; install"));
    }
}

#[test]
fn a_missing_project_or_sdk_is_named_with_the_fix() {
    let project = Project::cold("").with_file("old/pyproject.toml", "");
    assert_has!(project.run_bare(&["build"]).failure(), "paddock new");
    assert_has!(project.run_bare(&["build", "absent"]).failure(), "absent");
    assert_has!(project.run_bare(&["build", "old"]).failure(), "paddock sdk --lang python");
}

#[test]
fn watch_builds_after_each_change_and_outlasts_a_failure() {
    let project = project();
    let watch = Process::spawn(&mut project.command(&["build", "app", "--watch"]));
    let await_builds = |count: usize| {
        eventually("it has built", || watch.log().matches("Waiting for a change").count() >= count);
    };
    // In one step, so that each save is one change.
    let save = |path: &str, content: &[u8]| {
        project.write("saving", content);
        std::fs::rename(project.path("saving"), project.path(path)).unwrap();
    };
    await_builds(1);
    save("app/source.wasm", b"");
    await_builds(2);
    assert_has!(watch.log(), "error: the build failed");
    assert_eq!(answer(&project), "1");

    for output in ["build", "target", "node_modules", ".paddock"] {
        project.write(&format!("app/{output}/file"), "");
    }
    save("app/source.wasm", &version("2"));
    await_builds(3);
    assert_eq!(answer(&project), "2");
    std::fs::create_dir(project.path("app/later")).unwrap();
    save("app/later/file", b"");
    await_builds(4);
    watch.signal("INT");
    watch.wait().success();
    assert_eq!(project.read("app/build/runs"), "xxxx");
}
