//! Why stored data could not be read or changed. After any of these it is as it was.

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Invalid(String),
    /// With the source that it belongs to.
    #[error("its stored data is that of {0}")]
    Foreign(String),
    #[error("the store is full")]
    OverQuota,
    #[error("it has too many timers")]
    TooManyTimers,
    #[error("a later Paddock wrote its stored data, in format {0}; upgrade")]
    Later(usize),
    #[error("the disk is full")]
    DiskFull,
    #[error("another process has held the store for too long")]
    Busy,
    #[error(
        "its stored data is damaged; `paddock data import --replace` restores an export, and `clear` drops it"
    )]
    Damaged,
    #[error("cannot use the store: {0}")]
    Disk(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            // SQLite's own text for these has the file's path, or does not say what to look at.
            Some(ErrorCode::CannotOpen | ErrorCode::SystemIoFailure) => {
                Self::Disk("the disk refused; it may be full or failing".into())
            }
            _ => Self::Disk(error.to_string()),
        }
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::StorageFull => Self::DiskFull,
            _ => Self::Disk(error.to_string()),
        }
    }
}

pub(super) fn ensure(is_met: bool, rule: &str) -> Result<(), StoreError> {
    if is_met { Ok(()) } else { Err(StoreError::Invalid(rule.into())) }
}
