//! An audit's results, as JSON, JUnit and Markdown.

use std::fmt::Write;
use std::io;

use itertools::Itertools;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde::{Deserialize, Serialize};
use serde_json::json;
use strum::VariantArray;

use super::{Outcome, Transcript, Verdict};
use crate::t;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub title: String,
    /// What holds for the whole run, such as a wrong clock.
    pub notes: Vec<String>,
    pub outcomes: Vec<Outcome>,
}

impl Report {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.verdict == verdict).count()
    }

    /// `2 failed, 12 passed, 3 undetermined`.
    pub(crate) fn tally(&self) -> String {
        let counts = Verdict::VARIANTS.iter().rev().map(|&verdict| (verdict, self.count(verdict)));
        let present = counts.filter(|&(_, count)| count > 0);
        present
            .map(|(verdict, count)| t!(&format!("audit-tally-{verdict}"), count = count))
            .join(", ")
    }

    /// Takes the results of checks that were run again.
    pub fn update(&mut self, newer: Self) {
        self.notes = newer.notes;
        for outcome in newer.outcomes {
            if let Some(old) =
                self.outcomes.iter_mut().find(|old| old.topic.name == outcome.topic.name)
            {
                *old = outcome;
            }
        }
    }

    /// One object a check.
    pub fn json(&self) -> impl Iterator<Item = serde_json::Value> {
        self.outcomes.iter().map(|Outcome { topic, verdict, message, exchanges }| {
            json!({
                "check": topic.name,
                "result": verdict,
                "message": message,
                "why": topic.why,
                "fix": topic.fix,
                "exchanges": exchanges,
            })
        })
    }

    /// Whether a script should take it for a failure.
    pub fn has_failed(&self, fails_on_warn: bool) -> bool {
        self.outcomes.iter().any(|outcome| outcome.has_failed(fails_on_warn))
    }

    /// JUnit has no word for undetermined or for a warning, so such a check counts as skipped.
    pub(crate) fn junit(&self, fails_on_warn: bool) -> io::Result<Vec<u8>> {
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let failures = self.outcomes.iter().filter(|one| one.has_failed(fails_on_warn)).count();
        let skipped = self.outcomes.len() - failures - self.count(Verdict::Pass);
        let totals = [
            ("name", printable(&self.title)),
            ("tests", self.outcomes.len().to_string()),
            ("failures", failures.to_string()),
            ("errors", 0.to_string()),
            ("skipped", skipped.to_string()),
        ];
        let totals = || totals.iter().map(|(name, value)| (*name, value.as_str()));
        xml.create_element("testsuites").with_attributes(totals()).write_inner_content(|xml| {
            let suite = xml.create_element("testsuite").with_attributes(totals());
            let cases = |xml: &mut _| {
                self.outcomes.iter().try_for_each(|one| test_case(xml, one, fails_on_warn))
            };
            suite.write_inner_content(cases).map(drop)
        })?;
        Ok([xml.into_inner(), b"\n".into()].concat())
    }

    pub fn markdown(&self) -> String {
        let mut blocks = vec![format!("# {}", inline(&self.title)), self.tally()];
        blocks.extend(self.notes.iter().map(|note| inline(note)));
        let mut table = format!("{}\n|---|---|---|", t!("audit-columns"));
        for Outcome { topic, verdict, message, .. } in &self.outcomes {
            let name = inline(&topic.name);
            let message = inline(message);
            write!(table, "\n| {name} | {} | {message} |", verdict.word()).ok();
        }
        blocks.push(table);
        for outcome in self.outcomes.iter().filter(|one| one.needs_fix()) {
            let Outcome { topic, message, exchanges, .. } = outcome;
            blocks.push(format!("## {}: {}", inline(&topic.name), inline(&topic.title)));
            blocks.extend([message, &topic.why, &topic.fix].map(|sentence| inline(sentence)));
            blocks.extend(exchanges.iter().map(|exchange| fenced(&exchange.text())));
        }
        blocks.join("\n\n") + "\n"
    }
}

impl Outcome {
    fn has_failed(&self, fails_on_warn: bool) -> bool {
        self.verdict == Verdict::Fail || (self.verdict == Verdict::Warn && fails_on_warn)
    }
}

fn test_case(xml: &mut Writer<Vec<u8>>, outcome: &Outcome, fails_on_warn: bool) -> io::Result<()> {
    let Outcome { topic, verdict, message, exchanges } = outcome;
    let seconds: f64 = exchanges.iter().map(|one| one.elapsed_ms as f64 / 1000.0).sum();
    let name = printable(&topic.name);
    let time = format!("{seconds:.3}");
    let attributes = [("name", &*name), ("classname", "hookloupe.audit"), ("time", &time)];
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
        let message = ("message", &*printable(message));
        if outcome.has_failed(fails_on_warn) {
            let advice = printable(&format!("{} {}", topic.why, topic.fix));
            let failure = xml.create_element("failure").with_attribute(message);
            failure.write_text_content(BytesText::new(&advice))?;
        } else if *verdict != Verdict::Pass {
            xml.create_element("skipped").with_attribute(message).write_empty()?;
        }
        let output = exchanges.iter().map(Transcript::text).join("\n\n");
        xml.create_element("system-out").write_text_content(BytesText::new(&output)).map(drop)
    })?;
    Ok(())
}

impl Transcript {
    /// The request and its reply, safe in a terminal and in XML.
    pub fn text(&self) -> String {
        let Self { probe, request, reply, .. } = self;
        printable(&format!("# {probe}\n{request}\n\n{reply}").replace("\r\n", "\n"))
    }
}

/// XML cannot hold control characters, even escaped.
fn printable(text: &str) -> String {
    let is_barred = |letter: char| {
        (letter.is_control() && !matches!(letter, '\n' | '\t'))
            || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_barred, "\u{fffd}")
}

/// A handler's words must not become Markdown or HTML.
fn inline(text: &str) -> String {
    let mut escaped = String::new();
    for letter in printable(text).replace('\n', " ").chars() {
        escaped.extend("\\`*_[]<>|&~".contains(letter).then_some('\\'));
        escaped.push(letter);
    }
    escaped
}

fn fenced(text: &str) -> String {
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}http\n{}\n{fence}", text.trim_end())
}
