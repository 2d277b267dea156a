//! Against `python/shop.py`.

use std::process::{Command, Stdio};

use super::*;

const TOKEN: &str = "the-shop's-own-token";

struct Shop {
    _process: Process,
    url: String,
    /// Where the document's `servers` and a redirect point.
    decoy: Server,
}

impl Shop {
    fn open() -> Self {
        let decoy = Server::web(json!({}));
        let mut python = Command::new(paths::python_tool("python"));
        python.arg(paths::checkout().join("tests/python/shop.py")).args([TOKEN, &decoy.url("/")]);
        let process = Process::spawn(python.stdin(Stdio::null()).stdout(Stdio::null()));
        let mut port = None;
        eventually("the line with the port is whole", || {
            let log = process.await_log("loopback port: ");
            let line = log.lines().find_map(|line| line.strip_prefix("loopback port: "));
            port = line.and_then(|it| it.strip_suffix('.')).map(str::to_owned);
            port.is_some()
        });
        Self { _process: process, url: format!("http://127.0.0.1:{}", port.unwrap()), decoy }
    }

    /// Even the grant and the token's `send-to` cover the decoy.
    fn project(&self, more: &str) -> Project {
        let config = api(&self.url, &format!("{}/openapi.json", self.url), more);
        let both = format!("['{}', '{}']", self.url, self.decoy.url("/"));
        let config = config.replace(&format!("['{}']", self.url), &both);
        Project::new(&config).with_variable("API_TOKEN", TOKEN)
    }
}

#[test]
fn the_chosen_operations_are_typed_tools() {
    let shop = Shop::open();
    let project = shop.project("config.expose = ['*_item', 'search', 'POST /feedback']");
    let mut client = serve(&project);
    let add = client.tool(&tool("AddItem"));
    assert_has!(add["description"], "Puts an item on sale.", "POST /items");
    assert_eq!(add["inputSchema"]["properties"]["body"]["required"], json!(["name", "price"]));
    assert_eq!(add["annotations"]["readOnlyHint"], false);

    let name = "tea & cake?#%20 茶";
    let nested = json!([{ "name": "pot", "price": 1, "parts": [{ "name": "lid", "price": 2 }] }]);
    let item = json!({ "name": name, "price": 2.5, "note": null, "parts": nested });
    let added = client.call(&tool("AddItem"), json!({ "body": item })).data();
    assert_eq!(
        [&added["status"], &added["headers"]["location"]],
        [&json!(201), &json!("/items/new")]
    );
    let got = client.call(&tool("GetItem"), json!({ "name": name })).data();
    assert_eq!(got["body"]["parts"][0]["parts"][0]["name"], "lid");
    assert_eq!(
        client.call(&tool("RemoveItem"), json!({ "name": name })).data(),
        json!({ "status": 204 })
    );
    let gone = client.call(&tool("GetItem"), json!({ "name": name })).error();
    assert_has!(gone, "GET /items/{name} answered 404", "no such item");

    let query = json!({ "tag": ["a,b", "c&limit=1"], "limit": null, "x-shelf": "top" });
    let found = json!({ "tags": query["tag"], "order": "name", "limit": null, "shelf": "top" });
    assert_eq!(client.call(&tool("Search"), query).data()["body"], found);
    let said = client.call(&tool("SendFeedback"), json!({ "body": { "words": "a+b=é" } })).data();
    assert_eq!(said["text"], "You said: a+b=é");

    // The host checks what the schema keeps, and the server the rest.
    let mut add = |item| client.call(&tool("AddItem"), json!({ "body": item })).error();
    assert_has!(add(json!({ "name": "free", "price": 0 })), "body.price");
    assert_has!(add(json!({ "name": " ", "price": 1 })), "answered 422", "string_pattern_mismatch");
    for (name, why) in [("export", "not offered"), ("..", "`..`"), ("a/b", "may not hold `/`")] {
        assert_has!(client.call(&tool("GetItem"), json!({ "name": name })).error(), why);
    }
}

#[test]
fn by_default_it_only_reads_and_the_token_goes_only_to_the_base_url() {
    let shop = Shop::open();
    let project = shop.project("");
    let mut client = serve(&project);
    let mut names = client.tool_names();
    names.sort();
    assert_eq!(names, ["ExportItems", "GetItem", "GetMoved", "GetOddItem", "Search"].map(tool));

    let odd = client.call(&tool("GetOddItem"), json!({})).data();
    assert_eq!(odd, json!({ "status": 200, "body": [{ "price": "[redacted]" }] }));
    assert_has!(client.call(&tool("GetMoved"), json!({})).error(), "307", "not followed");
    assert_eq!(shop.decoy.events(), [""; 0]);

    let project = shop.project("").with_variable("API_TOKEN", "some-other-token");
    assert_has!(project.call(&tool("ExportItems"), json!({})).failure(), "401", "wrong token");
}
