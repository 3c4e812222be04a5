//! Work on a large history, each beside a plain tool that reads or copies the same file.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use sha2::{Digest, Sha256};

use crate::load::Load;
use crate::receiver::{Server, onto_empty};
use crate::support::{Home, Ran};
use crate::{median, report, timed};

const CAPTURES: usize = 400_000;

pub fn all() {
    forwarding();
    let home = Home::for_snapex();
    Load::default().exactly(CAPTURES).on(Server::hookloupe(&home, "").port);
    // As the last to close the history, this folds the log into the file.
    assert_eq!(home.ok("list is:valid --count").trim(), CAPTURES.to_string());
    let file = home.data().join("history.sqlite");
    let size = file.metadata().unwrap().len();
    report(format_args!("{CAPTURES} captures"), format_args!("{} MB", size / 1_000_000));

    let rg =
        median(|| Ran::of(home.program("rg").args(["-ai", "nowhere"]).arg(&file)).ends_with(1));
    for filter in ["nowhere", "ЗАКАЗ", "data.status=refunded"] {
        let took = median(|| assert_eq!(home.ok(&format!("list {filter}")), ""));
        beside(&format!("list {filter}"), took, "rg -a -i", rg);
    }

    let hash = median(|| sha256(&file));
    for (secret, verdict) in [("OTHER_SECRET", "invalid"), ("SECRET", "valid")] {
        let (took, _) = timed(|| home.ok(&format!("endpoint set default --secret-env {secret}")));
        assert_eq!(home.ok(&format!("list -is:{verdict} --count")), "0\n");
        beside(&format!("a recheck that turns all {verdict}"), took, "SHA-256", hash);
    }

    let out = home.path().join("out.jsonl");
    let copy = writing(&out, || flushed_copy(&file, &out));
    let export = writing(&out, || drop(home.ok("export --output out.jsonl")));
    beside("export as JSON Lines", export, "a flushed copy", copy);
    let (took, _) = timed(|| home.ok(&format!("delete --prune {} --yes", size / 2)));
    assert!(file.metadata().unwrap().len() <= size / 2);
    beside("prune to half", took, "a flushed copy", copy);
}

fn beside(what: &str, took: Duration, other: &str, its_time: Duration) {
    let ratio = took.div_duration_f64(its_time);
    report(what, format_args!("{took:.2?}, {ratio:.1} times {other} ({its_time:.2?})"));
}

fn sha256(file: &Path) {
    use std::io::BufRead;
    let mut reader = std::io::BufReader::with_capacity(1 << 17, File::open(file).unwrap());
    let mut hash = Sha256::new();
    while let part @ [_, ..] = reader.fill_buf().unwrap() {
        let length = part.len();
        hash.update(part);
        reader.consume(length);
    }
    std::hint::black_box(hash.finalize());
}

fn flushed_copy(from: &Path, to: &Path) {
    std::fs::copy(from, to).unwrap();
    File::options().write(true).open(to).unwrap().sync_all().unwrap();
}

/// The median of three runs, without the time to remove their file.
fn writing(file: &Path, write: impl Fn()) -> Duration {
    let mut times = [(); 3].map(|()| {
        let took = timed(&write).0;
        std::fs::remove_file(file).unwrap();
        took
    });
    times.sort();
    times[1]
}

fn forwarding() {
    let home = Home::default();
    let nginx = Server::start(|port| {
        let settings = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
             http {{ access_log off; server {{ listen 127.0.0.1:{port}; return 200; }} }}"
        );
        let mut command = home.program("nginx");
        command.args(["-e", "stderr", "-p"]).arg(home.path());
        command.arg("-c").arg(home.file("nginx.conf", settings));
        command
    });
    let nginx = nginx.expect("Debian's nginx-light package is installed");
    let load = Load { lasts: Duration::from_secs(6), ..Load::default() };
    let (received, _) = onto_empty(load);
    let options = format!("--forward http://127.0.0.1:{}", nginx.port);
    let forwarded = load.on(Server::hookloupe(&home, &options).port);
    assert_eq!(home.ok("list is:undelivered --count"), "0\n");
    let ratio = received.per_second / forwarded.per_second;
    report("receiving", &received);
    report("forwarding to nginx", format_args!("{forwarded}: {ratio:.1} times the time"));
}
