//! Trying variations, likeliest first, until one gives a wanted digest or the budget is spent.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::HashSet;
use itertools::{Itertools, iproduct};
use tokio_util::sync::CancellationToken;

use super::digest::Reading;
use super::payload::{Payload, reads_fields};
use super::vary::body::{self, Scope, Stage};
use super::vary::charset::split_characters;
use super::vary::key::KeyGuess;
use super::vary::text::TextGuess;
use super::vary::{COMMON, RARE, REMOTE, Rarity, Varied};
use super::{Case, Code, Effort, Side};
use crate::provider::{Algorithm, Fields, Part, Template};
use crate::signing::hash::{Hash, Keying};
use crate::signing::key::VerifyingKey;
use crate::signing::text::Inputs;

/// Work is counted in bytes of SHA-256, so a search ends at the same place on every machine.
/// A search may do this much for each byte of the body, within the two limits after it.
const WORK_PER_BYTE: usize = 6 << 10;
pub const LEAST_BUDGET: usize = 60 << 20;
const MOST_BUDGET: usize = 3 << 30;
/// Of that, this much may go to mistakes made together, and to long runs of values.
const MIXES_BUDGET: usize = 30 << 20;
const TRIAL_COST: usize = 600;
const PUBLIC_KEY_COST: usize = 120_000;
/// How many times more the curves P-384 and P-521 cost.
const WIDE_CURVE_FACTOR: usize = 6;
/// How many times more it costs to parse and print a byte than to hash it.
const PARSING_COST: usize = 16;
/// Likewise to make a changed body, or to look through one for a field.
const PASS_COST: usize = 4;
/// Changed bodies are kept, to be mixed with other mistakes, up to this size in all.
const KEPT_BYTES: usize = 12 << 20;
const RAREST_MIX: Rarity = 4;
const MOST_MISTAKES: usize = 3;

/// The values to try, for each thing but the body that a signature is made from.
/// Each list starts with what is unchanged.
pub struct Choices<'a> {
    pub payload: Payload,
    pub keys: Vec<Varied<KeyGuess>>,
    pub texts: Vec<Varied<TextGuess<'a>>>,
    pub times: Vec<Varied<Option<String>>>,
    pub urls: Vec<Varied<Option<String>>>,
}

type Body<'a> = Varied<Cow<'a, [u8]>>;

/// One choice of each.
#[derive(Clone, Copy)]
pub struct Guess<'g> {
    /// What `body` stands for.
    pub payload: Payload,
    pub key: &'g Varied<KeyGuess>,
    pub body: &'g Body<'g>,
    pub text: &'g Varied<TextGuess<'g>>,
    pub time: &'g Varied<Option<String>>,
    pub url: &'g Varied<Option<String>>,
}

impl<'g> Guess<'g> {
    /// The signed text, with these standing for `{secret}` and `{key}`.
    pub fn render<'r>(
        self,
        inputs: Inputs<'r>,
        secret: &'r str,
        key: &'r [u8],
    ) -> Option<Vec<Cow<'r, [u8]>>>
    where
        'g: 'r,
    {
        let inputs = Inputs {
            body: if self.payload == Payload::Query { inputs.body } else { &self.body.value },
            timestamp: self.time.value.as_deref().map(str::as_bytes),
            url: self.url.value.as_deref(),
            json_style: self.text.value.json_style,
            secret,
            key,
            ..inputs
        };
        let template = &self.text.value.template;
        if self.body.mistakes.is_empty() || self.payload == Payload::Bytes {
            return inputs.render(template).ok();
        }
        // Single fields are read from the request.
        let request = self.payload.replaced(inputs.fields.request, &self.body.value)?;
        let fields = Fields::new(&request);
        let text = Inputs { fields: &fields, ..inputs }.render(template).ok()?.concat();
        Some(vec![text.into()])
    }
}

/// A guess that gave one of the digests.
pub struct Hit<'g> {
    pub guess: Guess<'g>,
    pub reading: Reading,
    /// `None` for a token or a key pair.
    pub hashing: Option<(Hash, Keying)>,
}

