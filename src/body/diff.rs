//! What differs between two requests: in their headers, their fields and their bytes.
//! Past a limit the answer gets coarser, but a difference is never left out unannounced.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use bytes::Bytes;
use encoding_rs::UTF_8;
use itertools::Itertools;
use similar::{Algorithm, DiffOp, DiffTag};

use super::document::{self, Syntax, Wrapped};
use super::json::{self, Member, Tokens};
use super::view::one_line;
use super::{FieldPath, Step, charset, form};

/// No more changed fields than this are listed.
pub const CHANGE_LIMIT: usize = 1_000;
/// A value that lies deeper, or has more members, is compared as a whole.
const DEPTH_LIMIT: usize = 32;
const MEMBER_LIMIT: usize = 250_000;
/// A changed stretch with more pieces than this is not looked into.
const PIECE_LIMIT: usize = 500_000;
const NAME_LIMIT_CHARS: usize = 200;
const EXCERPT_CHARS: usize = 240;
const TIME_LIMIT: Duration = Duration::from_secs(1);

/// A header or field that was added (no `old`), removed (no `new`) or changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub name: String,
    /// JSON as it is written; a form's value decoded.
    pub old: Option<Bytes>,
    pub new: Option<Bytes>,
    /// Where a field's new value lies in the new body.
    pub new_span: Option<Range<usize>>,
}

impl Change {
    /// The old and the new value, each on one line and safe to print. Long values start a little
    /// before they begin to differ, since they would otherwise look the same.
    pub(crate) fn excerpts(&self) -> [Option<String>; 2] {
        let start = self.old.as_ref().zip(self.new.as_ref()).map_or(0, |(old, new)| {
            let shared = old.iter().zip(new).take_while(|(old, new)| old == new).count();
            let start = if shared > EXCERPT_CHARS / 2 { shared - EXCERPT_CHARS / 4 } else { 0 };
            let continuing = old[start..shared].iter().take_while(|byte| *byte & 0xc0 == 0x80);
            start + continuing.count()
        });
        let lead = if start > 0 { "…" } else { "" };
        let excerpt = |value: &Bytes| format!("{lead}{}", one_line(&value[start..], EXCERPT_CHARS));
        [&self.old, &self.new].map(|value| value.as_ref().map(excerpt))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldChanges {
    pub changes: Vec<Change>,
    /// There are more than [`CHANGE_LIMIT`].
    pub is_cut: bool,
}

/// Bytes of the old text that gave way to bytes of the new. Either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Names match in any case and order; the repeats of a name match in turn.
pub fn headers<'a>(
    old: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    new: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> Vec<Change> {
    let pairs = pair_up(old, new, |(name, _)| name.to_ascii_lowercase()).into_iter();
    let changes = pairs.filter_map(|(old, new)| {
        let name = new.or(old)?.0.to_owned();
        let [old, new] =
            [old, new].map(|header| header.map(|(_, value)| Bytes::copy_from_slice(value)));
        (old != new).then_some(Change { name, old, new, new_span: None })
    });
    changes.collect()
}

/// The changed fields, if both bodies have any, down into the documents that they hold. Spacing and the order of keys
/// do not count; the way that a value is written does, since `1.10` is not `1.1` to a signature.
pub fn fields(old: &Bytes, new: &Bytes, are_forms: bool) -> Option<FieldChanges> {
    let mut changes = if document::needs_outline(old) || document::needs_outline(new) {
        outlined(old, new)?
    } else {
        let is_json = Syntax::of(new) == Syntax::Json;
        let changes = written(old, new, are_forms)?.into_iter();
        changes.flat_map(|change| opened(change, is_json)).collect()
    };
    let is_cut = changes.len() > CHANGE_LIMIT;
    changes.truncate(CHANGE_LIMIT);
    Some(FieldChanges { changes, is_cut })
}

fn outlined(old: &[u8], new: &[u8]) -> Option<Vec<Change>> {
    let [old, new] = [old, new].map(|body| {
        document::outline(body, charset::declared(b"", body).unwrap_or(UTF_8)).ok().map(Bytes::from)
    });
    let changes = written(&old?, &new?, false)?.into_iter();
    Some(changes.map(|change| Change { new_span: None, ..change }).collect())
}

/// The changes inside the document that a changed field holds, or else the change itself.
fn opened(change: Change, is_json: bool) -> Vec<Change> {
    let document = |value: &Option<Bytes>| {
        let value = value.as_ref().filter(|value| value.len() <= PIECE_LIMIT)?;
        let text = json::scalar(value).filter(|_| value.starts_with(b"\""));
        // In JSON only a string holds a document: objects and arrays were compared already.
        let text = if is_json { text.as_ref()?.as_bytes() } else { &value[..] };
        Some(Wrapped::open(text)?.document.into_owned())
    };
    let both = document(&change.old).zip(document(&change.new));
    let inner = both.and_then(|(old, new)| outlined(&old, &new));
    let inner = inner.filter(|inner| {
        !inner.is_empty() && inner.iter().all(|one| one.name.parse::<FieldPath>().is_ok())
    });
    let Some(inner) = inner else { return vec![change] };
    let below = |one: Change| {
        let dot = if one.name.starts_with('[') { "" } else { "." };
        let name = format!("{}{dot}{}", change.name, one.name);
        Change { name, new_span: change.new_span.clone(), ..one }
    };
    inner.into_iter().map(below).collect()
}

fn written(old: &Bytes, new: &Bytes, are_forms: bool) -> Option<Vec<Change>> {
    Some(match (json_root(old), json_root(new)) {
        (Some(old_root), Some(new_root)) => {
            let mut walk = JsonWalk {
                old,
                new,
                deadline: deadline(),
                path: FieldPath::default(),
                changes: Vec::new(),
            };
            walk.compare(Some(old_root), Some(new_root));
            walk.changes
        }
        _ if are_forms => form_fields(old, new)?,
        _ => return None,
    })
}

/// The stretches that differ, in order, as whole words. Everything between them is the same.
pub fn bytes(old: &[u8], new: &[u8]) -> Vec<Hunk> {
    let deadline = deadline();
    let whole = Hunk { old: 0..old.len(), new: 0..new.len() };
    // Short texts go straight to words, which align better than records do.
    let records = if old.len().max(new.len()) > PIECE_LIMIT / 8 {
        narrow(old, new, whole, deadline, |last, _| !matches!(last, b'\n' | b'}' | b'&'))
    } else {
        vec![whole]
    };
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let words =
        |hunk| narrow(old, new, hunk, deadline, |last, next| in_word(last) && in_word(next));
    records.into_iter().flat_map(words).collect()
}

pub(super) fn deadline() -> Instant {
    Instant::now() + TIME_LIMIT
}

pub(super) fn align<T: Eq + Hash>(old: &[T], new: &[T], deadline: Instant) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline))
}

