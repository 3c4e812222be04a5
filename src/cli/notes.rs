//! How `verify` and `show` print the engine's explanation, with the options that act on it.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use tokio_util::sync::CancellationToken;

use super::output::{QUIET, WARNING, paint, safe};
use super::record::Record;
use crate::body::view::one_line;
use crate::diagnosis::{Cause, Difference, Effort, QuickFix};
use crate::engine::{Explanation, Inspection, Remark, Verdicts};

/// After this many fruitless searches in one file, the rest get a quick one.
const FULL_SEARCHES: usize = 50;
/// How much of a signed text is shown before and after its first difference.
const BEFORE_BYTES: usize = 24;
const SHOWN_LETTERS: usize = 72;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Diagnose {
    /// The digest that your own code computed, in hex or base64: finds what it did differently
    #[arg(long, value_name = "DIGEST", allow_hyphen_values = true)]
    computed: Option<String>,
    #[arg(skip)]
    fruitless: usize,
}

impl Diagnose {
    pub fn notes(&mut self, inspection: &Inspection) -> Notes {
        let never = CancellationToken::new();
        let effort = if self.fruitless < FULL_SEARCHES { Effort::Full } else { Effort::Quick };
        let mut causes = inspection.causes(effort, &never);
        if let Some(digest) = &self.computed {
            causes.extend(inspection.digest_causes(digest, effort, &never));
        }
        self.fruitless += usize::from(causes.iter().any(|cause| !cause.proved));
        causes.extend(inspection.time_cause());
        let Explanation { verdicts, remarks, .. } = inspection.explain();
        Notes { verdicts, remarks: remarks.iter().map(with_advice).collect(), causes }
    }
}

fn with_advice(remark: &Remark) -> String {
    match remark {
        Remark::NoProvider { .. } => format!("{remark} Name one with --provider."),
        Remark::Choices(offers) => {
            let options = Vec::from_iter(offers.iter().map(|one| format!("--provider {}", one.id)));
            format!("{remark}. Try {}", options.join(" or "))
        }
        Remark::NoSecret => format!("{remark} Give --secret-env, --secret-file or --endpoint."),
        Remark::DeliversSecret => {
            format!(
                "{remark} `show` keeps it with --keep-secret, and prints it with --head or --body."
            )
        }
        Remark::OtherProvider(offer) => format!("{remark}. Try --provider {}", offer.id),
        Remark::Delivery(delivery) if delivery.is_owed() => {
            format!("{remark} `hookloupe catch-up` sends it.")
        }
        Remark::Obstacle(_)
        | Remark::PartlySigned(_)
        | Remark::ValidEarlier
        | Remark::Inexact
        | Remark::Delivery(_)
        | Remark::Doubtful
        | Remark::NextStep { .. } => remark.to_string(),
    }
}

pub struct Notes {
    verdicts: Option<Verdicts>,
    pub remarks: Vec<String>,
    causes: Vec<Cause>,
}

impl Notes {
    pub fn add_to(&self, record: &mut Record) -> Result<()> {
        record.more.insert("causes".into(), serde_json::to_value(&self.causes)?);
        record.more.insert("remarks".into(), self.remarks.clone().into());
        Ok(())
    }

    /// A line for each of the window's three cards.
    pub fn print_verdicts(&self, out: &mut impl Write) -> Result<()> {
        let Some(Verdicts { signature, timestamp, duplicate }) = &self.verdicts else {
            return Ok(());
        };
        for statement in [signature, timestamp, duplicate] {
            writeln!(out, "  {}: {}", safe(&statement.heading), paint(QUIET, &statement.reason))?;
        }
        Ok(())
    }

    pub fn print(&self, out: &mut impl Write) -> Result<()> {
        self.remarks.iter().try_for_each(|remark| writeln!(out, "  {}", safe(remark)))?;
        for cause in &self.causes {
            let kind =
                format!("({}, {})", cause.code, if cause.proved { "proved" } else { "a hint" });
            writeln!(out, "  {} {}", paint(WARNING, &cause.title()), paint(QUIET, &kind))?;
            writeln!(out, "    {}\n    {}", safe(&cause.what), safe(&cause.fix()))?;
            for (name, text) in cause.difference.iter().flat_map(excerpts) {
                writeln!(out, "    {} {}", paint(QUIET, name), safe(&text))?;
            }
            match &cause.quick_fix {
                Some(QuickFix::Provider { id, .. }) => {
                    writeln!(out, "    Try --provider {}", safe(id))?
                }
                Some(QuickFix::PublicUrl(url)) => {
                    writeln!(out, "    Try --url {}", safe(&shlex::try_quote(url)?))?;
                }
                Some(QuickFix::Secret { .. }) | None => {}
            }
        }
        Ok(())
    }
}

/// Both texts around the first byte in which they differ.
fn excerpts(Difference { expected, matched }: &Difference) -> [(&'static str, String); 2] {
    let same = expected.iter().zip(matched).take_while(|(a, b)| a == b).count();
    let starts_letter = |&at: &usize| expected.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let from = (0..=same.saturating_sub(BEFORE_BYTES)).rfind(starts_letter).unwrap_or(0);
    let shown = |text: &[u8]| {
        format!("{}{}", if from > 0 { "…" } else { "" }, one_line(&text[from..], SHOWN_LETTERS))
    };
    [("as it is ", shown(expected)), ("matches  ", shown(matched))]
}
