//! JSON that was parsed and printed again.

use std::rc::Rc;

use bstr::ByteSlice;
use itertools::{Itertools, iproduct};

use super::body::{Recipe, joined, recipe};
use super::{COMMON, How, RARE, Rarity, restore};
use crate::body::json::{Kind, Tokens};
use crate::body::print::{Dates, Escapes, KeyOrder, Numbers, Spacing, Style, Value};
use crate::diagnosis::{Code, Side};
use crate::t;

const TWO: Spacing = Spacing::Indent("  ");
const FOUR: Spacing = Spacing::Indent("    ");
const TAB: Spacing = Spacing::Indent("\t");
const USUAL_SPACINGS: [Spacing; 5] = [Spacing::Compact, Spacing::Spaced, TWO, FOUR, TAB];
const ODD_SPACINGS: [Spacing; 4] =
    [Spacing::AfterColon, Spacing::Indent(" "), Spacing::Indent("   "), Spacing::Indent("")];
/// Indenting multiplies the size of a deeply nested body. No real one grows by more than this.
const GROWTH_LIMIT: usize = 16;

const fn spaced(style: Style, spacing: Spacing) -> Style {
    Style { spacing, ..style }
}

const fn escaped(style: Style, escapes: Escapes) -> Style {
    Style { escapes: Some(escapes), ..style }
}

const fn sorted(style: Style) -> Style {
    Style { keys: KeyOrder::Sorted, ..style }
}

const PYTHON_COMPACT: Style = spaced(Style::PYTHON, Spacing::Compact);
const PHP_PLAIN: Style = escaped(Style::PHP, Escapes::LINE_SEPARATORS);

/// By default, and with `JSON_UNESCAPED_SLASHES`, `JSON_UNESCAPED_UNICODE` or both.
const PHP_ESCAPES: [Escapes; 4] = [
    Escapes::NON_ASCII.union(Escapes::SLASH),
    Escapes::NON_ASCII,
    Escapes::LINE_SEPARATORS.union(Escapes::SLASH),
    Escapes::LINE_SEPARATORS,
];

/// The calls that people write, by what they print.
const CALLS: &[(&str, Style)] = &[
    ("JSON.stringify(value)", Style::JAVASCRIPT),
    ("JSON.stringify(value, null, 2)", spaced(Style::JAVASCRIPT, TWO)),
    ("JSON.stringify(value, null, 4)", spaced(Style::JAVASCRIPT, FOUR)),
    ("json.dumps(value)", Style::PYTHON),
    ("json.dumps(value, ensure_ascii=False)", escaped(Style::PYTHON, Escapes::empty())),
    ("json.dumps(value, separators=(',', ':'))", PYTHON_COMPACT),
    (
        "json.dumps(value, separators=(',', ':'), ensure_ascii=False)",
        escaped(PYTHON_COMPACT, Escapes::empty()),
    ),
    ("json.dumps(value, sort_keys=True)", sorted(Style::PYTHON)),
    ("json.dumps(value, separators=(',', ':'), sort_keys=True)", sorted(PYTHON_COMPACT)),
    ("json.dumps(value, indent=2)", spaced(Style::PYTHON, TWO)),
    ("json.dumps(value, indent=4)", spaced(Style::PYTHON, FOUR)),
    ("json_encode($value)", Style::PHP),
    ("json_encode($value, JSON_UNESCAPED_UNICODE)", Style::PHP_UNICODE),
    ("json_encode($value, JSON_UNESCAPED_SLASHES)", escaped(Style::PHP, Escapes::NON_ASCII)),
    ("json_encode($value, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE)", PHP_PLAIN),
    ("json_encode($value, JSON_PRETTY_PRINT)", spaced(Style::PHP, FOUR)),
    ("json.Marshal(map)", Style::GO),
    ("json.Marshal(struct)", Style { keys: KeyOrder::Written, ..Style::GO }),
    ("json.MarshalIndent(map, \"\", \"  \")", spaced(Style::GO, TWO)),
    ("JsonSerializer.Serialize(value) (.NET)", Style::DOTNET),
    ("JsonSerializer.Serialize(value, WriteIndented) (.NET)", spaced(Style::DOTNET, TWO)),
    ("JsonConvert.SerializeObject(value) (Json.NET)", Style::JSON_NET),
    ("JObject.ToString() (Json.NET)", spaced(Style::JSON_NET, TWO)),
    ("writeValueAsString(value) (Jackson)", Style::JACKSON),
    ("toPrettyString() (Jackson)", spaced(Style::JACKSON, Spacing::Jackson)),
    ("JsonElement.toString() (Gson)", escaped(Style::AS_WRITTEN, Escapes::LINE_SEPARATORS)),
    ("new Gson().toJson(tree)", Style::GSON),
    ("new Gson().toJson(map)", Style { numbers: Numbers::JavaDoubles, ..Style::GSON }),
    ("JSON.generate(value) (Ruby)", Style::RUBY),
    ("to_json (Rails)", escaped(Style::RUBY, Escapes::HTML.union(Escapes::LINE_SEPARATORS))),
    (
        "JSON.stringify(value, Object.keys(value).sort())",
        Style { keys: KeyOrder::TopListed, ..Style::JAVASCRIPT },
    ),
];

