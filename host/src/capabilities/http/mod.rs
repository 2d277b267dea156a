//! Outbound HTTP: each request is matched against the grants, then sent on a pooled connection.
//!
//! Redirects go back to the guest, so following one is a new request under the same grants.

mod grant;
mod resolver;
mod whole;

use std::sync::Arc;

use http::{Method, Request, Response};
use http_body_util::BodyExt;
use tokio::sync::OnceCell;
use url::Url;
use wasmtime_wasi_http::{Error, RequestOptions, WasiBody, WasiHttpHooks};

pub use self::grant::Grant;
use self::resolver::{LookupError, Resolver};
use super::client::{self, Tls};
use super::hosts::Reach;
use super::{Boundary, Call, Grants, secrets};
use crate::text;

type Pending<T> = Box<dyn Future<Output = Result<T, Error>> + Send>;

/// A binding's connection pools, by reach and then by whether they use TLS.
///
/// They are apart so that a wildcard never reuses a connection made under an exact grant.
#[derive(Default)]
pub struct Clients([[OnceCell<reqwest::Client>; 2]; 2]);

impl Clients {
    async fn get(&self, reach: Reach, secure: bool) -> Result<&reqwest::Client, Error> {
        let failed = |error: &(dyn std::error::Error + 'static)| {
            Error::InternalError(Some(text::root_cause(error)))
        };
        let build = async || {
            let tls = if secure { Tls::Verified } else { Tls::Unused };
            let builder = client::builder(tls).await.map_err(|it| failed(&it))?;
            // A proxy would resolve the name itself, out of the grant's sight.
            let builder = builder.no_proxy().dns_resolver(Resolver::system(reach));
            builder.build().map_err(|it| failed(&it))
        };
        self.0[reach as usize][usize::from(secure)].get_or_try_init(build).await
    }
}

#[derive(Clone)]
pub struct Sender {
    pub boundary: Arc<Boundary>,
    pub call: Arc<Call>,
}

impl WasiHttpHooks for Sender {
    // The client derives it from the URL that was checked.
    fn set_host_header(&mut self) -> bool {
        false
    }

    // The guest may have this much buffered in the host, for each request.
    fn p2_outgoing_body_chunk_size(&mut self) -> usize {
        64 << 10
    }

    fn send_request(
        &mut self,
        request: Request<WasiBody>,
        options: Option<RequestOptions>,
        _: Pending<()>,
    ) -> Pending<(Response<WasiBody>, Pending<()>)> {
        self.call.conduct(|it| it.used_network = true);
        let sending = self.clone().send(request, options.unwrap_or_default());
        let sending = self.call.unless_cancelled(sending);
        Box::new(async move {
            let response = sending.await.unwrap_or(Err(Error::ConnectionTerminated))?;
            Ok((response, Box::new(async { Ok(()) }) as Pending<()>))
        })
    }
}

impl Sender {
    async fn send(
        self,
        request: Request<WasiBody>,
        options: RequestOptions,
    ) -> Result<Response<WasiBody>, Error> {
        let (mut head, body) = request.into_parts();
        // Parsing resolves `..` and odd spellings of hosts; what is checked is what is sent.
        let url = Url::parse(&head.uri.to_string()).map_err(|_| Error::HttpRequestUriInvalid)?;
        let reach = self.authorize(&head.method, &url)?;
        let client = self.boundary.http.get(reach, url.scheme() == "https").await?;

        let mut sent_url = url.clone();
        let redactor = secrets::attach(&self.call.tenant, &mut sent_url, &mut head.headers);
        let redactor = redactor.map_err(|reason| self.failure(reason))?;

        let mut request = reqwest::Request::new(head.method, sent_url);
        *request.headers_mut() = head.headers;
        if !http_body::Body::is_end_stream(&body) {
            *request.body_mut() = Some(reqwest::Body::wrap_stream(body.into_data_stream()));
        }

        // A pooled request has no separate moment of connecting, so the two waits are one.
        let patience = options
            .first_byte_timeout
            .map(|wait| wait.saturating_add(options.connect_timeout.unwrap_or_default()));
        let response = match patience {
            Some(wait) => tokio::time::timeout(wait, client.execute(request))
                .await
                .map_err(|_| Error::HttpResponseTimeout)?,
            None => client.execute(request).await,
        };
        let response = Response::from(response.map_err(|error| self.explain(&error, &url))?);
        let response =
            response.map(|body| body.map_err(|_| Error::HttpResponseIncomplete).boxed_unsync());
        match redactor {
            Some(redactor) => secrets::clean(response, redactor).map_err(|it| self.failure(it)),
            None => Ok(response),
        }
    }

