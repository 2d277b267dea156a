//! The contacts. They are one stored value, so that one compare-and-swap settles any race for a
//! code, a name or the last free place.

use paddock_sdk::store::{self, Batch};
use paddock_sdk::{Error, Result, serde_json};

use crate::clock;

const KEY: &str = "contacts";
const VERSION: u32 = 1;
pub const MAX_CONTACTS: usize = 64;
const MAX_NAME_BYTES: usize = 64;

#[paddock_sdk::data]
#[derive(Clone)]
pub struct Contact {
    /// Chosen on this host, so that no peer can pass for another.
    pub name: String,
    /// The digest of the code's secret.
    pub id: String,
    pub state: State,
}

#[paddock_sdk::data]
#[derive(Clone)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Invited {
        expires: u64,
    },
    /// The inviter has not answered, and may still need the secret that was made for it.
    Joining {
        link: Link,
        peer_secret: String,
    },
    Linked(Link),
    /// By the peer. What it sent is still in the inbox.
    Ended,
}

#[paddock_sdk::data]
#[derive(Clone)]
pub struct Link {
    pub url: String,
    /// What this host presents.
    pub own_secret: String,
    /// Of what the peer presents.
    pub peer_digest: String,
}

impl Contact {
    pub fn link(&self) -> Option<&Link> {
        match &self.state {
            State::Joining { link, .. } | State::Linked(link) => Some(link),
            State::Invited { .. } | State::Ended => None,
        }
    }

    fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }
}

#[paddock_sdk::data]
struct Versioned {
    version: u32,
}

#[paddock_sdk::data]
pub struct Book {
    version: u32,
    pub contacts: Vec<Contact>,
    #[serde(skip)]
    stored: Option<Vec<u8>>,
}

impl Book {
    /// Without the invitations that have expired.
    pub fn load() -> Result<Self> {
        let Some(stored) = store::get_bytes(KEY)? else {
            return Ok(Self { version: VERSION, contacts: Vec::new(), stored: None });
        };
        let unreadable = |it| Error::failed(format!("the stored `{KEY}` cannot be read: {it}"));
        let Versioned { version } = serde_json::from_slice(&stored).map_err(unreadable)?;
        if version != VERSION {
            return Err(Error::failed(format!(
                "the contacts are stored in format {version}, and this service reads {VERSION}; \
                 use the release that wrote them"
            )));
        }
        let mut book: Self = serde_json::from_slice(&stored).map_err(unreadable)?;
        let now = clock::now();
        book.contacts
            .retain(|it| !matches!(it.state, State::Invited { expires } if expires <= now));
        Ok(Self { stored: Some(stored), ..book })
    }

    /// Saves what `change` does. It runs again if another writer comes between.
    pub fn update<T>(mut change: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        loop {
            let mut book = Self::load()?;
            let outcome = change(&mut book)?;
            if book.saving()?.commit()? {
                return Ok(outcome);
            }
        }
    }

    /// A batch that is made only if no contact has changed since they were loaded.
    pub fn unchanged(&self) -> Batch {
        Batch::new().expect(KEY, self.stored.clone())
    }

    pub fn saving(&self) -> Result<Batch> {
        self.unchanged().set(KEY, self)
    }

    pub fn named(&self, name: &str) -> Result<&Contact> {
        self.contacts.iter().find(|it| it.is_named(name)).ok_or_else(|| {
            Error::not_found(format!("there is no contact {name:?}; ToListContacts names them all"))
        })
    }

    pub fn with_id(&mut self, id: &str) -> Option<&mut Contact> {
        self.contacts.iter_mut().find(|it| it.id == id)
    }

    /// An unused invitation gives way to a new contact of its name.
    pub fn add(&mut self, contact: Contact) -> Result<()> {
        let name = &contact.name;
        check_name(name)?;
        self.contacts
            .retain(|it| !(it.is_named(name) && matches!(it.state, State::Invited { .. })));
        if self.contacts.iter().any(|it| it.is_named(name)) {
            let advice = "choose another name, or remove it with ToUnlink";
            return Err(Error::invalid(format!("there is already a contact {name:?}; {advice}")));
        }
        if self.contacts.len() >= MAX_CONTACTS {
            return Err(Error::failed(format!(
                "there are {MAX_CONTACTS} contacts and invitations, which is the most; remove one \
                 with ToUnlink"
            )));
        }
        self.contacts.push(contact);
        Ok(())
    }
}

/// The name is also that of the folder for the contact's files.
fn check_name(name: &str) -> Result<()> {
    let is_fit = name.len() <= MAX_NAME_BYTES
        && name.starts_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
    is_fit.then_some(()).ok_or_else(|| {
        Error::invalid(format!(
            "a contact's name is up to {MAX_NAME_BYTES} bytes of letters, digits, `_` and `-`, \
             and starts with a letter or a digit"
        ))
    })
}
