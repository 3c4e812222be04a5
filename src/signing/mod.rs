//! Verifying and signing, from one reading of a provider. No I/O, and the clock is passed in.
//!
//! [`judge`], [`explain`] and [`sign`] do whole jobs. The public modules are their steps, for
//! those who vary one at a time: [`key`], then [`text`], then [`digest`], against [`extract`].

mod canonical;
mod cipher;
pub(crate) mod digest;
pub(crate) mod envelope;
mod error;
mod event;
mod evidence;
pub mod extract;
mod filter;
mod handshake;
pub(crate) mod hash;
mod identity;
mod judge;
pub mod key;
mod pair;
mod public;
mod sample;
mod self_test;
mod sign;
pub mod text;
pub mod time;
mod url;
mod verify;
pub mod write;

use jiff::Timestamp;

pub use cipher::{decrypt, edit_decrypted, opened};
pub use error::{ChainFault, Claim, ClaimOf, SignatureError};
pub use event::{
    as_new_event, as_retry, has_id_of_its_own, new_event_id, set_event_id, set_event_type,
};
pub use evidence::{Coverage, Evidence, Mark, coverage, explain};
pub use handshake::{Asked, delivered_secret, handshake, is_accepted, success_reply};
pub use judge::{judge, read_event};
pub use key::{NewKeys, check_keys, generate_keys};
pub use sample::{new_request, sample};
pub use self_test::{made_up_keys, refuses_samples, self_test, signed_samples};
pub use sign::{sign, sign_with_time_text};
pub use url::{public_url, registered_url};

use crate::model::Keys;

/// What a verdict needs beside the request.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub keys: &'a Keys,
    /// The URL that the sender used, with its query.
    pub url: Option<&'a str>,
    /// `None` for an import that does not say.
    pub arrived: Option<Timestamp>,
}

/// What a signature needs beside the request.
#[derive(Clone, Copy, Debug)]
pub struct Signer<'a> {
    pub keys: &'a Keys,
    /// The URL that the request will go to, with its query.
    pub url: Option<&'a str>,
    /// `None` keeps the request's own.
    pub time: Option<Timestamp>,
}
