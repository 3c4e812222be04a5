use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use jiff::Timestamp;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};
use strum::VariantArray;

use super::*;
use crate::model::{Keys, Secret};
use crate::provider::SchemeSpec;
use crate::signing::Signer;

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::load([]));
const URL: &str = "https://hooks.example.test/in";
const NOW: Timestamp = Timestamp::constant(1_790_000_000, 0);

struct Bench {
    provider: &'static Provider,
    request: Request,
    keys: Keys,
    url: String,
    arrived: Timestamp,
    cancel: CancellationToken,
}

impl Bench {
    /// The provider's first sample, rightly signed.
    fn sample(id: &str) -> Self {
        let provider = CATALOGUE.get(id).unwrap();
        let mut keys = Keys::from(signing::key::generate_for(&provider.scheme).unwrap().secret);
        keys.params
            .extend(provider.params.keys().map(|name| (name.clone(), Secret::new("p".repeat(32)))));
        let request = signing::sample(provider, None, NOW).unwrap();
        let signer = Signer { keys: &keys, url: Some(URL), time: Some(NOW) };
        let request = signing::sign(provider, request, &signer).unwrap();
        let url = request.query().map_or(URL.into(), |query| format!("{URL}?{query}"));
        Self { provider, request, keys, url, arrived: NOW, cancel: CancellationToken::new() }
    }

    fn case(&self) -> Case<'_> {
        Case {
            provider: self.provider,
            request: &self.request,
            context: Context {
                keys: &self.keys,
                url: Some(&self.url),
                arrived: Some(self.arrived),
            },
            catalogue: &CATALOGUE,
            other_secrets: Vec::new(),
            recent_ages_ms: Vec::new(),
            effort: Effort::Full,
            cancel: &self.cancel,
        }
    }

    fn with_secret(mut self, change: impl FnOnce(&str) -> String) -> Self {
        self.keys.secrets = vec![Secret::new(change(self.keys.secrets[0].expose()))];
        self
    }

    fn with_body(self, change: impl FnOnce(&[u8]) -> Vec<u8>) -> Self {
        let body = change(self.request.body());
        Self { request: self.request.with_body(body), ..self }
    }
}

fn proved(causes: &[Cause]) -> Vec<String> {
    causes
        .iter()
        .filter(|cause| cause.proved)
        .map(|cause| cause.code.to_string())
        .sorted()
        .collect()
}

fn codes(causes: &[Cause]) -> Vec<(Code, bool)> {
    causes.iter().map(|cause| (cause.code, cause.proved)).collect()
}

#[derive(serde::Deserialize)]
struct Line {
    name: String,
    provider: String,
    secret: String,
    url: String,
    at: i64,
    request_b64: String,
    computed: Option<String>,
    causes: Vec<String>,
}

/// Exactly the listed causes must be proved, and no word of them may show the secret.
fn passes(lines: &str) {
    let failures = lines.lines().filter_map(|line| {
        let line: Line = serde_json::from_str(line).unwrap();
        let bytes = BASE64_STANDARD.decode(&line.request_b64).unwrap().into();
        let head = Request::parse_head(&bytes).unwrap();
        let body = bytes.slice(head.head().len()..);
        let bench = Bench {
            provider: CATALOGUE.get(&line.provider).unwrap(),
            request: head.with_body(body),
            keys: Secret::new(&line.secret).into(),
            url: line.url,
            arrived: Timestamp::from_second(line.at).unwrap(),
            cancel: CancellationToken::new(),
        };
        let mut causes = bench.case().signature_causes();
        causes.extend(line.computed.iter().flat_map(|digest| bench.case().causes_of(digest)));
        let shown = causes
            .iter()
            .map(|one| format!("{}{}{:?}", one.title(), one.message(), one.difference));
        let middle = &line.secret[line.secret.len() / 2..][..6];
        assert!(
            !causes.is_empty() && !shown.into_iter().any(|text| text.contains(middle)),
            "{}",
            line.name
        );
        let found = proved(&causes);
        let wanted = line.causes.into_iter().sorted().collect_vec();
        (found != wanted).then(|| format!("{}: {found:?}, not {wanted:?}", line.name))
    });
    assert_eq!(failures.collect_vec(), [""; 0]);
}

#[test]
fn reported_failures_are_explained() {
    passes(include_str!("../../tests/fixtures/diagnosis.jsonl"));
}

/// The bytes behind these digests were printed by Node, Python, PHP and Go.
#[test]
fn mistakes_made_in_the_real_runtimes_are_explained() {
    passes(include_str!("../../tests/fixtures/diagnosis-runtimes.jsonl"));
}

