//! MCP: a session's tools, resources and prompts, served to a client.

mod conversation;
mod form;
mod lines;
mod notices;
mod parking;
mod results;
mod seat;
mod server;
pub(crate) mod transport;

use std::io;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

pub use self::server::Server;
use self::transport::LineTransport;
#[cfg(feature = "http")]
pub use self::{parking::Parking, results::tool_result, seat::Visit, server::Lookup};
use crate::os;
use crate::services::Session;

/// Starts the session and serves it as MCP on standard input and output, until input ends.
///
/// Calls still running then have five seconds to answer. The caller stops the host afterwards.
pub async fn serve_stdio(session: Session) -> io::Result<()> {
    session.start();
    let (input, output) = os::stdio()?;
    match Server::for_session(session).serve(LineTransport::new(input, output)).await {
        Ok(serving) => serving.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}
