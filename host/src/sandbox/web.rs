//! Runs one whole request through a component's `wasi:http/incoming-handler`.

use http_body_util::{BodyExt, Full};
use wasmtime::Store;
use wasmtime_wasi_http::p2::bindings::Proxy;
use wasmtime_wasi_http::p2::bindings::http::types::Scheme;
use wasmtime_wasi_http::{WasiBody, WasiHttpView};

use super::instance::State;
use crate::contract::http::{Request, Response};
use crate::contract::{Error, ErrorKind};

pub async fn handle(
    handler: &Proxy,
    store: &mut Store<State>,
    request: Request,
    largest: usize,
) -> wasmtime::Result<Result<Response, Error>> {
    // A module's own address is the host's business, and WASI insists on one.
    let mut head = http::Request::builder().uri(format!("http://localhost{}", request.url));
    for (name, value) in request.headers {
        head = head.header(name, value);
    }
    let body: WasiBody = Full::from(request.body).map_err(|never| match never {}).boxed_unsync();
    let request = head.method(request.method.as_str()).body(body)?;

    let (sender, answer) = tokio::sync::oneshot::channel();
    let request = store.data_mut().http().new_incoming_request(Scheme::Http, request)?;
    let out = store.data_mut().http().new_response_outparam(sender)?;
    let failed = |reason: String| Error::new(ErrorKind::Failed, reason);
    let read = async {
        let response = answer.await.map_err(|_| failed("it set no response".into()))?;
        let response = response.map_err(|code| failed(format!("it answered with {code}")))?;
        Response::collect(response, largest).await
    };

    // Read as it is written, since the guest waits while its output is not taken.
    let guest = handler.wasi_http_incoming_handler().call_handle(&mut *store, request, out);
    let (mut guest, mut read) = (std::pin::pin!(guest), std::pin::pin!(read));
    tokio::select! {
        biased;
        response = &mut read => guest.await.map(|()| response),
        ran = &mut guest => {
            ran?;
            let unfinished = |_| Err(failed("it returned without finishing its response".into()));
            Ok(tokio::time::timeout(LAST_WORDS, read).await.unwrap_or_else(unfinished))
        }
    }
}

/// Once the guest has returned, all that it wrote is already on its way.
const LAST_WORDS: std::time::Duration = std::time::Duration::from_millis(100);
