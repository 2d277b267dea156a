//! rmcp's transport for a program's pipes, with a tool's result tried first. Its own order has that
//! sixteenth, and the fifteen failures take longer than the rest of a bridged call.

use rmcp::RoleClient;
use rmcp::model::*;
use rmcp::service::ServiceRole;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncRead;
use tokio::process::ChildStdin;

pub struct Pipes<R: AsyncRead>(AsyncRwTransport<CallsFirst, R, ChildStdin>);

#[derive(Clone, Copy, Debug)]
struct CallsFirst;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Answer {
    Tool(CallToolResult),
    Other(Box<ServerResult>),
}

impl ServiceRole for CallsFirst {
    type Req = ClientRequest;
    type Resp = ClientResult;
    type Not = ClientNotification;
    type PeerReq = ServerRequest;
    type PeerResp = Answer;
    type PeerNot = ServerNotification;
    type Info = ();
    type PeerInfo = ();
    type InitializeError = ();
    const IS_CLIENT: bool = true;
}

impl<R: AsyncRead + Send + Unpin> Pipes<R> {
    pub fn new(output: R, input: ChildStdin, longest_line: usize) -> Self {
        Self(AsyncRwTransport::new(output, input).with_max_line_length(longest_line))
    }
}

impl<R: AsyncRead + Send + Unpin> Transport<RoleClient> for Pipes<R> {
    type Error = std::io::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        self.0.send(message)
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        Some(match self.0.receive().await? {
            JsonRpcMessage::Response(JsonRpcResponse { id, result, .. }) => match result {
                Answer::Tool(result) => {
                    JsonRpcMessage::response(ServerResult::CallToolResult(result), id)
                }
                Answer::Other(result) => JsonRpcMessage::response(*result, id),
            },
            JsonRpcMessage::Request(request) => JsonRpcMessage::Request(request),
            JsonRpcMessage::Notification(notice) => JsonRpcMessage::Notification(notice),
            JsonRpcMessage::Error(error) => JsonRpcMessage::Error(error),
        })
    }

    async fn close(&mut self) -> std::io::Result<()> {
        self.0.close().await
    }
}
