//! Strings that .NET's parsers take for dates, and so print in another way.

use jiff::civil::DateTime;
use jiff::tz::Offset;
use lazy_regex::regex_captures;

use super::Dates;

/// The new text of a JSON string, with its quotes. `None` if it stays as it is.
pub(super) fn rewritten(written: &str, dates: Dates) -> Option<String> {
    if dates == Dates::Written {
        return None;
    }
    let (_, clock, fraction, zone) = regex_captures!(
        r#"(?-u)^"(\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\d)(\.\d{1,7})?(Z|[+-]\d\d:\d\d)?"$"#,
        written
    )?;
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    let (clock, zone) = match (dates, zone) {
        (Dates::DotNetOffset, "Z") => (clock.parse::<DateTime>().ok()?, "+00:00".to_owned()),
        (Dates::DotNetLocal(minutes), _) if zone.len() > 1 => {
            let local = Offset::from_seconds(i32::from(minutes) * 60).ok()?;
            let sign = if minutes < 0 { '-' } else { '+' };
            let (hours, minutes) = (minutes.abs() / 60, minutes.abs() % 60);
            let instant = [clock, zone].concat().parse().ok()?;
            (local.to_datetime(instant), format!("{sign}{hours:02}:{minutes:02}"))
        }
        _ => (clock.parse().ok()?, zone.to_owned()),
    };
    Some(format!("\"{clock}{fraction}{zone}\""))
}
