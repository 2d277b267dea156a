//! Makes secrets, and the digests by which they are checked.

use paddock_sdk::{Error, Result};
use sha2::{Digest, Sha256};

const SECRET_DIGITS: usize = 32;
const DIGEST_DIGITS: usize = 64;

/// 128 random bits, in hexadecimal.
pub fn random() -> Result<String> {
    let mut bytes = [0; SECRET_DIGITS / 2];
    getrandom::fill(&mut bytes).map_err(|it| Error::failed(format!("no random bytes: {it}")))?;
    Ok(format!("{:032x}", u128::from_be_bytes(bytes)))
}

/// Secrets are random, so a plain SHA-256 hides one, and comparing digests in variable time leaks
/// nothing of use.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub fn is_secret(text: &str) -> bool {
    is_hexadecimal(text, SECRET_DIGITS)
}

pub fn is_digest(text: &str) -> bool {
    is_hexadecimal(text, DIGEST_DIGITS)
}

fn is_hexadecimal(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'))
}
