//! Resolves a name once and hands the client only the addresses that the grant reaches, so the
//! address that was judged is the one connected to.

use std::io;
use std::net::SocketAddr;

use futures::future::BoxFuture;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use crate::capabilities::hosts::Reach;

#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error("the name has no public address")]
    NotPublic,
    #[error("{0}")]
    Failed(io::Error),
}

pub struct Resolver {
    reach: Reach,
    look_up: fn(String) -> BoxFuture<'static, io::Result<Vec<SocketAddr>>>,
}

impl Resolver {
    pub fn system(reach: Reach) -> Self {
        Self {
            reach,
            look_up: |name| {
                Box::pin(async { Ok(tokio::net::lookup_host((name, 0)).await?.collect()) })
            },
        }
    }
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let (reach, lookup) = (self.reach, (self.look_up)(name.as_str().to_owned()));
        Box::pin(async move {
            let mut addresses = lookup.await.map_err(LookupError::Failed)?;
            addresses.retain(|address| reach.allows(address.ip()));
            if addresses.is_empty() {
                return Err(LookupError::NotPublic.into());
            }
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only resolves: nothing is sent to these addresses.
    async fn resolve(reach: Reach, name: &str) -> Result<Vec<String>, String> {
        let look_up = |name: String| {
            let addresses: &[&str] = match name.as_str() {
                "inner.test" => &["10.0.0.5:0", "[fe80::1]:0", "[::ffff:127.0.0.1]:0"],
                _ => &["192.168.0.5:0", "11.0.0.5:0"],
            };
            Box::pin(std::future::ready(Ok(addresses
                .iter()
                .map(|it| it.parse().unwrap())
                .collect()))) as BoxFuture<_>
        };
        match (Resolver { reach, look_up }).resolve(name.parse().unwrap()).await {
            Ok(addresses) => Ok(addresses.map(|it| it.ip().to_string()).collect()),
            Err(error) => Err(error.to_string()),
        }
    }

    #[tokio::test]
    async fn a_wildcard_keeps_only_public_addresses() {
        assert_eq!(resolve(Reach::PublicOnly, "mixed.test").await.unwrap(), ["11.0.0.5"]);
        let refusal = resolve(Reach::PublicOnly, "inner.test").await.unwrap_err();
        assert_eq!(refusal, "the name has no public address");
    }

    #[tokio::test]
    async fn an_exact_grant_keeps_them_all() {
        assert_eq!(resolve(Reach::Anywhere, "inner.test").await.unwrap().len(), 3);
    }
}
