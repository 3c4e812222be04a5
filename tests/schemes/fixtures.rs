//! The catalogue, the recorded cases, and keys that suit any provider.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use base64::prelude::*;
use bytes::Bytes;
use hookloupe::model::{Judgement, Keys, Request, Secret};
use hookloupe::provider::{Catalogue, Provider};
use hookloupe::signing::{self, Context, Signer};
use jiff::Timestamp;
use serde::Deserialize;

pub const URL: &str = "https://staging.example.test/hooks";
pub const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::load([]));

/// Also those of providers that have no file.
pub fn recorded_cases() -> impl Iterator<Item = Case> {
    let files = [
        include_str!("../fixtures/signatures.jsonl"),
        include_str!("../fixtures/signatures-global.jsonl"),
    ];
    files.into_iter().flat_map(str::lines).map(|line| serde_json::from_str(line).unwrap())
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    recorded_cases().filter(|case| CATALOGUE.get(&case.provider).is_some()).collect()
});

/// For each provider with no recorded case here, its first sample under made-up keys.
static SAMPLE_CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    CATALOGUE.all().iter().filter(|provider| !is_recorded(provider)).map(sample_case).collect()
});

pub fn is_recorded(provider: &Provider) -> bool {
    CASES.iter().any(|case| case.provider == provider.id)
}

fn sample_case(provider: &Provider) -> Case {
    let new = signing::key::generate_for(&provider.scheme).unwrap();
    let secret = new.secret.expose().to_owned();
    let params = signing::made_up_keys(provider).unwrap().params;
    let mut case = Case {
        name: format!("{}/valid-plain", provider.id),
        provider: provider.id.clone(),
        private_key: new.public.is_some().then(|| secret.clone()),
        secret: new.public.unwrap_or(secret),
        params: params.into_iter().map(|(name, value)| (name, value.expose().into())).collect(),
        at: NOW.as_second() - 3600,
        ..Case::default()
    };
    let time = Timestamp::from_second(case.at).ok();
    let sample = signing::sample(provider, None, NOW).unwrap();
    let signer = Signer { keys: &case.signing_keys(), url: Some(&url_of(&sample)), time };
    let signed = signing::sign(provider, sample, &signer).unwrap().framed().unwrap();
    (case.url, case.request_b64) = (url_of(&signed), BASE64_STANDARD.encode(signed.to_bytes()));
    case
}

/// All but those that sign nothing.
pub fn signing_providers() -> impl Iterator<Item = &'static Provider> {
    CATALOGUE.all().iter().filter(|provider| !provider.scheme.is_unsigned())
}

/// A model-written request, with the verdict that the provider's SDK or guide gives it.
#[derive(Default, Deserialize)]
pub struct Case {
    pub name: String,
    pub provider: String,
    pub secret: String,
    pub private_key: Option<String>,
    #[serde(default)]
    pub params: BTreeMap<String, String>,
    pub url: String,
    pub at: i64,
    request_b64: String,
    pub signature: String,
    pub timestamp: String,
    pub event_id: Option<String>,
}

impl Case {
    pub fn provider(&self) -> &'static Provider {
        provider(&self.provider)
    }

    pub fn request(&self) -> Request {
        let bytes = Bytes::from(BASE64_STANDARD.decode(&self.request_b64).unwrap());
        let head = Request::parse_head(&bytes).unwrap();
        let body = bytes.slice(head.head().len()..);
        head.with_body(body)
    }

    pub fn keys(&self) -> Keys {
        self.keys_with(&self.secret)
    }

    pub fn signing_keys(&self) -> Keys {
        let mut keys = self.keys_with(self.private_key.as_ref().unwrap_or(&self.secret));
        // A set of public keys gives the private one its id.
        if self.private_key.is_some() && self.secret.starts_with('{') {
            keys.secrets.push(Secret::new(&self.secret));
        }
        keys
    }

    pub fn keys_with(&self, secret: &str) -> Keys {
        let params = self.params.iter().map(|(name, value)| (name.clone(), Secret::new(value)));
        Keys { secrets: Vec::from_iter(Secret::typed(secret)), params: params.collect() }
    }

    pub fn context<'a>(&'a self, keys: &'a Keys) -> Context<'a> {
        Context { keys, url: Some(&self.url), arrived: Timestamp::from_second(self.at).ok() }
    }

    pub fn judge(&self, request: &Request) -> Judgement {
        signing::judge(self.provider(), request, &self.context(&self.keys()))
    }
}

pub fn case(name: &str) -> &'static Case {
    let found = |cases: &'static [Case]| cases.iter().find(|case| case.name == name);
    found(&CASES).or_else(|| found(&SAMPLE_CASES)).unwrap_or_else(|| panic!("no case {name}"))
}

pub fn provider(id: &str) -> &'static Provider {
    CATALOGUE.get(id).unwrap_or_else(|| panic!("no {id}: {:?}", CATALOGUE.problems()))
}

pub fn plain_case(provider: &Provider) -> &'static Case {
    case(&format!("{}/valid-plain", provider.id))
}

/// Where the request would go: [`URL`] with its own query.
pub fn url_of(request: &Request) -> String {
    request.query().map_or(URL.to_owned(), |query| format!("{URL}?{query}"))
}

pub fn sign(provider: &Provider, request: Request, keys: &Keys) -> anyhow::Result<Request> {
    let url = url_of(&request);
    signing::sign(provider, request, &Signer { keys, url: Some(&url), time: Some(NOW) })
}

pub fn judge(provider: &Provider, request: &Request, keys: &Keys) -> Judgement {
    let url = url_of(request);
    signing::judge(provider, request, &Context { keys, url: Some(&url), arrived: Some(NOW) })
}

/// The request with the first `old` in its head or body replaced.
pub fn replaced(request: &Request, old: &str, new: &str) -> Request {
    let text = String::from_utf8(request.to_bytes()).unwrap();
    assert!(text.contains(old), "no {old} in {text}");
    let text = text.replacen(old, new, 1);
    let (head, body) = text.split_at(text.find("\r\n\r\n").unwrap() + 4);
    Request::from_bytes(head.to_owned(), body.to_owned()).framed().unwrap()
}
