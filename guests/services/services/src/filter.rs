//! Narrows the directory to what mentions some words, in any letter case.

use paddock_sdk::directory::Binding;

pub struct Filter {
    words: Vec<String>,
}

impl Filter {
    pub fn new(text: Option<&str>) -> Self {
        Self { words: text.unwrap_or("").split_whitespace().map(str::to_lowercase).collect() }
    }

    /// Keeps a binding whole if it and its service have every word, and otherwise keeps those of
    /// its tools that have the rest.
    pub fn apply(&self, mut bindings: Vec<Binding>) -> Vec<Binding> {
        bindings.retain_mut(|binding| {
            let mut texts = vec![&binding.name];
            texts.extend(&binding.description);
            texts.extend(binding.service.iter().flat_map(|it| [&it.name, &it.description]));
            let rest = self.without(&texts);
            binding.tools.retain(|it| rest.without(&[&it.name, &it.description]).words.is_empty());
            rest.words.is_empty() || !binding.tools.is_empty()
        });
        bindings
    }

    /// The words that none of the texts has.
    fn without(&self, texts: &[&String]) -> Self {
        let is_absent = |word: &&String| texts.iter().all(|it| !it.to_lowercase().contains(*word));
        Self { words: self.words.iter().filter(is_absent).cloned().collect() }
    }
}
