//! Accepts connections, and bounds their number, their headers and how slow they may be.

use std::io;
use std::sync::LazyLock;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Auth;
use crate::capabilities::Exceeded;
use crate::services::Host;
use crate::{os, text};

/// For a request's headers, and so also between requests.
const HEADER_PATIENCE: Duration = Duration::from_secs(10);
const LARGEST_HEAD: usize = 64 << 10;
/// For a client that has stopped reading.
const WRITE_PATIENCE: Duration = Duration::from_secs(60);
const MOST_REFUSALS: usize = 256;

/// Those that are open, which outlast the accepting of new ones.
#[derive(Default)]
pub struct Connections {
    open: TaskTracker,
    draining: CancellationToken,
}

impl Connections {
    /// Has each close once the response that it is on has been written. The future waits for that.
    pub fn drain(&self) -> impl Future<Output = ()> {
        self.draining.cancel();
        self.open.close();
        self.open.wait()
    }
}

pub async fn serve_tcp(host: &Host, connections: &Connections, listener: TcpListener, auth: Auth) {
    let router = super::router(host, auth);
    let accept = async || {
        let (stream, _) = listener.accept().await?;
        stream.set_nodelay(true)?;
        os::limit_write_stalls(&stream, WRITE_PATIENCE);
        Ok(stream)
    };
    serve(host, connections, accept, || router.clone()).await;
}

/// The routes are made for the first visitor, since most hosts never have one here.
pub async fn serve_socket(host: &Host, socket: &os::Socket) {
    let router = LazyLock::new(|| super::routes(host, Auth::Open));
    serve(host, &Connections::default(), async || socket.accept().await, || router.clone()).await;
}

async fn serve<S>(
    host: &Host,
    Connections { open, draining }: &Connections,
    accept: impl AsyncFn() -> io::Result<S>,
    router: impl Fn() -> Router,
) where
    S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
{
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_PATIENCE).max_buf_size(LARGEST_HEAD);
    let refused = TaskTracker::new();
    loop {
        let Ok(stream) = accept().await else {
            // Most likely there are no files left, and trying at once would only spin.
            tokio::time::sleep(Duration::from_millis(10)).await;
            continue;
        };
        let most = host.limits().connections;
        if open.len() < most {
            let service = TowerToHyperService::new(router());
            let (connection, draining) =
                (http.serve_connection(TokioIo::new(stream), service), draining.child_token());
            open.spawn(async move {
                let mut connection = std::pin::pin!(connection);
                if draining.run_until_cancelled(&mut connection).await.is_none() {
                    connection.as_mut().graceful_shutdown();
                    let _ = connection.await;
                }
            });
        } else if refused.len() < MOST_REFUSALS {
            refused.spawn(tokio::time::timeout(Duration::from_secs(1), refuse(stream, most)));
        }
    }
}

async fn refuse(mut stream: impl AsyncRead + AsyncWrite + Unpin, most: usize) -> io::Result<u64> {
    let message = Exceeded::count("connections", most, "connections").to_string();
    let body = text::json(&serde_json::json!({ "error": { "kind": "busy", "message": message } }));
    let response = format!(
        "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 1\r\n\
         content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes()).await?;
    stream.shutdown().await?;
    // Closing with its request unread would reset the connection, and lose the answer.
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
