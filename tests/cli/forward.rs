//! Passing requests on to an app, and catching up.

use bstr::ByteSlice;
use serde_json::json;

use crate::support::snapex::{accepts, body, event, now, signed};
use crate::support::*;

#[test]
fn the_app_gets_the_same_bytes_and_the_sender_gets_its_reply() {
    let (home, app) = (Home::for_snapex(), App::new(|_| Answer::Text(202, "принято".into())));
    let receiver = home.listen(&format!("--forward {}", app.url));
    let mut request = event("evt_1");
    request.head = request.head.replace("Webhook-Id", "Authorization: Basic abc\r\nwebHOOK-id");
    let reply = receiver.send(&request);
    assert_eq!(
        (reply.status(), reply.text(), reply.header("x-app")),
        (202, "принято".into(), Some("shop".into()))
    );

    let got = &app.received()[0];
    let without_via =
        got.to_bytes().replace(format!("Via: {}\r\n", got.header("via").unwrap()), "");
    assert_eq!(
        without_via.as_bstr(),
        request.to_bytes().replace("shop.test", format!("127.0.0.1:{}", app.port)).as_bstr()
    );
    let shown = &home.json("show 1")[0];
    assert_eq!(
        [&shown["reply_status"], &shown["attempts"][0]["body"]],
        [&json!(202), &json!("принято")]
    );
}

#[test]
fn only_valid_fresh_requests_are_signed_for_the_app() {
    let (home, app) = (Home::for_snapex(), App::verifying(OTHER_SECRET));
    let receiver = home.listen(&format!("--forward {} --forward-secret-env OTHER_SECRET", app.url));
    let requests = [
        event("evt_1"),
        signed("/", "evt_2", &body("evt_2"), "whsec_forged", now()),
        signed("/", "evt_3", &body("evt_3"), SECRET, now() - 400),
    ];
    assert_eq!(requests.each_ref().map(|request| receiver.send(request).status()), [200, 400, 400]);
    for (sent, got) in requests.iter().zip(app.received()).skip(1) {
        assert_eq!(sent.header("webhook-signature"), got.header("webhook-signature"));
    }
    assert_has(
        &home.refused(&format!("listen --port 0 --forward {} --resign", app.url)),
        "needs a secret",
    );
}

#[test]
fn what_the_app_missed_is_kept_and_sent_in_order() {
    let (home, app) = (Home::for_snapex(), App::verifying(OTHER_SECRET));
    home.ok(&format!("target add app {} --secret-env OTHER_SECRET", closed_url()));
    home.ok("endpoint set default --forward app --resign");
    let receiver = home.listen("");
    for request in [
        event("evt_1"),
        signed("/", "evt_2", &body("evt_2"), "whsec_forged", now()),
        event("evt_3"),
        event("evt_4"),
    ] {
        assert_eq!(receiver.send(&request).status(), 502);
    }
    assert_has(&home.run("catch-up").ends_with(1).stderr, "1 failed, 3 not sent");

    home.ok(&format!("target set app {}", app.url));
    assert_eq!(receiver.send(&event("evt_4")).status(), 200, "the provider's own retry");
    assert_eq!(home.column("is:missed", "id"), json!([1, 2, 3]));
    home.run("catch-up").ends_with(1);
    let got: Vec<_> = app.received()[1..]
        .iter()
        .map(|request| (request.header("webhook-id").unwrap(), accepts(OTHER_SECRET, request)))
        .collect();
    assert_eq!(got, [("evt_1".into(), true), ("evt_2".into(), false), ("evt_3".into(), true)]);
    assert_eq!(home.column("is:missed", "id"), json!([]));
}

#[test]
fn a_live_event_that_was_only_acknowledged_waits_to_be_sent_on() {
    let (home, app) = (Home::for_snapex(), App::verifying(SECRET));
    home.capture([event("evt_1"), live("evt_2"), live("evt_3")]);
    assert_has(&home.ok("list is:held"), "not forwarded");
    home.ok(&format!("replay 2 --to {} --set data.status=x", app.url));
    assert_eq!(home.column("is:held", "id"), json!([2, 3]), "an edited copy is not the event");

    home.ok("catch-up --dismiss --filter id:evt_3");
    home.ok(&format!("catch-up --to {}", app.url));
    assert_eq!(
        app.received()[1..].iter().map(|request| &request.body).collect::<Vec<_>>(),
        [&live("evt_2").body]
    );
    assert_eq!(home.column("is:held", "id"), json!([]));
}

