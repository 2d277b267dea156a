//! `paddock publish`, and what other clients make of it.

use super::*;

#[test]
fn an_artifact_has_the_standard_layout() {
    let (registry, echo) = (Registry::start(), wasm::guest("echo"));
    let project = Project::new("")
        .with_file("user/.docker/config.json", registry.docker_config().to_string())
        .with_file("mine.wasm", &echo);
    let reference = registry.reference("team/echo:1.0");
    let exact = project.run(&["publish", &reference, "--component", "mine.wasm"]).success();
    Registry::skopeo(&project, &["copy", &for_skopeo(&reference), "dir:copy"]).success();

    let text = project.read("copy/manifest.json");
    assert_eq!(exact, format!("{reference}@{}", digest(text.as_bytes())));
    let manifest: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(manifest["mediaType"], "application/vnd.oci.image.manifest.v1+json");
    assert_eq!(manifest["config"]["mediaType"], "application/vnd.wasm.config.v0+json");
    assert_eq!(manifest["annotations"]["org.opencontainers.image.title"], "EchoService");
    assert_eq!(each(&manifest["layers"], "mediaType"), ["application/wasm"]);
    assert_eq!(each(&manifest["layers"], "digest"), [digest(&echo)]);

    let blob = manifest["config"]["digest"].as_str().unwrap().replace("sha256:", "copy/");
    let config: Value = serde_json::from_str(&project.read(&blob)).unwrap();
    assert_eq!([&config["architecture"], &config["os"]], ["wasm", "wasip2"]);
    assert_eq!(config["layerDigests"], json!([digest(&echo)]));
    assert_has!(config["component"]["exports"], "paddock:service/service@0.1.0");
    assert_has!(config["component"]["imports"], "wasi:");
}

#[test]
fn a_copy_that_skopeo_made_in_another_registry_is_added_and_called() {
    let (registry, mirror) = (Registry::start(), Registry::start());
    let logins =
        [&registry, &mirror].map(|it| (it.address.clone(), json!({ "auth": Registry::AUTH })));
    let logins = json!({ "auths": Value::from_iter(logins) });
    let project = Project::new("").with_file("user/.docker/config.json", logins.to_string());
    let original = registry.publish("echo:1", &wasm::guest("echo"));
    let copy = mirror.reference("copies/echo:2");
    Registry::skopeo(&project, &["copy", &for_skopeo(&original), &for_skopeo(&copy)]).success();
    drop(registry);

    assert_has!(project.run(&["add", &copy]).success(), "[bindings.Echo]", copy);
    assert_has!(project.read("paddock.lock"), copy, digest(&wasm::guest("echo")));
    assert_eq!(project.call("Echo.ToEcho", json!({ "text": "neigh" })).success(), "neigh");
}

#[test]
fn the_printed_reference_outlasts_its_tag() {
    let registry = Registry::start();
    let project = registry.project("").with_file("build/service.wasm", version("1"));
    let exact = project.run(&["publish", &registry.reference("thing")]).success();
    let tagged = registry.publish("thing:latest", &version("2"));
    let inspected = |reference| project.run(&["inspect", reference, "--json"]).json();
    assert_eq!([&inspected(&exact)["version"], &inspected(&tagged)["version"]], ["1", "2"]);
    assert!(!project.path("paddock.lock").exists());
}

#[test]
fn only_a_sound_component_is_published_and_only_under_a_tag() {
    let registry = Registry::behind_gateway();
    let (project, reference) = (registry.project(""), registry.reference("thing:1"));
    assert_has!(project.run(&["publish", &reference]).failure(), "paddock build");
    let malformed = mannequin(json!({ "methods": [{ "input_schema": "{" }] }));
    for (component, reason) in [(&b"text"[..], "not WebAssembly"), (&malformed, "ToAnswer")] {
        project.write("build/service.wasm", component);
        assert_has!(project.run(&["publish", &reference]).failure(), reason);
    }
    for (typed, fix) in [
        (format!("{reference}@{}", digest(b"")), "under a tag"),
        (reference.replace("oci://", ""), "oci://registry/name:tag"),
        (reference.replace("thing", "Thing"), "lower-case"),
        (reference.replace("oci://", "oci://ada:hunter2@"), "docker login"),
    ] {
        let error = project.run(&["publish", &typed]).misuse();
        assert_has!(error, fix);
        assert_lacks!(error, "hunter2");
    }
    assert!(registry.gateway().events().is_empty());
}

#[test]
fn another_tools_artifact_needs_one_wasm_layer_and_may_have_others() {
    let (registry, component) = (Registry::start(), version("1"));
    let (project, policy) = (registry.project(""), ("application/x-yaml", &b"allow: all"[..]));
    let other = publish_unchecked(&registry, "other", &[policy]);
    assert_has!(project.run(&["add", &other]).failure(), "not a Wasm artifact");
    let both = publish_unchecked(&registry, "both", &[policy, ("application/wasm", &component)]);
    project.run(&["add", &both, "--name", "A"]).success();
    assert_eq!(answer(&project).success(), "1");
}

#[test]
fn a_terminal_shows_bars_for_an_upload_and_a_download() {
    let (registry, component) = (Registry::behind_gateway(), version("1"));
    let reference = registry.publish("thing:1", &component);
    let project = registry.project("").with_file("build/service.wasm", &component);
    for (way, command, verb) in
        [("stall-uploads", "publish", "Uploading"), ("stall-blobs", "inspect", "Downloading")]
    {
        registry.behave(way);
        let mut terminal = Terminal::run(&project, &[command, &reference]);
        terminal.await_text(&format!("{verb} {reference}"));
        terminal.await_text("░");
        terminal.press("\x03");
        assert_ne!(terminal.wait().code, Some(0));
    }
    assert!(project.files("home/cache/components").is_empty());
    registry.behave("well");
    assert_eq!(project.run(&["inspect", &reference]).stderr, "");
}
