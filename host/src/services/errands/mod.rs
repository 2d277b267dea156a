//! What a call can be for, each with its own checks on the way in and on the way out.

mod invoke;
mod offers;
#[cfg(feature = "http")]
mod page;
mod wake;

pub use invoke::Invoke;
pub use offers::{GetPrompt, ReadResource};
#[cfg(feature = "http")]
pub use page::Page;
pub use wake::Wake;
