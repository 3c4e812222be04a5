//! Every way in which a body gets changed between the wire and the hash, and the ways back.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};
use bstr::ByteSlice;
use itertools::iproduct;

use super::{COMMON, How, RARE, Rarity, Varied, charset, fields, form, json, objects};
use crate::body::view::UNPACKED_LIMIT_BYTES;
use crate::diagnosis::{Code, Side};

/// A larger body is not parsed and printed again: its tree would take many times its size.
pub const REPRINT_LIMIT_BYTES: usize = 4 << 20;

/// Makes a changed body, if the change applies. A large body's variations do not fit in memory
/// together, so each is made when its turn comes.
pub type Recipe<'a> = Varied<Box<dyn FnOnce() -> Option<Vec<u8>> + 'a>>;

/// When a change happens. Of two changes to one body, the second is of a later stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Unwrap,
    Values,
    Rebuild,
    Lines,
    Ending,
    Encode,
}

pub(super) type Change = fn(&[u8]) -> Option<Vec<u8>>;
/// A change with the message that describes it.
pub(super) type Row = (&'static str, Rarity, Change);

pub(super) fn recipe<'a>(
    code: Code,
    how: How,
    rarity: Rarity,
    make: impl FnOnce() -> Option<Vec<u8>> + 'a,
) -> Recipe<'a> {
    Varied::new(Box::new(make), code, how, rarity)
}

const ENDINGS: &[Row] = &[
    ("how-newline-removed", COMMON, |body| {
        let line = body.strip_suffix(b"\n")?;
        Some(line.strip_suffix(b"\r").unwrap_or(line).to_vec())
    }),
    ("how-newline-added", COMMON, |body| Some([body, b"\n"].concat())),
    ("how-crlf-added", COMMON, |body| Some([body, b"\r\n"].concat())),
    ("how-trimmed", RARE, |body| Some(body.trim_ascii_end().to_vec())),
    ("how-trimmed", RARE, |body| Some(body.trim_ascii().to_vec())),
    ("how-empty-line-added", RARE, |body| Some([body, b"\n\n"].concat())),
    ("how-empty-line-added", RARE, |body| Some([body, b"\r\n\r\n"].concat())),
];

const LINES: &[Row] = &[
    ("how-lines-lf", COMMON, |body| Some(body.replace("\r\n", "\n"))),
    ("how-lines-crlf", COMMON, |body| Some(body.replace("\r\n", "\n").replace("\n", "\r\n"))),
    ("how-lines-joined", COMMON, |body| Some(joined(body))),
    ("how-lines-joined", RARE, |body| Some(body.replace("\n", ""))),
    ("how-lines-joined", RARE, |body| Some(bstr::concat(body.lines().map(<[u8]>::trim_ascii)))),
    ("how-lines-spaced", RARE, |body| Some(body.replace("\r\n", "\n").replace("\n", " "))),
    ("how-lines-crlf", RARE, |body| Some(body.replace("\n", "\r\n"))),
];

const BASE64_UNDONE: &[Row] = &[("how-base64-decoded", COMMON, |body| {
    let unwrapped = joined(body.trim_with(|letter| letter == '"' || letter.is_whitespace()));
    STANDARD_PAD_INDIFFERENT.decode(unwrapped.replace("-", "+").replace("_", "/")).ok()
})];

const BASE64_DONE: &[Row] =
    &[("how-base64-encoded", COMMON, |body| Some(STANDARD.encode(body).into_bytes()))];

const GZIP: &[Row] = &[("how-unpacked", COMMON, |body| {
    let mut unpacked = Vec::new();
    let mut reader = flate2::read::MultiGzDecoder::new(body).take(UNPACKED_LIMIT_BYTES as u64);
    reader.read_to_end(&mut unpacked).ok().map(|_| unpacked)
})];

const EMPTY: &[Row] =
    &[("how-empty", COMMON, |_| Some(Vec::new())), ("how-empty", RARE, |_| Some(b"b''".to_vec()))];

