//! The web module, where peers come in with no token of the host's.

use paddock_sdk::Result;
use paddock_sdk::web::{Request, Response};

use crate::book::{Book, Contact};
use crate::config::Config;
use crate::protocol::{Answer, LINK_HEADER, Outcome, Parcel, ROUTES, SECRET_HEADER};
use crate::{inbox, linking, secret};

/// An offer is the one body that is parsed for a stranger.
const MAX_OFFER_BYTES: usize = 4096;

pub fn answer(request: &Request, config: &Config) -> Result<Response> {
    let outcome = serve(request, config)?;
    Ok(Response::of_json(&Answer { outcome })?.with_status(outcome.status()))
}

fn serve(request: &Request, config: &Config) -> Result<Outcome> {
    match request.url.strip_prefix(ROUTES).filter(|_| request.method == "POST") {
        Some("link") if request.body.len() > MAX_OFFER_BYTES => Ok(Outcome::Malformed),
        Some("link") => request.json().map_or(Ok(Outcome::Malformed), |it| linking::admit(&it)),
        Some("check") => for_contact(request, |_| Ok(Outcome::Done)),
        Some("unlink") => for_contact(request, linking::end_for_peer),
        Some("deliver") => for_contact(request, |contact| {
            let parcel = request.json().ok().and_then(Parcel::unpack);
            parcel.map_or(Ok(Outcome::Malformed), |it| inbox::file(contact, &it, config))
        }),
        _ => Ok(Outcome::UnknownRoute),
    }
}

fn for_contact(
    request: &Request,
    act: impl FnOnce(&Contact) -> Result<Outcome>,
) -> Result<Outcome> {
    let (Some(id), Some(secret)) = (request.header(LINK_HEADER), request.header(SECRET_HEADER))
    else {
        return Ok(Outcome::UnknownLink);
    };
    let (mut book, digest) = (Book::load()?, secret::digest(secret));
    let is_genuine = |it: &&mut Contact| it.link().is_some_and(|link| link.peer_digest == digest);
    let Some(contact) = book.with_id(id).filter(is_genuine) else {
        return Ok(Outcome::UnknownLink);
    };
    linking::confirm(contact)?;
    act(contact)
}
