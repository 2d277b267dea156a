//! Publishes a component in the CNCF's layout for Wasm OCI artifacts.

use std::collections::BTreeMap;
use std::time::SystemTime;

use bytes::Bytes;
use futures::StreamExt;
use oci_client::RegistryOperation::Push;
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciDescriptor, OciImageManifest};
use serde_json::json;
use tokio::sync::watch;

use super::connection::{Connection, PATIENCE};
use super::{LAYER_TYPE, Reference};
use crate::text;

const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
const PIECE: usize = 64 << 10;

pub struct Artifact<'a> {
    pub wasm: Bytes,
    pub imports: &'a [String],
    pub exports: &'a [String],
    /// By their names below `org.opencontainers.image.`.
    pub annotations: &'a [(&'a str, &'a str)],
}

/// Returns the manifest's digest. The tag moves last, so a failure leaves it as it was.
pub async fn push(
    reference: &Reference,
    artifact: Artifact<'_>,
    progress: impl Fn(u64),
) -> Result<String, String> {
    let registry = Connection::open(reference, Push).await?;
    let Connection { client, target, .. } = &registry;

    let mut layer = descriptor(LAYER_TYPE, &artifact.wasm);
    // Other clients save the layer under this name.
    layer.annotations = Some(annotations(&[("title", &format!("{}.wasm", reference.stem()))]));
    let config = text::json(&json!({
        "created": humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        "architecture": "wasm",
        "os": "wasip2",
        "layerDigests": [layer.digest],
        "component": { "imports": artifact.imports, "exports": artifact.exports },
    }));
    let manifest = OciImageManifest {
        media_type: Some(OCI_IMAGE_MEDIA_TYPE.into()),
        config: descriptor(CONFIG_TYPE, config.as_bytes()),
        layers: vec![layer],
        annotations: Some(annotations(artifact.annotations)),
        ..OciImageManifest::default()
    };

    registry.ask(client.push_blob(target, config, &manifest.config.digest)).await?;
    upload(&registry, artifact.wasm, &manifest.layers[0].digest, progress).await?;
    let manifest = text::json(&manifest);
    let (digest, kind) =
        (text::digest(&manifest), http::HeaderValue::from_static(OCI_IMAGE_MEDIA_TYPE));
    registry.ask(client.push_manifest_raw(target, manifest, kind)).await?;
    Ok(digest)
}

async fn upload(
    registry: &Connection,
    wasm: Bytes,
    digest: &str,
    progress: impl Fn(u64),
) -> Result<(), String> {
    let (size, (sender, mut sent)) = (wasm.len(), watch::channel(0));
    let (pieces, _open) = (futures::stream::iter((0..size).step_by(PIECE)), sender.clone());
    let pieces = pieces.map(move |start| {
        let end = size.min(start + PIECE);
        sender.send_replace(end as u64);
        Ok(wasm.slice(start..end))
    });
    let upload =
        registry.client.push_blob_stream(&registry.target, pieces, digest, Some(size as u64));
    let mut upload = std::pin::pin!(upload);
    loop {
        tokio::select! {
            outcome = &mut upload => return outcome.map(drop).map_err(|it| registry.explain(&it)),
            _ = sent.changed() => progress(*sent.borrow()),
            // Buffers hide the last megabytes of a slow upload.
            () = tokio::time::sleep(PATIENCE * 4) => return Err(registry.did("stopped answering")),
        }
    }
}

fn descriptor(media_type: &str, bytes: &[u8]) -> OciDescriptor {
    OciDescriptor {
        media_type: media_type.into(),
        digest: format!("sha256:{}", text::digest(bytes)),
        size: bytes.len() as i64,
        ..OciDescriptor::default()
    }
}

fn annotations(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    let given = pairs.iter().filter(|(_, value)| !value.is_empty());
    given.map(|(key, value)| (format!("org.opencontainers.image.{key}"), (*value).into())).collect()
}
