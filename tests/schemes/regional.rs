//! The regional providers, on model-written cases: verdicts, events, replies and signing again.

use std::sync::LazyLock;

use hookloupe::body::document::{self, Kind, Syntax};
use hookloupe::body::edit::FieldEdit;
use hookloupe::model::{Keys, Reply, Request, SignatureVerdict};
use hookloupe::provider::{Fields, Provider};
use hookloupe::signing::{self, Asked, Signer};
use serde_json::Value;

use crate::fixtures::{CATALOGUE, Case, NOW, provider, replaced};
use crate::support::{Answer, App, Home, assert_has, closed_url, exchange};

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let lines = include_str!("../fixtures/signatures-regional.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
});

fn case(name: &str) -> &'static Case {
    CASES.iter().find(|case| case.name == name).unwrap_or_else(|| panic!("no case {name}"))
}

fn valid_cases() -> impl Iterator<Item = &'static Case> {
    CASES.iter().filter(|case| case.signature == "valid")
}

fn reply_as(case: &Case, provider: &Provider, request: &Request, is_chosen: bool) -> Reply {
    let keys = case.keys();
    let context = case.context(&keys);
    let judgement = signing::judge(provider, request, &context);
    let asked = Asked { context: &context, judgement: &judgement, is_chosen };
    let handshake = signing::handshake(provider, request, &asked);
    handshake.unwrap_or_else(|| signing::success_reply(provider, request, &asked))
}

fn reply(case: &Case, request: &Request) -> Reply {
    reply_as(case, case.provider(), request, false)
}

fn signed_again(case: &Case, request: Request) -> Request {
    let (keys, time) = (case.signing_keys(), case.context(&Keys::default()).arrived);
    let signer = Signer { keys: &keys, url: Some(&case.url), time };
    signing::sign(case.provider(), request, &signer).unwrap().framed().unwrap()
}

#[track_caller]
fn assert_none(faults: impl Iterator<Item = String>) {
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_case_gets_its_verdicts_and_id() {
    assert_none(CASES.iter().filter_map(|case| {
        let judged = case.judge(&case.request());
        let got = (judged.signature.to_string(), judged.timestamp.to_string(), judged.event_id);
        let wanted = (case.signature.clone(), case.timestamp.clone(), case.event_id.clone());
        (got != wanted).then(|| format!("{}: {got:?}, not {wanted:?}", case.name))
    }));
}

#[test]
fn every_valid_case_is_detected() {
    assert_none(valid_cases().filter_map(|case| {
        let got = CATALOGUE.detect(&case.request()).map(|found| found.id.as_str());
        let wanted = if case.provider == "heleket" { "cryptomus" } else { &case.provider };
        (got != Some(wanted)).then(|| format!("{}: {got:?}", case.name))
    }));
}

#[test]
fn replies_payloads_and_events_are_as_expected() {
    let mut faults = Vec::new();
    for line in include_str!("../fixtures/expect-regional.jsonl").lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let name = expected["name"].as_str().unwrap();
        // Providers' own vectors are not kept here.
        if name.ends_with("published-vector") {
            continue;
        }
        let case = case(name);
        let (provider, request, keys) = (case.provider(), case.request(), case.keys());
        let mut check = |what: &str, got: &[u8], wanted: &Value| {
            if wanted.as_str().is_some_and(|wanted| wanted.as_bytes() != got) {
                faults.push(format!("{name}: {what} is {}", String::from_utf8_lossy(got)));
            }
        };
        check("the reply", &reply(case, &request).body, &expected["reply"]);
        let plain = signing::decrypt(provider, &request, &keys).map(Result::unwrap).or_else(|| {
            let data = Fields::new(&request).get(&"form:data".parse().unwrap())?.bytes;
            Some(document::Wrapped::open(&data)?.document.into_owned())
        });
        check("the payload", &plain.unwrap_or_default(), &expected["plaintext"]);
        for (path, text) in expected["shown"].as_object().into_iter().flatten() {
            let outline = document::outline(request.body(), encoding_rs::GBK).unwrap();
            check(path, &document::find(&outline, &path.parse().unwrap())[0].bytes, text);
        }
        let opened = signing::opened(provider, &request, &keys).unwrap_or(request);
        let fields = Fields::new(&opened);
        let naming = Vec::from_iter(provider.event.id_with.iter().filter_map(|at| fields.get(at)));
        for value in expected["event"].as_array().into_iter().flatten() {
            let is_named = naming.iter().any(|found| *value == *found.text());
            if !is_named || case.judge(&case.request()).id_with_hash.is_none() {
                faults.push(format!("{name}: {value} does not name the event"));
            }
        }
    }
    assert_none(faults.into_iter());
}