/// In the order of plainness: where two changes give the same bytes, the first one names them.
/// Each table says whether its changes are [lossy](super::Mistake::is_lossy).
const TABLES: &[(Option<Stage>, Code, &[Row], bool)] = &[
    (None, Code::BodyEmpty, EMPTY, true),
    (Some(Stage::Ending), Code::BodyTrailingNewline, ENDINGS, false),
    (Some(Stage::Lines), Code::BodyLineEndings, LINES, false),
    (Some(Stage::Unwrap), Code::BodyBase64, BASE64_UNDONE, false),
    (Some(Stage::Unwrap), Code::BodyNotRaw, GZIP, false),
    (Some(Stage::Unwrap), Code::BodyCharset, charset::REPAIRS, false),
    (Some(Stage::Encode), Code::BodyCharset, charset::DAMAGE, false),
    (Some(Stage::Encode), Code::BodyCharset, charset::LOSSES, true),
    (Some(Stage::Encode), Code::BodyBase64, BASE64_DONE, false),
];

/// Which changes are worth making.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub side: Side,
    /// Of the changes to the bytes. `None` where the scheme reads only chosen fields.
    pub rarest: Option<Rarity>,
    pub rarest_values: Rarity,
    pub signs_bytes: bool,
    /// The query that came beside the body.
    pub query: Option<&'a str>,
    /// The payload is itself the query.
    pub is_query: bool,
}

/// The changes to `body`, likeliest first, each with its stage. With `after`, only the common ones
/// that can follow that stage. A change of no stage stands alone.
pub fn recipes<'a>(
    body: &'a [u8],
    after: Option<Stage>,
    scope: Scope<'a>,
) -> Vec<(Option<Stage>, Recipe<'a>)> {
    let limited = |rarest: Rarity| if after.is_some() { COMMON } else { rarest };
    let mut all = of_bytes(body, after, limited(scope.rarest.unwrap_or(COMMON)), scope.side);
    if scope.rarest.is_none() {
        all.retain(|(_, recipe)| recipe.has(Code::BodyReserialized));
    }
    if after < Some(Stage::Values) && body.len() <= REPRINT_LIMIT_BYTES {
        let merged =
            scope.query.into_iter().flat_map(|query| fields::merged(body, query.as_bytes()));
        let values = merged.chain(fields::recipes(body));
        let values = values.chain(fields::less_own_query(body).filter(|_| scope.is_query));
        let values = values.filter(|recipe| recipe.rarity <= limited(scope.rarest_values));
        // Of two changes with the same result the first is named, so it must suit the scheme.
        let at = if scope.signs_bytes { all.len() } else { 0 };
        all.splice(at..at, values.map(|recipe| (Some(Stage::Values), recipe)));
    }
    all.sort_by_key(|(_, recipe)| recipe.rarity);
    all
}

fn of_bytes(
    body: &[u8],
    after: Option<Stage>,
    rarest: Rarity,
    side: Side,
) -> Vec<(Option<Stage>, Recipe<'_>)> {
    let follows = |stage: Option<Stage>| after.is_none() || stage > after;
    let mut all = Vec::new();
    for &(stage, code, rows, is_lossy) in TABLES.iter().filter(|(stage, ..)| follows(*stage)) {
        all.extend(rows.iter().map(|&(how, rarity, change)| {
            (stage, recipe(code, How::Said(how), rarity, move || change(body)).lossy_if(is_lossy))
        }));
    }
    // An editor changes both at once. Printing the JSON again would give the same bytes.
    let line_changes = if after.is_none() { &LINES[..2] } else { &[] };
    let both = iproduct!(line_changes, &ENDINGS[..3]);
    all.extend(both.map(|(&(lines_how, _, lines), &(ending_how, _, ending))| {
        let first = Varied::new((), Code::BodyLineEndings, How::Said(lines_how), 0);
        let make = move || ending(&lines(body)?);
        (None, first.then(recipe(Code::BodyTrailingNewline, How::Said(ending_how), COMMON, make)))
    }));
    if follows(Some(Stage::Rebuild)) && body.len() <= REPRINT_LIMIT_BYTES {
        let rebuilt = json::recipes(body, rarest, side).unwrap_or_else(|| form::recipes(body));
        all.extend(rebuilt.into_iter().map(|recipe| (Some(Stage::Rebuild), recipe)));
    }
    if after.is_none() {
        all.extend(objects::recipes(body).into_iter().map(|recipe| (None, recipe)));
    }
    all.retain(|(_, recipe)| recipe.rarity <= rarest);
    all
}

/// As a loop that reads line after line and appends each.
pub(super) fn joined(body: &[u8]) -> Vec<u8> {
    body.replace("\r", "").replace("\n", "")
}
