//! Settings and secrets files as people edit them.

use std::fs;
use std::sync::Arc;

use hookloupe::engine::{Engine, ListenOptions, OpenOptions};
use hookloupe::model::{CaptureId, Trust};
use serde_json::json;

use crate::support::snapex::{body, event, now, signed};
use crate::support::*;

const SETTINGS: &str = "data/settings.toml";
const SECRETS: &str = "data/secrets.toml";

fn with_shop(options: &str) -> Home {
    let home = Home::default();
    home.ok(&format!(
        "endpoint add shop --path /hook --provider snapex --secret-env SECRET {options}"
    ));
    home
}

fn read(home: &Home, name: &str) -> String {
    fs::read_to_string(home.path().join(name)).unwrap()
}

fn replace(home: &Home, name: &str, old: &str, new: &str) {
    let text = read(home, name);
    assert_has(&text, old);
    home.file(name, text.replace(old, new));
}

fn open(home: &Home) -> Arc<Engine> {
    Engine::open(&OpenOptions { data_dir: Some(home.data()), ..OpenOptions::default() }).unwrap()
}

/// The status that a receiver which starts now gives a valid event.
fn status_at_start(home: &Home) -> u16 {
    let any_port = ListenOptions { port: Some(0), ..ListenOptions::default() };
    let listener = open(home).listen(&any_port).unwrap();
    exchange(listener.address().port(), &event("evt_start").to_bytes()).status()
}

#[test]
fn unusable_files_never_give_way_to_defaults() {
    const PROVIDER: &str = "data/providers/mine.toml";
    let (home, app) = (with_shop("--strict"), App::accepting());
    home.file(PROVIDER, include_str!("../../assets/providers/snapex.toml"));
    home.ok(&format!("target add app {}", app.url));
    home.ok("endpoint set shop --provider mine --forward app");
    let settings = read(&home, SETTINGS);
    for (name, content, cause) in [
        (SETTINGS, Some(format!("{settings}oops\n")), "line "),
        (SETTINGS, Some(String::new()), "it is empty"),
        (SETTINGS, None, "now missing"),
        (SETTINGS, Some(settings.replace("\"mine\"", "\"snapx\"")), "Did you mean"),
        (SETTINGS, Some(settings.replace("to = \"app\"", "to = \"ap\"")), "neither a saved target"),
        (SECRETS, Some(String::new()), "it is empty"),
        (SECRETS, None, "now missing"),
        (PROVIDER, Some("name = ".into()), "mine.toml"),
        (PROVIDER, None, "no provider"),
    ] {
        let (good, running) = (read(&home, name), home.listen(""));
        match content {
            Some(content) => drop(home.file(name, content)),
            None => fs::remove_file(home.path().join(name)).unwrap(),
        }
        running.await_output(cause);
        let (id, before) = (format!("evt_{}", app.received().len()), app.received().len());
        assert_eq!(running.send(&event(&id)).status(), 200, "{name}: {cause}");
        assert_eq!(app.received().len(), before + 1, "{name}: {cause}");
        assert_eq!(status_at_start(&home), 503, "{name}: {cause}");
        assert_has(&home.refused("replay 1 --to app"), cause);
        home.file(name, good);
    }
    assert_eq!(home.ok("list is:valid --count"), "9\n");
    assert_eq!(status_at_start(&home), 200);
}

#[test]
fn a_stand_in_listens_where_the_last_usable_settings_did() {
    let home = Home::default();
    home.ok("settings --port 9001");
    home.file(SETTINGS, "oops");
    let config = open(&home).config();
    assert_eq!((config.is_stand_in, config.preferences.port), (true, 9001));
}

#[test]
fn commands_mend_unknown_providers_one_at_a_time() {
    let home = with_shop("");
    home.ok("endpoint add second --provider snapex");
    replace(&home, SETTINGS, "snapex", "snapx");
    let receiver = home.listen("");
    receiver.await_output("Did you mean snapex?");
    let first = home.run("endpoint set shop --provider snapex").ends_with(0);
    assert_has(&first.stderr, "until the endpoint second is corrected");
    assert_eq!(receiver.send(&event("evt_1")).status(), 503);
    home.ok("endpoint remove second");
    assert_eq!(receiver.send(&event("evt_1")).status(), 200);
    assert_eq!(home.column("", "signature"), json!(["valid"]));
}

