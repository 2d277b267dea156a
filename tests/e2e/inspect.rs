//! `paddock inspect`, and the components that it and `add` refuse.

use crate::prelude::*;

fn built(declared: Value) -> Project {
    Project::cold("").with_file("build/service.wasm", mannequin(declared))
}

fn crm() -> Value {
    json!({
        "name": "CrmService",
        "version": "2.1",
        "description": "Knows the customers.",
        "instructions": "Ask first.",
        "config_schema": {
            "type": "object",
            "properties": { "region": { "type": "string", "description": "Where." } },
            "required": ["region"],
        },
        "needs": [
            { "kind": "root", "name": "/data", "purpose": "Exports", "write": true },
            { "kind": "secret", "name": "TOKEN", "purpose": "The login", "optional": true },
        ],
        "methods": [
            {
                "name": "ToFind",
                "description": "Finds one.",
                "input_schema": { "properties": { "id": {}, "deep": {} }, "required": ["id"] },
                "output_schema": { "type": "integer" },
            },
            { "name": "Reset", "description": "Forgets." },
        ],
    })
}

#[test]
fn it_describes_the_built_component_in_words() {
    let shown = built(crm()).run_bare(&["inspect"]).success();
    assert!(shown.starts_with("CrmService 2.1\n"), "{shown}");
    assert_has!(
        shown,
        "Knows the customers.",
        "per-binding, shared lifetime",
        "root /data, to write: Exports",
        "secret TOKEN, optional: The login",
        "region (string, required)  Where.",
        "deep?",
        "Reset() [operator]  Forgets.",
        "Ask first.",
        "sha256:",
    );
    assert_lacks!(shown, "id?");
}

#[test]
fn its_json_has_every_schema_and_the_files_own_size_and_digest() {
    let project = built(crm());
    let it = project.run_bare(&["inspect", "build/service.wasm", "--json"]).json();
    assert_eq!(it["config_schema"], crm()["config_schema"]);
    assert_eq!(it["methods"][0]["output_schema"], json!({ "type": "integer" }));
    assert_eq!(it["methods"][1]["projected"], false);
    assert_eq!(each(&it["needs"], "name"), ["/data", "TOKEN"]);
    assert_eq!(it["size"], mannequin(crm()).len());
    assert_eq!(it["digest"], digest(&mannequin(crm())));
}

#[test]
fn it_lists_imports_and_takes_built_ins_and_plain_components() {
    let project = Project::new("");
    let bridge = project.run(&["inspect", "builtin:mcp"]).success();
    assert_has!(bridge, "McpService", "upstream server", "paddock:service@0.1.0: ", "wasi:");
    let plain = project.run(&["inspect", paths::guest("plain").to_str().unwrap()]).success();
    assert_has!(plain, "a plain component cannot say", "withheld");
}

#[test]
fn it_initializes_nothing_and_uses_no_binding_of_the_component() {
    let project = probe("config.instructions = 'From the binding.'");
    let mut command = project.command(&["inspect", paths::guest("probe").to_str().unwrap()]);
    let outcome = Process::run(command.env("PADDOCK_LOG", "debug"), b"");
    assert_has!(outcome.success(), "Probe with care.");
    assert_lacks!(outcome.stderr, "probe initializing");
    assert!(project.files("home/data").is_empty());
}

#[test]
fn a_guests_text_cannot_drive_the_terminal_or_pass_for_a_row() {
    let forged = "a\x1b[2J\u{9b}\u{202e}\n  digest          forged";
    let project = built(json!({
        "version": forged,
        "description": forged,
        "instructions": forged,
        "needs": [{ "kind": "env", "name": "A", "purpose": forged }],
        "config_schema": { "properties": { forged: { "description": forged } } },
        "methods": [{ "description": forged, "input_schema": { "properties": { forged: {} } } }],
    }));
    let text = project.run(&["inspect"]).success();
    assert_lacks!(text, "\x1b", "\u{9b}", "\u{202e}");
    assert_eq!(text.matches("\n  digest").count(), 1, "{text}");
    assert_lacks!(project.run(&["inspect", "--json"]).success(), "\x1b", "\u{9b}");
}

