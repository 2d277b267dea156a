//! Everything that depends on the operating system.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod platform;

pub use platform::*;

pub type Input = Box<dyn tokio::io::AsyncRead + Send + Unpin>;
pub type Output = Box<dyn tokio::io::AsyncWrite + Send + Unpin>;

/// Pipes are read without blocking on Linux, and anything else on a helper thread.
fn piped_stdio() -> (Input, Output) {
    let (input, output) = rmcp::transport::io::stdio_pipes();
    (Box::new(input), Box::new(output))
}
