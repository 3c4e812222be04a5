//! What a diagnosis reports.

use bytes::Bytes;
use serde::Serialize;
use strum::{Display, VariantArray};

use crate::model::Secret;
use crate::t;

/// The kinds of cause. Their names are the command line's contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    BodyReserialized,
    BodyLineEndings,
    BodyTrailingNewline,
    BodyCharset,
    BodyEmpty,
    BodyNotRaw,
    BodyBase64,
    FormReencoded,
    FieldsChanged,
    QueryMerged,
    OwnQuery,
    SecretWhitespace,
    SecretQuoted,
    SecretPrefix,
    SecretDecoding,
    SecretOther,
    SecretUnset,
    SecretCut,
    TimestampOmitted,
    TimestampUnit,
    TimestampCurrent,
    Algorithm,
    DigestEncoding,
    OtherScheme,
    UrlMismatch,
    Comparison,
    // The rest are never proved.
    NoMatch,
    NoDigest,
    SecretWrongKind,
    SignatureTruncated,
    SameDigest,
    TextChanged,
    KeyMismatch,
    BodyLost,
    HostRewritten,
    SignatureOther,
    TimestampChanged,
    TimestampOffset,
    TimestampClock,
    TimestampLate,
    TimestampUnreadable,
}

/// Whose digest a cause explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    /// The signature that came with the request.
    Request,
    /// The digest that the user's own code computed.
    Computed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub code: Code,
    pub side: Side,
    /// A variation reproduced the digest. Otherwise this is a hint.
    pub proved: bool,
    /// One sentence on what happened.
    pub what: String,
    pub difference: Option<Difference>,
    pub quick_fix: Option<QuickFix>,
    /// The scheme signs the body in a form of its own, so advice to hash raw bytes would be wrong.
    pub(super) is_canonical: bool,
    /// The message that says what to do, where the code's own does not fit.
    pub(super) advice: Option<&'static str>,
}

/// The same thing as the scheme has it, and as it was when the digest matched. No secret shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub expected: Bytes,
    pub matched: Bytes,
}

/// A change to the endpoint that makes the request verify.
#[derive(Clone, Debug, PartialEq)]
pub enum QuickFix {
    /// Save `right`: in place of `wrong` where that is a bad copy of it, and else beside the others.
    Secret {
        right: Secret,
        wrong: Option<Secret>,
    },
    Provider {
        id: String,
        name: String,
    },
    PublicUrl(String),
}

impl Cause {
    pub(super) fn hint(code: Code, side: Side, what: String) -> Self {
        Self {
            code,
            side,
            proved: false,
            what,
            difference: None,
            quick_fix: None,
            is_canonical: false,
            advice: None,
        }
    }

    pub(super) fn proved(code: Code, side: Side, what: String) -> Self {
        Self { proved: true, ..Self::hint(code, side, what) }
    }

    /// Adds a sentence of evidence.
    pub(super) fn add(&mut self, sentence: Option<String>) {
        self.what.extend(sentence.map(|sentence| format!(" {sentence}")));
    }

    /// The cause in a few words.
    pub(crate) fn title(&self) -> String {
        t!(&self.message_id(), side = self.side.to_string())
    }

    /// One sentence on what to do.
    pub(crate) fn fix(&self) -> String {
        let usual = match self.code {
            Code::NoMatch => "advice-no-match".into(),
            _ if self.is_canonical => "advice-canonical".into(),
            code => format!("cause-{code}-fix"),
        };
        t!(self.advice.unwrap_or(&usual), side = self.side.to_string())
    }

    fn message_id(&self) -> String {
        if self.is_canonical { "cause-canonical".into() } else { format!("cause-{}", self.code) }
    }

    pub fn message(&self) -> String {
        format!("{} {}", self.what, self.fix())
    }
}

impl Serialize for Cause {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let fields = serde_json::json!({
            "code": self.code,
            "proved": self.proved,
            "message": self.message(),
            "title": self.title(),
            "side": self.side,
        });
        fields.serialize(out)
    }
}
