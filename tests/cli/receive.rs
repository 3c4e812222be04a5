//! What the receiver keeps, judges and answers.

use std::io::Write;

use bstr::ByteSlice;
use hookloupe::model::CaptureId;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::snapex::{body, digest, event, now, signed};
use crate::support::*;

#[test]
fn a_capture_is_its_exact_bytes() {
    let home = Home::default();
    let receiver = home.listen("");
    let head = b"PURGE /a/%7e?x=1 HTTP/1.1\r\nx-A: 1\r\nHOST: h\r\nB:\xff\xd0\xaf  \r\nX-a: 2\r\nTransfer-Encoding: chunked\r\n\r\n";
    let chunks = b"2;note=1\r\n\x00\xff\r\n3\r\n\r\n\x1b\r\n0\r\nTrailer: t\r\n\r\n";
    assert_eq!(exchange(receiver.port, &[&head[..], chunks].concat()).status(), 200);

    assert_eq!(home.run("show 1 --head").stdout.as_bstr(), head.as_bstr());
    assert_eq!(home.run("show 1 --body").stdout, b"\x00\xff\r\n\x1b");
    let record = &home.json("list")[0];
    assert_eq!((&record["method"], &record["path"]), (&json!("PURGE"), &json!("/a/%7e?x=1")));
    assert_eq!(record["body_sha256"], hex::encode(Sha256::digest(b"\x00\xff\r\n\x1b")));
    assert_eq!((&record["signature"], &record["provider"]), (&json!("unchecked"), &json!(null)));
}