/// The zones that are not whole hours from UTC, in minutes.
const ODD_ZONES: [i16; 8] = [330, 210, 270, 345, 390, 570, 630, -210];

/// What a handler may print in place of a provider's own canonical JSON.
pub(super) fn canonical_styles() -> impl Iterator<Item = Style> {
    let orders = [KeyOrder::Written, KeyOrder::Sorted, KeyOrder::TopSorted];
    let reordered = iproduct!(CALLS, orders).map(|(&(_, style), keys)| Style { keys, ..style });
    CALLS.iter().map(|&(_, style)| style).chain(reordered).unique()
}

/// `None` if the body is not JSON.
pub(super) fn recipes(body: &[u8], rarest: Rarity, side: Side) -> Option<Vec<Recipe<'_>>> {
    let value = Rc::new(Value::parse(body)?);
    // A request whose values differ from the signed ones was tampered with, not reformatted.
    let keeps_values = side == Side::Request;
    if keeps_values && repeats_a_key(body, &value) {
        return Some(Vec::new());
    }
    let keeps_numbers = keeps_values && !numbers_survive(body);
    let limit = body.len() * GROWTH_LIMIT + 4096;
    let printed = |style: Style, rarity| {
        let style =
            if keeps_numbers { Style { numbers: Numbers::Written, ..style } } else { style };
        let value = value.clone();
        let print = move || value.print_within(&style, limit);
        recipe(Code::BodyReserialized, How::Printed(style), rarity, print)
            .lossy_if(style.drops_fields())
    };
    let respaced = USUAL_SPACINGS.map(|spacing| spaced(Style::AS_WRITTEN, spacing));
    // Lines that were joined keep their indents, which show where the breaks were.
    let is_indented = matches!(body.get(1), Some(b' ' | b'\t'));
    let indented_styles = if is_indented { &respaced[2..] } else { &[] };
    let unjoined = iproduct!(indented_styles, ["\n", "\r\n"]).map(|(&style, ending)| {
        let value = value.clone();
        recipe(Code::BodyLineEndings, How::Said("how-lines-restored"), COMMON, move || {
            let text = value.print_within(&style, limit)?;
            (joined(&text) == body).then(|| text.replace("\n", ending))
        })
    });
    let called = CALLS.iter().map(|&(_, style)| style);
    let batches = [Style::AS_WRITTEN, escaped(Style::AS_WRITTEN, Escapes::HTML), Style::JAVASCRIPT];
    let batches = batches.map(|style| spaced(style, Spacing::Batch));
    let batches = batches.into_iter().filter(|_| matches!(*value, Value::Array(_)));
    let usual = respaced.into_iter().chain(called).chain(usual_options()).chain(batches).unique();
    let mut all = unjoined.chain(usual.map(|style| printed(style, COMMON))).collect_vec();
    if rarest >= RARE {
        all.extend(
            java_and_dotnet(&value).chain(every_style(&value)).map(|style| printed(style, RARE)),
        );
    }
    if rarest >= RARE && side == Side::Request {
        all.extend(restore::recipes(body, &senders_layouts(&value), limit));
    }
    Some(all)
}

fn repeats_a_key(body: &[u8], value: &Value) -> bool {
    Tokens::new(body).count() != Tokens::new(&value.print(&Style::AS_WRITTEN)).count()
}

