//! Importing and exporting in the window.

use std::path::{Path, PathBuf};

use egui::OutputCommand;
use egui_kittest::Harness;
use hookloupe::engine::Selection;
use hookloupe::model::{CaptureId, SignatureVerdict, TimestampVerdict};
use hookloupe::ui::transfer::{ExportDialog, ImportDialog};

use crate::bench::{Bench, Inspect};
use crate::harness::Drive;
use crate::support::{SECRET, assert_has, post, snapex};

fn raw(id: &str) -> String {
    String::from_utf8(snapex::event(id).to_bytes()).unwrap()
}

fn file(bench: &Bench, name: &str, content: &str) -> PathBuf {
    let path = bench.folder().join(name);
    std::fs::write(&path, content).unwrap();
    path
}

fn count(bench: &Bench) -> u64 {
    bench.engine.history().counts().unwrap().total()
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

/// Clicks the button, and gives the next text that is copied.
fn copied_by<S>(window: &mut Harness<S>, button: &str) -> String {
    let copied = std::sync::Arc::new(parking_lot::Mutex::new(None));
    let seen = copied.clone();
    let watch = move |ui: &mut egui::Ui| {
        for command in ui.output(|output| output.commands.clone()) {
            if let OutputCommand::CopyText(text) = command {
                *seen.lock() = Some(text);
            }
        }
    };
    window.ctx.on_end_pass("clipboard", std::sync::Arc::new(watch));
    window.click(button);
    window.wait_until("a copy", |_| copied.lock().is_some());
    copied.lock().take().unwrap()
}

#[test]
fn a_paste_on_the_window_is_judged_and_its_freshness_is_unknown() {
    let bench = Bench::for_snapex();
    let mut window = bench.window();
    let old = snapex::signed("/hook", "evt_1", &snapex::body("evt_1"), SECRET, 1);
    window.event(egui::Event::Paste(String::from_utf8(old.to_bytes()).unwrap().replace('\r', "")));
    window.wait_for("freshness is unknown");
    window.row(1);
    let state = bench.engine.history().capture(CaptureId(1)).unwrap().summary.state;
    assert_eq!(
        (state.signature, state.timestamp),
        (SignatureVerdict::Valid, TimestampVerdict::Unknown)
    );
}

#[test]
fn a_print_from_a_log_is_judged_from_the_window_and_from_the_dialog() {
    let printed = |id: &str| {
        let body = snapex::body(id);
        let digest = snapex::digest(SECRET, "1", body.as_bytes());
        format!(
            "INFO {{ 'webhook-timestamp': '1', 'webhook-signature': 'v1={digest}' }}\nINFO body: {body}"
        )
    };
    let bench = Bench::for_snapex();
    let mut window = bench.window();
    window.event(egui::Event::Paste(printed("a")));
    window.wait_for("Headers and body: 1 capture added");
    let mut dialog = bench.dialog(ImportDialog::default());
    dialog.fill("Text to import", &printed("b"));
    dialog.click("Import");
    dialog.wait_for("1 capture added");
    for id in [1, 2] {
        let capture = bench.engine.history().capture(CaptureId(id)).unwrap();
        assert_eq!(capture.summary.state.signature, SignatureVerdict::Valid);
    }
}

#[test]
fn a_body_alone_opens_in_the_editor_to_be_signed_with_consent() {
    let bench = Bench::for_snapex();
    let mut window = bench.window();
    window.event(egui::Event::Paste(snapex::body("evt_1")));
    window.wait_for("only a body");
    window.wait_for("Draft from #1");
    window.fill("URL to send to", "http://127.0.0.1:9/in");
    window.click("Exact request");
    window.wait_for("It gets a new signature");
}

#[test]
fn dropped_files_are_imported_and_each_is_reported() {
    let bench = Bench::for_snapex();
    let mut window = bench.window();
    for path in [file(&bench, "a.http", &raw("a")), file(&bench, "letter.txt", "Dear all")] {
        window.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
    }
    window.wait_for("Raw HTTP: 1 capture added");
    assert!(window.sees("letter.txt") && window.sees("The format is not one"));
    assert_eq!(count(&bench), 1);
}

#[test]
fn text_that_cannot_be_read_stays_to_be_corrected() {
    let bench = Bench::default();
    let mut dialog = bench.dialog(ImportDialog::pasted("curl http://a.test -d '{".into()));
    dialog.wait_for("never closed");
    dialog.fill("Text to import", "curl http://a.test -d '{}'");
    dialog.click("Import");
    dialog.wait_for("cURL: 1 capture added");
    assert_eq!(bench.engine.history().capture(CaptureId(1)).unwrap().request.body(), "{}");
}

#[test]
fn a_named_file_is_read_only_after_a_click() {
    let bench = Bench::default();
    file(&bench, "body.json", "[7]");
    let command = file(&bench, "command.txt", "curl http://a.test -d @body.json");
    let mut dialog = bench.dialog(ImportDialog::default());
    dialog.fill("File to import", command.to_str().unwrap());
    dialog.press(egui::Modifiers::NONE, egui::Key::Enter);
    dialog.wait_for("“body.json”");
    assert_eq!(count(&bench), 0);
    dialog.click("Read these files and import");
    dialog.wait_for("1 capture added");
    assert_eq!(bench.engine.history().capture(CaptureId(1)).unwrap().request.body(), "[7]");
}

#[test]
fn a_filter_is_saved_and_an_existing_file_is_replaced_only_when_asked() {
    let bench = Bench::for_snapex();
    bench.capture([snapex::event("evt_good"), post("/other", &[], "{}")]);
    let existing = file(&bench, "out.har", "earlier");
    let mut dialog = bench.dialog(ExportDialog::new(Selection::Matched(vec![CaptureId(1)])));
    dialog.fill("File to write", existing.with_extension("jsonl").to_str().unwrap());
    dialog.click("HAR");
    dialog.click("Save");
    dialog.wait_for("That file exists.");
    assert_eq!(std::fs::read_to_string(&existing).unwrap(), "earlier");
    dialog.click("Replace");
    dialog.wait_for("Saved 1 capture");
    let har: serde_json::Value = serde_json::from_slice(&std::fs::read(existing).unwrap()).unwrap();
    assert_eq!(har["log"]["entries"][0]["request"]["postData"]["text"], snapex::body("evt_good"));
}

#[test]
fn a_command_is_copied_signed_afresh_without_the_secret() {
    let bench = Bench::for_snapex();
    let body = snapex::body("a");
    bench.capture([snapex::signed("/hook", "a", &body, SECRET, 1)]);
    let mut dialog = bench.dialog(ExportDialog::new(Selection::Picked(vec![CaptureId(1)])));
    dialog.click("cURL");
    dialog.click("Signed afresh");
    let command = copied_by(&mut dialog, "Copy");
    let time = &command.split("Webhook-Timestamp: ").nth(1).unwrap()[..10];
    assert_has(&command, &snapex::digest(SECRET, time, body.as_bytes()));
    assert!(!command.contains(SECRET));
}
