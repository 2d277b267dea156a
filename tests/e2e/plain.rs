//! Plain components, which know nothing of Paddock.

use paddock_tests::Dice;

use crate::prelude::*;

fn plain(more: &str) -> Project {
    Project::new(&binding("my-kit", "plain", more))
}

fn pick(dice: &mut Dice, choices: Value) -> Value {
    choices[dice.roll(choices.as_array().unwrap().len())].clone()
}

/// A value of every type, spelled as the host spells it.
fn everything(dice: &mut Dice) -> Value {
    let mut bits = || (0..4).fold(0, |bits, _| bits << 16 | dice.roll(1 << 16) as u64);
    let (integer, shift, float) = (bits(), bits() % 64, bits());
    let wide = |it: i128| if it.abs() < 1 << 53 { json!(it as i64) } else { json!(it.to_string()) };
    let shortest = |it: String| {
        it.parse().ok().and_then(serde_json::Number::from_f64).map_or(json!("NaN"), Value::Number)
    };
    let (single, double) = (f32::from_bits(float as u32), f64::from_bits(float));
    let bytes = json!(["", "AA==", "/+8=", "aGVsbG8h"]);
    let shapes = json!([{ "tag": "dot" }, { "tag": "circle", "val": -0.0 }, { "tag": "label", "val": null }, { "tag": "label", "val": "a" }]);
    json!({
        "flag": dice.roll(2) == 1,
        "small": [integer as i8, integer as u8, integer as i16, integer as u16, integer as i32, integer as u32],
        "signed": wide((integer as i64 >> shift).into()),
        "unsigned": wide((integer >> shift).into()),
        "single": shortest(format!("{single:e}")),
        "double": pick(dice, json!([shortest(format!("{double:e}")), 2.0, "NaN", "Infinity", "-Infinity"])),
        "letter": pick(dice, json!(["a", "\0", "é", "😀"])),
        "some-text": pick(dice, json!(["", "\"\\\n", "Ελληνικά 中文 😀"])),
        "bytes": pick(dice, bytes.clone()),
        "colour": pick(dice, json!(["red", "deep-blue"])),
        "toppings": pick(dice, json!([[], ["olives"], ["cheese", "hot-sauce"]])),
        "shapes": (0..dice.roll(4)).map(|_| pick(dice, shapes.clone())).collect::<Value>(),
        "maybe": pick(dice, json!([null, { "some": null }, { "some": 0 }])),
        "outcome": pick(dice, json!([{ "ok": bytes[2] }, { "err": "red" }])),
        "bare": pick(dice, json!([{ "ok": null }, { "err": null }])),
    })
}

#[test]
fn values_of_every_type_go_in_and_come_back_the_same() {
    let (project, mut dice) = (plain(""), Dice::seeded(1));
    let mut client = project.serve();
    for _ in 0..500 {
        let value = everything(&mut dice);
        assert_eq!(client.call("my_kit_mirror", json!({ "value": value })).data(), value);
    }
}

#[test]
fn a_value_that_does_not_fit_is_refused_by_name_and_never_rounded() {
    let project = plain("");
    let mut client = project.serve();
    let wrong = json!({ "unsigned": "18446744073709551616", "signed": 1e300, "single": 1e39, "bytes": "!", "colour": "green" });
    for (key, wrong) in wrong.as_object().unwrap() {
        let mut value = everything(&mut Dice::seeded(1));
        value[key] = wrong.clone();
        assert_has!(
            client.call("my_kit_mirror", json!({ "value": value })).error(),
            "wrong arguments",
            key
        );
    }
}

#[test]
fn the_official_client_accepts_every_function_as_a_tool_and_twins_take_their_interface() {
    let project = plain("");
    let mut client = project.serve_through_sdk();
    let mut names = client.tool_names();
    names.sort();
    let functions =
        ["count_up", "crash", "divide", "files_name", "mirror", "read_text", "shapes_name"];
    assert_eq!(names, functions.map(|function| format!("my_kit_{function}")));
    let value = everything(&mut Dice::seeded(2));
    assert_eq!(
        client.call("my_kit_mirror", json!({ "value": value })).data()["signed"],
        value["signed"]
    );
    assert_eq!(client.call("my_kit_files_name", json!({})).text(), "files");
}

#[test]
fn it_keeps_state_and_starts_afresh_after_a_trap() {
    let project = plain("");
    let mut client = project.serve();
    assert_eq!(client.call("my_kit_count_up", json!({})).text(), "1");
    assert_eq!(client.call("my_kit_count_up", json!({ "step-size": 5 })).text(), "6");
    assert_has!(client.call("my_kit_crash", json!({})).error(), "as asked", "state was reset");
    assert_eq!(client.call("my_kit_count_up", json!({})).text(), "1");
}

#[test]
fn an_err_is_a_failed_call() {
    let divide = |by| plain("").call("my_kit_divide", json!({ "dividend": 6, "divisor": by }));
    assert_eq!(divide(2).success(), "3");
    assert_has!(divide(0).failure(), "my-kit.divide: that has no answer");
}

#[test]
fn it_reaches_its_roots_and_nothing_else() {
    let project = plain("fs = [{ host = './in', guest = '/in' }]")
        .with_file("in/a", "text")
        .with_file("out/a", "");
    let read = |path| project.call("my-kit.read_text", json!({ "path": path }));
    assert_eq!(read("/in/a".into()).success(), "text");
    assert_has!(read(project.path("out/a")).failure(), "was denied a file outside its roots");
}

#[test]
fn status_says_why_a_function_with_a_resource_is_left_out() {
    assert_has!(
        plain("").status("my-kit")["unprojected"],
        "constructor_cursor",
        "it uses a resource"
    );
}

#[test]
fn a_package_docs_section_gives_the_descriptions_on_every_run() {
    let docs = json!({
        "worlds": { "plain": { "funcs": { "divide": { "docs": "Divides." } } } },
        "interfaces": { "shapes": { "funcs": { "mirror": "Gives it back." } } },
    });
    let content = format!("\x0cpackage-docs\x01{docs}");
    let size = [content.len() as u8 | 0x80, (content.len() >> 7) as u8];
    let component = [&wasm::guest("plain"), &[0][..], &size, content.as_bytes()].concat();
    let project = Project::new("").with_file("documented.wasm", component);
    for name in ["First", "Cached"] {
        project.write("paddock.toml", binding(name, "./documented.wasm", ""));
        assert_has!(project.run(&["tools"]).success(), "Divides.", "Gives it back.");
    }
}
