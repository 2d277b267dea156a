//! What contacts have sent, which waits in a mailbox for each until it is received or discarded.

use paddock_sdk::serde_json::{self, json};
use paddock_sdk::store::{self, Batch};
use paddock_sdk::{Error, Result, binding};

use crate::book::{Book, Contact};
use crate::config::Config;
use crate::protocol::{Kind, Outcome, Parcel};
use crate::{clock, secret};

/// How many of a contact's latest deliveries are known when they come again.
pub const MAX_RECEIPTS: usize = 256;
const ID_DIGITS: usize = 16;

#[paddock_sdk::data]
#[derive(Clone)]
pub struct Item {
    /// Made here, so that no peer chooses a key or a word that the agent passes on.
    pub id: String,
    pub kind: Kind,
    pub title: String,
    pub bytes: usize,
    pub arrived: u64,
}

#[paddock_sdk::data]
struct Receipt {
    /// The sender's.
    id: String,
    digest: String,
}

#[paddock_sdk::data]
#[derive(Default)]
pub struct Mailbox {
    /// The oldest first.
    pub items: Vec<Item>,
    receipts: Vec<Receipt>,
    #[serde(skip)]
    key: String,
    #[serde(skip)]
    stored: Option<Vec<u8>>,
}

impl Mailbox {
    pub fn load(contact: &Contact) -> Result<Self> {
        let key = format!("mailbox/{}", contact.id);
        let stored = store::get_bytes(&key)?;
        let mailbox: Option<Self> = (stored.as_deref().map(serde_json::from_slice).transpose())
            .map_err(|it| Error::failed(format!("the stored `{key}` cannot be read: {it}")))?;
        Ok(Self { key, stored, ..mailbox.unwrap_or_default() })
    }

    /// Adds to a batch the removal of the mailbox and all that it holds.
    pub fn erasing(self, batch: Batch) -> Batch {
        let batch = batch.expect(&self.key, self.stored).delete(&self.key);
        self.items.iter().fold(batch, |batch, item| batch.delete(&content_key(&item.id)))
    }

    fn saving(&self, batch: Batch) -> Result<Batch> {
        batch.expect(&self.key, self.stored.clone()).set(&self.key, self)
    }

    fn has_room(&self, bytes: usize, config: &Config) -> bool {
        let held: u64 = self.items.iter().map(|it| it.bytes as u64).sum();
        self.items.len() < config.inbox_items && held + bytes as u64 <= config.inbox_bytes.into()
    }
}

/// Stores a parcel with its receipt, so that it is answered for only once it is on disk.
pub fn file(contact: &Contact, parcel: &Parcel, config: &Config) -> Result<Outcome> {
    let whole = json!([parcel.kind, parcel.title, secret::digest(&parcel.content)]);
    let digest = secret::digest(whole.to_string())[..ID_DIGITS].to_owned();
    let item = Item {
        id: secret::random()?[..ID_DIGITS].into(),
        kind: parcel.kind,
        title: parcel.title.clone(),
        bytes: parcel.content.len(),
        arrived: clock::now(),
    };
    loop {
        // An unlink may have come between, and would leave this mailbox with no owner.
        let mut book = Book::load()?;
        if book.with_id(&contact.id).is_none_or(|it| it.link().is_none()) {
            return Ok(Outcome::UnknownLink);
        }
        let mut mailbox = Mailbox::load(contact)?;
        match mailbox.receipts.iter().find(|it| it.id == parcel.id) {
            Some(receipt) if receipt.digest == digest => return Ok(Outcome::Repeated),
            Some(_) => return Ok(Outcome::IdTaken),
            None if !mailbox.has_room(item.bytes, config) => return Ok(Outcome::InboxFull),
            None => {}
        }
        mailbox.items.push(item.clone());
        mailbox.receipts.push(Receipt { id: parcel.id.clone(), digest: digest.clone() });
        mailbox.receipts.drain(..mailbox.receipts.len().saturating_sub(MAX_RECEIPTS));
        let batch = book.unchanged().set_bytes(&content_key(&item.id), &*parcel.content);
        if mailbox.saving(batch)?.commit()? {
            let event = json!({ "contact": contact.name, "item": item.id, "kind": item.kind });
            // The item is stored, and an event that is past the binding's rate must not fail it.
            let _ = binding::emit("arrived", &event);
            return Ok(Outcome::Done);
        }
    }
}

/// An item, and whom it is from.
pub struct Waiting {
    pub contact: Contact,
    pub item: Item,
}

/// From one contact or from all, the oldest first.
pub fn waiting(name: Option<&str>) -> Result<Vec<Waiting>> {
    let book = Book::load()?;
    let contacts = match name {
        Some(name) => std::slice::from_ref(book.named(name)?),
        None => &book.contacts,
    };
    let mut all = Vec::new();
    for contact in contacts {
        let items = Mailbox::load(contact)?.items.into_iter();
        all.extend(items.map(|item| Waiting { contact: contact.clone(), item }));
    }
    all.sort_by_key(|it| it.item.arrived);
    Ok(all)
}

impl Waiting {
    pub fn find(id: &str) -> Result<Self> {
        waiting(None)?.into_iter().find(|it| it.item.id == id).ok_or_else(|| gone(id))
    }

    pub fn content(&self) -> Result<Vec<u8>> {
        store::get_bytes(&content_key(&self.item.id))?.ok_or_else(|| gone(&self.item.id))
    }

    /// Of several that try at once, one succeeds.
    pub fn remove(&self) -> Result<()> {
        let id = &self.item.id;
        loop {
            let mut mailbox = Mailbox::load(&self.contact)?;
            let place = mailbox.items.iter().position(|it| it.id == *id);
            mailbox.items.remove(place.ok_or_else(|| gone(id))?);
            if mailbox.saving(Batch::new().delete(&content_key(id)))?.commit()? {
                return Ok(());
            }
        }
    }
}

fn content_key(id: &str) -> String {
    format!("content/{id}")
}

fn gone(id: &str) -> Error {
    Error::not_found(format!("there is no item {id:?} in the inbox; ToListInbox shows what waits"))
}
