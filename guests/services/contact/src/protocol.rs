//! What two hosts say to each other.

use base64::prelude::{BASE64_STANDARD, Engine};
use paddock_sdk::{Error, ErrorKind, Result};

pub const ROUTES: &str = "/peer/v1/";
pub const LINK_HEADER: &str = "x-module-link";
pub const SECRET_HEADER: &str = "x-module-secret";

const MAX_ID_BYTES: usize = 64;
const MAX_TITLE_BYTES: usize = 255;

/// The body of `link`. The joiner makes both secrets, so the answer holds none and can be lost.
#[paddock_sdk::data]
pub struct Offer {
    /// The code's secret.
    pub code: String,
    /// The joiner's address.
    pub url: String,
    /// What the inviter is to present.
    pub secret: String,
    /// Of what the joiner will present.
    pub digest: String,
}

#[paddock_sdk::data]
#[derive(Clone, Copy, Debug, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Message,
    Text,
    File,
}

impl Kind {
    /// A file of this size, in base64, fits the host's bound on a public request.
    pub fn max_bytes(self) -> usize {
        match self {
            Self::Message => 16 << 10,
            Self::Text => 256 << 10,
            Self::File => 4 << 20,
        }
    }
}

/// The body of `deliver`.
#[paddock_sdk::data]
pub struct Delivery {
    pub id: String,
    pub kind: Kind,
    #[serde(default)]
    pub title: String,
    /// A file's is base64.
    pub content: String,
}

/// A delivery that is within the limits, which both ends check.
pub struct Parcel {
    pub id: String,
    pub kind: Kind,
    pub title: String,
    pub content: Vec<u8>,
}

impl Parcel {
    pub fn new(id: String, kind: Kind, title: String, content: Vec<u8>) -> Result<Self> {
        let is_plain = |it: u8| it.is_ascii_alphanumeric() || b"_-".contains(&it);
        let problem = if !(1..=MAX_ID_BYTES).contains(&id.len()) || !id.bytes().all(is_plain) {
            format!("an id is 1 to {MAX_ID_BYTES} ASCII letters, digits, `_` and `-`")
        } else if title.len() > MAX_TITLE_BYTES || title.contains(char::is_control) {
            format!("a title or a file's name is one line of up to {MAX_TITLE_BYTES} bytes")
        } else if content.len() > kind.max_bytes() {
            let [message, text, file] =
                [Kind::Message, Kind::Text, Kind::File].map(|it| it.max_bytes() >> 10);
            format!(
                "it is too large: a message is {message} KiB at most, a shared text {text} KiB \
                 and a file {} MiB",
                file >> 10
            )
        } else {
            return Ok(Self { id, kind, title, content });
        };
        Err(Error::invalid(problem))
    }

    pub fn unpack(Delivery { id, kind, title, content }: Delivery) -> Option<Self> {
        let content = match kind {
            Kind::File => BASE64_STANDARD.decode(content).ok()?,
            Kind::Message | Kind::Text => content.into_bytes(),
        };
        Self::new(id, kind, title, content).ok()
    }

    pub fn pack(self) -> Result<Delivery> {
        let content = match self.kind {
            Kind::File => BASE64_STANDARD.encode(self.content),
            Kind::Message | Kind::Text => String::from_utf8(self.content)?,
        };
        Ok(Delivery { id: self.id, kind: self.kind, title: self.title, content })
    }
}

/// The body of every response. It is a closed set, so no error ever quotes a peer.
#[paddock_sdk::data]
pub struct Answer {
    pub outcome: Outcome,
}

#[paddock_sdk::data]
#[derive(Clone, Copy, Debug, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Done,
    /// An earlier attempt did it.
    Repeated,
    Malformed,
    UnknownRoute,
    UnknownCode,
    UnknownLink,
    IdTaken,
    InboxFull,
}

impl Outcome {
    pub fn status(self) -> u16 {
        match self {
            Self::Done | Self::Repeated => 200,
            Self::Malformed => 400,
            Self::UnknownCode | Self::UnknownLink => 403,
            Self::UnknownRoute => 404,
            Self::IdTaken => 409,
            Self::InboxFull => 507,
        }
    }

    /// Turns a refusal into an error.
    pub fn success(self) -> Result<Self> {
        let (kind, message) = match self {
            Self::Done | Self::Repeated => return Ok(self),
            Self::Malformed | Self::UnknownRoute => {
                (ErrorKind::Failed, "the peer did not understand the request; check its address")
            }
            Self::UnknownCode => {
                (ErrorKind::Invalid, "the code is wrong, used or expired; ask for a new one")
            }
            Self::UnknownLink => (
                ErrorKind::Failed,
                "the peer does not know this link; remove it with ToUnlink, and link again",
            ),
            Self::IdTaken => {
                (ErrorKind::Invalid, "this id was used for other content; send it with a new one")
            }
            Self::InboxFull => (
                ErrorKind::Unavailable,
                "the peer's inbox has no room for this; send it again once they have received or \
                 discarded what waits",
            ),
        };
        Err(Error::new(kind, message))
    }
}
