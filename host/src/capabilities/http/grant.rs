//! An HTTP grant: a scheme, a host pattern, a port and a path prefix.

use std::fmt;
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::capabilities::hosts::{HostPattern, Reach};

#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    scheme: String,
    host: HostPattern,
    /// `None` is the scheme's own port, as in a `Url`.
    port: Option<u16>,
    /// Empty for every path.
    prefix: String,
}

impl Grant {
    pub fn reach(&self, url: &Url) -> Option<Reach> {
        self.reach_of_server(url).filter(|_| self.covers(url.path()))
    }

    /// Whether it is for some path on this URL's server.
    pub fn is_for_server(&self, url: &Url) -> bool {
        self.reach_of_server(url).is_some()
    }

    /// Whether it surely grants all that the other does.
    pub fn includes(&self, other: &Self) -> bool {
        (&self.scheme, &self.host, self.port) == (&other.scheme, &other.host, other.port)
            && self.covers(&other.prefix)
    }

    /// Whether it is for any part of the server that a need names.
    pub fn touches(&self, need: &str) -> bool {
        let is_within =
            |need: Self| self.to_string().parse().is_ok_and(|own| need.is_for_server(&own));
        need.parse().is_ok_and(|url| self.is_for_server(&url)) || need.parse().is_ok_and(is_within)
    }

    pub fn is_for_any_host(&self) -> bool {
        self.host == HostPattern::Any
    }

    fn reach_of_server(&self, url: &Url) -> Option<Reach> {
        let matches = url.scheme() == self.scheme && url.port() == self.port;
        self.host.reach(&url.host()?).filter(|_| matches)
    }

    /// A prefix ends at a segment: `/v2` covers `/v2` and `/v2/a`, and not `/v20`.
    fn covers(&self, path: &str) -> bool {
        let at_segment =
            |rest: &str| rest.is_empty() || rest.starts_with('/') || self.prefix.ends_with('/');
        self.prefix.is_empty()
            || path.strip_prefix(&self.prefix).is_some_and(|rest| at_segment(rest) && !climbs(rest))
    }
}

/// Whether a server might read `..` into this: some decode a path, even twice, before they
/// resolve it, take `\` for `/`, or drop what follows `;`.
fn climbs(path: &str) -> bool {
    let once = percent_decode_str(path).decode_utf8_lossy();
    let twice = percent_decode_str(&once).decode_utf8_lossy();
    twice.split(['/', '\\', ';']).any(|segment| segment.trim() == "..")
}

impl FromStr for Grant {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        const SHAPE: &str = r#"write a URL prefix such as "https://api.example.com/v2/""#;
        if !typed.contains("://") {
            return Err(format!("the scheme is missing; {SHAPE}"));
        }
        let url = Url::parse(typed).map_err(|error| format!("{error}; {SHAPE}"))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err("the scheme must be http or https; other protocols go under `tcp`".into());
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err("remove the user name and password; a grant only says where".into());
        }
        if url.query().is_some() || url.fragment().is_some() || url.path().contains('*') {
            return Err(format!("a path is a plain prefix, with no `?`, `#` or `*`; {SHAPE}"));
        }
        Ok(Self {
            scheme: url.scheme().to_owned(),
            host: url.host_str().unwrap_or_default().parse()?,
            port: url.port(),
            prefix: if url.path() == "/" { String::new() } else { url.path().to_owned() },
        })
    }
}

impl fmt::Display for Grant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        write!(out, "{}://{}{port}{}", self.scheme, self.host, self.prefix)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NAME: &str = "[a-w]{1,8}(\\.[a-w]{1,8}){1,2}";
    const SEGMENT: &str = "[a-z0-9]{1,6}";

    fn reach(grant: &str, url: &str) -> Option<Reach> {
        grant.parse::<Grant>().unwrap().reach(&url.parse().unwrap())
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_grant_is_for_one_scheme_host_and_port(name in NAME, port in 1024..65535u16) {
            let grant = format!("https://{name}:{port}");
            let shouted = format!("HTTPS://{}.:{port}/a?b", name.to_uppercase());
            prop_assert_eq!(reach(&grant, &shouted), Some(Reach::Anywhere));
            for other in [
                format!("http://{name}:{port}"),
                format!("https://{name}"),
                format!("https://{name}:{}", port + 1),
                format!("https://a.{name}:{port}"),
                format!("https://{name}.evil:{port}"),
                format!("https://{name}:{port}@evil:{port}"),
            ] {
                prop_assert_eq!(reach(&grant, &other), None, "{}", other);
            }
        }

        #[test]
        fn a_wildcard_is_for_names_below_it(name in NAME, label in NAME) {
            let grant = format!("https://*.{name}");
            let below = format!("https://{label}.{name}");
            prop_assert_eq!(reach(&grant, &below), Some(Reach::PublicOnly));
            for other in [name.clone(), format!("z{name}"), format!("{label}.{name}.z")] {
                prop_assert_eq!(reach(&grant, &format!("https://{other}")), None, "{}", other);
            }
        }

        #[test]
        fn no_spelling_leaves_a_prefix(
            prefix in SEGMENT,
            rest in SEGMENT,
            up in "(\\.|%2e|%2E|%252e){2}",
            slash in "/|%2f|%2F|%5c|\\\\|%252f|;/",
        ) {
            let grant = format!("https://a.test/{prefix}");
            let inside = format!("{grant}/{rest}");
            prop_assert!(reach(&grant, &grant).is_some() && reach(&grant, &inside).is_some());
            for other in [format!("{grant}{rest}"), format!("{grant}/{up}{slash}_{rest}")] {
                prop_assert_eq!(reach(&grant, &other), None, "{}", other);
            }
        }

        #[test]
        fn a_grant_prints_as_what_it_parses_from(typed in "(https?://)?[a-c*.:/\\[\\]1%]{0,12}") {
            if let Ok(grant) = typed.parse::<Grant>() {
                prop_assert_eq!(grant.to_string().parse(), Ok(grant));
            }
        }
    }

    #[test]
    fn a_host_with_an_empty_part_is_refused() {
        for grant in ["http://..", "http://a..b", "http://*..a", "http://a.."] {
            assert!(grant.parse::<Grant>().is_err(), "{grant}");
        }
    }

    #[test]
    fn the_bare_wildcard_does_not_reach_inner_addresses() {
        for host in ["127.0.0.1", "2130706433", "0x7f.1", "[::1]", "[::ffff:10.0.0.1]", "0"] {
            assert_eq!(reach("http://*", &format!("http://{host}")), None, "{host}");
        }
        assert_eq!(reach("http://*", "http://a.test"), Some(Reach::PublicOnly));
    }
}
