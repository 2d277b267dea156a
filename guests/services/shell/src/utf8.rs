//! Finds where bytes can be cut without splitting a character.

/// The most bytes that a character has on one side of a cut.
pub const MAX_PART: usize = 3;

/// How many bytes at the start could be the rest of an earlier character.
pub fn leading_part(bytes: &[u8]) -> usize {
    bytes.iter().take(MAX_PART).take_while(|byte| *byte & 0xC0 == 0x80).count()
}

/// How many bytes at the end begin a character and do not finish it.
pub fn trailing_part(bytes: &[u8]) -> usize {
    let is_unfinished = |length: &usize| {
        let error = str::from_utf8(&bytes[bytes.len() - length..]).err();
        error.is_some_and(|it| it.valid_up_to() == 0 && it.error_len().is_none())
    };
    (1..=bytes.len().min(MAX_PART)).find(is_unfinished).unwrap_or(0)
}
