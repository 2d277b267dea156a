//! Makes a tiny service that declares whatever a test likes, with no toolchain.

use serde_json::Value;

const PAGE: usize = 64 << 10;

/// `MannequinService`, whose `ToAnswer` and other methods all return its version.
///
/// The object may hold `name`, `version`, `description`, `config_schema`, `needs`, `instructions`
/// and `methods`, each with `name`, `description`, `input_schema` and `output_schema`. Where the
/// contract takes JSON, a string is passed on as the JSON text itself, valid or not.
pub fn mannequin(declared: Value) -> Vec<u8> {
    let mut memory = Memory::default();
    let answers = [
        ("IDENTITY", identity(&mut memory, &declared)),
        ("INITIALIZE", vec![OK; 7]),
        ("METHODS", methods(&mut memory, &declared["methods"])),
        ("INVOKE", output(&mut memory, &declared["version"])),
        ("INSTRUCTIONS", memory.text(&declared["instructions"], "")),
        ("SCRATCH", Vec::new()),
    ];
    let mut text = include_str!("mannequin.wat").to_owned();
    for (placeholder, words) in answers {
        text = text.replace(placeholder, &memory.words(&words).to_string());
    }
    let image = memory.0.iter().map(|byte| match byte {
        b'a'..=b'z' => char::from(*byte).to_string(),
        _ => format!("\\{byte:02x}"),
    });
    let text = text.replace("PAGES", &(memory.0.len() / PAGE + 2).to_string());
    wat::parse_str(text.replace("IMAGE", &image.collect::<String>())).expect("it is valid")
}

const OK: u32 = 0;
const NONE: [u32; 3] = [0; 3];

fn identity(memory: &mut Memory, declared: &Value) -> Vec<u32> {
    let offer = memory.text(&Value::Null, "instructions");
    [
        memory.text(&declared["name"], "MannequinService"),
        memory.text(&declared["version"], "1.0"),
        memory.text(&declared["description"], "Wears anything."),
        // Per-binding, shared and stateful.
        vec![0; 2],
        memory.optional(&declared["config_schema"]),
        memory.text(&declared["needs"], "[]"),
        vec![memory.words(&offer), 1],
        NONE.into(),
    ]
    .concat()
}

fn methods(memory: &mut Memory, declared: &Value) -> Vec<u32> {
    let declared = declared.as_array().map_or(&[Value::Null][..], Vec::as_slice);
    let method = |it: &Value| {
        [
            memory.text(&it["name"], "ToAnswer"),
            memory.text(&it["description"], "Says its version."),
            memory.text(&it["input_schema"], r#"{"type":"object"}"#),
            memory.optional(&it["output_schema"]),
            [NONE, NONE].concat(),
        ]
        .concat()
    };
    let list: Vec<_> = declared.iter().flat_map(method).collect();
    vec![OK, memory.words(&list), declared.len() as u32]
}

fn output(memory: &mut Memory, version: &Value) -> Vec<u32> {
    let text_content = [vec![0], memory.text(version, "1.0")].concat();
    [[OK, memory.words(&text_content), 1], NONE, NONE].concat()
}

/// Values as the canonical ABI lays them out, in 32-bit words.
#[derive(Default)]
struct Memory(Vec<u8>);

impl Memory {
    fn bytes(&mut self, bytes: &[u8]) -> u32 {
        let address = self.0.len().next_multiple_of(4);
        self.0.resize(address, 0);
        self.0.extend(bytes);
        address as u32
    }

    fn words(&mut self, words: &[u32]) -> u32 {
        self.bytes(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    }

    fn text(&mut self, value: &Value, default: &str) -> Vec<u32> {
        let text = match value {
            Value::Null => default.to_owned(),
            Value::String(text) => text.clone(),
            json => json.to_string(),
        };
        vec![self.bytes(text.as_bytes()), text.len() as u32]
    }

    fn optional(&mut self, value: &Value) -> Vec<u32> {
        [vec![u32::from(!value.is_null())], self.text(value, "")].concat()
    }
}
