//! Crashes, full disks, damaged files and second processes.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::snapex::{body, event, now, signed};
use crate::support::*;

fn database(home: &Home) -> rusqlite::Connection {
    rusqlite::Connection::open(home.data().join("history.sqlite")).unwrap()
}

fn large(id: &str) -> Message {
    signed("/", id, &(body(id) + &" ".repeat(200_000)), SECRET, now())
}

#[test]
fn every_acknowledged_request_survives_kill_9() {
    let home = Home::for_snapex();
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(9);
    let mut acknowledged = Vec::new();
    for round in 0..6 {
        let receiver = home.listen("--quiet");
        receiver.send(&event("evt_every_round"));
        let senders: Vec<_> = (0..8)
            .map(|sender| {
                let mut connection = Connection::open(receiver.port);
                let ids = (0..).map(move |number| format!("evt_{round}_{sender}_{number}"));
                let answered = move |id: &String| {
                    connection
                        .exchange(&event(id).to_bytes())
                        .is_some_and(|reply| reply.status() == 200)
                };
                std::thread::spawn(|| ids.take_while(answered).collect::<Vec<_>>())
            })
            .collect();
        std::thread::sleep(Duration::from_millis(random.random_range(30..250)));
        drop(receiver);
        acknowledged.extend(senders.into_iter().flat_map(|sender| sender.join().unwrap()));
    }
    let stored: HashSet<String> =
        serde_json::from_value(home.column("is:valid -is:duplicate", "event_id")).unwrap();
    assert!(!acknowledged.is_empty() && acknowledged.iter().all(|id| stored.contains(id)));
    assert_eq!(
        database(&home)
            .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))
            .unwrap(),
        "ok"
    );

    home.capture([event(acknowledged.last().unwrap())]);
    assert_eq!(home.ok("list is:duplicate --count"), "6\n");
}

#[cfg(unix)]
#[test]
fn ctrl_c_finishes_what_is_in_flight() {
    let home = Home::for_snapex();
    let app = App::new(|_| {
        std::thread::sleep(Duration::from_millis(700));
        Answer::Status(201)
    });
    let mut receiver = home.listen(&format!("--forward {}", app.url));
    let (mut idle, mut busy) = (Connection::open(receiver.port), Connection::open(receiver.port));
    busy.write(&event("evt_1").to_bytes());
    eventually("the request is with the app", || app.received().pop());
    receiver.interrupt();
    assert_eq!((busy.reply().unwrap().status(), idle.reply()), (201, None));
    assert!(receiver.child.wait().unwrap().success());
    assert_eq!(home.column("", "reply_status"), json!([201]));
}

/// Sends large events until one is refused, and gives how many were taken.
fn fill(receiver: &Listening) -> usize {
    let statuses = (0..200).map(|number| receiver.send(&large(&format!("evt_{number}"))).status());
    let (taken, refusal) = statuses.enumerate().find(|(_, status)| *status != 200).unwrap();
    assert_eq!(refusal, 503);
    taken
}

#[test]
fn a_history_at_its_limit_refuses_until_it_is_pruned() {
    let home = Home::for_snapex();
    home.ok("settings --max-history 2MiB");
    let receiver = home.listen("");
    let taken = fill(&receiver);
    receiver.await_output("size limit of 2.0 MiB");
    assert_eq!(home.ok("list --count"), format!("{taken}\n"));

    home.ok("pin 1");
    home.ok("delete --prune 1MiB --yes");
    assert!(
        fs::metadata(home.data().join("history.sqlite")).unwrap().len() < 1_300_000,
        "the space is given back"
    );
    assert_eq!(home.column("", "id")[0], 1);
    assert_eq!(receiver.send(&event("evt_after")).status(), 200);
}

/// A limit on the size of files fails writes as a full disk does, and needs no privilege.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_refuses_and_recovers_without_a_restart() {
    let home = Home::for_snapex();
    let script = "trap '' XFSZ; ulimit -S -f 4000; exec \"$0\" listen --port 0";
    let receiver =
        Listening::start(home.program("sh").args(["-c", script, env!("CARGO_BIN_EXE_hookloupe")]));
    let taken = fill(&receiver);
    receiver.await_output("cannot be stored");

    rlimit::prlimit(
        receiver.child.id() as i32,
        rlimit::Resource::FSIZE,
        Some((rlimit::INFINITY, rlimit::INFINITY)),
        None,
    )
    .unwrap();
    assert_eq!(receiver.send(&large(&format!("evt_{taken}"))).status(), 200);
    assert_eq!(home.ok("list -is:duplicate --count"), format!("{}\n", taken + 1));
}

#[cfg(unix)]
#[test]
fn a_history_that_is_taken_away_is_not_written_to() {
    let home = Home::for_snapex();
    let receiver = home.listen("");
    assert_eq!(receiver.send(&event("evt_1")).status(), 200);
    let moved = home.path().join("moved");
    fs::rename(home.data(), &moved).unwrap();
    assert_eq!(receiver.send(&event("evt_2")).status(), 503);
    fs::rename(moved, home.data()).unwrap();
    assert_eq!(receiver.send(&event("evt_2")).status(), 200);
    assert_eq!(home.column("", "event_id"), json!(["evt_1", "evt_2"]));
}

#[test]
fn two_receivers_on_one_folder_lose_nothing_and_miss_no_duplicate() {
    let home = Home::for_snapex();
    let receivers = [home.listen("--quiet"), home.listen("--quiet")];
    std::thread::scope(|scope| {
        for receiver in receivers.iter().cycle().take(4) {
            let mut connection = Connection::open(receiver.port);
            scope.spawn(move || {
                for number in 0..100 {
                    assert_eq!(
                        connection
                            .exchange(&event(&format!("evt_{number}")).to_bytes())
                            .unwrap()
                            .status(),
                        200
                    );
                }
            });
        }
        // Deleting writes the keys that the receivers hold in memory.
        home.ok("delete --filter id:nothing --yes");
    });
    assert_eq!(
        (home.ok("list --count"), home.ok("list -is:duplicate --count")),
        ("400\n".into(), "100\n".into())
    );

    home.ok("delete --filter id:evt_7 --yes");
    receivers.iter().for_each(|receiver| assert_eq!(receiver.send(&event("evt_7")).status(), 200));
    assert_eq!(home.column("id:evt_7", "duplicate_of"), json!([null, 401]));
}

#[test]
fn a_newer_or_damaged_history_is_refused_and_untouched() {
    let newer = Home::for_snapex();
    database(&newer).pragma_update(None, "user_version", 99).unwrap();
    let damaged = Home::default();
    damaged.file("data/history.sqlite", "not a database ".repeat(500));
    for (home, cause) in [(newer, "newer Hookloupe"), (damaged, "Move it aside")] {
        let before = fs::read(home.data().join("history.sqlite")).unwrap();
        assert_has(&home.refused("listen --port 0"), cause);
        assert_has(&home.refused("list"), cause);
        assert_eq!(fs::read(home.data().join("history.sqlite")).unwrap(), before);
    }
}

#[cfg(unix)]
#[test]
fn a_history_that_is_replaced_gets_the_next_request() {
    let home = Home::default();
    let receiver = home.listen("");
    receiver.send(&event("evt_1"));
    fs::remove_dir_all(home.data()).unwrap();
    assert_eq!(home.ok("list --count"), "0\n");
    assert_eq!(receiver.send(&event("evt_2")).status(), 200);
    assert_eq!(home.column("", "event_id"), json!(["evt_2"]));
    receiver.await_output("evt_2");
}
