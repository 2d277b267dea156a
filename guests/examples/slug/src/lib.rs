//! A library that is also a service, when it is built for WASI.

#[cfg(target_os = "wasi")]
mod service;

/// Turns a title into the last part of a URL.
pub fn slug(title: &str) -> String {
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}
