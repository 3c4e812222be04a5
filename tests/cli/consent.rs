//! What is signed, where it goes, and what needs a yes first.

use serde_json::json;

use crate::support::snapex::{accepts, body, event, forged, live, now, signed};
use crate::support::*;

fn signed_ids(app: &App, secret: &str) -> Vec<String> {
    let signed = app.received().into_iter().filter(|got| accepts(secret, got));
    signed.map(|got| got.header("webhook-id").unwrap()).collect()
}

#[test]
fn no_route_signs_a_named_forgery_without_consent() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    home.capture([forged("evt_1")]);
    let url = &app.url;
    for line in [
        format!("replay 1 --to {url} --yes"),
        format!("replay 1 --to {url} --retry"),
        format!("replay 1 --to {url} --preview"),
        format!("replay 1 --to {url} --set data.status=open --secret-env OTHER_SECRET"),
        format!("replay --filter is:live --to {url} --retry --yes"),
        format!("export --ids 1 --resign --to {url}"),
        format!("audit {url} --capture 1 --yes --check accepts-valid"),
    ] {
        let before = app.received().len();
        let refused = home.run(&line).ends_with(2);
        assert_has(&refused.stderr, "1 fails under its endpoint's secret");
        assert_has(&refused.stderr, "--sign-unverified");
        assert_eq!((refused.text(), app.received().len()), (String::new(), before), "{line}");
        home.ok(&format!("{line} --sign-unverified"));
    }
    assert_has(&home.refused(&format!("replay 1 --to {url}")), "--keep-signature");
}

#[test]
fn a_filter_leaves_forgeries_out_and_counts_them() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    home.capture([forged("evt_1"), event("evt_2"), post("/hook", &[], "unsigned")]);
    let ran = home.run(&format!("replay --filter '' --to {}", app.url)).ends_with(0);
    assert_has(&ran.stderr, "2 captures that did not verify were left out");
    assert_eq!((signed_ids(&app, SECRET), app.received().len()), (vec!["evt_2".into()], 1));
    let exported = home.run("export --resign").ends_with(0);
    assert_has(&exported.stderr, "2 captures that did not verify were left out");
    assert_eq!(exported.records().len(), 1);
    home.refused(&format!("replay 1 2 --to {}", app.url));
    assert_has(&home.refused(&format!("replay 1 2 --to {} --sign-unverified", app.url)), "--yes");
}

#[test]
fn what_came_with_no_secret_is_signed_if_it_verifies_now_or_was_picked_alone() {
    let (home, app) = (Home::default(), App::accepting());
    home.capture([live("evt_1"), forged("evt_2")]);
    home.ok(&format!("replay --filter '' --to {} --secret-env SECRET --yes", app.url));
    assert_eq!(signed_ids(&app, SECRET), ["evt_1"]);
    let other = format!("--to {} --secret-env OTHER_SECRET --yes", app.url);
    assert_has(&home.refused(&format!("replay 1 2 {other}")), "2 came with no secret");
    home.refused(&format!("replay --filter id:evt_2 {other}"));
    home.ok(&format!("replay 2 {other}"));
    assert_eq!(signed_ids(&app, OTHER_SECRET), ["evt_2"]);
}

#[test]
fn a_forgery_that_keeps_its_signature_goes_without_the_targets_headers() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    home.ok(&format!("target add app {}/hook --header-env Authorization=TOKEN", app.url));
    home.capture([forged("evt_1")]);
    assert_has(&home.run("replay 1 --to app --keep-signature").ends_with(0).stderr, "without");
    home.ok("replay 1 --to app --keep-signature --sign-unverified");
    let lent = app.received().into_iter().map(|got| got.header("authorization"));
    assert_eq!(Vec::from_iter(lent), [None, Some(TOKEN.into())]);
    assert!(signed_ids(&app, SECRET).is_empty());
}

#[test]
fn a_signed_export_is_never_addressed_to_a_forgers_host() {
    let home = Home::for_snapex();
    home.capture([forged("evt_1")]);
    let line = "export --resign --sign-unverified --format curl";
    let refused = home.run(line).ends_with(2);
    assert!(refused.stderr.contains("--to") && !refused.text().contains("shop.test"));
    let own_app = closed_url();
    home.ok(&format!("endpoint set default --forward {own_app}"));
    let command = home.ok(line);
    assert!(command.contains(&own_app) && !command.contains("shop.test"), "{command}");
}

