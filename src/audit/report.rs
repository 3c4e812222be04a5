//! An audit's results, as JSON, JUnit and Markdown.

use std::fmt::Write;
use std::io;

use itertools::Itertools;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};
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
        self.outcomes.iter().any(|outcome| outcome.fails_audit(fails_on_warn))
    }

    pub(crate) fn junit(&self, fails_on_warn: bool) -> io::Result<Vec<u8>> {
        junit(std::slice::from_ref(self), |outcome| outcome.fails_audit(fails_on_warn))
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

/// A suite for each report. JUnit has no word for undetermined or for a warning, so what neither
/// passes nor fails counts as skipped.
pub fn junit(reports: &[Report], fails: impl Fn(&Outcome) -> bool) -> io::Result<Vec<u8>> {
    let totals = |reports: &[Report]| {
        let all = || reports.iter().flat_map(|report| &report.outcomes);
        let failures = all().filter(|outcome| fails(outcome)).count();
        let skipped = all().filter(|outcome| outcome.verdict != Verdict::Pass).count() - failures;
        let name =
            reports.iter().exactly_one().map_or("hookloupe".into(), |only| printable(&only.title));
        let counts =
            [("tests", all().count()), ("failures", failures), ("errors", 0), ("skipped", skipped)];
        [("name", name)]
            .into_iter()
            .chain(counts.map(|(name, count)| (name, count.to_string())))
            .collect_vec()
    };
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    open(&mut xml, "testsuites", &totals(reports))?;
    for report in reports {
        open(&mut xml, "testsuite", &totals(std::slice::from_ref(report)))?;
        for outcome in &report.outcomes {
            test_case(&mut xml, &report.title, outcome, fails(outcome))?;
        }
        xml.write_event(Event::End(BytesEnd::new("testsuite")))?;
    }
    xml.write_event(Event::End(BytesEnd::new("testsuites")))?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

fn open(xml: &mut Writer<Vec<u8>>, name: &str, attributes: &[(&str, String)]) -> io::Result<()> {
    let attributes = attributes.iter().map(|(name, value)| (*name, value.as_str()));
    xml.write_event(Event::Start(BytesStart::new(name).with_attributes(attributes)))
}

fn test_case(
    xml: &mut Writer<Vec<u8>>,
    suite: &str,
    outcome: &Outcome,
    fails: bool,
) -> io::Result<()> {
    let Outcome { topic, verdict, message, exchanges } = outcome;
    let seconds: f64 = exchanges.iter().map(|one| one.elapsed_ms as f64 / 1000.0).sum();
    let name = printable(&topic.name);
    // A test file names its own steps, which repeat from file to file.
    let class = if suite.ends_with(".toml") { printable(suite) } else { "hookloupe.audit".into() };
    let time = format!("{seconds:.3}");
    let attributes = [("name", &*name), ("classname", &class), ("time", &time)];
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
        let message = ("message", &*printable(message));
        if fails {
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
