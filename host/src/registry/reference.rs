//! `oci://registry/name:tag`.
//!
//! The OCI library's own parser compiles a large regex, and assumes a registry where none is named.

use std::fmt;
use std::str::FromStr;

use url::{Host, Url};

const SHAPE: &str = "write it as oci://registry/name:tag";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub(super) registry: String,
    pub(super) is_loopback: bool,
    name: String,
    version: Version,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Version {
    Tag(String),
    /// Of a manifest.
    Digest(String),
}

impl Reference {
    /// Whether the text is meant as one, rather than as a path.
    pub fn is_meant(typed: &str) -> bool {
        typed.contains("://")
    }

    pub(super) fn to_oci(&self) -> oci_client::Reference {
        let (registry, name) = (self.registry.clone(), self.name.clone());
        match self.version.clone() {
            Version::Tag(tag) => oci_client::Reference::with_tag(registry, name, tag),
            Version::Digest(digest) => oci_client::Reference::with_digest(registry, name, digest),
        }
    }

    pub fn without_version(&self) -> String {
        format!("oci://{}/{}", self.registry, self.name)
    }

    /// The last part of its name.
    #[cfg(feature = "cli")]
    pub fn stem(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }
}

impl FromStr for Reference {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (scheme, rest) = typed.trim().split_once("://").unwrap_or_default();
        let (authority, rest) = rest.split_once('/').unwrap_or_default();
        if !scheme.eq_ignore_ascii_case("oci") || rest.is_empty() {
            return Err(format!("this does not name a component in a registry; {SHAPE}"));
        }
        if authority.contains('@') {
            return Err("remove the user name and password, and use `docker login`".into());
        }
        let url = Url::parse(&format!("https://{authority}")).ok();
        let url = url.filter(|_| !authority.contains(['?', '#', '\\']) && !authority.is_empty());
        let url = url.ok_or_else(|| format!("the registry is not a host and port; {SHAPE}"))?;
        let is_loopback = match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            name => name == Some(Host::Domain("localhost")),
        };

        let (tagged, digest) = rest.split_once('@').unzip();
        let tagged = tagged.unwrap_or(rest);
        let (name, tag) = tagged.split_once(':').unwrap_or((tagged, "latest"));
        let is_part = |part: &str| is_word(part) && !part.contains(|c: char| c.is_uppercase());
        if name.len() > 255 || !name.split('/').all(is_part) {
            return Err("a name has lower-case letters, digits, `.`, `_`, `-` and `/`".into());
        }
        if tag.len() > 128 || !is_word(tag) {
            return Err("a tag has 1 to 128 letters, digits, `.`, `_` and `-`".into());
        }
        let version = match digest.map(str::to_lowercase) {
            Some(digest) if super::sha256(&digest).is_some() => Version::Digest(digest),
            Some(_) => return Err("a digest is `sha256:` and 64 hexadecimal digits".into()),
            None => Version::Tag(tag.to_owned()),
        };
        Ok(Self { registry: url.authority().to_owned(), is_loopback, name: name.into(), version })
    }
}

fn is_word(word: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    word.starts_with(is_plain) && word.chars().all(|c| is_plain(c) || c == '.' || c == '-')
}

impl fmt::Display for Reference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.without_version())?;
        match &self.version {
            Version::Tag(tag) => write!(out, ":{tag}"),
            Version::Digest(digest) => write!(out, "@{digest}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_reference_are_equal() {
        for typed in ["oci://a.test/b/c", " OCI://A.Test:443/b/c:latest\r\n"] {
            assert_eq!(typed.parse::<Reference>().unwrap().to_string(), "oci://a.test/b/c:latest");
        }
    }

    #[test]
    fn nothing_in_a_reference_can_steer_a_request() {
        for rest in
            ["a", "/b", "a/", "a/../b", "a/b?c", "a/b:c/d", "a/b@sha256:..", "a#/b", "u:p@a/b"]
        {
            assert!(format!("oci://{rest}").parse::<Reference>().is_err(), "{rest}");
        }
    }

    #[test]
    fn only_this_machine_is_spoken_to_without_tls() {
        for (host, expected) in [
            ("localhost:1", true),
            ("[::1]", true),
            ("127.0.0.1.a.test", false),
            ("10.0.0.1", false),
        ] {
            let reference: Reference = format!("oci://{host}/a").parse().unwrap();
            assert_eq!(reference.is_loopback, expected, "{host}");
        }
    }
}
