//! A spinner or a bar on a terminal, while there is something to wait for.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio::sync::watch;

use crate::{Loading, printable};

const FRAME: Duration = Duration::from_millis(100);

/// Runs `work`, showing what is being downloaded or compiled, or else `otherwise`.
pub async fn showing<T>(
    loading: watch::Receiver<Vec<Loading>>,
    otherwise: Option<&str>,
    work: impl Future<Output = T>,
) -> T {
    if !std::io::stderr().is_terminal() {
        return work.await;
    }
    let mut shown: Option<ProgressBar> = None;
    let mut work = std::pin::pin!(work);
    loop {
        if let Ok(output) = tokio::time::timeout(FRAME, &mut work).await {
            return output;
        }
        let (message, (bytes, total)) = match loading.borrow().first() {
            None => (otherwise.map(str::to_owned), (0, None)),
            Some(Loading { component, download, .. }) => {
                let verb = if download.is_some() { "Downloading" } else { "Compiling" };
                (Some(printable(&format!("{verb} {component}"))), download.unwrap_or_default())
            }
        };
        shown.take_if(|it| Some(it.message()) != message || it.length() != total);
        if let Some(message) = message {
            let shown = shown.get_or_insert_with(|| bar(&message, total));
            shown.set_position(bytes);
            shown.tick();
        }
    }
}

/// A spinner where there is no total. It clears itself when dropped.
pub fn bar(message: &str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{msg} {wide_bar} {bytes}/{total_bytes}"),
        None => (ProgressBar::new_spinner(), "{spinner} {msg} ({elapsed})"),
    };
    let style = ProgressStyle::with_template(template).expect("a valid template");
    bar.with_style(style).with_message(message.to_owned()).with_finish(ProgressFinish::AndClear)
}
