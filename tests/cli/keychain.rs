//! Secrets in a real Secret Service: GNOME Keyring, on a bus and in a home folder of the test's own.
//! They need dbus-daemon, dbus-send, gnome-keyring-daemon and secret-tool, so `.ci/run` runs them.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::support::snapex::{accepts, body, now, signed};
use crate::support::*;

/// With no service folders, so that nothing is started on demand and no prompt can appear.
const BUS: &str = r#"<busconfig><type>session</type><listen>unix:path=SOCKET</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"#;

struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A user's session. It starts with no bus.
#[derive(Default)]
struct Session {
    keyring: Option<Daemon>,
    bus: Option<Daemon>,
    home: Home,
}

impl Session {
    fn unlocked() -> Self {
        let mut session = Self::default();
        session.start_keyring(true);
        session
    }

    /// `shop` has [`SECRET`] and forwards to `app`; `staging` has [`OTHER_SECRET`] and [`TOKEN`].
    fn set_up(app: &App) -> Self {
        let (session, url) = (Self::unlocked(), &app.url);
        session.ok(&format!(
            "endpoint add shop --provider snapex --secret-env SECRET --forward {url}"
        ));
        session.ok(&format!(
            "target add staging {url} --secret-env OTHER_SECRET --header-env Authorization=TOKEN"
        ));
        session
    }

    fn program(&self, program: &str, line: &str) -> Command {
        let (mut command, home) = (self.home.program(program), self.home.path());
        command.args(shlex::split(line).unwrap());
        command.env_remove("HOOKLOUPE_DATA_DIR").env_remove("GNOME_KEYRING_CONTROL");
        for name in
            ["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"]
        {
            command.env(name, home);
        }
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/bus", home.display()));
        command
    }

    /// With `logs_in` it makes or unlocks the login collection, as a desktop does.
    fn start_keyring(&mut self, logs_in: bool) {
        self.stop();
        let socket = self.home.path().join("bus");
        self.home.file("bus.conf", BUS.replace("SOCKET", socket.to_str().unwrap()));
        let mut bus = self.program("dbus-daemon", "--config-file bus.conf --nofork");
        self.bus = Some(Daemon(bus.stderr(Stdio::null()).spawn().expect("dbus-daemon")));
        eventually("the bus", || self.ask("DBus", "GetId").then_some(()));

        let mut keyring = self.program("gnome-keyring-daemon", "--foreground --components=secrets");
        let log = File::create(self.home.path().join("keyring.log")).unwrap();
        keyring.args(logs_in.then_some("--unlock")).stdout(Stdio::null()).stderr(log);
        let mut keyring = keyring.stdin(Stdio::piped()).spawn().expect("gnome-keyring-daemon");
        _ = keyring.stdin.take().unwrap().write_all(b"password");
        self.keyring = Some(Daemon(keyring));
        let has_name = || self.ask("secrets", "Service.ReadAlias string:default");
        eventually("the Secret Service", || has_name().then_some(()));
    }

    /// Whether a call to the bus or the Secret Service succeeds.
    fn ask(&self, whom: &str, call: &str) -> bool {
        let interface = if whom == "secrets" { "Secret" } else { whom };
        let line = format!(
            "--session --print-reply --dest=org.freedesktop.{whom} /org/freedesktop/{whom} org.freedesktop.{interface}.{call}"
        );
        self.program("dbus-send", &line).output().expect("dbus-send").status.success()
    }

    fn lock(&self) {
        let login = "/org/freedesktop/secrets/collection/login";
        assert!(self.ask("secrets", &format!("Service.Lock array:objpath:{login}")));
    }

    fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.keyring.as_ref().unwrap().0.id() as i32), signal).unwrap();
    }

    fn stop(&mut self) {
        (self.keyring, self.bus) = (None, None);
        _ = fs::remove_file(self.home.path().join("bus"));
    }

    /// How often the user would have been asked to unlock it.
    fn prompts(&self) -> usize {
        self.read("keyring.log").lines().filter(|line| line.contains("prompt")).count()
    }

    /// The name and text of each of our entries.
    fn entries(&self) -> Vec<(String, String)> {
        let found = Ran::of(&mut self.program("secret-tool", "search --all service Hookloupe"));
        let (text, values) = (
            found.text(),
            regex::Regex::new(r"(?m)^label = keyring:(.*)@Hookloupe\nsecret = (.*)$").unwrap(),
        );
        let entries =
            Vec::from_iter(values.captures_iter(&text).map(|one| (one[1].into(), one[2].into())));
        assert_eq!(entries.len(), text.matches("\nlabel = ").count(), "{text}");
        entries
    }

    fn entry_of(&self, owner: &str) -> String {
        self.entries().into_iter().find(|(name, _)| name.starts_with(owner)).unwrap().0
    }

    fn store(&self, name: &str, text: &str) {
        let line =
            format!("store --label keyring:{name}@Hookloupe service Hookloupe username {name}");
        let text = File::open(self.home.file("entry", text)).unwrap();
        Ran::of(self.program("secret-tool", &line).stdin(text)).ends_with(0);
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.home.path().join(file)).unwrap()
    }

    fn files_holding(&self, secret: &str) -> Vec<String> {
        let files = fs::read_dir(self.home.path().join("hookloupe")).unwrap().flatten();
        let holds = |bytes: Vec<u8>| bstr::ByteSlice::contains_str(&bytes[..], secret);
        let files = files.filter(|file| fs::read(file.path()).is_ok_and(holds));
        files.map(|file| file.file_name().into_string().unwrap()).collect()
    }

    fn command(&self, line: &str) -> Command {
        self.program(env!("CARGO_BIN_EXE_hookloupe"), line)
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line)).ends_with(0)
    }

    #[track_caller]
    fn refused(&self, line: &str) -> String {
        Ran::of(&mut self.command(line)).ends_with(2).stderr
    }

    #[track_caller]
    fn column(&self, line: &str, field: &str) -> Value {
        let records = self.ok(&format!("{line} --json")).records();
        records.iter().map(|record| record[field].clone()).collect()
    }

    fn listen(&self) -> Listening {
        Listening::start(&mut self.command("listen --port 0"))
    }

    /// Whether the saved secrets verify a request to `path` that this secret has signed.
    fn verifies(&self, path: &str, secret: &str) -> bool {
        self.home.file("request.http", event(path, secret).to_bytes());
        Ran::of(&mut self.command("verify request.http")).code == Some(0)
    }
}

fn event(path: &str, secret: &str) -> Message {
    signed(path, "evt_1", &body("evt_1"), secret, now())
}

