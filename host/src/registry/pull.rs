//! Finds which component a tag names, and downloads one by its digest.

use std::path::PathBuf;

use futures::StreamExt;
use oci_client::RegistryOperation::Pull;

use super::connection::{Connection, PATIENCE};
use super::{LAYER_TYPE, Reference, sha256};
use crate::capabilities::Exceeded;
use crate::home::{Durability, Home, replace_file};
use crate::{task, text};

/// The digest of the component that the reference names now.
pub async fn resolve(reference: &Reference) -> Result<String, String> {
    let registry = Connection::open(reference, Pull).await?;
    let Connection { client, target, login, .. } = &registry;
    let (manifest, _) = registry.ask(client.pull_image_manifest(target, &login.auth)).await?;
    // Other layers, such as another host's policy, mean nothing here.
    let layers: Vec<_> = manifest.layers.iter().filter(|it| it.media_type == LAYER_TYPE).collect();
    let [layer] = layers[..] else {
        return Err(format!("it is not a Wasm artifact, which has one `{LAYER_TYPE}` layer"));
    };
    sha256(&layer.digest).map(str::to_owned).ok_or_else(|| registry.did("gave no SHA-256 for it"))
}

/// The components downloaded so far, by digest.
pub struct Downloads {
    folder: PathBuf,
}

impl Downloads {
    pub fn new(home: &Home) -> Self {
        Self { folder: home.cache().join("components") }
    }

    /// Bytes that are sure to have this digest. `progress` is told how many have come, of how many.
    pub async fn get(
        &self,
        reference: &Reference,
        digest: &str,
        largest: usize,
        progress: impl Fn(u64, Option<u64>),
    ) -> Result<Vec<u8>, String> {
        let (path, wanted) = (self.folder.join(format!("{digest}.wasm")), digest.to_owned());
        let (kept, path) = task::blocking(move || {
            (std::fs::read(&path).ok().filter(|bytes| text::digest(bytes) == wanted), path)
        })
        .await;
        if let Some(bytes) = kept {
            return check_size(bytes.len() as u64, largest).map(|()| bytes);
        }
        let bytes = download(reference, digest, largest, progress).await?;
        task::blocking(move || {
            let written = replace_file(&path, &bytes, Durability::Synced);
            written.map(|()| bytes).map_err(|it| format!("cannot write {}: {it}", path.display()))
        })
        .await
    }
}

async fn download(
    reference: &Reference,
    digest: &str,
    largest: usize,
    progress: impl Fn(u64, Option<u64>),
) -> Result<Vec<u8>, String> {
    let (registry, digest) = (Connection::open(reference, Pull).await?, format!("sha256:{digest}"));
    // By digest alone, so that no URL in a manifest is ever followed.
    let request = registry.client.pull_blob_stream(&registry.target, digest.as_str());
    let mut pieces = registry.ask(request).await?;
    let total = pieces.content_length;
    check_size(total.unwrap_or_default(), largest)?;

    let mut bytes = Vec::new();
    let cut_short = |cause: &str| registry.did(format!("cut the download short: {cause}"));
    let stalled = |_| cut_short("nothing came for 30 seconds");
    while let Some(piece) = tokio::time::timeout(PATIENCE, pieces.next()).await.map_err(stalled)? {
        // The stream checks the digest as it ends.
        let piece = piece.map_err(|error| match error.get_ref() {
            Some(cause) if cause.is::<reqwest::Error>() => cut_short(&text::root_cause(&error)),
            _ => registry.did(format!("sent a component that does not match {digest}")),
        })?;
        bytes.extend_from_slice(&piece);
        check_size(bytes.len() as u64, largest)?;
        progress(bytes.len() as u64, total);
    }
    Ok(bytes)
}

fn check_size(size: u64, largest: usize) -> Result<(), String> {
    Exceeded::check_size("component", size.try_into().unwrap_or(usize::MAX), largest)
        .map_err(|exceeded| exceeded.to_string())
}
