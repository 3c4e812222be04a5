//! The requests that an audit sends. Each starts from a fresh event and is signed as it leaves.

use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};

use super::awkward::Awkward;
use super::scenario::Spoiled;
use super::{Order, tamper};
use crate::body::edit::FieldEdit;
use crate::model::{Keys, Request, SignatureVerdict};
use crate::provider::{Fields, Place, Provider, TimePlace};
use crate::signing::{self, Context, Evidence, Signer, write};
use crate::{t, text};

const UNKNOWN_TYPE: &str = "hookloupe.unknown_type";
/// For a provider whose types are numbers.
const UNKNOWN_NUMBER: &str = "9731";
const NOT_A_TIME: &str = "not-a-number";
/// How far past the limit a stale or future time lies.
const TIME_MARGIN: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Probe {
    Valid,
    Awkward(Awkward),
    LowerCase,
    UnknownType,
    Unsigned,
    /// The list that holds both the timestamp and the signatures has only the timestamp.
    TimeAlone,
    WrongSecret,
    Tampered,
    /// The digest is changed by this, and what stands around it stays.
    Spoiled(Spoil),
    /// The whole header is this text.
    Header(&'static str),
    Stale,
    Future,
    BadTime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spoil {
    Halved,
    Emptied,
    /// As many bytes as the right one, which Node counts as as many characters.
    WideSameBytes,
    /// As many characters as the right one, where a header is read as UTF-8.
    WideSameLetters,
    Undecodable,
}

impl Spoil {
    fn apply(self, right: &[u8]) -> Vec<u8> {
        // The end may be padding, without which the digest would still be right.
        let starting_wide = |cut: usize| ["é".as_bytes(), &right[cut.min(right.len())..]].concat();
        match self {
            // An even length still decodes as hex, and a multiple of four as base64.
            Self::Halved => right[..(right.len() / 8 * 4).max(right.len().min(2) / 2)].to_vec(),
            Self::Emptied => Vec::new(),
            Self::WideSameBytes => starting_wide(2),
            Self::WideSameLetters => starting_wide(1),
            Self::Undecodable => vec![b'!'; right.len()],
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Halved => t!("probe-short"),
            Self::Emptied => t!("probe-empty-digest"),
            Self::WideSameBytes | Self::WideSameLetters => t!("probe-multi-byte"),
            Self::Undecodable => t!("probe-not-digest"),
        }
    }
}

/// A finished request.
#[derive(Clone, Debug)]
pub struct Outbound {
    /// The words for what it is.
    pub label: String,
    pub request: Request,
    /// The provider could have sent it.
    pub is_correct: bool,
    /// The body goes in two parts, of which this is the first one's length.
    pub pause_at: Option<usize>,
}

impl Outbound {
    fn correct(label: String, request: Request) -> Self {
        Self { label, request, is_correct: true, pause_at: None }
    }
}

pub struct Prober<'a> {
    pub provider: &'a Provider,
    pub keys: &'a Keys,
    /// The handler's scheme, host and port.
    pub origin: &'a str,
    /// A correct event with an id of its own, unsigned.
    pub event: &'a dyn Fn() -> Result<Request>,
    /// Those of the user's that `event` has made.
    pub edits: &'a [FieldEdit],
    /// Aims an event at the handler, and signs it.
    pub address: &'a dyn Fn(Request) -> Result<Request>,
    /// The events' order ids mean nothing to the app.
    pub makes_up_orders: bool,
}

impl Prober<'_> {
    /// `skew` is how far the handler's clock may be from ours.
    pub(super) fn make(&self, probe: Probe, order: &Order, skew: Duration) -> Result<Outbound> {
        self.vary(probe, self.event_for(order)?, skew)
    }

    /// The probe as a new event about the order of one that was accepted.
    pub(super) fn about_paid(
        &self,
        probe: Probe,
        paid: &Request,
        skew: Duration,
    ) -> Result<Outbound> {
        let mut event = paid.clone();
        if signing::has_id_of_its_own(self.provider, paid) {
            event = signing::as_new_event(self.provider, paid, rand::random())?;
        }
        let made = self.vary(probe, self.signed(event, SignedDuration::ZERO)?, skew)?;
        Ok(Outbound { label: t!("probe-about-paid", probe = &made.label), ..made })
    }

    /// A scenario's step, from its correct event: signed this many seconds from now, and then spoiled.
    pub(super) fn scripted(
        &self,
        label: String,
        event: Request,
        spoiled: Option<Spoiled>,
        shift: i64,
    ) -> Result<Outbound> {
        let request = self.signed(event, SignedDuration::from_secs(shift))?;
        let probe = match spoiled {
            Some(Spoiled::Wrong) => Probe::WrongSecret,
            Some(Spoiled::Missing) => Probe::Unsigned,
            Some(Spoiled::Tampered) => Probe::Tampered,
            Some(Spoiled::Malformed) => Probe::Spoiled(Spoil::Halved),
            None => {
                let limit = self.evidence(&request).tolerance;
                ensure!(
                    shift == 0 || limit.is_some(),
                    t!("skip-no-time", provider = &self.provider.name)
                );
                let is_correct = limit.is_none_or(|limit| shift.unsigned_abs() <= limit.as_secs());
                let offset = text::duration(Duration::from_secs(shift.unsigned_abs()));
                let label = match shift {
                    0 => label,
                    ..0 => format!("{label} ({})", t!("probe-stale", offset = offset)),
                    1.. => format!("{label} ({})", t!("probe-future", offset = offset)),
                };
                return Ok(Outbound { label, request, is_correct, pause_at: None });
            }
        };
        let spoiled = self.vary(probe, request, Duration::ZERO)?;
        Ok(Outbound { label: format!("{label} ({})", spoiled.label), ..spoiled })
    }

    fn vary(&self, probe: Probe, event: Request, skew: Duration) -> Result<Outbound> {
        let provider = self.provider;
        let evidence = self.evidence(&event);
        let beyond = evidence.tolerance.unwrap_or_default() + TIME_MARGIN + skew;
        let shift = SignedDuration::try_from(beyond)?;
        let offset = text::duration(beyond);
        let again = |request| self.signed(request, SignedDuration::ZERO);
        let (label, request) = match probe {
            Probe::Valid => (t!("probe-valid"), event),
            Probe::Awkward(awkward) => {
                (awkward.describe(), again(awkward.apply(provider, &event, &evidence)?)?)
            }
            Probe::LowerCase => (t!("probe-header-case"), in_lower_case(&event)?),
            Probe::UnknownType => {
                let event_type = Fields::new(&event).first(&provider.event.kind);
                let is_number =
                    event_type.is_some_and(|(_, kind)| kind.bytes.iter().all(u8::is_ascii_digit));
                let kind = if is_number { UNKNOWN_NUMBER } else { UNKNOWN_TYPE };
                let request = again(signing::set_event_type(provider, event, kind)?)?;
                (t!("probe-unknown-type", kind = kind), request)
            }
            Probe::Unsigned => (t!("probe-unsigned"), write::strip_signatures(provider, event)?),
            Probe::TimeAlone => {
                let entry = time_entry(&evidence).unwrap_or_default();
                let mut request = write::strip_signatures(provider, event)?;
                write::set(&mut request, &evidence.scheme.signature[0], entry.as_bytes())?;
                (t!("probe-time-alone"), request)
            }
            Probe::WrongSecret => (t!("probe-wrong-secret"), self.forged(event, &evidence)?),
            Probe::Tampered => self.tampered(&event)?,
            Probe::Spoiled(spoil) => (
                spoil.describe(),
                write::spoil_signatures(provider, event, |old| spoil.apply(old))?,
            ),
            Probe::Header(value) => {
                let mut request = write::spoil_signatures(provider, event, |_| Vec::new())?;
                write::set(&mut request, &evidence.scheme.signature[0], value.as_bytes())?;
                (if value.is_empty() { t!("probe-empty") } else { t!("probe-bare-word") }, request)
            }
            Probe::Stale => (t!("probe-stale", offset = offset), self.signed(event, -shift)?),
            Probe::Future => (t!("probe-future", offset = offset), self.signed(event, shift)?),
            Probe::BadTime => {
                let url = self.url(&event);
                let signer = Signer { keys: self.keys, url: Some(&url), time: None };
                let request = signing::sign_with_time_text(provider, event, &signer, NOT_A_TIME)?;
                (t!("probe-bad-timestamp", value = NOT_A_TIME), request)
            }
        };
        let is_correct = matches!(
            probe,
            Probe::Valid | Probe::Awkward(_) | Probe::LowerCase | Probe::UnknownType
        );
        let pause_at = match probe {
            Probe::Awkward(awkward) => awkward.pause_at(request.body()),
            _ => None,
        };
        Ok(Outbound { label, request: request.framed()?, is_correct, pause_at })
    }

    /// This event, addressed and signed.
    pub(super) fn correct(&self, label: String, event: Request) -> Result<Outbound> {
        Ok(Outbound::correct(label, self.signed((self.address)(event)?, SignedDuration::ZERO)?))
    }

    /// A first delivery. It is dated a second back, so that a retry has another signature.
    pub(super) fn first_delivery(&self, order: &Order) -> Result<Outbound> {
        let request = self.signed(self.event_for(order)?, SignedDuration::from_secs(-1))?;
        Ok(Outbound::correct(t!("probe-valid"), request))
    }

    pub(super) fn retry(&self, first: &Request) -> Result<Outbound> {
        let retry = signing::as_retry(self.provider, first)?;
        Ok(Outbound::correct(t!("probe-retry"), self.signed(retry, SignedDuration::ZERO)?))
    }

    fn event_for(&self, order: &Order) -> Result<Request> {
        let mut events = [(self.event)()?];
        order.sparing(self.provider, self.edits, None).apply(self.provider, &mut events)?;
        let [event] = events;
        self.signed((self.address)(event)?, SignedDuration::ZERO)
    }

    /// What an eavesdropper can make of a request without the secret.
    pub(super) fn under_other_id(&self, first: &Request) -> Result<Outbound> {
        let mut request = first.clone();
        let places = self.unsigned_ids(first);
        for place in &places {
            let old = Fields::new(first).get(place).map(|found| found.text().into_owned());
            write::set(&mut request, place, signing::new_event_id(old.as_deref()).as_bytes())?;
        }
        let names = Vec::from_iter(places.iter().map(|place| place.name())).join(", ");
        Ok(Outbound::correct(t!("probe-other-id", header = names), request))
    }

    /// The event's id headers that the signature does not cover.
    pub(super) fn unsigned_ids(&self, request: &Request) -> Vec<&Place> {
        let scheme = self.evidence(request).scheme;
        let fields = Fields::new(request);
        let event = &self.provider.event;
        let ids = event.id.iter().chain(event.id_copies.iter()).chain(event.other_ids.iter());
        ids.unique()
            .filter(|place| !place.is_in_body())
            .filter(|place| !scheme.covers(place) && fields.get(place).is_some())
            .collect()
    }

    pub(super) fn signed(&self, request: Request, shift: SignedDuration) -> Result<Request> {
        let time = Timestamp::now().checked_add(shift).ok().with_context(|| t!("send-bad-time"))?;
        self.signed_with(self.keys, request, Some(time))
    }

    pub(super) fn evidence(&self, request: &Request) -> Evidence {
        let url = self.url(request);
        let context = Context { keys: self.keys, url: Some(&url), arrived: None };
        signing::explain(self.provider, request, &context)
    }

    fn url(&self, request: &Request) -> String {
        [self.origin, request.target()].concat()
    }

    /// With no `time`, the request keeps its own.
    fn signed_with(
        &self,
        keys: &Keys,
        request: Request,
        time: Option<Timestamp>,
    ) -> Result<Request> {
        let url = self.url(&request);
        let signer = Signer { keys, url: Some(&url), time };
        Ok(signing::sign(self.provider, request, &signer)?.framed()?)
    }

    fn forged(&self, event: Request, evidence: &Evidence) -> Result<Request> {
        let wrong = signing::key::generate_for(&evidence.scheme)?.secret;
        let keys = Keys { secrets: vec![wrong], params: self.keys.params.clone() };
        // A second kind of signature, which this key cannot renew, must not stay right.
        let spoiled = write::spoil_signatures(self.provider, event, |old| vec![b'0'; old.len()])?;
        self.signed_with(&keys, spoiled, None)
    }

    /// The first change, amounts before other fields, that our own verifier refuses.
    fn tampered(&self, event: &Request) -> Result<(String, Request)> {
        // Where the event is a token's payload, any other change would only break the token.
        let is_token = self.provider.scheme.is_wrapped();
        let in_token = tamper::about_another(self.provider, event).take_while(|_| is_token);
        let mut changed = in_token.chain(tamper::changes(self.provider, event));
        let found =
            changed.find(|(_, one)| self.evidence(one).verdict == SignatureVerdict::Invalid);
        found.with_context(|| t!("skip-body-unsigned", provider = &self.provider.name))
    }
}

/// The timestamp with its label, if it is an entry of the signature's list.
pub(super) fn time_entry(evidence: &Evidence) -> Option<String> {
    match &evidence.scheme.timestamp.as_ref()?.place {
        TimePlace::Entry(label) => Some(format!("{label}{}", evidence.timestamp.as_ref()?.text)),
        TimePlace::At(_) => None,
    }
}

fn in_lower_case(request: &Request) -> Result<Request> {
    let headers = request.headers().map(|header| (header.name.to_ascii_lowercase(), header.value));
    Ok(Request::new(request.method(), request.target(), headers, request.body().clone())?)
}
