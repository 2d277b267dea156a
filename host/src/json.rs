//! Reads JSON from those who are not trusted, and writes that which may be large.

use serde::Serialize;
use serde::de::{DeserializeOwned, Error};

/// A parsed value takes some forty times the bytes of `0,`, so size alone is a poor bound.
const MOST_VALUES: usize = 1_000_000;

pub fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    check_count(json.as_bytes()).map_err(serde_json::Error::custom)?;
    serde_json::from_str(json)
}

/// As serde_json would, but several times as fast on long text. The value may hold no `RawValue`.
pub fn write(output: &mut Vec<u8>, value: &impl Serialize) -> std::io::Result<()> {
    sonic_rs::to_writer(output, value).map_err(std::io::Error::other)
}

/// The same, as text.
pub fn spell(value: &serde_json::Value) -> String {
    sonic_rs::to_string(value).expect("a value has text keys")
}

pub fn check_count(json: &[u8]) -> Result<(), &'static str> {
    let is_too_many = |count: usize| count > MOST_VALUES;
    // Each test is cheaper than the next, and counts at least as many.
    if is_too_many(json.len())
        && is_too_many(memchr::memchr3_iter(b',', b'[', b'{', json).count())
        && is_too_many(count_outside_strings(json))
    {
        return Err("it holds more than 1,000,000 values");
    }
    Ok(())
}

fn count_outside_strings(json: &[u8]) -> usize {
    let (mut bytes, mut in_string, mut count) = (json.iter(), false, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_count_and_commas_in_text_do_not() {
        let many = "0,".repeat(MOST_VALUES);
        assert!(check_count(format!("[{many}0]").as_bytes()).is_err());
        assert!(check_count(format!(r#"["\"{many}0"]"#).as_bytes()).is_ok());
    }
}
