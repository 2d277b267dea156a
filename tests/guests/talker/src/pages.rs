//! The talker's web module, which answers as its config or the query says.

use std::collections::BTreeMap;

use paddock_sdk::serde_json::{self, json};
use paddock_sdk::web::{Request, Response};
use paddock_sdk::{Error, Result};

#[paddock_sdk::data]
#[serde(deny_unknown_fields)]
pub struct Page {
    status: Option<u16>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    body: Option<String>,
    /// A body that is sent as `text/html`.
    html: Option<String>,
}

impl Page {
    pub fn response(&self) -> Response {
        let mut response = match &self.html {
            Some(html) => Response::of_html(html),
            None => Response::new(200, self.body.clone().unwrap_or_default()),
        };
        response.headers.extend(self.headers.clone());
        response.with_status(self.status.unwrap_or(200))
    }

    fn from_query(request: &Request) -> Result<Self> {
        let headers = request.query("headers").map(|json| serde_json::from_str(&json));
        let filler = number(request, "bytes")?.map(|bytes| "x".repeat(bytes));
        Ok(Self {
            status: number(request, "status")?,
            headers: headers.transpose()?.unwrap_or_default(),
            body: request.query("body").map(Into::into).or(filler),
            html: request.query("html").map(Into::into),
        })
    }
}

pub fn answer(request: &Request) -> Result<Response> {
    crate::sleep(number(request, "ms")?);
    match &*request.path() {
        "/answer" => Ok(Page::from_query(request)?.response()),
        "/fail" => Err(Error::not_found("the talker has no such page")),
        "/panic" => panic!("the page panicked"),
        _ => Response::of_json(&json!({
            "method": request.method,
            "url": request.url,
            "headers": request.headers.iter().cloned().collect::<BTreeMap<_, _>>(),
            "body": String::from_utf8_lossy(&request.body),
        })),
    }
}

fn number<T: std::str::FromStr>(request: &Request, name: &str) -> Result<Option<T>> {
    let parsed = request.query(name).map(|text| text.parse()).transpose();
    parsed.map_err(|_| Error::invalid(format!("`{name}` must be a number")))
}
