//! `export`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;
use tokio_util::sync::CancellationToken;

use super::output::{Exit, counted, exact, progress, warn};
use super::questions::ask;
use super::shared::{Shared, capture_id};
use crate::engine::{self, ExportOptions, Selection};
use crate::formats::ExportFormat;
use crate::model::CaptureId;

#[derive(Args)]
pub struct Export {
    /// Terms that must all hold, as for `list`
    #[arg(allow_hyphen_values = true)]
    filter: Option<String>,
    #[arg(hide = true)]
    more_terms: Vec<String>,
    /// Only these captures, such as 3,7
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = capture_id, conflicts_with = "filter")]
    ids: Vec<CaptureId>,
    /// jsonl is lossless; curl and powershell are cURL commands, for bash and for PowerShell [default: by the output's extension, else jsonl]
    #[arg(long, ignore_case = true, value_parser = format_parser())]
    format: Option<ExportFormat>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Sign each request afresh, with the present time
    #[arg(long)]
    resign: bool,
    /// Also sign the captures that did not verify. Anyone who knows the receiver's URL can make one
    #[arg(long, requires = "resign")]
    sign_unverified: bool,
    /// Address each request here instead of where it came to
    #[arg(long, value_name = "URL|TARGET")]
    to: Option<String>,
    /// Keep the credential headers and secrets that the requests came with
    #[arg(long)]
    keep_credentials: bool,
}

fn format_parser() -> impl TypedValueParser<Value = ExportFormat> {
    PossibleValuesParser::new(ExportFormat::VARIANTS).try_map(|name| name.parse::<ExportFormat>())
}

impl Export {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let filter = shared.terms(self.filter, self.more_terms)?;
        let engine = shared.engine()?;
        let selection = if self.ids.is_empty() {
            Selection::Matched(engine.history().matching(&filter, None)?)
        } else {
            Selection::Named(self.ids)
        };
        let format = self.format.or_else(|| ExportFormat::of_file(self.output.as_ref()?));
        let options = ExportOptions {
            format: format.unwrap_or_default(),
            credentials: self.keep_credentials,
            sign: self.resign.then(|| shared.key_choice(&engine.config())).transpose()?,
            to: self.to,
            sign_unverified: self.sign_unverified,
        };
        let mut plan = engine.plan_export(&selection, options)?;
        ask(&mut plan, Some("drop --resign"))?;
        let bar = progress("Exporting", plan.count());
        let (advance, never) = (|done| bar.set_position(done), CancellationToken::new());
        let exported = match &self.output {
            // Ctrl+C must leave no half-written file.
            Some(path) => engine.export_to(path, &plan, &engine::interrupted()?, advance)?,
            None if io::stdout().is_terminal() => {
                let mut text = Vec::new();
                let exported = engine.export(&plan, &mut text, &never, advance)?;
                bar.suspend(|| exact(&text)).map(|()| exported)?
            }
            None => engine.export(&plan, io::stdout().lock(), &never, advance)?,
        };
        bar.finish_and_clear();
        if self.output.is_some() || exported.written == 0 {
            warn(format_args!("Exported {}.", counted(exported.written, "request")));
        }
        exported.caveats().iter().for_each(warn);
        if exported.stripped > 0 {
            warn("--keep-credentials includes them.");
        }
        Ok(Exit::Success)
    }
}
