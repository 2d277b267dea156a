//! The rules for naming tools.

use crate::text;

/// Clients add a prefix of their own and cap the whole at 64.
const LONGEST: usize = 50;
const HASH_DIGITS: usize = 8;
/// What is left of each part when all three are long.
const SHORTEST_CUT: usize = (LONGEST - HASH_DIGITS - 3) / 3;

/// `To` and a capital.
pub fn is_projected(method: &str) -> bool {
    method.strip_prefix("To").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase()))
}

pub fn is_method_name(name: &str) -> bool {
    is_word(name, 128, |c| c.is_ascii_alphanumeric() || c == '_')
}

/// With no `_` in it, a service's name cannot pose as another's plus a binding.
pub fn is_service_name(name: &str) -> bool {
    is_word(name, 64, |c| c.is_ascii_alphanumeric())
}

fn is_word(name: &str, longest: usize, allowed: impl Fn(char) -> bool) -> bool {
    name.len() <= longest
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(allowed)
}

/// A binding's name as it stands in a tool's.
pub fn stem(binding: &str) -> String {
    binding.replace('-', "_")
}

/// `binding` is `None` for a singleton. A long name loses the ends of its longest parts, so that
/// each can still be read, and gains a hash of the whole.
pub fn tool(service: &str, binding: Option<&str>, method: &str) -> String {
    let stem = binding.map(stem);
    let mut parts: Vec<&str> =
        [service].into_iter().chain(stem.as_deref()).chain([method]).collect();
    let whole = parts.join("_");
    if whole.len() <= LONGEST {
        return whole;
    }
    let hash = &text::digest(parts.join("."))[..HASH_DIGITS];
    let room = LONGEST - HASH_DIGITS - parts.len();
    while parts.iter().map(|part| part.len()).sum::<usize>() > room {
        if let Some(longest) = parts.iter_mut().max_by_key(|part| part.len()) {
            *longest = &longest[..longest.len() - 1];
        }
    }
    format!("{}_{hash}", parts.join("_"))
}

/// What any name made with this part, shortened or not, has of it.
fn trace(part: &str) -> String {
    if part.len() > SHORTEST_CUT { part[..SHORTEST_CUT].to_owned() } else { format!("{part}_") }
}

/// Whether a tool's name could be of this binding, with nothing known of its service.
pub fn mentions(tool: &str, binding: &str) -> bool {
    tool.split_once('_').is_some_and(|(_, rest)| rest.starts_with(&trace(&stem(binding))))
}

/// Whether `tool` could have been made from this service and binding, with some method.
pub fn could_own(service: &str, binding: Option<&str>, tool: &str) -> bool {
    tool.starts_with(&trace(service)) && binding.is_none_or(|binding| mentions(tool, binding))
}

#[cfg(test)]
mod tests {
    use proptest::option;
    use proptest::prelude::*;

    use super::*;

    const SERVICE: &str = "[A-Z][A-Za-z0-9]{0,63}";
    const BINDING: &str = "[A-Za-z][A-Za-z0-9_-]{0,63}";
    const METHOD: &str = "To[A-Z][A-Za-z0-9_]{0,100}";

    #[test]
    fn names_are_spelled_as_documented() {
        assert_eq!(
            tool("McpService", Some("GitHub"), "ToCallTool"),
            "McpService_GitHub_ToCallTool"
        );
        assert_eq!(tool("WikiService", None, "ToSearchWiki"), "WikiService_ToSearchWiki");
        assert_eq!(tool("McpService", Some("my-git"), "ToPing"), "McpService_my_git_ToPing");
        assert_eq!(
            tool("McpService", Some("GitHub"), "ToCreateOrUpdateRepositoryFileContents"),
            "McpService_GitHub_ToCreateOrUpdateReposit_0c452394"
        );
    }

    #[test]
    fn only_to_and_a_capital_is_projected() {
        assert!(is_projected("ToA"));
        assert!(!["To", "Token", "To_Go", "To9", "toRead", "Reset"].into_iter().any(is_projected));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_name_is_short_plain_and_traceable(
            service in SERVICE,
            binding in option::of(BINDING),
            method in METHOD,
        ) {
            let name = tool(&service, binding.as_deref(), &method);
            prop_assert!(name.len() <= LONGEST && is_method_name(&name), "{}", name);
            prop_assert!(could_own(&service, binding.as_deref(), &name), "{}", name);
        }

        #[test]
        fn a_difference_in_the_part_cut_off_still_shows(
            service in SERVICE,
            binding in BINDING,
            method in METHOD,
        ) {
            let name = tool(&service, Some(&binding), &method);
            prop_assert_ne!(&name, &tool(&format!("{service}x"), Some(&binding), &method));
            prop_assert_ne!(&name, &tool(&service, Some(&format!("{binding}x")), &method));
            prop_assert_ne!(&name, &tool(&service, Some(&binding), &format!("{method}x")));
        }
    }
}