#[test]
fn pipelined_requests_stay_exact_however_they_are_cut() {
    let home = Home::default();
    let receiver = home.listen("--quiet");
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(7);
    let (mut wire, mut sent) = (Vec::new(), Vec::new());
    for number in 0..200 {
        // A body that looks like a head must not be taken for one.
        let body = "GET /decoy HTTP/1.1\r\n\r\n0\r\n\r\n".repeat(random.random_range(0..40));
        let mut request = post(&format!("/{number}"), &[("x-MiXed", "1")], &body);
        if random.random() {
            request.head = format!("PUT /{number} HTTP/1.1\ntransfer-ENCODING: Chunked\n\n").into();
            wire.extend(&request.head);
            for chunk in request.body.chunks(random.random_range(1..300)) {
                wire.extend([format!("{:X}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
            }
            wire.extend(b"0\r\n\r\n\r\n");
        } else {
            wire.extend(request.to_bytes());
        }
        sent.push(request);
    }
    let mut connection = Connection::open(receiver.port);
    let mut rest = &wire[..];
    while !rest.is_empty() {
        assert!(
            connection
                .write(rest.split_off(..random.random_range(1..2_000).min(rest.len())).unwrap())
        );
    }
    sent.iter().for_each(|_| assert_eq!(connection.reply().unwrap().status(), 200));

    let store = hookloupe::store::Store::open(&home.data().join("history.sqlite")).unwrap();
    for (id, sent) in (1..).zip(&sent) {
        assert_eq!(
            store.capture(CaptureId(id)).unwrap().request.to_bytes().as_bstr(),
            sent.to_bytes().as_bstr()
        );
    }
}

#[test]
fn both_first_providers_are_detected_and_judged() {
    let home = Home::default();
    let receiver = home.listen("--secret-env SECRET");
    let (time, ironix) = (
        now().to_string(),
        r#"{"id":"evt_i","event_type":"session.completed","data":{"id":"cs_1","livemode":true}}"#,
    );
    let mut tampered = event("evt_t");
    tampered.body = tampered.body.replace("10.50", "99.50");
    for request in [
        event("evt_a"),
        tampered,
        signed("/", "evt_s", &body("evt_s"), SECRET, now() - 400),
        signed("/", "evt_f", &body("evt_f"), SECRET, now() + 4_000),
        signed("/", "evt_other", &body("evt_m"), SECRET, now()),
        post(
            "/",
            &[("X-Timestamp", &time), ("X-Signature", &digest(SECRET, &time, ironix.as_bytes()))],
            ironix,
        ),
    ] {
        assert_eq!(receiver.send(&request).status(), 200);
    }
    assert_eq!(
        home.column("", "signature"),
        json!(["valid", "invalid", "valid", "valid", "valid", "valid"])
    );
    assert_eq!(
        home.column("", "timestamp"),
        json!(["fresh", "fresh", "stale", "future", "fresh", "fresh"])
    );
    assert_eq!(home.column("", "flags"), json!([[], [], [], [], ["id-mismatch"], ["live"]]));
    assert_eq!(home.column("provider:ironixpay", "event_type"), json!(["session.completed"]));
    receiver.await_output("snapex  invoice.paid  evt_t  ");
    receiver.await_output("  invalid");
    receiver.await_output("has not accepted 1 request");
}

#[test]
fn odd_timestamps_and_bodies_get_verdicts() {
    let home = Home::for_snapex();
    let at = |time: &str, body: &[u8]| {
        post(
            "/",
            &[
                ("Webhook-Timestamp", time),
                ("Webhook-Signature", &format!("v1={}", digest(SECRET, time, body))),
            ],
            body,
        )
    };
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(body("evt_z").as_bytes()).unwrap();
    let packed = packed.finish().unwrap();
    home.capture([
        at("soon", b"{}"),
        at("-9223372036854775808", b"{}"),
        at(&now().to_string(), b"\xff\xfe{"),
        at(&now().to_string(), &packed),
        post("/", &[], "{}"),
    ]);
    assert_eq!(
        home.column("", "signature"),
        json!(["valid", "valid", "valid", "valid", "missing"])
    );
    assert_eq!(home.column("-is:bad-timestamp", "id"), json!([3, 4, 5]));
    assert_eq!(home.run("show 4 --body").stdout, packed);
}

#[test]
fn a_senders_text_cannot_steer_the_terminal() {
    let home = Home::for_snapex();
    home.capture([
        signed("/", "x", r#"{"id":"a\u001b[2J\u009bb\nc","type":"\u202eevil"}"#, SECRET, now()),
        post("/", &[], "\x1b]0;title\x07"),
    ]);
    for line in ["list", "list --json", "show 1", "show 2"] {
        let printed = home.ok(line);
        assert!(!printed.contains(['\x1b', '\u{9b}', '\x07']), "{line}: {printed:?}");
    }
    assert_eq!(home.ok("list").lines().count(), 2);
    assert_eq!(home.column("id:1", "event_id"), json!(["a\u{1b}[2J\u{9b}b\nc"]));
}

#[test]
fn strict_refuses_what_a_handler_would_and_gives_no_digest_away() {
    let home = Home::for_snapex();
    let receiver = home.listen("--strict");
    let forged = signed("/", "evt_1", &body("evt_1"), OTHER_SECRET, now());
    let stale = signed("/", "evt_1", &body("evt_1"), SECRET, now() - 400);
    let replies = [forged, stale, post("/", &[], "{}"), event("evt_1")]
        .map(|request| receiver.send(&request));
    assert_eq!(replies.each_ref().map(Message::status), [401, 400, 401, 200]);
    assert_eq!(replies[0].text(), "signature invalid\n");
    assert_eq!(home.column("", "reply_status"), json!([401, 400, 401, 200]));
}

#[test]
fn the_first_deliveries_of_each_event_can_fail() {
    let home = Home::for_snapex();
    let receiver = home.listen("--fail-first 2");
    let statuses =
        ["evt_1", "evt_1", "evt_2", "evt_1"].map(|id| receiver.send(&event(id)).status());
    assert_eq!(statuses, [500, 500, 500, 200]);
    assert!(!home.ok("show 1").contains("retries"));
    assert_eq!(home.ok("show 1").matches("500 Internal Server Error").count(), 2);
    assert_has(&home.ok("show 3"), "10 s");
    assert!(!home.ok("show 4").contains("retries"));
}

#[test]
fn a_reply_can_be_fixed_and_delayed() {
    let home = Home::default();
    let receiver =
        home.listen("--status 418 --reply-header 'X-Tea: green' --reply-body 茶 --delay 300ms");
    let began = std::time::Instant::now();
    let reply = receiver.send(&event("evt_1"));
    assert!(began.elapsed().as_millis() >= 300);
    assert_eq!(
        (reply.status(), reply.header("x-tea").unwrap(), reply.text()),
        (418, "green".into(), "茶".into())
    );
    assert_has(&home.refused("listen --port 0 --status 99"), "200 to 599");
}

#[test]
fn a_busy_port_names_a_free_one() {
    let home = Home::default();
    let first = home.listen("");
    let message = home.refused(&format!("listen --port {}", first.port));
    assert_has(&message, "is in use");
    assert_has(&message, "Add --port ");
}

#[test]
fn it_can_serve_tls() {
    let (home, certificates) = (Home::for_snapex(), Certificates::generate());
    for (name, pem) in [
        ("ca.pem", certificates.authority),
        ("cert.pem", certificates.server),
        ("key.pem", certificates.key),
    ] {
        home.file(name, pem);
    }
    let receiver = home.listen("--tls-cert cert.pem --tls-key key.pem");
    home.ok(&format!(
        "send https://localhost:{} --sample invoice.paid --ca-file ca.pem",
        receiver.port
    ));
    assert_eq!(home.column("", "signature"), json!(["valid"]));

    Connection::open(receiver.port).exchange(&event("evt_1").to_bytes());
    receiver.await_output("TLS with the sender failed");
    assert_has(
        &home.refused("listen --port 0 --tls-cert key.pem --tls-key key.pem"),
        "no certificate",
    );
}

#[test]
fn a_relayed_reply_leaves_its_hop_by_hop_headers_behind() {
    let home = Home::for_snapex();
    let app = App::new(|_| {
        let reply = "HTTP/1.1 200 OK\r\nConnection: close, X-One\r\nconnection: x-two\r\n\
            X-One: 1\r\nX-TWO: 2\r\nKeep-Alive: timeout=5\r\nProxy-Connection: close\r\n\
            Proxy-Authenticate: Basic\r\nTE: trailers\r\nUpgrade: h2c\r\nX-Kept: 3\r\n\r\nok";
        Answer::Raw(reply.into())
    });
    let reply = home.listen(&format!("--forward {}", app.url)).send(&event("evt_1"));
    let head = reply.head.to_str_lossy().to_lowercase();
    let mut names = Vec::from_iter(head.lines().filter_map(|line| Some(line.split_once(':')?.0)));
    names.sort_unstable();
    assert_eq!((names, reply.text()), (vec!["content-length", "date", "x-kept"], "ok".into()));
}
