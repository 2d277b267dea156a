//! `paddock.lock`.

use std::process::Stdio;

use super::*;

#[test]
fn first_use_pins_and_a_moved_tag_then_changes_nothing() {
    let registry = Registry::start();
    let project = bound(&registry);
    assert_eq!(answer(&project).success(), "1");
    let lock = project.read("paddock.lock");
    let reference = registry.publish("team/thing:stable", &version("2"));
    assert_has!(lock, "version = 1", format!("{reference:?} = {:?}", digest(&version("1"))));
    assert_eq!(answer(&project).success(), "1");

    let colleague =
        registry.project(&project.read("paddock.toml")).with_file("paddock.lock", &lock);
    assert_eq!(answer(&colleague).success(), "1");
    colleague.run(&["add", &reference, "--name", "B"]).success();
    assert_eq!(colleague.call("B.ToAnswer", json!({})).success(), "1");
    assert_eq!(colleague.read("paddock.lock"), lock);
}

#[test]
fn a_locked_config_starts_offline_even_without_its_compiled_code() {
    let registry = Registry::behind_gateway();
    let project = bound(&registry);
    project.run(&["check"]).success();
    registry.behave("unavailable");
    let requests = registry.gateway().events();
    assert_eq!(ask(&mut project.serve(), "MannequinService_A_ToAnswer"), "1");
    std::fs::remove_dir_all(project.path("home/cache/code")).unwrap();
    assert_eq!(answer(&project).success(), "1");
    assert_eq!(registry.gateway().events(), requests);
}

#[test]
fn a_download_that_was_changed_in_the_cache_is_fetched_again() {
    let registry = Registry::start();
    let project = bound(&registry);
    answer(&project).success();
    let (path, original) = project.files("home/cache/components").pop_first().unwrap();
    forget_cache(&project);
    project.write(&path, version("2"));
    assert_eq!(answer(&project).success(), "1");
    assert!(project.files("home/cache/components")[&path] == original);
}

#[test]
fn a_pin_that_the_registry_lacks_is_not_replaced_by_its_tag() {
    let registry = Registry::start();
    let project = bound(&registry);
    answer(&project).success();
    let lock = project.read("paddock.lock").replace(&digest(&version("1")), &digest(b"gone"));
    project.write("paddock.lock", &lock);
    assert_has!(answer(&project).failure(), "no longer has the version that is pinned");
    assert_eq!(project.read("paddock.lock"), lock);
    assert_has!(project.run(&["update", "--yes"]).stderr, "all is shown as new", "Updated");
    assert_eq!(answer(&project).success(), "1");
}

#[test]
fn a_damaged_lock_is_reported_and_never_rewritten() {
    let registry = Registry::start();
    let project = bound(&registry);
    answer(&project).success();
    let (lock, reference) = (project.read("paddock.lock"), registry.reference("team/thing:stable"));
    let again = format!("{:?} = {:?}\n", reference.replace("oci", "OCI"), digest(b"other"));
    for (damaged, reason) in [
        (String::new(), "version"),
        (lock.replace("[components]", "<<<<<<< HEAD\n[components]"), "paddock.lock:4"),
        (lock.replace("sha256:", "sha256:../"), "64 hexadecimal digits"),
        (lock.replace("version = 1", "version = 2"), "a later Paddock"),
        (lock.replace("components", "component"), "did you mean `components`"),
        (lock.clone() + &again, "pinned twice"),
    ] {
        project.write("paddock.lock", &damaged);
        assert_has!(answer(&project).failure(), "paddock.lock", reason, "delete it");
        assert_has!(project.run(&["update", "--yes"]).failure(), reason);
        assert_has!(project.run(&["add", &reference]).failure(), reason);
        assert_eq!(project.read("paddock.lock"), damaged);
    }
}

#[test]
fn a_lock_and_a_config_that_were_saved_on_windows_keep_their_pin() {
    let registry = Registry::start();
    let project = bound(&registry);
    answer(&project).success();
    let reference = registry.publish("team/thing:stable", &version("2"));
    for file in ["paddock.toml", "paddock.lock"] {
        project.write(file, format!("\u{feff}{}", project.read(file).replace('\n', "\r\n")));
    }
    let lock = project.read("paddock.lock");
    forget_cache(&project);
    assert_eq!(answer(&project).success(), "1");
    assert_eq!(project.read("paddock.lock"), lock);
    assert_has!(project.run(&["update", "--yes"]).success(), reference);
    assert_eq!(answer(&project).success(), "2");
}

#[test]
fn processes_that_pin_at_once_lose_none_of_each_others_pins() {
    let (registry, names) = (Registry::start(), ["a", "b", "c", "d", "e", "f"]);
    let bindings = names.map(|it| binding(it, &registry.publish(it, &version(it)), ""));
    let project = registry.project(&bindings.concat());
    // While this is held, all of them get as far as the lock and wait there.
    let folder = std::fs::File::open(project.folder()).unwrap();
    folder.lock().unwrap();
    let call = |name| project.command(&["call", &format!("{name}.ToAnswer")]);
    let calls = names.map(|name| Process::spawn(call(name).stdout(Stdio::null())));
    eventually("all have fetched", || project.files("home/cache/components").len() >= names.len());
    assert!(!project.path("paddock.lock").exists());
    folder.unlock().unwrap();
    for (name, call) in names.iter().zip(calls) {
        call.wait().success();
        assert_has!(project.read("paddock.lock"), digest(&version(name)));
    }
}

#[test]
fn a_writable_root_cannot_hold_the_lock() {
    let registry = Registry::start();
    let project = bound(&registry).with_folder("pins").with_file("w.wasm", version("w"));
    answer(&project).success();
    std::fs::rename(project.path("paddock.lock"), project.path("pins/shared.lock")).unwrap();
    std::os::unix::fs::symlink("pins/shared.lock", project.path("paddock.lock")).unwrap();
    let config = project.read("paddock.toml");
    let call = |write: bool| {
        let root = format!("fs = [{{ host = './pins', write = {write} }}]");
        project.write("paddock.toml", config.clone() + &binding("W", "./w.wasm", &root));
        project.call("W.ToAnswer", json!({}))
    };
    assert_has!(call(true).failure(), "paddock.lock");
    assert_eq!(call(false).success(), "w");
}

#[test]
fn each_config_in_a_folder_has_a_lock_of_its_own() {
    let registry = Registry::start();
    let project = bound(&registry);
    answer(&project).success();
    registry.publish("team/thing:stable", &version("2"));
    project.write("staging.toml", project.read("paddock.toml"));
    assert_eq!(
        project.run_bare(&["--config", "staging.toml", "call", "A.ToAnswer"]).success(),
        "2"
    );
    assert_has!(project.read("staging.lock"), digest(&version("2")));
    assert_eq!(answer(&project).success(), "1");
}
