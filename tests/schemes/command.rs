//! The `providers` command, and each provider through `verify` and `sign`.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::json;

use crate::fixtures::{CATALOGUE, case, plain_case};
use crate::support::{App, Home, Message, SECRET, assert_has, post, snapex};

const ACME: &str = "name = 'Acme'\n[scheme]\nsigned = '{body}'\nsignature = 'header:X-Acme'\n";

/// From a provider that has no file, signed with none of the product's code.
fn unknown_request() -> Message {
    let (time, body) = (snapex::now(), r#"{"id":"ev_7","type":"счёт.оплачен"}"#);
    let mac = Hmac::<sha2::Sha512>::new_from_slice(SECRET.as_bytes()).unwrap();
    let digest = hex::encode(mac.chain_update(format!("{time}:{body}")).finalize().into_bytes());
    post("/in", &[("Acme-Signature", &format!("t={time},s={digest}"))], body)
}

#[test]
fn providers_are_listed_searched_and_shown() {
    let home = Home::default();
    let all = home.json("providers");
    assert_eq!(all.len(), 55);
    assert!(all.iter().any(|record| record["id"] == "snapex" && record["name"] == "SnapEX Pay"));
    let found = home.json("providers list x-hub-signature");
    assert_eq!(
        Vec::from_iter(found.iter().map(|record| &record["id"])),
        ["bitbucket", "github", "meta"]
    );
    let shown = home.ok("providers show SnapEX");
    for part in ["{timestamp}.{body}", "Webhook-Id (not signed)", "10 s, 1 min, 5 min, 15 min"] {
        assert_has(&shown, part);
    }
    assert_has(&home.ok("providers show adyen"), "only these fields");
    assert_has(&home.refused("providers show strip"), "stripe");
}

#[test]
fn every_provider_is_signed_and_verified_with_no_provider_named() {
    let home = Home::default();
    for provider in CATALOGUE.all() {
        let case = plain_case(provider);
        home.file("in.http", case.request().to_bytes());
        home.file("public", &case.secret);
        home.file("private", case.private_key.as_ref().unwrap_or(&case.secret));
        let params = case.params.iter().map(|(name, value)| format!(" --param {name}={value}"));
        let common = format!("--url '{}' --at 1900000000{}", case.url, String::from_iter(params));
        let signed = home.run(&format!("sign in.http --secret-file private {common}")).ends_with(0);
        home.file("out.http", signed.stdout);
        let record = &home.json(&format!("verify out.http --secret-file public {common}"))[0];
        assert_eq!(
            (&record["provider"], &record["signature"]),
            (&json!(provider.id), &json!("valid"))
        );
    }
}

#[test]
fn an_unknown_scheme_is_worked_out_saved_and_then_detected() {
    let home = Home::default();
    home.capture([unknown_request()]);
    assert_has(&home.refused("providers infer 1"), "--secret-env");
    let wrong = home.run("providers infer 1 --secret-env OTHER_SECRET --save").ends_with(1);
    assert_has(&wrong.stderr, "No common HMAC layout");

    let file = home.ok("providers infer 1 --secret-env SECRET --name 'Acme Pay' --save");
    assert!(file.contains("hmac-sha512") && !file.contains(SECRET), "{file}");
    home.file("next.http", unknown_request().to_bytes());
    let record = &home.json("verify next.http --secret-env SECRET")[0];
    assert_eq!(
        ["provider", "signature", "timestamp", "event_id"].map(|field| &record[field]),
        ["acme-pay", "valid", "fresh", "ev_7"]
    );
    let again = "providers infer next.http --secret-env SECRET --name 'acme pay' --save";
    assert_has(&home.refused(again), "already");
}

#[test]
fn a_file_is_checked_added_used_and_removed() {
    let (home, app) = (Home::default(), App::accepting());
    home.file("Acme.toml", ACME.replace("{body}", "{bdy}"));
    assert_has(&home.run("providers check Acme.toml").ends_with(1).text(), "Acme.toml, line 3");
    assert_has(&home.refused("providers add Acme.toml"), "line 3");
    home.file("Acme.toml", ACME);
    home.ok("providers add Acme.toml");
    assert_has(&home.ok("providers check"), "no mistakes");
    assert_has(&home.refused("providers add Acme.toml"), "--replace");
    assert_eq!(home.ok("providers show acme --file"), ACME);

    home.ok("endpoint set default --provider acme --secret-env SECRET");
    home.ok(&format!("send {} --sample anything", app.url));
    let mac = Hmac::<sha2::Sha256>::new_from_slice(SECRET.as_bytes()).unwrap().chain_update("{}");
    assert_eq!(app.received()[0].header("x-acme"), Some(hex::encode(mac.finalize().into_bytes())));

    assert_has(&home.refused("providers remove acme --yes"), "“default” uses acme");
    home.ok("endpoint set default --provider snapex");
    assert_has(&home.refused("providers remove acme"), "--yes");
    home.ok("providers remove acme --yes");
    assert_has(&home.refused("providers remove stripe --yes"), "built in");
    assert_eq!(home.json("providers").len(), 55);
}

#[test]
fn a_broken_file_is_reported_and_stops_nothing() {
    let home = Home::default();
    home.file("data/providers/snapex.toml", "name = 'Mine'\n[scheme\n");
    home.file("in.http", snapex::event("evt_1").to_bytes());
    let ran = home.run("verify in.http --secret-env SECRET").ends_with(0);
    assert_has(&ran.stderr, "snapex.toml, line 2");
}

#[test]
fn a_test_key_pair_signs_what_its_public_key_verifies() {
    let (home, app) = (Home::default(), App::accepting());
    home.ok(&format!("target add staging {} --secret-env SECRET", app.url));
    for (sent, (id, sample)) in [("discord", "1"), ("sendgrid", "delivered")].iter().enumerate() {
        let public = home.ok(&format!("providers keys {id} --target staging"));
        assert_eq!(home.ok(&format!("providers keys {id} --target staging")), public);
        home.file("public", public);
        home.ok(&format!("send staging --provider {id} --sample {sample}"));
        home.file("sent.http", app.received()[sent].to_bytes());
        home.ok("verify sent.http --secret-file public");
    }
    home.ok("send staging --provider snapex --sample invoice.paid");
    home.file("sent.http", app.received()[2].to_bytes());
    home.ok("verify sent.http --secret-env SECRET");

    home.file("public", home.ok("providers keys alipay --out private"));
    let private = std::fs::read(home.path().join("private")).unwrap();
    assert_has(&home.refused("providers keys alipay --out private"), "cannot be made");
    assert_eq!(std::fs::read(home.path().join("private")).unwrap(), private);
    home.file("in.http", case("alipay/valid-plain").request().to_bytes());
    home.file("out.http", home.run("sign in.http --secret-file private").ends_with(0).stdout);
    home.ok("verify out.http --secret-file public");
    assert_has(&home.refused("sign in.http --secret-file public"), "not a private key");
    assert_has(&home.refused("providers keys stripe --out other"), "shared secret");
}

#[test]
fn a_payload_is_decrypted_with_its_key() {
    let (home, case) = (Home::default(), case("wechat-pay/valid-plain"));
    home.file("in.http", case.request().to_bytes());
    let with = |key: &str| home.run(&format!("providers decrypt in.http --param apiv3_key={key}"));
    assert_has(&with(&case.params["apiv3_key"]).ends_with(0).text(), "out_trade_no");
    assert_has(&with(&"k".repeat(32)).ends_with(1).stderr, "does not decrypt");
    assert_has(&home.refused("providers decrypt in.http"), "apiv3_key");
}
