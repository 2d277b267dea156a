//! The host part of a network grant: a name, an address, `*.suffix` or `*`.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use url::Host;

use super::address::is_public;

/// Which of a granted name's addresses may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// A wildcard matched, and whoever owns a name under it can point that name anywhere.
    PublicOnly,
    /// The operator named this very host.
    Anywhere,
}

impl Reach {
    pub fn allows(self, address: IpAddr) -> bool {
        self == Self::Anywhere || is_public(address)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum HostPattern {
    Exact(Host),
    /// Names that end with this, which starts with a dot.
    Below(String),
    Any,
}

impl HostPattern {
    pub fn reach(&self, host: &Host<impl AsRef<str>>) -> Option<Reach> {
        let wildcard = |matched: bool| matched.then_some(Reach::PublicOnly);
        let exact = |matched: bool| matched.then_some(Reach::Anywhere);
        match (self, host) {
            (Self::Exact(Host::Domain(own)), Host::Domain(name)) => exact(own == undotted(name)),
            (Self::Exact(own), _) => exact(address(own).is_some() && address(own) == address(host)),
            (Self::Below(suffix), Host::Domain(name)) => {
                wildcard(undotted(name).strip_suffix(suffix).is_some_and(|it| !it.is_empty()))
            }
            (Self::Below(_), _) => None,
            (Self::Any, _) => wildcard(address(host).is_none_or(is_public)),
        }
    }
}

/// A name means the same with the root's dot at its end.
fn undotted(name: &impl AsRef<str>) -> &str {
    name.as_ref().strip_suffix('.').unwrap_or(name.as_ref())
}

pub fn address<S>(host: &Host<S>) -> Option<IpAddr> {
    match host {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some((*address).into()),
        Host::Ipv6(address) => Some(address.to_canonical()),
    }
}

pub fn from_address(address: IpAddr) -> Host {
    match address {
        IpAddr::V4(address) => Host::Ipv4(address),
        IpAddr::V6(address) => Host::Ipv6(address),
    }
}

impl FromStr for HostPattern {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        if typed == "*" {
            return Ok(Self::Any);
        }
        let below = typed.strip_prefix("*.");
        let host = below.unwrap_or(typed);
        if host.contains('*') {
            return Err("`*` can only be the whole host or its first part: `*.example.com`".into());
        }
        match (Host::parse(undotted(&host)), below) {
            (Ok(Host::Domain(name)), _) if name.split('.').any(str::is_empty) => {
                Err("the host has an empty part; remove the extra dot".into())
            }
            (Ok(host), None) => Ok(Self::Exact(host)),
            (Ok(Host::Domain(name)), Some(_)) => Ok(Self::Below(format!(".{name}"))),
            (Ok(_), Some(_)) => Err("`*.` goes before a name, not an address".into()),
            (Err(error), _) => Err(format!("the host is not a name or an address: {error}")),
        }
    }
}

impl fmt::Display for HostPattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(host) => host.fmt(out),
            Self::Below(suffix) => write!(out, "*{suffix}"),
            Self::Any => out.write_str("*"),
        }
    }
}
