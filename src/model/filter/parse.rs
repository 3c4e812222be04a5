//! Reading a filter's text: how terms join, and where a mistake is.

use std::iter::Peekable;
use std::ops::Range;

use jiff::Timestamp;

use super::term::{Mistake, read_test};
use super::words::{Kind, Token, tokens};
use super::{Filter, Term, Test};
use crate::t;

pub(super) const MAX_BYTES: usize = 2_000;
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FilterError {
    pub message: String,
    /// The bytes of the filter that are wrong.
    pub span: Range<usize>,
    /// The whole text as it was probably meant.
    pub replacement: Option<String>,
}

impl FilterError {
    /// `meant` is what should stand in `span` of `text`.
    pub(crate) fn new(
        message: String,
        text: &str,
        span: Range<usize>,
        meant: Option<&str>,
    ) -> Self {
        let replacement =
            meant.map(|meant| [&text[..span.start], meant, &text[span.end..]].concat());
        Self { message, span, replacement }
    }
}

impl Filter {
    /// `now` is what `since:10m` counts back from.
    pub fn parse(text: &str, now: Timestamp) -> Result<Self, FilterError> {
        if text.len() > MAX_BYTES {
            let span = text.floor_char_boundary(MAX_BYTES)..text.len();
            return Err(FilterError::new(
                t!("filter-too-long", limit = MAX_BYTES),
                text,
                span,
                None,
            ));
        }
        let mut parser = Parser { text, now, tokens: tokens(text).into_iter().peekable() };
        let filter = parser.alternatives(0)?;
        match parser.tokens.next() {
            Some(close) => Err(parser.error(t!("filter-stray-bracket"), close.span, Some(""))),
            None => Ok(filter),
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    now: Timestamp,
    tokens: Peekable<std::vec::IntoIter<Token<'a>>>,
}

impl Parser<'_> {
    /// Reads up to a closing bracket or the end.
    fn alternatives(&mut self, depth: usize) -> Result<Filter, FilterError> {
        let mut all = vec![self.terms(depth)?];
        while let Some(or) = self.tokens.next_if(|token| token.kind == Kind::Or) {
            all.push(self.terms(depth)?);
            // An empty side would match everything.
            if all.iter().any(|side| side.terms.is_empty()) {
                return Err(self.error(t!("filter-lone-or"), or.span, None));
            }
        }
        Ok(match <[Filter; 1]>::try_from(all) {
            Ok([only]) => only,
            Err(all) => Filter::default().and(Test::Any(all)),
        })
    }

    fn terms(&mut self, depth: usize) -> Result<Filter, FilterError> {
        let mut terms = Vec::new();
        while let Some(token) =
            self.tokens.next_if(|token| !matches!(token.kind, Kind::Or | Kind::Close))
        {
            let negated = token.negated;
            match token.kind {
                Kind::Open if negated => {
                    let test = Test::Any(vec![self.brackets(&token, depth + 1)?]);
                    terms.push(Term { negated, test });
                }
                Kind::Open => terms.extend(self.brackets(&token, depth + 1)?.terms),
                _ => terms.push(Term { negated, test: self.word(&token)? }),
            }
        }
        Ok(Filter { terms })
    }

    fn brackets(&mut self, open: &Token, depth: usize) -> Result<Filter, FilterError> {
        if depth > MAX_DEPTH {
            let message = t!("filter-too-deep", limit = MAX_DEPTH);
            return Err(self.error(message, open.span.clone(), None));
        }
        let inside = self.alternatives(depth)?;
        let Some(close) = self.tokens.next() else {
            let closed = format!("{})", self.text.trim_end());
            let error = self.error(t!("filter-open-bracket"), open.span.clone(), None);
            return Err(FilterError { replacement: Some(closed), ..error });
        };
        if inside.terms.is_empty() {
            return Err(self.error(
                t!("filter-empty-brackets"),
                open.span.start..close.span.end,
                None,
            ));
        }
        Ok(inside)
    }

    fn word(&self, token: &Token) -> Result<Test, FilterError> {
        let read = match token.kind {
            Kind::OpenQuote => Err(Mistake {
                message: t!("filter-open-quote"),
                meant: Some(format!("{}\"", token.text)),
            }),
            _ => read_test(token.text, self.now),
        };
        read.map_err(|Mistake { message, meant }| FilterError {
            span: token.whole_span(),
            ..self.error(message, token.span.clone(), meant.as_deref())
        })
    }

    fn error(&self, message: String, span: Range<usize>, meant: Option<&str>) -> FilterError {
        FilterError::new(message, self.text, span, meant)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::filter::Is;

    fn parse(text: &str) -> Result<Filter, FilterError> {
        Filter::parse(text, Timestamp::from_second(1_000_000_000).unwrap())
    }

    #[test]
    fn reads_each_kind_of_term() {
        let terms = parse(r#" -IS:Valid endpoint:"My shop" status:5xx since:10m data.n=1 "is:x y" http://a?b=c YQ== <a>1</a> a->b f(x) :) "#).unwrap().terms;
        assert!(terms[0].negated && matches!(terms[0].test, Test::Is(Is::Valid)));
        assert!(matches!(&terms[1].test, Test::Endpoint(name) if name == "My shop"));
        assert!(matches!(&terms[2].test, Test::Status(range) if *range == (500..=599)));
        assert!(matches!(terms[3].test, Test::Since(time) if time.as_second() == 999_999_400));
        assert!(matches!(terms[4].test, Test::Field(..)));
        assert!(
            terms.len() == 12 && terms[5..].iter().all(|term| matches!(term.test, Test::Text(_)))
        );
    }

    #[test]
    fn a_mistake_is_pointed_at_and_mended() {
        for (wrong, part, meant) in [
            ("-is:vaild", "-is:vaild", Some("-is:valid")),
            ("(tpye:a)", "tpye:a", Some("(type:a)")),
            ("a..b=1", "a..b=1", Some("a.b=1")),
            ("\"open end", "\"open end", Some("\"open end\"")),
            ("(a OR b", "(", Some("(a OR b)")),
            ("(a))", ")", Some("(a)")),
            ("amount>19,99", "amount>19,99", Some("amount>19.99")),
            ("amount>1,000", "amount>1,000", None),
            ("data.n>=x", "data.n>=x", None),
            ("status:abc", "status:abc", None),
            ("since:10", "since:10", None),
            ("id:", "id:", None),
            ("header:", "header:", None),
            ("a OR", "OR", None),
            ("(OR a)", "OR", None),
            ("-( )", "( )", None),
        ] {
            let text = format!("заказ {wrong}");
            let error = parse(&text).unwrap_err();
            assert_eq!(&text[error.span], part);
            assert_eq!(error.replacement, meant.map(|meant| format!("заказ {meant}")));
        }
    }

    #[test]
    fn brackets_nest_up_to_a_limit() {
        let nested = |depth| format!("{}a{}", "-(".repeat(depth), ")".repeat(depth));
        assert!(parse(&nested(MAX_DEPTH)).is_ok());
        assert_eq!(parse(&nested(600)).unwrap_err().span, 33..34);
    }
}
