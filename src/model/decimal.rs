//! Decimal numbers, read from text and compared with no rounding.

use std::cmp::Ordering;

use lazy_regex::regex_captures;

/// Room for 256 bits of a token's smallest unit. No amount is written out longer.
const MAX_DIGITS: usize = 80;

#[derive(Clone, Debug)]
pub struct Decimal {
    is_negative: bool,
    /// With no leading zero, so zero has none.
    digits: String,
    /// How many of the digits stand after the point; negative for zeros that are left out.
    scale: i64,
}

impl Decimal {
    /// `-12.50`, `.5` or `1e3`.
    pub fn parse(text: &str) -> Option<Self> {
        let (_, sign, whole, fraction, exponent) =
            regex_captures!(r"^([+-]?)([0-9]*)\.?([0-9]*)(?:[eE]([+-]?[0-9]{1,4}))?$", text)?;
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let digits = [whole, fraction].concat().trim_start_matches('0').to_owned();
        Some(Self {
            is_negative: sign == "-" && !digits.is_empty(),
            scale: fraction.len() as i64 - exponent.parse().unwrap_or(0),
            digits,
        })
    }

    /// Divided by ten so many times, and with at least as many decimals.
    pub(crate) fn shifted(mut self, places: u8) -> Self {
        if !self.digits.is_empty() {
            self.digits += &"0".repeat(usize::try_from(-self.scale).unwrap_or(0));
        }
        self.scale = self.scale.max(0) + i64::from(places);
        self
    }

    /// Without the final zeros that stand past so many decimals.
    pub(crate) fn trimmed_to(mut self, decimals: u8) -> Self {
        while self.scale > i64::from(decimals) && self.digits.ends_with('0') {
            self.digits.pop();
            self.scale -= 1;
        }
        if self.digits.is_empty() {
            self.scale = self.scale.min(decimals.into());
        }
        self
    }

    /// Written with no exponent, unless that is absurdly long.
    pub(crate) fn plain(&self) -> Option<String> {
        let decimals = usize::try_from(self.scale).unwrap_or(0);
        let zeros = usize::try_from(-self.scale).ok().filter(|_| !self.digits.is_empty());
        let zeros = zeros.unwrap_or(0);
        if decimals.max(self.digits.len() + zeros) > MAX_DIGITS {
            return None;
        }
        let mut text =
            format!("{:0>1$}{2}", self.digits, decimals + 1 - zeros.min(1), "0".repeat(zeros));
        if decimals > 0 {
            text.insert(text.len() - decimals, '.');
        }
        Some(if self.is_negative { format!("-{text}") } else { text })
    }

    /// Bytes that sort as the numbers do. The first is below 3.
    pub(crate) fn sort_bytes(&self) -> Vec<u8> {
        let digits = self.digits.trim_end_matches('0');
        if digits.is_empty() {
            return vec![1];
        }
        let magnitude = (self.digits.len() as i64 - self.scale).saturating_add(1 << 31);
        let magnitude = magnitude.clamp(0, u32::MAX.into()) as u32;
        let bytes = magnitude.to_be_bytes().into_iter().chain(digits.bytes());
        if self.is_negative {
            // The last byte puts -1.2 after -1.25.
            [0].into_iter().chain(bytes.map(|byte| !byte)).chain([u8::MAX]).collect()
        } else {
            [2].into_iter().chain(bytes).collect()
        }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        self.sort_bytes().cmp(&other.sort_bytes())
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn number(text: &str) -> Decimal {
        Decimal::parse(text).unwrap()
    }

    #[test]
    fn numbers_compare_by_value() {
        let rising = "-1e3 -10 -9.5 -1.25 -1.2 -0.001 0 1e-9 .5 0.51 9 10 19.99 \
                      19.990000000000000001 9007199254740992 9007199254740993 1e9999";
        for [less, more] in rising.split(' ').array_combinations() {
            assert_eq!(number(less).compare(&number(more)), Ordering::Less, "{less} {more}");
        }
        for (one, other) in [("1e3", "1000.00"), ("-0", "0.0"), ("007", "+7"), ("1.50", "15E-1")] {
            assert_eq!(number(one).compare(&number(other)), Ordering::Equal, "{one} {other}");
        }
        for text in ["", "-", ".", "e5", "1e", "1,5", "1.2.3", " 1", "NaN", "１", "1e99999"] {
            assert!(Decimal::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn numbers_are_written_with_no_exponent() {
        let written = [("49.90", "49.90"), ("1e3", "1000"), ("-5e-3", "-0.005"), ("0e5", "0")];
        for (text, plain) in written.into_iter().chain([("-0.00", "0.00"), ("1.5e1", "15")]) {
            assert_eq!(number(text).plain().as_deref(), Some(plain));
        }
        assert_eq!([number("1e81").plain(), number("1e-81").plain()], [None, None]);
    }
}