#[test]
fn an_edited_request_fails_or_is_unsigned_there_and_verifies_once_signed_again() {
    let can_sign = |case: &&Case| case.private_key.is_some() || !case.secret.starts_with("MII");
    assert_none(valid_cases().filter(can_sign).filter_map(|case| {
        let (provider, keys, request) = (case.provider(), case.keys(), case.request());
        let opened = signing::opened(provider, &request, &keys).unwrap_or(request.clone());
        let order = Fields::new(&opened).first(&provider.event.order).and_then(|(at, _)| at.path());
        let payload = opened.payload();
        let entries = document::entries(&payload, Syntax::of(&payload)).unwrap_or_default();
        let is_text = entries.iter().any(|entry| entry.value.kind != Kind::Null);
        let edit = match &order {
            Some(path) => format!("{path}=заказ 订单&7").parse(),
            None if is_text && !request.body().is_empty() => {
                FieldEdit::adding("remark=заказ 订单&7")
            }
            None => FieldEdit::adding("remark=7"),
        };
        let edits = [edit.unwrap()];
        let edited = signing::edit_decrypted(provider, request, &keys, |one| one.edited(&edits));
        let judged = case.judge(&signed_again(case, edited.unwrap()));
        let has_order = order.is_none() || judged.order.as_deref() == Some("заказ 订单&7");
        (!judged.is_valid_and_fresh() || !has_order).then(|| format!("{}: {judged:?}", case.name))
    }));
}

#[test]
fn signing_an_untouched_request_again_changes_no_byte() {
    let is_repeatable =
        |case: &&Case| case.private_key.is_none() && case.name.ends_with("/valid-cjk-body");
    assert_none(valid_cases().filter(is_repeatable).filter_map(|case| {
        let signer = Signer { keys: &case.keys(), url: Some(&case.url), time: None };
        let again = signing::sign(case.provider(), case.request(), &signer).unwrap();
        (again != case.request()).then(|| case.name.clone())
    }));
}

#[test]
fn every_payment_sample_names_its_order_and_amount() {
    let ids = CASES.iter().map(|case| case.provider.as_str()).chain(["yookassa"]);
    assert_none(std::collections::BTreeSet::from_iter(ids).into_iter().filter_map(|id| {
        let (provider, event) = (provider(id), &provider(id).event);
        let keys = signing::made_up_keys(provider).unwrap();
        let samples = match signing::signed_samples(provider, NOW) {
            Ok(samples) => samples,
            Err(cause) => return Some(format!("{id}: {cause:#}")),
        };
        // A key that is made from the secret is another each time, so the sample is read unsigned.
        let plain = signing::sample(provider, None, NOW).unwrap();
        let judged = crate::fixtures::judge(provider, &plain, &keys);
        let is_named = (event.order.is_empty() || judged.order.is_some())
            && (event.amount.is_empty() || judged.amount.is_some());
        let wanted = if id == "heleket" { "cryptomus" } else { id };
        let detected =
            samples.iter().map(|one| CATALOGUE.detect(one).map(|found| found.id.as_str()));
        let detected = Vec::from_iter(detected);
        let is_sound = is_named && !judged.live && detected.iter().all(|one| *one == Some(wanted));
        (!is_sound).then(|| format!("{id}: {detected:?} {judged:?}"))
    }));
}

