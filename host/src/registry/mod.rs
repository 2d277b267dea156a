//! Components as Wasm OCI artifacts: naming one, fetching it, pinning it and publishing it.

mod connection;
mod lock;
mod login;
mod pull;
#[cfg(feature = "cli")]
mod push;
mod reference;

pub use lock::Lock;
pub use pull::{Downloads, resolve};
#[cfg(feature = "cli")]
pub use push::{Artifact, push};
pub use reference::Reference;

const LAYER_TYPE: &str = "application/wasm";

/// The hexadecimal part of `sha256:…`, if it is one. It goes on to name files.
fn sha256(digest: &str) -> Option<&str> {
    let is_digit = |c: u8| matches!(c, b'0'..=b'9' | b'a'..=b'f');
    digest.strip_prefix("sha256:").filter(|hex| hex.len() == 64 && hex.bytes().all(is_digit))
}
