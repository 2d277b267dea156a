//! Reads the binding's config through `wasi:config`, as a guest that knows nothing of Paddock would.

use std::collections::BTreeMap;

use paddock_sdk::Result;

use self::wasi::config::store;

wit_bindgen::generate!({
    inline: "
        package wasi:config@0.2.0-rc.1;

        interface store {
            variant error { upstream(string), io(string) }
            get: func(key: string) -> result<option<string>, error>;
            get-all: func() -> result<list<tuple<string, string>>, error>;
        }

        world reader { import store; }
    ",
});

pub fn get(key: Option<&str>) -> Result<BTreeMap<String, String>> {
    Ok(match key {
        Some(key) => store::get(key)?.map(|value| (key.into(), value)).into_iter().collect(),
        None => store::get_all()?.into_iter().collect(),
    })
}
