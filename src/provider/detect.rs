//! Which provider sent a request. The established built-in rules decide first. A user's rule
//! overrides them only by requiring something that their provider does not send, and a newcomer's
//! only by asking more of the same signature.

mod index;

use std::cell::Cell;

use bstr::ByteSlice;
use itertools::Itertools;

pub(super) use self::index::Index;
use self::index::{Leads, Owner, Rule};
use super::catalogue::CARDS;
use super::{Catalogue, Condition, Fields, Given, Place, Provider};
use crate::model::Request;

/// The first words of header names that any sender or proxy may use.
const COMMON_HEADER_WORDS: &str = "accept akamai amz amzn api appengine arr attempt authorization \
    azure b3 baggage cache cdn cf client cloud cloudfront connection content cookie correlation \
    datadog date delivery digest envoy event expect fastly fly forwarded hook host hub idempotency \
    keep newrelic ngrok origin original pragma priority proxy real referer request retry scheme \
    sec sentry signature tailscale te timestamp trace traceparent tracestate transfer true user \
    via webhook";

/// The providers that a request points to, and the work that it took to find them.
#[derive(Debug)]
pub struct Detection<'a> {
    /// They fit equally well.
    pub candidates: Vec<&'a Provider>,
    pub rules_tried: usize,
    /// Whether the payload's field names were read, for want of a header that gives a sender away.
    pub searched_payload: bool,
}

impl<'a> Detection<'a> {
    pub(super) fn of(request: &Request, catalogue: &'a Catalogue, index: &'a Index) -> Self {
        let tried = Cell::new(0);
        let leads = index.by_head(request);
        let head = Search::new(request, catalogue, &leads, &tried);
        let (mut established, mut best) = head.built_in();
        let searched_payload = best.is_empty();
        if searched_payload {
            let leads = index.by_payload(request);
            (established, best) = Search::new(request, catalogue, &leads, &tried).built_in();
        }
        let rival = established.iter().exactly_one().ok().and_then(|owner| head.provider(*owner));
        let own = head.own(rival);
        if own.len() == 1 || (!own.is_empty() && established.is_empty()) {
            best = own;
        }
        let in_force = |owner| head.replacement(owner).or_else(|| head.provider(owner));
        let candidates = best.into_iter().filter_map(in_force).collect();
        Self { candidates, rules_tried: tried.get(), searched_payload }
    }

    /// The first candidate, if the others would give the same verdicts.
    pub fn provider(&self) -> Option<&'a Provider> {
        let (first, others) = self.candidates.split_first()?;
        others.iter().all(|other| other.schemes().eq(first.schemes())).then_some(*first)
    }
}

/// Some rules, and the request as they read it.
struct Search<'a, 'r> {
    catalogue: &'a Catalogue,
    rules: &'r [&'a Rule],
    fields: Fields<'r>,
    tried: &'r Cell<usize>,
}

impl<'a, 'r> Search<'a, 'r> {
    fn new(
        request: &'r Request,
        catalogue: &'a Catalogue,
        leads: &'r Leads<'a>,
        tried: &'r Cell<usize>,
    ) -> Self {
        let fields = Fields::expecting(request, &leads.json_paths);
        Self { catalogue, rules: &leads.rules, fields, tried }
    }

    /// The best of the established providers, and the best of all the built-in ones.
    fn built_in(&self) -> (Vec<Owner>, Vec<Owner>) {
        let is_newcomer = |rule: &Rule| matches!(rule.owner, Owner::Newcomer(_));
        let established = self.surest(|rule| matches!(rule.owner, Owner::Established(_)));
        let best = match established[..] {
            [] => self.surest(is_newcomer),
            [only] if self.replacement(only).is_none() => {
                let rival = self.provider(only);
                let counts = |rule: &Rule| {
                    is_newcomer(rule) && rival.is_some_and(|rival| narrows(&rule.condition, rival))
                };
                match self.surest(counts)[..] {
                    [new] if self.weight(new, counts) > self.weight(only, |_| true) => vec![new],
                    _ => vec![only],
                }
            }
            _ => established.clone(),
        };
        (established, best)
    }

    /// The best of the user's providers. Their bodies' rules wait for those of the headers.
    fn own(&self, rival: Option<&Provider>) -> Vec<Owner> {
        let is_apart = |rule: &Rule| {
            let both = self.provider(rule.owner).zip(rival);
            both.is_none_or(|(provider, rival)| tells_apart(&rule.condition, provider, rival))
        };
        let mut rounds = [false, true].into_iter().map(|in_body| {
            self.surest(|rule| {
                matches!(rule.owner, Owner::Own(_))
                    && rule.condition.starts_in_body() == in_body
                    && is_apart(rule)
            })
        });
        rounds.find(|best| !best.is_empty()).unwrap_or_default()
    }

