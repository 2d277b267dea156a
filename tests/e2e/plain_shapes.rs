//! Plain components that no toolchain here would write.

use crate::prelude::*;

/// `items` makes a list of that many zeros, and `count` takes one.
const CORE: &str = r#"
  (core module $m
    (memory (export "memory") 200)
    (func (export "realloc") (param i32 i32 i32 i32) (result i32) i32.const 1024)
    (func (export "items") (param i32) (result i32)
      (i32.store (i32.const 0) (i32.const 1024)) (i32.store (i32.const 4) (local.get 0)) i32.const 0)
    (func (export "count") (param i32 i32) (result i32) local.get 1))
  (core instance $c (instantiate $m))"#;

fn function(name: &str, signature: &str, core: &str) -> String {
    let options = r#"(memory (core memory $c "memory")) (realloc (core func $c "realloc"))"#;
    format!(
        r#"(func (export "{name}") {signature} (canon lift (core func $c "{core}") {options}))"#
    )
}

fn counter(name: &str, item: &str) -> String {
    function(name, &format!(r#"(param "all" (list {item})) (result u32)"#), "count")
}

fn project(items: &str, more: &str) -> Project {
    let component = wat::parse_str(format!("(component {CORE} {items})")).unwrap();
    Project::new(&binding("P", "./p.wasm", more)).with_file("p.wasm", component)
}

#[test]
fn a_type_that_is_huge_once_written_out_costs_only_its_own_function() {
    let doubled = (1..17).map(|it| format!("(type $t{it} (tuple $t{0} $t{0}))", it - 1));
    let types = format!("(type $t0 (tuple u8 u8)) {}", doubled.collect::<String>());
    let long = format!(r#"(type $long (enum "{}")) (export $e "e" (type $long))"#, "a".repeat(129));
    let functions =
        counter("huge", "$t16") + &counter("wordy", "$e") + &counter("wizer-check", "u32");
    let status = project(&format!("{types} {long} {functions}"), "").status("P");
    assert_has!(status["unprojected"], "too large", "longer than 128");
    assert_eq!(status["tools"], json!(["P_wizer_check"]));
}

#[test]
fn too_many_items_either_way_name_the_memory_limit() {
    let maker = function("make", r#"(param "count" u32) (result (list u8))"#, "items");
    let project = project(&(counter("take", "u8") + &maker), "limits.memory = '16MiB'");
    let mut client = project.serve();
    let mut take = |bytes: usize| client.call("P_take", json!({ "all": "AAAA".repeat(bytes / 3) }));
    assert_eq!(take(3000).text(), "3000");
    assert_has!(take(900_000).error(), "wrong arguments", "`limits.memory`");
    assert_has!(client.call("P_make", json!({ "count": 900_000 })).error(), "`limits.memory`");
}

#[test]
fn both_pre_releases_of_wasi_config_serve_the_config() {
    for version in ["0.2.0-draft", "0.2.0-rc.1"] {
        let reader = format!(
            r#"(import "wasi:config/store@{version}" (instance $store
                 (type $failure (variant (case "upstream" string) (case "io" string)))
                 (export "error" (type $error (eq $failure)))
                 (export "get" (func (param "key" string) (result (result (option string) (error $error)))))))
               (core func $get (canon lower (func $store "get")
                 (memory (core memory $c "memory")) (realloc (core func $c "realloc"))))
               (core module $reader
                 (import "" "get" (func $get (param i32 i32 i32)))
                 (func (export "read") (param i32 i32) (result i32)
                   (call $get (local.get 0) (local.get 1) (i32.const 0)) i32.const 8))
               (core instance $r (instantiate $reader (with "" (instance (export "get" (func $get))))))"#
        );
        let read = function("read", r#"(param "key" string) (result string)"#, "read");
        let read = read.replace(r#"$c "read""#, r#"$r "read""#);
        let project = project(&(reader + &read), "config = { region = 'eu' }");
        assert_eq!(project.call("P_read", json!({ "key": "region" })).success(), "eu");
    }
}

#[test]
fn the_docs_of_a_nested_component_are_not_taken_for_its_own() {
    let docs = |text: &str| {
        let docs = json!({ "worlds": { "w": { "funcs": { "take": text } } } }).to_string();
        format!(r#"(@custom "package-docs" "\01" {})"#, json!(docs))
    };
    let items =
        format!("(component {}) {} {}", docs("Inner."), counter("take", "u8"), docs("Outer."));
    assert_has!(project(&items, "").run(&["tools"]).success(), "Outer.");
}
