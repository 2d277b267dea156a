//! The fake of `http`.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use super::{FakeHost, WitError, denied, state};
use crate::http::{Request, Response};
use crate::wit::paddock::service::http as wit;
use crate::{Error, Result};

type Answer = Rc<dyn Fn(&Request) -> Result<Response>>;

#[derive(Default)]
struct State {
    answers: HashMap<String, Answer>,
    requests: Vec<Request>,
}

impl FakeHost {
    /// Answers the requests for a URL, of any method. A URL with no query stands for every query.
    pub fn http(self, url: &str, answer: impl Fn(&Request) -> Result<Response> + 'static) -> Self {
        state::with(|http: &mut State| http.answers.insert(url.into(), Rc::new(answer)));
        self
    }

    /// The requests that were not denied, in order.
    pub fn requests(self) -> Vec<Request> {
        state::with(|http: &mut State| http.requests.clone())
    }
}

pub fn send(request: &wit::Request) -> Result<wit::Response, WitError> {
    let wit::Request { method, url, headers, body, timeout_ms, .. } = request.clone();
    let answer = answer_for(&url).ok_or_else(|| denied(&format!("answer for {url}"), "http"))?;
    let timeout = timeout_ms.map(|milliseconds| Duration::from_millis(milliseconds.into()));
    let request = Request { method, url, headers, body, timeout };
    state::with(|http: &mut State| http.requests.push(request.clone()));
    let Response { status, headers, body } = answer(&request).map_err(Error::into_wit)?;
    Ok(wit::Response { status, headers, body, extra: None })
}

fn answer_for(url: &str) -> Option<Answer> {
    let without_query = url.split_once('?').map_or(url, |(start, _query)| start);
    state::with(|http: &mut State| {
        http.answers.get(url).or_else(|| http.answers.get(without_query)).cloned()
    })
}
