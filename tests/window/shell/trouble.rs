//! Whatever is wrong is said in the window, with a way forward.

use std::fs;

use egui_kittest::Harness;
use hookloupe::engine::ListenOptions;
use hookloupe::model::CaptureId;
use hookloupe::text::Language;
use hookloupe::ui::Window;

use crate::bench::{ANY_PORT, Bench, Inspect, options};
use crate::harness::{Drive, builder};
use crate::support::{Home, exchange, post, snapex};

fn open(folder: &std::path::Path) -> Harness<'static, Window> {
    builder().build_eframe(|made| Window::open(options(folder), ANY_PORT).attach(&made.egui_ctx))
}

fn is_kept(folder: &std::path::Path, content: &str) -> bool {
    let mut files = fs::read_dir(folder).unwrap().flatten();
    files.any(|file| fs::read(file.path()).is_ok_and(|bytes| bytes == content.as_bytes()))
}

#[test]
fn a_busy_port_offers_a_free_one() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let bench = Bench::for_snapex();
    let mut window = bench.window_from(builder(), ListenOptions { port: Some(port), ..ANY_PORT });
    window.wait_for(&format!("Port {port} is in use"));
    egui_kittest::kittest::Queryable::get_by_label_contains(&window, "Use port").click();
    window.wait_for("http://127.0.0.1:");
    assert_eq!(window.receive(&snapex::event("evt_1")).status(), 200);
}

#[test]
fn a_full_history_refuses_until_it_is_pruned() {
    let bench = Bench::default();
    let large = post("/", &[], vec![b'x'; 400_000]);
    bench.capture(vec![large.clone(); 5]);
    let mut preferences = bench.engine.config().preferences.clone();
    preferences.max_history = bytesize::ByteSize::kib(1_500);
    bench.engine.save_preferences(preferences).unwrap();
    let mut window = bench.window();
    assert_eq!(window.receive(&large).status(), 503);
    window.wait_for("senders get 503");
    window.click("Prune old captures…");
    window.click("Prune");
    window.wait_gone("senders get 503");
    assert_eq!(window.receive(&large).status(), 200);
    assert!(
        bench.engine.history().capture(CaptureId(1)).is_err()
            && bench.engine.history().capture(CaptureId(5)).is_ok()
    );
}

#[test]
fn unreadable_files_are_reported_and_never_overwritten() {
    for (file, message, way_out) in [
        ("settings.toml", "settings.toml", Some("Set the file aside and start afresh")),
        ("history.sqlite", "is damaged", Some("Set it aside and start a new history")),
        ("window.json", "could not be read", None),
    ] {
        let (folder, junk) = (tempfile::tempdir().unwrap(), "this is = not [ right\n".repeat(40));
        fs::write(folder.path().join(file), &junk).unwrap();
        let mut window = open(folder.path());
        window.wait_for(message);
        if let Some(way_out) = way_out {
            window.click(way_out);
            window.wait_for("The old file is kept as");
        }
        window.wait_for("Waiting for a webhook");
        window.state_mut().close();
        assert!(is_kept(folder.path(), &junk), "{file}");
    }
}

#[test]
fn a_window_that_starts_on_broken_settings_answers_503_until_they_are_mended() {
    let home = Home::for_snapex();
    let good = fs::read_to_string(home.data().join("settings.toml")).unwrap();
    home.file("data/settings.toml", format!("{good}oops\n"));
    let mut window = open(&home.data());
    window.wait_for("settings.toml cannot be used");
    let port = window.state().url().unwrap().rsplit(':').next().unwrap().parse().unwrap();
    assert_eq!(exchange(port, &snapex::event("evt_1").to_bytes()).status(), 503);
    home.file("data/settings.toml", good);
    window.wait_gone("cannot be used");
    assert_eq!(exchange(port, &snapex::event("evt_1").to_bytes()).status(), 200);
}

#[test]
fn saving_an_endpoint_mends_its_mistyped_provider() {
    let bench = Bench::default();
    let path = bench.folder().join("settings.toml");
    let good = "[preferences]\nlanguage = 'english'\n[[endpoint]]\nname = 'shop'\npath = '/hook'\nprovider = \"snapex\"\n";
    fs::write(&path, good).unwrap();
    bench.engine.reload().unwrap();
    let mut window = bench.window();
    fs::write(&path, good.replace("snapex", "snapx")).unwrap();
    window.wait_for("Did you mean snapex?");
    window.click("Settings of /hook");
    window.click("Save");
    window.wait_gone("Did you mean snapex?");
    assert_eq!(fs::read_to_string(path).unwrap(), good);
}

#[test]
fn a_newer_history_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = options(folder.path()).folders().unwrap().history();
    drop(options(folder.path()).history().unwrap());
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let before = fs::read(&path).unwrap();
    open(folder.path()).wait_for("written by a newer Hookloupe");
    assert_eq!(fs::read(&path).unwrap(), before);
}

/// The harness has no system fonts, like a computer with no Chinese one.
#[test]
fn without_a_chinese_font_the_window_names_one_in_english() {
    let bench = Bench::default();
    let mut window = bench.window();
    assert!(!window.sees("fonts-noto-cjk"));
    let mut preferences = bench.engine.config().preferences.clone();
    preferences.language = Some(Language::Chinese);
    bench.engine.save_preferences(preferences).unwrap();
    window.wait_for("Install Noto Sans CJK (fonts-noto-cjk");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_program_points_to_listen() {
    let message = Home::default().refused("--port 0");
    crate::support::assert_has(&message, "There is no display");
    crate::support::assert_has(&message, "hookloupe listen");
}

#[test]
fn unread_secrets_are_kept_until_the_user_gives_them_up() {
    let bench = Bench::for_snapex();
    bench.add_target("Staging", "http://127.0.0.1:1", None);
    // No entries make up no secrets, so the keychain of whoever runs this is not asked.
    let unread = "[keychain]\n\"endpoint/default\" = []\n\"target/Staging\" = []\n";
    let file = bench.folder().join("secrets.toml");
    fs::write(&file, unread).unwrap();
    let mut window = bench.window();
    window.wait_for("the endpoint default, the target Staging cannot be read");
    assert_eq!(window.receive(&snapex::event("evt_1")).status(), 503);

    window.command("Endpoint settings");
    window.click("Save");
    window.wait_gone("The saved secrets cannot be read");
    window.command("Endpoint settings");
    window.wait_for("The saved secrets cannot be read");
    window.fill("Secret", crate::support::SECRET);
    window.click("Save");
    window.wait_for("give them up");
    assert_eq!(fs::read_to_string(&file).unwrap(), unread);
    window.click("Give them up, and keep only what is entered here");
    window.click("Save");
    window.wait_for("The secrets of the target Staging cannot be read");
    assert_eq!(window.receive(&snapex::event("evt_1")).status(), 200);
}