#[test]
fn a_file_that_was_deleted_on_purpose_takes_one_command() {
    let home = with_shop("");
    assert_eq!(home.run("settings --start-afresh").ends_with(0).stderr, "", "usable files stay");
    fs::remove_file(home.path().join(SECRETS)).unwrap();
    assert_has(&home.refused("endpoint list"), "--start-afresh");
    home.ok("settings --start-afresh");
    assert_eq!(home.json("endpoint list")[1]["secrets"], 0);
    fs::remove_file(home.path().join(SETTINGS)).unwrap();
    home.ok("settings --start-afresh");
    assert_eq!((home.json("endpoint list").len(), status_at_start(&home)), (1, 200));
}

#[test]
fn secrets_and_verdicts_follow_a_rename_by_hand() {
    let home = with_shop("--strict");
    home.file("in.http", signed("/elsewhere", "evt_0", &body("evt_0"), SECRET, now()).to_bytes());
    home.ok("import in.http --endpoint shop");
    let all_valid_at = |name: &str, count: usize| {
        let filter = format!("is:valid endpoint:{name}");
        eventually(name, || {
            (home.column(&filter, "endpoint") == json!(vec![name; count])).then_some(())
        });
    };
    let running = home.listen("");
    running.send(&event("evt_1"));
    replace(&home, SETTINGS, "\"shop\"", "\"store\"");
    all_valid_at("store", 2);
    drop(running);

    replace(&home, SETTINGS, "\"store\"", "\"market\"");
    let restarted = home.listen("");
    assert_eq!(restarted.send(&event("evt_2")).status(), 200);
    all_valid_at("market", 3);
    home.ok("endpoint set market --rename mall");
    all_valid_at("mall", 3);
    assert_eq!(read(&home, SECRETS).matches(SECRET).count(), 1);
}

#[test]
fn a_target_or_a_change_of_case_keeps_the_secret_and_a_doubtful_rename_is_announced() {
    let home = with_shop("");
    home.ok("target add app http://127.0.0.1:1 --secret-env OTHER_SECRET");
    replace(&home, SETTINGS, "\"app\"", "\"staging\"");
    replace(&home, SETTINGS, "\"shop\"\npath = \"/hook\"", "\"Shop\"\npath = \"/in\"");
    assert_eq!(home.json("target list")[0]["secrets"], 1);
    assert_eq!(home.json("endpoint list")[1]["secrets"], 1);

    replace(&home, SETTINGS, "\"Shop\"\npath = \"/in\"", "\"store\"\npath = \"/other\"");
    assert_has(&home.run("endpoint list").stderr, "one is still kept for Shop");
    assert_eq!(home.json("endpoint list")[1]["secrets"], 0, "another path may be another sender");
    replace(&home, SETTINGS, "/other", "/in");
    assert_eq!(home.json("endpoint list")[1]["secrets"], 1);
}

#[test]
fn a_default_endpoint_that_is_renamed_by_hand_keeps_its_secret_and_says_so() {
    let home = Home::for_snapex();
    replace(&home, SETTINGS, "\"default\"", "\"shop\"");
    assert_has(&home.refused("endpoint list"), "The endpoint shop has no path");
    replace(&home, SETTINGS, "\"shop\"", "\"shop\"\npath = \"/hook\"");
    assert_eq!(home.json("endpoint list")[0]["secrets"], 1);
    assert_has(&home.run("endpoint list").stderr, "one is still kept for default");
    let mended = home.run("endpoint set shop --secret-env SECRET").ends_with(0);
    assert!(!mended.stderr.contains("warning"), "{}", mended.stderr);
}

#[test]
fn saving_changes_only_what_differs() {
    let mine = "# My webhooks\n\n# Old one\n[[endpoint]]\nname = 'old'\npath = '/old'\n\n\
        # The shop\n[[endpoint]]\nname   = 'shop'  # ours\npath   = '/hook'\nprovider = 'SnapEX'\n\
        forward = { to = 'app' }\n\n[[target]]\nname = 'app'\nurl = 'http://127.0.0.1:1'\n\n\
        [preferences]\nmax_history = '1 GB' # small disk\nport = 9000 # taken otherwise\n";
    let expected = mine
        .replace("# Old one\n[[endpoint]]\nname = 'old'\npath = '/old'\n\n", "")
        .replace("'shop'", "\"store\"")
        .replace("'app' }\n", "'app', all = true }\nreply = { body = \"a\\nb\" }\n")
        .replace("9000", "9001");
    for line_end in ["\n", "\r\n"] {
        let home = Home::default();
        home.file(SETTINGS, mine.replace('\n', line_end));
        home.ok("endpoint remove old");
        home.ok("endpoint set shop --rename store --forward-all --reply-body 'a\nb'");
        home.ok("settings --port 9001");
        home.ok("endpoint set store --secret-env SECRET");
        assert_eq!(read(&home, SETTINGS), expected.replace('\n', line_end));
    }
}