#[test]
fn a_resend_goes_where_its_own_endpoint_forwards_or_last_sent() {
    let (home, staging, other, shop) =
        (Home::for_snapex(), App::accepting(), App::accepting(), App::accepting());
    home.ok("endpoint add second --provider snapex --secret-env SECRET");
    home.capture([event("evt_1"), signed("/second", "evt_2", &body("evt_2"), SECRET, now())]);
    home.ok(&format!("replay 1 --to {}", staging.url));
    assert_has(&home.refused("replay 2"), "second forwards nowhere");
    home.ok(&format!("replay 2 --to {}", other.url));
    home.ok("replay 1 2");
    home.ok(&format!("endpoint set default --forward {}", shop.url));
    home.ok("replay 1");
    let got = [&staging, &other, &shop].map(|app| signed_ids(app, SECRET));
    assert_eq!(json!(got), json!([["evt_1", "evt_1"], ["evt_2", "evt_2"], ["evt_1"]]));
}

#[test]
fn sending_changes_no_setting_and_saves_no_token_of_a_url() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    home.capture([event("evt_1")]);
    let settings = home.data().join("settings.toml");
    let written = format!("# mine\n{}", std::fs::read_to_string(&settings).unwrap());
    std::fs::write(&settings, &written).unwrap();
    let ran = home.run(&format!("replay 1 --to '{}/hook?token=urltoken123'", app.url)).ends_with(0);
    assert_eq!(app.received()[0].target(), "/hook?token=urltoken123");
    assert_eq!(std::fs::read_to_string(&settings).unwrap(), written);
    assert!(!ran.text().contains("urltoken123"));
    home.assert_no_file_holds("urltoken123");
}

#[test]
fn an_endpoints_token_goes_only_to_its_own_app() {
    let (home, own, other) = (Home::default(), App::accepting(), App::accepting());
    home.file("token", "production-token");
    home.ok(&format!(
        "endpoint add git --provider gitlab --secret-file token --forward {}",
        own.url
    ));
    let request = post(
        "/git",
        &[("X-Gitlab-Token", "production-token"), ("X-Gitlab-Event", "Push Hook")],
        "{}",
    );
    home.capture([request]);
    let token_at = |app: &App| app.received().pop().unwrap().header("x-gitlab-token");
    let elsewhere = format!("replay 1 --to {}", other.url);
    for line in [&elsewhere, &format!("send {} --provider gitlab --body token", other.url)] {
        assert_has(&home.refused(line), "--keep-credentials");
    }
    home.refused(&format!("audit {} --capture 1", other.url));
    assert_eq!(other.received(), []);
    home.ok(&format!("{elsewhere} --keep-signature"));
    assert_eq!(token_at(&other), None);
    home.ok(&format!("{elsewhere} --secret-env TOKEN"));
    assert_eq!(token_at(&other).as_deref(), Some(TOKEN));
    home.ok(&format!("{elsewhere} --keep-credentials"));
    home.ok("replay 1");
    assert_eq!(
        [token_at(&other), token_at(&own)],
        [Some("production-token".into()), Some("production-token".into())]
    );
}

#[test]
fn a_new_event_finds_its_providers_saved_endpoint() {
    let (home, app) = (Home::default(), App::verifying(SECRET));
    home.ok("endpoint add shop --path /pay --provider snapex --secret-env SECRET");
    home.ok(&format!("send {} --provider snapex --sample invoice.paid", app.url));
    assert_eq!(app.received()[0].target(), "/pay");
}

#[test]
fn a_field_is_set_inside_a_gzip_body() {
    let (home, app) = (Home::for_snapex(), App::verifying(SECRET));
    home.file("event.gz", gzip(body("evt_1").as_bytes()));
    home.ok(&format!("send {} --body event.gz --set data.status=open", app.url));
    assert_eq!(gunzip(&app.received()[0].body), body("evt_1").replace("\"paid\"", "\"open\""));
}
