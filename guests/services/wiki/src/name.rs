//! An article's name: a relative path that stays inside the wiki, with or without its extension.

use notebook::{is_hidden, stem};
use paddock_sdk::{Error, Result};

const SUGGESTIONS: usize = 3;
/// Below this similarity, from 0 to 1, a suggestion is noise.
const MIN_SIMILARITY: f64 = 0.5;

#[derive(Debug)]
pub struct Name(String);

impl Name {
    pub fn parse(name: &str) -> Result<Self> {
        let path = name.strip_prefix("./").unwrap_or(name);
        let has_part = |test: fn(&str) -> bool| path.split('/').any(test);
        let problem = if path.starts_with('/') {
            "it is an absolute path"
        } else if path.contains(|c: char| c == '\\' || c.is_control()) {
            "it has a backslash or a control character"
        } else if has_part(|part| part == "..") {
            "`..` would lead out of the wiki"
        } else if has_part(|part| part.trim().is_empty()) {
            "it is empty, or a part of it is"
        } else if has_part(is_hidden) {
            "files and folders that start with `.` are not part of the wiki"
        } else {
            return Ok(Self(path.into()));
        };
        Err(Error::invalid(format!(
            "{name:?} cannot name an article: {problem}. Use a path inside the wiki, such as \
             \"ops/deploy\""
        )))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The articles that the caller may have meant, the likeliest first.
    pub fn nearest<'a>(&self, articles: &'a [String]) -> Vec<&'a str> {
        let comparable = |name: &str| stem(name).unwrap_or(name).to_lowercase();
        let wanted = comparable(&self.0);
        let mut scored: Vec<_> = articles
            .iter()
            .map(|article| (similarity(&wanted, &comparable(article)), article.as_str()))
            .filter(|(similarity, _)| *similarity >= MIN_SIMILARITY)
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(SUGGESTIONS).map(|(_, article)| article).collect()
    }
}

/// Forgives a wrong folder or a shortened name as well as a typo.
fn similarity(wanted: &str, article: &str) -> f64 {
    let file = |path| str::rsplit(path, '/').next().unwrap_or(path);
    let as_part = if article.contains(wanted) { MIN_SIMILARITY } else { 0.0 };
    let in_another_folder = 0.9 * strsim::normalized_levenshtein(file(wanted), file(article));
    strsim::normalized_levenshtein(wanted, article).max(in_another_folder).max(as_part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_leave_the_wiki_or_hide_in_it_are_refused() {
        for (name, reason) in [
            ("/etc/passwd", "absolute"),
            ("a/../../b", "`..`"),
            ("..\\b", "backslash"),
            ("", "empty"),
            ("ops/", "empty"),
            (".git/config", "start with `.`"),
        ] {
            assert!(Name::parse(name).unwrap_err().message.contains(reason), "{name}");
        }
        assert_eq!(Name::parse("./v1..2/概要").unwrap().as_str(), "v1..2/概要");
    }

    #[test]
    fn suggestions_forgive_typos_case_and_folders() {
        let articles =
            ["holidays.md", "ops/Deploy.md", "ops/database-backups.MD"].map(String::from);
        let nearest = |name| Name::parse(name).unwrap().nearest(&articles);
        assert_eq!(nearest("deplyo.md"), ["ops/Deploy.md"]);
        assert_eq!(nearest("backups"), ["ops/database-backups.MD"]);
        assert!(nearest("zebra").is_empty());
    }
}