#[test]
fn removing_the_last_entry_of_a_handwritten_file_leaves_it_usable() {
    let home = Home::default();
    home.file(SETTINGS, "endpoint = [{ name = 'shop', path = '/hook' }]\n");
    home.file(SECRETS, format!("[here.'endpoint/shop']\nsecrets = ['{SECRET}']\n"));
    home.ok("endpoint remove shop");
    assert_eq!(home.json("endpoint list").len(), 1);
    assert!(!read(&home, SECRETS).contains(SECRET));
}

#[test]
fn files_in_utf16_are_read_and_other_encodings_are_refused() {
    let home = with_shop("");
    for name in [SETTINGS, SECRETS] {
        let text = format!("\u{feff}# Магазин\r\n{}", read(&home, name));
        home.file(name, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    }
    home.ok("endpoint set shop --rotate --secret-env OTHER_SECRET --strict");
    assert_eq!(status_at_start(&home), 200);
    assert_has(&read(&home, SECRETS), "# Магазин");
    home.file(SETTINGS, b"version = 1 # \xcc\xe0\xe3\n");
    assert_has(&home.refused("endpoint add other"), "not UTF-8");
}

#[test]
fn forwarding_everything_is_turned_on_and_off() {
    let (home, app) = (with_shop(""), App::accepting());
    assert_has(&home.refused("endpoint set shop --forward-all"), "forwards nowhere");
    home.ok(&format!("endpoint set shop --forward {} --forward-all", app.url));
    assert_has(&home.ok("endpoint list"), "forwards everything to");
    let (receiver, unsigned) = (home.listen(""), post("/hook/.env", &[], "x"));
    assert_eq!(receiver.send(&unsigned).status(), 200);
    home.ok("endpoint set shop --clear forward-all");
    assert_eq!(home.json("endpoint list")[1]["forward"]["all"], false);
    assert_eq!((receiver.send(&unsigned).status(), app.received().len()), (401, 1));
}

#[test]
fn trust_follows_the_secret_as_it_is_added_changed_and_removed() {
    use Trust::{Failed, Unknown, Verified};
    let home = Home::default();
    let by = |id: &str, secret: &str| signed("/hook", id, &body(id), secret, now());
    let no_provider = post("/hook", &[], "hello");
    home.capture([by("a", SECRET), by("b", OTHER_SECRET), by("c", "forged"), no_provider]);
    for (change, expected) in [
        ("", [Unknown; 4]),
        ("--secret-env SECRET", [Verified, Failed, Failed, Failed]),
        ("--secret-env OTHER_SECRET", [Verified, Verified, Failed, Failed]),
        ("--clear secrets", [Verified, Verified, Failed, Failed]),
    ] {
        home.ok(&format!("endpoint set default {change}"));
        let rows = open(&home).history().summaries(&[1, 2, 3, 4].map(CaptureId)).unwrap();
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.state.trust)), expected, "{change}");
    }
    assert_eq!(home.column("", "signature"), json!(["invalid", "valid", "invalid", "unchecked"]));
}

#[test]
fn a_request_that_forwarding_blocked_is_rechecked() {
    let (home, app) = (Home::default(), App::accepting());
    home.ok(&format!("endpoint set default --secret-env OTHER_SECRET --forward {}", app.url));
    let from_browser = event("evt_1").to_bytes();
    let from_browser =
        bstr::ByteSlice::replacen(&from_browser[..], "\r\n", "\r\nOrigin: null\r\n", 1);
    assert_eq!(exchange(home.listen("").port, &from_browser).status(), 403);
    home.ok("endpoint set default --secret-env SECRET");
    let state = open(&home).history().capture(CaptureId(1)).unwrap().summary.state;
    assert_eq!((state.trust, state.is_owed()), (Trust::Verified, true));
}
