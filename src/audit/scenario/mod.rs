//! Scenario files: events to send in turn, and what the app should make of them.
//! A saved event is a scenario with one step.

mod events;
mod expect;
mod play;
mod step;
mod watch;
mod write;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use lazy_regex::{Captures, Lazy, Regex, lazy_regex};
use serde::Deserialize;
use toml::Spanned;

pub use self::play::Play;
pub(super) use self::step::Spoiled;
pub use self::step::Step;
use self::step::lines;
pub use self::write::{SavedStep, file_text};
use super::Commands;
use crate::body::FieldPath;
use crate::files::{TomlError, parse_toml};
use crate::provider::{List, Problem, Provider};
use crate::t;
use crate::text::Language;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/scenarios");
static VARIABLE: Lazy<Regex> = lazy_regex!(r"\{\{ *([\w-]+) *\}\}");
pub const MAX_STEPS: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// The file's name without `.toml`.
    #[serde(skip)]
    pub name: String,
    /// As messages name it.
    #[serde(skip)]
    file: String,
    /// The file itself, to copy.
    #[serde(skip)]
    pub source: String,
    provider: Spanned<String>,
    title: Option<String>,
    expect: Option<String>,
    /// The field that holds the shop's own order id, if it is not the provider's usual one.
    order: Option<FieldPath>,
    /// Fields that keep their first value, as the order and the object's id do.
    #[serde(default)]
    same: List<FieldPath>,
    /// Each variable's value: its default, until the runner gives another.
    #[serde(default)]
    pub vars: BTreeMap<String, String>,
    #[serde(default, rename = "step")]
    steps: Vec<Spanned<Step>>,
    /// The title and the expectation by language tag.
    #[serde(default)]
    translation: BTreeMap<String, Words>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Words {
    title: String,
    expect: String,
}

impl Scenario {
    pub fn read(file_name: &str, text: &str) -> Result<Self, Problem> {
        // A body must not change when git or an editor converts the file's line ends.
        let source = text.replace("\r\n", "\n");
        let mut read =
            parse_toml::<Self>(&source).map_err(|error| Problem::of(file_name, error))?;
        *read.provider.get_mut() = read.provider().trim().to_lowercase();
        let name = Path::new(file_name).file_stem().unwrap_or_default();
        let name = name.to_string_lossy().to_lowercase();
        let scenario = Self { name, file: file_name.to_owned(), source, ..read };
        scenario.check()?;
        Ok(scenario)
    }

    /// Finds the mistakes that need no provider.
    fn check(&self) -> Result<(), Problem> {
        if self.steps.is_empty() {
            return Err(self.problem(0..0, t!("scenario-no-steps")));
        }
        if let Some(extra) = self.steps.get(MAX_STEPS) {
            return Err(self.problem(extra.span(), t!("scenario-many-steps", limit = MAX_STEPS)));
        }
        for spanned in &self.steps {
            let step = spanned.get_ref();
            self.at(spanned.span(), step.check())?;
            self.edits_of(step)?;
            self.wanted_fields(step)?;
            // In a file with no variables, as 0.1.0 had them, braces are text.
            for (span, text) in fillable(spanned).filter(|_| !self.vars.is_empty()) {
                if let Some(name) = self.unknown_variable(text) {
                    return Err(self.problem(span, t!("scenario-no-variable", name = name)));
                }
            }
        }
        Ok(())
    }