#[test]
fn a_field_that_a_handler_could_read_otherwise_makes_a_request_invalid() {
    for (name, old, new) in [
        ("epay/valid-plain", "?pid", "?money=&pid"),
        ("epusdt/valid-plain", "{", r#"{"amount":null,"#),
        ("epusdt/valid-plain", "{", r#"{"more":{},"#),
        ("tbank/valid-plain", "{", r#"{"Password":"zRYem5phmaFnBK4l","#),
        ("wechat-pay-v2/valid-plain", "</xml>", "<total_fee></total_fee></xml>"),
        ("wechat-pay-v2/valid-plain", ">81083<", ">8<!-- -->1083<"),
        ("wecom/valid-plain", "</xml>", "<Encrypt>AAAA</Encrypt></xml>"),
        ("robokassa/valid-plain", "&Fee", "&InvId=1&Fee"),
        ("freekassa/valid-multipart", "multipart/form-data", "application/x-www-form-urlencoded"),
        ("plisio/valid-multipart", "boundary=", "boundary=x"),
        ("prodamus/valid-plain", "&sum", "&products=1&sum"),
    ] {
        let changed = replaced(&case(name).request(), old, new);
        assert_eq!(case(name).judge(&changed).signature, SignatureVerdict::Invalid, "{name} {new}");
    }
}

#[test]
fn mailgun_verifies_as_a_multipart_form() {
    let fields = [("timestamp", "1"), ("token", "t0ken"), ("signature", "00"), ("subject", "счёт")];
    let parts = fields.map(|(name, value)| {
        format!("--b\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
    });
    let headers = [("Content-Type", "multipart/form-data; boundary=b")];
    let request = Request::new("POST", "/", headers, parts.concat() + "--b--\r\n").unwrap();
    let (mailgun, keys) = (provider("mailgun"), Keys::from(hookloupe::model::Secret::new("key")));
    let signed = crate::fixtures::sign(mailgun, request, &keys).unwrap();
    // The HMAC of 1800000000t0ken, by OpenSSL.
    assert_has(
        &String::from_utf8_lossy(signed.body()),
        "5f3ecd0ee73e4d1208a7494f4c20fd6d4d31c8efdcf346abcf1a94f62f08674c",
    );
    assert!(crate::fixtures::judge(mailgun, &signed, &keys).is_valid_and_fresh());
    assert_eq!(CATALOGUE.detect(&signed).unwrap().id, "mailgun");
}

#[test]
fn signed_replies_verify_and_go_only_to_valid_requests() {
    use hmac::{KeyInit, Mac};
    let pay = case("wayforpay/valid-cjk-body");
    let answer: Value = serde_json::from_slice(&reply(pay, &pay.request()).body).unwrap();
    let text = format!("{};accept;{}", answer["orderReference"].as_str().unwrap(), pay.at);
    let mac = hmac::Hmac::<md5::Md5>::new_from_slice(pay.secret.as_bytes()).unwrap();
    assert_eq!(answer["signature"], hex::encode(mac.chain_update(text).finalize().into_bytes()));

    // DingTalk's reply is signed and encrypted as its requests are.
    let talk = case("dingtalk/stale");
    let answered = reply(talk, &talk.request());
    let answer: Value = serde_json::from_slice(&answered.body).unwrap();
    let query = ["msg_signature", "timeStamp", "nonce"]
        .map(|name| format!("{name}={}", answer[name].as_str().unwrap()));
    let back = Request::new("POST", &format!("/?{}", query.join("&")), [("A", "b")], answered.body)
        .unwrap();
    assert_eq!(talk.judge(&back).signature, SignatureVerdict::Valid);
    assert_eq!(
        signing::decrypt(talk.provider(), &back, &talk.keys()).unwrap().unwrap(),
        b"success"
    );

    for forged in ["wayforpay/tampered-body", "dingtalk/tampered-body"].map(case) {
        assert_eq!(reply(forged, &forged.request()).body, "");
    }
}

#[test]
fn no_handshake_reads_out_an_event() {
    // An event's signature fits a URL check that has its ciphertext for `echostr`.
    let event = case("wecom/valid-plain");
    let request = event.request();
    let ciphertext = Fields::new(&request).get(&"xml:Encrypt".parse().unwrap()).unwrap().bytes;
    let target =
        format!("{}&echostr={}", request.target(), hookloupe::body::form::encode(&ciphertext));
    let check = Request::new("GET", &target, [("Host", "a")], "").unwrap();
    assert!(event.judge(&check).is_valid_and_fresh());
    assert_eq!(reply(event, &check).body, "");

    let check = case("wecom/valid-handshake");
    assert_eq!(reply(check, &replaced(&check.request(), "nonce=", "nonce=1")).body, "");
    for name in ["feishu/valid-plain", "feishu/tampered-body"] {
        assert_eq!(reply(case(name), &case(name).request()), Reply::empty(200));
    }
}

#[test]
fn a_users_file_uses_keys_in_a_reply_only_where_the_endpoint_names_it() {
    for name in ["wayforpay/valid-plain", "vk/valid-confirmation", "wecom/valid-handshake"] {
        let (case, request) = (case(name), case(name).request());
        let own = Provider::read("own.toml", &built_in_text(&case.provider)).unwrap();
        assert_eq!(reply_as(case, &own, &request, true), reply(case, &request));
        assert_ne!(reply_as(case, &own, &request, false), reply(case, &request));
    }
}

fn built_in_text(id: &str) -> String {
    std::fs::read_to_string(format!("{}/assets/providers/{id}.toml", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn a_file_that_would_sign_or_decrypt_for_a_stranger_is_refused() {
    for (id, old, new, said) in [
        ("wecom", "query:echostr is token", "query:echostr", "read out"),
        ("feishu", "json:challenge is token", "json:challenge", "read out"),
        ("wayforpay", "};accept;", "};{json:email};", "sender's choice"),
        ("vk", "{param:confirmation_code}", "{secret}", "secret"),
        ("tbank", "with=Password=secret", "with=Password=secret as=js-json", "secret"),
        ("epay", "empty=drop}{secret}", "empty=drop}{secret}{now}", "only in a reply"),
        ("epay", "empty=drop", "emty=drop", "emty"),
    ] {
        let text = built_in_text(id).replacen(old, new, 1);
        assert_has(&Provider::read("own.toml", &text).unwrap_err().to_string(), said);
    }
}

#[test]
fn a_refusal_under_status_200_is_no_delivery() {
    for (id, body, is_accepted) in [
        ("cloudpayments", r#"{ "code": 0 }"#, true),
        ("cloudpayments", r#"{"code":13}"#, false),
        ("unitpay", r#"{"error":{"message":"no"}}"#, false),
        ("wechat-pay-v2", "<xml><return_code>SUCCESS</return_code></xml>", true),
        ("wechat-pay-v2", "<xml><return_code>FAIL</return_code><m>SUCCESS</m></xml>", false),
        ("epusdt", "Success\n", true),
        ("epay", "fail", false),
        ("robokassa", "OK862334", true),
        ("robokassa", "OK1", false),
    ] {
        let request = case(&format!("{id}/valid-plain")).request();
        let judged = signing::is_accepted(Some(provider(id)), &request, &Reply::text(200, body));
        assert_eq!(judged, is_accepted, "{id} {body}");
    }
    assert!(provider("wechat-pay").is_refusal(&Reply::text(500, r#"{"code":"FAIL"}"#)));
    assert!(!provider("wechat-pay").is_refusal(&Reply::text(500, "Traceback")));
}

#[test]
fn a_query_is_received_listed_edited_and_resent_as_a_body_is() {
    let (home, epay) = (Home::default(), case("epay/valid-plain"));
    home.file("secret", &epay.secret);
    let receiver = home.listen("--quiet --secret-file secret");
    let other = signed_again(epay, epay.request().edited(&["money=1".parse().unwrap()]).unwrap());
    for request in [epay.request(), epay.request(), other] {
        assert_eq!(exchange(receiver.port, &request.to_bytes()).text(), "success");
    }
    assert_eq!(home.column("money=584.43", "duplicate"), serde_json::json!([null, "identical"]));
    assert_eq!(home.column("money=1", "duplicate"), serde_json::json!(["conflict"]));
    assert_has(&home.run("compare 1 3").text(), "money");

    let app = App::new(|_| Answer::Status(200));
    let line =
        format!("replay 1 --to {}/notify?shop=7 --secret-file secret --set name=订单", app.url);
    home.run(&line).ends_with(1);
    let sent = Request::from_bytes(app.received()[0].to_bytes(), "");
    assert!(sent.target().starts_with("/notify?shop=7&pid=7311&"), "{}", sent.target());
    assert_has(sent.target(), "name=%E8%AE%A2%E5%8D%95");
    // As the gateway does, it leaves the URL's own query unsigned.
    assert!(epay.judge(&replaced(&sent, "shop=7&", "")).is_valid_and_fresh());
    home.file("sent", sent.to_bytes());
    assert_has(&home.run("verify sent --secret-file secret").text(), "query of its own");
}

#[test]
fn an_edited_query_does_not_deliver_the_real_one() {
    let (home, epay) = (Home::default(), case("epay/valid-plain"));
    home.file("secret", &epay.secret);
    home.ok(&format!("endpoint set default --secret-file secret --forward {}", closed_url()));
    exchange(home.listen("--quiet").port, &epay.request().to_bytes());
    let app = App::new(|_| Answer::Text(200, "success".into()));
    home.ok(&format!("endpoint set default --forward {}", app.url));
    home.ok("replay 1 --set money=0.01");
    assert_eq!(home.column("is:undelivered", "id"), serde_json::json!([1]));
    home.ok("replay 1");
    assert_eq!(home.column("is:undelivered", "id"), serde_json::json!([]));
}

#[test]
fn an_event_of_several_fields_repeats_only_with_all_of_them() {
    let (home, bank) = (Home::default(), case("tbank/valid-plain"));
    home.file("secret", &bank.secret);
    let receiver = home.listen("--quiet --secret-file secret");
    for edit in ["Status=CONFIRMED", "Status=REFUNDED", "Status=CONFIRMED", "Pan=1"] {
        let request = signed_again(bank, bank.request().edited(&[edit.parse().unwrap()]).unwrap());
        assert_eq!(exchange(receiver.port, &request.to_bytes()).text(), "OK");
    }
    assert_eq!(
        home.column("", "duplicate"),
        serde_json::json!([null, null, "identical", "conflict"])
    );
}

#[test]
fn a_real_body_does_not_vouch_for_a_forged_query() {
    for (name, forged) in
        [("epay/valid-plain", "money=999"), ("robokassa/valid-plain", "OutSum=999")]
    {
        let (case, form) = (case(name), [("Content-Type", "application/x-www-form-urlencoded")]);
        let verdict = |method, query| {
            let request =
                Request::new(method, &format!("/in?{query}"), form, case.request().payload());
            case.judge(&request.unwrap()).signature
        };
        assert_eq!(verdict("POST", "route=pay"), SignatureVerdict::Valid, "{name}");
        assert_eq!(verdict("POST", forged), SignatureVerdict::Invalid, "{name}");
        assert_eq!(verdict("GET", "route=pay"), SignatureVerdict::Invalid, "{name}");
    }
}
