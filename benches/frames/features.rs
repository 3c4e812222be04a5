//! The other features from the click to the result, at a usual size and ten times it.

use std::time::{Duration, Instant};

use egui::{Key, Modifiers};
use hookloupe::model::CaptureId;
use hookloupe::ui::audit::AuditDialog;

use crate::bench::{ANY_PORT, Bench, Inspect};
use crate::harness::Drive;
use crate::load::Load;
use crate::report;
use crate::support::{App, OTHER_SECRET, SECRET, snapex};

pub fn at_two_sizes() {
    let [usual, tenfold] =
        [1, 10].map(|scale| [one_request(scale), saved(scale), many(scale)].concat());
    for ((what, usual), (_, tenfold)) in usual.into_iter().zip(tenfold) {
        report(what, format_args!("{usual:.2?}; ten times the size: {tenfold:.2?}"));
    }
}

/// From a click on this control until this text shows.
fn timed(window: &mut impl Drive, control: &str, result: &str) -> Duration {
    window.settle();
    assert!(!window.sees(result), "{result} shows too early");
    window.find(control).click();
    let began = Instant::now();
    window.wait_for(result);
    began.elapsed()
}

fn one_request(scale: usize) -> Vec<(&'static str, Duration)> {
    let bench = Bench::for_snapex();
    let first = Load { body_bytes: (10 << 10) * scale, ..Load::default() }.requests()();
    let (id, body) = (first.header("webhook-id").unwrap(), first.text());
    let signed = |body: &str, secret| snapex::signed("/", &id, body, secret, snapex::now());
    bench.capture([
        signed(&body, OTHER_SECRET),
        first,
        signed(&body.replace("值 1", "值 2"), SECRET),
    ]);
    let mut window = bench.window();
    window.select(3);
    window.click("Signature");
    let wrong = window.row(1);
    let diagnosis = timed(&mut window, &wrong, "variations of the secret");
    window.select(3);
    window.click("More commands");
    let compare = timed(&mut window, "Compare", "Body (");

    let app = App::verifying(SECRET);
    bench.add_target("Shop", &app.url, None);
    let mut dialog = bench.dialog(AuditDialog::new(Some(CaptureId(2))));
    let audit = timed(&mut dialog, "Run", " passed");
    vec![
        ("diagnosis that finds nothing, 10 KiB", diagnosis),
        ("compare, 10 KiB", compare),
        ("audit with no count command, 10 KiB", audit),
    ]
}

fn saved(scale: usize) -> Vec<(&'static str, Duration)> {
    let (bench, app, count) = (Bench::for_snapex(), App::verifying(SECRET), 20 * scale);
    bench.add_target("Shop", &app.url, None);
    let folder = bench.folder().join("hooks");
    std::fs::create_dir(&folder).unwrap();
    for number in 0..count {
        let text = "provider = 'snapex'\n[[step]]\ntype = 'invoice.paid'\n";
        std::fs::write(folder.join(format!("paid-{number}.toml")), text).unwrap();
    }
    let mut window = bench.window();
    window.command("Choose the folder");
    window.fill("Folder", folder.to_str().unwrap());
    window.press(Modifiers::NONE, Key::Enter);
    window.find("paid-0");
    window.click("Run all");
    let took = timed(&mut window, "Run", &format!("{count} passed"));
    assert_eq!(app.received().len(), count);
    vec![("running 20 saved events", took)]
}

fn many(scale: usize) -> Vec<(&'static str, Duration)> {
    let (bench, app, count) = (Bench::for_snapex(), App::verifying(SECRET), 1_000 * scale);
    bench.add_target("Shop", &app.url, None);
    let listener = bench.engine.listen(&ANY_PORT).unwrap();
    Load { body_bytes: 10 << 10, ..Load::default() }.exactly(count).on(listener.address().port());
    let (mut window, file) = (bench.window(), bench.folder().join("all.jsonl"));

    window.command("Export the list");
    window.fill("File to write", file.to_str().unwrap());
    let export = timed(&mut window, "Save", "Saved 1");

    window.command("Resend the list");
    window.fill("Requests at once", "32");
    let batch = timed(&mut window, "Resend", "000 delivered");
    assert_eq!(app.received().len(), count);
    window.click("Done");

    window.select(count as i64);
    window.press(Modifiers::COMMAND, Key::A);
    window.press(Modifiers::NONE, Key::Delete);
    let emptied = timed(&mut window, "Delete", "Waiting for a webhook");
    // The question stays up until the space is given back.
    let began = Instant::now();
    window.wait_gone("Cancel");
    window.settle();
    let delete = emptied + began.elapsed();

    window.command("Import");
    window.fill("File to import", file.to_str().unwrap());
    let import = timed(&mut window, "Import", " captures added");
    assert_eq!(bench.engine.history().counts().unwrap().total(), count as u64);
    vec![
        ("export, 1,000 captures of 10 KiB", export),
        ("their replay, 32 at a time", batch),
        ("deleting them", delete),
        ("importing them", import),
    ]
}
