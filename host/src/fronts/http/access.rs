//! Who a request is from, and which of that client's sessions it is in.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::{Problem, Shared};
use crate::capabilities::Event;
use crate::services::{Hold, Host, OPERATOR, Session, Tokens};
use crate::text;

const SESSION_HEADER: &str = "paddock-session";

/// How the operator is known. Named clients always have the tokens that were issued to them.
#[derive(Clone)]
#[non_exhaustive]
pub enum Auth {
    /// By this bearer token.
    Token(String),
    /// By the one that `paddock client token` prints, or [`Host::issue_token`] makes.
    Generated,
    /// A request with no token is the operator's. For a listener that only the operator can reach.
    Open,
}

/// One token's stay, which ends with all that it opened when the token is replaced or revoked.
pub struct Stay {
    pub client: String,
    pub ended: CancellationToken,
    pub mcp: OnceLock<Arc<super::mcp::Service>>,
    digest: Option<String>,
}

pub struct Gate {
    host: Host,
    tokens: Tokens,
    is_open: bool,
    /// The operator's digest, unless that is on disk.
    fixed: Option<Option<String>>,
    stays: Mutex<HashMap<String, Arc<Stay>>>,
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

impl Gate {
    pub fn new(host: &Host, auth: Auth) -> Arc<Self> {
        let fixed = match &auth {
            Auth::Token(token) => Some(Some(text::digest(token.trim()))),
            Auth::Generated => None,
            Auth::Open => Some(None),
        };
        let is_open = matches!(auth, Auth::Open);
        let gate = Arc::new(Self {
            host: host.clone(),
            tokens: host.tokens(),
            is_open,
            fixed,
            stays: Mutex::default(),
        });
        tokio::spawn(Self::sweep(Arc::downgrade(&gate), host.events().listen()));
        gate
    }

    fn digest(&self, client: &str) -> Option<String> {
        match &self.fixed {
            Some(fixed) if client == OPERATOR => fixed.clone(),
            _ => self.host.has_client(client).then(|| self.tokens.digest(client))?,
        }
    }

    /// Digests are compared, so the time that takes says nothing about a token.
    pub fn admit(&self, token: Option<&str>) -> Result<Arc<Stay>, Problem> {
        let (claimant, digest) = (token.and_then(Tokens::claimant), token.map(text::digest));
        // The operator chose this one, so it can look like any other.
        let is_fixed = digest.is_some() && self.fixed.as_ref() == Some(&digest);
        let (client, digest) = match claimant.filter(|_| !is_fixed).unwrap_or(OPERATOR) {
            OPERATOR if self.is_open => (OPERATOR, None),
            _ if token.is_none_or(str::is_empty) => {
                return Err(Problem::unauthorized("send the header `Authorization: Bearer TOKEN`"));
            }
            client => (client, digest),
        };
        let is_valid = || self.digest(client) == digest;
        let stay = is_valid().then(|| self.stay(client, digest.clone(), is_valid)).flatten();
        stay.ok_or_else(|| Problem::unauthorized("this token is wrong, or was replaced or revoked"))
    }

    fn stay(
        &self,
        client: &str,
        digest: Option<String>,
        is_valid: impl Fn() -> bool,
    ) -> Option<Arc<Stay>> {
        let stays = &mut *self.stays.lock();
        match stays.get(client) {
            Some(stay) if stay.digest == digest => return Some(stay.clone()),
            // Asked again, since the other token could be the newer one.
            Some(_) if !is_valid() => return None,
            Some(stale) => self.end(stale),
            None => {}
        }
        let ended = self.host.stopping().child_token();
        let stay = Arc::new(Stay { client: client.into(), ended, mcp: OnceLock::new(), digest });
        stays.insert(client.into(), stay.clone());
        Some(stay)
    }

    fn end(&self, stay: &Stay) {
        stay.ended.cancel();
        let own = self.host.sessions().into_iter().filter(|it| it.client() == stay.client);
        own.filter(|it| !it.is_lasting()).for_each(|session| session.close_soon());
    }

    /// A token that was revoked makes no more requests, but may have streams open.
    async fn sweep(gate: Weak<Self>, mut events: tokio::sync::broadcast::Receiver<Arc<Event>>) {
        while let event = events.recv().await
            && !matches!(event, Err(tokio::sync::broadcast::error::RecvError::Closed))
            && let Some(gate) = gate.upgrade()
        {
            if event.is_err()
                || event.is_ok_and(|it| matches!(*it, Event::Reload { .. } | Event::Stirred))
            {
                let is_stale =
                    |_: &String, stay: &mut Arc<Stay>| stay.digest != gate.digest(&stay.client);
                gate.stays.lock().extract_if(is_stale).for_each(|(_, stay)| gate.end(&stay));
            }
        }
    }
}

/// A request that has been let in.
pub struct Visitor {
    pub stay: Arc<Stay>,
    pub session: Session,
    _hold: Hold,
}

impl Visitor {
    pub fn new(host: &Host, stay: Arc<Stay>, key: Option<&str>) -> Result<Self, Problem> {
        loop {
            let session = host.client_session(&stay.client, key)?;
            let hold = session.hold();
            // It may have expired just now, and then the key opens a new one.
            if !session.caller().has_left() || host.stopping().is_cancelled() {
                return Ok(Self { _hold: hold, session, stay });
            }
        }
    }

    /// Runs `work`, unless its token is revoked first.
    pub async fn during_stay<T>(&self, work: impl Future<Output = T>) -> Result<T, Problem> {
        tokio::select! {
            biased;
            output = work => Ok(output),
            () = self.stay.ended.cancelled() => Err(match self.session.host().stopping().is_cancelled() {
                true => Problem::busy("the host is stopping"),
                false => Problem::unauthorized("this token was replaced or revoked"),
            }),
        }
    }
}

impl FromRequestParts<Shared> for Visitor {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, front: &Shared) -> Result<Self, Problem> {
        let stay = front.gate.admit(bearer(&request.headers))?;
        let key = request.headers.get(SESSION_HEADER).map(|key| {
            let is_fit = |it: &&str| {
                (1..=128).contains(&it.len()) && it.bytes().all(|c| c.is_ascii_graphic())
            };
            let unfit =
                || Problem::invalid("`Paddock-Session` is 1 to 128 visible ASCII characters");
            key.to_str().ok().filter(is_fit).ok_or_else(unfit)
        });
        Self::new(&front.host, stay, key.transpose()?)
    }
}

pub struct Operator;

impl FromRequestParts<Shared> for Operator {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, front: &Shared) -> Result<Self, Problem> {
        match front.gate.admit(bearer(&request.headers))?.client.as_str() {
            OPERATOR => Ok(Self),
            _ => Err(Problem::forbidden("only the operator's token may do this")),
        }
    }
}