    fn unknown_variable<'a>(&self, text: &'a str) -> Option<&'a str> {
        let mut names = VARIABLE.captures_iter(text).map(|found| found.extract::<1>().1[0]);
        names.find(|name| !self.vars.contains_key(*name))
    }

    /// What looks like a variable and goes out as text. A saved body may have braces of its own,
    /// so it counts only in a file with variables.
    fn unfilled_variable(&self) -> Option<&str> {
        let bodies = self.steps().filter_map(|step| step.body.as_deref());
        let bodies = bodies.filter(|_| !self.vars.is_empty());
        let texts = self.steps.iter().flat_map(fillable).map(|(_, text)| text);
        texts.chain(bodies).find_map(|text| self.unknown_variable(text))
    }

    /// The text with each variable's value, as `escape` writes it.
    fn filled_with(&self, text: &str, escape: impl Fn(&str) -> String) -> String {
        let value = |found: &Captures| {
            self.vars.get(&found[1]).map_or(found[0].to_owned(), |value| escape(value))
        };
        VARIABLE.replace_all(text, value).into_owned()
    }

    fn filled(&self, text: &str) -> String {
        self.filled_with(text, str::to_owned)
    }

    fn problem(&self, span: Range<usize>, message: String) -> Problem {
        Problem::of(&self.file, TomlError::at(&self.source, span.start, message))
    }

    /// A failure, as a mistake at this place in the file.
    fn at<T>(&self, span: Range<usize>, result: Result<T>) -> Result<T, Problem> {
        result.map_err(|cause| self.problem(span, format!("{cause:#}")))
    }

    /// The same, for what is wrong with its provider.
    pub fn at_provider<T>(&self, result: Result<T>) -> Result<T, Problem> {
        self.at(self.provider.span(), result)
    }

    /// Fails if a step expects what no command is there to show.
    pub fn check_commands(&self, commands: &Commands) -> Result<(), Problem> {
        for step in &self.steps {
            let expect = &step.get_ref().expect;
            if expect.count.is_some() && commands.count.is_none() {
                return Err(self.problem(step.span(), t!("step-needs-count")));
            }
            if expect.state.is_some() && commands.state.is_none() {
                return Err(self.problem(step.span(), t!("step-needs-state")));
            }
        }
        Ok(())
    }

    /// Its id.
    pub fn provider(&self) -> &str {
        self.provider.get_ref()
    }

    pub fn steps(&self) -> impl ExactSizeIterator<Item = &Step> + Clone {
        self.steps.iter().map(Spanned::get_ref)
    }

    pub fn title(&self) -> &str {
        self.words().map(|words| &words.title).or(self.title.as_ref()).unwrap_or(&self.name)
    }

    /// What the shop should end up with. It is empty where only the steps say.
    pub fn expect(&self) -> &str {
        self.words()
            .map(|words| words.expect.as_str())
            .or(self.expect.as_deref())
            .unwrap_or_default()
    }

    fn words(&self) -> Option<&Words> {
        self.translation.get(Language::current().tag())
    }
}

/// A step's texts that may hold variables, but for its body.
fn fillable(spanned: &Spanned<Step>) -> impl Iterator<Item = (Range<usize>, &str)> {
    let step = spanned.get_ref();
    let keys = [&step.headers, &step.add, &step.set, &step.expect.text, &step.expect.fields];
    let single = step.query.iter().chain(&step.expect.state);
    keys.into_iter().flat_map(lines).chain(single.map(|text| (spanned.span(), text.as_str())))
}

/// The built-in scenarios and the user's.
#[derive(Clone, Debug, Default)]
pub struct Scenarios {
    pub all: Vec<Scenario>,
    pub problems: Vec<Problem>,
}

impl Scenarios {
    /// Each file is given as its name and text. A user's replaces the built-in one of its name.
    pub fn load(user_files: impl IntoIterator<Item = (String, String)>) -> Self {
        let built_in = BUILT_IN.files().map(|file| {
            (file.path().display().to_string(), file.contents_utf8().unwrap_or_default().to_owned())
        });
        let read =
            user_files.into_iter().chain(built_in).map(|(name, text)| Scenario::read(&name, &text));
        let (all, problems): (Vec<_>, _) = read.partition_result();
        let distinct = all.into_iter().unique_by(|scenario| scenario.name.clone());
        Self { all: distinct.sorted_by(|a, b| a.name.cmp(&b.name)).collect(), problems }
    }

    /// What releases an order: the provider's `paid` scenario, or else its first sample.
    pub fn control_for(&self, scenario: &Scenario, provider: &Provider) -> Scenario {
        let paid = self.all.iter().find(|one| one.name == format!("{}-paid", provider.id));
        paid.cloned().unwrap_or_else(|| {
            let step = Step::paying(provider.sample_types().next().unwrap_or("sample"));
            Scenario { steps: vec![Spanned::new(0..0, step)], ..scenario.clone() }
        })
    }

    /// By its name, which may leave out the id of `provider` at its start.
    pub fn get(&self, name: &str, provider: Option<&str>) -> Result<&Scenario> {
        let name = name.trim().to_lowercase();
        let in_full = provider.map(|provider| format!("{provider}-{name}"));
        let found =
            self.all.iter().find(|one| one.name == name || in_full.as_ref() == Some(&one.name));
        let known = || self.all.iter().map(|one| &one.name).join(", ");
        found.with_context(|| t!("scenario-unknown", name = &name, known = known()))
    }
}
