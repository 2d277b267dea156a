//! The harness that tests and benchmarks drive the `paddock` binary with.
//!
//! Anything unexpected is a panic that shows what the process wrote, and every wait ends after
//! [`PATIENCE`].

mod caller;
mod certificate;
mod client;
mod crash;
mod crowd;
mod desk;
mod dice;
mod http;
mod http_client;
mod http_host;
mod kernel;
mod latch;
mod mannequin;
mod oversight;
pub mod paths;
mod process;
mod project;
mod registry;
mod reply;
mod server;
mod soak;
mod sockets;
mod telegram;
mod telegram_api;
mod terminal;
pub mod timing;
pub mod toml;
mod wait;
pub mod wasm;
mod way;

pub use caller::Caller;
pub use certificate::Certificate;
pub use client::{Channel, Client, MODERN, OLD};
pub use crash::{Survived, crash};
pub use crowd::{Tally, crowd, overload};
pub use desk::Desk;
pub use dice::Dice;
pub use http::{Connection, Response, Stream};
pub use http_client::HttpClient;
pub use http_host::HttpHost;
pub use kernel::without_landlock;
pub use latch::Latch;
pub use mannequin::mannequin;
pub use process::{Descendant, Outcome, Process, processes_mentioning};
pub use project::Project;
pub use registry::Registry;
pub use reply::Reply;
pub use server::Server;
pub use soak::{Footprint, soak};
pub use sockets::{ClosedPort, TcpServer};
pub use telegram::{Fault, Telegram};
pub use terminal::Terminal;
pub use timing::report_times;
pub use wait::{PATIENCE, eventually};
pub use way::Way;

/// Asserts that a text contains each of the parts.
#[macro_export]
macro_rules! assert_has {
    ($text:expr, $($part:expr),+ $(,)?) => {{
        let text = $text.to_string();
        $(assert!(text.contains(&$part.to_string()), "`{}` is not in:\n{text}", $part);)+
    }};
}

/// Asserts that a text contains none of the parts.
#[macro_export]
macro_rules! assert_lacks {
    ($text:expr, $($part:expr),+ $(,)?) => {{
        let text = $text.to_string();
        $(assert!(!text.contains(&$part.to_string()), "`{}` is in:\n{text}", $part);)+
    }};
}
