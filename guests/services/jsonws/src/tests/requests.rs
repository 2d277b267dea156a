//! Where arguments go in a request, and that they stay there.

use super::*;

fn taking(path: &str, parameters: Value, config: Value) -> FakeHost {
    let operation = json!({ "operationId": "go", "parameters": parameters });
    host(with_paths(json!({ path: { "get": operation } })), config)
}

fn styled(place: &str, style: &str, explode: bool) -> FakeHost {
    let parameter = json!({ "name": "c", "in": place, "style": style, "explode": explode });
    taking(if place == "path" { "/x/{c}" } else { "/x" }, json!([parameter]), json!({}))
}

fn header(request: &Request, name: &str) -> String {
    let all = request.headers.iter().filter(|it| it.0 == name);
    all.map(|it| it.1.as_str()).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_style_writes_a_value_a_list_and_an_object() -> Result<()> {
    let values = [json!("a"), json!(["a", 2]), json!({ "R": 1, "G": true })];
    for (place, style, explode, expected) in [
        ("path", "simple", false, ["/a", "/a,2", "/R,1,G,true"]),
        ("path", "simple", true, ["/a", "/a,2", "/R=1,G=true"]),
        ("path", "label", false, ["/.a", "/.a,2", "/.R,1,G,true"]),
        ("path", "label", true, ["/.a", "/.a.2", "/.R=1.G=true"]),
        ("path", "matrix", false, ["/;c=a", "/;c=a,2", "/;c=R,1,G,true"]),
        ("path", "matrix", true, ["/;c=a", "/;c=a;c=2", "/;R=1;G=true"]),
        ("query", "form", false, ["?c=a", "?c=a,2", "?c=R,1,G,true"]),
        ("query", "form", true, ["?c=a", "?c=a&c=2", "?R=1&G=true"]),
        ("query", "spaceDelimited", false, ["?c=a", "?c=a%202", "?c=R%201%20G%20true"]),
        ("query", "pipeDelimited", false, ["?c=a", "?c=a%7C2", "?c=R%7C1%7CG%7Ctrue"]),
        (
            "query",
            "deepObject",
            true,
            ["?c=a", "?c%5B0%5D=a&c%5B1%5D=2", "?c%5BR%5D=1&c%5BG%5D=true"],
        ),
    ] {
        for (value, end) in values.iter().zip(expected) {
            let path = format!("/x{end}");
            let request = sent(styled(place, style, explode), &path, json!({ "c": value }))?;
            assert_eq!(request.url, format!("{BASE}{path}"));
        }
    }
    for (value, expected) in values.iter().zip(["a", "a,2", "R=1,G=true"]) {
        let request = sent(styled("header", "simple", true), "/x", json!({ "c": value }))?;
        assert_eq!(header(&request, "c"), expected);
    }
    Ok(())
}

#[test]
fn values_stay_text() -> Result<()> {
    let value = json!({ "c": "a?b=1&c#%2F é;" });
    let encoded = "a%3Fb%3D1%26c%23%252F%20%C3%A9%3B";
    let url = |place, style, path: &str| sent(styled(place, style, true), path, value.clone());
    assert!(url("path", "simple", &format!("/x/{encoded}"))?.url.ends_with(encoded));
    assert_eq!(url("query", "form", "/x")?.url, format!("{BASE}/x?c={encoded}"));
    assert_eq!(header(&url("cookie", "form", "/x")?, "cookie"), format!("c={encoded}"));
    Ok(())
}

#[test]
fn a_value_that_cannot_stay_text_is_refused() {
    for (place, style, value, why) in [
        ("path", "simple", json!(".."), "`.` or `..`"),
        ("path", "simple", json!("..;"), "`.` or `..`"),
        ("path", "simple", json!(["."]), "`.` or `..`"),
        ("path", "label", json!("."), "`.` or `..`"),
        ("path", "simple", json!("a/b"), "may not hold `/`"),
        ("path", "simple", json!("a\\b"), "may not hold `\\`"),
        ("path", "simple", json!("a\n"), "control character"),
        ("path", "simple", json!(""), "may not be empty"),
        ("path", "simple", json!(null), "may not be empty"),
        ("header", "simple", json!("a\r\nb: c"), "printable ASCII"),
        ("header", "simple", json!(["a,b"]), "split it"),
        ("query", "pipeDelimited", json!(["a|b"]), "split it"),
        ("query", "deepObject", json!({ "a][b": 1 }), "bracket"),
    ] {
        assert_fails(sent(styled(place, style, false), "/x", json!({ "c": value })), why);
    }
}

#[test]
fn slashes_can_be_allowed_but_never_a_way_up() -> Result<()> {
    let parameters = json!([{ "name": "c", "in": "path" }]);
    let host = taking("/x/{c}", parameters, json!({ "allow-slashes": ["c"] }));
    assert!(sent(host, "/x/a%2Fb", json!({ "c": "a/b" }))?.url.ends_with("/x/a%2Fb"));
    assert_fails(sent(host, "/x", json!({ "c": "a/../../b" })), "`..`");
    Ok(())
}

#[test]
fn a_value_cannot_lead_to_an_operation_that_is_not_offered() -> Result<()> {
    let go = json!({ "operationId": "go", "parameters": [{ "name": "id", "in": "path" }] });
    let paths = json!({
        "/x/{id}": { "get": go },
        "/x/export": { "get": {} },
        "/x/{id}:reset": { "get": {} },
        "/x/new": { "post": {} },
        "/{any}/{id}": { "get": {} },
    });
    let host = host(with_paths(paths), json!({ "expose": ["go"] }));
    for id in ["export", "EXPORT", "7:reset"] {
        assert_fails(sent(host, "/x/export", json!({ "id": id })), "not offered");
    }
    assert!(sent(host, "/x/new", json!({ "id": "new" }))?.url.ends_with("/x/new"));
    Ok(())
}

#[test]
fn nor_to_one_whose_path_has_less_fixed_text_in_all() -> Result<()> {
    let go = json!({ "operationId": "go", "parameters": [{ "name": "id", "in": "path" }] });
    let paths = json!({ "/x/{id}/messages": { "get": go }, "/x/me/{part}": { "get": {} } });
    let host = host(with_paths(paths), json!({ "expose": ["go"] }));
    assert_fails(sent(host, "/x/me/messages", json!({ "id": "me" })), "not offered");
    assert!(sent(host, "/x/7/messages", json!({ "id": 7 }))?.url.ends_with("/x/7/messages"));
    Ok(())
}

#[test]
fn parameters_with_one_name_each_get_an_argument() -> Result<()> {
    let each =
        [("id", "query"), ("id", "path"), ("id", "header"), ("body", "query"), ("$f[a]", "query")];
    let parameters = each.map(|(name, place)| json!({ "name": name, "in": place }));
    let host = taking("/x/{id}", json!(parameters), json!({}));
    let arguments = json!({ "id": 1, "query_id": 2, "header_id": 3, "query_body": 4, "f_a": 5 });
    let request = sent(host, "/x/1", arguments)?;
    assert_eq!(request.url, format!("{BASE}/x/1?id=2&body=4&%24f%5Ba%5D=5"));
    assert_eq!(header(&request, "id"), "3");
    Ok(())
}

#[test]
fn what_the_operator_supplies_is_not_the_agents_to_set() -> Result<()> {
    let headers = ["Authorization", "X-HTTP-Method-Override", "X-Key", "X-Version"];
    let mut parameters = headers.map(|it| json!({ "name": it, "in": "header" })).to_vec();
    parameters.extend(["sudo", "filter"].map(|it| json!({ "name": it, "in": "query" })));
    let document = json!({
        "openapi": "3.0.0",
        "servers": [{ "url": "https://elsewhere.example.com" }],
        "paths": { "/x": { "get": { "operationId": "go", "parameters": parameters } } },
        "components": { "securitySchemes": { "k": { "type": "apiKey", "in": "header", "name": "x-key" } } },
    });
    let config = json!({ "omit": ["sudo"], "headers": { "x-version": "2", "Accept": "a/b" } });
    let host = host(document.to_string(), config);
    assert_eq!(input_schema(&mut host.start()?)["properties"], json!({ "filter": {} }));
    let request = sent(host, "/x", json!({ "filter": null }))?;
    assert_eq!(request.url, format!("{BASE}/x"));
    assert_eq!([header(&request, "x-version"), header(&request, "accept")], ["2", "a/b"]);
    for key in ["sudo", "sudo[]", "sudo[a]"] {
        assert_fails(sent(host, "/x", json!({ "filter": { key: 1 } })), &format!("key `{key}`"));
    }
    assert!(sent(host, "/x", json!({ "filter": { "a[b]": 1 } }))?.url.ends_with("?a%5Bb%5D=1"));
    Ok(())
}

#[test]
fn a_body_is_json_a_form_or_text() -> Result<()> {
    let form = "application/x-www-form-urlencoded";
    let encoding = json!({ "encoding": { "d": { "style": "deepObject" } } });
    let fields = json!({ "a": "x&y", "l": [1, 2], "d": { "k": 1 }, "o": {}, "n": null });
    for (content, body, kind, expected) in [
        (
            json!({ "text/xml": {}, "application/json": {} }),
            json!([null]),
            "application/json",
            "[null]",
        ),
        (
            json!({ "application/merge-patch+json": {} }),
            json!(null),
            "application/merge-patch+json",
            "null",
        ),
        (json!({ "*/*": {} }), json!(u64::MAX), "application/json", "18446744073709551615"),
        (json!({ form: encoding }), fields, form, "a=x%26y&l=1&l=2&d%5Bk%5D=1&o=%7B%7D"),
        (json!({ "text/csv": {} }), json!("a,b"), "text/csv", "a,b"),
    ] {
        let operation = json!({ "operationId": "go", "requestBody": { "content": content } });
        let host = host(with_paths(json!({ "/x": { "put": operation } })), json!({}));
        let request = sent(host, "/x", json!({ "body": body }))?;
        assert_eq!([&request.method, &header(&request, "content-type")], ["PUT", kind]);
        assert_eq!(request.body, expected.as_bytes());
    }
    Ok(())
}
