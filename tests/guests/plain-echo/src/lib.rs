//! What `guests/examples/echo` does, with no SDK.
#![cfg(target_family = "wasm")]

wit_bindgen::generate!({
    inline: "package test:echo; world plain { export echo: func(text: string) -> string; }",
});

struct Echo;

export!(Echo);

impl Guest for Echo {
    fn echo(text: String) -> String {
        text
    }
}
