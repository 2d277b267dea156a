//! A link's life: invited, joined, confirmed and ended.

use paddock_sdk::serde_json::json;
use paddock_sdk::{Error, Result, binding};

use crate::address::{self, Code};
use crate::book::{Book, Contact, Link, State};
use crate::inbox::Mailbox;
use crate::protocol::{Offer, Outcome};
use crate::views::{Invitation, Unlinked};
use crate::{clock, peer, secret};

pub const DEFAULT_SECONDS: u32 = 60 * 60;
pub const MAX_SECONDS: u32 = 7 * 24 * 60 * 60;

pub fn invite(own_url: &str, name: &str, seconds: u32) -> Result<Invitation> {
    let code = Code { url: own_url.into(), secret: secret::random()? };
    let expires = clock::now() + u64::from(seconds) * 1000;
    let contact =
        Contact { name: name.into(), id: code.link_id(), state: State::Invited { expires } };
    Book::update(|book| book.add(contact.clone()))?;
    Ok(Invitation { code: code.to_string(), expires: clock::show(expires) })
}

/// The joiner's side. Its secrets are stored first, so that each attempt offers the same ones.
pub fn join(own_url: &str, name: &str, code: &Code) -> Result<Contact> {
    let contact = Book::update(|book| prepare(book, name, code))?;
    let (link, peer_secret) = match &contact.state {
        State::Joining { link, peer_secret } => (link, peer_secret),
        State::Linked(_) => return Ok(contact),
        State::Invited { .. } => {
            return Err(Error::invalid("this code was made here; it is for the other host"));
        }
        State::Ended => return Err(Error::invalid("this code is used; ask for a new one")),
    };
    let offer = Offer {
        code: code.secret.clone(),
        url: own_url.into(),
        secret: peer_secret.clone(),
        digest: secret::digest(&link.own_secret),
    };
    let outcome = peer::offer(&link.url, &offer)
        .map_err(|it| peer::with_retry_advice(it, "accept the same code again to finish"))?;
    if let Err(refusal) = outcome.success() {
        let is_this_attempt =
            |it: &Contact| it.id == contact.id && matches!(it.state, State::Joining { .. });
        Book::update(|book| {
            book.contacts.retain(|it| !is_this_attempt(it));
            Ok(())
        })?;
        return Err(refusal);
    }
    confirm(&contact)?;
    Book::load()?.named(&contact.name).cloned()
}

fn prepare(book: &mut Book, name: &str, code: &Code) -> Result<Contact> {
    if let Some(known) = book.with_id(&code.link_id()) {
        // Its secrets may have gone to the first address, so they are never offered to another.
        if let Some(link) = known.link().filter(|it| it.url != code.url) {
            return Err(Error::invalid(format!(
                "this code was accepted before with the address {}, as {:?}; if that address is \
                 wrong, remove the contact with ToUnlink and accept the code again",
                link.url, known.name
            )));
        }
        return Ok(known.clone());
    }
    let peer_secret = secret::random()?;
    let link = Link {
        url: code.url.clone(),
        own_secret: secret::random()?,
        peer_digest: secret::digest(&peer_secret),
    };
    let state = State::Joining { link, peer_secret };
    let contact = Contact { name: name.into(), id: code.link_id(), state };
    book.add(contact.clone())?;
    Ok(contact)
}

/// The inviter has shown that it holds the link, so its secret is no longer kept.
pub fn confirm(contact: &Contact) -> Result<()> {
    if !matches!(contact.state, State::Joining { .. }) {
        return Ok(());
    }
    let is_news = Book::update(|book| {
        let Some(contact) = book.with_id(&contact.id) else { return Ok(false) };
        let State::Joining { link, .. } = &contact.state else { return Ok(false) };
        contact.state = State::Linked(link.clone());
        Ok(true)
    })?;
    if is_news {
        announce("linked", &contact.name);
    }
    Ok(())
}

/// The inviter's side. Only a good code writes anything.
pub fn admit(offer: &Offer) -> Result<Outcome> {
    let is_sound = secret::is_secret(&offer.secret) && secret::is_digest(&offer.digest);
    let Some(url) = address::parse(&offer.url).filter(|_| is_sound) else {
        return Ok(Outcome::Malformed);
    };
    let link = Link { url, own_secret: offer.secret.clone(), peer_digest: offer.digest.clone() };
    loop {
        let mut book = Book::load()?;
        let Some(contact) = book.with_id(&secret::digest(&offer.code)) else {
            return Ok(Outcome::UnknownCode);
        };
        match &contact.state {
            State::Invited { .. } => contact.state = State::Linked(link.clone()),
            State::Linked(made) if made.peer_digest == link.peer_digest => {
                return Ok(Outcome::Repeated);
            }
            _ => return Ok(Outcome::UnknownCode),
        }
        let name = contact.name.clone();
        if book.saving()?.commit()? {
            announce("linked", &name);
            return Ok(Outcome::Done);
        }
    }
}

/// Ends the link here first, so that a peer that is down or unwilling cannot keep it.
pub fn unlink(name: &str, discard: bool) -> Result<Unlinked> {
    let (contact, discarded) = loop {
        let mut book = Book::load()?;
        let contact = book.named(name)?.clone();
        let mailbox = Mailbox::load(&contact)?;
        let waiting = mailbox.items.len();
        if waiting > 0 && !discard {
            return Err(Error::invalid(format!(
                "the inbox still holds {waiting} from {}; receive them, or pass `discard`",
                contact.name
            )));
        }
        book.contacts.retain(|it| it.id != contact.id);
        if mailbox.erasing(book.saving()?).commit()? {
            break (contact, waiting);
        }
    };
    if contact.link().is_some() {
        announce("unlinked", &contact.name);
    }
    let peer_told = peer::ask(&contact, "unlink", &()).and_then(Outcome::success).is_ok();
    Ok(Unlinked { peer_told, discarded })
}

pub fn end_for_peer(contact: &Contact) -> Result<Outcome> {
    Book::update(|book| Ok(book.with_id(&contact.id).map(|it| it.state = State::Ended)))?;
    announce("unlinked", &contact.name);
    Ok(Outcome::Done)
}

fn announce(event: &str, name: &str) {
    // The change is stored, and an event that is past the binding's rate must not fail it.
    let _ = binding::emit(event, &json!({ "contact": name }));
}
