//! The provider picker, the catalogue, and describing one's own provider.

use egui::{Key, Modifiers};
use hmac::{Hmac, KeyInit, Mac};
use hookloupe::engine::test_public_key;
use hookloupe::model::{CaptureId, Endpoint, SignatureVerdict};
use hookloupe::ui::providers::{CatalogueDialog, ProviderDialog, picker};

use crate::bench::{Bench, Inspect, keys};
use crate::harness::Drive;
use crate::support::{Message, OTHER_SECRET, SECRET, post, snapex};

/// From a provider that has no file.
fn acme_request() -> Message {
    let (time, body) = (snapex::now().to_string(), r#"{"id":"ev_7","type":"order.paid"}"#);
    let mac = Hmac::<sha2::Sha256>::new_from_slice(SECRET.as_bytes()).unwrap();
    let digest = hex::encode(mac.chain_update(format!("{time}\n{body}")).finalize().into_bytes());
    post("/in", &[("Acme-Signature", &format!("sha256={digest}")), ("Acme-Time", &time)], body)
}

#[test]
fn the_picker_is_searched_by_name_or_header_with_keys_or_the_pointer() {
    let bench = Bench::default();
    let mut panel = bench.panel(None, |ui, context, chosen| _ = picker(ui, context, chosen));
    panel.click("Provider");
    panel.fill("Search by name or header", "forgejo");
    assert!(panel.sees("Gitea (Forgejo)") && !panel.sees("GitHub"));
    panel.fill("Search by name or header", "x-hub-signature-256");
    assert!(panel.sees("GitHub") && !panel.sees("Adyen"));
    panel.press(Modifiers::NONE, Key::ArrowDown);
    panel.press(Modifiers::NONE, Key::Enter);
    assert_eq!(panel.state().as_deref(), Some("github"));
    panel.choose("Provider", "Adyen");
    assert_eq!(panel.state().as_deref(), Some("adyen"));
    panel.choose("Provider", "Detect from each request");
    assert_eq!(*panel.state(), None);
}

#[test]
fn the_catalogue_parses_only_the_provider_that_it_shows() {
    let bench = Bench::default();
    let mut dialog = bench.dialog(CatalogueDialog::new(None));
    dialog.fill("Search by name or header", "Страйп");
    dialog.wait_for("Stripe-Signature");
    assert!(dialog.sees("Checked against the provider’s own SDK"));
    assert!(bench.engine.config().catalogue.files_parsed() <= 2);
}

#[test]
fn a_request_that_fits_two_providers_is_given_one_with_a_click() {
    let bench = Bench::default();
    bench.change_default(|own| own.keys = keys(SECRET));
    let time = snapex::now();
    let signature = format!("t={time},v1={}", snapex::digest(SECRET, &time.to_string(), b"{}"));
    let headers = [("Stripe-Signature", signature.as_str()), ("Paddle-Signature", "ts=1;h1=ab")];
    let mut window = bench.window();
    window.receive(&post("/", &headers, "{}"));
    window.select(1);
    window.wait_for("does not say who sent it");
    window.click("Use Stripe for Any path");
    window.wait_for("Signature valid");
}

#[test]
fn sorted_fields_in_xml_are_worked_out_in_the_form() {
    let bench = Bench::default();
    let sign = hex::encode(<md5::Md5 as md5::Digest>::digest(format!("a=1&b=2&key={SECRET}")));
    let mut window = bench.window();
    window.receive(&post("/in", &[], format!("<r><b>2</b><a>1</a><mark>{sign}</mark></r>")));
    window.select(1);
    window.command("Describe your own provider");
    window.fill("Secret", SECRET);
    window.click("Work out the scheme");
    window.wait_for("This layout gives");
    window.fill("Name", "Acme");
    window.click("Save");
    window.wait_for("Signature valid");
}

#[test]
fn a_scheme_is_worked_out_and_saving_it_rechecks_the_capture() {
    let bench = Bench::default();
    let mut window = bench.window();
    window.receive(&acme_request());
    window.select(1);
    window.command("Describe your own provider");
    window.fill("Secret", "not the one");
    window.click("Work out the scheme");
    window.wait_for("No common scheme");
    window.fill("Secret", SECRET);
    window.click("Work out the scheme");
    window.wait_for("Fresh");
    window.click("Save");
    window.wait_for("Give the provider a name");
    window.fill("Name", "Acme Pay");
    window.click("Save");
    window.wait_for("Acme Pay, Valid");
    let file = std::fs::read_to_string(bench.engine.providers_dir().join("acme-pay.toml")).unwrap();
    assert!(file.contains("header:Acme-Time") && !file.contains(SECRET), "{file}");
}

#[test]
fn the_verdict_follows_the_form_as_it_is_typed() {
    let bench = Bench::for_snapex();
    bench.capture([acme_request()]);
    let mut dialog = bench.dialog(ProviderDialog::new(Some(CaptureId(1))));
    dialog.fill("Signature", "Acme-Sig");
    dialog.wait_for("Unsigned");
    dialog.fill("Signature", "Acme-Signature");
    dialog.fill("Prefix", "sha256=");
    dialog.wait_for("Invalid");
    dialog.fill("Signed text", r"{timestamp}\n{body}");
    dialog.wait_for("where the timestamp is");
    dialog.fill("Timestamp", "Acme-Time");
    dialog.wait_for("Valid");
    dialog.fill("Name", "Stripe");
    dialog.click("Save");
    dialog.wait_for("There is a provider “stripe” already");
    dialog.fill("Name", "Акме");
    dialog.click("Save");
    dialog.wait_for("The provider is saved");
    let config = bench.engine.config();
    assert!(config.catalogue.get("акме").is_some());
    assert_eq!(config.default_endpoint().provider.as_deref(), Some("snapex"));
}

#[test]
fn a_broken_file_is_corrected_and_removed_from_the_catalogue() {
    let bench = Bench::default();
    let path = bench.engine.providers_dir().join("Acme.toml");
    let text = "name = 'Acme'\n[scheme]\nsignature = 'header:X-Acme'\nsigned = '{bdy}'\n";
    std::fs::create_dir_all(bench.engine.providers_dir()).unwrap();
    std::fs::write(&path, text).unwrap();
    bench.engine.reload().unwrap();
    let mut dialog = bench.dialog(CatalogueDialog::new(None));
    dialog.wait_for("Acme.toml, line 4");
    dialog.click("Correct the file");
    dialog.wait_for("Line 4");
    let probing = format!("{}\n[[handshake]]\nwhen = 'secret = a*'", text.replace("bdy", "body"));
    dialog.fill("Provider file", &probing);
    dialog.wait_for("piece by piece");
    dialog.fill("Provider file", &text.replace("bdy", "body"));
    dialog.click("Save");
    dialog.wait_for("X-Acme: <hex>");
    assert!(std::fs::read_to_string(&path).unwrap().contains("{body}"));
    dialog.click("Remove…");
    dialog.click("Remove");
    dialog.wait_gone("X-Acme: <hex>");
    assert!(!path.exists());
}

#[test]
fn a_targets_key_pair_is_generated_and_its_public_key_shown() {
    let bench = Bench::default();
    bench.add_target("Staging", "http://127.0.0.1:9/", Some(SECRET));
    let mut dialog = bench.dialog(CatalogueDialog::new(None));
    dialog.fill("Search by name or header", "discord");
    dialog.click("Generate a key pair");
    dialog.find("Copy the public key");
    let config = bench.engine.config();
    let keys = &config.targets[0].keys;
    assert_eq!(keys.secrets[0].expose(), SECRET);
    assert!(dialog.sees(&test_public_key(config.catalogue.get("discord").unwrap(), keys).unwrap()));
    assert!(!dialog.sees("PRIVATE"));
    dialog.choose("Form of the key", "JWKS");
    dialog.wait_for(r#"{"keys":[{"crv":"Ed25519""#);
}

#[test]
fn a_worked_out_scheme_stays_valid_beside_another_senders_secret() {
    let bench = Bench::default();
    bench.change_default(|own| {
        (own.provider, own.keys) = (Some("snapex".into()), keys(OTHER_SECRET));
    });
    bench.forward_to("http://127.0.0.1:9/");
    bench.store_at(&acme_request(), jiff::Timestamp::now());
    let mut window = bench.window();
    window.select(1);
    window.command("Describe your own provider");
    window.fill("Secret", SECRET);
    window.click("Work out the scheme");
    window.wait_for("Add the endpoint /in with this provider and secret");
    window.wait_for("This layout gives");
    window.fill("Name", "Acme Pay");
    window.click("Save");
    window.wait_for("It is used, with the secret, for: /in");
    window.wait_until("a valid capture", |_| {
        let summary = bench.engine.history().capture(CaptureId(1)).unwrap().summary;
        summary.state.signature == SignatureVerdict::Valid
    });
    let config = bench.engine.config();
    let (made, default) = (config.route("/in"), config.default_endpoint());
    assert_eq!((made.provider.as_deref(), &made.keys), (Some("acme-pay"), &keys(SECRET)));
    assert_eq!((default.provider.as_deref(), &default.keys), (Some("snapex"), &keys(OTHER_SECRET)));
    assert_eq!(made.forward, default.forward);
}

#[test]
fn an_endpoint_takes_only_a_scheme_that_verifies_and_keeps_its_own_secret() {
    let bench = Bench::default();
    let (name, path, provider) = ("in".into(), "/in".into(), Some("snapex".into()));
    let own = Endpoint { name, path, provider, keys: keys(OTHER_SECRET), ..Endpoint::default() };
    bench.engine.save_endpoint(None, own.clone()).unwrap();
    bench.capture([acme_request()]);

    let mut dialog = bench.dialog(ProviderDialog::new(Some(CaptureId(1))));
    dialog.wait_for("Tried on request #1");
    dialog.fill("Name", "Unrelated");
    dialog.fill("Signature", "X-Unrelated");
    dialog.click("Save");
    dialog.wait_for("The provider is saved");
    assert_eq!(bench.engine.config().endpoint("in"), Some(&own));

    let mut dialog = bench.dialog(ProviderDialog::new(Some(CaptureId(1))));
    dialog.fill("Secret", SECRET);
    dialog.click("Work out the scheme");
    dialog.wait_for("Fresh");
    dialog.click("Use this provider and secret for: /in");
    dialog.wait_for("the secret is not saved");
    dialog.click("Use this provider and secret for: /in");
    dialog.fill("Name", "Acme");
    dialog.click("Save");
    dialog.wait_for("with the secret, for: /in");
    let config = bench.engine.config();
    let secrets = config.route("/in").keys.secrets.iter().map(|secret| secret.expose());
    assert_eq!(Vec::from_iter(secrets), [SECRET, OTHER_SECRET]);
}
