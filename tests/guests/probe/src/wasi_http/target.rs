//! Cuts a URL into the parts that WASI takes. The host checks each of them.

use paddock_sdk::{Error, Result};

#[derive(Debug, PartialEq)]
pub struct Target<'url> {
    pub scheme: String,
    pub authority: &'url str,
    pub path_and_query: String,
}

impl<'url> Target<'url> {
    pub fn parse(url: &'url str) -> Result<Self> {
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        let scheme = scheme.to_ascii_lowercase();
        if scheme != "http" && scheme != "https" {
            return Err(Error::invalid("a URL must start with http:// or https://"));
        }
        let rest = rest.split_once('#').map_or(rest, |(sent, _fragment)| sent);
        let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        if authority.contains('@') {
            return Err(Error::invalid(
                "send credentials in an `authorization` header, not the URL",
            ));
        }
        let path_and_query = format!("/{}", path.strip_prefix('/').unwrap_or(path));
        Ok(Self { scheme, authority, path_and_query })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_cut_into_its_parts() {
        for (url, authority, path) in [
            ("HTTP://example.com", "example.com", "/"),
            ("http://example.com?a=/b#c", "example.com", "/?a=/b"),
            ("http://[::1]:80//a@b?c", "[::1]:80", "//a@b?c"),
        ] {
            let expected = Target { scheme: "http".into(), authority, path_and_query: path.into() };
            assert_eq!(Target::parse(url), Ok(expected));
        }
    }

    #[test]
    fn a_refused_url_is_not_quoted() {
        for url in ["hunter2", "ftp://hunter2/", "https://me:hunter2@example.com/"] {
            assert!(!Target::parse(url).unwrap_err().message.contains("hunter2"));
        }
    }
}
