//! Other signed texts, and other ways of hashing one.

use itertools::{Itertools, iproduct};

use super::{COMMON, How, RARE, REMOTE, Varied, json, rule};
use crate::body::print::Style;
use crate::diagnosis::Code;
use crate::provider::{
    Catalogue, Fields, Part, Piece, Place, Printing, Provider, Scheme, Template, looks_like_json,
};
use crate::signing::hash::{Hash, Keying};
use crate::signing::text::Inputs;

/// The message for a raw body that is signed where the scheme wants its own form of it.
pub const NOT_CANONICAL: &str = "how-not-canonical";
const SEPARATORS: [&str; 9] = [".", "", ":", "\n", "|", ",", ";", "-", " "];
/// A scheme that many providers share is named by this many of them.
const NAMED_PROVIDERS: usize = 3;

#[derive(Clone, Debug)]
pub struct TextGuess<'a> {
    /// Whose rule makes the key, and whose algorithm and encoding are no further mistake.
    pub scheme: &'a Scheme,
    pub template: Template,
    pub json_style: Option<Style>,
    /// Without one, as the scheme's algorithm does it.
    pub keying: Option<Keying>,
    pub is_sha3: bool,
}

impl<'a> TextGuess<'a> {
    fn new(scheme: &'a Scheme, template: Template) -> Self {
        Self { scheme, template, json_style: None, keying: None, is_sha3: false }
    }
}

/// The scheme's own texts come first.
pub fn variations<'a>(
    provider: &Provider,
    scheme: &'a Scheme,
    catalogue: &'a Catalogue,
    fields: &Fields,
) -> Vec<Varied<TextGuess<'a>>> {
    let guess_of = |template: Template| TextGuess::new(scheme, template);
    let mut all =
        scheme.templates().map(|text| Varied::unchanged(guess_of(text.clone()))).collect_vec();
    if scheme.signed.0.is_empty() {
        return all;
    }
    if scheme.signed.has(&Part::Timestamp) {
        all.extend(untimed(&scheme.signed).map(|text| text.map(guess_of)));
    }
    all.extend(rule::variations(&scheme.signed).into_iter().map(|text| text.map(guess_of)));
    let prints_json = |part: &Part| match part {
        Part::Fields(rule) => !matches!(rule.printing, Printing::Items | Printing::PhpSerialize),
        _ => part.is_canonical(),
    };
    if scheme.signed.parts().any(|(part, _)| prints_json(part)) {
        all.extend(json::canonical_styles().map(|style| {
            let guess = TextGuess { json_style: Some(style), ..guess_of(scheme.signed.clone()) };
            Varied::new(guess, Code::BodyReserialized, How::Printed(style), RARE)
                .lossy_if(style.drops_fields())
        }));
    }
    if let Some((part, _)) = scheme.signed.parts().find(|(part, _)| part.is_canonical()) {
        let is_json = matches!(part, Part::SortedJson | Part::PhpJson)
            || looks_like_json(fields.request.body());
        let code = if is_json { Code::BodyReserialized } else { Code::FormReencoded };
        let raw = guess_of(with_raw_body(&scheme.signed));
        all.push(Varied::new(raw, code, How::Said(NOT_CANONICAL), COMMON));
    }
    if Hash::of(scheme.algorithm).is_none() {
        return all;
    }
    // These are put into words once the digest's length has named the hash.
    let hashed = |keying, is_sha3| {
        let guess = TextGuess { keying: Some(keying), is_sha3, ..guess_of(scheme.signed.clone()) };
        Varied::new(guess, Code::Algorithm, How::Hashed, RARE)
    };
    use Keying::*;
    all.extend([Hmac, Swapped, Unkeyed, KeyBefore, KeyAfter].map(|keying| hashed(keying, false)));
    all.push(hashed(Hmac, true));

    let ids = provider.event.id_copies.iter().chain(provider.event.id.iter());
    let id = ids.into_iter().find(|place| fields.get(place).is_some());
    all.extend(borrowed(scheme, catalogue, fields, id));
    let home_made = layouts(scheme.timestamp.is_some(), id.cloned().as_slice()).collect_vec();
    // Sorted JSON is among the body's own variations, which keep its values.
    let home_made = home_made.into_iter().filter(|(text, _)| !text.has(&Part::SortedJson));
    all.extend(home_made.map(|(template, is_usual)| {
        let how = How::With("how-layout", template.to_string().escape_debug().to_string());
        let rarity = if is_usual { RARE } else { REMOTE };
        lossy_without_body(Varied::new(guess_of(template), Code::OtherScheme, how, rarity))
    }));
    all
}

