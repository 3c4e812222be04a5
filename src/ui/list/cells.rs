//! What each column says of a capture. Only problems have colour.

use itertools::Itertools;

use super::piece::Piece;
use super::sight::Sight;
use super::table::{Column, Table};
use crate::body::view::one_line;
use crate::engine::{Config, age_text};
use crate::model::{
    Delivery, LatestAttempt, Marks, Refusal, SignatureVerdict, Summary, TimestampVerdict,
};
use crate::ui::theme::{Tone, font, icon};
use crate::ui::verdict::{self, Look};
use crate::{t, text};

pub struct Cells<'a> {
    pub row: &'a Summary,
    pub sight: &'a Sight,
    pub config: &'a Config,
    pub table: &'a Table,
    /// Whether the Event column has room for the provider's name.
    pub names_provider: bool,
}

impl Cells<'_> {
    pub fn pieces(&self, column: &Column) -> Vec<Piece> {
        let row = self.row;
        let (font, tone) = match column {
            Column::Event => return self.event(),
            Column::Checks => return checks(row),
            Column::App => return app(row),
            Column::Provider | Column::Endpoint => (font::body(), Tone::Plain),
            Column::Reply if row.reply_status >= Some(300) => (font::mono(), Tone::Bad),
            Column::Time | Column::Number | Column::Size | Column::Reply => {
                (font::mono(), Tone::Quiet)
            }
            Column::Order
            | Column::Amount
            | Column::Path
            | Column::EventId
            | Column::Object
            | Column::Field(_) => (font::mono(), Tone::Plain),
        };
        Vec::from_iter(self.text(column).map(|text| Piece::new(text, font, tone)))
    }

    /// For the columns that hold one value.
    fn text(&self, column: &Column) -> Option<String> {
        let row = self.row;
        match column {
            Column::Time => Some(verdict::clock(row.received_at)),
            Column::Order => row.order.as_deref().map(short),
            Column::Amount => row.money().as_deref().map(short),
            Column::Number => Some(format!("#{}", row.id)),
            Column::Provider => self.provider().map(short),
            Column::Endpoint => Some(short(&row.endpoint)),
            Column::Path => Some(short(row.path.split('?').next()?)),
            Column::EventId => row.event_id.as_deref().map(short),
            Column::Object => row.object_id.as_deref().map(short),
            Column::Size => Some(text::size(row.body_bytes)),
            Column::Reply => row.reply_status.map(|status| status.to_string()),
            Column::Field(field) => self.sight.value(row.id, field).map(short),
            Column::Event | Column::Checks | Column::App => None,
        }
    }

    fn provider(&self) -> Option<&str> {
        let id = self.row.provider.as_deref()?;
        Some(self.config.catalogue.get(id).map_or(id, |provider| provider.short_name()))
    }

    fn event(&self) -> Vec<Piece> {
        let provider = self.provider().filter(|_| self.names_provider);
        let provider = provider.map(|name| Piece::new(name, font::body(), Tone::Quiet));
        let tone = if self.row.event_type.is_some() { Tone::Plain } else { Tone::Quiet };
        let name = Piece::new(verdict::event_name(self.row), font::body(), tone);
        let flags = flags(self.row).map(|(look, _)| look);
        let flags = flags.filter(|look| look.icon != icon::PLUG || !self.table.shows(&Column::App));
        let flags = flags.map(|look| match look.icon {
            "" => Piece::of(&Look { tone: Tone::Quiet, ..look }),
            _ => Piece::of(&Look { word: String::new(), ..look }),
        });
        provider.into_iter().chain([name]).chain(flags).collect()
    }

    /// What a cell has no room to say.
    pub fn remark(&self, column: &Column) -> Option<String> {
        match column {
            Column::Time => Some(verdict::local(self.row.received_at, "%F %T")),
            Column::App => self.row.latest_attempt.map(|latest| {
                let time = verdict::clock(latest.sent_at);
                let is_delivered = self.row.state.delivery() == Some(Delivery::Delivered);
                match (latest.to_own_app, latest.delivered) {
                    (true, true) => t!("list-app-accepted", time = time),
                    (true, false) if is_delivered => t!("list-app-by-copy", time = time),
                    (true, false) => t!("list-app-failed", time = time),
                    (false, _) => t!("list-app-elsewhere", time = time),
                }
            }),
            _ => None,
        }
    }

    /// All that the row shows, for a screen reader.
    pub fn spoken(&self) -> String {
        let row = self.row;
        let looks = [
            verdict::signature(row),
            verdict::timestamp(row),
            verdict::duplicate(row),
            blocked(row),
        ];
        let looks = looks.into_iter().flatten().chain(flags(row).map(|(look, _)| look));
        let name = format!("#{} {}", row.id, verdict::event_name(row));
        let values = self.table.columns.iter().filter_map(|shown| match &shown.column {
            Column::App => Some(super::piece::words(&app(row))).filter(|words| !words.is_empty()),
            column => self.text(column),
        });
        let start = [name].into_iter().chain(self.provider().map(str::to_owned));
        start.chain(looks.map(|look| look.word)).chain(values).join(", ")
    }
}

/// A sender's text, safe to show in one line.
pub fn short(text: &str) -> String {
    one_line(text.as_bytes(), 120)
}

/// What is wrong with a capture's signature, its time and its place among its event's deliveries.
pub fn problems(row: &Summary) -> impl Iterator<Item = Look> + use<> {
    let signature = verdict::signature(row).map(|look| match row.state.signature {
        SignatureVerdict::Invalid if row.is_whole() => {
            Look { word: t!("list-bad-signature"), ..look }
        }
        _ => look,
    });
    let time = verdict::timestamp(row).map(|look| match row.state.timestamp {
        TimestampVerdict::Stale => Look { word: t!("list-stale", age = age_text(row)), ..look },
        _ => look,
    });
    let time = time.map(|look| Look { icon: icon::CLOCK, ..look });
    [signature, time, verdict::repeat(row), blocked(row)]
        .into_iter()
        .flatten()
        .filter(|look| look.loud)
}

