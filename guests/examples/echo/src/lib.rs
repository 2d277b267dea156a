//! A service that does no work of its own, so that the benchmark measures only the host.

#[derive(Default)]
struct EchoService;

/// Returns what it is sent.
#[paddock_sdk::service]
impl EchoService {
    /// Returns the text unchanged.
    #[method(read_only)]
    pub fn to_echo(
        &self,
        /// Any text.
        text: String,
    ) -> String {
        text
    }
}
