//! Scenario files as tests: finding them, checking them all, and running them in turn.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tokio_util::sync::CancellationToken;
use walkdir::WalkDir;

use super::{Audit, AuditEvent, AuditOptions, Rig};
use crate::audit::{Order, Report, Scenario};
use crate::engine::{Consent, Engine, Plan};
use crate::model::{Draft, KeyChoice};
use crate::{files, t, text};

const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 10_000;

/// All that the person who runs them decides, and no file can.
#[derive(Clone, Debug, PartialEq)]
pub struct TestOptions {
    /// Scenario files, or folders of them.
    pub paths: Vec<PathBuf>,
    /// A URL, or a saved target's name.
    pub to: String,
    pub key: KeyChoice,
    /// Without one, each file's provider's own.
    pub endpoint: Option<String>,
    pub vars: Vec<(String, String)>,
    /// Headers to set in every request, or with `None` to remove.
    pub headers: Vec<(String, Option<String>)>,
    pub rig: Rig,
}

/// Files in which no mistake was found.
#[derive(Clone)]
pub struct Tests(Vec<(PathBuf, Plan<Audit>)>);

impl Tests {
    pub fn requests(&self) -> usize {
        self.0.iter().map(|(_, plan)| plan.requests()).sum()
    }

    /// The files that hold events about real money or production data.
    pub fn live(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|(_, plan)| plan.is_live()).map(|(path, _)| path.as_path())
    }
}

pub(super) fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_FILE_BYTES, t!("scenario-too-large", limit = text::size(MAX_FILE_BYTES)));
    Ok(())
}

/// The `.toml` files at or below a path, by name. Hidden ones and links in a folder are left out.
pub fn scenario_files(path: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = || t!("scenario-unreadable", path = path.display().to_string());
    if !path.metadata().with_context(unreadable)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let walk = WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let entry = entry.with_context(unreadable)?;
        let is_toml = entry.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
        if is_toml && entry.file_type().is_file() {
            ensure!(found.len() < MAX_FILES, t!("test-many-files", limit = MAX_FILES));
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

pub fn read_scenario(path: &Path) -> Result<Scenario> {
    let name = path.display().to_string();
    let unreadable = || t!("scenario-unreadable", path = &name);
    check_size(path.metadata().with_context(unreadable)?.len()).with_context(|| name.clone())?;
    let decoded = files::decode(&std::fs::read(path).with_context(unreadable)?);
    if let Some(at) = decoded.is_lossy.then(|| decoded.text.find('\u{fffd}')).flatten() {
        let error = files::TomlError::at(&decoded.text, at, t!("scenario-not-utf8"));
        return Err(crate::provider::Problem::of(&name, error).into());
    }
    Ok(Scenario::read(&name, &decoded.text)?)
}

impl Engine {
    /// Every file is read, and each of its events made and signed, before anything is sent.
    pub fn plan_tests(&self, options: &TestOptions) -> Result<Tests> {
        let mut scenarios = Vec::new();
        for path in &options.paths {
            let files = scenario_files(path)?;
            ensure!(!files.is_empty(), t!("test-no-files", path = path.display().to_string()));
            for file in files {
                scenarios.push((read_scenario(&file)?, file));
            }
        }
        for (name, value) in &options.vars {
            let declared = scenarios.iter_mut().filter_map(|(one, _)| one.vars.get_mut(name));
            let count = declared.map(|default| default.clone_from(value)).count();
            ensure!(count > 0, t!("test-no-variable", name = name));
        }
        let plan = |(scenario, file): (Scenario, PathBuf)| {
            let plan = self.plan_audit(AuditOptions {
                to: options.to.clone(),
                key: options.key.clone(),
                endpoint: options.endpoint.clone(),
                provider: None,
                event: AuditEvent::Scenario(scenario.into(), None),
                edits: Vec::new(),
                headers: options.headers.clone(),
                checks: Vec::new(),
                skipped: Vec::new(),
                rig: options.rig.clone(),
                consent: Consent::default(),
            });
            Ok((file, plan?))
        };
        Ok(Tests(scenarios.into_iter().map(plan).collect::<Result<_>>()?))
    }

    /// `done` is given each file's report, and `progress` how many requests have been answered.
    pub fn run_tests(
        &self,
        tests: &Tests,
        cancel: &CancellationToken,
        progress: impl Fn(usize),
        mut done: impl FnMut(&Path, Report) -> Result<()>,
    ) -> Result<()> {
        let mut sent = 0;
        for (file, plan) in tests.0.iter().take_while(|_| !cancel.is_cancelled()) {
            let report = self.run_audit(plan, cancel, |more| progress(sent + more));
            done(file, report.with_context(|| file.display().to_string())?)?;
            sent += plan.requests();
        }
        Ok(())
    }

    /// One step of a file as a new event, with new ids and its variables' defaults.
    pub fn draft_of_step(&self, scenario: &Scenario, position: usize) -> Result<Draft> {
        let config = self.config();
        let provider = scenario.at_provider(config.known_provider(scenario.provider()))?;
        let mut events = scenario.events(provider, None, &[], &Order::default())?.into_iter();
        let mut request = events.nth(position).with_context(|| t!("scenario-no-steps"))?;
        let endpoint = config.home_endpoint(&provider.id);
        if !endpoint.path.is_empty() {
            request.set_target(&request.target().replacen('/', &endpoint.path, 1))?;
        }
        let (endpoint, provider) = (endpoint.name.clone(), Some(provider.id.clone()));
        Ok(Draft { capture: None, endpoint, provider, request })
    }
}
