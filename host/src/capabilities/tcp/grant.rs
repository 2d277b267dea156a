//! A TCP grant: a host pattern and a port.

use std::fmt;
use std::str::FromStr;

use crate::capabilities::hosts::HostPattern;

#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    pub host: HostPattern,
    pub port: u16,
}

impl Grant {
    /// Whether it is for the port that a need names. The host is the operator's to choose.
    pub fn touches(&self, need: &str) -> bool {
        need.parse().is_ok_and(|need: Self| need.port == self.port)
    }
}

impl FromStr for Grant {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (host, port) = typed
            .rsplit_once(':')
            .filter(|_| !typed.contains('/'))
            .and_then(|(host, port)| Some((host, port.parse().ok().filter(|port| *port != 0)?)))
            .ok_or(r#"write a host and a port, such as "db.internal:5432" or "[::1]:5432""#)?;
        Ok(Self { host: host.parse()?, port })
    }
}

impl fmt::Display for Grant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.host, self.port)
    }
}
