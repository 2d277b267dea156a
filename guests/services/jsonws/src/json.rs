//! Checks that text is JSON of a bounded size, without building it in memory.

use std::fmt;

use paddock_sdk::serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use paddock_sdk::serde_json;

pub const DEEPEST: usize = 100;

/// Keys count as values.
pub fn check(json: &str, most_values: usize) -> serde_json::Result<()> {
    let mut reader = serde_json::Deserializer::from_str(json);
    Counter { left: most_values, depth: 0 }.deserialize(&mut reader)?;
    reader.end()
}

struct Counter {
    left: usize,
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for &mut Counter {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        if self.left == 0 || self.depth == DEEPEST {
            return Err(de::Error::custom("too many values, or nested too deeply"));
        }
        self.left -= 1;
        self.depth += 1;
        reader.deserialize_any(&mut *self)?;
        self.depth -= 1;
        Ok(())
    }
}

macro_rules! accept {
    ($($visit:ident($($kind:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $kind)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for &mut Counter {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_str(&str));
    accept!(visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_key_seed(&mut *self)?.is_some() {
            entries.next_value_seed(&mut *self)?;
        }
        Ok(())
    }
}
