use std::collections::BTreeMap;

use secrecy::{ExposeSecret, SecretString};

/// Text that must not reach a log, the history or an error. `Debug` hides it.
#[derive(Clone, Debug)]
pub struct Secret(SecretString);

impl Secret {
    /// Exactly this text.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into().into())
    }

    /// What a user typed, pasted or saved in a file, without the white space around it.
    pub fn typed(text: &str) -> Option<Self> {
        let text = text.trim();
        (!text.is_empty()).then(|| Self::new(text))
    }

    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.expose() == other.expose()
    }
}

/// What a scheme needs from the user.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keys {
    /// Any may match, so that a secret can be rotated. The first one signs.
    pub secrets: Vec<Secret>,
    /// Named values beside the secret, such as PayPal's `webhook_id`. Some are secrets too.
    pub params: BTreeMap<String, Secret>,
}

impl Keys {
    /// These keys, with whatever they lack taken from `fallback`.
    pub fn or(&self, fallback: &Self) -> Self {
        let secrets =
            if self.secrets.is_empty() { &fallback.secrets } else { &self.secrets }.clone();
        Self {
            secrets,
            params: fallback.params.clone().into_iter().chain(self.params.clone()).collect(),
        }
    }
}

impl From<Secret> for Keys {
    fn from(secret: Secret) -> Self {
        Self { secrets: vec![secret], params: BTreeMap::new() }
    }
}
