//! A history of a million 1 KiB captures.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hookloupe::engine::{CELL_BYTES, OpenOptions};
use hookloupe::model::Filter;

use crate::load::Load;
use crate::receiver::{Server, onto_empty};
use crate::support::{App, Home, peak_mib, snapex};
use crate::{median, report, shown, timed};

pub fn all() {
    let home = Home::for_snapex();
    report("filling it", Load::default().exactly(1_000_000).on(Server::hookloupe(&home, "").port));
    let files =
        std::fs::read_dir(home.data()).unwrap().map(|file| file.unwrap().metadata().unwrap().len());
    report("on disk", format_args!("{:.2} GB", files.sum::<u64>() as f64 / 1e9));
    queries(&home);
    columns(&home);
    under_load(&home);
    frames(&home);
    report("clearing it", shown(timed(|| home.ok("delete --all --yes")).0));
}

fn queries(home: &Home) {
    report("start, until listening", shown(median(|| home.listen("--quiet"))));
    report(
        "start, until the first request is stored",
        shown(median(|| home.listen("--quiet").send(&snapex::event("evt_first")))),
    );
    let store = hookloupe::store::Store::open(&home.data().join("history.sqlite")).unwrap();
    report("the sidebar's counts", shown(median(|| store.counts().unwrap())));
    for line in [
        "--limit 100",
        "is:duplicate",
        "is:valid --count",
        "is:valid --limit 100",
        "id:evt_first",
        "'amount>1000000'",
        "'data.amount_usd>1000000 OR is:duplicate' --limit 100",
        "--sort amount --limit 100",
        "--sort event_id --limit 100",
        "--sort data.amount_usd --limit 100",
        "--group --limit 100",
        "--column data.amount_usd --column header:Webhook-Id --limit 100",
    ] {
        report(format_args!("list {line}"), shown(median(|| home.ok(&format!("list {line}")))));
    }
}

/// What the window's list asks for as it scrolls, and as captures arrive.
fn columns(home: &Home) {
    let options = OpenOptions { data_dir: Some(home.data()), ..OpenOptions::default() };
    let (history, config) = (options.history().unwrap(), options.config().unwrap());
    let ids = history.matching(&Filter::default(), None).unwrap();
    let fields = ["data.amount_usd", "header:Webhook-Id"].map(|path| path.parse().unwrap());
    let page = || history.columns(&config, &ids[500_000..500_250], &fields, CELL_BYTES).unwrap();
    report("two field columns of 250 rows", shown(median(page)));
    report("the fields to complete", shown(median(|| history.vocabulary(&config).unwrap())));

    let key = "data.id".parse().unwrap();
    let sort = |ids| history.sort(ids, &key, false, |_, _| ControlFlow::Continue(())).unwrap();
    let (older, arrivals) = ids.split_at(ids.len() - 100);
    let (mut sorted, arrivals) = (sort(older).unwrap(), sort(arrivals).unwrap());
    report("placing 100 arrivals in a sorted list", shown(timed(|| sorted.merge(&arrivals)).0));
}

/// The window's own figures.
fn frames(home: &Home) {
    if cfg!(feature = "gui") {
        let mut bench = std::process::Command::new(env!("CARGO"));
        assert!(
            bench
                .args(["bench", "--quiet", "--bench", "frames"])
                .env("HOOKLOUPE_BENCH_HISTORY", home.data())
                .status()
                .unwrap()
                .success()
        );
    }
}

fn under_load(home: &Home) {
    let load = Load::default();
    let (empty, _) = onto_empty(load);
    report("onto an empty history", &empty);
    let server = Server::hookloupe(home, "");
    let full = load.on(server.port);
    report(
        "onto the million",
        format_args!("{}, {} MiB", full.as_share_of(&empty), peak_mib(&server.child)),
    );

    for (doing, line) in [("searches", "list nowhere"), ("sorts", "list --sort data.id --limit 1")]
    {
        let loading = AtomicBool::new(true);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while loading.load(Ordering::Relaxed) {
                    home.ok(line);
                }
            });
            report(format_args!("while {doing} run"), load.on(server.port).as_share_of(&full));
            loading.store(false, Ordering::Relaxed);
        });
    }
    drop(server);

    let app = App::accepting();
    let (took, _) =
        timed(|| home.ok(&format!("replay 1 --times 50000 --concurrency 32 --to {}", app.url)));
    report("a concurrent batch of 50,000", format_args!("{:.0}/s", 50_000.0 / took.as_secs_f64()));

    let Some(display) = std::env::var_os("DISPLAY").filter(|_| cfg!(feature = "gui")) else {
        return report("with the window open", "not measured: there is no DISPLAY");
    };
    let window = Server::start(|port| {
        let mut command = home.command(&format!("--port {port}"));
        command.env("DISPLAY", display);
        command
    });
    let window = window.unwrap();
    std::thread::sleep(Duration::from_secs(3));
    report(
        "with the window open",
        format_args!(
            "{}, {} MiB",
            load.on(window.port).as_share_of(&full),
            peak_mib(&window.child)
        ),
    );
}
