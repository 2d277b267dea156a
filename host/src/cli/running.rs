//! The hosts that are running a config, reached through their owner-only sockets.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use bytes::Bytes;
use futures::future::join_all;
use http::{Method, Request, Response};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::timeout;

use crate::services::path_digest;
use crate::{Home, os};

/// A host that is suspended, as by Ctrl-Z, takes connections and answers none.
const PATIENCE: Duration = Duration::from_secs(3);

/// In order of preference, where several hosts run one config.
#[derive(Clone, Copy)]
pub enum Kind {
    Http,
    Stdio,
}

pub struct Running {
    socket: PathBuf,
}

/// By the config's path, so that a host is found even when its file no longer parses.
fn folder(config: &Path, home: &Home) -> io::Result<PathBuf> {
    Ok(home.data().join("running").join(&path_digest(&std::path::absolute(config)?)[..16]))
}

pub fn listen(config: &Path, home: &Home, kind: Kind) -> io::Result<os::Socket> {
    let kind = match kind {
        Kind::Http => "http",
        Kind::Stdio => "stdio",
    };
    // Random, since a process id can repeat across containers.
    let name = format!("{kind}-{}.sock", &uuid::Uuid::new_v4().simple().to_string()[..8]);
    os::Socket::bind(folder(config, home)?.join(name))
}

/// Has the running hosts look at their files now, and gives them a moment to.
pub fn nudge(config: &Path, home: &Home) {
    let _ = super::block_on(async {
        let hosts = Hosts::find(config, home).await?.answering;
        Ok(timeout(PATIENCE, join_all(hosts.iter().map(Running::catch_up))).await?)
    });
}

#[derive(Default)]
pub struct Hosts {
    pub answering: Vec<Running>,
    pub silent: usize,
}

impl Hosts {
    /// The one to ask, or `None` if none is running.
    pub fn first(&self) -> Result<Option<&Running>> {
        if self.answering.is_empty() && self.silent > 0 {
            bail!(
                "the host that runs this config does not answer; resume or end it, or use --standalone"
            );
        }
        Ok(self.answering.first())
    }

    pub async fn find(config: &Path, home: &Home) -> Result<Self> {
        let entries = std::fs::read_dir(folder(config, home)?).into_iter().flatten().flatten();
        let mut sockets: Vec<_> = entries
            .map(|it| it.path())
            .filter(|it| it.extension() == Some("sock".as_ref()))
            .collect();
        sockets.sort();
        let mut alive = Vec::new();
        for socket in sockets {
            match os::connect(&socket).await {
                Ok(_) => alive.push(Running { socket }),
                // Its host was killed.
                Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
                    drop(std::fs::remove_file(socket))
                }
                Err(_) => {}
            }
        }
        let count = alive.len();
        let probe = async |host: Running| {
            let answer = timeout(PATIENCE, host.send(Method::GET, "/healthz", Vec::new())).await;
            answer.is_ok().then_some(host)
        };
        let answering: Vec<_> =
            join_all(alive.into_iter().map(probe)).await.into_iter().flatten().collect();
        Ok(Self { silent: count - answering.len(), answering })
    }
}

impl Running {
    pub async fn send(
        &self,
        method: Method,
        path: &str,
        body: Vec<u8>,
    ) -> Result<Response<Incoming>> {
        let exchange = async {
            let stream = TokioIo::new(os::connect(&self.socket).await?);
            let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await?;
            tokio::spawn(connection);
            let request = Request::builder().method(method).uri(path).header("host", "localhost");
            anyhow::Ok(sender.send_request(request.body(Full::new(Bytes::from(body)))?).await?)
        };
        exchange.await.map_err(|error| anyhow!("the running host did not answer: {error}"))
    }

    /// The answer's JSON, whatever its status.
    pub async fn exchange(&self, method: Method, path: &str, body: Vec<u8>) -> Result<Value> {
        let body = self.send(method, path, body).await?.collect().await?.to_bytes();
        Ok(serde_json::from_slice(&body)?)
    }

    pub async fn ask<T: DeserializeOwned>(&self, method: Method, path: &str) -> Result<T> {
        let answer = self.exchange(method, path, Vec::new()).await?;
        match answer.get("error").and_then(|it| it.get("message")?.as_str()) {
            Some(message) => bail!("{message}"),
            None => serde_json::from_value(answer).map_err(|error| {
                anyhow!("the running host is of another version ({error}); restart it, or use --standalone")
            }),
        }
    }

    /// Has it take up any edit now, rather than in a moment. The error is why it did not.
    pub async fn catch_up(&self) -> Result<()> {
        self.ask::<Value>(Method::POST, "/api/reload").await.map(drop)
    }
}

pub fn segment(text: &str) -> impl std::fmt::Display {
    percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC)
}