#[test]
fn a_random_secret_or_digest_proves_nothing() {
    for (effort, cases) in [(Effort::Quick, 64), (Effort::Full, 3)] {
        let config = ProptestConfig { cases, failure_persistence: None, ..Default::default() };
        let random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let providers =
            prop::sample::select(&["snapex", "ironixpay", "svix", "github", "twilio"][..]);
        let inputs = (providers, any::<[u8; 24]>(), any::<[u8; 32]>());
        let run = TestRunner::new_with_rng(config, random).run(&inputs, |(id, secret, digest)| {
            let bench = Bench::sample(id);
            let causes = Case { effort, ..bench.case() }.causes_of(&hex::encode(digest));
            prop_assert_eq!(codes(&causes), [(Code::NoMatch, false)]);
            let bench = bench.with_secret(|_| format!("whsec_{}", BASE64_STANDARD.encode(secret)));
            let causes = Case { effort, ..bench.case() }.signature_causes();
            prop_assert_eq!(codes(&causes), [(Code::NoMatch, false)]);
            Ok(())
        });
        run.unwrap();
    }
}

#[test]
fn the_url_that_a_proxy_names_is_found_and_offered() {
    let mut bench = Bench { url: "http://10.0.0.7:8123/in".into(), ..Bench::sample("square") };
    bench.request.set_target("/in").unwrap();
    bench.request.set_header("X-Forwarded-Host", "hooks.example.test").unwrap();
    let causes = Case { effort: Effort::Quick, ..bench.case() }.signature_causes();
    assert_eq!(causes[0].quick_fix, Some(QuickFix::PublicUrl(URL.into())));
}

#[test]
fn a_signature_without_its_prefix_is_named() {
    let mut bench = Bench::sample("snapex");
    let bare = bench.request.header_text("webhook-signature").unwrap()[3..].to_owned();
    bench.request.set_header("webhook-signature", bare).unwrap();
    assert_eq!(codes(&bench.case().signature_causes()), [(Code::DigestEncoding, true)]);
}