#[test]
fn forwarding_to_ourselves_does_not_loop() {
    let home = Home::for_snapex();
    let (receiver, other) = (home.listen(""), Home::default());
    let beyond = other.listen(&format!("--forward {}", receiver.url));
    for (to, captures) in [(&receiver.url, "1\n"), (&beyond.url, "2\n")] {
        home.ok(&format!("endpoint set default --forward {to}"));
        assert_eq!(receiver.send(&event("evt_1")).status(), 508);
        assert_eq!(home.ok("list --count"), captures);
    }
    assert_has(&home.ok("show 1"), "leads back to this receiver");
}

#[test]
fn a_hanging_app_blocks_no_other_sender() {
    let home = Home::for_snapex();
    let app =
        App::new(
            |request| {
                if request.json()["id"] == "slow" { Answer::Hang } else { Answer::Status(200) }
            },
        );
    let receiver = home.listen(&format!("--forward {}", app.url));
    let mut slow = Connection::open(receiver.port);
    slow.write(&event("slow").to_bytes());
    eventually("the slow one is out", || app.received().pop());
    assert_eq!(receiver.send(&event("quick")).status(), 200);
    assert_eq!(home.column("", "reply_status"), json!([null, 200]));
    assert_eq!(slow.reply().unwrap().status(), 504);
}

fn live(id: &str) -> Message {
    signed("/hook", id, &body(id).replace("\"test\"", "\"live\""), SECRET, now())
}

#[test]
fn a_live_event_stays_held_until_an_app_accepts_it() {
    let (home, failing) = (Home::default(), App::new(|_| Answer::Status(400)));
    home.ok("endpoint add other --provider snapex");
    home.capture([live("evt_unchecked")]);
    let receiver =
        home.listen(&format!("--forward {} --status 200 --secret-env SECRET", failing.url));
    assert_eq!(receiver.send(&live("evt_hidden")).status(), 200);
    home.run(&format!("catch-up --to {}", failing.url)).ends_with(1);
    home.ok("catch-up --dismiss --endpoint other");
    assert_eq!(home.column("is:held", "id"), json!([1, 2]));
}

#[test]
fn an_event_that_was_missed_several_times_is_sent_once() {
    let (home, app) = (Home::for_snapex(), App::verifying(OTHER_SECRET));
    let receiver = home.listen(&format!("--forward {}", closed_url()));
    let mut request = event("evt_1");
    request.head = request.head.replace("Webhook-Id", "Cookie: sid=1\r\nWebhook-Id");
    (0..3).for_each(|_| assert_eq!(receiver.send(&request).status(), 502));
    home.ok(&format!("catch-up --to {} --secret-env OTHER_SECRET", app.url));
    assert_eq!(
        app.received().iter().map(|request| request.header("cookie")).collect::<Vec<_>>(),
        [None]
    );
    assert_eq!(home.column("is:missed", "id"), json!([]));
}

#[test]
fn a_request_that_is_with_the_app_is_missed_only_after_a_crash() {
    let (home, app) = (Home::for_snapex(), App::new(|_| Answer::Hang));
    let receiver = home.listen(&format!("--forward {}", app.url));
    let mut sender = Connection::open(receiver.port);
    sender.write(&event("evt_1").to_bytes());
    eventually("it is with the app", || app.received().pop());
    assert_eq!(home.column("is:missed", "id"), json!([]));
    home.run("wait --after 0 --timeout 50ms").ends_with(1);

    drop(receiver);
    drop(home.listen(""));
    assert_eq!(home.column("is:missed", "id"), json!([1]));
}

#[test]
fn a_stranger_cannot_use_or_read_the_targets_credentials() {
    let home = Home::for_snapex();
    let app = App::new(|request| {
        Answer::Text(
            200,
            format!(
                "token {}",
                request.header("authorization").unwrap_or_default().replace("Bearer ", "")
            ),
        )
    });
    Ran::of(
        home.command(&format!("target add app {} --header-env Authorization=TOKEN", app.url))
            .env("TOKEN", "Bearer hidden-token"),
    )
    .ends_with(0);
    let receiver = home.listen("--forward app");
    assert_eq!(receiver.send(&event("evt_1")).text(), "token [secret]");
    assert_eq!(receiver.send(&post("/admin", &[], "")).text(), "token ");
    assert_eq!(
        receiver.send(&signed("/hook/%2E./admin", "evt_2", &body("evt_2"), SECRET, now())).status(),
        502
    );
    assert_eq!(app.received().len(), 2);
}
