//! The last of what a program wrote to one channel, addressed by how much came before.

use std::collections::VecDeque;

#[derive(Default)]
pub struct Output {
    kept: VecDeque<u8>,
    dropped: u64,
}

impl Output {
    pub fn end(&self) -> u64 {
        self.dropped + self.kept.len() as u64
    }

    pub fn add(&mut self, bytes: &[u8], most: usize) {
        let (end, last) =
            (self.end() + bytes.len() as u64, &bytes[bytes.len().saturating_sub(most)..]);
        self.kept.drain(..(self.kept.len() + last.len()).saturating_sub(most));
        self.kept.extend(last);
        self.dropped = end - self.kept.len() as u64;
    }

    /// Where what is left of it from a cursor starts, and that. The cursor is not past the end.
    pub fn read(&self, cursor: u64, most: usize) -> (u64, Vec<u8>) {
        let start = cursor.max(self.dropped);
        (start, self.kept.range((start - self.dropped) as usize..).take(most).copied().collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_cursor_always_names_the_same_byte(writes in vec(vec(any::<u8>(), 0..40), 0..20), cursor in 0..400u64) {
            let (mut output, all) = (Output::default(), writes.concat());
            writes.iter().for_each(|bytes| output.add(bytes, 32));
            prop_assert_eq!(output.end(), all.len() as u64);
            let cursor = cursor.min(output.end());
            let (start, data) = output.read(cursor, usize::MAX);
            prop_assert_eq!(start, cursor.max(all.len().saturating_sub(32) as u64));
            prop_assert_eq!(&data[..], &all[start as usize..]);
        }
    }
}