/// Twilio signs only the URL of a JSON request, with the body's hash in its query.
#[test]
fn a_body_behind_a_signed_hash_is_diagnosed() {
    let mut bench = Bench::sample("twilio");
    let request = signing::new_request(bench.provider, r#"{"a":1.5}"#.into()).unwrap();
    let signer = Signer { keys: &bench.keys, url: Some(URL), time: Some(NOW) };
    bench.request = signing::sign(bench.provider, request, &signer).unwrap();
    bench.url = format!("{URL}?{}", bench.request.query().unwrap());
    let bench = bench.with_body(|_| br#"{"a": 1.5}"#.into());
    assert_eq!(codes(&bench.case().signature_causes()), [(Code::BodyReserialized, true)]);
}

#[test]
fn every_provider_is_diagnosed_from_its_file() {
    for provider in CATALOGUE.all() {
        let sound = Bench::sample(&provider.id);
        assert_eq!(sound.case().signature_causes(), [], "{}", provider.id);
        let coverage = sound.case().evidence().coverage;
        let scheme = &provider.scheme;
        let hides_body =
            scheme.is_wrapped() || scheme.jwt().is_some_and(|jwt| !jwt.detached.is_empty());
        let (broken, code) = match coverage {
            _ if scheme.is_unsigned() || hides_body => continue,
            signing::Coverage::EveryByte | signing::Coverage::Checksum => {
                (sound.with_body(|body| [body, b"\n"].concat()), Code::BodyTrailingNewline)
            }
            _ if provider.scheme.algorithm.uses_key_pair() => continue,
            _ => (sound.with_secret(|secret| format!("\"{secret}\"")), Code::SecretQuoted),
        };
        assert_eq!(codes(&broken.case().signature_causes()), [(code, true)], "{}", provider.id);
    }
}

#[test]
fn another_saved_secret_is_named_and_offered() {
    let bench = Bench::sample("snapex");
    let secret = bench.keys.secrets[0].clone();
    let bench = bench.with_secret(|_| "whsec_live".into());
    let other = OtherSecret { owner: "Staging".into(), is_target: true, secret: secret.clone() };
    let causes = Case { other_secrets: vec![other], ..bench.case() }.signature_causes();
    assert_eq!(
        causes[0].what,
        "The signature matches when the secret of the target “Staging” is used."
    );
    assert_eq!(causes[0].quick_fix, Some(QuickFix::Secret { right: secret, wrong: None }));
}

#[test]
fn a_request_of_another_provider_names_it() {
    for (sender, chosen) in
        [("stripe", "snapex"), ("lemonsqueezy", "ironixpay"), ("standard-webhooks", "snapex")]
    {
        let bench = Bench { provider: CATALOGUE.get(chosen).unwrap(), ..Bench::sample(sender) };
        let causes = bench.case().signature_causes();
        assert!(
            matches!(&causes[0].quick_fix, Some(QuickFix::Provider { id, .. }) if id == sender),
            "{causes:?}"
        );
    }
}

#[test]
fn hints_are_never_proofs() {
    let with_api_key = Bench::sample("stripe").with_secret(|_| "sk_test_4eC39HqLyjW".into());
    let expected = [(Code::SecretWrongKind, false), (Code::NoMatch, false)];
    assert_eq!(
        codes(&Case { effort: Effort::Quick, ..with_api_key.case() }.signature_causes()),
        expected
    );

    let mut cut = Bench::sample("ironixpay");
    let start = cut.request.header_text("x-signature").unwrap()[..41].to_owned();
    assert_eq!(codes(&cut.case().causes_of(&start)), [(Code::SignatureTruncated, false)]);
    assert_eq!(codes(&cut.case().causes_of("no idea")), [(Code::NoDigest, false)]);
    cut.request.set_header("x-signature", start).unwrap();
    let causes = cut.case().signature_causes();
    assert_eq!(
        causes[0].what,
        "The signature is only the first 41 of the right one's 64 characters."
    );
    assert_eq!(proved(&causes), [""; 0]);
}

#[test]
fn a_digest_that_agrees_with_a_failing_check_is_not_called_right() {
    let bench = Bench::sample("snapex").with_secret(|_| "whsec_wrong".into());
    let ours = bench.case().evidence().computed.unwrap();
    assert_eq!(codes(&bench.case().causes_of(&ours)), [(Code::SameDigest, false)]);
}

#[test]
fn a_lost_timestamp_and_a_copied_entry_prove_nothing() {
    let mut bench = Bench::sample("stripe");
    let header = bench.request.header_text("stripe-signature").unwrap().into_owned();
    let other = "cd".repeat(32);
    bench
        .request
        .set_header("stripe-signature", format!("{header},v0={other},v1={other}"))
        .unwrap();
    assert_eq!(codes(&bench.case().causes_of(&other)), [(Code::Comparison, false)]);
    bench.request.set_header("stripe-signature", header.split_once(',').unwrap().1).unwrap();
    assert_eq!(codes(&bench.case().signature_causes()), [(Code::TimestampChanged, false)]);
}

#[test]
fn a_refused_time_is_explained() {
    let cause = |timestamp: &str, recent_ages_ms| {
        let mut bench = Bench::sample("snapex");
        let signer = Signer { keys: &bench.keys, url: None, time: None };
        bench.request =
            signing::sign_with_time_text(bench.provider, bench.request, &signer, timestamp)
                .unwrap();
        Case { recent_ages_ms, ..bench.case() }.time_cause().map(|cause| (cause.code, cause.proved))
    };
    assert_eq!(cause("1789999700", vec![]), None);
    assert_eq!(cause("1790000000123", vec![]), Some((Code::TimestampUnit, true)));
    assert_eq!(cause("1790028801", vec![]), Some((Code::TimestampOffset, false)));
    assert_eq!(cause("1789999000", vec![1_001_000, 998_000]), Some((Code::TimestampClock, false)));
    assert_eq!(
        cause("1789999000", vec![1_000, 998_000, 998_000]),
        Some((Code::TimestampLate, false))
    );
    assert_eq!(cause("soon", vec![]), Some((Code::TimestampUnreadable, false)));
    for absurd in ["9223372036854775807", "-9223372036854775808"] {
        assert_eq!(cause(absurd, vec![i64::MIN]), Some((Code::TimestampLate, false)));
    }
}

#[test]
fn a_cancelled_search_stops() {
    let bench = Bench::sample("snapex").with_body(|body| [body, b"\n"].concat());
    bench.cancel.cancel();
    assert_eq!(proved(&bench.case().signature_causes()), [""; 0]);
}

#[test]
fn every_cause_has_its_words() {
    for (&code, side) in Code::VARIANTS.iter().cartesian_product([Side::Request, Side::Computed]) {
        let cause = Cause::hint(code, side, String::new());
        assert!(!cause.title().starts_with("cause-") && cause.fix().ends_with('.'), "{code}");
    }
}

fn verifies_as(spec: SchemeSpec, bench: &Bench) -> bool {
    let file = format!("name = 'Mine'\n[scheme]\n{}", toml::to_string(&spec).unwrap());
    let provider = Provider::read("mine.toml", &file).unwrap();
    signing::judge(&provider, &bench.request, &bench.case().context).signature
        == SignatureVerdict::Valid
}

#[test]
fn common_schemes_are_worked_out() {
    let known = "snapex ironixpay stripe svix standard-webhooks slack paddle github shopify paystack \
        vercel square hubspot twitch workos sanity zendesk cryptobot nowpayments pagerduty";
    for id in known.split_whitespace() {
        let bench = Bench::sample(id);
        let found = infer(&bench.request, &bench.keys.secrets[0], Some(&bench.url), &bench.cancel);
        let scheme = found.unwrap_or_else(|| panic!("{id} was not worked out")).scheme;
        assert_eq!(
            scheme.timestamp.is_some() || scheme.timestamp_entry.is_some(),
            bench.provider.scheme.signed.has(&Part::Timestamp),
            "{id}"
        );
        assert!(verifies_as(scheme, &bench), "{id}");
    }
}

#[test]
fn no_scheme_is_worked_out_from_a_wrong_secret() {
    let bench = Bench::sample("snapex");
    assert!(infer(&bench.request, &Secret::new("whsec_wrong"), None, &bench.cancel).is_none());
}
