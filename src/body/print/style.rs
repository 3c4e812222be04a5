/// Every choice that a JSON printer makes. The constants are the runtimes' defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Style {
    pub spacing: Spacing,
    pub keys: KeyOrder,
    /// `None` leaves each string as it was written.
    pub escapes: Option<Escapes>,
    pub numbers: Numbers,
    /// As after `json_decode($text, true)`: `{}` and objects keyed 0, 1, 2… become arrays.
    pub php_arrays: bool,
    /// Members whose value is `null` are left out.
    pub drops_nulls: bool,
    pub dates: Dates,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spacing {
    Compact,
    /// A space after each comma and colon.
    Spaced,
    /// A space after each colon alone.
    AfterColon,
    /// A line for each entry, with this much for each level.
    Indent(&'static str),
    /// A line for each member, a space on both sides of the colon, and arrays on one line.
    Jackson,
    /// Compact, but with CRLF after each outermost comma and at the end, as SendGrid sends a batch.
    Batch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KeyOrder {
    Written,
    /// Integer-like keys first, in numeric order; the rest as written.
    JavaScript,
    /// Integer-like keys first; the rest by UTF-16 code unit.
    JavaScriptSorted,
    /// By code point.
    Sorted,
    /// By code point in the outermost object alone.
    TopSorted,
    /// By UTF-16 code unit, and at every depth only the keys that the outermost object has.
    TopListed,
    /// By the buckets of Java's `HashMap`.
    HashMap,
}

/// What becomes of a string that holds a date. All but the first drop a fraction's last zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dates {
    Written,
    /// One with an offset moves to the server's zone, this many minutes ahead of UTC.
    DotNetLocal(i16),
    /// Each keeps its offset, and `Z` is written as one.
    DotNetOffset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numbers {
    Written,
    JavaScript,
    Python,
    Php,
    /// With `JSON_PRESERVE_ZERO_FRACTION`.
    PhpZeroFraction,
    Go,
    Java,
    /// Whole numbers become doubles too, as in Gson's maps.
    JavaDoubles,
    /// Json.NET's.
    DotNet,
    Ruby,
}

bitflags::bitflags! {
    /// What is escaped beyond the quote, the backslash and control characters.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Escapes: u16 {
        const SLASH = 1;
        const NON_ASCII = 1 << 1;
        /// U+007F.
        const DELETE = 1 << 2;
        /// `<`, `>` and `&`.
        const HTML = 1 << 3;
        /// U+2028 and U+2029.
        const LINE_SEPARATORS = 1 << 4;
        /// Half of a surrogate pair becomes U+FFFD, not an escape.
        const REPLACE_LONE = 1 << 5;
        /// The hex digits of an escape are capitals.
        const CAPITALS = 1 << 6;
        /// Those of `<`, `>` and `&` alone are, as with PHP's `JSON_HEX_TAG`.
        const HTML_CAPITALS = 1 << 7;
        const APOSTROPHE = 1 << 8;
        const EQUALS = 1 << 9;
        /// `+` and the backtick, and the quote by its number.
        const SCRIPT = 1 << 10;
        /// U+0085.
        const NEXT_LINE = 1 << 11;
    }
}

impl Style {
    /// Only the white space goes.
    pub(crate) const AS_WRITTEN: Self = Self {
        spacing: Spacing::Compact,
        keys: KeyOrder::Written,
        escapes: None,
        numbers: Numbers::Written,
        php_arrays: false,
        drops_nulls: false,
        dates: Dates::Written,
    };
    /// `JSON.stringify(JSON.parse(text))`.
    pub(crate) const JAVASCRIPT: Self = Self {
        keys: KeyOrder::JavaScript,
        escapes: Some(Escapes::empty()),
        numbers: Numbers::JavaScript,
        ..Self::AS_WRITTEN
    };
    /// The same, with each object rebuilt from `Object.keys(object).sort()`.
    pub(crate) const JAVASCRIPT_SORTED: Self =
        Self { keys: KeyOrder::JavaScriptSorted, ..Self::JAVASCRIPT };
    /// `json.dumps(json.loads(text))`.
    pub(crate) const PYTHON: Self = Self {
        spacing: Spacing::Spaced,
        escapes: Some(Escapes::NON_ASCII.union(Escapes::DELETE)),
        numbers: Numbers::Python,
        ..Self::AS_WRITTEN
    };
    /// `json_encode(json_decode($text, true))`.
    pub(crate) const PHP: Self = Self {
        escapes: Some(Escapes::NON_ASCII.union(Escapes::SLASH)),
        numbers: Numbers::Php,
        php_arrays: true,
        ..Self::AS_WRITTEN
    };
    /// The same, with `JSON_UNESCAPED_UNICODE`.
    pub(crate) const PHP_UNICODE: Self =
        Self { escapes: Some(Escapes::SLASH.union(Escapes::LINE_SEPARATORS)), ..Self::PHP };
    /// `json.Marshal` of what `json.Unmarshal` put in an `any`.
    pub(crate) const GO: Self = Self {
        keys: KeyOrder::Sorted,
        escapes: Some(Escapes::HTML.union(Escapes::LINE_SEPARATORS).union(Escapes::REPLACE_LONE)),
        numbers: Numbers::Go,
        ..Self::AS_WRITTEN
    };
    /// System.Text.Json's `JsonSerializer.Serialize` of a `JsonElement`.
    pub(crate) const DOTNET: Self = Self {
        escapes: Some(
            Escapes::NON_ASCII
                .union(Escapes::DELETE)
                .union(Escapes::HTML)
                .union(Escapes::APOSTROPHE)
                .union(Escapes::SCRIPT)
                .union(Escapes::CAPITALS),
        ),
        ..Self::AS_WRITTEN
    };
    /// Json.NET's `JsonConvert.SerializeObject` of what it parsed, on a server in UTC.
    pub(crate) const JSON_NET: Self = Self {
        escapes: Some(Escapes::LINE_SEPARATORS.union(Escapes::NEXT_LINE)),
        numbers: Numbers::DotNet,
        dates: Dates::DotNetLocal(0),
        ..Self::AS_WRITTEN
    };
    /// `writeValueAsString` of a tree or a map.
    pub(crate) const JACKSON: Self =
        Self { escapes: Some(Escapes::CAPITALS), numbers: Numbers::Java, ..Self::AS_WRITTEN };
    /// `new Gson().toJson` of a tree.
    pub(crate) const GSON: Self = Self {
        escapes: Some(
            Escapes::HTML
                .union(Escapes::APOSTROPHE)
                .union(Escapes::EQUALS)
                .union(Escapes::LINE_SEPARATORS),
        ),
        drops_nulls: true,
        ..Self::AS_WRITTEN
    };
    /// `JSON.generate(JSON.parse(text))`.
    pub(crate) const RUBY: Self =
        Self { escapes: Some(Escapes::empty()), numbers: Numbers::Ruby, ..Self::AS_WRITTEN };

    /// Whether bodies with other fields print alike.
    pub(crate) fn drops_fields(&self) -> bool {
        self.drops_nulls || self.keys == KeyOrder::TopListed
    }
}

impl Spacing {
    /// The comma and the colon.
    pub(super) fn separators(self) -> (&'static str, &'static str) {
        match self {
            Self::Compact | Self::Batch => (",", ":"),
            Self::Jackson => (",", " : "),
            Self::Spaced => (", ", ": "),
            Self::AfterColon | Self::Indent(_) => (",", ": "),
        }
    }
}