#[test]
fn invisible_text_is_spelled_out_and_other_scripts_are_not() {
    let project = built(
        json!({ "instructions": "हिन्दी, 日本語.\r\n\u{e0048}\u{e0100}\u{200b}\x1b]0;Psst\x07" }),
    );
    let shown = project.run(&["inspect"]).success();
    assert_has!(shown, "हिन्दी, 日本語.\n", r"\u{e0048}\u{e0100}\u{200b}\u{1b}]0;Psst\u{7}");
}

#[test]
fn a_malformed_or_huge_declaration_is_refused_with_the_reason() {
    let huge = json!({ "description": "x".repeat(1 << 20) });
    let need = |name: &str| json!({ "kind": "env", "name": name });
    let many: Vec<_> = (0..2001).map(|it| json!({ "name": format!("ToDo{it}") })).collect();
    for (declared, reason) in [
        (json!({ "name": "No Spaces" }), "ASCII letters and digits"),
        (json!({ "name": "N".repeat(100_000) }), "1 to 64"),
        (json!({ "needs": "[{" }), "`needs` are malformed"),
        (json!({ "needs": [{ "kind": "env" }] }), "missing field `name`"),
        (json!({ "needs": format!("{:?}", "x".repeat(100_000)) }), "`needs` are malformed"),
        (json!({ "needs": vec![need("A"); 257] }), "more than 256"),
        (json!({ "needs": [need(&"A".repeat(2000))] }), "over 1 KiB"),
        (json!({ "needs": [need("A\x1b[8m")] }), "control character"),
        (json!({ "config_schema": "{" }), "config schema"),
        (json!({ "config_schema": huge }), "1 MiB"),
        (json!({ "config_schema": { "type": "x".repeat(100_000) } }), "config schema"),
        (json!({ "config_schema": "[".repeat(10_000) }), "config schema"),
        (json!({ "methods": [{ "input_schema": { "type": "horse" } }] }), "input schema"),
        (json!({ "methods": [{ "output_schema": huge }] }), "1 MiB"),
        (json!({ "methods": [{ "name": "To Do" }] }), "To Do"),
        (json!({ "methods": [{}, {}] }), "more than one method"),
        (json!({ "methods": many }), "more than 2000 methods"),
        (json!({ "methods": many, "config_schema": {} }), "more than 2000 methods"),
    ] {
        let project = built(declared);
        for command in ["inspect", "add"] {
            let Outcome { code, stderr, .. } = project.run(&[command, "build/service.wasm"]);
            assert_eq!(code, Some(1), "{command} let `{reason}` pass");
            assert!(stderr.len() < 2000, "{command} says {} bytes for `{reason}`", stderr.len());
            assert_has!(stderr, reason);
        }
        assert_eq!(project.read("paddock.toml"), "");
    }
}

#[test]
fn what_is_no_component_is_refused_with_the_fix() {
    let project = Project::cold("").with_file("core.wasm", wasm::EMPTY_MODULE);
    assert_has!(project.run(&["inspect"]).failure(), "build/service.wasm", "paddock build");
    assert_has!(project.run(&["inspect", "registry.test/a:1"]).failure(), "oci://");
    assert_has!(project.run(&["inspect", "core.wasm"]).failure(), "core module");
    assert_has!(project.run(&["inspect", "paddock.toml"]).failure(), "not WebAssembly");
    assert_has!(project.run(&["inspect", "builtin:wikki"]).misuse(), "builtin:wiki");
}

#[test]
fn check_compares_needs_with_grants() {
    let project = built(crm()).with_folder("data");
    let check = |more: &str| {
        let lines = format!("config.region = 'eu'\n{more}");
        project.write("paddock.toml", binding("A", "./build/service.wasm", &lines));
        let outcome = project.run(&["check"]);
        outcome.stdout + &outcome.stderr
    };
    assert_has!(check(""), "needs the root `/data` (Exports)", "write = true");
    assert_lacks!(check("fs = [{ host = './data', guest = '/data', write = true }]"), "needs");
}
