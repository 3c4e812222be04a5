//! Text that went through the wrong character set.

use encoding_rs::{EncoderResult, Encoding, GBK, WINDOWS_1251, WINDOWS_1252, mem};

use super::body::Row;
use super::{COMMON, How, RARE, Varied};
use crate::diagnosis::Code;

const BOM: &[u8] = b"\xef\xbb\xbf";

/// The sizes of the chunks in which servers read a body.
const CHUNKS: [usize; 5] = [64 << 10, 16 << 10, 8 << 10, 4 << 10, 1 << 10];

pub(super) const REPAIRS: &[Row] = &[
    ("how-bom-removed", COMMON, |body| body.strip_prefix(BOM).map(Vec::from)),
    ("how-as-latin1", COMMON, as_latin1),
];

pub(super) const DAMAGE: &[Row] = &[
    ("how-bom-added", COMMON, |body| Some([BOM, body].concat())),
    // Python and Java put one question mark for a character, .NET one for each UTF-16 unit.
    ("how-as-ascii", COMMON, |body| Some(narrow(points(body)?, 0x7f, Some(b'?')))),
    ("how-as-ascii", COMMON, |body| Some(narrow(units(body)?, 0x7f, Some(b'?')))),
    ("how-as-ascii", RARE, |body| Some(narrow(bytes(body), 0x7f, Some(b'?')))),
    ("how-as-latin1", COMMON, |body| Some(narrow(points(body)?, 0xff, Some(b'?')))),
    ("how-as-latin1", RARE, |body| Some(narrow(units(body)?, 0xff, Some(b'?')))),
    ("how-read-as-latin1", COMMON, |body| Some(mem::decode_latin1(body).into_owned().into())),
    ("how-read-as-ascii", RARE, |body| {
        let read = |&byte: &u8| if byte.is_ascii() { byte.into() } else { '\u{fffd}' };
        Some(String::from_iter(body.iter().map(read)).into())
    }),
    ("how-read-as-utf8", COMMON, |body| Some(String::from_utf8_lossy(body).into_owned().into())),
    // The default code pages of Western, Russian and Chinese Windows.
    ("how-read-as-1252", RARE, |body| Some(read_as(body, WINDOWS_1252))),
    ("how-read-as-1251", RARE, |body| Some(read_as(body, WINDOWS_1251))),
    ("how-read-as-gbk", RARE, |body| Some(read_as(body, GBK))),
    ("how-as-1252", RARE, |body| written_as(body, WINDOWS_1252)),
    ("how-as-1251", RARE, |body| written_as(body, WINDOWS_1251)),
    ("how-as-gbk", RARE, |body| written_as(body, GBK)),
    ("how-as-utf16", RARE, |body| {
        Some(str::from_utf8(body).ok()?.encode_utf16().flat_map(u16::to_le_bytes).collect())
    }),
];

/// These drop a character, or turn it into another such as a digit.
pub(super) const LOSSES: &[Row] = &[
    ("how-ascii-only", COMMON, |body| Some(narrow(bytes(body), 0x7f, None))),
    ("how-as-latin1", RARE, |body| Some(narrow(points(body)?, 0xff, None))),
    // Node's "ascii", "latin1" and "binary" all keep the low byte of each unit.
    ("how-as-latin1", COMMON, |body| Some(units(body)?.map(|unit| unit as u8).collect())),
    ("how-read-as-ascii", RARE, |body| Some(body.iter().map(|byte| byte & 0x7f).collect())),
];

/// The body as `text += chunk` leaves it where chunks end inside characters: first for chunks of
/// the usual sizes, counted with and without the head, and then for one end at each place.
pub fn split_characters(body: &[u8], head_bytes: usize) -> impl Iterator<Item = Varied<Vec<u8>>> {
    let text = wide(body).unwrap_or_default();
    let is_inside = move |at: &usize| !text.is_char_boundary(*at);
    let regular = itertools::iproduct!(CHUNKS, [0, head_bytes]).map(move |(size, head)| {
        Vec::from_iter((size - head % size..text.len()).step_by(size).filter(is_inside))
    });
    let single = (0..text.len()).filter(is_inside).map(|at| vec![at]);
    regular.filter(|ends| !ends.is_empty()).chain(single).map(move |ends| {
        let (mut out, mut from) = (Vec::with_capacity(body.len() + 16), 0);
        for &end in &ends {
            let (start, stop) = (text.floor_char_boundary(end), text.ceil_char_boundary(end));
            out.extend(&body[from..start]);
            for half in [&body[start..end], &body[end..stop]] {
                out.extend(String::from_utf8_lossy(half).as_bytes());
            }
            from = stop;
        }
        out.extend(&body[from..]);
        Varied::new(out, Code::BodyCharset, How::With("how-chunk-split", ends[0].to_string()), RARE)
    })
}

/// Undoes a reading of UTF-8 as ISO-8859-1.
pub(super) fn as_latin1(body: &[u8]) -> Option<Vec<u8>> {
    let text = wide(body).filter(|text| mem::is_str_latin1(text))?;
    Some(mem::encode_latin1_lossy(text).into())
}

/// The body's text, if it has any beyond ASCII.
fn wide(body: &[u8]) -> Option<&str> {
    str::from_utf8(body).ok().filter(|text| !text.is_ascii())
}

pub(super) fn points(body: &[u8]) -> Option<impl Iterator<Item = u32>> {
    Some(wide(body)?.chars().map(u32::from))
}

fn units(body: &[u8]) -> Option<impl Iterator<Item = u32>> {
    Some(wide(body)?.encode_utf16().map(u32::from))
}

fn bytes(body: &[u8]) -> impl Iterator<Item = u32> {
    body.iter().copied().map(u32::from)
}

pub(super) fn narrow(
    values: impl Iterator<Item = u32>,
    highest: u32,
    otherwise: Option<u8>,
) -> Vec<u8> {
    values
        .filter_map(|value| if value <= highest { Some(value as u8) } else { otherwise })
        .collect()
}

fn read_as(body: &[u8], encoding: &'static Encoding) -> Vec<u8> {
    encoding.decode_without_bom_handling(body).0.into_owned().into()
}

/// With a question mark for each character that the code page lacks.
fn written_as(body: &[u8], encoding: &'static Encoding) -> Option<Vec<u8>> {
    let mut rest = wide(body)?;
    let mut encoder = encoding.new_encoder();
    let mut out = vec![0; encoder.max_buffer_length_from_utf8_without_replacement(rest.len())?];
    let mut length = 0;
    loop {
        let (result, read, written) =
            encoder.encode_from_utf8_without_replacement(rest, &mut out[length..], true);
        rest = &rest[read..];
        length += written;
        if !matches!(result, EncoderResult::Unmappable(_)) {
            out.truncate(length);
            return Some(out);
        }
        *out.get_mut(length)? = b'?';
        length += 1;
    }
}
