//! Saved events: saving, the sidebar's folder, the editor and runs.

use std::path::PathBuf;

use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;
use hookloupe::model::Endpoint;

use crate::bench::{Bench, Inspect, Window, keys};
use crate::harness::Drive;
use crate::support::{Answer, App, OTHER_SECRET, SECRET, assert_has, snapex};

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const PAID: &str = "provider = 'snapex'\n[[step]]\ntype = 'invoice.paid'\n";
const TWICE: &str = "provider = 'snapex'\n[vars]\norder = 'Заказ-1'\n\
    [[step]]\ntype = 'invoice.paid'\nset = 'data.external_id={{order}}'\n\
    [[step]]\ntype = 'invoice.paid'\nsignature = 'wrong'\nexpect = { status = '4xx' }\n";

/// The window, with a folder of these files chosen.
fn with_files(bench: &Bench, files: &[(&str, &str)]) -> (Window, PathBuf) {
    let folder = bench.folder().join("hooks");
    std::fs::create_dir(&folder).unwrap();
    for (name, text) in files {
        std::fs::write(folder.join(format!("{name}.toml")), text).unwrap();
    }
    let mut window = bench.window();
    window.command("Choose the folder");
    window.fill("Folder", folder.to_str().unwrap());
    window.press(Modifiers::NONE, Key::Enter);
    window.wait_gone("Use this folder");
    files.iter().for_each(|(name, _)| _ = window.find(name));
    (window, folder)
}

fn await_mark(window: &mut Window, file: &str, mark: &str) {
    window.wait_until(&format!("{file}: {mark}"), |window| {
        window.find(file).accesskit_node().value().unwrap_or_default() == mark
    });
}

fn restarted(bench: &Bench, mut window: Window) -> Window {
    window.state_mut().close();
    drop(window);
    bench.window()
}

fn set_field(window: &mut Window, edit: &str) {
    window.click("By field");
    window.fill(&hookloupe::t!("editor-fields"), edit);
}

