//! Builds the parts of a config. `more` is always further lines for the same table.

use serde_json::{Value, json};

use crate::paths;

/// A binding of a guest by its name, or of a `builtin:` or `./` component as written.
pub fn binding(name: &str, component: &str, more: &str) -> String {
    let is_guest = !component.contains([':', '/']);
    let component = if is_guest { json!(paths::guest(component)) } else { json!(component) };
    format!("[bindings.{name}]\ncomponent = {component}\n{more}\n")
}

/// A binding of `builtin:mcp`, whose upstream has these lines.
pub fn bridge(name: &str, more: &str, upstream_lines: &str) -> String {
    binding(name, "builtin:mcp", more) + &upstream(name, "server", upstream_lines)
}

pub fn upstream(binding: &str, name: &str, lines: &str) -> String {
    format!("[bindings.{binding}.mcp.{name}]\n{lines}\n")
}

/// An upstream's lines for the mock on stdio. `node/mock/options.mjs` lists the options.
pub fn mock(options: Value) -> String {
    launched_mock(&[], options, &[])
}

/// The same, with words before `node` and after the options.
pub fn launched_mock(launcher: &[&str], options: Value, arguments: &[&str]) -> String {
    let (script, options) = (paths::node("mock/main.mjs"), options.to_string());
    program(&[launcher, &["node", script.to_str().unwrap(), &options], arguments].concat())
}

/// An upstream's lines for a reference server on stdio: `filesystem` or `everything`.
pub fn reference_server(name: &str, argument: &str) -> String {
    program(&["node", paths::reference_server(name).to_str().unwrap(), argument])
}

/// An upstream's lines for a command. Every stdio upstream that runs is written here.
pub fn program(words: &[&str]) -> String {
    format!("command = {}\nargs = {}\n", json!(words[0]), json!(words[1..]))
}