    /// The owners of the surest rules that `count` and hold.
    fn surest(&self, counts: impl Fn(&Rule) -> bool) -> Vec<Owner> {
        let mut fitting = Vec::new();
        for rule in self.rules {
            if fitting.last() != Some(&rule.owner) && counts(rule) && self.holding(rule).is_some() {
                fitting.push(rule.owner);
            }
        }
        // Ranking tries every rule, and some of those read the body.
        if fitting.len() < 2 {
            return fitting;
        }
        fitting.into_iter().max_set_by_key(|&owner| {
            let prefix = self.provider(owner).and_then(|one| prefix_fit(one, &self.fields));
            (prefix.is_some(), self.weight(owner, &counts), prefix)
        })
    }

    /// That of the owner's surest rule that `counts` and holds.
    fn weight(&self, owner: Owner, counts: impl Fn(&Rule) -> bool) -> Option<usize> {
        let rules = self.rules.iter().filter(|rule| rule.owner == owner && counts(rule));
        rules.filter_map(|rule| self.holding(rule)).map(Condition::weight).max()
    }

    /// The rule's whole condition, if it holds.
    fn holding(&self, rule: &'a Rule) -> Option<&'a Condition> {
        self.tried.set(self.tried.get() + 1);
        let holds = |condition: &&Condition| condition.holds(&self.fields, Given::default());
        let mut condition = Some(&rule.condition).filter(holds)?;
        if rule.is_partial {
            condition = self.provider(rule.owner)?.detect.iter().find(holds)?;
        }
        // A replacement can give a built-in provider's requests up.
        let is_kept = |copy: &Provider| copy.detect.any_holds(&self.fields, Given::default());
        self.replacement(rule.owner).is_none_or(is_kept).then_some(condition)
    }

    /// A built-in one as it is shipped.
    fn provider(&self, owner: Owner) -> Option<&'a Provider> {
        match owner {
            Owner::Own(at) => self.catalogue.own().get(at),
            Owner::Established(at) | Owner::Newcomer(at) => self.catalogue.built_in(at),
        }
    }

    fn replacement(&self, owner: Owner) -> Option<&'a Provider> {
        let (Owner::Established(at) | Owner::Newcomer(at)) = owner else { return None };
        self.catalogue.own_with_id(CARDS[at].id)
    }
}

/// Whether `rule` is about the signature that `rival` sends: it requires that, or a header that
/// it signs. A signature of its own beside `rival`'s may be a relay's.
fn narrows(rule: &Condition, rival: &Provider) -> bool {
    rule.required_places().any(|place| {
        rival.schemes().any(|scheme| match place {
            Place::Header(name) => {
                scheme.signature.iter().chain(scheme.signed.places()).any(|own| own.is_header(name))
            }
            _ => scheme.signature.iter().any(|own| own.is_in_body() && own.name() == place.name()),
        })
    })
}

/// Whether `rule` requires something that `rival` does not send: a header of another vendor's,
/// or a value with `provider`'s name in it.
fn tells_apart(rule: &Condition, provider: &Provider, rival: &Provider) -> bool {
    let read = rival.detect.iter().flat_map(Condition::places).chain(rival.event.places());
    let read = read.chain(rival.schemes().flat_map(|scheme| scheme.places()));
    let names = read.filter(|place| is_header(place)).map(Place::name);
    let names = names.chain(rival.headers.keys().cloned()).chain([rival.id.clone()]);
    let rival_words = names.map(|name| first_word(&name)).collect_vec();
    // A header prefix such as `X-Git*` stands for every word that starts so.
    let is_foreign = |word: &str, is_prefix: bool| {
        let mut known =
            COMMON_HEADER_WORDS.split(' ').chain(rival_words.iter().map(String::as_str));
        word.len() > 1
            && !known.any(|known| known == word || (is_prefix && known.starts_with(word)))
    };
    let mut headers = rule.required_places().filter(|place| is_header(place));
    let brand = first_word(&provider.id);
    headers.any(|place| is_foreign(&first_word(&place.name()), matches!(place, Place::Headers(_))))
        || (brand.len() > 2
            && is_foreign(&brand, true)
            && rule.required_patterns().any(|pattern| pattern.to_lowercase().contains(&brand)))
}

fn is_header(place: &Place) -> bool {
    matches!(place, Place::Header(_) | Place::Headers(_))
}

/// `acme` for `X-Acme-Signature`.
fn first_word(name: &str) -> String {
    let name = name.to_lowercase();
    name.split(['-', '_', '*']).find(|word| *word != "x").unwrap_or_default().to_owned()
}

/// Between users' files with no `detect`, the signature's prefix decides: how much of one the
/// request has, or `None` if it has another.
fn prefix_fit(provider: &Provider, fields: &Fields) -> Option<usize> {
    let scheme = &provider.scheme;
    if provider.is_built_in || !provider.has_default_detect {
        return Some(0);
    }
    match fields.first(&scheme.signature) {
        Some((_, value)) if value.bytes.contains_str(&scheme.prefix) => Some(scheme.prefix.len()),
        Some(_) if !scheme.prefix_optional => None,
        _ => Some(0),
    }
}
