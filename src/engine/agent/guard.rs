//! The rules on what an agent sends, where to, and from which files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::Agent;
use crate::body::view::Content;
use crate::engine::send::Destination;
use crate::engine::{Declined, Question, scenario_files};
use crate::model::{Address, Draft, KeyChoice, Request, Target};
use crate::provider::Provider;
use crate::{redact, signing, t};

pub(super) const LIVE: Question = Question::Live { count: 1 };

/// An agent's answer to every question.
pub(super) fn refuse(question: Option<Question>) -> Result<()> {
    match question {
        Some(question) => Err(anyhow!("{} {}", Declined(question), t!("agent-no-consent"))),
        None => Ok(()),
    }
}

/// For an event as it would go out, since an edit or a body can make it live.
pub(super) fn refuse_live(provider: &Provider, event: &Request) -> Result<()> {
    let plain = event.clone().with_body(Content::unpacked(event.body()));
    let is_live = [event, &plain].iter().any(|event| signing::read_event(provider, event).live);
    refuse(is_live.then_some(LIVE))
}

impl Agent {
    /// Fails unless this event may go to `to`. Gives the headers that it must go with.
    pub(super) fn clear(
        &mut self,
        draft: &Draft,
        to: &str,
    ) -> Result<Vec<(String, Option<String>)>> {
        let destination = self.engine.destination(to, &KeyChoice::Automatic, &draft.endpoint)?;
        let request = &draft.request;
        let is_users =
            destination.target_name().is_some() || destination.is_own_app(request.target());
        let is_allowed = is_users || destination.address.is_loopback();
        ensure!(is_allowed, t!("agent-place", place = destination.name()));
        ensure!(destination.has_fixed_path() || !request.has_dot_segment(), t!("refusal-dot-path"));
        let provider = draft.provider.as_deref().map(|id| self.config.known_provider(id));
        let provider = provider.transpose()?;
        if draft.capture.is_some() {
            // A credential in the body is the event's own, as in most of Stripe's payments.
            self.veil.learn(provider, &request.clone().with_body(Vec::new()));
            // Whatever else listens on loopback may be the agent's own.
            let mut leaving = destination.aimed(request.clone())?;
            redact::strip_credentials(provider, &mut leaving);
            ensure!(is_users || !self.veil.hides_part_of(&leaving), t!("agent-holds-secret"));
            self.veil.learn(provider, request);
        } else if let Some(provider) = provider {
            self.check_scheme(provider, &draft.endpoint, &destination)?;
        }
        // Sent to our own receiver, it would be a verified capture with a path of the agent's
        // choice, which a forward or a replay takes along. The receiver refuses this `Via`.
        let shuns_receiver = !is_users && self.config.targets.iter().any(lends_to_any_path);
        let via = || ("Via".to_owned(), Some(self.engine.catch_up_via.clone()));
        Ok(Vec::from_iter(shuns_receiver.then(via)))
    }

    /// Under another provider's scheme an endpoint's secret would sign any text, a live event's
    /// too, or go out as a token.
    fn check_scheme(&self, provider: &Provider, endpoint: &str, to: &Destination) -> Result<()> {
        let endpoint = self.config.endpoint_or_default(endpoint);
        let secrets = &to.signer.keys.secrets;
        let fits = match &endpoint.provider {
            Some(id) => id.eq_ignore_ascii_case(&provider.id),
            None => provider.credential_headers().next().is_none(),
        };
        ensure!(
            fits || secrets.is_empty() || *secrets != endpoint.keys.secrets,
            t!("agent-other-provider", endpoint = &endpoint.name, provider = provider.short_name())
        );
        Ok(())
    }

    /// The scenario files at or below `path`. A mistake in a file is quoted, so no other is read.
    pub(super) fn scenario_files(&self, path: &Path) -> Result<Vec<PathBuf>> {
        // One sentence for all, so that it does not tell which files exist elsewhere.
        let refusal = || t!("agent-file", path = path.display().to_string());
        let own =
            [self.engine.data_dir().to_owned(), self.engine.providers_dir().with_file_name("")];
        let own = Vec::from_iter(own.iter().filter_map(|folder| folder.canonicalize().ok()));
        let is_open = |path: &PathBuf| {
            path.starts_with(&self.folder) && !own.iter().any(|folder| path.starts_with(folder))
        };
        let real = self.folder.join(path).canonicalize().ok().filter(is_open);
        let mut files = scenario_files(&real.with_context(refusal)?)?;
        files.retain(|file| {
            let is_toml = file.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
            is_toml && file.is_file() && is_open(file)
        });
        ensure!(!files.is_empty(), refusal());
        Ok(files)
    }
}

/// Whether it has a token, and leaves the path to each request.
fn lends_to_any_path(target: &Target) -> bool {
    let has_token = !target.headers.is_empty() || redact::secrets_in_url(&target.url).count() > 0;
    has_token && target.url.parse().is_ok_and(|address: Address| address.keeps_paths())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Engine, NewEvent, OpenOptions, Rig};

    /// Nothing is sent: `clear` only decides.
    #[test]
    fn only_loopback_saved_targets_and_the_own_app_are_places() {
        let folder = tempfile::tempdir().unwrap();
        let settings = r#"
            [[endpoint]]
            name = "default"
            forward = { to = "http://app.invalid/hook" }
            [[target]]
            name = "staging"
            url = "http://staging.invalid/hook"
        "#;
        std::fs::write(folder.path().join("settings.toml"), settings).unwrap();
        let options = OpenOptions { data_dir: Some(folder.path().into()), ..Default::default() };
        let engine = Engine::open(&options).unwrap();
        assert_eq!(engine.config().problem, None);
        let draft =
            engine.config().new_draft(None, Some("snapex"), &NewEvent::Sample(None)).unwrap();
        let mut agent = Agent::new(engine, folder.path().into(), Rig::default()).unwrap();
        for to in [
            "",
            "staging",
            "http://app.invalid/hook",
            "http://127.0.0.1:1/any",
            "http://[::1]:1",
            "http://LOCALHOST:1",
            "http://shop.localhost:1",
        ] {
            assert!(agent.clear(&draft, to).is_ok(), "{to}");
        }
        for to in [
            "http://shop.invalid",
            "http://127.0.0.1@shop.invalid",
            r"http://127.0.0.1\@shop.invalid",
            r"http://shop.invalid\.localhost",
            "http://shop.invalid#.localhost",
            "http://shop.invalid?@127.0.0.1",
            "http://localhost.shop.invalid",
            "http://127.0.0.1.shop.invalid",
            "http://0.0.0.0:1",
            "http://192.0.2.1",
            "http://[::ffff:192.0.2.1]",
            "http://app.invalid/admin",
            "http://app.invalid/hook?admin=1",
            "http://staging.invalid/hook",
            "staging/../admin",
            "file:///settings.toml",
        ] {
            assert!(agent.clear(&draft, to).is_err(), "{to}");
        }
    }
}
