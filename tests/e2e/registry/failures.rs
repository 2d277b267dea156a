//! A registry that fails leaves everything as it was, and is named with its fault.

use super::*;

/// Asserts that each command fails for this reason, and changes no file.
#[track_caller]
fn assert_harmless(project: &Project, commands: &[&[&str]], reason: &str) {
    let before = kept(project);
    for command in commands {
        let outcome = project.run(command);
        assert_eq!(outcome.code, Some(1), "{command:?}: {outcome:?}");
        assert_has!(outcome.stdout + &outcome.stderr, reason);
        assert!(kept(project) == before, "{command:?} left {:?}", kept(project).keys());
    }
}

/// `A` is pinned and its tag has moved, and `B` has never been fetched. Then comes the fault.
#[track_caller]
fn assert_survived(fault: impl FnOnce(&Registry, &Project), reason: &str) {
    let registry = Registry::behind_gateway();
    let project = bound(&registry);
    answer(&project).success();
    registry.publish("team/thing:stable", &version("2"));
    let other = registry.publish("other:1", &version("3"));
    project.write("paddock.toml", project.read("paddock.toml") + &binding("B", &other, ""));
    fault(&registry, &project);

    let commands: [&[&str]; 4] = [
        &["update", "A", "--yes"],
        &["add", &other, "--name", "C"],
        &["inspect", &other],
        &["call", "B.ToAnswer"],
    ];
    assert_harmless(&project, &commands, &format!("the registry {} {reason}", registry.address));
    assert_eq!(answer(&project).success(), "1");
}

#[test]
fn an_outage() {
    assert_survived(|registry, _| registry.behave("unavailable"), "is down");
}

#[test]
fn a_wrong_password() {
    let mistype = |_: &Registry, project: &Project| {
        let file = "user/.docker/config.json";
        project.write(file, project.read(file).replace(Registry::AUTH, "YWRhOmh1bnRlcjI="));
    };
    assert_survived(mistype, "refused the login (the stored login of `ada` was sent)");
}

#[test]
fn a_download_that_is_cut_short() {
    assert_survived(|registry, _| registry.behave("cut-blobs"), "cut the download short");
}

#[test]
fn a_manifest_that_is_cut_short() {
    assert_survived(|registry, _| registry.behave("cut-manifests"), "cut the transfer short");
}

#[test]
fn a_blob_that_does_not_match() {
    assert_survived(|it, _| it.behave("alter-blobs"), "sent a component that does not match");
}

#[test]
fn a_closed_port() {
    let closed = ClosedPort::reserve();
    let reference = format!("oci://127.0.0.1:{}/thing:1", closed.port);
    let project = Project::cold(&binding("A", &reference, ""));
    let commands: [&[&str]; 3] = [&["add", &reference], &["update"], &["check"]];
    assert_harmless(&project, &commands, "is down or cannot be reached");
}

#[test]
fn a_name_or_tag_that_it_does_not_have() {
    let registry = Registry::start();
    registry.publish("thing:1", &version("1"));
    let [tag, name] = ["thing:2", "other:1"].map(|it| registry.reference(it));
    let commands: [&[&str]; 2] = [&["add", &tag], &["add", &name]];
    assert_harmless(&registry.project(""), &commands, "check the name and the tag");
}

#[test]
fn a_download_past_the_limit() {
    let registry = Registry::start();
    let reference = registry.publish("thing:1", &version("1"));
    let project = registry.project(&binding("A", &reference, "limits.component = '1KiB'"));
    assert_harmless(&project, &[&["check"]], "limits.component");
}

#[test]
fn a_failed_upload_leaves_the_tag_where_it_was() {
    let registry = Registry::behind_gateway();
    let reference = registry.publish("thing:1", &version("1"));
    let author = registry.project("").with_file("build/service.wasm", version("2"));
    for (way, reason) in [("unavailable", "is down"), ("drop-uploads", "cut the transfer short")] {
        registry.behave(way);
        assert_has!(author.run(&["publish", &reference]).failure(), reason);
    }
    registry.behave("well");
    let stranger = Project::cold("").with_file("build/service.wasm", version("2"));
    assert_has!(stranger.run(&["publish", &reference]).failure(), "refused the login");
    assert_eq!(author.run(&["inspect", &reference, "--json"]).json()["version"], "1");
}

#[test]
fn a_stalled_download_does_not_delay_another_binding() {
    let registry = Registry::behind_gateway();
    let project = bound(&registry).with_file("local.wasm", version("local"));
    project.write("paddock.toml", project.read("paddock.toml") + &binding("L", "./local.wasm", ""));
    registry.behave("stall-blobs");
    let mut client = project.serve();
    let stalled = client.begin("MannequinService_A_ToAnswer", json!({}));
    assert_eq!(ask(&mut client, "MannequinService_L_ToAnswer"), "local");
    assert!(!client.was_answered(stalled));
}
