//! The tools' inputs, named as the command line's options. Doc comments here are what an agent reads.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::audit::Check;
use crate::body::edit::FieldEdit;
use crate::engine::NewEvent;
use crate::engine::agent::{self, Page, Part, Start, ToAudit, ToVerify};
use crate::model::{AttemptId, CaptureId, parse_duration};

const TO: &str = "A loopback URL, or a saved target's name. Default: the endpoint's own app, else where the user last sent its captures.";
const FILTER: &str = "Terms that must all hold: is:failed, is:undelivered, is:valid, is:invalid, is:duplicate, \
    provider:ID, endpoint:NAME, type:invoice.*, id:EVENT, order:ID, status:5xx, since:10m, amount>100, \
    data.status=paid, header:NAME=VALUE, or any text. `-` negates; OR and brackets group.";
const PROVIDER: &str = "An id from list_providers. Default: the endpoint's.";
const ENDPOINT: &str = "The saved endpoint whose provider and secret are used.";
const SET: &str = "Body fields to change, each PATH=TEXT or PATH:=JSON.";
const ADD: &str = "Like `set`, but makes a field that is not there. It applies first.";
const UNSET: &str = "Paths of body fields to remove.";
const TYPE: &str = "The event type of `body`, where the provider has it in a header.";
const COMPUTED: &str = "The digest that the app's own code computed, in hex or base64. `causes` then says what the code did differently, if that can be proved.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Providers {
    /// Only this provider, with its details.
    pub provider: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct List {
    #[schemars(description = FILTER)]
    pub filter: Option<String>,
    /// Default 20; no more than 100 are given.
    pub limit: Option<usize>,
    /// The `next_cursor` of the page before.
    pub cursor: Option<i64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Show {
    /// The capture's id.
    pub id: i64,
    /// The text that `offset` and `length` apply to. Default: body. Of the others, the start is given.
    part: Option<Part>,
    /// An attempt's number: they apply to its reply instead.
    attempt: Option<i64>,
    /// Where to start: a `next_offset`.
    offset: Option<usize>,
    /// In bytes. Default 8192; no more than 65536 are given.
    length: Option<usize>,
    #[schemars(description = COMPUTED)]
    pub computed: Option<String>,
}

impl Show {
    pub fn page(&self) -> Page {
        Page {
            part: self.part.unwrap_or_default(),
            attempt: self.attempt.map(AttemptId),
            offset: self.offset.unwrap_or(0),
            length: self.length.unwrap_or(8 << 10),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    #[schemars(description = FILTER)]
    pub filter: Option<String>,
    /// Also take what is stored after this id; 0 for everything. Default: only what is yet to come.
    pub after: Option<i64>,
    /// Seconds, or a length such as "2m". Default 30 seconds; it waits no more than 300.
    timeout: Option<Length>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected seconds, or a length such as \"2m\"")]
#[schemars(inline)]
enum Length {
    Seconds(f64),
    Text(String),
}

impl Wait {
    pub fn timeout(&self) -> Result<Duration> {
        let length = match &self.timeout {
            None => Some(Duration::from_secs(30)),
            Some(Length::Seconds(seconds)) => Duration::try_from_secs_f64(*seconds).ok(),
            Some(Length::Text(text)) => parse_duration(text).ok(),
        };
        length.context("Write `timeout` in seconds, or as 30s or 2m.")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    /// The request as raw HTTP, a cURL command, HAR or JSON Lines. Up to 20 requests.
    request: String,
    /// An id from list_providers. Default: the endpoint's, else detected.
    provider: Option<String>,
    #[schemars(description = ENDPOINT)]
    endpoint: Option<String>,
    /// The URL that it was sent to, for schemes that sign it.
    url: Option<String>,
    /// When it arrived, in Unix seconds. Default: the text's own time, else now.
    at: Option<i64>,
    #[schemars(description = COMPUTED)]
    computed: Option<String>,
}

impl Verify {
    pub fn read(self) -> Result<ToVerify> {
        let Self { request, provider, endpoint, url, at, computed } = self;
        let at =
            at.map(Timestamp::from_second).transpose().context("Write `at` in Unix seconds")?;
        Ok(ToVerify { text: request, provider, endpoint, url, at, computed })
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Edits {
    #[schemars(description = SET)]
    set: Vec<String>,
    #[schemars(description = ADD)]
    add: Vec<String>,
    #[schemars(description = UNSET)]
    unset: Vec<String>,
}

impl Edits {
    fn read(&self) -> Result<Vec<FieldEdit>> {
        let added = self.add.iter().map(|text| FieldEdit::adding(text));
        let set = self.set.iter().map(|text| text.parse());
        added.chain(set).chain(self.unset.iter().map(|path| FieldEdit::unsetting(path))).collect()
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Send {
    #[schemars(description = TO)]
    to: Option<String>,
    #[schemars(description = PROVIDER)]
    provider: Option<String>,
    #[schemars(description = ENDPOINT)]
    endpoint: Option<String>,
    /// The event type of a sample, which gets fresh ids and times. Default: the provider's first.
    sample: Option<String>,
    /// The exact text of a body, in place of a sample.
    body: Option<String>,
    #[serde(rename = "type")]
    #[schemars(description = TYPE)]
    kind: Option<String>,
    #[serde(flatten)]
    edits: Edits,
}

impl Send {
    pub fn read(self) -> Result<Start> {
        let Self { to, provider, endpoint, sample, body, kind, edits } = self;
        ensure!(sample.is_none() || body.is_none(), "Give `sample` or `body`, not both.");
        ensure!(
            kind.is_none() || body.is_some(),
            "`type` goes with `body`. Name a sample in `sample`."
        );
        let event = body.map_or(NewEvent::Sample(sample), |body| NewEvent::Body(body.into()));
        Ok(Start {
            to: to.unwrap_or_default(),
            provider,
            endpoint,
            event,
            kind,
            edits: edits.read()?,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    /// The capture's id.
    id: i64,
    #[schemars(description = TO)]
    to: Option<String>,
    /// The exact text of a body to send in place of the capture's.
    body: Option<String>,
    #[serde(flatten)]
    edits: Edits,
    /// Give the event a new id, so that the app does not take it for a repeat.
    #[serde(default)]
    new_id: bool,
    /// Send the signature and timestamp as they were captured. Then it need not have verified.
    #[serde(default)]
    keep_signature: bool,
}

impl Replay {
    pub fn read(self) -> Result<agent::Replay> {
        Ok(agent::Replay {
            id: CaptureId(self.id),
            to: self.to.unwrap_or_default(),
            body: self.body.map(Into::into),
            edits: self.edits.read()?,
            new_id: self.new_id,
            keep_signature: self.keep_signature,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Audit {
    #[schemars(description = TO)]
    to: Option<String>,
    #[schemars(description = PROVIDER)]
    provider: Option<String>,
    #[schemars(description = ENDPOINT)]
    endpoint: Option<String>,
    /// Start from the sample of this event type. Default: the provider's first.
    sample: Option<String>,
    /// Start from this body.
    body: Option<String>,
    #[serde(rename = "type")]
    #[schemars(description = TYPE)]
    kind: Option<String>,
    /// Start from the verified test-mode capture with this id.
    capture: Option<i64>,
    /// A name from list_providers, or a .toml file in the working folder, in place of the checks.
    scenario: Option<String>,
    /// The app's own order id, for the scenario's events.
    order: Option<String>,
    #[serde(flatten)]
    edits: Edits,
    /// Run only these checks, named as in the results.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    check: Vec<Check>,
    /// Leave these checks out.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    skip: Vec<Check>,
}

impl Audit {
    pub fn read(self) -> Result<ToAudit> {
        let Self { to, provider, endpoint, sample, body, kind, edits, .. } = self;
        let Self { capture, scenario, order, check: checks, skip: skipped, .. } = self;
        let starts = [sample.is_some(), body.is_some(), capture.is_some(), scenario.is_some()];
        ensure!(
            starts.into_iter().filter(|&given| given).count() <= 1,
            "Give only one of `sample`, `body`, `capture` and `scenario`."
        );
        ensure!(order.is_none() || scenario.is_some(), "`order` goes with `scenario`.");
        ensure!(
            scenario.is_none() || (checks.is_empty() && skipped.is_empty()),
            "A scenario has no checks to choose from."
        );
        ensure!(
            capture.is_none() || (provider.is_none() && endpoint.is_none()),
            "A capture has its own provider and endpoint."
        );
        let start = Send { to, provider, endpoint, sample, body, kind, edits }.read()?;
        Ok(ToAudit { start, capture: capture.map(CaptureId), scenario, order, checks, skipped })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tests {
    /// Scenario files, or folders of them, in the server's working folder.
    #[schemars(length(min = 1))]
    pub paths: Vec<PathBuf>,
    #[schemars(description = TO)]
    pub to: Option<String>,
    #[schemars(description = ENDPOINT)]
    pub endpoint: Option<String>,
    /// Values for the files' variables, in place of their defaults.
    #[serde(default)]
    pub vars: BTreeMap<String, String>,
}