fn checks(row: &Summary) -> Vec<Piece> {
    let mut pieces = problems(row).map(|look| Piece::of(&look)).collect_vec();
    let is_unchecked = row.state.signature == SignatureVerdict::Unchecked;
    // Beside a problem a valid signature goes without saying, but an unchecked one does not.
    let calm =
        verdict::signature(row).filter(|look| !look.loud && (pieces.is_empty() || is_unchecked));
    pieces.extend(calm.as_ref().map(Piece::of));
    if row.repeat_of().is_none() {
        let first =
            verdict::duplicate(row).map(|look| Piece::new(look.word, font::small(), Tone::Quiet));
        pieces.extend(first.map(Piece::optional));
    }
    pieces
}

pub fn not_delivered() -> Look {
    Look::loud(Tone::Bad, icon::PLUG, t!("flag-undelivered"))
}

/// The latest forward or resend. With none, where the event stands with the app.
fn app(row: &Summary) -> Vec<Piece> {
    let calm = |word| vec![Piece::new(word, font::body(), Tone::Quiet)];
    match (row.state.delivery(), row.latest_attempt) {
        (Some(Delivery::Forwarding), _) => calm(t!("list-sending")),
        (delivery, Some(latest)) => attempt(latest, delivery),
        (Some(Delivery::Delivered), None) => calm(t!("list-delivered")),
        (Some(Delivery::Dismissed), None) => calm(t!("list-dismissed")),
        (Some(Delivery::Failed | Delivery::Missed | Delivery::Held), None) => {
            vec![Piece::of(&Look { icon: "", ..not_delivered() })]
        }
        (None, None) => Vec::new(),
    }
}

fn attempt(latest: LatestAttempt, delivery: Option<Delivery>) -> Vec<Piece> {
    let tone = match delivery {
        _ if latest.delivered => Tone::Quiet,
        // The app has the event from another attempt, so less is at stake.
        Some(Delivery::Delivered) => Tone::Warning,
        Some(_) | None => Tone::Bad,
    };
    let result = match latest.status {
        Some(status) => vec![
            Piece::new(status.to_string(), font::mono(), tone),
            Piece::new(text::duration(latest.elapsed), font::body(), Tone::Quiet).optional(),
        ],
        None => vec![Piece::of(&Look::loud(tone, "", t!("list-no-reply")))],
    };
    let mark = match (delivery.is_some_and(Delivery::is_owed), latest.delivered) {
        // A success somewhere else must not pass for the app's.
        (true, true) => Some(Piece::of(&not_delivered())),
        (true, false) => Some(Piece::new(icon::PLUG, font::small(), Tone::Bad)),
        (false, _) => {
            (!latest.to_own_app).then(|| Piece::new(icon::SEND, font::small(), Tone::Quiet))
        }
    };
    result.into_iter().chain(mark).collect()
}

/// What else is worth knowing of a capture at a glance, each with the message that explains it.
pub fn flags(row: &Summary) -> impl Iterator<Item = (Look, &'static str)> {
    let marked = |mark| row.state.marks.contains(mark);
    let is = |delivery| row.state.delivery() == Some(delivery);
    let all = [
        (marked(Marks::LIVE), Tone::Warning, "", "flag-live", "flag-live-about"),
        (
            marked(Marks::ID_MISMATCH),
            Tone::Warning,
            icon::WARNING,
            "flag-id-mismatch",
            "flag-id-mismatch-about",
        ),
        (
            marked(Marks::OUT_OF_ORDER),
            Tone::Warning,
            icon::SHUFFLE,
            "flag-out-of-order",
            "flag-out-of-order-about",
        ),
        (is(Delivery::Failed), Tone::Warning, icon::PLUG, "flag-undelivered", "flag-failed-about"),
        (is(Delivery::Missed), Tone::Warning, icon::PLUG, "flag-undelivered", "flag-missed-about"),
        (is(Delivery::Held), Tone::Warning, icon::PLUG, "flag-undelivered", "flag-held-about"),
        (marked(Marks::PINNED), Tone::Link, icon::PIN, "flag-pinned", "flag-pinned-about"),
        (row.note.is_some(), Tone::Quiet, icon::NOTE, "detail-note", "detail-note"),
    ];
    all.into_iter().filter(|(holds, ..)| *holds).map(|(_, tone, icon, word, meaning)| {
        (Look { tone, icon, word: t!(word), loud: tone == Tone::Warning }, meaning)
    })
}

/// Why forwarding refused a whole request, in a word or two.
fn blocked(row: &Summary) -> Option<Look> {
    let reason = match row.refusal.as_ref()? {
        Refusal::Method { .. } => t!("flag-blocked-method"),
        Refusal::FromBrowser => t!("flag-blocked-browser"),
        Refusal::Unsigned => t!("flag-blocked-unsigned"),
        Refusal::DotPath => t!("flag-blocked-path"),
        Refusal::BodyTooLarge { .. }
        | Refusal::HeadTooLarge
        | Refusal::Malformed { .. }
        | Refusal::TlsOnPlainPort
        | Refusal::TlsFailed { .. }
        | Refusal::Stalled
        | Refusal::CutShort
        | Refusal::Busy => return None,
    };
    Some(Look::loud(Tone::Bad, icon::ERROR, reason))
}
