//! A spinner on a terminal, while there is something to wait for.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{Host, printable};

const FRAME: Duration = Duration::from_millis(100);

/// Runs `work`, showing what is being compiled, or else `otherwise`.
pub async fn showing<T>(host: &Host, otherwise: Option<&str>, work: impl Future<Output = T>) -> T {
    if !std::io::stderr().is_terminal() {
        return work.await;
    }
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_spinner());
    let spinner = || {
        ProgressBar::new_spinner().with_style(style.clone()).with_finish(ProgressFinish::AndClear)
    };
    let (compiling, mut shown) = (host.compiling(), None);
    let mut work = std::pin::pin!(work);
    loop {
        if let Ok(output) = tokio::time::timeout(FRAME, &mut work).await {
            return output;
        }
        let message = match compiling.borrow().as_slice() {
            [] => otherwise.map(str::to_owned),
            sources => Some(printable(&format!("Compiling {}", sources.join(", ")))),
        };
        match message {
            Some(message) => shown.get_or_insert_with(spinner).set_message(message),
            None => shown = None,
        }
        shown.as_ref().inspect(|spinner| spinner.tick());
    }
}
