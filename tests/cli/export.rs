//! `export`, with the real `curl` in the system's own shell.

use serde_json::json;

use crate::support::{Home, SECRET, assert_has, post, snapex};

#[test]
fn every_format_imports_as_what_was_captured() {
    let home = Home::for_snapex();
    let binary: Vec<u8> = (0..=255).collect();
    home.capture([snapex::event("a"), post("/b?c=%7e", &[], binary), post("/", &[], "")]);
    for (format, file) in [
        ("jsonl", "a.jsonl"),
        ("har", "a.har"),
        ("curl", "a.sh"),
        ("powershell", "a.ps1"),
        ("http", "a.http"),
    ] {
        let exported = home.run(&format!("export --format {format}")).ends_with(0).stdout;
        home.ok(&format!("export --output {file}"));
        assert_eq!(std::fs::read(home.path().join(file)).unwrap(), exported);
        let other = Home::for_snapex();
        other.file("in", exported);
        other.ok("import in");
        let timed = matches!(format, "jsonl" | "har").then_some("received_at");
        for field in ["path", "body_sha256", "signature"].into_iter().chain(timed) {
            assert_eq!(other.column("", field), home.column("", field), "{format}");
        }
    }
}

#[test]
fn a_powershell_script_is_ascii_and_shows_what_is_plain() {
    let home = Home::default();
    home.capture([
        post("/a", &[("X-A", "1")], r#"{"a":"it's"}"#),
        post("/", &[("X-A", "’")], "订单"),
    ]);
    let script = home.ok("export --format powershell");
    assert!(script.is_ascii(), "{script}");
    assert_has(&script, r#"WriteAllText($hookBody, '{"a":"it''s"}')"#);
    assert_has(&script, "  -H 'X-A: 1' `\r\n");
}

#[test]
fn a_filter_or_a_selection_chooses_and_notes_go_along() {
    let (home, other) = (Home::for_snapex(), Home::default());
    home.capture(["a", "b", "c"].map(snapex::event));
    home.ok("note 2 'Заказ 7'");
    other.file("in", home.ok("export id:b") + &home.ok("export --ids 3"));
    other.ok("import in");
    assert_eq!(other.column("", "event_id"), json!(["b", "c"]));
    assert_eq!(other.column("", "note"), json!(["Заказ 7", null]));
    assert_has(&home.refused("export --ids 9"), "9");
}

#[test]
fn many_captures_keep_their_order_and_those_before_a_failure_are_printed() {
    let home = Home::for_snapex();
    let line = |number: usize| json!({ "hookloupe": 1, "head": format!("POST /{number} HTTP/1.1\r\n\r\n"), "body": "x".repeat(number % 7 * 3_000) });
    home.file("in", Vec::from_iter((0..700).map(|number| line(number).to_string())).join("\n"));
    home.ok("import in");
    let heads = Vec::from_iter(home.run("export").records().iter().map(|one| one["head"].clone()));
    assert_eq!(heads, Vec::from_iter((0..700).map(|number| line(number)["head"].clone())));

    let home = Home::default();
    home.capture([snapex::event("a"), post("/", &[], "of no provider")]);
    let signing = "--resign --sign-unverified --secret-env SECRET --to http://127.0.0.1:1";
    assert_eq!(home.run(&format!("export {signing}")).ends_with(2).records().len(), 1);
}

#[test]
fn credentials_need_asking_for_and_our_secrets_never_appear() {
    let home = Home::default();
    let headers = [
        ("Authorization", "Bearer t0ken"),
        ("Cookie", "a=t0ken"),
        ("X-Gitlab-Token", "t0ken"),
        ("X-Gitlab-Event", "Push Hook"),
    ];
    home.capture([post("/", &headers, "{}")]);
    for format in ["jsonl", "har", "curl", "powershell", "http"] {
        let export =
            |options| home.run(&format!("export --format {format} {options}")).ends_with(0);
        let plain = export("");
        assert!(!plain.text().contains("t0ken") && plain.text().contains("Push Hook"), "{format}");
        assert_has(&plain.stderr, "--keep-credentials");
        assert_eq!(export("--keep-credentials").text().matches("t0ken").count(), 3, "{format}");
        let signed =
            export("--keep-credentials --ids 1 --resign --secret-env SECRET --to http://localhost")
                .text();
        assert!(!signed.contains(SECRET) && signed.contains("Push Hook"), "{format}");
    }
}

#[test]
fn a_failed_export_leaves_the_old_file() {
    let home = Home::default();
    home.capture([snapex::event("a")]);
    let file = home.file("out/a.har", "earlier");
    assert_has(&home.refused("export --resign --output out/a.har"), "secret");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "earlier");
    assert_eq!(std::fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
}

mod in_a_shell {
    use super::*;
    use crate::support::{App, Message, OTHER_SECRET, Ran};

    fn deliver(home: &Home, options: &str) -> Vec<Message> {
        let app = App::accepting();
        let (shell, arguments, script): (_, &[_], _) = if cfg!(windows) {
            ("powershell", &["-NoProfile", "-ExecutionPolicy", "Bypass", "-File"], "send.ps1")
        } else {
            ("bash", &["-e"], "send.sh")
        };
        home.ok(&format!("export --output {script} --to http://127.0.0.1:{} {options}", app.port));
        Ran::of(home.program(shell).args(arguments).arg(script)).ends_with(0);
        app.received()
    }

    fn head_lines(message: &Message) -> Vec<&bstr::BStr> {
        let lines = message.head.split(|&byte| byte == b'\n').map(bstr::BStr::new);
        let mut lines: Vec<_> = lines.filter(|line| !line.starts_with(b"Host:")).collect();
        lines.sort();
        lines
    }

    #[test]
    fn curl_delivers_the_exact_bytes() {
        let home = Home::default();
        let bodies: [Vec<u8>; 7] = [
            snapex::body("it's").into(),
            "$(touch ran) `touch ran` $HOME !! \\ \"'\r\n\n".into(),
            "@send.sh".into(),
            (0..=255).collect(),
            "订单\n".repeat(200_000).into(),
            "\u{1b}[2J\u{85}".into(),
            Vec::new(),
        ];
        let headers = [("x-Odd", "'; touch ran; '\"Заказ"), ("X-Twice", "1"), ("X-Twice", "2")];
        let sent = bodies.map(|body| post("/a/../{b}[1-2]?c=%7e&d=$(e)'", &headers, body));
        home.capture(sent.clone());
        let received = deliver(&home, "");
        assert_eq!(received.len(), sent.len());
        for (received, sent) in received.iter().zip(&sent) {
            assert!(received.body == sent.body);
            assert_eq!(head_lines(received), head_lines(sent));
        }
        assert!(!home.path().join("ran").exists());
    }

    #[test]
    fn a_command_signed_afresh_is_accepted() {
        let home = Home::for_snapex();
        home.capture([snapex::signed("/hook", "a", &snapex::body("a"), SECRET, 1)]);
        assert!(!snapex::accepts(SECRET, &deliver(&home, "")[0]));
        assert!(snapex::accepts(SECRET, &deliver(&home, "--resign")[0]));
        let for_staging = deliver(&home, "--resign --secret-env OTHER_SECRET");
        assert!(snapex::accepts(OTHER_SECRET, &for_staging[0]));
    }
}
