//! Sending one request: its bytes, its target, and what comes back.

mod routes;

use bstr::ByteSlice;
use serde_json::json;

use crate::support::snapex::{accepts, body, now, signed};
use crate::support::*;

/// With one old capture that carries credentials.
fn captured() -> (Home, Message) {
    let home = Home::for_snapex();
    let mut request = signed("/hook?a=%7e", "evt_1", &body("evt_1"), SECRET, now() - 9_000);
    request.head = request.head.replace(
        "Webhook-Id",
        "x-ODD: 1\r\nCookie: sid=1\r\nAuthorization: Basic abc\r\nX-odd: 2\r\nWebhook-Id",
    );
    home.capture([request.clone()]);
    (home, request)
}

#[test]
fn a_replay_renews_the_signature_and_leaves_the_rest() {
    let ((home, original), app) = (captured(), App::verifying(SECRET));
    assert_has(&home.ok(&format!("replay 1 --to {}", app.url)), "delivered  200 OK");
    let got = &app.received()[0];
    assert_eq!((&got.body, got.target()), (&original.body, original.target()));
    assert_has(
        &got.head.to_str_lossy(),
        &format!(
            "Host: 127.0.0.1:{}\r\nContent-Type: application/json\r\nx-ODD: 1\r\nX-odd: 2\r\nWebhook-Id: evt_1\r\n",
            app.port
        ),
    );

    home.run(&format!("replay 1 --to {} --secret-env OTHER_SECRET", app.url)).ends_with(1);
    let attempts = &home.json("show 1")[0]["attempts"];
    assert_eq!([&attempts[0]["status"], &attempts[1]["status"]], [200, 400]);
    assert_eq!(home.run("show 1 --head").stdout, original.head, "the capture never changes");
}

#[test]
fn the_signature_time_and_credentials_can_be_kept() {
    let ((home, original), app) = (captured(), App::accepting());
    for options in [
        "--keep-signature --keep-credentials",
        "--keep-time --secret-env OTHER_SECRET",
        "--shift -600",
    ] {
        home.ok(&format!("replay 1 --to {} {options}", app.url));
    }
    let got = app.received();
    assert_eq!(
        got[0].to_bytes().as_bstr(),
        original.to_bytes().replace("shop.test", format!("127.0.0.1:{}", app.port)).as_bstr()
    );
    assert_eq!(got[1].header("webhook-timestamp"), original.header("webhook-timestamp"));
    assert_ne!(got[1].header("webhook-signature"), original.header("webhook-signature"));
    assert!(
        (600..900).contains(
            &(now() - got[2].header("webhook-timestamp").unwrap().parse::<i64>().unwrap())
        )
    );
}

#[test]
fn edits_and_a_new_id_are_signed() {
    let ((home, _), app) = (captured(), App::verifying(SECRET));
    home.ok(&format!("replay 1 --to {}/new --new-id --set data.amount_usd=счёт --set data.rate:=2.00 -H 'X-Odd: 3' -H 'Content-Type:'", app.url));
    let got = &app.received()[0];
    let id = got.header("webhook-id").unwrap();
    assert_ne!(id, "evt_1");
    assert_eq!(
        got.text(),
        body("evt_1").replacen("evt_1", &id, 1).replace("10.50", "счёт").replace("1.10", "2.00")
    );
    assert_eq!(
        (got.target(), got.header("x-odd"), got.header("content-type")),
        ("/new?a=%7e".into(), Some("3".into()), None)
    );

    home.file("broken.json", "{not json\r\n");
    home.ok(&format!("replay 1 --to {} --body broken.json", app.url));
    assert_eq!(app.received()[1].text(), "{not json\r\n");
}

#[test]
fn a_preview_and_a_refused_edit_send_nothing() {
    let ((home, _), app) = (captured(), App::accepting());
    let previewed =
        Message::read(&mut &home.run(&format!("replay 1 --to {} --preview", app.url)).stdout[..])
            .unwrap();
    assert!(accepts(SECRET, &previewed));
    assert_has(
        &home.refused(&format!("replay 1 --to {} --set data.amont=1", app.url)),
        "no field data.amont",
    );
    assert_has(
        &home.refused(&format!("replay 1 --to {} -H 'A: 1\r\nB: 2'", app.url)),
        "line break",
    );
    assert_has(&home.refused("replay 1 --to stagign"), "neither a saved target nor a URL");
    assert_eq!(app.received(), []);
}

