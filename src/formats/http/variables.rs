//! The `@name = value` lines of a `.http` file, and the `{{name}}` that they fill.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use bstr::ByteSlice;

use crate::t;

/// How much longer than itself a text may become: variables can be built from each other.
const MAX_GROWTH: usize = 1 << 20;

#[derive(Default)]
pub struct Variables(HashMap<Vec<u8>, Vec<u8>>);

impl Variables {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn learn(&mut self, text: &[u8]) {
        let definitions = text.lines().filter_map(|line| line.trim_ascii().strip_prefix(b"@"));
        for (name, value) in definitions.filter_map(|line| line.split_once_str("=")) {
            self.0.insert(name.trim_ascii().to_vec(), value.trim_ascii().to_vec());
        }
    }

    /// A name that has no value stays as it is written.
    pub fn fill(&self, text: &[u8]) -> Result<Vec<u8>> {
        let mut filled = Vec::new();
        let mut allowance = text.len() + MAX_GROWTH;
        self.fill_into(&mut filled, text, &mut allowance, 0)?;
        Ok(filled)
    }

    fn fill_into(
        &self,
        filled: &mut Vec<u8>,
        text: &[u8],
        allowance: &mut usize,
        depth: usize,
    ) -> Result<()> {
        ensure!(depth < 16 && text.len() <= *allowance, t!("format-endless-variable"));
        *allowance -= text.len();
        let mut parts = text.split_str("{{");
        filled.extend(parts.next().unwrap_or_default());
        for part in parts {
            let known = |(name, rest): (&[u8], _)| Some((self.0.get(name.trim_ascii())?, rest));
            if let Some((value, rest)) = part.split_once_str("}}").and_then(known) {
                self.fill_into(filled, value, allowance, depth + 1)?;
                filled.extend(rest);
            } else {
                filled.extend(b"{{".iter().chain(part));
            }
        }
        Ok(())
    }
}