/// Longer than an RSA-4096 key as PEM, with letters of several bytes where it is cut.
fn large_secret(seed: usize) -> String {
    (0..500).map(|at| format!("ключ{}", at + seed)).collect()
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn secrets_are_saved_read_back_changed_and_removed_and_reach_no_file() {
    let app = App::accepting();
    let session = Session::set_up(&app);
    assert_eq!(session.column("settings", "secrets"), json!(["keychain"]));
    assert_eq!(session.entries().len(), 2);
    let receiver = session.listen();
    assert_eq!(receiver.send(&event("/shop", SECRET)).status(), 200);
    session.ok("replay 1 --to staging");
    let replayed = &app.received()[1];
    assert!(accepts(OTHER_SECRET, replayed));
    assert_eq!(replayed.header("authorization").unwrap(), TOKEN);

    // A receiver that is running takes up a new secret.
    let changed = session.ok("endpoint set shop --secret-env OTHER_SECRET");
    assert_has(&changed.stderr, "system's keychain");
    receiver.send(&event("/shop", OTHER_SECRET));
    assert_eq!(session.ok("show 2 --json").records()[0]["signature"], "valid");
    assert!(session.entries().iter().all(|(_, text)| !text.contains(SECRET)));
    for secret in [SECRET, OTHER_SECRET, TOKEN] {
        assert_eq!(session.files_holding(secret), [""; 0]);
    }

    session.ok("endpoint set shop --clear secrets");
    session.ok("target remove staging");
    assert_eq!(session.entries(), []);
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn a_large_secret_lies_in_entries_that_windows_could_hold_whoever_saves_at_once() {
    let session = Session::unlocked();
    session.ok("endpoint add shop --provider snapex");
    let saving = Vec::from_iter((0..4).map(|seed| {
        session.home.file(&format!("key{seed}"), large_secret(seed));
        let mut save = session.command(&format!("endpoint set shop --secret-file key{seed}"));
        save.stderr(Stdio::null()).spawn().unwrap()
    }));
    saving.into_iter().for_each(|mut save| assert!(save.wait().unwrap().success()));
    assert_eq!((0..4).filter(|seed| session.verifies("/shop", &large_secret(*seed))).count(), 1);
    let entries = session.entries();
    assert_eq!(entries.len(), 3);
    assert!(entries.iter().all(|(_, text)| text.len() <= 2_560));

    session.ok("endpoint remove shop");
    assert_eq!(session.entries(), []);
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn a_save_that_is_killed_leaves_the_old_secret_or_the_new_and_nothing_stray() {
    let session = Session::unlocked();
    session.ok("endpoint add shop --provider snapex --secret-env SECRET");
    let large = large_secret(0).repeat(10);
    session.home.file("key", &large);
    let save = Daemon(session.command("endpoint set shop --secret-file key").spawn().unwrap());
    eventually("a first part", || (session.entries().len() > 1).then_some(()));
    drop(save);
    assert!(session.verifies("/shop", SECRET) != session.verifies("/shop", &large));
    session.ok("endpoint remove shop");
    assert_eq!(session.entries(), []);
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn a_locked_keychain_stops_only_what_needs_its_secrets_and_none_is_lost() {
    let app = App::accepting();
    let mut session = Session::set_up(&app);
    let receiver = session.listen();
    receiver.send(&event("/shop", SECRET));
    receiver.send(&event("/shop", "a forger's guess"));
    session.lock();
    // One that has read them keeps them, also through a change of settings.
    session.ok("settings --max-body 1MiB");
    session.ok("providers");
    session.ok("list");
    assert_eq!(receiver.send(&event("/shop", SECRET)).status(), 200);
    assert_eq!(session.prompts(), 0);
    drop(receiver);

    let listed = session.ok("endpoint list");
    assert_has(&listed.text(), "secrets unread");
    assert_has(&listed.stderr, "the endpoint shop, the target staging cannot be read");
    assert_has(&listed.stderr, "Unlock it");
    assert_eq!(session.prompts(), 1);

    let (receiver, sent) = (session.listen(), app.received().len());
    receiver.await_output("Unlock it");
    for request in [event("/shop", SECRET), post("/shop", &[], "{}")] {
        assert_eq!(receiver.send(&request).status(), 503);
    }
    assert_eq!(receiver.send(&post("/other", &[], "{}")).status(), 200);
    drop(receiver);
    session.home.file("request.http", event("/shop", SECRET).to_bytes());
    for line in [
        &format!("replay 1 --to {}", app.url),
        &format!("replay 2 --to {} --secret-env OTHER_SECRET", app.url),
        "replay 4 --to staging",
        "export",
        "export --ids 4",
        "endpoint set shop --clear secrets",
        "target set staging --clear headers",
        "endpoint set shop --rename store",
        "endpoint remove shop",
        "save 1 --output events.toml",
        "import request.http",
        "verify request.http",
        "verify request.http --endpoint shop",
        "endpoint set shop --param id=1",
        "endpoint set shop --rotate --secret-env OTHER_SECRET",
        "target set staging --header-env X-Other=TOKEN",
        "endpoint add new --secret-env SECRET",
    ] {
        assert_has(session.refused(line).split_once("error: ").unwrap().1, "Unlock it");
    }
    assert_eq!(app.received().len(), sent);
    assert_has(&session.ok("show 2").text(), "invalid: The saved secret cannot be read");
    session.ok(&format!("replay 4 --to {}", app.url));
    session.ok("endpoint set default --provider snapex");
    session.ok("export --ids 4 --keep-credentials");
    session.ok("endpoint set shop --public-url https://shop.example");
    session.ok("target set staging --rename test");
    // The other endpoint is rechecked, and these verdicts stand.
    assert_eq!(session.column("list", "provider")[3], "snapex");
    let verdicts = json!(["valid", "invalid", "valid", "unchecked"]);
    assert_eq!(session.column("list", "signature"), verdicts);
    assert_eq!(session.files_holding(SECRET), [""; 0]);

    session.start_keyring(true);
    session.ok("replay 1 --to test");
    let replayed = app.received().pop().unwrap();
    assert!(accepts(OTHER_SECRET, &replayed) && replayed.header("authorization").is_some());
    assert_has(&session.refused("replay 2 --to test"), "--sign-unverified");
    assert!(session.verifies("/shop", SECRET));
    assert_eq!(session.column("endpoint list", "name"), json!(["default", "shop"]));
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn secrets_follow_a_rename_while_it_is_locked_and_outlive_changes_to_a_copy_of_the_folder() {
    let mut session = Session::unlocked();
    session.ok("endpoint add shop --provider snapex --secret-env SECRET");
    for name in ["settings.toml", "secrets.toml"] {
        session.home.file(&format!("copy/{name}"), session.read(&format!("hookloupe/{name}")));
    }
    session.ok("--data-dir copy endpoint set shop --secret-env OTHER_SECRET");
    session.lock();
    session.ok("endpoint set shop --rename store");
    session.start_keyring(true);
    assert!(session.verifies("/shop", SECRET));
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn what_is_removed_while_it_is_locked_is_deleted_at_the_next_save() {
    let mut session = Session::set_up(&App::accepting());
    session.lock();
    assert_has(&session.ok("target remove staging").stderr, "could not be deleted");
    session.start_keyring(true);
    session.ok("target add staging http://127.0.0.1:1");
    assert_eq!(session.column("target list", "secrets"), json!([0]));
    assert_eq!(session.entries().len(), 1);
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn with_no_bus_or_no_collection_secrets_go_to_the_file_and_each_save_says_so() {
    for has_service in [false, true] {
        let mut session = Session::default();
        if has_service {
            session.start_keyring(false);
        }
        for line in [
            "endpoint add shop --provider snapex --secret-env SECRET",
            "endpoint add meta --param verify_token=verify-me",
            "target add staging http://127.0.0.1:1 --header-env Authorization=TOKEN",
            "providers keys discord --target staging",
        ] {
            let told = session.ok(line).stderr;
            assert_has(&told, "There is no keychain here");
            assert_eq!(told.matches("hookloupe/secrets.toml").count(), 1, "{told}");
        }
        assert_eq!(session.files_holding(SECRET), ["secrets.toml"]);
        assert!(session.verifies("/shop", SECRET));
    }
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn a_session_with_no_bus_leaves_the_desktops_secrets_alone() {
    let mut session = Session::set_up(&App::accepting());
    session.ok("endpoint set default --provider snapex --secret-env SECRET");
    session.stop();
    assert_has(&session.ok("endpoint list").stderr, "This session has no keychain");
    session.ok("endpoint add other --provider snapex --secret-env OTHER_SECRET --forward staging");
    let listen = &mut session.command("listen --port 0 --secret-env SECRET");
    let receiver = Listening::start(listen);
    assert_eq!(receiver.send(&event("/", SECRET)).status(), 200);
    assert_eq!(receiver.send(&event("/shop", SECRET)).status(), 503);
    // Its target's token is not at hand, so it is owed.
    assert_eq!(receiver.send(&event("/other", OTHER_SECRET)).status(), 502);
    assert_eq!(session.ok("show 2 --json").records()[0]["delivery"], "missed");

    session.start_keyring(true);
    assert_eq!(session.column("endpoint list", "secrets"), json!([1, 1, 1]));
    assert_eq!(session.files_holding(SECRET), [""; 0]);
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn a_changed_or_deleted_entry_costs_its_owner_alone_until_it_is_entered_anew() {
    let app = App::accepting();
    let session = Session::set_up(&app);
    session.ok("endpoint add other --provider snapex --secret-env OTHER_SECRET");
    session.store(&session.entry_of("endpoint/shop"), "not ours");
    let clear = format!("clear service Hookloupe username {}", session.entry_of("target/staging"));
    Ran::of(&mut session.program("secret-tool", &clear)).ends_with(0);
    assert_eq!(session.column("endpoint list", "secrets"), json!([0, null, 1]));
    assert_eq!(session.column("target list", "secrets"), json!([null]));

    let receiver = session.listen();
    receiver.await_output("--forget-unread");
    assert_eq!(receiver.send(&event("/other", OTHER_SECRET)).status(), 200);
    assert_eq!(receiver.send(&event("/shop", SECRET)).status(), 503);
    assert_has(&session.refused("endpoint set shop --secret-env SECRET"), "--forget-unread");
    session.ok("endpoint set shop --secret-env SECRET --forget-unread");
    assert_eq!(session.ok("target set staging --forget-unread").stderr, "");
    assert_eq!(receiver.send(&event("/shop", SECRET)).status(), 200);
    assert_eq!(session.column("list", "signature"), json!(["valid", "valid"]));
    assert_eq!(session.entries().len(), 2);
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn an_entry_of_the_first_release_is_read_follows_a_rename_and_is_replaced() {
    let session = Session::unlocked();
    let settings =
        "version = 1\n[[endpoint]]\nname = \"shop\"\npath = \"/shop\"\nprovider = \"snapex\"\n";
    session.home.file("hookloupe/settings.toml", settings);
    session.home.file("hookloupe/secrets.toml", "in_keychain = [\"endpoint/shop\"]\n\n[here]\n");
    session.store("endpoint/shop", &json!({ "secrets": [SECRET] }).to_string());
    assert!(session.verifies("/shop", SECRET));

    session.home.file("hookloupe/settings.toml", settings.replace("\"shop\"", "\"store\""));
    assert!(session.verifies("/shop", SECRET));
    session.ok("endpoint set store --rotate --secret-env OTHER_SECRET");
    assert!(session.verifies("/shop", SECRET) && session.verifies("/shop", OTHER_SECRET));
    let [(name, _)] = &session.entries()[..] else { panic!("{:?}", session.entries()) };
    assert_has(name, "endpoint/store#");
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn a_keychain_that_never_answers_is_given_up_with_a_message_and_loses_nothing() {
    let app = App::accepting();
    let session = Session::set_up(&app);
    session.signal(Signal::SIGSTOP);
    let listed = session.ok("endpoint list");
    assert_has(&listed.stderr, "the endpoint shop, the target staging cannot be read");
    assert_has(&listed.stderr, "has not answered");
    session.signal(Signal::SIGCONT);
    assert!(session.verifies("/shop", SECRET));
}

#[test]
#[ignore = "needs GNOME Keyring"]
fn a_keychain_that_never_answers_sends_no_secret_to_a_file() {
    let session = Session::unlocked();
    session.signal(Signal::SIGSTOP);
    assert_has(&session.refused("endpoint add shop --secret-env SECRET"), "has not answered");
    assert_eq!(session.files_holding(SECRET), [""; 0]);
}
