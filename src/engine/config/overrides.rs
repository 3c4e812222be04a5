//! Options that hold for one run and are never saved.

use anyhow::Result;

use crate::engine::Config;
use crate::model::{Endpoint, Forward, Keys, ReplyRules};

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// A saved endpoint whose provider and secrets the default endpoint takes.
    pub endpoint: Option<String>,
    /// For the default endpoint, like `keys` and `public_url`.
    pub provider: Option<String>,
    pub keys: Keys,
    pub public_url: Option<String>,
    /// For every endpoint, like `reply`.
    pub forward: Option<Forward>,
    pub forward_all: bool,
    pub reply: Option<ReplyRules>,
    /// A certificate authority to trust, in place of a target's own.
    pub ca_file: Option<std::path::PathBuf>,
    /// To start once the receiver listens.
    pub tunnel: Option<crate::net::tunnel::Program>,
    /// The run needs no secret, so the keychain is not asked for any.
    pub skips_keychain: bool,
}

impl Overrides {
    /// Whether they say how to judge a request.
    fn choose_a_scheme(&self) -> bool {
        self.endpoint.is_some() || self.provider.is_some() || self.keys != Keys::default()
    }

    pub(crate) fn apply(&self, config: &mut Config) -> Result<()> {
        config.chosen = self.choose_a_scheme();
        config.ca_file.clone_from(&self.ca_file);
        if let Some(name) = &self.endpoint {
            let Endpoint { name, provider, keys, public_url, .. } =
                config.known_endpoint(name)?.clone();
            config.named = Some(name);
            let default = &mut config.endpoints[0];
            default.provider = provider;
            default.keys = keys;
            default.public_url = public_url;
        }
        if let Some(id) = &self.provider {
            config.endpoints[0].provider = Some(config.known_provider(id)?.id.clone());
        }
        let default = &mut config.endpoints[0];
        default.keys = self.keys.or(&default.keys);
        default.public_url = self.public_url.clone().or(default.public_url.take());
        if self.endpoint.is_some() {
            config.check_keys_read(config.default_endpoint())?;
        }
        for endpoint in &mut config.endpoints {
            endpoint.forward = self.forward.clone().or(endpoint.forward.take());
            if let Some(forward) = &mut endpoint.forward {
                forward.all |= self.forward_all;
            }
            if let Some(reply) = &self.reply {
                endpoint.reply = reply.clone();
            }
            crate::config::check_endpoint(endpoint)?;
        }
        Ok(())
    }

    /// What to save when the user turns `shown` into `edited`: a field that they left alone keeps
    /// its `saved` value, and one that they changed is overridden no longer.
    pub(crate) fn take_edit(
        &mut self,
        shown: &Endpoint,
        edited: &Endpoint,
        saved: &Endpoint,
    ) -> Endpoint {
        let mut kept = edited.clone();
        if shown.is_default() && self.endpoint.take().is_some() {
            self.provider.clone_from(&shown.provider);
            self.keys.clone_from(&shown.keys);
            self.public_url.clone_from(&shown.public_url);
        }
        macro_rules! settle {
            ($field:ident, $applies:expr) => {
                if edited.$field == shown.$field {
                    kept.$field = saved.$field.clone();
                } else if $applies {
                    self.$field = Default::default();
                }
            };
        }
        settle!(provider, shown.is_default());
        settle!(keys, shown.is_default());
        settle!(public_url, shown.is_default());
        settle!(forward, true);
        settle!(reply, true);
        let forwards_all = |endpoint: &Endpoint| endpoint.forward.as_ref().is_some_and(|to| to.all);
        if forwards_all(edited) != forwards_all(shown) {
            self.forward_all = false;
        } else if let Some(forward) = &mut kept.forward {
            forward.all = forwards_all(saved);
        }
        kept
    }
}
