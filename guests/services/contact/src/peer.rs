//! Requests to another host.

use std::time::Duration;

use paddock_sdk::serde::Serialize;
use paddock_sdk::{Error, ErrorKind, Result, binding, http};

use crate::book::{Book, Contact, State};
use crate::protocol::{Answer, Kind, LINK_HEADER, Offer, Outcome, Parcel, ROUTES, SECRET_HEADER};
use crate::views::Sent;
use crate::{linking, secret};

const LONGEST_WAIT: Duration = Duration::from_secs(45);

pub fn offer(url: &str, offer: &Offer) -> Result<Outcome> {
    exchange(url, http::post(format!("{url}{ROUTES}link")).json(offer)?)
}

/// An error means that no answer came. A refusal is an outcome.
pub fn ask(contact: &Contact, route: &str, body: &impl Serialize) -> Result<Outcome> {
    let link = contact.link().ok_or_else(|| {
        Error::invalid(match contact.state {
            State::Invited { .. } => "they have not accepted the invitation yet",
            _ => "they have ended the link; remove it with ToUnlink, and link again",
        })
    })?;
    let request = http::post(format!("{}{ROUTES}{route}", link.url))
        .header(LINK_HEADER, &contact.id)
        .header(SECRET_HEADER, &link.own_secret);
    exchange(&link.url, request.json(body)?)
}

pub fn check(name: &str) -> Result<String> {
    let contact = Book::load()?.named(name)?.clone();
    let asked = ask(&contact, "check", &()).and_then(Outcome::success);
    asked.map_err(|it| it.context(format_args!("cannot reach {}", contact.name)))?;
    linking::confirm(&contact)?;
    Ok(format!("{} is reachable, and knows this link.", contact.name))
}

pub fn deliver(
    name: &str,
    id: Option<String>,
    kind: Kind,
    title: String,
    content: Vec<u8>,
) -> Result<Sent> {
    let contact = Book::load()?.named(name)?.clone();
    let id = id.map_or_else(secret::random, Ok)?;
    let delivery = Parcel::new(id.clone(), kind, title, content)?.pack()?;
    let outcome = ask(&contact, "deliver", &delivery)
        .map_err(|it| with_retry_advice(it, &format!("to send it only once, retry with id {id:?}")))
        .and_then(Outcome::success)
        .map_err(|it| it.context(format_args!("cannot deliver to {}", contact.name)))?;
    Ok(Sent { id, repeated: outcome == Outcome::Repeated })
}

/// For a request that had no answer, and so may have been served.
pub fn with_retry_advice(mut error: Error, advice: &str) -> Error {
    if !matches!(error.kind, ErrorKind::Denied | ErrorKind::Invalid) {
        error.message = format!("{}. It may have arrived; {advice}", error.message);
    }
    error
}

fn exchange(url: &str, request: http::Request) -> Result<Outcome> {
    // Short of the call's deadline, so that the agent still learns how to retry.
    let request = request.timeout(LONGEST_WAIT.min(binding::time_left() * 3 / 4));
    let response = request.send().map_err(|error| match error.kind {
        ErrorKind::Denied => Error::denied(format!(
            "this binding's `http` grant does not reach the peer, so nothing was sent. If the \
             operator trusts that address, they add it under [bindings.{}]:\n\n\
             http = [\"{url}/peer/\"]",
            binding::name()
        )),
        _ => error,
    })?;
    match response.json() {
        Ok(Answer { outcome }) if outcome.status() == response.status => Ok(outcome),
        _ => Err(unexpected(response.status)),
    }
}

fn unexpected(status: u16) -> Error {
    let (kind, meaning) = match status {
        401 => (ErrorKind::Denied, "its binding needs `public = [\"/peer/\"]`"),
        403 => (ErrorKind::Denied, "its `[http] hosts` may lack the name in its address"),
        413 => (ErrorKind::Invalid, "it takes nothing so large"),
        429 => (ErrorKind::Unavailable, "it is busy"),
        500.. => (ErrorKind::Unavailable, "it is stopped or failing, or its store is full"),
        _ => (ErrorKind::Failed, "no contact service is at that address"),
    };
    Error::new(kind, format!("the peer's host answered {status}: {meaning}"))
}