/// A text of chosen fields, or of a body printed again, leaves the rest to a forger.
fn lossy_without_body(text: Varied<TextGuess>) -> Varied<TextGuess> {
    let is_lossy = !text.value.template.has(&Part::Body);
    text.lossy_if(is_lossy)
}

/// Many other schemes need a field that this request lacks. Some make nothing of it, or only its
/// body, and those mistakes have better names.
pub fn is_worth_trying(text: &Varied<TextGuess>, inputs: Inputs) -> bool {
    let template = &text.value.template;
    let is_plainly_timed = template.has(&Part::Timestamp) && template.places().next().is_none();
    if !text.has(Code::OtherScheme) || is_plainly_timed || *template == body_alone() {
        return true;
    }
    let filled = Inputs { timestamp: Some(b"0"), url: Some("/"), secret: "s", key: b"k", ..inputs };
    let signed = filled.render(template).map(|pieces| pieces.concat());
    signed.is_ok_and(|signed| !signed.is_empty() && signed != inputs.body)
}

/// The text without its timestamp, and without the literal after it, before it or on both sides.
fn untimed(signed: &Template) -> impl Iterator<Item = Varied<Template>> {
    let time = signed.0.iter().position(|piece| matches!(piece, Piece::Part(Part::Timestamp, _)));
    let without = move |beside: &[isize]| {
        let kept = signed.0.iter().enumerate().filter(|&(at, piece)| {
            let offset = time.map(|time| at as isize - time as isize);
            let is_separator =
                |offset| matches!(piece, Piece::Literal(_)) && beside.contains(&offset);
            !offset.is_some_and(|offset| offset == 0 || is_separator(offset))
        });
        ("how-time-dropped", Template(kept.map(|(_, piece)| piece.clone()).collect()))
    };
    let all = [without(&[1]), ("how-body-alone", body_alone()), without(&[-1]), without(&[-1, 1])];
    let distinct = all.into_iter().unique_by(|(_, text)| text.clone());
    distinct.map(|(how, text)| Varied::new(text, Code::TimestampOmitted, How::Said(how), COMMON))
}

fn with_raw_body(signed: &Template) -> Template {
    let raw = signed.0.iter().map(|piece| match piece {
        Piece::Part(part, filters) if part.is_canonical() => {
            Piece::Part(Part::Body, filters.clone())
        }
        piece => piece.clone(),
    });
    Template(raw.collect())
}

fn body_alone() -> Template {
    Template(vec![Piece::Part(Part::Body, Vec::new())])
}

