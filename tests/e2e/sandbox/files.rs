//! Filesystem roots.

use std::os::unix::fs::symlink;

use super::*;

fn two_roots() -> Project {
    probe(
        "fs = [{ host = './project', guest = '/project', write = true },
               { host = './manual', guest = '/docs/manual' }]",
    )
    .with_file("project/plan.txt", "plan")
    .with_file("manual/page.txt", "page")
    .with_file("project-secrets/key.txt", "hunter2")
}

fn write(client: &mut Client, path: &str) -> Reply {
    attempt(client, "ToWriteFile", json!({ "path": path, "content": "written" }))
}

#[test]
fn each_root_is_at_its_guest_path() {
    let project = two_roots();
    let mut client = project.serve();
    assert_eq!(read(&mut client, "/project/plan.txt").text(), "plan");
    assert_eq!(read(&mut client, "/docs/manual/page.txt").text(), "page");
    read(&mut client, json!(project.path("project/plan.txt"))).error();
}

#[test]
fn a_root_without_a_guest_path_is_at_its_host_path() {
    let project = probe("fs = [{ host = './data' }]").with_file("data/a.txt", "a");
    assert_eq!(read(&mut project.serve(), json!(project.path("data/a.txt"))).text(), "a");
}

#[test]
fn a_writable_root_can_be_changed() {
    let project = two_roots();
    let mut client = project.serve();
    write(&mut client, "/project/new.txt").success();
    assert_eq!(project.read("project/new.txt"), "written");
    attempt(&mut client, "ToRemove", json!({ "path": "/project/plan.txt" })).success();
    assert_eq!(attempt(&mut client, "ToListFolder", json!({"path": "/project"})).text(), "new.txt");
}

#[test]
fn a_root_is_read_only_by_default() {
    let project = two_roots();
    let mut client = project.serve();
    write(&mut client, "/docs/manual/page.txt").error();
    write(&mut client, "/docs/manual/new.txt").error();
    attempt(&mut client, "ToRemove", json!({ "path": "/docs/manual/page.txt" })).error();
    attempt(&mut client, "ToSymlink", json!({ "path": "/docs/manual/l", "target": "x" })).error();
    assert_eq!(std::fs::read_dir(project.path("manual")).unwrap().count(), 1);
    assert_eq!(project.read("manual/page.txt"), "page");
}

#[test]
fn no_sibling_parent_or_link_leads_out_of_a_root() {
    let project = two_roots();
    symlink("../project-secrets", project.path("project/relative")).unwrap();
    symlink(project.path("project-secrets"), project.path("project/absolute")).unwrap();
    let mut client = project.serve();
    for folder in [
        "/project-secrets",
        "/project/../project-secrets",
        "/project/relative",
        "/project/absolute",
    ] {
        let path = format!("{folder}/key.txt");
        assert_lacks!(read(&mut client, path.as_str()).error(), "hunter2");
        write(&mut client, &path).error();
        attempt(&mut client, "ToListFolder", json!({ "path": folder })).error();
    }
    assert_eq!(project.read("project-secrets/key.txt"), "hunter2");
}

#[test]
fn a_link_that_the_guest_makes_does_not_lead_out() {
    let project = two_roots();
    let mut client = project.serve();
    let link = json!({ "path": "/project/out", "target": "../project-secrets/key.txt" });
    attempt(&mut client, "ToSymlink", link);
    assert_lacks!(read(&mut client, "/project/out").error(), "hunter2");
}

#[test]
fn a_link_within_a_root_is_followed() {
    let project = two_roots();
    symlink("plan.txt", project.path("project/alias")).unwrap();
    assert_eq!(read(&mut project.serve(), "/project/alias").text(), "plan");
}

#[test]
fn a_missing_root_is_named_and_works_once_it_exists() {
    let project = probe("fs = [{ host = './later', guest = '/later' }]");
    let mut client = project.serve();
    assert_has!(read(&mut client, "/later/a").error(), "ProbeService#A", "later does not exist");
    project.write("later/a", "here");
    eventually("the binding recovers", || read(&mut client, "/later/a").succeeded());
}
