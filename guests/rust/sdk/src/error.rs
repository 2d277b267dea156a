//! The failure of a call, and how other errors become one.

use std::error::Error as StdError;
use std::{fmt, io, iter};

use crate::ErrorKind;
use crate::wit::paddock::service::types::Error as WitError;

/// The result of a method or of a call to the host.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure that leaves the instance usable.
///
/// `?` converts any standard error, boxed error or string. For that reason this type cannot be a
/// standard error itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What the caller can do about it.
    pub kind: ErrorKind,
    /// What went wrong and, where possible, the fix.
    pub message: String,
    /// A JSON object with `content` blocks to show, or `structured` data about the failure.
    pub details: Option<String>,
}

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), details: None }
    }

    /// The arguments or the config are wrong.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// What was asked for does not exist.
    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    /// The binding has no grant for it.
    pub fn denied(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Denied, message)
    }

    /// Anything that no other kind describes.
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// The service has no method of this name.
    pub fn no_such_method(method: &str) -> Self {
        Self::not_found(format!("there is no method `{method}`"))
    }

    /// The service has no resource at this URI.
    pub fn no_such_resource(uri: &str) -> Self {
        Self::not_found(format!("there is no resource `{uri}`"))
    }

    /// The service has no prompt of this name.
    pub fn no_such_prompt(name: &str) -> Self {
        Self::not_found(format!("there is no prompt `{name}`"))
    }

    /// Puts what was being done before the message, and keeps the kind.
    #[must_use]
    pub fn context(mut self, doing: impl fmt::Display) -> Self {
        self.message = format!("{doing}: {}", self.message);
        self
    }

    pub(crate) fn from_wit(WitError { kind, message, details }: WitError) -> Self {
        Self { kind, message, details }
    }

    pub(crate) fn into_wit(self) -> WitError {
        WitError { kind: self.kind, message: self.message, details: self.details }
    }

    fn from_std(error: &(dyn StdError + 'static)) -> Self {
        let chain = || iter::successors(Some(error), |&error| error.source());
        let kind = chain().find_map(|cause| cause.downcast_ref().map(kind_of_io_error));
        let mut message = error.to_string();
        for cause in chain().skip(1).map(ToString::to_string) {
            // Many errors already quote their source.
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        Self::new(kind.unwrap_or(ErrorKind::Failed), message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl<E> From<E> for Error
where
    Box<dyn StdError>: From<E>,
{
    fn from(error: E) -> Self {
        Self::from_std(&*Box::<dyn StdError>::from(error))
    }
}

fn kind_of_io_error(error: &io::Error) -> ErrorKind {
    use io::ErrorKind as Io;
    match error.kind() {
        Io::NotFound => ErrorKind::NotFound,
        Io::PermissionDenied | Io::ReadOnlyFilesystem => ErrorKind::Denied,
        Io::InvalidInput | Io::InvalidFilename | Io::IsADirectory | Io::NotADirectory => {
            ErrorKind::Invalid
        }
        Io::TimedOut => ErrorKind::TimedOut,
        Io::ConnectionRefused | Io::HostUnreachable | Io::NetworkUnreachable | Io::NetworkDown => {
            ErrorKind::Unavailable
        }
        _ => ErrorKind::Failed,
    }
}
