//! Pruning, deleting, and what strangers can take of disk, memory and connections.

use std::fs;
#[cfg(target_os = "linux")]
use std::sync::Barrier;

use bstr::ByteSlice;
use hookloupe::engine::{DeleteScope, History, OpenOptions};
use hookloupe::model::{CaptureId, Judgement, Marks, Request};
use hookloupe::store::{NewCapture, Reading, Store};
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::snapex::{body, event, now, signed};
use crate::support::*;

fn padded(id: &str, padding: usize, secret: &str) -> Message {
    signed("/hook", id, &(body(id) + &" ".repeat(padding)), secret, now())
}

fn live(id: &str, padding: usize, secret: &str) -> Message {
    let body = body(id).replace(r#""test""#, r#""live""#) + &" ".repeat(padding);
    signed("/hook", id, &body, secret, now())
}

fn history(home: &Home) -> History {
    OpenOptions { data_dir: Some(home.data()), ..OpenOptions::default() }.history().unwrap()
}

/// The history with its log.
fn size(home: &Home) -> u64 {
    ["history.sqlite", "history.sqlite-wal"]
        .map(|name| fs::metadata(home.data().join(name)).map_or(0, |file| file.len()))
        .iter()
        .sum()
}

fn used(home: &Home) -> u64 {
    history(home).size_bytes().unwrap()
}

fn is_in_files(home: &Home, text: &str) -> bool {
    let mut files = fs::read_dir(home.data()).unwrap();
    files.any(|file| fs::read(file.unwrap().path()).is_ok_and(|bytes| bytes.contains_str(text)))
}

#[test]
fn pruning_leaves_the_size_asked_for_whatever_the_bodies_and_replies() {
    for sizes in [&[8_200][..], &[300, 3_000, 8_200, 40_000]] {
        let home = Home::for_snapex();
        let app = App::new(|request| Answer::Text(200, "r".repeat(request.body.len() / 2)));
        let receiver = home.listen(&format!("--quiet --forward {}", app.url));
        for number in 0..200 {
            let padding = sizes[number * sizes.len() / 200];
            let request = padded(&format!("evt_{number}"), padding, SECRET);
            assert_eq!(receiver.send(&request).status(), 200);
        }
        let wanted = used(&home) / 2;
        home.ok(&format!("delete --prune {wanted}B --yes"));
        assert!((wanted * 9 / 10..=wanted).contains(&size(&home)), "{} of {wanted}", size(&home));
        let left = home.column("", "id");
        let first = left[0].as_i64().unwrap();
        assert_eq!(left, json!(Vec::from_iter(first..=200)), "the oldest go");
    }
}

#[test]
fn the_attempts_of_new_events_are_pruned_too() {
    let home = Home::for_snapex();
    let app = App::new(|_| Answer::Text(200, "r".repeat(500_000)));
    for _ in 0..4 {
        let sample = "send --provider snapex --sample invoice.paid --secret-env SECRET";
        home.ok(&format!("{sample} {}", app.url));
    }
    home.capture([event("evt_newest")]);
    assert_has(&home.refused("delete --prune 1400KB"), "new events that you sent");
    home.ok("delete --prune 1400KB --yes");
    assert_eq!(history(&home).attempt_ids(None, 9).unwrap().len(), 2);
    assert_eq!(home.column("", "id"), json!([1]));
}

#[test]
fn pruning_takes_forgeries_first_and_says_what_it_must_keep() {
    let home = Home::for_snapex();
    let size = 500_000;
    home.capture([
        live("evt_owed", size, SECRET),
        padded("evt_pinned", size, SECRET),
        padded("evt_old", size, SECRET),
        live("evt_doubtful", size, OTHER_SECRET),
        padded("evt_forged", size, OTHER_SECRET),
    ]);
    home.ok("pin 2");
    home.ok("delete --prune 2500KB --yes");
    assert_eq!(home.column("", "id"), json!([1, 2, 3, 4]));
    assert_has(&home.refused("delete --prune 2000KB"), "If the secret is wrong, they are real");
    home.ok("delete --prune 2000KB --yes");
    assert_eq!(home.column("", "id"), json!([1, 2, 3]));

    let said = home.run("delete --prune 300KB --yes").ends_with(0).stderr;
    assert_has(&said, "Pinned requests (1) and events owed to your app (1) are never pruned");
    assert_eq!(home.column("", "id"), json!([1, 2]));
}

#[test]
fn what_is_pinned_found_valid_or_new_after_the_plan_stays() {
    let home = Home::for_snapex();
    home.capture([event("evt_1"), live("evt_2", 0, OTHER_SECRET), event("evt_3")]);
    let history = history(&home);
    let prune = history.plan_delete(&DeleteScope::PruneTo(0)).unwrap();
    let clear = history.plan_delete(&DeleteScope::Everything).unwrap();
    assert_eq!((prune.captures().all, prune.captures().doubtful), (3, 1));

    home.ok("pin 1");
    home.ok("endpoint set default --secret-env OTHER_SECRET");
    home.capture([live("evt_4", 0, OTHER_SECRET)]);
    assert_eq!(history.run_delete(&prune).unwrap().captures.all, 1);
    assert_eq!(home.column("", "id"), json!([1, 2, 4]));

    assert_has(&history.run_delete(&clear).unwrap().warnings.concat(), "has not accepted: 1");
    assert_eq!(home.column("", "id"), json!([4]));
}

#[test]
fn a_capture_that_is_with_the_app_is_not_pruned() {
    let home = Home::for_snapex();
    let app = App::new(|_| Answer::Hang);
    let receiver = home.listen(&format!("--forward {}", app.url));
    let mut sender = Connection::open(receiver.port);
    sender.write(&event("evt_1").to_bytes());
    eventually("the request is with the app", || app.received().pop());
    home.ok("delete --prune 1KB --yes");
    assert_eq!(home.column("", "id"), json!([1]));
}

#[test]
fn deleting_an_owed_event_by_id_needs_no_yes_and_is_said() {
    let home = Home::for_snapex();
    home.capture([live("evt_1", 0, SECRET), live("evt_2", 0, SECRET), event("evt_3")]);
    assert_eq!(home.run("delete 3 3").ends_with(0).stderr, "Deleted 1 capture.\n");
    assert_has(&home.run("delete 1").ends_with(0).stderr, "has not accepted: 1");
    assert_has(&home.refused("delete --all"), "has not accepted: 1");
    assert_has(&home.run("delete --all --yes").ends_with(0).stderr, "has not accepted: 1");
}

#[test]
fn a_prune_in_many_steps_links_each_remaining_delivery_once() {
    const DELIVERIES: i64 = 45_000;
    let home = Home::default();
    let history = history(&home);
    let store = Store::open(&home.data().join("history.sqlite")).unwrap();
    let judgement = Judgement { event_id: Some("evt_1".into()), ..Judgement::default() };
    let reading = Reading { provider: Some("snapex".into()), judgement, ..Reading::default() };
    let at = jiff::Timestamp::UNIX_EPOCH;
    let copy = |_| NewCapture::new(Request::default(), at, reading.clone(), Marks::empty());
    store.import((0..DELIVERIES).map(copy).collect()).wait().unwrap();

    let plan = history.plan_delete(&DeleteScope::PruneTo(used(&home) / 2)).unwrap();
    let deleted = history.run_delete(&plan).unwrap().captures.all as i64;
    let (first, left) = (deleted + 1, DELIVERIES - deleted);
    let ends = history.all_summaries(&[first, DELIVERIES].map(CaptureId)).unwrap();
    assert_eq!((ends[0].duplicate_of, i64::from(ends[0].repeats)), (None, left - 1));
    assert_eq!((ends[1].duplicate_of, i64::from(ends[1].ordinal)), (Some(CaptureId(first)), left));
    // Each row that is written counts as an edit, and so does each step.
    assert!(history.revision().unwrap().edits < left * 3 / 2);
}

#[test]
fn strangers_fill_only_their_share() {
    let home = Home::for_snapex();
    home.ok("settings --max-history 8MiB");
    let receiver = home.listen("--quiet");
    let junk = [live("evt_forged", 600_000, OTHER_SECRET), post("/", &[], vec![b'x'; 600_000])];
    let statuses = junk.iter().cycle().take(20).map(|request| receiver.send(request).status());
    assert_eq!(Vec::from_iter(statuses), [&[200; 3][..], &[503; 17]].concat());
    assert_eq!(receiver.send(&live("evt_real", 600_000, SECRET)).status(), 200);

    home.ok("delete --prune 1MiB --yes");
    assert_eq!(home.column("", "event_id"), json!(["evt_real"]));
    assert_eq!(receiver.send(&junk[0]).status(), 200);
}

#[test]
fn a_forwarded_body_and_its_reply_are_stored_once() {
    for rule in ["", "--status 202"] {
        let home = Home::for_snapex();
        let app = App::new(|_| Answer::Text(200, "r".repeat(1 << 20)));
        let receiver = home.listen(&format!("--forward {} {rule}", app.url));
        let request = padded("evt_1", 1 << 20, SECRET);
        let told = receiver.send(&request);
        assert!(used(&home) < 5 << 19, "{}", used(&home));

        let reply = history(&home).capture(CaptureId(1)).unwrap().reply.unwrap();
        assert_eq!((reply.status, &reply.body[..]), (told.status(), &told.body[..]));
        assert_eq!(reply.header("x-app"), Some(&b"shop"[..]));
        let attempt = history(&home).attempts(Some(CaptureId(1)), 1).unwrap().remove(0);
        assert!(attempt.request.body()[..] == request.body);
        assert_eq!(attempt.outcome.unwrap().status, 200);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn large_replies_wait_their_turn_and_are_cut_in_a_full_history() {
    const SENDERS: usize = 100;
    let home = Home::for_snapex();
    home.ok("settings --max-history 20MiB");
    let all_arrived = Barrier::new(SENDERS);
    let app = App::new(move |_| {
        all_arrived.wait();
        Answer::Text(200, "r".repeat(4_000_000))
    });
    let receiver = home.listen(&format!("--quiet --forward {}", app.url));
    std::thread::scope(|scope| {
        for number in 0..SENDERS {
            let receiver = &receiver;
            scope.spawn(move || {
                let reply = receiver.send(&event(&format!("evt_{number}")));
                assert_eq!((reply.status(), reply.body.len()), (200, 4_000_000));
            });
        }
    });
    assert!(peak_mib(&receiver.child) < 300, "{} MiB", peak_mib(&receiver.child));
    assert!(used(&home) < 25 << 20, "{}", used(&home));
    assert_eq!(home.column("", "delivery"), json!(vec!["delivered"; SENDERS]));
    let history = history(&home);
    let mut replies =
        (1..=SENDERS as i64).map(|id| history.capture(CaptureId(id)).unwrap().reply.unwrap());
    assert!(replies.any(|reply| reply.body.ends_with(b"[cut: the history is full]")));
}

#[test]
fn replies_that_are_kept_neither_block_nor_time_out_later_ones() {
    use hookloupe::net::sender::{Client, Timeouts};
    let app = App::new(|_| Answer::Text(200, "r".repeat(4_000_000)));
    let client = Client::new(&app.url.parse().unwrap(), None).unwrap();
    let request = Request::from_bytes(post("/", &[], "").head, "");
    let limit = std::time::Duration::from_secs(60);
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let send =
        |_| runtime.block_on(client.send(&request, Timeouts { connect: limit, total: limit }));
    let kept = Vec::from_iter((0..14).map(send));
    assert!(kept.into_iter().all(|reply| reply.unwrap().body.len() == 4_000_000));
}

#[test]
fn what_is_deleted_is_gone_from_the_files_beside_a_receiver() {
    let home = Home::for_snapex();
    let app = App::accepting();
    let receiver = home.listen(&format!("--quiet --forward {}", app.url));
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    for number in 0..160 {
        let (id, marker) = (format!("evt_{number}"), format!("GONE{}x", number % 4));
        let note = marker.repeat([5, 60, 300, 1_000, 6_000][random.random_range(0..5)]);
        let body = body(&id).replace("paid\",\"ext", &format!("{note}\",\"ext"));
        receiver.send(&signed(&format!("/{marker}"), &id, &body, SECRET, now()));
    }
    for marker in ["GONE0x", "GONE1x", "GONE2x"] {
        assert!(is_in_files(&home, marker));
        home.ok(&format!("delete --filter {marker} --yes"));
        eventually("it is wiped", || (!is_in_files(&home, marker)).then_some(()));
    }
    home.ok("delete --all --yes");
    eventually("it is wiped", || (!is_in_files(&home, "GONE3x")).then_some(()));
}

#[test]
fn a_reader_only_puts_off_the_wiping() {
    for is_listening in [true, false] {
        let home = Home::for_snapex();
        home.capture([event("evt_gone"), event("evt_kept")]);
        let _receiver = is_listening.then(|| home.listen(""));
        let reader = rusqlite::Connection::open(home.data().join("history.sqlite")).unwrap();
        reader.execute_batch("BEGIN; SELECT count(*) FROM payloads").unwrap();
        assert_has(&home.run("delete 1").ends_with(0).stderr, "still in the history's files");
        reader.execute_batch("COMMIT").unwrap();
        if !is_listening {
            home.ok("list");
        }
        // Reading the files from this process would drop the reader's locks.
        let log = home.data().join("history.sqlite-wal");
        eventually("the log is empty", || (log.metadata().unwrap().len() == 0).then_some(()));
        assert!(!is_in_files(&home, "evt_gone") && is_in_files(&home, "evt_kept"));
    }
}

#[test]
fn slow_senders_of_every_kind_give_way_to_a_real_one() {
    rlimit::increase_nofile_limit(8_192).unwrap();
    let home = Home::for_snapex();
    let receiver = home.listen("--quiet");
    let start = |length: usize, sent: usize| {
        let head = format!("POST / HTTP/1.1\r\nContent-Length: {length}\r\n\r\n");
        [head.as_bytes(), &vec![b'x'; sent]].concat()
    };
    let slow = |bytes: &[u8]| {
        let mut connection = Connection::open(receiver.port);
        connection.write(bytes);
        connection
    };
    let nearly_whole = start(2 << 20, (2 << 20) - 1);
    let mut hogs = Vec::from_iter((0..25).map(|_| slow(&nearly_whole)));
    assert_eq!(receiver.send(&padded("evt_1", 2_000_000, SECRET)).status(), 200);
    // Had it waited for the stall limit, they would all have got 408.
    assert!(hogs.iter_mut().any(|hog| hog.reply().unwrap().status() == 503));
    drop(hogs);

    let kinds = [
        Vec::new(),
        b"POST / HTTP/1.1\r\nA: ".to_vec(),
        start(1_000, 1),
        start(2 << 20, 66_000),
        start(30 << 20, 66_000),
    ];
    let mut oldest = slow(&kinds[2]);
    let mut crowd = Vec::new();
    while crowd.len() < 2_100 {
        crowd.extend(kinds.iter().map(|bytes| slow(bytes)));
        oldest.write(b"x");
    }
    for (id, padding) in [("evt_2", 0), ("evt_3", 100 << 10), ("evt_4", 1 << 20)] {
        assert_eq!(receiver.send(&padded(id, padding, SECRET)).status(), 200);
    }
    assert_eq!(oldest.reply(), None, "it was closed to make room, before its 408");
}

/// A small disk of its own.
#[cfg(target_os = "linux")]
struct Disk(std::path::PathBuf);

#[cfg(target_os = "linux")]
impl Drop for Disk {
    fn drop(&mut self) {
        std::process::Command::new("umount").arg(&self.0).status().unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "mounts a tmpfs, which needs root"]
fn every_way_of_deleting_works_on_a_full_disk() {
    for (is_listening, padding) in [(true, 20_000), (false, 20_000), (true, 2_000_000)] {
        let home = Home::default();
        fs::create_dir(home.data()).unwrap();
        let mut mount = std::process::Command::new("mount");
        mount.args(["-t", "tmpfs", "-o", "size=40m", "tmpfs"]).arg(home.data());
        assert!(mount.status().unwrap().success());
        let _disk = Disk(home.data());
        let receiver = home.listen("--quiet --provider snapex --secret-env SECRET");
        let send = |number| receiver.send(&padded(&format!("evt_{number}"), padding, SECRET));
        let stored = (0..).take_while(|number| send(*number).status() == 200).count();
        let _receiver = is_listening.then_some(receiver);

        for (number, which) in
            ["1", "--filter id:evt_1", "--prune 3MiB", "--all"].iter().enumerate()
        {
            let mut filler = fs::File::create(home.data().join(format!("other-{number}"))).unwrap();
            std::io::copy(&mut std::io::repeat(1), &mut filler).unwrap_err();
            home.ok(&format!("delete {which} --yes"));
            let left: usize = home.ok("list --count").trim().parse().unwrap();
            assert!(left < stored - number, "{which}");
        }
        assert!(size(&home) < 1 << 20 && !is_in_files(&home, "evt_"));
    }
}
