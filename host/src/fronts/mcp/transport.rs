//! MCP's stdio framing. Unlike rmcp's own, it answers a line that is not JSON, and builds the
//! commonest request without trying every other kind first.

use std::borrow::Cow;
use std::io::{self, Cursor};
use std::sync::Arc;

use bytes::Buf;
use futures::StreamExt;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientJsonRpcMessage, ClientRequest, ErrorData,
    JsonRpcMessage, JsonRpcVersion2_0, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::io::AsyncWriteExt;
use tokio_util::codec::FramedRead;

use super::lines::{LONGEST_LINE, Line, Lines};
use crate::os::{Input, Output};

const KEPT_BUFFER: usize = 64 << 10;

pub struct LineTransport {
    lines: FramedRead<Input, Lines>,
    writer: Arc<Writer>,
    /// rmcp gives up on a client whose first message is a response.
    has_asked: bool,
}

/// Messages are queued whole, so a `send` that is dropped never leaves half of one.
struct Writer {
    queued: parking_lot::Mutex<Vec<u8>>,
    /// With the bytes taken from the queue and not yet written.
    output: tokio::sync::Mutex<(Output, Cursor<Vec<u8>>)>,
}

impl Writer {
    fn queue(&self, message: &ServerJsonRpcMessage) -> io::Result<()> {
        let mut queued = self.queued.lock();
        crate::json::write(&mut queued, message)?;
        queued.push(b'\n');
        Ok(())
    }

    async fn flush(&self) -> io::Result<()> {
        let (output, writing) = &mut *self.output.lock().await;
        loop {
            if !writing.has_remaining() {
                // The two buffers take turns, so that a short message allocates nothing.
                let mut spare = std::mem::take(writing).into_inner();
                spare.clear();
                spare.shrink_to(KEPT_BUFFER);
                *writing = Cursor::new(std::mem::replace(&mut *self.queued.lock(), spare));
            }
            if !writing.has_remaining() {
                return output.flush().await;
            }
            output.write_all_buf(writing).await?;
        }
    }
}

impl LineTransport {
    pub fn new(input: Input, output: Output) -> Self {
        let writer =
            Writer { queued: Default::default(), output: (output, Cursor::default()).into() };
        let lines = FramedRead::new(input, Lines::default());
        Self { lines, writer: Arc::new(writer), has_asked: false }
    }
}

impl Transport<RoleServer> for LineTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + 'static {
        self.has_asked |= matches!(message, JsonRpcMessage::Request(_));
        let (queued, writer) = (self.writer.queue(&message), self.writer.clone());
        async move {
            queued?;
            writer.flush().await
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            // Not left to the next send, so that a client which does not read cannot fill memory.
            if !self.writer.queued.lock().is_empty() {
                self.writer.flush().await.ok()?;
            }
            let (error, line) = match self.lines.next().await?.ok()? {
                Line::Whole(line) if line.trim_ascii().is_empty() => continue,
                Line::Whole(line) => match parse(&line) {
                    Ok(JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_))
                        if !self.has_asked =>
                    {
                        continue;
                    }
                    Ok(message) if is_malformed_call(&message) => {
                        let reason = "tools/call takes a `name`, and `arguments` must be an object";
                        (ErrorData::invalid_params(reason, None), line)
                    }
                    Ok(message) => return Some(message),
                    Err(error) => (error, line),
                },
                Line::TooLong(start) => {
                    let reason = format!("a message may be {} MiB at most", LONGEST_LINE >> 20);
                    (ErrorData::invalid_request(reason, None), start)
                }
            };
            self.writer.queue(&JsonRpcMessage::error(error, request_id(&line))).ok()?;
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        tokio::time::timeout(std::time::Duration::from_secs(1), self.writer.flush()).await?
    }
}

fn parse(line: &[u8]) -> Result<ClientJsonRpcMessage, ErrorData> {
    #[derive(Deserialize)]
    struct Call<'a> {
        #[serde(rename = "jsonrpc")]
        _version: JsonRpcVersion2_0,
        id: RequestId,
        #[serde(borrow)]
        method: Cow<'a, str>,
        params: CallToolRequestParams,
    }

    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    crate::json::check_count(line).map_err(|reason| ErrorData::invalid_request(reason, None))?;
    if let Ok(Call { id, method, mut params, .. }) = serde_json::from_slice(line)
        && method == "tools/call"
    {
        let meta = params.meta.take();
        let mut request = CallToolRequest::new(params);
        meta.map(|meta| request.extensions.insert(meta));
        return Ok(JsonRpcMessage::request(ClientRequest::CallToolRequest(request), id));
    }
    serde_json::from_slice(line).map_err(|error| match error.is_data() {
        true => ErrorData::invalid_request("this is not a JSON-RPC 2.0 message", None),
        false => ErrorData::parse_error(format!("this line cannot be read as JSON: {error}"), None),
    })
}

/// rmcp takes one for a request of some other kind, and refuses it without saying why.
fn is_malformed_call(message: &ClientJsonRpcMessage) -> bool {
    matches!(message, JsonRpcMessage::Request(it)
        if matches!(&it.request, ClientRequest::CustomRequest(it) if it.method == "tools/call"))
}

/// The id of a message that cannot be read whole, so that its sender is not left waiting.
fn request_id(line: &[u8]) -> Option<RequestId> {
    struct Finder<'a>(&'a mut Option<RequestId>);

    impl<'de> serde::de::Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            out.write_str("an object")
        }

        fn visit_map<A: serde::de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
            while map.next_key::<String>()?.is_some_and(|key| key != "id") {
                map.next_value::<IgnoredAny>()?;
            }
            *self.0 = map.next_value()?;
            Ok(())
        }
    }

    let mut id = None;
    let mut json = serde_json::Deserializer::from_slice(line);
    let _ = serde::Deserializer::deserialize_map(&mut json, Finder(&mut id));
    id
}
