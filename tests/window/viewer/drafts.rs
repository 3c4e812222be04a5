use egui::{Key, Modifiers};
use hookloupe::model::CaptureId;

use super::{bench_with, edit, editing, send};
use crate::bench::Inspect;
use crate::harness::Drive;
use crate::support::snapex::{body, event};
use crate::support::{App, OTHER_SECRET};

#[test]
fn a_draft_survives_another_selection_a_reset_and_a_restart() {
    let app = App::accepting();
    let bench = bench_with(&app, [event("evt_1"), event("evt_2")]);
    let mut window = editing(&bench);
    edit(&mut window, "Body to send", "10.50", "壹佰");
    window.select(2);
    window.press(Modifiers::COMMAND, Key::E);
    assert_eq!(send(&mut window, &app).text(), body("evt_2"));
    window.select(1);
    window.click("Continue editing");
    window.click("Reset");
    window.click("Undo reset");
    window.state_mut().close();
    drop(window);

    assert_eq!(send(&mut editing(&bench), &app).text(), body("evt_1").replace("10.50", "壹佰"));
}

#[test]
fn the_file_holds_no_secret_and_nothing_of_a_deleted_capture() {
    let app = App::accepting();
    let bench = bench_with(&app, [event("evt_1"), event("evt_2")]);
    let saved = || std::fs::read_to_string(bench.folder().join("drafts.json")).unwrap_or_default();
    let mut window = editing(&bench);
    window.choose("Sign", "Another secret");
    window.fill("Secret to sign with", OTHER_SECRET);
    window.click("Headers");
    edit(
        &mut window,
        "Request line and headers",
        "Host:",
        "authorization: hunter2\nX-Mine: 1\nHost:",
    );
    assert_eq!(send(&mut window, &app).header("authorization").unwrap(), "hunter2");
    window.wait_until("the saved draft", |_| saved().contains("X-Mine"));
    assert!(!saved().contains("hunter2") && !saved().contains(OTHER_SECRET), "{}", saved());

    bench.engine.history().delete(&[CaptureId(1)]).unwrap();
    window.wait_gone("Draft from #1");
    window.state_mut().close();
    assert!(!saved().contains("evt_1"), "{}", saved());
}

#[test]
fn a_draft_of_the_first_release_opens_whole() {
    let app = App::accepting();
    let bench = bench_with(&app, [event("evt_1")]);
    let saved = serde_json::json!({ "new_event": null, "captures": { "1": {
        "choices": {
            "target": null, "url": format!("{}/old", app.url), "sign": "Automatic", "time": "Now",
            "shift": "", "id": "Keep", "typed_id": "", "keep_credentials": false,
        },
        "speed_up": null,
        "message": {
            "head": "POST /hook\nX-Mine: 1\nWebhook-Id: evt_1",
            "body": {
                "way": "Text", "text": "{\n  \"id\": \"evt_1\",\n  \"sum\": \"壹佰\"\n}",
                "as_written": false, "ends": "Original", "fields": "", "file": null,
            },
        },
    }}});
    std::fs::write(bench.folder().join("drafts.json"), saved.to_string()).unwrap();
    let sent = send(&mut editing(&bench), &app);
    assert_eq!(sent.text(), r#"{"id":"evt_1","sum":"壹佰"}"#);
    assert!(sent.head.starts_with(b"POST /old ") && sent.header("x-mine").is_some());
}

#[test]
fn the_windows_files_of_format_2_open_whole() {
    let bench = bench_with(&App::accepting(), [event("evt_1"), event("evt_2")]);
    let kept = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/data/2/folder");
    let names = ["drafts.json", "window.json", "saved-events.json"];
    for name in names {
        std::fs::copy(format!("{kept}/{name}"), bench.folder().join(name)).unwrap();
    }
    let mut window = bench.window();
    window.select(2);
    window.click("Continue editing");
    assert!(window.find("Body to send").value().unwrap().contains("Заказ 订单 delivered-edited"));
    assert!(!window.sees(".unreadable"));
}

#[test]
fn an_unreadable_file_is_set_aside_and_reported() {
    let bench = bench_with(&App::accepting(), [event("evt_1")]);
    std::fs::write(bench.folder().join("drafts.json"), "{\"captures\": mine").unwrap();
    bench.window().wait_for("drafts.json.unreadable");
    let kept = std::fs::read_to_string(bench.folder().join("drafts.json.unreadable"));
    assert_eq!(kept.unwrap(), "{\"captures\": mine");
}

#[test]
fn a_draft_is_written_again_after_a_failed_write() {
    let bench = bench_with(&App::accepting(), [event("evt_1")]);
    let path = bench.folder().join("drafts.json");
    let mut window = editing(&bench);
    std::fs::create_dir(&path).unwrap();
    edit(&mut window, "Body to send", "10.50", "99.99");
    window.wait_for("cannot remember its state");
    std::fs::remove_dir(&path).unwrap();
    window.wait_until("the saved draft", |_| {
        std::fs::read_to_string(&path).is_ok_and(|saved| saved.contains("99.99"))
    });
}

#[test]
fn a_note_being_typed_survives_quitting_and_a_history_that_refuses_it() {
    let bench = bench_with(&App::accepting(), [event("evt_1")]);
    let stored = || bench.engine.history().capture(CaptureId(1)).unwrap().summary.note;
    let type_and_quit = |text: &str| {
        let mut window = bench.window();
        window.select(1);
        window.command("Write a note");
        window.fill("Note", text);
        window.state_mut().close();
    };
    type_and_quit("half a tho");
    assert_eq!(stored().as_deref(), Some("half a tho"));

    let history = rusqlite::Connection::open(bench.folder().join("history.sqlite")).unwrap();
    let refuse =
        "CREATE TRIGGER refuse BEFORE UPDATE ON captures BEGIN SELECT RAISE(ABORT, 'no'); END";
    history.execute_batch(refuse).unwrap();
    type_and_quit("half a thought");
    assert_eq!(stored().as_deref(), Some("half a tho"));
    history.execute_batch("DROP TRIGGER refuse").unwrap();
    bench.window().wait_until("the note", |_| stored().as_deref() == Some("half a thought"));
}
