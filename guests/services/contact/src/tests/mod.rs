//! The service on the fake host, with the test as its peer.

mod inbox;
mod links;

use paddock_sdk::http::{self, Response};
use paddock_sdk::serde_json::{Value, json};
use paddock_sdk::testing::{FakeHost, Instance};
use paddock_sdk::{Error, ErrorKind, store};

use crate::address::Code;
use crate::{ContactService, secret};

const PEER: &str = "https://peer.test/web-modules/C";

struct Rig {
    host: FakeHost,
    service: Instance<ContactService>,
}

/// What a peer presents.
#[derive(Clone)]
struct Pass {
    link: String,
    secret: String,
}

impl Rig {
    fn new(mut config: Value) -> Self {
        config["url"] = json!("https://own.test/web-modules/C/");
        let host = FakeHost::new().config(config);
        Self { host, service: host.start().unwrap() }
    }

    #[track_caller]
    fn call(&mut self, method: &str, arguments: Value) -> Value {
        self.service.call(method, arguments).unwrap().parse().unwrap()
    }

    #[track_caller]
    fn fail(&mut self, method: &str, arguments: Value) -> Error {
        self.service.call(method, arguments).unwrap_err()
    }

    fn invite(&mut self, name: &str) -> Code {
        let invitation = self.call("ToCreateInvite", json!({ "contact": name }));
        Code::parse(invitation["code"].as_str().unwrap()).unwrap()
    }

    fn link(&mut self, name: &str) -> Pass {
        let code = self.invite(name);
        let pass = Pass { link: code.link_id(), secret: secret::random().unwrap() };
        assert_eq!(self.post(&pass, "link", offer(&code, &pass.secret)), "done");
        pass
    }

    fn post(&mut self, pass: &Pass, route: &str, body: Value) -> String {
        let request = http::post(format!("/peer/v1/{route}"))
            .header("x-module-link", &pass.link)
            .header("x-module-secret", &pass.secret);
        let response = self.service.web(request.json(&body).unwrap()).unwrap();
        response.json::<Value>().unwrap()["outcome"].as_str().unwrap().into()
    }

    fn say(&mut self, pass: &Pass, id: &str, text: &str) -> String {
        self.post(pass, "deliver", json!({ "id": id, "kind": "message", "content": text }))
    }

    fn states(&mut self) -> Vec<String> {
        let list = self.call("ToListContacts", json!({}));
        let all = list["contacts"].as_array().unwrap().iter();
        all.map(|it| format!("{} {}", it["name"], it["state"]).replace('"', "")).collect()
    }

    fn first_item(&mut self) -> Value {
        json!({ "item": self.call("ToListInbox", json!({}))["items"][0]["item"] })
    }

    fn peer_answers(&self, route: &str, status: u16, body: &'static str) {
        let url = format!("{PEER}/peer/v1/{route}");
        self.host.http(&url, move |_| Ok(Response::new(status, body)));
    }
}

fn offer(code: &Code, own_secret: &str) -> Value {
    let digest = secret::digest(own_secret);
    json!({ "code": code.secret, "url": PEER, "secret": "5".repeat(32), "digest": digest })
}

fn stored() -> String {
    let entries = store::scan("").map(Result::unwrap);
    entries.map(|it| format!("{} {}\n", it.key, String::from_utf8_lossy(&it.value))).collect()
}