/// The parts of `hunk` that differ, when cut into pieces wherever `joined` says no.
fn narrow(
    old: &[u8],
    new: &[u8],
    mut hunk: Hunk,
    deadline: Instant,
    joined: impl Fn(&u8, &u8) -> bool + Copy,
) -> Vec<Hunk> {
    let pieces = |hunk: &Hunk| {
        (old[hunk.old.clone()].chunk_by(joined), new[hunk.new.clone()].chunk_by(joined))
    };
    let (before, after) = pieces(&hunk);
    let start = shared_length(before.zip(after));
    hunk.old.start += start;
    hunk.new.start += start;
    let (before, after) = pieces(&hunk);
    let end = shared_length(before.rev().zip(after.rev()));
    hunk.old.end -= end;
    hunk.new.end -= end;

    let (before, after) = pieces(&hunk);
    let [before, after] = [before, after].map(|pieces| pieces.take(PIECE_LIMIT).collect_vec());
    if before.len().max(after.len()) == PIECE_LIMIT {
        return vec![hunk];
    }
    let mut old_at = hunk.old.start;
    let mut new_at = hunk.new.start;
    let pass = |at: &mut usize, pieces: &[&[u8]]| {
        let start = *at;
        *at += pieces.iter().map(|piece| piece.len()).sum::<usize>();
        start..*at
    };
    let hunks = align(&before, &after, deadline).into_iter().filter_map(|op| {
        let hunk = Hunk {
            old: pass(&mut old_at, &before[op.old_range()]),
            new: pass(&mut new_at, &after[op.new_range()]),
        };
        (op.tag() != DiffTag::Equal).then_some(hunk)
    });
    hunks.collect()
}

fn shared_length<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
    pairs.take_while(|(old, new)| old == new).map(|(piece, _)| piece.len()).sum()
}

/// Each old item with the new one of the same key, then the new ones left over.
fn pair_up<T, K: Eq + Hash>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(Option<T>, Option<T>)> {
    let mut pairs = Vec::new();
    let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
    for item in old {
        waiting.entry(key(&item)).or_default().push_back(pairs.len());
        pairs.push((Some(item), None));
    }
    for item in new {
        match waiting.get_mut(&key(&item)).and_then(VecDeque::pop_front) {
            Some(at) => pairs[at].1 = Some(item),
            None => pairs.push((None, Some(item))),
        }
    }
    pairs
}

