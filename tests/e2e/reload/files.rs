//! The ways that a file gets saved, each of which a host must notice by itself.

use std::fs;
use std::os::unix::fs::symlink;

use super::*;

#[track_caller]
fn await_edition(live: &Live, number: usize) {
    let description = format!("Edition {number}");
    eventually(&description, || live.operator.status("R")["description"] == description);
}

#[test]
fn an_edit_is_noticed_in_place_by_rename_and_after_a_backup() {
    let kept = binding("Kept", "rogue", "");
    let config = |number| edition(number, "") + &kept;
    let mut live = Front::Stdio.serve(&config(1));
    assert_eq!(live.ask("RogueService_Kept_ToCount"), "1");
    let (project, path) = (&live.project, live.project.path("paddock.toml"));

    project.replace("paddock.toml", config(2));
    await_edition(&live, 2);
    project.write("paddock.toml", config(3));
    await_edition(&live, 3);
    fs::rename(&path, project.path("paddock.toml~")).unwrap();
    project.write("paddock.toml", config(4));
    await_edition(&live, 4);
    (5..=30).for_each(|number| project.write("paddock.toml", config(number)));
    await_edition(&live, 30);
    assert_eq!(live.ask("RogueService_Kept_ToCount"), "2");
}

#[test]
fn an_edit_is_noticed_through_a_link_and_when_the_link_is_pointed_elsewhere() {
    let project = Project::new("").with_file("one/real.toml", edition(1, ""));
    let point = |project: &Project, target: &str, link: &str| {
        symlink(target, project.path("draft")).unwrap();
        fs::rename(project.path("draft"), project.path(link)).unwrap();
    };
    // Two links, as a mounted Kubernetes ConfigMap has.
    point(&project, "one", "current");
    point(&project, "current/real.toml", "paddock.toml");
    let live = Front::Stdio.start(project);

    live.project.write("one/real.toml", edition(2, ""));
    await_edition(&live, 2);
    live.project.replace("one/real.toml", edition(3, ""));
    await_edition(&live, 3);
    live.project.write("two/real.toml", edition(4, ""));
    point(&live.project, "two", "current");
    await_edition(&live, 4);
    live.project.write("two/real.toml", edition(5, ""));
    await_edition(&live, 5);
}

#[test]
fn a_component_is_noticed_after_its_folder_was_cleaned_away() {
    let (path, config) = ("target/release/r.wasm", binding("R", "./target/release/r.wasm", ""));
    let mut live = Front::Stdio.start(Project::new(&config).with_file(path, wasm::guest("rogue")));
    assert_eq!(live.ask(COUNT), "1");
    let clean = || fs::remove_dir_all(live.project.path("target")).unwrap();
    assert_has!(live.operator.reload_after(clean).unwrap_err(), "r.wasm does not exist");
    assert_eq!(live.ask(COUNT), "2");

    live.project.write(path, wasm::guest("lazy"));
    eventually("it is replaced", || live.operator.status("R")["service"]["name"] == "LazyService");
    assert_eq!(live.ask("LazyService_R_ToCount"), "1");
}
