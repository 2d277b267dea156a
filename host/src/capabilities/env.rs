//! Environment variables: those that the config spells out, and never the host's own.

use crate::config::Item;

pub type Variables = Vec<(String, String)>;

pub fn read(table: &Item<'_>) -> Option<Variables> {
    table.entries(|name, value| {
        if name.is_empty() || name.contains(['=', '\0']) {
            return value.reject("a variable's name cannot be empty or contain `=`");
        }
        Some((name.to_owned(), value.string()?))
    })
}

/// The name of one of the host's variables.
pub fn read_name(item: &Item<'_>) -> Option<String> {
    let name = item.text()?;
    let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    // Tokens are long and mix their letter case. One pasted here must not come back in an error.
    let like_a_token = name.len() >= 24 && name.contains(char::is_lowercase);
    if name.is_empty() || !plain || like_a_token {
        return item.reject(r#"give the name of a variable, such as "API_TOKEN", not its value"#);
    }
    Some(name.to_owned())
}
