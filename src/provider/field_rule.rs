//! The rule of `{fields …}`: which fields are signed, in what order, and how each is written.

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;
use lazy_regex::regex_captures;
use wildmatch::WildMatch;

use super::syntax::words;
use super::{Filter, Part, Place};
use crate::body::Step;
use crate::t;

const OPTIONS: &str = "of, only, less, named, with, empty, blank, html, nested, repeats, order, item, join, encode, as";
/// Of `item` and `join`, which are written once for each field.
const MAX_LITERAL_BYTES: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldRule {
    /// As the file has it.
    pub(super) written: String,
    pub source: FieldSource,
    /// A pattern in lower case, for names in any.
    only: Option<String>,
    less: Vec<String>,
    /// Where the request lists the fields. They then keep that order, unless `order` is given.
    pub named: Option<Place>,
    /// Further values, each under a name.
    pub with: Vec<(String, Part)>,
    pub drops_empty: bool,
    /// Texts that count as empty, as JSON's `null` does.
    pub blank: Vec<String>,
    /// The fields whose HTML entities are decoded.
    pub html: Vec<String>,
    pub nested: Nested,
    pub repeats: Repeats,
    pub order: FieldOrder,
    /// A field's text, in which the words `name` and `value` stand for its own.
    pub item: String,
    pub join: String,
    /// For each value.
    pub encode: Option<Filter>,
    pub printing: Printing,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FieldSource {
    /// The body whatever its syntax, or the query of a request with none.
    Payload,
    /// The body, read as a form.
    Form,
    /// The same, but no fields unless `Content-Type` says that it is one.
    LabelledForm,
    Query,
    Headers,
    /// Only the values of `with`.
    None,
    /// An object, or a document inside a field.
    At(Place),
}

words! {
    /// What becomes of a field that is an object or an array.
    Nested {
        Refuse = "refuse",
        Skip = "skip",
        /// Compact, with its keys sorted.
        Json = "json",
    }
}

words! {
    /// What becomes of a name that is there twice with different values.
    Repeats {
        Refuse = "refuse",
        Keep = "keep",
        /// Each of its values once, in their order.
        Distinct = "distinct",
    }
}

words! {
    FieldOrder {
        Name = "name",
        AnyCase = "any-case",
        /// By name, as JavaScript sorts.
        Utf16 = "utf-16",
        /// By name at every depth, for JSON.
        Deep = "deep",
        Value = "value",
        Received = "received",
    }
}

words! {
    Printing {
        Items = "items",
        PhpSerialize = "php-serialize",
        PhpJson = "php-json",
        PhpUnicodeJson = "php-unicode-json",
        JsJson = "js-json",
        /// With every value as a string.
        JsStrings = "js-strings",
        /// Without spaces.
        PythonJson = "python-json",
    }
}

impl FieldRule {
    /// `None` if `text` is another part. `{form-pairs}` and `{form-joined}` are short for two rules.
    pub(super) fn read(text: &str) -> Result<Option<Self>> {
        let mut rule = Self::usual(text);
        let options = if text.eq_ignore_ascii_case("form-joined") {
            "of=labelled-form order=utf-16 repeats=distinct item=namevalue join="
        } else if let Some((_, less)) = regex_captures!(r"^form-pairs(?::(.*))?$", text) {
            rule.less = names(less);
            "of=form order=utf-16 repeats=keep"
        } else if let Some((_, options)) = regex_captures!(r"(?s)^fields(\s.*)?$", text) {
            options
        } else {
            return Ok(None);
        };
        let words =
            shlex::split(options).ok_or_else(|| anyhow!(t!("file-unbalanced", text = text)))?;
        if words.iter().any(|word| word.starts_with("named=")) {
            rule.order = FieldOrder::Received;
        }
        for word in &words {
            let (option, value) = word.split_once('=').unwrap_or((word, ""));
            rule.set(option, value)?;
        }
        let is_short = |text: &String| text.len() <= MAX_LITERAL_BYTES;
        let is_sound =
            rule.item.matches("value").count() == 1 && rule.item.matches("name").count() <= 1;
        ensure!(
            is_sound && is_short(&rule.item) && is_short(&rule.join),
            t!("file-bad-item", limit = MAX_LITERAL_BYTES)
        );
        Ok(Some(rule))
    }

    fn usual(written: &str) -> Self {
        Self {
            written: written.to_owned(),
            source: FieldSource::Payload,
            only: None,
            less: Vec::new(),
            named: None,
            with: Vec::new(),
            drops_empty: false,
            blank: Vec::new(),
            html: Vec::new(),
            nested: Nested::Refuse,
            repeats: Repeats::Refuse,
            order: FieldOrder::Name,
            item: "name=value".to_owned(),
            join: "&".to_owned(),
            encode: None,
            printing: Printing::Items,
        }
    }

    fn set(&mut self, option: &str, value: &str) -> Result<()> {
        match (option, value) {
            ("of", "payload") => self.source = FieldSource::Payload,
            ("of", "form") => self.source = FieldSource::Form,
            ("of", "labelled-form") => self.source = FieldSource::LabelledForm,
            ("of", "query") => self.source = FieldSource::Query,
            ("of", "headers") => self.source = FieldSource::Headers,
            ("of", "none") => self.source = FieldSource::None,
            ("of", place) => self.source = FieldSource::At(always(place)?),
            ("only", pattern) => self.only = Some(pattern.to_lowercase()),
            ("less", list) => self.less = names(list),
            ("named", place) => self.named = Some(always(place)?),
            ("with", list) => self.with = names(list).iter().map(|one| added(one)).try_collect()?,
            ("empty", "drop" | "keep") => self.drops_empty = value == "drop",
            ("empty", _) => bail!(t!("file-bad-word", word = value, known = "keep, drop")),
            ("blank", list) => self.blank = names(list),
            ("html", list) => self.html = names(list),
            ("nested", word) => self.nested = word.parse()?,
            ("repeats", word) => self.repeats = word.parse()?,
            ("order", word) => self.order = word.parse()?,
            ("item", text) => self.item = text.to_owned(),
            ("join", text) => self.join = text.to_owned(),
            ("encode", word) => {
                let filter = word.parse()?;
                // One would unpack without a limit on the whole, and the other has no key here.
                ensure!(
                    !matches!(filter, Filter::Gunzip | Filter::Hmac),
                    t!("file-bad-word", word = word, known = "urlencode, rfc3986")
                );
                self.encode = Some(filter);
            }
            ("as", word) => self.printing = word.parse()?,
            _ => bail!(t!("file-bad-word", word = option, known = OPTIONS)),
        }
        Ok(())
    }

    /// Whether it takes a field of this name.
    pub fn selector(&self) -> impl Fn(&[u8]) -> bool {
        let only = self.only.as_deref().map(WildMatch::new);
        move |name| {
            let fits =
                |only: &WildMatch| only.matches(&String::from_utf8_lossy(name).to_lowercase());
            !self.less.iter().any(|less| less.as_bytes() == name) && only.as_ref().is_none_or(fits)
        }
    }

    /// Whether it takes all of the payload's fields, but for those that it names.
    pub fn takes_payload(&self) -> bool {
        matches!(self.source, FieldSource::Payload | FieldSource::Form | FieldSource::LabelledForm)
            && self.only.is_none()
            && self.named.is_none()
    }

    /// Whether each value of `with` is in its text, byte for byte.
    pub(super) fn writes_values(&self) -> bool {
        self.printing == Printing::Items
    }

    pub(super) fn covers(&self, place: &Place) -> bool {
        let Some(path) = place.path().filter(|_| self.named.is_none()) else { return false };
        let is_in_source = match (&self.source, place) {
            (FieldSource::At(outer), _) => {
                return outer.path().is_some_and(|outer| path.0.starts_with(&outer.0));
            }
            (FieldSource::Payload, _) => place.is_in_body(),
            (FieldSource::Form | FieldSource::LabelledForm, Place::Form(_) | Place::Field(_)) => {
                true
            }
            (FieldSource::Query, Place::Query(_) | Place::Field(_)) => true,
            _ => false,
        };
        let is_taken = match &path.0[..] {
            [Step::Key(name)] => self.selector()(name.as_bytes()),
            [Step::Key(name), Step::Key(key)] if self.only.is_some() => {
                self.selector()(format!("{name}[{key}]").as_bytes())
            }
            _ => self.only.is_none() && self.nested != Nested::Skip,
        };
        is_in_source && is_taken
    }
}

fn names(list: &str) -> Vec<String> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// A sender could choose what is signed by making a place's condition fail.
fn always(text: &str) -> Result<Place> {
    let place = text.parse()?;
    ensure!(!matches!(place, Place::If { .. }), t!("file-place-if"));
    Ok(place)
}

/// `Password=secret`, or a part alone.
fn added(text: &str) -> Result<(String, Part)> {
    let (name, part) = text.split_once('=').unwrap_or((text, text));
    ensure!(!part.trim().starts_with("fields"), t!("file-bad-part", part = part, known = "secret"));
    let part: Part = part.parse()?;
    ensure!(!part.is_canonical(), t!("file-bad-part", part = text, known = "secret"));
    Ok((name.to_owned(), part))
}