fn form_fields(old: &[u8], new: &[u8]) -> Option<Vec<Change>> {
    let pairs =
        pair_up(few(form::fields(old))?, few(form::fields(new))?, |field| field.name.clone());
    let changes = pairs.into_iter().filter_map(|(old, new)| {
        let name = short(&String::from_utf8_lossy(&new.as_ref().or(old.as_ref())?.name));
        let new_span = new.as_ref().map(|field| field.span.clone());
        let [old, new] =
            [old, new].map(|field| field.map(|field| Bytes::from(field.value.into_owned())));
        (old != new).then_some(Change { name, old, new, new_span })
    });
    Some(changes.take(CHANGE_LIMIT + 1).collect())
}

fn few<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
    Some(items.take(MEMBER_LIMIT + 1).collect_vec()).filter(|items| items.len() <= MEMBER_LIMIT)
}

fn short(name: &str) -> String {
    name.chars().take(NAME_LIMIT_CHARS).collect()
}

fn json_root(body: &[u8]) -> Option<Range<usize>> {
    let start = Tokens::new(body).next()?.span.start;
    json::validate(&body[start..]).ok().map(|()| start..body.trim_ascii_end().len())
}

struct JsonWalk<'a> {
    old: &'a Bytes,
    new: &'a Bytes,
    deadline: Instant,
    path: FieldPath,
    changes: Vec<Change>,
}

type Span = Option<Range<usize>>;

impl JsonWalk<'_> {
    fn compare(&mut self, old: Span, new: Span) {
        if let (Some(old), Some(new)) = (&old, &new) {
            let before = &self.old[old.clone()];
            let after = &self.new[new.clone()];
            if before == after
                || self.compare_members(old.start, new.start).is_some()
                || words(before).eq(words(after))
            {
                return;
            }
        }
        self.changes.push(Change {
            name: if self.path.0.is_empty() { "$".to_owned() } else { self.path.to_string() },
            old: old.map(|span| self.old.slice(span)),
            new: new.clone().map(|span| self.new.slice(span)),
            new_span: new,
        });
    }

    /// `None` unless both values are containers of one kind, within the limits.
    fn compare_members(&mut self, old_at: usize, new_at: usize) -> Option<()> {
        let old = self.old;
        let new = self.new;
        let opener = old[old_at];
        if opener != new[new_at]
            || !matches!(opener, b'{' | b'[')
            || self.path.0.len() == DEPTH_LIMIT
        {
            return None;
        }
        let before = few(json::members(old, old_at))?;
        let after = few(json::members(new, new_at))?;
        if opener == b'{' {
            let entries = |body: &'_ Bytes, members: Vec<Member>| {
                let name = |key: &[u8]| {
                    json::scalar(key).unwrap_or_else(|| String::from_utf8_lossy(key)).into_owned()
                };
                members
                    .into_iter()
                    .map(|member| (name(&body[member.key.unwrap_or_default()]), member.value))
                    .collect_vec()
            };
            for (old, new) in
                pair_up(entries(old, before), entries(new, after), |(name, _)| name.clone())
            {
                let step = Step::Key(short(&new.as_ref().or(old.as_ref())?.0));
                self.descend(step, old.map(|(_, span)| span), new.map(|(_, span)| span));
            }
            return Some(());
        }
        let [old_items, new_items] = [(old, &before), (new, &after)].map(|(body, members)| {
            members.iter().map(|member| &body[member.value.clone()]).collect_vec()
        });
        for op in align(&old_items, &new_items, self.deadline)
            .iter()
            .filter(|op| op.tag() != DiffTag::Equal)
        {
            for pair in op.old_range().zip_longest(op.new_range()) {
                let (from, to) = pair.left_and_right();
                let step = Step::Index(to.or(from)?);
                self.descend(
                    step,
                    from.map(|at| before[at].value.clone()),
                    to.map(|at| after[at].value.clone()),
                );
            }
        }
        Some(())
    }

    fn descend(&mut self, step: Step, old: Span, new: Span) {
        if self.changes.len() <= CHANGE_LIMIT {
            self.path.0.push(step);
            self.compare(old, new);
            self.path.0.pop();
        }
    }
}