    /// The caller hears the reason even if the guest passes on only a code.
    fn failure(&self, mut reason: String) -> Error {
        self.call.tenant.redact(&mut reason);
        self.call.hint(&reason);
        Error::InternalError(Some(reason))
    }

    fn authorize(&self, method: &Method, url: &Url) -> Result<Reach, Error> {
        if method == Method::CONNECT {
            return Err(Error::HttpRequestMethodInvalid);
        }
        let tenant = &self.call.tenant;
        let reach = |grants: &Grants| {
            let reaches = grants.http.iter().enumerate();
            reaches.filter_map(|(index, grant)| Some((grant.reach(url)?, index))).max()
        };
        let is_kept = |own: Reach| tenant.still(|later| reach(later).is_some_and(|it| it.0 >= own));
        let Some((reach, index)) = reach(&tenant.grants).filter(|it| is_kept(it.0)) else {
            self.deny(url, "");
            return Err(Error::HttpRequestDenied);
        };
        self.call.hold(|held| &mut held.http, index);
        Ok(reach)
    }

    fn deny(&self, url: &Url, because: &str) {
        // No password or query, either of which may be a secret.
        let origin = url.origin().ascii_serialization();
        let grants = &self.call.tenant.grants.http;
        // Where the operator chose some of a server's paths, the whole server would undo that.
        let is_narrowed = because.is_empty() && grants.iter().any(|grant| grant.is_for_server(url));
        let wanted = format!("{origin}{}", if is_narrowed { url.path() } else { "" });
        let fix = self.call.line_allowing("", "http", grants, &wanted);
        self.call.deny(
            format!("an HTTP request to {origin}"),
            format!("{}{because}", url.path()),
            fix,
        );
    }

    fn explain(&self, error: &reqwest::Error, url: &Url) -> Error {
        for cause in text::causes(error) {
            match cause.downcast_ref() {
                Some(LookupError::NotPublic) => {
                    self.deny(url, ", whose address is not public, as a wildcard requires");
                    return Error::DestinationIpProhibited;
                }
                Some(LookupError::Failed(cause)) => {
                    return Error::DnsError { rcode: Some(cause.to_string()), info_code: None };
                }
                None => {}
            }
            if let Some(error) = cause.downcast_ref().and_then(connection_error) {
                return error;
            }
        }
        self.failure(text::root_cause(error))
    }
}

fn connection_error(error: &std::io::Error) -> Option<Error> {
    use std::io::ErrorKind::*;
    match error.kind() {
        ConnectionRefused => Some(Error::ConnectionRefused),
        ConnectionReset | BrokenPipe => Some(Error::ConnectionTerminated),
        TimedOut => Some(Error::ConnectionTimeout),
        HostUnreachable | NetworkUnreachable => Some(Error::DestinationIpUnroutable),
        // `source` skips what an I/O error wraps, and TLS errors arrive wrapped twice.
        _ => match error.get_ref()?.downcast_ref() {
            Some(rustls::Error::InvalidCertificate(_)) => Some(Error::TlsCertificateError),
            Some(_) => Some(Error::TlsProtocolError),
            None => connection_error(error.get_ref()?.downcast_ref()?),
        },
    }
}