#[derive(Debug)]
pub struct Miss {
    pub tried: usize,
    /// In the units of the budget.
    pub work: usize,
    /// Not even every single mistake was tried.
    pub is_cut_short: bool,
}

pub struct Search<'a> {
    inputs: Inputs<'a>,
    choices: &'a Choices<'a>,
    wanted: &'a [Reading],
    cancel: &'a CancellationToken,
    effort: Effort,
    side: Side,
    budget: usize,
    miss: Miss,
}

impl<'a> Search<'a> {
    pub fn new(
        case: &'a Case,
        side: Side,
        inputs: Inputs<'a>,
        choices: &'a Choices<'a>,
        wanted: &'a [Reading],
    ) -> Self {
        let cancel = case.cancel;
        let effort = case.effort;
        let miss = Miss { tried: 0, work: 0, is_cut_short: false };
        let budget =
            inputs.body.len().saturating_mul(WORK_PER_BYTE).clamp(LEAST_BUDGET, MOST_BUDGET);
        Self { inputs, choices, wanted, cancel, effort, side, budget, miss }
    }

    /// What `explain` makes of the simplest hit.
    pub fn run<T>(mut self, explain: impl Fn(Hit) -> T) -> Result<T, Miss> {
        let mut bodies = Vec::new();
        // A body with many variations must leave some work for the secret's.
        let found = self
            .within(self.budget / 5 * 3, |search| search.bodies(&mut bodies, &explain))
            .or_else(|| self.mixes(&bodies, true, &explain))
            .or_else(|| self.within(self.budget / 3 * 2, |search| search.splits(&explain)))
            .or_else(|| self.within(MIXES_BUDGET, |search| search.mixes(&bodies, false, &explain)));
        tracing::debug!(tried = self.miss.tried, work = self.miss.work, "searched for a cause");
        found.ok_or(self.miss)
    }

    /// Runs a step on no more than `share` of what is left.
    fn within<T>(&mut self, share: usize, step: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.budget.saturating_sub(share);
        self.budget -= saved;
        let found = step(self);
        self.budget += saved;
        found
    }

    fn is_over(&self) -> bool {
        self.budget == 0 || self.cancel.is_cancelled()
    }

    /// Tries the body as it is and each change to it, and keeps what fits in memory.
    fn bodies<T>(&mut self, kept: &mut Vec<Body<'a>>, explain: &impl Fn(Hit) -> T) -> Option<T> {
        let original = self.choices.payload.bytes(self.inputs.fields.request);
        kept.push(Varied::unchanged(original.into()));
        if let Some(found) = self.alone(&kept[0], explain) {
            return Some(found);
        }
        let scope = self.scope()?;
        let hasher = foldhash::quality::FixedState::default();
        let mut seen = HashSet::<u64>::from_iter([hasher.hash_one(original)]);
        let mut room = KEPT_BYTES;
        let mut firsts = Vec::<(Stage, usize)>::new();
        for (stage, recipe) in body::recipes(original, None, scope) {
            if self.is_over() || (room == 0 && recipe.rarity > COMMON) {
                self.miss.is_cut_short = true;
                break;
            }
            self.spend(PASS_COST * original.len());
            let body = recipe.map(|make| make().map_or(original.into(), Cow::Owned));
            if !seen.insert(hasher.hash_one(&*body.value)) {
                continue;
            }
            if let Some(found) = self.alone(&body, explain) {
                return Some(found);
            }
            room = room.saturating_sub(body.value.len());
            if room > 0 {
                if let Some(stage) = stage
                    && body.rarity == COMMON
                {
                    firsts.push((stage, kept.len()));
                }
                kept.push(body);
            }
        }
        // Second changes have room of their own, or a mid-sized body would have none.
        let mut room = if self.effort == Effort::Quick { 0 } else { KEPT_BYTES / 2 };
        for (stage, position) in firsts {
            let first = kept[position].clone();
            self.spend(PARSING_COST * first.value.len());
            for (_, recipe) in body::recipes(&first.value, Some(stage), scope) {
                if room == 0 || self.is_over() {
                    return None;
                }
                if recipe.mistakes.iter().any(|mistake| first.has(mistake.code)) {
                    continue;
                }
                self.spend(PASS_COST * first.value.len());
                let second = first.then(recipe).map(|make| make().unwrap_or_default());
                if !second.value.is_empty() && seen.insert(hasher.hash_one(&*second.value)) {
                    room = room.saturating_sub(second.value.len());
                    kept.push(second.map(Cow::Owned));
                }
            }
        }
        None
    }

