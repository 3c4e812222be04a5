//! Bodies that hold JSON in a form, are not UTF-8, or do not say their own event type.

use serde_json::json;

use crate::support::*;

const FORM: &str = "application/x-www-form-urlencoded";

fn captured(messages: &[(&str, &[u8])]) -> Home {
    let home = Home::default();
    home.capture(messages.iter().map(|(kind, body)| post("/", &[("Content-Type", kind)], body)));
    home
}

#[test]
fn json_inside_a_form_is_filtered_and_set() {
    let form = "a=%7e&payload=%7b%22user%22%3A%7B%22name%22%3A%22Al%20B%22%2C%22id%22%3A7%7D%7D&z";
    let home = captured(&[(FORM, form.as_bytes()), (FORM, b"payload=plain")]);
    for filter in ["payload.user.id=7", "payload.user.name=Al*B"] {
        assert_eq!(home.column(filter, "id"), json!([1]), "{filter}");
    }
    assert_eq!(home.column("payload.user.id=8", "id"), json!([]));

    let app = App::accepting();
    home.ok(&format!("replay 1 --to {} --set 'payload.user.name=C&\"D'", app.url));
    assert_eq!(app.received()[0].text(), form.replace("Al%20B", "C%26%5C%22D"));
    let mistyped = format!("replay 1 --to {} --set payload.user.nome=x", app.url);
    assert_has(&home.refused(&mistyped), "no field payload.user.nome");
}

#[test]
fn text_is_found_and_set_in_the_declared_charset() {
    let home = captured(&[
        (FORM, b"subject=%B6%A9%B5%A5+7&charset=GBK"),
        ("application/json; charset=\"gb2312\"", b"{\"subject\":\"\xb6\xa9\xb5\xa5 7\"}"),
        ("text/xml", b"<?xml version='1.0' encoding='GBK'?><a>\xb6\xa9\xb5\xa5</a>"),
        (FORM, b"subject=%B6%A9%B5%A5+7"),
        ("text/plain", "д".as_bytes()),
    ]);
    assert_eq!(home.column("订单", "id"), json!([1, 2, 3]));
    assert_eq!(home.column("subject=订单*7", "id"), json!([1, 2]));
    // In GBK these are the bytes of "д" in UTF-8, and the bytes between 订 and 单.
    for stranger in ["写", "┑"] {
        assert_eq!(home.column(stranger, "id"), json!([]));
    }
    let app = App::accepting();
    home.ok(&format!("replay 1 --to {} --set subject=单", app.url));
    assert_eq!(app.received()[0].text(), "subject=%B5%A5&charset=GBK");
}

#[test]
fn a_type_that_stands_in_a_header_is_chosen_or_pointed_out() {
    let (home, app) = (Home::default(), App::accepting());
    home.file("event.json", r#"{"action":"opened"}"#);
    home.file("secret", "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw");
    let line = |options: &str| {
        format!("send {} --secret-file secret --body event.json --provider {options}", app.url)
    };
    for (options, header, kind) in [
        ("github --type issues", "x-github-event", "issues"),
        ("github --type issues.opened", "x-github-event", "issues"),
        ("github -H 'x-github-event: issues'", "x-github-event", "issues"),
        ("shopify --type refunds/create", "x-shopify-topic", "refunds/create"),
        ("gitlab --type 'Issue Hook'", "x-gitlab-event", "Issue Hook"),
    ] {
        assert_eq!(home.run(&line(options)).ends_with(0).stderr, "");
        let got = app.received().pop().unwrap();
        assert_eq!(got.header(header).unwrap(), kind);
        assert_eq!(got.text(), r#"{"action":"opened"}"#);
    }
    for provider in ["github", "gitea", "gitlab", "bitbucket", "shopify", "woocommerce"] {
        assert_has(&home.run(&line(provider)).ends_with(0).stderr, "Choose the type with --type");
    }
    assert_eq!(home.run(&line("stripe")).ends_with(0).stderr, "");
    assert_has(&home.refused(&line("github --type issues.closed")), "whose action is “opened”");
}

#[test]
fn an_audits_body_goes_out_as_the_chosen_type() {
    let (home, app) = (Home::default(), App::accepting());
    home.file("body", "{}");
    let line = format!(
        "audit {} --provider github --secret-env SECRET --body body --check accepts-valid",
        app.url
    );
    assert_has(&home.run(&line).stderr, "--type");
    home.ok(&format!("{line} --type release"));
    let types = app.received().into_iter().map(|got| got.header("x-github-event").unwrap());
    assert_eq!(Vec::from_iter(types), ["push", "release"]);
}

#[test]
fn a_signed_id_that_an_event_lacks_is_the_one_that_it_has_elsewhere() {
    let (home, app) = (Home::default(), App::accepting());
    home.file("token", "whsec_c2lnbmluZyB0b2tlbiBmb3IgdGVzdHM=");
    home.ok(&format!(
        "send {} --provider gitlab --secret-file token --sample 'Push Hook'",
        app.url
    ));
    let sent = app.received().remove(0);
    assert_eq!(sent.header("webhook-id"), Some(sent.header("idempotency-key").unwrap()));
}
