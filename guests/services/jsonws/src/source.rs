//! Gets the document's bytes, from a URL or a file.

use std::fs::File;
use std::io::Read;

use paddock_sdk::{Error, ErrorKind, Result, binding, http};

use crate::config::{Config, is_url};

const LARGEST: usize = 16 << 20;

pub fn read(config: &Config) -> Result<Vec<u8>> {
    let bytes = if is_url(&config.document) { fetch(config) } else { open(&config.document) };
    let bytes = bytes.map_err(|error| error.context("cannot read `document`"))?;
    if bytes.len() > LARGEST {
        return Err(Error::invalid("`document` is larger than 16 MiB"));
    }
    Ok(bytes)
}

fn open(path: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|it| it.take(LARGEST as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| Error::from(error).context(format!("the file {path}")))?;
    Ok(bytes)
}

fn fetch(config: &Config) -> Result<Vec<u8>> {
    let request = http::get(&config.document)
        .header("accept", "application/json, application/yaml, */*;q=0.1")
        // The other half is for parsing it, or for going on with the stored copy.
        .timeout(binding::time_left() / 2);
    let response = request.send()?;
    let (kind, advice) = match response.status {
        200..300 => return Ok(response.body),
        300..=399 => (ErrorKind::Invalid, "; a redirect is not followed, so give the final URL"),
        401 | 403 => (ErrorKind::Failed, "; check the token, and that its `send-to` covers this"),
        429 | 500.. => (ErrorKind::Unavailable, ""),
        _ => (ErrorKind::Failed, ""),
    };
    Err(Error::new(kind, format!("the server answered {}{advice}", response.status)))
}
