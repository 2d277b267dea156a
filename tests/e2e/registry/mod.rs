//! Components in a real registry: publishing, pinning, updating, logging in and failing.

mod failures;
mod lock;
mod logins;
mod publishing;
mod update;

use std::collections::BTreeMap;

use crate::prelude::*;

fn version(version: &str) -> Vec<u8> {
    mannequin(json!({ "version": version }))
}

/// Publishes version 1, and binds it by hand as `A`.
fn bound(registry: &Registry) -> Project {
    registry.project(&binding("A", &registry.publish("team/thing:stable", &version("1")), ""))
}

/// Asks `A` which version it is.
fn answer(project: &Project) -> Outcome {
    project.call("A.ToAnswer", json!({}))
}

fn for_skopeo(reference: &str) -> String {
    reference.replace("oci://", "docker://")
}

/// Publishes these layers, by their media types, as another tool would: without judging them.
fn publish_unchecked(registry: &Registry, name: &str, layers: &[(&str, &[u8])]) -> String {
    let (project, reference) = (registry.project(""), registry.reference(name));
    let store = |&(kind, bytes): &(&str, &[u8])| {
        project.write(&digest(bytes).replace("sha256:", "artifact/"), bytes);
        json!({ "mediaType": kind, "digest": digest(bytes), "size": bytes.len() })
    };
    let manifest = json!({
        "schemaVersion": 2,
        "mediaType": "application/vnd.oci.image.manifest.v1+json",
        "config": store(&("application/vnd.wasm.config.v0+json", b"{}")),
        "layers": Value::from_iter(layers.iter().map(store)),
    });
    project.write("artifact/manifest.json", manifest.to_string());
    Registry::skopeo(&project, &["copy", "dir:artifact", &for_skopeo(&reference)]).success();
    reference
}

/// The cache, the lock and the config.
fn kept(project: &Project) -> BTreeMap<String, Vec<u8>> {
    let mut files = project.files(".");
    files.retain(|path, _| !path.starts_with("./home/data/"));
    files
}

fn forget_cache(project: &Project) {
    std::fs::remove_dir_all(project.path("home/cache")).unwrap();
}
