//! What becomes of each kind of response.

use paddock_sdk::{Content, ErrorKind, Output};

use super::*;

fn answered(status: u16, headers: &[(&str, &str)], body: impl Into<Vec<u8>>) -> Result<Output> {
    let responses = json!({ "200": { "headers": { "X-Total": {}, "Set-Cookie": {} } } });
    let paths = json!({ "/x": { "get": { "operationId": "go", "responses": responses } } });
    let headers = headers.iter().map(|(name, value)| (name.to_string(), value.to_string()));
    let response = Response { status, headers: headers.collect(), body: body.into() };
    let host = host(with_paths(paths), json!({}));
    let host = host.http(&format!("{BASE}/x"), move |_| Ok(response.clone()));
    host.start::<JsonWsService>()?.call("ToGo", json!({}))
}

#[test]
fn json_is_the_body_and_other_text_is_text() -> Result<()> {
    let deep = "[".repeat(120) + &"]".repeat(120);
    for (kind, body, key, expected) in [
        ("Application/JSON; charset=utf-8", "\u{feff}null\r\n", "body", json!(null)),
        ("text/plain", "[1]", "body", json!([1])),
        ("text/plain", "42", "text", json!("42")),
        ("application/json", "{\"cut", "text", json!("{\"cut")),
        ("application/json", "[1e999]", "text", json!("[1e999]")),
        ("application/json", &deep, "text", json!(deep)),
    ] {
        let answer: Value = answered(200, &[("content-type", kind)], body)?.parse()?;
        assert_eq!(answer, json!({ "status": 200, key: expected }));
    }
    assert_eq!(answered(204, &[], "")?.into_text(), r#"{"status":204}"#);
    Ok(())
}

#[test]
fn bytes_are_content() -> Result<()> {
    let content = |kind| answered(200, &[("content-type", kind)], [255]).map(|it| it.content);
    assert_eq!(content("image/png")?[1], Content::image("image/png", [255]));
    assert_eq!(content("a/b")?[1], Content::blob_resource("jsonws:answer", "a/b", [255]));
    Ok(())
}

#[test]
fn documented_and_useful_headers_are_shown_but_never_cookies() -> Result<()> {
    let all = [("x-total", "9"), ("link", "a"), ("link", "b"), ("set-cookie", "c"), ("date", "d")];
    let answer: Value = answered(200, &all, "")?.parse()?;
    assert_eq!(answer["headers"], json!({ "link": "a, b", "x-total": "9" }));
    Ok(())
}

#[test]
fn any_other_status_is_an_error_with_the_servers_words() {
    for (status, header, kind, message) in [
        (422, ("a", "b"), ErrorKind::Invalid, "GET /x answered 422: why"),
        (404, ("a", "b"), ErrorKind::NotFound, "GET /x answered 404: why"),
        (429, ("retry-after", "3"), ErrorKind::Unavailable, "answered 429 (Retry-After: 3): why"),
        (307, ("location", "/y"), ErrorKind::Failed, "to /y, which is not followed): why"),
    ] {
        let error = answered(status, &[header], "why").unwrap_err();
        assert_eq!(error.kind, kind);
        assert!(error.message.ends_with(message), "{error}");
    }
    assert!(answered(500, &[], "é".repeat(99_999)).unwrap_err().message.len() < 5000);
}
