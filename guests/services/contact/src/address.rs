//! Where a host is reached, and the code that invites another there.

use std::fmt;

use paddock_sdk::{Error, Result};

use crate::secret;

const MAX_BYTES: usize = 256;
pub const RULE: &str = "an http or https URL of up to 256 bytes, with no user, query or escapes";

/// The root of a web module, without its last slash.
///
/// A peer chooses one, and it is then shown in errors and has routes added. So this takes far
/// less than a URL may hold.
pub fn parse(url: &str) -> Option<String> {
    let url = url.trim_end_matches('/');
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?;
    let is_plain = |it: u8| it.is_ascii_alphanumeric() || b"-._~:[]".contains(&it);
    let is_segment = |it: &str| !matches!(it, "" | "." | "..") && it.bytes().all(is_plain);
    (url.len() <= MAX_BYTES && rest.split('/').all(is_segment)).then(|| url.into())
}

/// Written `<url>#<secret>`, so that a person sees whom it links to.
pub struct Code {
    pub url: String,
    pub secret: String,
}

impl Code {
    /// Mail and chat wrap long lines, so white space is dropped.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.replace(|it: char| it.is_whitespace() || it == '\u{feff}', "");
        let code = text.split_once('#').and_then(|(url, digits)| {
            let digits = digits.to_ascii_lowercase();
            secret::is_secret(&digits).then_some(Self { url: parse(url)?, secret: digits })
        });
        code.ok_or_else(|| {
            Error::invalid(
                "this is not a whole code, which is a URL, `#` and 32 hexadecimal digits; \
                 pass it as ToCreateInvite gave it on the other host",
            )
        })
    }

    /// Names the link on both hosts, and is all that either keeps of the code.
    pub fn link_id(&self) -> String {
        secret::digest(&self.secret)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}#{}", self.url, self.secret)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_url_is_an_address() {
        assert_eq!(parse("http://[::1]:80/a/B/").as_deref(), Some("http://[::1]:80/a/B"));
        let long = format!("https://a.test/{}", "x".repeat(MAX_BYTES));
        assert_eq!(parse(&long), None);
        for rest in ["", "/a", "u@a.test", "a.test/?q", "a.test/#", "a.test/../b", "a/%2e", "a \""]
        {
            assert_eq!(parse(&format!("https://{rest}")), None, "{rest}");
        }
        assert_eq!(parse("file://a/b"), None);
    }

    #[test]
    fn a_code_survives_pasting_but_not_cutting() {
        let code = format!("https://a.test/C#{}", "ab".repeat(16));
        let pasted = format!("\u{feff} https://a.te\r\nst/C#{}\r\n", "AB".repeat(16));
        assert_eq!(Code::parse(&pasted).unwrap().to_string(), code);
        assert!(Code::parse(&code[..code.len() - 1]).is_err());
    }
}
