//! What can be said when a handler does not accept a correct event.

use bstr::ByteSlice;
use itertools::Itertools;

use super::check::Exchange;
use super::judge::{answered, unanswered};
use crate::model::Reply;
use crate::provider::Provider;
use crate::t;

const EXCERPT_LETTERS: usize = 160;
const EXCERPT_BYTES: usize = 4096;

/// Whether the reply could be about the signature as well as about the event.
pub(super) fn is_ambiguous(exchange: &Exchange) -> bool {
    matches!(exchange.status(), Some(400 | 401 | 403))
}

/// Whether the handler treats two wrong signatures alike, and the correct event otherwise.
/// Replies that differ between the two say nothing, since each may hold an id of its own.
pub(super) fn got_past_signature(correct: &Exchange, forged: &[Exchange; 2]) -> bool {
    let [first, second] = forged;
    let is_steady = first.attempt.has_outcome_of(&second.attempt);
    first.status().is_some_and(|status| status != 429)
        && first.status() == second.status()
        && (correct.status() != first.status()
            || (is_steady && !correct.attempt.has_outcome_of(&first.attempt)))
}

/// `is_past_signature` is what [`got_past_signature`] found, or false.
pub(super) fn explain(provider: &Provider, exchange: &Exchange, is_past_signature: bool) -> String {
    let Ok(reply) = &exchange.attempt.outcome else { return unanswered(provider, exchange) };
    let wanted = provider.delivery.reply.as_deref().filter(|_| !provider.accepts_body(reply));
    if let (200..300, Some(wanted)) = (reply.status, wanted) {
        let (name, wanted) = (&provider.name, visible(wanted.as_bytes()));
        let said =
            t!("refused-body", provider = name, wanted = wanted, text = visible(&reply.body));
        return format!("{} {said}", answered(exchange));
    }
    let likely = match reply.status {
        _ if is_past_signature => "refused-past-signature",
        200..300 if provider.misses_content_type(reply) => "refused-no-content-type",
        200..300 => "refused-reply",
        300..=399 => "refused-redirect",
        401 => "refused-signature",
        403 | 419 => "refused-forbidden",
        404 | 410 => "refused-not-found",
        405 | 501 => "refused-method",
        409 | 413 | 415 | 422 => "refused-content",
        429 => "refused-limited",
        500.. => "refused-crash",
        _ => "refused-unknown",
    };
    let quoted = excerpt(reply).map(|text| t!("seen-reply-text", text = text));
    [answered(exchange), t!(likely, provider = &provider.name)].into_iter().chain(quoted).join(" ")
}

/// The start of a reply, with each space, line end and invisible character spelt out.
fn visible(bytes: &[u8]) -> String {
    let text = bytes[..bytes.len().min(EXCERPT_BYTES)].to_str_lossy();
    let letters = text.chars().take(EXCERPT_LETTERS).map(|letter| match letter {
        ' ' => "␠".to_owned(),
        '"' | '\'' | '\\' => letter.to_string(),
        _ if letter.is_whitespace() && !letter.is_ascii() => letter.escape_unicode().to_string(),
        _ => letter.escape_debug().to_string(),
    });
    letters.collect()
}

/// The start of a reply's words, without the tags of an error page.
fn excerpt(reply: &Reply) -> Option<String> {
    let text = reply.body[..reply.body.len().min(EXCERPT_BYTES)].to_str_lossy();
    let is_page = text.trim_start().starts_with('<');
    let untagged =
        text.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let text = if is_page { untagged.into_iter().join(" ") } else { text.to_string() };
    let words = text.split_whitespace().join(" ");
    (!words.is_empty()).then(|| words.chars().take(EXCERPT_LETTERS).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_seen_is_spelt_out() {
        let reply = "\u{feff}успех\u{200b}\u{a0} \"ok\"\r\n";
        assert_eq!(visible(reply.as_bytes()), r#"\u{feff}успех\u{200b}\u{a0}␠"ok"\r\n"#);
    }
}
