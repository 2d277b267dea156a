//! Questions to a person at a terminal.

use std::io::{self, IsTerminal};

use crate::printable;

pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// `None` for an empty answer.
pub fn line(question: &str) -> io::Result<Option<String>> {
    eprint!("{} ", printable(question));
    let ended = || io::Error::other("there was no answer, and nothing was changed");
    let answer = io::stdin().lines().next().ok_or_else(ended)??;
    Ok(Some(answer.trim().to_owned()).filter(|it| !it.is_empty()))
}

/// The same, without showing what is typed.
pub fn secret(question: &str) -> io::Result<Option<String>> {
    let answer = rpassword::prompt_password(printable(question) + " ")?;
    Ok(Some(answer.trim().to_owned()).filter(|it| !it.is_empty()))
}

pub fn agrees(question: &str) -> io::Result<bool> {
    let answer = line(&format!("{question} [y/N]"))?.unwrap_or_default();
    Ok(matches!(answer.to_lowercase().as_str(), "y" | "yes"))
}
