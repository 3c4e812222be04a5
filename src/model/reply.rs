use bytes::Bytes;

use crate::body::document::Syntax;

/// An HTTP response: ours to a sender, or a handler's to us.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, Vec<u8>)>,
    pub body: Bytes,
}

impl Reply {
    /// A status alone.
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Bytes::new() }
    }

    pub fn with_body(status: u16, content_type: &str, body: impl Into<Bytes>) -> Self {
        let headers = vec![("Content-Type".to_owned(), content_type.into())];
        Self { status, headers, body: body.into() }
    }

    pub fn text(status: u16, body: impl Into<Bytes>) -> Self {
        Self::with_body(status, "text/plain; charset=utf-8", body)
    }

    /// With the type that the body's start shows. That start must be our own, and no sender's.
    pub fn document(status: u16, body: impl Into<Bytes>) -> Self {
        let body = body.into();
        match Syntax::of(&body) {
            Syntax::Json if body.starts_with(b"{") => {
                Self::with_body(status, "application/json", body)
            }
            Syntax::Xml => Self::with_body(status, "text/xml; charset=utf-8", body),
            Syntax::Json | Syntax::Form | Syntax::Multipart => Self::text(status, body),
        }
    }

    pub fn header(&self, name: &str) -> Option<&[u8]> {
        let found = self.headers.iter().find(|(header, _)| header.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_slice())
    }

    /// The bytes of its headers and body.
    pub fn size(&self) -> u64 {
        let head: usize =
            self.headers.iter().map(|(name, value)| name.len() + value.len() + 2).sum();
        (head + self.body.len()) as u64
    }

    /// The status with its standard reason: `200 OK`.
    pub(crate) fn status_text(&self) -> String {
        let reason =
            http::StatusCode::from_u16(self.status).ok().and_then(|code| code.canonical_reason());
        format!("{} {}", self.status, reason.unwrap_or_default()).trim_end().to_owned()
    }
}
