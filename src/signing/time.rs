//! Signed times: reading, writing and judging them.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::rfc2822;
use jiff::tz::Offset;

use crate::model::TimestampVerdict;
use crate::provider::{SignedTime, TimeFormat};

/// As seconds this is in the year 5138, and as milliseconds in 1973.
const MILLISECONDS_FROM: i64 = 100_000_000_000;

/// The format of `text` under a rule that may allow two.
pub(crate) fn format_of(rule: &SignedTime, text: &[u8]) -> TimeFormat {
    if rule.format != TimeFormat::SecondsOrMilliseconds {
        return rule.format;
    }
    match read(TimeFormat::Milliseconds, text) {
        Some(MILLISECONDS_FROM..) => TimeFormat::Milliseconds,
        Some(_) | None => TimeFormat::Seconds,
    }
}

/// Unix milliseconds. `None` if the text is not in this format.
pub fn read(format: TimeFormat, text: &[u8]) -> Option<i64> {
    let text = str::from_utf8(text).ok()?;
    let number = || if text.starts_with('+') { None } else { text.parse::<i64>().ok() };
    match format {
        TimeFormat::Seconds => Some(number()?.saturating_mul(1000)),
        TimeFormat::Milliseconds => number(),
        TimeFormat::SecondsOrMilliseconds => match number()? {
            milliseconds @ MILLISECONDS_FROM.. => Some(milliseconds),
            seconds => Some(seconds.saturating_mul(1000)),
        },
        TimeFormat::Rfc3339 => Some(text.parse::<Timestamp>().ok()?.as_millisecond()),
        // A text that does name its zone is taken at its word.
        TimeFormat::DateTime => read(TimeFormat::Rfc3339, text.as_bytes()).or_else(|| {
            Some(Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok()?.as_millisecond())
        }),
        TimeFormat::HttpDate => Some(rfc2822::parse(text).ok()?.timestamp().as_millisecond()),
    }
}

pub fn write(format: TimeFormat, time: Timestamp) -> String {
    match format {
        TimeFormat::Seconds | TimeFormat::SecondsOrMilliseconds => time.as_second().to_string(),
        TimeFormat::Milliseconds => time.as_millisecond().to_string(),
        TimeFormat::Rfc3339 => format!("{time:.0}"),
        TimeFormat::DateTime => format!("{:.0}", Offset::UTC.to_datetime(time)),
        TimeFormat::HttpDate => time.strftime("%a, %d %b %Y %H:%M:%S GMT").to_string(),
    }
}

/// How long after its signed time a request is fresh. `end` is the second at which its signature
/// expires, if it says so; `None` if that or the time cannot be read.
pub(super) fn allowed_age(rule: &SignedTime, text: &[u8], end: Option<&[u8]>) -> Option<Duration> {
    let Some(end) = end else { return Some(rule.tolerance()) };
    let lifetime_ms = read(TimeFormat::Seconds, end)?.saturating_sub(read(rule.format, text)?);
    let lifetime = Duration::from_millis(u64::try_from(lifetime_ms).ok()?);
    Some(lifetime.saturating_add(rule.stated_tolerance.unwrap_or_default()))
}

/// The verdict, and arrival less the signed time in milliseconds.
pub(super) fn judge(
    rule: &SignedTime,
    text: &[u8],
    end: Option<&[u8]>,
    arrived: Option<Timestamp>,
) -> (TimestampVerdict, Option<i64>) {
    let Some((signed_ms, allowed)) = read(rule.format, text).zip(allowed_age(rule, text, end))
    else {
        return (TimestampVerdict::Malformed, None);
    };
    let Some(arrived) = arrived else { return (TimestampVerdict::Unknown, None) };
    // A handler compares whole seconds with whole seconds, so 300.9 s still counts as 300.
    let in_seconds = format_of(rule, text) != TimeFormat::Milliseconds && !text.contains(&b'.');
    let arrived_ms = if in_seconds { arrived.as_second() * 1000 } else { arrived.as_millisecond() };
    let age_ms = arrived_ms.saturating_sub(signed_ms).max(-i64::MAX);
    let limit = if age_ms < 0 { rule.tolerance() } else { allowed };
    let verdict = match age_ms {
        _ if u128::from(age_ms.unsigned_abs()) <= limit.as_millis() => TimestampVerdict::Fresh,
        0.. => TimestampVerdict::Stale,
        _ => TimestampVerdict::Future,
    };
    (verdict, Some(age_ms))
}

/// An event's own time, in Unix milliseconds, from any of the three formats.
pub(super) fn of_event(text: &[u8]) -> Option<i64> {
    let number = str::from_utf8(text).ok()?.parse::<f64>().ok().filter(|number| number.is_finite());
    match number {
        Some(number) if number < MILLISECONDS_FROM as f64 => Some((number * 1000.0).round() as i64),
        Some(number) => Some(number as i64),
        None => read(TimeFormat::Rfc3339, text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::provider::TimePlace;

    fn verdict(format: TimeFormat, text: &str) -> String {
        let place = TimePlace::Entry(String::new());
        let stated_tolerance = Some(Duration::from_secs(300));
        let rule = SignedTime {
            place,
            format,
            stated_tolerance,
            copy: None,
            quoted: false,
            claim: None,
            lifetime: None,
        };
        judge(&rule, text.as_bytes(), None, Timestamp::from_millisecond(1_000_900).ok())
            .0
            .to_string()
    }

    #[test]
    fn the_edge_is_in_the_timestamps_own_unit() {
        let seconds = ["699", "700", "1300", "1301"].map(|t| verdict(TimeFormat::Seconds, t));
        assert_eq!(seconds, ["stale", "fresh", "fresh", "future"]);
        let finer = ["700899", "700900", "1300900", "1300901"];
        assert_eq!(finer.map(|text| verdict(TimeFormat::Milliseconds, text)), seconds);
    }

    #[test]
    fn absurd_times_get_a_verdict() {
        let texts = ["9223372036854775807", "-9223372036854775808", "0", "1e3", "+1000", "１０"];
        let verdicts = texts.map(|text| verdict(TimeFormat::Seconds, text));
        assert_eq!(verdicts, ["future", "stale", "stale", "malformed", "malformed", "malformed"]);
    }

    #[test]
    fn times_in_words_are_written_and_read_in_utc() {
        let time = Timestamp::constant(1_704_391_525, 0);
        for (format, text) in [
            (TimeFormat::HttpDate, "Thu, 04 Jan 2024 18:05:25 GMT"),
            (TimeFormat::DateTime, "2024-01-04T18:05:25"),
        ] {
            assert_eq!(write(format, time), text);
            assert_eq!(read(format, text.as_bytes()), Some(time.as_millisecond()));
        }
    }

    #[test]
    fn an_event_time_is_read_in_any_format() {
        for text in ["1790000000.5", "1790000000500", "2026-09-21T22:13:20.5+08:00"] {
            assert_eq!(of_event(text.as_bytes()), Some(1_790_000_000_500), "{text}");
        }
    }
}