#[test]
fn a_request_with_no_provider_goes_as_it_is_unless_a_signature_is_expected() {
    let (home, app) = (Home::default(), App::accepting());
    home.capture([post("/plain", &[], "text")]);
    assert_has(
        &home.refused(&format!("replay 1 --to {} --secret-env SECRET", app.url)),
        "No provider",
    );
    home.ok(&format!("replay 1 --to {}", app.url));
    home.ok(&format!("replay 1 --to {} --secret-env SECRET --provider snapex", app.url));
    assert_eq!(
        app.received().iter().map(|request| accepts(SECRET, request)).collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn new_events_come_from_samples_and_files() {
    let (home, app) = (Home::default(), App::verifying(SECRET));
    let send = format!("send {}/hook --provider snapex --secret-env SECRET", app.url);
    home.ok(&format!("{send} --sample invoice.paid --set data.external_id=订单"));
    home.ok(&format!("{send} --sample invoice.paid"));
    home.file("event.json", body("evt_file") + "\n");
    home.ok(&format!("{send} --body event.json"));
    let got = app.received();
    assert_eq!(got[0].json()["data"]["external_id"], "订单");
    assert_ne!(got[0].json()["id"], got[1].json()["id"]);
    assert_eq!(
        (got[2].text(), got[2].header("webhook-id")),
        (body("evt_file") + "\n", Some("evt_file".into()))
    );
}

#[test]
fn every_way_of_failing_is_a_sentence() {
    let (home, _) = captured();
    let raw = |bytes: &'static str| App::new(move |_| Answer::Raw(bytes.into())).url;
    let plain = App::new(|_| Answer::Status(200));
    let elsewhere =
        format!("HTTP/1.1 302 Found\r\nLocation: {}\r\nContent-Length: 0\r\n\r\n", plain.url);
    for (url, sentence) in [
        (closed_url(), "refused the connection"),
        (raw(""), "closed the connection"),
        (raw("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nshort"), "closed the connection"),
        (raw("SSH-2.0-server\r\n"), "not HTTP/1"),
        (App::new(|_| Answer::Endless).url, "ran past the limit"),
        (App::new(move |_| Answer::Raw(elsewhere.clone().into())).url, "not delivered  302 Found"),
        (
            App::over_tls(&Certificates::generate()).url,
            "not from an authority that this computer trusts",
        ),
    ] {
        assert_has(&home.run(&format!("replay 1 --to {url}")).ends_with(1).text(), sentence);
    }
    assert_eq!(plain.received(), [], "no redirect is followed");
}

#[test]
fn a_hanging_app_gets_the_providers_timeout() {
    let ((home, _), app) = (captured(), App::new(|_| Answer::Hang));
    assert_has(&home.run(&format!("replay 1 --to {}", app.url)).ends_with(1).text(), "within 15 s");
}

#[test]
fn replies_are_read_in_every_framing() {
    let (home, _) = captured();
    for bytes in [
        "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 201 Created\r\nTransfer-Encoding: chunked\r\n\r\n1\r\no\r\n1\r\nk\r\n0\r\n\r\n",
        "HTTP/1.0 201 Created\r\n\r\nok",
    ] {
        let sent = &home
            .json(&format!("replay 1 --to {}", App::new(move |_| Answer::Raw(bytes.into())).url))
            [0];
        assert_eq!((&sent["status"], &sent["body"]), (&json!(201), &json!("ok")));
    }
}

#[test]
fn a_target_brings_its_secret_headers_and_authority() {
    let ((home, _), certificates) = (captured(), Certificates::generate());
    let app = App::over_tls(&certificates);
    home.file("ca.pem", &certificates.authority);
    home.ok(&format!("target add Staging {}/in --secret-env OTHER_SECRET --header-env X-Gate=SECRET --ca-file ca.pem", app.url));
    home.ok("replay 1 --to staging");
    let got = &app.received()[0];
    assert!(accepts(OTHER_SECRET, got));
    assert_eq!(got.header("x-gate").unwrap(), SECRET);

    home.ok(&format!("target set Staging https://127.0.0.1:{}", app.port));
    assert_has(&home.run("replay 1 --to Staging").ends_with(1).text(), "certificate");
}
