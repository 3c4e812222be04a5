use super::Numbers;

pub(super) fn write(written: &str, numbers: Numbers, out: &mut Vec<u8>) {
    let whole = !written.contains(['.', 'e', 'E']);
    let unchanged = match numbers {
        Numbers::Written => true,
        _ if !whole || written == "-0" => false,
        Numbers::Python | Numbers::Java | Numbers::DotNet | Numbers::Ruby => true,
        Numbers::JavaDoubles => false,
        Numbers::Php | Numbers::PhpZeroFraction => written.parse::<i64>().is_ok(),
        Numbers::JavaScript | Numbers::Go => written.len() < 16,
    };
    if unchanged {
        return out.extend(written.as_bytes());
    }
    let value: f64 = written.parse().unwrap_or(f64::NAN);
    let mut buffer = ryu_js::Buffer::new();
    let shortest = buffer.format(value.abs());
    let sign = if value.is_sign_negative() { "-" } else { "" };
    let text = match numbers {
        Numbers::Python | Numbers::Php | Numbers::PhpZeroFraction if written == "-0" => "0".into(),
        Numbers::Java | Numbers::DotNet | Numbers::Ruby if written == "-0" => "0".into(),
        Numbers::Python if value.is_infinite() => format!("{sign}{shortest}"),
        Numbers::JavaScript if value.is_infinite() => "null".to_owned(),
        Numbers::JavaScript if value == 0.0 => "0".to_owned(),
        // PHP and Go refuse such a number, so any text will do.
        _ if value.is_infinite() => written.to_owned(),
        Numbers::Written | Numbers::JavaScript | Numbers::Go => format!("{sign}{shortest}"),
        Numbers::Python => format!("{sign}{}", Decimal::read(shortest).python()),
        Numbers::Java | Numbers::JavaDoubles => format!("{sign}{}", Decimal::read(shortest).java()),
        Numbers::DotNet => format!("{sign}{}", Decimal::read(shortest).dotnet()),
        Numbers::Ruby => format!("{sign}{}", Decimal::read(shortest).ruby()),
        Numbers::Php => format!("{sign}{}", Decimal::read(shortest).php("")),
        Numbers::PhpZeroFraction => format!("{sign}{}", Decimal::read(shortest).php(".0")),
    };
    out.extend(text.as_bytes());
}

/// The shortest digits that name a double. The runtimes agree on them and differ in the layout.
struct Decimal {
    digits: String,
    /// The power of ten of the first digit.
    exponent: i32,
}

impl Decimal {
    fn read(javascript: &str) -> Self {
        let (mantissa, power) = javascript.split_once('e').unwrap_or((javascript, "0"));
        let all = mantissa.replace('.', "");
        let Some(zeros) = all.find(|digit| digit != '0') else {
            return Self { digits: "0".to_owned(), exponent: 0 };
        };
        let point = mantissa.find('.').unwrap_or(mantissa.len());
        let exponent = power.parse().unwrap_or(0) + point as i32 - zeros as i32 - 1;
        Self { digits: all.trim_matches('0').to_owned(), exponent }
    }

    fn python(&self) -> String {
        match self.exponent {
            -4..16 => self.pointed(self.exponent, ".0"),
            exponent => format!("{}e{exponent:+03}", self.pointed(0, "")),
        }
    }

    fn java(&self) -> String {
        match self.exponent {
            -3..7 => self.pointed(self.exponent, ".0"),
            exponent => format!("{}E{exponent}", self.pointed(0, ".0")),
        }
    }

    fn dotnet(&self) -> String {
        match self.exponent {
            exponent if (-4..self.digits.len().max(15) as i32).contains(&exponent) => {
                self.pointed(exponent, ".0")
            }
            exponent => format!("{}E{exponent:+03}", self.pointed(0, "")),
        }
    }

    fn ruby(&self) -> String {
        match self.exponent {
            -4..16 => self.pointed(self.exponent, ".0"),
            exponent => format!("{}e{exponent:+03}", self.pointed(0, ".0")),
        }
    }

    fn php(&self, zero_fraction: &str) -> String {
        match self.exponent {
            -4..17 => self.pointed(self.exponent, zero_fraction),
            exponent => format!("{}e{exponent:+}", self.pointed(0, ".0")),
        }
    }

    /// The digits with the first at this power of ten; `zero_fraction` follows a whole number.
    fn pointed(&self, exponent: i32, zero_fraction: &str) -> String {
        let digits = &self.digits;
        match usize::try_from(exponent).map(|exponent| exponent + 1) {
            Ok(point) if point < digits.len() => {
                format!("{}.{}", &digits[..point], &digits[point..])
            }
            Ok(point) => format!("{digits:0<point$}{zero_fraction}"),
            Err(_) => format!("0.{}{digits}", "0".repeat(exponent.unsigned_abs() as usize - 1)),
        }
    }
}
