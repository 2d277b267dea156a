//! `paddock serve`.

use std::io::IsTerminal;
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use tokio::net::TcpListener;

use super::running::{self, Kind};
use super::{Interrupted, Usage, block_on, new_host, remark, run_on, unless_interrupted};
use crate::fronts::http::listener;
use crate::{Auth, Config, Home, Host, Trust};

const SHORTEST_TOKEN: usize = 16;
/// How long the calls under way have after a signal.
const DRAINING: Duration = Duration::from_secs(5);

pub fn over_stdio(config: &Config, home: &Home, trust: Trust) -> Result<()> {
    block_on(async {
        let host = new_host(config, home)?;
        let serving = async { Ok(crate::serve_stdio(host.stdio_session()).await?) };
        let outcome = until_it_ends(&host, home, trust, Kind::Stdio, serving).await;
        host.stop().await;
        outcome
    })
}

pub fn over_http(
    config: &Config,
    home: &Home,
    trust: Trust,
    typed: &str,
    no_auth: bool,
) -> Result<()> {
    let address = address(typed)?;
    if no_auth && !address.ip().to_canonical().is_loopback() {
        bail!(Usage(format!(
            "--no-auth would give everyone who can reach {address} the operator's rights; it works on loopback only"
        )));
    }
    let (auth, generated) = auth(config, home, no_auth)?;
    run_on(tokio::runtime::Runtime::new()?, async {
        let host = new_host(config, home)?;
        let listener = TcpListener::bind(address).await;
        let listener = listener.map_err(|error| anyhow!("cannot listen on {address}: {error}"))?;
        let connections = listener::Connections::default();
        let serving = async {
            greet(listener.local_addr()?, &auth, generated);
            listener::serve_tcp(&host, &connections, listener, auth).await;
            Ok(())
        };
        let outcome = until_it_ends(&host, home, trust, Kind::Http, serving).await;
        host.stop_timers();
        let drained = connections.drain();
        let _ = tokio::time::timeout(DRAINING, host.metrics().until_idle()).await;
        // This ends the streams, which would otherwise keep their connections.
        host.stop().await;
        let _ = tokio::time::timeout(DRAINING, drained).await;
        outcome
    })
}

/// A signal is how a server is meant to end.
async fn until_it_ends(
    host: &Host,
    home: &Home,
    trust: Trust,
    kind: Kind,
    serving: impl Future<Output = Result<()>>,
) -> Result<()> {
    let socket = running::listen(host.config().path(), home, kind)
        .inspect_err(|error| log::warn!("other commands cannot reach this host: {error}"));
    let beside = async {
        let commands = futures::future::OptionFuture::from(
            socket.as_ref().ok().map(|it| listener::serve_socket(host, it)),
        );
        tokio::join!(commands, host.follow(trust));
        std::future::pending().await
    };
    let both = async {
        tokio::select! {
            biased;
            outcome = serving => outcome,
            never = beside => never,
        }
    };
    match unless_interrupted(both).await {
        Err(error) if error.is::<Interrupted>() => Ok(()),
        outcome => outcome,
    }
}

fn address(typed: &str) -> Result<SocketAddr> {
    // A port alone is on loopback, never on every address.
    if let Ok(port) = typed.trim_start_matches(':').parse::<u16>() {
        return Ok(([127, 0, 0, 1], port).into());
    }
    let found = typed.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    Ok(found.ok_or_else(|| {
        Usage(format!("`{typed}` is not an address; write one like 127.0.0.1:8080"))
    })?)
}

/// With the token, where it is a generated one.
fn auth(config: &Config, home: &Home, no_auth: bool) -> Result<(Auth, Option<String>)> {
    match std::env::var("PADDOCK_TOKEN").map(|it| it.trim().to_owned()) {
        _ if no_auth => Ok((Auth::Open, None)),
        Ok(token)
            if token.len() >= SHORTEST_TOKEN && token.bytes().all(|c| c.is_ascii_graphic()) =>
        {
            Ok((Auth::Token(token), None))
        }
        Ok(token) if !token.is_empty() => bail!(Usage(format!(
            "PADDOCK_TOKEN must be at least {SHORTEST_TOKEN} visible ASCII characters; unset it to have one generated"
        ))),
        _ => {
            let token = config.tokens(home).operator();
            Ok((Auth::Generated, Some(token.map_err(|it| anyhow!("cannot keep a token: {it}"))?)))
        }
    }
}

fn greet(address: SocketAddr, auth: &Auth, generated: Option<String>) {
    remark(format!("Listening on http://{address}"));
    match (auth, generated) {
        // Only a terminal gets the token, since a log is kept and shared.
        (_, Some(token)) if std::io::stderr().is_terminal() => {
            remark(format!("The console: http://{address}/#token={token}"))
        }
        (_, Some(_)) => remark("`paddock client token` prints the bearer token."),
        (Auth::Open, _) => {
            remark("With --no-auth, every user and program on this machine is the operator.")
        }
        _ => {}
    }
}
