#[cfg(test)]
mod tests;

#[derive(Default)]
struct TemplateNameService {
    greetings: u64,
}

/// Greets people, and counts the greetings.
#[paddock_sdk::service]
impl TemplateNameService {
    /// Greets someone by name.
    pub fn to_greet(
        &mut self,
        /// Whom to greet.
        name: &str,
    ) -> String {
        self.greetings += 1;
        format!("Hello, {name}!")
    }

    /// Returns how many greetings there have been.
    #[method(read_only)]
    pub fn to_count_greetings(&self) -> u64 {
        self.greetings
    }
}