/// Whether every number has the same value after a trip through a double.
fn numbers_survive(body: &[u8]) -> bool {
    let digits = |text: &str| {
        let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
        mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
    };
    let words = Tokens::new(body).filter(|token| token.kind == Kind::Word);
    words.filter_map(|token| str::from_utf8(&body[token.span]).ok()).all(|written| {
        let double = written.parse::<f64>().ok();
        double.is_none_or(|double| digits(ryu_js::Buffer::new().format(double)) == digits(written))
    })
}

/// How senders lay their bodies out, less those that make no difference to this one.
fn senders_layouts(value: &Value) -> Vec<Style> {
    let escapes =
        [Escapes::empty(), Escapes::NON_ASCII, PHP_ESCAPES[0], Escapes::SLASH, Escapes::HTML];
    let compact = escapes.map(|flags| escaped(Style::AS_WRITTEN, flags));
    let distinct = compact.into_iter().unique_by(|style| value.print(style)).collect_vec();
    iproduct!(distinct, &USUAL_SPACINGS[..4])
        .map(|(style, &spacing)| spaced(style, spacing))
        .collect()
}

/// Every mix of the choices that make a difference to this value.
fn every_style(value: &Value) -> impl Iterator<Item = Style> + use<> {
    fn telling<T: Copy>(value: &Value, all: &[T], style: impl Fn(T) -> Style) -> Vec<T> {
        all.iter().copied().unique_by(|&choice| value.print(&style(choice))).collect()
    }
    let plain = Style::AS_WRITTEN;
    let numbers =
        [Numbers::Written, Numbers::JavaScript, Numbers::Python, Numbers::Php, Numbers::Go];
    let numbers = telling(value, &numbers, |numbers| Style { numbers, ..plain });
    let keys =
        telling(value, &[KeyOrder::Written, KeyOrder::Sorted], |keys| Style { keys, ..plain });
    let escapes = telling(value, &escape_sets(), |escapes| Style { escapes, ..plain });
    let mixes = iproduct!(USUAL_SPACINGS, keys, escapes.clone(), numbers).map(
        move |(spacing, keys, escapes, numbers)| Style { spacing, keys, escapes, numbers, ..plain },
    );

    // What only one runtime does is mixed with that runtime's options alone.
    let orders = [KeyOrder::JavaScript, KeyOrder::JavaScriptSorted, KeyOrder::TopSorted];
    let javascript = iproduct!(USUAL_SPACINGS, orders).map(|(spacing, keys)| Style {
        spacing,
        keys,
        ..Style::JAVASCRIPT
    });
    let arrays = telling(value, &[false, true], |php_arrays| Style { php_arrays, ..plain });
    let fractions = [Numbers::Php, Numbers::PhpZeroFraction];
    let php = iproduct!([Spacing::Compact, FOUR], escapes, fractions, arrays).map(
        |(spacing, escapes, numbers, php_arrays)| Style {
            spacing,
            escapes,
            numbers,
            php_arrays,
            ..Style::PHP
        },
    );
    let ksorted =
        PHP_ESCAPES.map(|flags| Style { keys: KeyOrder::TopSorted, ..escaped(Style::PHP, flags) });
    let odd = iproduct!(ODD_SPACINGS, [plain, Style::JAVASCRIPT, Style::PYTHON, Style::GO]);
    let odd = odd.map(|(spacing, style)| spaced(style, spacing));
    mixes.chain(javascript).chain(php).chain(ksorted).chain(odd)
}

