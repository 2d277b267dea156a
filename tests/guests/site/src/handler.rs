//! The site's routes, some of which break the handler's rules.

use std::io::{self, Read, Write};

use wasip2::exports::http::incoming_handler::Guest;
use wasip2::http::types::{
    ErrorCode, Fields, IncomingRequest, OutgoingBody, OutgoingResponse, ResponseOutparam,
};

use crate::{Site, count_up};

impl Guest for Site {
    fn handle(request: IncomingRequest, out: ResponseOutparam) {
        let url = request.path_with_query().unwrap_or_default();
        match url.split_once('?').unwrap_or((&url, "")) {
            ("/count", _) => respond(out, 200, count_up().as_bytes()),
            ("/echo", _) => {
                let body = request.consume().expect("the body is taken once");
                let head = format!("{:?} {url}\n", request.method());
                let stream = body.stream().expect("the stream is taken once");
                respond(out, 200, head.as_bytes().chain(stream));
            }
            ("/stream", query) => {
                let bytes = query.strip_prefix("bytes=").and_then(|bytes| bytes.parse().ok());
                respond(out, 200, io::repeat(b'x').take(bytes.unwrap_or(u64::MAX)));
            }
            ("/silent", _) => {}
            ("/error", _) => ResponseOutparam::set(out, Err(ErrorCode::ConfigurationError)),
            ("/unfinished", _) => std::mem::forget(start(out, 200)),
            ("/panic", _) => panic!("the page panicked"),
            _ => respond(out, 404, "no such page".as_bytes()),
        }
    }
}

fn start(out: ResponseOutparam, status: u16) -> OutgoingBody {
    let headers = [("content-type", "text/plain"), ("set-cookie", "site=1")];
    let headers = headers.map(|(name, value)| (name.into(), value.into()));
    let response = OutgoingResponse::new(Fields::from_list(&headers).expect("sound headers"));
    response.set_status_code(status).expect("a sound status");
    let body = response.body().expect("the body is taken once");
    ResponseOutparam::set(out, Ok(response));
    body
}

fn respond(out: ResponseOutparam, status: u16, mut content: impl Read) {
    let body = start(out, status);
    let mut stream = body.write().expect("the stream is taken once");
    let written = io::copy(&mut content, &mut stream).and_then(|_| Write::flush(&mut stream));
    drop(stream);
    // The host stops reading a body that is over its limit.
    if written.is_ok() {
        OutgoingBody::finish(body, None).expect("no length was promised");
    }
}