fn words(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    Tokens::new(value).map(|token| &value[token.span])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(changes: &[Change]) -> Vec<String> {
        let side = |value: &Option<Bytes>| {
            String::from_utf8_lossy(value.as_deref().unwrap_or(b"-")).into_owned()
        };
        changes
            .iter()
            .map(|change| format!("{} {} {}", change.name, side(&change.old), side(&change.new)))
            .collect()
    }

    fn changed(old: &str, new: &str) -> Option<FieldChanges> {
        fields(&old.to_owned().into(), &new.to_owned().into(), old.contains('='))
    }

    fn hunks<'a>(old: &'a str, new: &'a str) -> Vec<(&'a str, &'a str)> {
        bytes(old.as_bytes(), new.as_bytes())
            .into_iter()
            .map(|hunk| (&old[hunk.old], &new[hunk.new]))
            .collect()
    }

    #[test]
    fn headers_match_in_any_case_and_repeats_in_turn() {
        let old = [("A", &b"1"[..]), ("b", b"1"), ("b", b"2"), ("C", b"1")];
        let new = [("B", &b"1"[..]), ("a", b"1"), ("B", b"3"), ("D", b"1")];
        assert_eq!(told(&headers(old, new)), ["B 2 3", "C 1 -", "D - 1"]);
    }

    #[test]
    fn json_differs_by_field_as_written() {
        let old = r#"{"id":1,"data":{"sum":1.10,"tags":["a","b",{"n":1}],"gone":null}}"#;
        let new = "\u{feff}{ \"data\": {\"tags\": [\"new\", \"a\", \"b\", {\"n\": 2}], \"sum\": 1.1}, \"\\u0069d\": 1 }\n";
        let expected = [
            "data.sum 1.10 1.1",
            "data.tags[0] - \"new\"",
            "data.tags[3].n 1 2",
            "data.gone null -",
        ];
        assert_eq!(told(&changed(old, new).unwrap().changes), expected);
        assert_eq!(told(&changed("[]", "{}").unwrap().changes), ["$ [] {}"]);
        assert_eq!(changed("{}", "{"), None);
    }

    #[test]
    fn an_excerpt_shows_where_long_values_part() {
        let body = |end| format!("[\"{}{end}\"]", "я".repeat(100_000));
        let found = changed(&body("a"), &body("b")).unwrap();
        let shown = |end| Some(format!("…{}{end}\"", "я".repeat(30)));
        assert_eq!(found.changes[0].excerpts(), [shown("a"), shown("b")]);
    }

    #[test]
    fn forms_differ_by_decoded_field() {
        assert_eq!(told(&changed("a=x+y&b=1", "b=%D0%AF&a=x%20y").unwrap().changes), ["b 1 Я"]);
    }

    #[test]
    fn depth_and_count_are_bounded() {
        let nested = |value| format!("{}{value}{}", "[".repeat(100_000), "]".repeat(100_000));
        assert_eq!(
            changed(&nested(1), &nested(2)).unwrap().changes[0].name,
            "[0]".repeat(DEPTH_LIMIT)
        );
        let many = |value| format!("[{}]", vec![value; 2 * CHANGE_LIMIT].join(","));
        let found = changed(&many("1"), &many("2")).unwrap();
        assert_eq!((found.changes.len(), found.is_cut), (CHANGE_LIMIT, true));
    }

    #[test]
    fn bytes_differ_by_whole_words() {
        assert_eq!(
            hunks(r#"{"a":"Заказ","b":1}"#, "{\"a\": \"Закат\",\"b\":1}\n"),
            [("", " "), ("Заказ", "Закат"), ("", "\n")]
        );
        assert_eq!(hunks("same", "same"), []);
    }

    #[test]
    fn far_apart_edits_of_a_large_body_stay_apart() {
        let old = (0..40_000).map(|number| format!(r#"{{"n":{number},"s":"x"}}"#)).join(",");
        let new = old.replace(":7,", ":seven,").replace(":39990,", ":late,");
        assert_eq!(hunks(&old, &new), [("7", "seven"), ("39990", "late")]);
    }

    #[test]
    fn changes_are_found_in_xml_and_in_documents_inside_fields() {
        for (old, new, name) in [
            ("<x><a>1</a><b>2</b></x>", "<x><b>3</b><a><![CDATA[1]]></a></x>", "b"),
            (r#"{"d":"{\"a\":1,\"b\":2}"}"#, r#"{"d":"{\"a\":1,\"b\":3}"}"#, "d.b"),
            ("data=eyJhIjoxfQ", "data=eyJhIjoyfQ", "data.a"),
        ] {
            let changes = fields(&old.into(), &new.into(), true).unwrap().changes;
            assert_eq!(changes.iter().map(|change| &change.name).collect_vec(), [name]);
        }
    }
}
