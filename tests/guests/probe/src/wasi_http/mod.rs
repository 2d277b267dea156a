//! Carries one request and its response over `wasi:http`.

mod failure;
mod target;

use paddock_sdk::http::{Request, Response};
use paddock_sdk::{Error, Result};
use wasip2::http::outgoing_handler;
use wasip2::http::types::{
    Fields, HeaderError, IncomingResponse, Method, OutgoingBody, OutgoingRequest, Scheme,
};
use wasip2::io::streams::StreamError;

use self::failure::{from_code, from_stream};
use self::target::Target;

const READ_BYTES: u64 = 256 * 1024;

pub fn send(mut request: Request) -> Result<Response> {
    let has_body = !request.body.is_empty() || matches!(&*request.method, "POST" | "PUT" | "PATCH");
    if has_body && !request.headers.iter().any(|(name, _)| name == "content-length") {
        let length = request.body.len().to_string();
        request = request.header("content-length", length);
    }
    let target = Target::parse(&request.url)?;
    // The path and query stay out of the message, since they can hold a token.
    exchange(&request, &target).map_err(|error| {
        error.context(format_args!("{} {}://{}", request.method, target.scheme, target.authority))
    })
}

fn exchange(request: &Request, target: &Target) -> Result<Response> {
    let outgoing = head(request, target)?;
    let body = outgoing.body().expect("the body is taken once");
    // The request starts first, or a body larger than the host's buffer would never drain.
    let pending = outgoing_handler::handle(outgoing, None).map_err(from_code)?;
    // When writing fails, the response says why: a denial, or a server that answered early.
    let _ = write_body(body, &request.body);
    pending.subscribe().block();
    let outcome = pending.get().and_then(Result::ok).expect("a ready response is taken once");
    read_response(&outcome.map_err(from_code)?)
}

fn head(request: &Request, target: &Target) -> Result<OutgoingRequest> {
    let headers = Fields::new();
    for (name, value) in &request.headers {
        headers.append(name, value.as_bytes()).map_err(|error| match error {
            HeaderError::Forbidden => Error::denied(format!("a guest may not set `{name}`")),
            _ => Error::invalid(format!("the header `{name}` is malformed or too large")),
        })?;
    }
    let outgoing = OutgoingRequest::new(headers);
    let scheme = if target.scheme == "https" { Scheme::Https } else { Scheme::Http };
    let malformed = |part| move |()| Error::invalid(format!("the {part} is malformed"));
    outgoing.set_method(&method(&request.method)).map_err(malformed("method"))?;
    outgoing.set_scheme(Some(&scheme)).map_err(malformed("scheme"))?;
    outgoing.set_authority(Some(target.authority)).map_err(malformed("host or port"))?;
    outgoing.set_path_with_query(Some(&target.path_and_query)).map_err(malformed("path"))?;
    Ok(outgoing)
}

fn method(name: &str) -> Method {
    match name {
        "GET" => Method::Get,
        "HEAD" => Method::Head,
        "POST" => Method::Post,
        "PUT" => Method::Put,
        "PATCH" => Method::Patch,
        "DELETE" => Method::Delete,
        "OPTIONS" => Method::Options,
        other => Method::Other(other.into()),
    }
}

fn write_body(body: OutgoingBody, mut bytes: &[u8]) -> Result<()> {
    let stream = body.write().expect("the stream is taken once");
    while !bytes.is_empty() {
        stream.subscribe().block();
        let room = stream.check_write().map_err(from_stream)?;
        let (now, later) = bytes.split_at(room.min(bytes.len() as u64) as usize);
        stream.write(now).map_err(from_stream)?;
        bytes = later;
    }
    drop(stream);
    OutgoingBody::finish(body, None).map_err(from_code)
}

fn read_response(incoming: &IncomingResponse) -> Result<Response> {
    let headers = incoming.headers().entries().into_iter();
    let headers = headers.map(|(name, value)| (name, String::from_utf8_lossy(&value).into()));
    let mut response =
        Response { status: incoming.status(), headers: headers.collect(), body: Vec::new() };

    let body = incoming.consume().expect("the body is taken once");
    let stream = body.stream().expect("the stream is taken once");
    loop {
        match stream.blocking_read(READ_BYTES) {
            Ok(chunk) => response.body.extend(chunk),
            Err(StreamError::Closed) => return Ok(response),
            Err(error) => return Err(from_stream(error)),
        }
    }
}
