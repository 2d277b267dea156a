//! The binding's settings.

use paddock_sdk::{Error, Result, binding};

use crate::address;

#[paddock_sdk::data]
#[derive(Default)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// Where peers reach this binding, such as "https://example.com/web-modules/Contacts".
    pub url: String,
    /// The most items that may wait from one contact.
    #[serde(default = "default_items")]
    #[schemars(range(min = 1, max = 1000))]
    pub inbox_items: usize,
    /// The most bytes that may wait from one contact.
    #[serde(default = "default_bytes")]
    #[schemars(range(min = 1))]
    pub inbox_bytes: u32,
}

fn default_items() -> usize {
    100
}

fn default_bytes() -> u32 {
    8 << 20
}

impl Config {
    pub fn checked(self) -> Result<Self> {
        let url = address::parse(&self.url).ok_or_else(|| {
            Error::invalid(format!(
                "`config.url` must be {}, such as \"https://example.com/web-modules/{}\"",
                address::RULE,
                binding::name()
            ))
        })?;
        Ok(Self { url, ..self })
    }
}