    /// How far to vary the body. `None` if it is not signed.
    fn scope(&self) -> Option<Scope<'a>> {
        let Inputs { scheme, fields, .. } = self.inputs;
        let payload = self.choices.payload;
        let utmost = if self.effort == Effort::Full { REMOTE } else { COMMON };
        let is_canonical = scheme.signed.parts().any(|(part, _)| part.is_canonical());
        let rarest = match payload {
            Payload::Bytes => Some(utmost),
            Payload::Fields => is_canonical.then_some(COMMON),
            Payload::Query => scheme.signed.has(&Part::Query).then_some(COMMON),
            Payload::Unsigned => return None,
        };
        let query = fields.request.query().filter(|_| payload != Payload::Query);
        Some(Scope {
            side: self.side,
            rarest,
            rarest_values: utmost,
            signs_bytes: payload == Payload::Bytes,
            query,
            is_query: payload == Payload::Query,
        })
    }

    /// A character that is split between chunks. Once that has happened to a request, its bytes are lost.
    fn splits<T>(&mut self, explain: &impl Fn(Hit) -> T) -> Option<T> {
        let Inputs { body, fields, .. } = self.inputs;
        let payload = self.choices.payload;
        let applies =
            self.side == Side::Computed && matches!(payload, Payload::Bytes | Payload::Fields);
        if !applies || self.effort == Effort::Quick {
            return None;
        }
        for split in split_characters(body, fields.request.head().len()) {
            if self.is_over() {
                self.miss.is_cut_short = true;
                break;
            }
            self.spend(body.len() / 8);
            if let Some(found) = self.alone(&split.map(Cow::Owned), explain) {
                return Some(found);
            }
        }
        None
    }

    /// This body with nothing else changed.
    fn alone<T>(&mut self, body: &Body, explain: &impl Fn(Hit) -> T) -> Option<T> {
        let &Choices { payload, ref keys, ref texts, ref times, ref urls } = self.choices;
        let keys = keys.iter().take_while(|key| key.rarity == 0);
        let texts = texts.iter().take_while(|text| text.rarity == 0);
        let time = times.first()?;
        let url = urls.first()?;
        iproduct!(keys, texts).find_map(|(key, text)| {
            self.attempt(Guess { payload, key, body, text, time, url }).map(explain)
        })
    }

    /// The other single mistakes, or else their mixes, by rarity and then by their number.
    fn mixes<T>(
        &mut self,
        bodies: &[Body],
        are_single: bool,
        explain: &impl Fn(Hit) -> T,
    ) -> Option<T> {
        let &Choices { payload, ref keys, ref texts, ref times, ref urls } = self.choices;
        let keys = by_rank(keys);
        let bodies = by_rank(bodies);
        let texts = by_rank(texts);
        let times = by_rank(times);
        let urls = by_rank(urls);
        let groups = iproduct!(&texts, &urls, &times, &bodies, &keys).filter_map(|group| {
            let ranks = [group.0.0, group.1.0, group.2.0, group.3.0, group.4.0];
            let rank = ranks.iter().fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
            let was_tried = rank == group.3.0 && rank.1 <= 1;
            let rarest = if self.effort == Effort::Quick { COMMON } else { RAREST_MIX };
            let is_due = !was_tried && (rank <= (RARE, 1)) == are_single;
            (is_due && rank.0 <= rarest && rank.1 <= MOST_MISTAKES).then_some((rank, group))
        });
        let size = |group: (&Group<_>, &Group<_>, &Group<_>, &Group<_>, &Group<_>)| {
            group.0.1.len() * group.1.1.len() * group.2.1.len() * group.3.1.len() * group.4.1.len()
        };
        // Of groups that are as likely, the small go first, so that a large one cannot starve them.
        for (_, group) in groups.sorted_by_key(|&(rank, group)| (rank, size(group))) {
            let (texts, urls, times, bodies, keys) = group;
            for (&text, &url, &time, &body, &key) in
                iproduct!(&texts.1, &urls.1, &times.1, &bodies.1, &keys.1)
            {
                if self.is_over() {
                    self.miss.is_cut_short |= are_single;
                    return None;
                }
                if let Some(hit) = self.attempt(Guess { payload, key, body, text, time, url }) {
                    return Some(explain(hit));
                }
            }
        }
        None
    }

    fn attempt<'g>(&mut self, guess: Guess<'g>) -> Option<Hit<'g>>
    where
        'a: 'g,
    {
        let text = &guess.text.value;
        let KeyGuess { secret, key, .. } = &guess.key.value;
        let scheme = text.scheme;
        self.spend(TRIAL_COST);
        // Without its time another scheme's text is only ours without the time.
        if guess.text.has(Code::OtherScheme) && guess.time.has(Code::TimestampOmitted) {
            return None;
        }
        let reading_cost = reading_cost(&text.template, guess.payload) * guess.body.value.len();
        if reading_cost > 0
            && guess.body.value.len() > body::REPRINT_LIMIT_BYTES
            && guess.text.rarity > 0
        {
            return None;
        }
        self.spend(reading_cost);
        let key = match key {
            Some(key) => VerifyingKey::Shared(key.into()),
            None => VerifyingKey::new(scheme, secret).ok()?,
        };
        let signed = guess.render(self.inputs, secret.expose(), key.bytes())?;
        let length: usize = signed.iter().map(|piece| piece.len()).sum();
        self.miss.tried += 1;

        let wanted = self.wanted;
        let Some((own, scheme_keying)) = Hash::of(scheme.algorithm) else {
            let is_wide = matches!(scheme.algorithm, Algorithm::Es384 | Algorithm::Es512);
            let factor = if is_wide { WIDE_CURVE_FACTOR } else { 1 };
            self.spend((PUBLIC_KEY_COST * factor + 3 * length) * wanted.len());
            let accepted = |one: &&Reading| match &key {
                VerifyingKey::Public(key) => key.verifies(&signed.concat(), &one.bytes),
                VerifyingKey::Shared(token) => **token == one.bytes,
            };
            return wanted.iter().find(accepted).map(|reading| Hit {
                guess,
                reading: reading.clone(),
                hashing: None,
            });
        };
        let keying = text.keying.unwrap_or(scheme_keying);
        // The readings are in the order of their lengths, so each hash is computed once.
        wanted.chunk_by(|a, b| a.bytes.len() == b.bytes.len()).find_map(|readings| {
            let size = readings[0].bytes.len();
            let is_own = own.length() == size && !text.is_sha3;
            let hash = if is_own { own } else { Hash::giving(size, text.is_sha3)? };
            self.spend(length * hash.slowness());
            let digest = hash.compute(keying, key.bytes(), &signed)?;
            let reading = readings.iter().find_map(|one| one.fit(&digest))?;
            Some(Hit { guess, reading, hashing: Some((hash, keying)) })
        })
    }

    fn spend(&mut self, cost: usize) {
        self.budget = self.budget.saturating_sub(cost);
        self.miss.work = self.miss.work.saturating_add(cost);
    }
}

/// What it costs, for each byte of the payload, to fill in a template.
fn reading_cost(template: &Template, payload: Payload) -> usize {
    let costs = template.parts().map(|(part, filters)| match part {
        Part::Body if !filters.is_empty() => PARSING_COST,
        Part::Field(_) if reads_fields(part) || payload == Payload::Query => PASS_COST,
        Part::Fields(_) if payload == Payload::Query => PARSING_COST,
        _ if reads_fields(part) => PARSING_COST,
        _ => 0,
    });
    costs.sum()
}

/// Values that are as likely as each other.
type Group<'v, T> = ((Rarity, usize), Vec<&'v Varied<T>>);

fn by_rank<T>(all: &[Varied<T>]) -> Vec<Group<'_, T>> {
    let grouped = all.iter().into_group_map_by(|varied| varied.rank());
    grouped.into_iter().sorted_by_key(|(rank, _)| *rank).collect()
}
