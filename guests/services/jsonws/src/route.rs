//! All that a call needs to know of an operation: where each argument goes, and how.

#[paddock_sdk::data]
pub struct Route {
    /// Such as `GET`.
    pub verb: String,
    /// Such as `/pets/{id}`.
    pub path: String,
    pub parameters: Vec<Parameter>,
    pub body: Option<Body>,
    pub accept: String,
    /// The headers that the document says an answer has, in lower case.
    pub answer_headers: Vec<String>,
}

#[paddock_sdk::data]
pub struct Parameter {
    /// Its key in the method's arguments.
    pub argument: String,
    /// Its name in the request.
    pub name: String,
    pub place: Place,
    pub style: Style,
    pub explode: bool,
}

#[paddock_sdk::data]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    Path,
    Query,
    Header,
    Cookie,
}

#[paddock_sdk::data]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum Style {
    Simple,
    Label,
    Matrix,
    Form,
    SpaceDelimited,
    PipeDelimited,
    DeepObject,
    /// For a parameter whose `content` is JSON.
    Json,
}

#[paddock_sdk::data]
pub struct Body {
    pub media_type: String,
    pub encoding: Encoding,
}

#[paddock_sdk::data]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    Json,
    /// With the fields that have a style of their own.
    Form(Vec<Parameter>),
    Text,
}

/// The argument that holds a request's body.
pub const BODY: &str = "body";

/// Splits a path into its pieces of text, each with the variable that follows it.
pub fn pieces(path: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    path.split_inclusive('}').map(|piece| {
        let parts = piece.strip_suffix('}').and_then(|piece| piece.split_once('{'));
        parts.map_or((piece, None), |(text, variable)| (text, Some(variable)))
    })
}

/// Whether a server could read this decoded path as leading somewhere else.
pub fn has_dot_segment(path: &str) -> bool {
    let name = |segment: &str| matches!(segment.split(';').next().map(str::trim), Some("." | ".."));
    path.split(['/', '\\']).any(name)
}