/// The other providers' schemes, filled from this request as their libraries would be.
fn borrowed<'a>(
    expected: &'a Scheme,
    catalogue: &'a Catalogue,
    fields: &Fields,
    id: Option<&Place>,
) -> Vec<Varied<TextGuess<'a>>> {
    let mains = catalogue.all().iter().map(|other| (other, &other.scheme));
    let variants = catalogue.all().iter().flat_map(|other| iproduct!([other], &other.variants));
    let raw = with_raw_body(&expected.signed);
    let mut groups: Vec<(TextGuess, Vec<&str>)> = Vec::new();
    for (other, scheme) in mains.chain(variants) {
        // The body alone is nobody's scheme in particular, and sorted JSON is a body printed again.
        let is_reprinted = expected.signed.has(&Part::Body) && scheme.signed.has(&Part::SortedJson);
        // A plain hash of the secret and then the body is a wrong algorithm, whoever else signs so.
        let is_key_before = scheme.algorithm.is_plain_hash()
            && scheme.signed.0
                == [Part::Secret, Part::Body].map(|part| Piece::Part(part, Vec::new()));
        let is_named_better = is_reprinted
            || is_key_before
            || [&expected.signed, &body_alone(), &raw].contains(&&scheme.signed);
        if Hash::of(scheme.algorithm).is_none() || is_named_better {
            continue;
        }
        let stand_ins = id.map(|id| Piece::Part(Part::Field(id.clone()), Vec::new())).into_iter();
        let stand_ins = stand_ins.chain(["", "undefined"].map(|text| Piece::Literal(text.into())));
        let templates = stand_ins.map(|stand_in| {
            let pieces = scheme.signed.0.iter().map(|piece| match piece {
                Piece::Part(Part::Field(place), _)
                    if other.event.id.contains(place) && fields.get(place).is_none() =>
                {
                    stand_in.clone()
                }
                piece => piece.clone(),
            });
            Template(pieces.collect())
        });
        for template in templates.unique() {
            let traits = |one: &'a Scheme| (one.algorithm, one.key, &one.key_prefix);
            let is_same = |guess: &TextGuess<'a>| {
                guess.template == template && traits(guess.scheme) == traits(scheme)
            };
            match groups.iter_mut().find(|(guess, _)| is_same(guess)) {
                Some((_, names)) => names.push(&other.name),
                None => groups.push((TextGuess::new(scheme, template), vec![&other.name])),
            }
        }
    }
    let named = groups.into_iter().flat_map(|(guess, names)| {
        let names = names.into_iter().unique().take(NAMED_PROVIDERS).join(" / ");
        let layout = How::With("how-layout", guess.template.to_string().escape_debug().to_string());
        let text_alone = TextGuess::new(expected, guess.template.clone());
        [
            Varied::new(guess, Code::OtherScheme, How::With("how-scheme", names), COMMON),
            Varied::new(text_alone, Code::OtherScheme, layout, RARE),
        ]
        .map(lossy_without_body)
    });
    named.collect()
}

/// The texts that home-made schemes sign, plainest first, and whether each is a usual one.
pub fn layouts(is_timed: bool, ids: &[Place]) -> impl Iterator<Item = (Template, bool)> {
    // Time, body, id, method and URL; and the body's hash, its base64 and its sorted form.
    const ORDERS: [&str; 23] = [
        "B", "TB", "BT", "vTB", "ITB", "TIB", "IB", "UB", "S", "6", "TS", "T6", "TH", "TBI", "UTB",
        "TUB", "UBT", "MUB", "MUTB", "MUBT", "TMUB", "MUTH", "TI",
    ];
    const USUAL_ORDERS: usize = 5;
    let piece = move |letter, id: Option<&Place>| -> Option<Vec<Piece>> {
        let part = |part| vec![Piece::Part(part, Vec::new())];
        let parsed = |text: &str| text.parse::<Template>().ok().map(|template| template.0);
        match letter {
            'T' => is_timed.then(|| part(Part::Timestamp)),
            'I' => id.cloned().map(Part::Field).map(part),
            'v' => Some(["v0", "v1"].map(|version| Piece::Literal(version.into())).into()),
            'M' => parsed("{method}"),
            'U' => parsed("{url}"),
            'H' => parsed("{body|sha256|hex}"),
            '6' => parsed("{body|base64}"),
            'S' => parsed("{sorted-json}"),
            _ => parsed("{body}"),
        }
    };
    let ids = ids.iter().map(Some).chain(ids.is_empty().then_some(None));
    let filled =
        iproduct!(ORDERS.into_iter().enumerate(), ids).flat_map(move |((rank, order), id)| {
            let choices = order.chars().map(|letter| piece(letter, id).unwrap_or_default());
            choices.multi_cartesian_product().map(move |pieces| (pieces, rank < USUAL_ORDERS))
        });
    let joined = filled.flat_map(|(pieces, is_usual)| {
        SEPARATORS.map(|separator| {
            let between = Piece::Literal(separator.into());
            let all = Itertools::intersperse(pieces.iter().cloned(), between);
            (
                Template(all.filter(|piece| *piece != Piece::Literal(String::new())).collect()),
                is_usual,
            )
        })
    });
    joined.unique_by(|(template, _)| template.clone())
}
