//! Requests that are too large, too slow, too many or not HTTP.

use std::io::Write;
use std::net::Shutdown;

use serde_json::json;

use crate::support::snapex::{event, now, signed};
use crate::support::*;

fn refusals(home: &Home, count: usize) -> String {
    let rows = || {
        Some(home.column("is:refused", "refused"))
            .filter(|rows| rows.as_array().unwrap().len() == count)
    };
    eventually("a row for each refusal", rows).to_string()
}

#[test]
fn a_body_over_the_limit_gets_413_before_it_is_sent() {
    let home = Home::default();
    let receiver = home.listen("");
    let head = format!(
        "POST /big HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        (32 << 20) + 1
    );
    assert_eq!(exchange(receiver.port, head.as_bytes()).status(), 413);
    assert_has(&refusals(&home, 1), "32.0 MiB");

    home.ok("settings --max-body 1000");
    let chunked = format!(
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n3E9\r\n{}\r\n0\r\n\r\n",
        "x".repeat(1_001)
    );
    assert_eq!(exchange(receiver.port, chunked.as_bytes()).status(), 413);
    // A sender that writes everything before it reads must still get its answer.
    let statuses = [1_000, 1_001, 20 << 20]
        .map(|length| receiver.send(&post("/", &[], vec![0; length])).status());
    assert_eq!(statuses, [200, 413, 413]);
}

#[test]
fn what_is_not_http_gets_a_row_that_names_the_cause() {
    let home = Home::default();
    let receiver = home.listen("");
    let many = format!("GET / HTTP/1.1\r\n{}\r\n", "A: b\r\n".repeat(257));
    let long = format!("GET / HTTP/1.1\r\nA: {}\r\n\r\n", "b".repeat(70_000));
    let cases = [
        (&b"POST / HTTP/1.1\r\nBad Name: 1\r\n\r\n"[..], 400, "not valid HTTP/1"),
        (b"\x16\x03\x01\x02\x00\x01", 400, "started TLS"),
        (
            b"POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nxx",
            400,
            "content-length",
        ),
        (b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nZZ\r\n", 400, "chunk"),
        (many.as_bytes(), 431, "too many"),
        (long.as_bytes(), 431, "too long"),
    ];
    for (count, (bytes, status, cause)) in (1..).zip(cases) {
        assert_eq!(exchange(receiver.port, bytes).status(), status, "{cause}");
        refusals(&home, count);
        assert_has(&home.ok(&format!("show {count}")), cause);
    }
    assert_eq!(home.run("show 1 --head").stdout, cases[0].0);
    assert_eq!(exchange(receiver.port, many.replacen("A: b\r\n", "", 1).as_bytes()).status(), 200);
}

#[test]
fn a_sender_that_half_closes_is_answered() {
    let home = Home::for_snapex();
    let receiver = home.listen("--quiet");
    let whole = event("evt_1").to_bytes();
    for (bytes, status) in
        std::iter::repeat_n((&whole[..], 200), 50).chain([(&whole[..whole.len() - 9], 400)])
    {
        let mut connection = Connection::open(receiver.port);
        connection.write(bytes);
        connection.0.get_ref().shutdown(Shutdown::Write).unwrap();
        assert_eq!(connection.reply().unwrap().status(), status);
    }
    assert_has(&refusals(&home, 1), "before the request was complete");
}

#[test]
fn stalled_and_idle_senders_are_dropped_while_others_are_served() {
    rlimit::increase_nofile_limit(4_096).unwrap();
    let home = Home::for_snapex();
    let receiver = home.listen("--quiet");
    let mut idle: Vec<_> = (0..1_000).map(|_| Connection::open(receiver.port)).collect();
    let [mut head, mut body] = [(); 2].map(|()| Connection::open(receiver.port));
    head.write(b"POST /head HTTP/1.1\r\nA: ");
    body.write(b"POST /body HTTP/1.1\r\nContent-Length: 30000000\r\n\r\nstart");
    assert_eq!(receiver.send(&event("evt_1")).status(), 200);
    assert_eq!(home.column("", "event_id"), json!(["evt_1"]));

    assert_eq!((body.reply().unwrap().status(), head.reply()), (408, None));
    assert!(idle.iter_mut().all(|connection| connection.reply().is_none()));
    assert_eq!(refusals(&home, 2).matches("stopped in the middle").count(), 2);
}

/// Stores `senders` bodies of the largest size at once, and gives the receiver's peak memory.
#[cfg(target_os = "linux")]
fn flood(senders: usize) -> u64 {
    let home = Home::default();
    let receiver = home.listen("--quiet");
    let bytes = post("/", &[], vec![b'x'; 32 << 20]).to_bytes();
    std::thread::scope(|scope| {
        for _ in 0..senders {
            scope.spawn(|| assert_eq!(exchange(receiver.port, &bytes).status(), 200));
        }
        assert_eq!(receiver.send(&event("evt_1")).status(), 200);
    });
    assert_eq!(home.ok("list --count"), format!("{}\n", senders + 1));
    peak_mib(&receiver.child)
}

#[cfg(target_os = "linux")]
#[test]
fn huge_bodies_wait_their_turn() {
    let peak = flood(20);
    assert!(peak < 512, "{peak} MiB");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "writes 3.2 GiB"]
fn a_hundred_huge_bodies_wait_their_turn() {
    let peak = flood(100);
    assert!(peak < 512, "{peak} MiB");
}

#[test]
fn deep_json_and_a_gzip_bomb_are_stored_and_shown() {
    let home = Home::for_snapex();
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    member.write_all(&vec![0; 1 << 20]).unwrap();
    let bomb = post("/", &[("Content-Encoding", "gzip")], member.finish().unwrap().repeat(4_096));
    let deep =
        format!(r#"{{"data":{}{},"id":"evt_deep"}}"#, "[".repeat(200_000), "]".repeat(200_000));
    home.capture([
        bomb,
        signed("/", "evt_deep", &deep, SECRET, now()),
        signed("/", "evt_deep", &deep, OTHER_SECRET, now()),
    ]);
    assert_eq!(home.column("", "signature"), json!(["missing", "valid", "invalid"]));
    assert_eq!(home.column("id=evt_deep", "id"), json!([2, 3]));
    for id in 1..=3 {
        assert_eq!(home.json(&format!("show {id}"))[0]["id"], id);
    }
}
