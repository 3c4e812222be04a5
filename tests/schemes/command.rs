//! The `providers` command, and each provider through `verify` and `sign`.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::json;

use crate::fixtures::{CATALOGUE, case, plain_case, signing_providers};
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
    assert_eq!(all.len(), CATALOGUE.all().len());
    assert!(all.iter().any(|record| record["id"] == "snapex" && record["name"] == "SnapEX Pay"));
    let found = home.json("providers list x-hub-signature-256");
    assert_eq!(
        Vec::from_iter(found.iter().map(|record| &record["id"])),
        ["gitea", "github", "meta"]
    );
    let shown = home.ok("providers show SnapEX");
    for part in ["{timestamp}.{body}", "Webhook-Id (not signed)", "10 s, 1 min, 5 min, 15 min"] {
        assert_has(&shown, part);
    }
    assert_has(&home.ok("providers show adyen"), "only these fields");
    assert_has(&home.refused("providers show strip"), "stripe");
}

#[test]
fn a_provider_is_found_by_any_of_its_names() {
    let home = Home::default();
    for (query, id) in [
        ("Forgejo", "gitea"),
        ("易支付", "epay"),
        ("РОБОКАССА", "robokassa"),
        ("wechatpay", "wechat-pay"),
        ("line", "line"),
    ] {
        assert_eq!(home.json(&format!("providers list {query}"))[0]["id"], id, "{query}");
    }
    assert_has(&home.refused("providers show forgejo"), "Did you mean gitea?");
    assert_has(&home.refused("providers show robokasa"), "Did you mean robokassa");
    assert!(home.refused("providers show pay").len() < 120);
    assert!(!home.refused("providers show zzzz").contains("mean"));
}

#[test]
fn each_built_in_provider_says_how_its_scheme_is_known_and_a_users_file_need_not() {
    let home = Home::default();
    let all = home.json("providers");
    assert!(all.iter().all(|record| record["source"].is_string()));
    for (source, words) in
        [("sdk", "own SDK"), ("docs", "provider’s docs"), ("second-hand", "second-hand")]
    {
        let id = all.iter().find(|record| record["source"] == source).unwrap()["id"].as_str();
        assert_has(&home.ok(&format!("providers show {}", id.unwrap())), words);
    }
    home.file("data/providers/stripe.toml", ACME);
    assert!(!home.ok("providers show stripe").contains("Evidence"));
    assert!(home.json("providers show stripe")[0]["source"].is_null());
}

/// Infers a file from the first request, under which it is valid and the second is not.
fn assert_inferred(secret: &str, [good, forged]: [Message; 2], expected: &str) {
    let home = Home::default();
    home.file("secret", secret);
    home.file("good.http", good.to_bytes());
    home.file("forged.http", forged.to_bytes());
    let file = home.ok("providers infer good.http --secret-file secret --name Acme --save");
    assert!(file.contains(expected) && !file.contains(secret), "{expected}: {file}");
    home.ok("verify good.http --secret-file secret --provider acme");
    let ran = home.run("verify forged.http --secret-file secret --provider acme --json");
    assert_has(&ran.ends_with(1).text(), r#""signature":"invalid""#);
}

#[test]
fn tokens_are_worked_out() {
    let sent = |name, values: [&str; 2]| values.map(|value| post("/", &[(name, value)], "{}"));
    assert_inferred("tok-77", sent("Authorization", ["Bearer tok-77", "Bearer tok-7"]), "bearer");
    assert_inferred(
        "user:pw",
        sent("Authorization", ["Basic dXNlcjpwdw==", "Basic dTpw"]),
        "basic",
    );
    assert_inferred("tok-77", sent("X-Pass", ["Token tok-77", "Token no"]), r#""Token ""#);
    let in_query = ["/?key=tok-77", "/?key=no"].map(|target| post(target, &[], "{}"));
    assert_inferred("tok-77", in_query, "query:key");

    let home = Home::default();
    home.file("in.http", post("/", &[("X-Pass", &format!("start_{SECRET}"))], "{}").to_bytes());
    home.run("providers infer in.http --secret-env SECRET").ends_with(1);
}

#[test]
fn sorted_fields_are_worked_out_in_each_syntax() {
    fn hashed<D: sha2::Digest>(text: &str) -> String {
        hex::encode(D::digest(text.replace('#', SECRET)))
    }
    let in_body =
        |body: String| [body.clone(), body.replace("9.5", "1.5")].map(|body| post("/", &[], &body));

    let sign = hashed::<md5::Md5>("money=9.5&name=会员#");
    let target = format!("/?name=%E4%BC%9A%E5%91%98&money=9.5&note=&sign={sign}&sign_type=MD5");
    let in_query = [target.clone(), target.replace("9.5", "1.5")].map(|at| post(&at, &[], ""));
    assert_inferred(SECRET, in_query, "{fields less=sign_type empty=drop}{secret}");

    let sign = hashed::<md5::Md5>("fee=9.5&no=7&key=#").to_uppercase();
    let xml = format!("<xml><no><![CDATA[7]]></no><sign>{sign}</sign><fee>9.5</fee></xml>");
    assert_inferred(SECRET, in_body(xml), "&key={secret}");

    let sign = hashed::<sha2::Sha256>("9.5#Заказ");
    let json = format!(r#"{{"Title":"Заказ","Amount":9.5,"Data":{{"a":1}},"Token":"{sign}"}}"#);
    assert_inferred(SECRET, in_body(json), "with=Password=secret");

    let mac = Hmac::<sha2::Sha512>::new_from_slice(SECRET.as_bytes()).unwrap();
    let sign = hex::encode(mac.chain_update("a=x%20y&b=&sum=9.5").finalize().into_bytes());
    assert_inferred(SECRET, in_body(format!("sum=9.5&b=&a=x+y&mac={sign}")), "encode=rfc3986");
}

#[test]
fn every_provider_is_signed_and_verified_and_named_only_where_it_cannot_be_detected() {
    let home = Home::default();
    for provider in signing_providers() {
        let case = plain_case(provider);
        home.file("in.http", case.request().to_bytes());
        home.file("public", &case.secret);
        home.file("private", case.private_key.as_ref().unwrap_or(&case.secret));
        // A set of public keys gives the private one its id.
        let is_set = case.private_key.is_some() && case.secret.starts_with('{');
        let keys = if is_set { "private --secret-file public" } else { "private" };
        let params = case.params.iter().map(|(name, value)| format!(" --param '{name}={value}'"));
        let is_detected =
            CATALOGUE.detect(&case.request()).is_some_and(|one| one.id == provider.id);
        let named = (!is_detected).then(|| format!(" --provider {}", provider.id));
        let options = String::from_iter(params.chain(named));
        let common = format!("--url '{}' --at 1900000000{options}", case.url);
        let signed = home.run(&format!("sign in.http --secret-file {keys} {common}")).ends_with(0);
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
    assert_has(&wrong.stderr, "No common scheme");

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
    assert_eq!(home.json("providers").len(), CATALOGUE.all().len());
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
