//! The rules for naming tools.

use std::collections::HashSet;

use crate::text;

/// Clients add a prefix of their own and cap the whole at 64.
const LONGEST: usize = 50;
const HASH_DIGITS: usize = 8;
/// What a shortened name keeps of each part, at the least.
const SERVICE_KEPT: usize = 3;
const BINDING_KEPT: usize = 24;
/// The service's name gives way before a method's gets shorter than this.
const METHOD_WANTED: usize = 20;

/// `To` and a capital.
pub fn is_projected(method: &str) -> bool {
    method.strip_prefix("To").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase()))
}

pub fn is_method_name(name: &str) -> bool {
    is_word(name, 128, |c| c.is_ascii_alphanumeric() || c == '_')
}

/// Whether a binding with no prefix may call a tool this. It cannot pose as a service's usual name.
pub fn is_bare_name(name: &str) -> bool {
    is_word(name, 64, |c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
        && !name.split('_').skip(1).any(is_projected)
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

/// What a tool is named after, besides its method. At least one is there.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub service: Option<&'a str>,
    pub binding: Option<&'a str>,
}

impl Owner<'_> {
    /// A long name loses the end of its method and then of its service, and gains a hash of the
    /// whole. The binding gives way last: it is what tells production from staging.
    pub fn tool(self, method: &str) -> String {
        let stem = self.binding.map(stem);
        let join = |parts: [Option<&str>; 3], joint| {
            parts.into_iter().flatten().collect::<Vec<_>>().join(joint)
        };
        let parts = [self.service, stem.as_deref(), Some(method)];
        let whole = join(parts, "_");
        if whole.len() <= LONGEST {
            return whole;
        }
        let hash = &text::digest(join(parts, "."))[..HASH_DIGITS];
        let stem = stem.as_deref().map(short_stem);
        let taken = |part: Option<&str>| part.map_or(0, |part| part.len() + 1);
        let room = LONGEST - HASH_DIGITS - 1 - taken(stem.as_deref());
        let for_service =
            room.saturating_sub(method.len().min(METHOD_WANTED) + 1).max(SERVICE_KEPT);
        let service = self.service.map(|service| start(service, for_service));
        let method = start(method, room - taken(service));
        format!("{}_{hash}", join([service, stem.as_deref(), Some(method)], "_"))
    }

    /// Whether `tool` could have been made from this, with some method.
    pub fn could_own(self, tool: &str) -> bool {
        let Some(service) = self.service else {
            return self.binding.is_some_and(|binding| leads(tool, binding, "_"));
        };
        let (first, rest) = tool.split_once('_').unwrap_or_default();
        let has_hash = tool.rsplit('_').next().is_some_and(|last| last.len() == HASH_DIGITS);
        (first == service
            || (has_hash && first.len() >= SERVICE_KEPT && service.starts_with(first)))
            && self.binding.is_none_or(|binding| leads(rest, binding, "_To"))
    }
}

fn start(name: &str, length: usize) -> &str {
    &name[..length.min(name.len())]
}

/// Both of its ends, since bindings of one service tend to differ at one or the other.
fn short_stem(stem: &str) -> String {
    match stem.len().checked_sub(BINDING_KEPT) {
        Some(excess) => [&stem[..BINDING_KEPT / 2], &stem[BINDING_KEPT / 2 + excess..]].concat(),
        None => stem.to_owned(),
    }
}

/// Whether part of one binding's name could be read as a method, and so its tools as another's.
pub fn are_ambiguous<'a>(bindings: impl Iterator<Item = &'a str>) -> bool {
    let stems: HashSet<_> = bindings.map(stem).collect();
    stems.iter().any(|stem| {
        let extends_another = stem.match_indices('_').any(|(at, _)| stems.contains(&stem[..at]));
        extends_another || stem.split('_').any(is_projected)
    })
}

/// Whether a name starts with this binding's, shortened or not, and then `next`.
fn leads(name: &str, binding: &str, next: &str) -> bool {
    let starts_with = |stem: &str| name.strip_prefix(stem).is_some_and(|it| it.starts_with(next));
    let stem = stem(binding);
    starts_with(&stem) || (stem.len() > BINDING_KEPT && starts_with(&short_stem(&stem)))
}

/// Whether a tool's name could be of this binding, with nothing known of its component.
pub fn mentions(tool: &str, binding: &str) -> bool {
    leads(tool, binding, "_") || tool.split_once('_').is_some_and(|it| leads(it.1, binding, "_To"))
}

#[cfg(test)]
mod tests {
    use proptest::option;
    use proptest::prelude::*;

    use super::*;

    const SERVICE: &str = "[A-Z][A-Za-z0-9]{0,63}";
    const BINDING: &str = "[A-Za-z][A-Za-z0-9_-]{0,63}";
    const METHOD: &str = "To[A-Z][A-Za-z0-9_]{0,100}";

    fn tool(service: &str, binding: Option<&str>, method: &str) -> String {
        Owner { service: Some(service), binding }.tool(method)
    }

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
    fn a_shortened_name_still_tells_bindings_apart() {
        let name = |binding| tool("McpService", Some(binding), "ToDeleteRepository");
        assert!(
            name("github-enterprise-prod")
                .starts_with("Mcp_github_enterprise_prod_ToDeleteReposi_")
        );
        assert!(name("github-enterprise-europe-staging").contains("_staging_ToDeleteRepo_"));
        assert!(!mentions(&name("github-enterprise-prod"), "github-enterprise-staging"));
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
            service in option::of(SERVICE), binding in option::of(BINDING),
            method in METHOD,
        ) {
            prop_assume!(service.is_some() || binding.is_some());
            let owner = Owner { service: service.as_deref(), binding: binding.as_deref() };
            let name = owner.tool(&method);
            prop_assert!(name.len() <= LONGEST && is_method_name(&name), "{}", name);
            prop_assert!(owner.could_own(&name), "{}", name);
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
