//! What `#[service]` tells an author about a mistake.

// A crate of macros exports nothing else, so its modules are compiled again here.
#[path = "../../sdk/macros/src/hooks.rs"]
mod hooks;
#[path = "../../sdk/macros/src/identity.rs"]
mod identity;
#[path = "../../sdk/macros/src/method.rs"]
mod method;
#[path = "../../sdk/macros/src/parameter.rs"]
mod parameter;
#[path = "../../sdk/macros/src/service.rs"]
mod service;
#[path = "../../sdk/macros/src/syntax.rs"]
mod syntax;

#[track_caller]
fn assert_refused(options: &str, functions: &str, advice: &str) {
    let block = format!("impl Sample {{ {functions} }}");
    let expanded = service::expand(options.parse().unwrap(), block.parse().unwrap());
    let file: syn::File = syn::parse2(expanded).unwrap();
    let Some(syn::Item::Macro(refusal)) = file.items.last() else { panic!("it was accepted") };
    let message = refusal.mac.parse_body::<syn::LitStr>().unwrap().value();
    assert!(message.contains(advice), "{message}");
}

#[test]
fn wrong_options_name_the_right_ones() {
    assert_refused("singleton", "", "use `name`, `scope`");
    assert_refused(r#"scope = "one""#, "", r#""per-binding" or "singleton""#);
    assert_refused(r#"lifetime = "long""#, "", r#""shared", "session" or "call""#);
    assert_refused(r#"name = "My_Service""#, "", "letters and digits");
    assert_refused(r#"needs(disk("/a", "b"))"#, "", "one of: root, http");
    assert_refused(r#"needs(root("/a"))"#, "", r#"root("name", "what it is for")"#);
    assert_refused("needs(directory())", "", r#"directory("what it is for")"#);
    assert_refused(r#"needs(env("A", "b", write))"#, "", "a root may also be `write`");
}

#[test]
fn functions_that_cannot_be_methods_are_told_the_fix() {
    assert_refused("", "pub async fn to_go(&self) {}", "remove `async`");
    assert_refused("", "pub fn to_go<T>(&self, value: T) {}", "cannot be generic");
    assert_refused("", "pub fn to_go(self) {}", "take `&mut self`");
    assert_refused("", "pub fn new() -> Self { Self }", "make a helper private");
    assert_refused("", "pub fn to_go(&self, (a, b): (u8, u8)) {}", "a plain name");
    assert_refused("", "pub fn to_go(&self, text: &mut str) {}", "by value or by `&`");
    assert_refused("", "pub fn to_2fa(&self) {}", "`To2fa` would not be a tool");
    assert_refused("", "pub fn a_b(&self) {} pub fn a__b(&self) {}", "already named `AB`");
    assert_refused("", "#[method(safe)] pub fn to_go(&self) {}", "use `read_only`");
    assert_refused("", r#"#[method(alias = "a.b")] pub fn to_go(&self) {}"#, "an alias is");
    assert_refused("", "#[method(read_only)] fn to_go(&self) {}", "on a `pub fn`");
}

#[test]
fn misshapen_hooks_are_shown_their_form() {
    assert_refused("", "fn initialize() {}", "`fn initialize(&mut self)` or");
    assert_refused("", "fn stop(&mut self, now: bool) {}", "`fn stop(&mut self)`");
    assert_refused("", "fn web(&self) {}", "request: web::Request");
    assert_refused("", "fn invoke_dynamic(&self, a: &str, b: &str) {}", "add the other");
}

#[test]
fn a_list_needs_the_hook_that_serves_its_entries() {
    assert_refused("", "fn resource_templates(&self) {}", "needs `read_resource`");
    assert_refused("", "fn prompts(&self) {}", "needs `get_prompt`");
    assert_refused("", "fn get_prompt(&self, a: &str, b: B) {}", "needs `prompts`");
}
