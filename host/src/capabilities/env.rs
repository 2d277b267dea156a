//! Environment variables: those that the config spells out, and never the host's own.

use crate::config::Item;

pub type Variables = Vec<(String, String)>;

pub fn read<'a, T>(
    table: &Item<'a>,
    read_value: impl Fn(&Item<'a>) -> Option<T>,
) -> Option<Vec<(String, T)>> {
    table.entries(|name, value| {
        if name.is_empty() || name.contains(['=', '\0']) {
            return value.reject("a variable's name cannot be empty or contain `=`");
        }
        Some((name.to_owned(), read_value(value)?))
    })
}

/// The name of one of the host's variables.
pub fn read_name(item: &Item<'_>) -> Option<String> {
    let name = item.text()?;
    let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if name.is_empty() || !plain || is_like_a_token(name) {
        return item.reject(r#"give the name of a variable, such as "API_TOKEN", not its value"#);
    }
    Some(name.to_owned())
}

/// Tokens are long and mix their letter case. One pasted as a name must not come back in an error.
pub fn is_like_a_token(name: &str) -> bool {
    name.split(['_', '-']).any(|word| word.len() >= 20 && word.contains(char::is_lowercase))
}
