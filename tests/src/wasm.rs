//! Makes unusual components out of the built guests.

use crate::paths;

/// A core module with nothing in it.
pub const EMPTY_MODULE: &[u8] = b"\0asm\x01\0\0\0";
/// A component with nothing in it.
pub const EMPTY_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";

pub fn guest(name: &str) -> Vec<u8> {
    std::fs::read(paths::guest(name)).unwrap()
}

/// Replaces a text everywhere with one of the same length, which keeps every offset valid.
pub fn patched(mut wasm: Vec<u8>, from: &str, to: &str) -> Vec<u8> {
    let is_match = |start: &usize| wasm[*start..].starts_with(from.as_bytes());
    let starts: Vec<_> = (0..wasm.len()).filter(is_match).collect();
    assert!(!starts.is_empty(), "the component does not hold `{from}`");
    for start in starts {
        wasm[start..start + from.len()].copy_from_slice(to.as_bytes());
    }
    wasm
}

/// Adds an unused module with so many functions that compiling takes many seconds.
pub fn slow_to_compile(mut component: Vec<u8>) -> Vec<u8> {
    const FUNCTIONS: usize = 100_000;
    // No locals; then the parameter, divided by itself over and over.
    let body = [&[0, 0x20, 0][..], &[0x20, 0, 0x6d].repeat(20), &[0x0b]].concat();
    let vector = |item: &[u8]| [leb128(FUNCTIONS), item.repeat(FUNCTIONS)].concat();
    let types = section(1, &[1, 0x60, 1, 0x7f, 1, 0x7f]);
    let functions = section(3, &vector(&[0]));
    let code = section(10, &vector(&[leb128(body.len()), body].concat()));
    component.extend(section(1, &[EMPTY_MODULE, &types, &functions, &code].concat()));
    component
}

/// Adds an instance of a module that has one memory of this size.
pub fn with_memory(component: Vec<u8>, mib: usize) -> Vec<u8> {
    with_instance(component, &section(5, &[vec![1, 0], leb128(mib * 16)].concat()))
}

/// The same with a table, whose entries the host keeps as pointers.
pub fn with_table(component: Vec<u8>, mib: usize) -> Vec<u8> {
    let entries = (mib << 20) / size_of::<usize>();
    with_instance(component, &section(4, &[vec![1, 0x70, 0], leb128(entries)].concat()))
}

fn with_instance(mut component: Vec<u8>, module_sections: &[u8]) -> Vec<u8> {
    let index = leb128(count_modules(&component[EMPTY_COMPONENT.len()..]));
    component.extend(section(1, &[EMPTY_MODULE, module_sections].concat()));
    component.extend(section(2, &[vec![1, 0], index, vec![0]].concat()));
    component
}

fn count_modules(sections: &[u8]) -> usize {
    let Some((id, rest)) = sections.split_first() else { return 0 };
    let digits = rest.iter().position(|byte| *byte < 0x80).expect("a section has a size") + 1;
    let size = rest[..digits].iter().rfold(0, |size, byte| size << 7 | usize::from(byte & 0x7f));
    usize::from(*id == 1) + count_modules(&rest[digits + size..])
}

fn section(id: u8, content: &[u8]) -> Vec<u8> {
    [&[id][..], &leb128(content.len()), content].concat()
}

fn leb128(number: usize) -> Vec<u8> {
    match u8::try_from(number) {
        Ok(last @ ..0x80) => vec![last],
        _ => [vec![number as u8 | 0x80], leb128(number >> 7)].concat(),
    }
}
