//! An upstream that is reached over HTTP: its settings, and the transport made from them.

use std::collections::HashMap;

use http::{HeaderName, HeaderValue, StatusCode, header};
use reqwest::redirect::{Action, Attempt, Policy};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use url::Url;

use super::largest_message;
use crate::capabilities::client::{self, Tls};
use crate::capabilities::secrets::{self, Source, Text};
use crate::capabilities::{Tenant, env};
use crate::config::{Item, Table};
use crate::text;

pub struct Endpoint {
    url: Text,
    token: Option<Token>,
    headers: Vec<(HeaderName, Text)>,
    pub insecure: bool,
}

enum Token {
    Variable(String),
    Secret(String),
}

type Headers = HashMap<HeaderName, HeaderValue>;

impl Endpoint {
    pub const KEYS: [&str; 4] = ["bearer-token-env", "bearer-token-secret", "headers", "insecure"];

    pub fn read(url: &Item<'_>, table: &mut Table<'_>) -> Option<Self> {
        let variable = table.optional("bearer-token-env", env::read_name).map(Token::Variable);
        let secret = table.optional("bearer-token-secret", secrets::read_name).map(Token::Secret);
        if variable.is_some() && secret.is_some() {
            table
                .item()
                .reject::<()>("give only one of `bearer-token-env` and `bearer-token-secret`");
        }
        let headers = table.or_default("headers", |table| table.entries(read_header));
        let insecure = table.or_default("insecure", Item::flag);

        let text = Text::read(url)?;
        match text.plain().map(parse_url) {
            Some(Err(fix)) => url.reject(fix),
            Some(Ok(parsed)) if !parsed.username().is_empty() || parsed.password().is_some() => {
                url.reject("a password does not belong in the config; use `bearer-token-env`")
            }
            _ => Some(Self { url: text, token: variable.or(secret), headers, insecure }),
        }
    }

    pub fn url(&self) -> &Text {
        &self.url
    }

    /// The URL without its query, where a key may be.
    pub fn shown(&self) -> String {
        match &self.url {
            Text::Plain(url) => url.split(['?', '#']).next().unwrap_or_default().to_owned(),
            Text::Secret { name, .. } => format!("the URL in the secret {name}"),
        }
    }

    /// What to try when the server refuses the credentials.
    pub fn credentials_fix(&self) -> String {
        match &self.token {
            Some(Token::Variable(name)) => format!("check the token in {name}"),
            Some(Token::Secret(name)) => format!("check the token in the secret {name}"),
            None if self.headers.is_empty() => "give it a token with `bearer-token-env`".into(),
            None => "check its `headers`".into(),
        }
    }

    /// The URL and headers, with their secrets filled in.
    pub fn resolve(&self, tenant: &Tenant) -> Result<(Url, Headers), String> {
        let url = tenant.resolve(&self.url)?;
        let url = parse_url(&url).map_err(|fix| format!("{} is wrong; {fix}", self.shown()))?;

        let mut texts = Vec::new();
        for (name, text) in &self.headers {
            texts.push((name.clone(), tenant.resolve(text)?));
        }
        if let Some(token) = &self.token {
            let token = tenant.vault.value(&match token {
                Token::Variable(name) => Source::Variable(name.clone()),
                Token::Secret(name) => tenant.grants.secret_named(name),
            })?;
            texts.push((header::AUTHORIZATION, format!("Bearer {token}")));
        }
        let header = |(name, text): (HeaderName, String)| match HeaderValue::try_from(text) {
            Ok(value) => Ok((name, value)),
            Err(_) => {
                Err(format!("the value for its `{name}` header has a line break or the like"))
            }
        };
        Ok((url, texts.into_iter().map(header).collect::<Result<_, _>>()?))
    }

    pub async fn transport(
        &self,
        tenant: &Tenant,
        needs_session: bool,
    ) -> Result<StreamableHttpClientTransport<reqwest::Client>, String> {
        let (url, headers) = self.resolve(tenant)?;
        let tls = match (url.scheme(), self.insecure) {
            ("http", _) => Tls::Unused,
            (_, false) => Tls::Verified,
            (_, true) => Tls::Unverified,
        };
        let mut builder = client::builder(tls).await.map_err(|error| error.to_string())?;
        // A proxy would read a plain request, token and all.
        if tls == Tls::Unused {
            builder = builder.no_proxy();
        }
        let client = builder.redirect(Policy::custom(same_origin)).build();

        let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
        config.custom_headers = headers;
        config.allow_stateless = !needs_session;
        config.max_json_response_size = largest_message(tenant);
        config.max_sse_event_size = largest_message(tenant);
        // The binding's `concurrency` is the limit.
        config.max_concurrent_requests = 1 << 16;
        let client = client.map_err(|error| text::root_cause(&error))?;
        Ok(StreamableHttpClientTransport::with_client(client, config))
    }
}

fn parse_url(url: &str) -> Result<Url, &'static str> {
    let url = Url::parse(url).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
    url.ok_or(r#"write a URL such as "https://mcp.example.com/mcp""#)
}

fn read_header(name: &str, value: &Item<'_>) -> Option<(HeaderName, Text)> {
    let name =
        HeaderName::try_from(name).ok().or_else(|| value.reject("this is not a header's name"))?;
    match Text::read(value)? {
        Text::Plain(_) if name == header::AUTHORIZATION => value.reject(
            r#"a token does not belong here; write `{ secret = "NAME", prefix = "Bearer " }`"#,
        ),
        text => Some((name, text)),
    }
}

/// Many servers redirect `/mcp` to `/mcp/`.
fn same_origin(attempt: Attempt<'_>) -> Action {
    let keeps_body =
        matches!(attempt.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
    let stays = attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
    if keeps_body && stays && attempt.previous().len() <= 3 {
        attempt.follow()
    } else {
        attempt.stop()
    }
}
