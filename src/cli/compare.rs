//! `compare`: what differs between two captures or attempts.

use std::io::Write;

use anyhow::Result;
use bytes::Bytes;
use clap::Args;
use serde_json::{Value, json};

use super::output::{BAD, Exit, GOOD, QUIET, STRONG, json_line, paint, safe, stdout};
use super::record::local_time;
use super::shared::Shared;
use crate::body::diff::{CHANGE_LIMIT, Change};
use crate::engine::{Comparison, Difference, Item};

#[derive(Args)]
pub struct Compare {
    /// A capture (12) or an attempt (a3); `show` lists a capture's attempts
    old: Item,
    /// Another capture or attempt
    new: Item,
    /// Also print the bytes that differ. They are printed anyway where no field does
    #[arg(long)]
    bytes: bool,
}

impl Compare {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let comparison =
            Comparison::read(&shared.config()?, &shared.saved().history()?, self.old, self.new)?;
        let Comparison { sides, request, reply } = &comparison;
        let mut out = stdout();
        if shared.json {
            let mut record = to_json(request);
            record["old"] = self.old.to_string().into();
            record["new"] = self.new.to_string().into();
            record["reply"] = reply.as_ref().map(to_json).into();
            json_line(&mut out, &record)?;
        } else {
            for (side, (sign, style)) in sides.iter().zip([("-", BAD), ("+", GOOD)]) {
                let name = paint(style, &format!("{sign} {}", side.item));
                writeln!(
                    out,
                    "{name}  {}  {}",
                    paint(QUIET, &local_time(side.at)),
                    safe(&side.about)
                )?;
            }
            self.print(&mut out, "Request", request)?;
            reply.iter().try_for_each(|reply| self.print(&mut out, "Reply", reply))?;
        }
        out.flush()?;
        Ok(Exit::Success)
    }

    fn print(&self, out: &mut impl Write, of: &str, difference: &Difference) -> Result<()> {
        if !difference.headers.is_empty() {
            writeln!(out, "\n{}", paint(STRONG, &format!("{of} headers")))?;
            print_changes(out, &difference.headers)?;
        }
        writeln!(out, "\n{}", paint(STRONG, &format!("{of} body")))?;
        if let Some(remark) = difference.body_remark() {
            writeln!(out, "  {remark}")?;
        }
        print_changes(out, difference.field_changes())?;
        if self.bytes || difference.field_changes().is_empty() {
            let [old, new] = &difference.bodies;
            for hunk in difference.hunks.iter().take(CHANGE_LIMIT) {
                let [old, new] = [old.slice(hunk.old.clone()), new.slice(hunk.new.clone())];
                // Bars make a space visible.
                let barred = |bytes: Bytes| {
                    (!bytes.is_empty()).then(|| [b"|", &*bytes, b"|"].concat().into())
                };
                let name = format!("at byte {}", hunk.old.start);
                print_changes(
                    out,
                    &[Change { name, old: barred(old), new: barred(new), new_span: None }],
                )?;
            }
            if difference.hunks.len() > CHANGE_LIMIT {
                writeln!(out, "  and {} more", difference.hunks.len() - CHANGE_LIMIT)?;
            }
        }
        Ok(())
    }
}

fn print_changes(out: &mut impl Write, changes: &[Change]) -> Result<()> {
    for change in changes {
        writeln!(out, "  {}", safe(&change.name))?;
        for (value, (sign, style)) in change.excerpts().into_iter().zip([("-", BAD), ("+", GOOD)]) {
            if let Some(value) = value {
                writeln!(out, "    {}", paint(style, &format!("{sign} {value}")))?;
            }
        }
    }
    Ok(())
}

fn to_json(difference: &Difference) -> Value {
    let text = |value: &Option<Bytes>| {
        value.as_deref().map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    };
    let list = |changes: &[Change]| -> Value {
        let one = |change: &Change| json!({"name": change.name, "old": text(&change.old), "new": text(&change.new)});
        changes.iter().map(one).collect()
    };
    let hunks = difference.hunks.iter().take(CHANGE_LIMIT);
    let hunks = hunks.map(
        |hunk| json!({"old": [hunk.old.start, hunk.old.end], "new": [hunk.new.start, hunk.new.end]}),
    );
    let fields = difference.fields.as_ref();
    json!({
        "same_body": difference.is_same_body,
        "headers": list(&difference.headers),
        "fields": fields.map(|fields| list(&fields.changes)),
        "bytes": hunks.collect::<Value>(),
        "cut": fields.is_some_and(|fields| fields.is_cut) || difference.hunks.len() > CHANGE_LIMIT,
    })
}
