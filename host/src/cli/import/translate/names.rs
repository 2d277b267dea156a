//! Makes valid names for bindings and secrets, short enough to gain a number.

/// The ASCII words of a text, joined.
fn joined(text: &str, is_kept: fn(char) -> bool, joint: &str, longest: usize) -> String {
    let words = text.split(|c| !is_kept(c)).filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join(joint);
    name.truncate(longest);
    name.trim_matches(['-', '_']).to_owned()
}

pub fn binding(server: &str) -> String {
    match joined(server, |c| c.is_ascii_alphanumeric() || c == '_', "-", 48) {
        name if name.is_empty() => "server".into(),
        name if name.starts_with(|c: char| c.is_ascii_digit()) => format!("server-{name}"),
        name => name,
    }
}

/// In capitals, since the config takes a long name in lower case for a pasted token.
pub fn secret(binding: &str, label: &str) -> String {
    let capitals =
        |text, most| joined(text, |c| c.is_ascii_alphanumeric(), "_", most).to_uppercase();
    match (capitals(binding, 20), capitals(label, 36)) {
        (binding, label) if label.is_empty() => format!("{binding}_TOKEN"),
        (binding, label) if label.starts_with(&binding) => label,
        (binding, label) => format!("{binding}_{label}"),
    }
}