/// The options of Java's and .NET's libraries that make a difference to this value.
fn java_and_dotnet(value: &Value) -> impl Iterator<Item = Style> + use<> {
    let tells = |style| value.print(&style) != value.print(&Style::AS_WRITTEN);
    let has_nulls = tells(Style { drops_nulls: true, ..Style::AS_WRITTEN });
    let has_zones = tells(Style { dates: Dates::DotNetLocal(1), ..Style::AS_WRITTEN });
    let zones = (-11..=13).map(|hours| hours * 60).chain(ODD_ZONES).filter(move |_| has_zones);
    let dates =
        [Dates::Written, Dates::DotNetOffset].into_iter().chain(zones.map(Dates::DotNetLocal));
    let dotnet = iproduct!([Spacing::Compact, TWO], dates).map(|(spacing, dates)| Style {
        spacing,
        dates,
        ..Style::JSON_NET
    });
    let gson = iproduct!(
        [Style::GSON.escapes, Some(Escapes::LINE_SEPARATORS)],
        [Numbers::Written, Numbers::JavaDoubles]
    );
    let gson = gson.map(|(escapes, numbers)| Style { escapes, numbers, ..Style::GSON });
    let libraries =
        gson.chain([Style::JACKSON, Style { numbers: Numbers::Written, ..Style::JACKSON }]);
    let nulls = [false, true].into_iter().filter(move |drops| has_nulls || !drops);
    let layouts = [
        (Spacing::Compact, KeyOrder::Written),
        (Spacing::Compact, KeyOrder::HashMap),
        (TWO, KeyOrder::Written),
    ];
    let java = iproduct!(libraries, nulls, layouts)
        .map(|(style, drops_nulls, (spacing, keys))| Style { drops_nulls, spacing, keys, ..style });
    java.chain(dotnet)
}

/// Python's and PHP's everyday options, in every mix.
fn usual_options() -> impl Iterator<Item = Style> {
    let python = [Style::PYTHON, escaped(Style::PYTHON, Escapes::empty())];
    let python = iproduct!(python, [KeyOrder::Written, KeyOrder::Sorted], &USUAL_SPACINGS[..4]);
    let pretty_php = PHP_ESCAPES.map(|flags| spaced(escaped(Style::PHP, flags), FOUR));
    python.map(|(style, keys, &spacing)| Style { keys, spacing, ..style }).chain(pretty_php)
}

fn escape_sets() -> Vec<Option<Escapes>> {
    let flags = [Escapes::SLASH, Escapes::NON_ASCII, Escapes::HTML];
    let mixed = flags.into_iter().powerset().map(Escapes::from_iter);
    let particular = [
        Escapes::LINE_SEPARATORS | Escapes::REPLACE_LONE,
        Escapes::NON_ASCII | Escapes::SLASH | Escapes::HTML | Escapes::HTML_CAPITALS,
        Escapes::NON_ASCII | Escapes::CAPITALS,
        Escapes::NON_ASCII | Escapes::HTML | Escapes::CAPITALS,
    ];
    // Those of Java and .NET go with no other runtime's numbers.
    let called = CALLS.iter().take_while(|(_, style)| *style != Style::DOTNET);
    let called = called.map(|(_, style)| style.escapes);
    [None].into_iter().chain(mixed.chain(particular).map(Some)).chain(called).unique().collect()
}

pub(super) fn describe(style: &Style) -> String {
    if let Some((call, _)) = CALLS.iter().find(|(_, printed)| printed == style) {
        return t!("how-printed-by", value = *call);
    }
    let spacing = match style.spacing {
        Spacing::Compact => t!("style-compact"),
        Spacing::Spaced => t!("style-spaced"),
        Spacing::AfterColon => t!("style-after-colon"),
        Spacing::Jackson => t!("style-indent", count = 2),
        Spacing::Batch => t!("style-batch"),
        Spacing::Indent("\t") => t!("style-tabs"),
        Spacing::Indent(unit) => t!("style-indent", count = unit.len()),
    };
    let escapes = |flag| style.escapes.is_some_and(|all| all.contains(flag));
    let traits = [
        (style.keys == KeyOrder::JavaScript, "style-integer-keys"),
        (style.keys == KeyOrder::HashMap, "style-hash-map"),
        (
            !matches!(style.keys, KeyOrder::Written | KeyOrder::JavaScript | KeyOrder::HashMap),
            "style-sorted",
        ),
        (style.escapes == Some(Escapes::empty()), "style-unescaped"),
        (escapes(Escapes::SLASH), "style-slashes"),
        (escapes(Escapes::NON_ASCII), "style-non-ascii"),
        (escapes(Escapes::HTML), "style-html"),
        (style.numbers != Numbers::Written, "style-numbers"),
        (style.php_arrays, "style-arrays"),
        (style.drops_nulls, "style-no-nulls"),
        (style.dates != Dates::Written, "style-dates"),
    ];
    let rest = traits.into_iter().filter(|(holds, _)| *holds).map(|(_, id)| t!(id));
    t!("how-printed-with", value = [spacing].into_iter().chain(rest).join(", "))
}