#[test]
fn an_edited_capture_is_saved_and_run_against_a_sound_app_and_a_broken_one() {
    let bench = Bench::for_snapex();
    let sound = App::verifying(OTHER_SECRET);
    let broken = App::new(|_| Answer::Text(500, "negative amount".into()));
    bench.add_target("Sound", &sound.url, Some(OTHER_SECRET));
    bench.add_target("Broken", &broken.url, None);
    bench.capture([snapex::event("evt_1")]);
    let (mut window, folder) = with_files(&bench, &[]);
    window.select(1);
    window.press(Modifiers::COMMAND, Key::E);
    set_field(&mut window, "data.amount_usd=-1.00");
    window.press(SHIFTED, Key::E);
    window.click("Save");
    window.click("Run all");
    let text = std::fs::read_to_string(folder.join("invoice-paid.toml")).unwrap();
    assert!(text.contains(r#""amount_usd":"-1.00""#) && !text.contains(SECRET));
    window.wait_for("This sends one request to Sound");
    assert!(sound.received().is_empty());
    window.click("Run");
    await_mark(&mut window, "invoice-paid", "Passed");
    assert_eq!(sound.received()[0].json()["data"]["amount_usd"], "-1.00");

    let mut window = restarted(&bench, window);
    window.click("Run invoice-paid");
    await_mark(&mut window, "invoice-paid", "Passed");
    assert_eq!(sound.received().len(), 2);

    window.command("Run saved events with options");
    window.choose(&hookloupe::t!("send-target"), "Broken");
    window.wait_for("to Broken");
    window.click("Run");
    await_mark(&mut window, "invoice-paid", "Failed");
    window.click("invoice-paid");
    window.wait_for("1 failed");
    window.wait_for("HTTP/1.1 500");
    window.press(Modifiers::NONE, Key::Escape);
    std::fs::write(folder.join("invoice-paid.toml"), text + "expect = { status = 500 }\n").unwrap();
    await_mark(&mut window, "invoice-paid", "");
    assert_eq!(broken.received().len(), 1);
    window.press(SHIFTED, Key::T);
    await_mark(&mut window, "invoice-paid", "Passed");
}

#[test]
fn the_folder_is_followed_and_a_file_with_a_mistake_is_not_run() {
    let (bench, app) = (Bench::for_snapex(), App::verifying(SECRET));
    bench.add_target("Shop", &app.url, None);
    let (mut window, folder) = with_files(&bench, &[("twice", TWICE), ("gone", PAID)]);
    std::fs::remove_file(folder.join("gone.toml")).unwrap();
    std::fs::write(folder.join("ошибка.toml"), format!("{PAID}tims = 2\n")).unwrap();
    await_mark(&mut window, "ошибка", "The file has a mistake");
    window.wait_gone("Run gone");
    window.press(SHIFTED, Key::O);
    window.fill("Type a saved event's name", "ош");
    window.press(Modifiers::NONE, Key::Enter);
    window.wait_for("ошибка.toml, line 4");
    window.press(Modifiers::NONE, Key::Escape);

    window.press(SHIFTED, Key::T);
    window.fill("{{order}}", "订单-7");
    window.wait_for("Left out for a mistake: 1");
    window.find("Run");
    window.press(Modifiers::COMMAND, Key::Enter);
    window.wait_for("1 passed, 0 failed, 1 not run");
    assert_eq!(app.received()[0].json()["data"]["external_id"], "订单-7");

    window.command("Choose the folder");
    window.click("Forget the folder");
    let mut window = restarted(&bench, window);
    window.wait_for("Choose a folder…");
    assert!(folder.join("twice.toml").exists());
}

#[test]
fn a_live_event_is_pointed_out_when_saved_and_before_every_run() {
    let (bench, app) = (Bench::for_snapex(), App::accepting());
    bench.add_target("Shop", &app.url, None);
    bench.capture([snapex::live("evt_1"), snapex::forged("evt_2")]);
    let mut window = bench.window();
    window.select(2);
    window.command("Save as");
    window.wait_for("signed each time");
    window.click("Back");
    window.select(1);
    window.command("Save as");
    window.wait_for("real customer");
    window.fill("File", bench.folder().join("new/real").to_str().unwrap());
    window.click("Save");
    for sent in 0..2 {
        window.click("Run real");
        window.wait_for("real holds a live-mode event");
        assert_eq!(app.received().len(), sent);
        window.click("Run with a live event");
        await_mark(&mut window, "real", "Passed");
    }
}

#[test]
fn a_stopped_run_passes_nothing_and_a_typed_secret_is_asked_for_again() {
    let (bench, app) = (Bench::for_snapex(), App::new(|_| Answer::Hang));
    bench.add_target("Shop", &app.url, None);
    let (mut window, _) = with_files(&bench, &[("one", PAID), ("two", PAID)]);
    window.click("Run all");
    window.fill("Its secret", OTHER_SECRET);
    window.click("Run");
    window.wait_until("the first request", |_| !app.received().is_empty());
    window.click("Stop");
    window.wait_for("0 passed, 0 failed, 2 not run");
    await_mark(&mut window, "one", "Stopped before the end");
    await_mark(&mut window, "two", "");
    assert!(snapex::accepts(OTHER_SECRET, &app.received()[0]));

    let mut window = restarted(&bench, window);
    let kept = std::fs::read_to_string(bench.folder().join("saved-events.json")).unwrap();
    assert!(!kept.contains(OTHER_SECRET));
    window.click("Run all");
    window.wait_for("This sends 2 requests");
    assert_eq!(app.received().len(), 1);
}

#[test]
fn a_step_opens_in_the_editor_and_neither_a_draft_nor_a_file_is_replaced_unasked() {
    let (bench, app) = (Bench::for_snapex(), App::verifying(SECRET));
    bench.add_target("Shop", &app.url, None);
    let (mut window, folder) = with_files(&bench, &[("twice", TWICE)]);
    window.press(Modifiers::COMMAND, Key::N);
    set_field(&mut window, "data.external_id=mine");
    window.click("twice");
    window.click("Edit step 1");
    window.click("Show the draft");
    window.click("Send");
    window.wait_until("the draft", |_| app.received().len() == 1);
    window.click("twice");
    window.click("Edit step 1");
    window.click("Replace");
    window.wait_for("From twice.toml, step 1");
    window.click("Send");
    window.wait_until("the step", |_| app.received().len() == 2);
    let orders = app.received().into_iter().map(|sent| sent.json()["data"]["external_id"].take());
    assert_eq!(Vec::from_iter(orders), ["mine", "Заказ-1"]);

    let file = || std::fs::read_to_string(folder.join("twice.toml")).unwrap();
    window.click("Save as…");
    window.fill("File", "twice");
    window.click("Save");
    window.wait_for("loses its steps (2), their expectations and its variables (1)");
    window.press(Modifiers::NONE, Key::Enter);
    window.settle();
    assert_eq!(file(), TWICE);
    window.click("Replace");
    window.wait_for("Saved to");
    assert_has(&file(), r#""Заказ-1""#);

    window.click(&hookloupe::t!("editor-show-attempts"));
    window.click("Save this attempt as…");
    window.click("Save");
    window.find("Run invoice-paid");
    assert_has(&std::fs::read_to_string(folder.join("invoice-paid.toml")).unwrap(), "Заказ-1");
}

#[test]
fn a_target_is_given_a_path_and_a_secret_for_an_endpoint() {
    let (bench, app) = (Bench::for_snapex(), App::verifying(OTHER_SECRET));
    let (name, path, provider) = ("shop".into(), "/shop".into(), Some("snapex".into()));
    let shop = Endpoint { name, path, provider, keys: keys(SECRET), ..Endpoint::default() };
    bench.engine.save_endpoint(None, shop).unwrap();
    bench.add_target("Staging", &format!("{}/api", app.url), None);
    bench.capture([snapex::signed(
        "/shop",
        "evt_1",
        &snapex::body("evt_1"),
        SECRET,
        snapex::now(),
    )]);
    let mut window = bench.window();
    window.click("Staging");
    window.click("Add shop");
    window.fill("Path for shop", "/../admin");
    window.fill("Secret for shop", OTHER_SECRET);
    window.click("Save");
    window.wait_for("cannot be a path at a target");
    window.fill("Path for shop", "/pay");
    window.click("Save");
    window.wait_gone("Path for shop");
    window.select(1);
    window.press(Modifiers::COMMAND, Key::E);
    window.click("Send");
    window.wait_until("the request", |_| !app.received().is_empty());
    assert_eq!(app.received()[0].target(), "/api/pay");
    assert!(snapex::accepts(OTHER_SECRET, &app.received()[0]));
}
