//! `paddock new`, `sdk` and `wit`.

use std::fs;

use super::*;

fn new(project: &Project, name: &str, language: &str) -> Outcome {
    project.run_bare(&["new", name, "--lang", language])
}

fn run_in(project: &Project, folder: &str, arguments: &[&str]) -> Outcome {
    let mut paddock = project.program(paths::binary());
    Process::run(paddock.current_dir(project.path(folder)).args(arguments), b"")
}

#[test]
fn a_project_has_its_name_its_sdk_and_a_trusted_config_with_an_id_of_its_own() {
    let project = Project::cold("");
    let configs = LANGUAGES.map(|language| {
        let folder = format!("{language}/tide-table");
        assert_has!(new(&project, &folder, language).stderr, "TideTableService_Dev_ToGreet");
        let files = project.files(&folder);
        for name in [".gitignore", "README.md", "paddock-sdk/wit/service.wit"] {
            assert!(files.contains_key(&format!("{folder}/{name}")), "{language} lacks {name}");
        }
        for (path, content) in files {
            assert_lacks!(path, "template", "node_modules", "cache");
            assert!(!path.ends_with(".in"), "{path}");
            let text = String::from_utf8(content).unwrap();
            assert_lacks!(text, "template-name", "template_name", "TemplateName");
        }
        assert_has!(run_in(&project, &folder, &["status"]).success(), "Dev", "build it");
        project.read(&format!("{folder}/paddock.toml"))
    });
    let ids: std::collections::HashSet<_> = configs.iter().map(|it| it.lines().next()).collect();
    assert_eq!(ids.len(), LANGUAGES.len());
}

#[test]
fn a_bad_name_or_language_writes_nothing() {
    let project = Project::cold("");
    for name in ["9lives", "two words", "naïve", "a.b", "paddock_sdk", &"a".repeat(31)] {
        assert_has!(new(&project, name, "rust").misuse(), "cannot name a project");
    }
    assert_has!(new(&project, "fine", "cobol").misuse(), "rust, python, typescript, c");
    assert_eq!(fs::read_dir(project.folder()).unwrap().count(), 1);
}

#[test]
fn the_call_that_it_suggests_works_for_the_longest_name() {
    let project = Project::cold("");
    let (name, service) = ("a".repeat(30), format!("A{}Service", "a".repeat(29)));
    let advice = new(&project, &name, "c").stderr;
    let tool = advice.split_once("paddock call ").unwrap().1.split(' ').next().unwrap();
    let component = mannequin(json!({ "name": service, "methods": [{ "name": "ToGreet" }] }));
    project.write(&format!("{name}/build/service.wasm"), component);
    run_in(&project, &name, &["call", tool]).success();
}

#[test]
fn only_an_empty_folder_or_a_fresh_repository_is_filled() {
    let project = Project::cold("").with_file("used/README.md", "Mine.").with_folder("fresh/.git");
    assert_has!(new(&project, "used", "rust").failure(), "is not empty", "paddock sdk");
    assert_eq!(Vec::from_iter(project.files("used").into_values()), [b"Mine."]);
    run_in(&project, "fresh", &["new", ".", "--lang", "Rust"]).success();
    assert_has!(project.read("fresh/Cargo.toml"), r#"name = "fresh""#);
}

#[test]
fn sdk_restores_the_folder_whole_and_touches_nothing_else() {
    let project = Project::cold("");
    for language in LANGUAGES {
        new(&project, language, language).success();
        let fresh = project.files(language);
        project.write(&format!("{language}/paddock-sdk/stale"), "");
        project.write(&format!("{language}/paddock-sdk/wit/types.wit"), "edited");
        assert_has!(run_in(&project, language, &["sdk"]).stderr, format!("the {language} SDK"));
        assert!(project.files(language) == fresh, "{language}");
    }
}

#[test]
fn sdk_replaces_no_folder_that_is_not_one() {
    let project = Project::cold("").with_file("paddock-sdk/notes", "Mine.");
    assert_has!(project.run_bare(&["sdk"]).failure(), "paddock new");
    assert_has!(project.run_bare(&["sdk", "--lang", "c"]).failure(), "is not an SDK");
    assert_eq!(project.read("paddock-sdk/notes"), "Mine.");
}

#[test]
fn wit_writes_the_contract_as_it_is_in_the_repository() {
    let project = Project::cold("");
    project.run_bare(&["wit", "deps/paddock"]).success();
    let mut diff = project.program("diff");
    Process::run(diff.args(["-r", "deps/paddock"]).arg(paths::checkout().join("wit")), b"")
        .success();
}

#[test]
fn wit_writes_a_wasm_package_into_a_new_folder_too() {
    let project = Project::cold("");
    project.run_bare(&["wit", "--wasm", "deps/paddock.wasm"]).success();
    let package = fs::read(project.path("deps/paddock.wasm")).unwrap();
    assert!(package.starts_with(wasm::EMPTY_COMPONENT));
    let names =
        ["service", "http", "minimal", "full"].map(|it| format!("paddock:service/{it}@0.1.0"));
    names.iter().for_each(|name| assert_has!(String::from_utf8_lossy(&package), name));
}
