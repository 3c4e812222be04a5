//! `save` and `test`: from a capture to a regression test.

use hookloupe::audit::Verdict;
use hookloupe::engine::{Engine, ListenOptions, OpenOptions, SaveOptions, TestOptions, ToSave};
use hookloupe::model::{Draft, Endpoint, KeyChoice, ReplyRules};
use hookloupe::signing;
use itertools::Itertools;
use serde_json::Value;

#[cfg(unix)]
use crate::audit::shop::{self, COUNT, Fault};
use crate::audit::with_result;
use crate::support::{
    Answer, App, Home, Message, OTHER_SECRET, Ran, SECRET, TOKEN, assert_has, closed_url, post,
    snapex,
};

const PAID: &str = "provider = 'snapex'\n[[step]]\ntype = 'invoice.paid'\n";

fn read(home: &Home, name: &str) -> String {
    std::fs::read_to_string(home.path().join(name)).unwrap()
}

/// Runs this file where nothing is saved.
fn run(file: &str, app: &App, options: &str) -> Ran {
    let home = Home::default();
    home.file("hooks/a.toml", file);
    home.run(&format!("test hooks --to {}/in --secret-env SECRET {options}", app.url))
}

#[test]
fn an_edited_capture_runs_elsewhere_with_another_secret() {
    let home = Home::for_snapex();
    let capture =
        snapex::event("evt_0001").with_header("Authorization", &format!("Bearer {TOKEN}"));
    let signature = capture.header("webhook-signature").unwrap();
    home.capture([capture.with_start("POST /hook?shop=7&token=in-the-query")]);
    home.ok("save 1 --output hooks/refund.toml --set data.amount_usd=-1.00 --unset data.rate");
    let file = read(&home, "hooks/refund.toml");
    assert_has(&file, r#""amount_usd":"-1.00","status":"paid","external_id":"Заказ 订单 \/7""#);
    for private in [SECRET, TOKEN, "in-the-query", &signature[3..], "shop.test", "/hook"] {
        assert!(!file.contains(private), "{private} in {file}");
    }

    let elsewhere = Home::default();
    elsewhere.file("hooks/refund.toml", file.replace('\n', "\r\n"));
    let test = |app: &App| {
        elsewhere.run(&format!(
            "test hooks --to {}/in --secret-env OTHER_SECRET --junit out.xml",
            app.url
        ))
    };
    let sound = App::verifying(OTHER_SECRET);
    assert_eq!(test(&sound).ends_with(0).text().lines().count(), 1);
    test(&sound).ends_with(0);
    let [first, second]: [Message; 2] = sound.received().try_into().ok().unwrap();
    assert_eq!(first.target(), "/in?shop=7");
    let ids = |sent: &Message| [sent.json()["id"].take(), sent.json()["data"]["id"].take()];
    let [event, object] = ids(&first).map(|id| id.as_str().unwrap().to_owned());
    assert!(ids(&first).iter().chain(&ids(&second)).map(Value::to_string).all_unique());
    assert_eq!(first.header("webhook-id").unwrap(), event);
    let expected = snapex::body("evt_0001").replace("10.50\",\"rate\":1.10", "-1.00\"");
    assert_eq!(first.text(), expected.replace("inv-evt_0001", &object).replace("evt_0001", &event));

    let broken = App::new(|_| Answer::Text(500, "negative amount".into()));
    assert_has(&test(&broken).ends_with(1).text(), "negative amount");
    assert_has(&read(&elsewhere, "out.xml"), r#"tests="1" failures="1""#);
    elsewhere.run(&format!("test hooks --to {} --secret-env SECRET", closed_url())).ends_with(1);
}

#[test]
fn steps_that_shared_an_id_still_do() {
    let home = Home::for_snapex();
    let about = |event: &str, kind: &str, data: &str| {
        let body =
            format!(r#"{{"id":"{event}","type":"{kind}","data":{{{data},"environment":"test"}}}}"#);
        snapex::signed("/hook", event, &body, SECRET, snapex::now())
    };
    let paid = about("evt_1", "invoice.paid", r#""invoice_id":"INV-12345678""#);
    let credited =
        about("evt_2", "payment.credited", r#""payment_id":"p1","invoice_id":"INV-12345678""#);
    home.capture([paid.clone(), credited, paid]);
    home.ok("save 1 2 3 -o a.toml");
    home.ok("save 1 -o known.toml --set data.invoice_id=INV-KNOWN-TO-SHOP");
    let app = App::verifying(SECRET);
    home.ok(&format!("test a.toml known.toml --to {}", app.url));
    let sent = app.received().iter().map(Message::json).collect_vec();
    assert!(
        sent[0]["id"] == sent[2]["id"]
            && sent[0]["id"] != sent[1]["id"]
            && sent[0]["id"] != "evt_1"
    );
    let invoices =
        sent.iter().map(|event| event["data"]["invoice_id"].as_str().unwrap()).collect_vec();
    assert!(invoices[..3].iter().all_equal() && invoices[0] != "INV-12345678");
    assert_eq!(invoices[3], "INV-KNOWN-TO-SHOP");
}

#[test]
fn saving_asks_what_signing_asks_and_says_what_the_file_holds() {
    let home = Home::for_snapex();
    let stray = post("/hook", &[("Stripe-Signature", "t=1,v1=00")], "{}");
    home.capture([snapex::forged("evt_1"), snapex::live("evt_2"), stray]);
    assert_has(&home.refused("save 1 -o a.toml"), "--sign-unverified");
    assert!(!home.path().join("a.toml").exists());
    let saved = home.run("save 2 -o a.toml --set data.environment=test").ends_with(0);
    assert_has(&saved.stderr, "real customers' data");
    let kept = read(&home, "a.toml");
    assert_has(&home.refused("save 1 -o a.toml --sign-unverified"), "--force");
    assert_has(&home.refused("save 2 -o a.toml --force --set nope=1"), "no field nope");
    assert_has(&home.refused("save 2 9 -o a.toml --force"), "9");
    assert_eq!(read(&home, "a.toml"), kept);
    home.ok("save 1 -o a.toml --sign-unverified --force");
    let ran = home.run(&format!("test a.toml --to {}", App::accepting().url)).ends_with(0);
    assert_has(&ran.stderr, "live-mode event");
}

#[test]
fn a_token_that_is_the_signature_is_not_saved() {
    let home = Home::default();
    home.ok("endpoint set default --provider gitlab --secret-env TOKEN");
    let headers = [("X-Gitlab-Token", TOKEN), ("X-Gitlab-Event", "Push Hook")];
    home.capture([post("/", &headers, format!(r#"{{"echo":"{TOKEN}"}}"#))]);
    home.ok("save 1 -o a.toml");
    let file = read(&home, "a.toml");
    assert!(!file.contains(TOKEN) && !file.contains("Gitlab-Token"), "{file}");
    let app = App::accepting();
    home.file("token", "the-runners-own");
    home.ok(&format!("test a.toml --to {} --secret-file token", app.url));
    assert_eq!(app.received()[0].header("x-gitlab-token").unwrap(), "the-runners-own");
}

#[test]
fn a_credential_in_the_body_and_a_senders_address_are_not_saved() {
    let home = Home::for_snapex();
    let body = r#"{"id":"e","token":"USDT","data":{"client_secret":"pi_1_secret_0123456789","note":"whsec_of_another_app"}}"#;
    let event = snapex::signed("/hook", "e", body, SECRET, snapex::now());
    home.capture([event.with_header("X-Real-IP", "203.0.113.7").with_header("CF-Ray", "ray-1")]);
    assert_has(&home.run("save 1 -o a.toml").ends_with(0).stderr, "client_secret");
    let file = read(&home, "a.toml");
    assert_has(&file, r#""token":"USDT""#);
    for private in ["0123456789", "another_app", "203.0.113.7", "ray-1"] {
        assert!(!file.contains(private), "{private} in {file}");
    }
}

#[test]
fn a_spoiled_step_must_be_refused() {
    let spoils = [
        "signature = 'wrong'",
        "signature = 'missing'",
        "signature = 'tampered'",
        "signature = 'malformed'",
        "shift = '-10m'",
        "shift = 600",
    ];
    let steps = spoils.map(|spoil| format!("[[step]]\ntype = 'invoice.paid'\n{spoil}\n"));
    let file = format!("{PAID}shift = '-1m'\n{}", steps.concat());
    assert_eq!(
        with_result(&run(&file, &App::verifying(SECRET), "--json").ends_with(0), "pass").len(),
        7
    );
    let ran = run(&file, &App::accepting(), "--json").ends_with(1);
    assert_eq!(
        (with_result(&ran, "pass"), with_result(&ran, "fail").len()),
        (vec!["step-1".into()], 6)
    );
}

#[test]
fn a_step_expects_a_status_a_text_or_a_field() {
    let app =
        App::new(|_| Answer::Text(409, r#"{"error":{"code":"счёт_7","retry":false}}"#.into()));
    for (expect, said) in [
        ("status = 409", None),
        (
            "status = ['2xx', 409]\ntext = 'счёт'\nfields = ['error.code=счёт_7', 'error.retry:=false']",
            None,
        ),
        ("text = 'счёт'", Some("409 Conflict")),
        ("status = '2xx'", Some("expects 2xx")),
        ("status = 409\ntext = 'paid'", Some("lacks “paid”")),
        ("status = 409\nfields = 'error.retry:=true'", Some("is false, and not true")),
        ("status = 409\nfields = 'error.why=x'", Some("no field error.why")),
    ] {
        let ran = run(&format!("{PAID}[step.expect]\n{expect}"), &app, "");
        assert_has(&ran.ends_with(i32::from(said.is_some())).text(), said.unwrap_or("pass"));
    }
}

#[cfg(unix)]
#[test]
fn a_repeated_step_expects_a_count_or_a_state() {
    let twice = format!("{PAID}times = 3\nexpect = {{ count = 1, state = 'order' }}");
    let never = "provider = 'snapex'\n[[step]]\ntype = 'invoice.expired'\nexpect.count = 0";
    let rig = format!("{COUNT} --state-command 'tail -n 1 orders'");
    for (fault, file, rig, code, said) in [
        (Fault::None, &*twice, &*rig, 0, "moved by 1."),
        (Fault::CreditsEveryCopy, &twice, &rig, 1, "moved by 3, and not by 1"),
        (Fault::None, &twice.replace("'order'", "'sent'"), &rig, 1, "“order”, and not “sent”"),
        (Fault::None, never, COUNT, 0, "moved by 0."),
        (Fault::None, never, "--count-command 'echo 0'", 1, "another order did not move"),
    ] {
        let home = Home::for_snapex();
        home.file("a.toml", file);
        let app = shop::open(&home, fault);
        let ran = home.run(&format!("test a.toml --to {} {rig} --count-wait 500ms", app.url));
        assert_has(&ran.ends_with(code).text(), said);
    }
}

#[test]
fn a_variable_stays_text() {
    let file = r#"provider = 'snapex'
[vars]
order = 'A-1'
[[step]]
type = 'invoice.paid'
set = 'data.external_id={{order}}'
query = 'o={{order}}'
[[step]]
body = '{"id":"e","data":{"external_id":"{{order}}","template":"{{name}}"}}'
"#;
    let app = App::verifying(SECRET);
    run(file, &app, "").ends_with(0);
    run(file, &app, r#"--var 'order=","x":"&{{order}} я'"#).ends_with(0);
    let orders =
        app.received().iter().map(|sent| sent.json()["data"]["external_id"].take()).collect_vec();
    assert_eq!(orders, ["A-1", "A-1", r#"","x":"&{{order}} я"#, r#"","x":"&{{order}} я"#]);
    assert!(!app.received()[2].target().contains('&'));
    assert_eq!(app.received()[1].json()["data"]["template"], "{{name}}");
    assert_has(&run(file, &app, "--var ordre=1").ends_with(2).stderr, "ordre");
}

#[test]
fn a_mistake_names_its_file_and_line_before_anything_is_sent() {
    let app = App::accepting();
    for (rest, line, why) in [
        ("set = 'data.nope=1'", 4, "no field data.nope"),
        ("add = 'data.x:={'", 4, "not JSON"),
        ("[[step]]\ntype = 'invoice.payed'", 4, "no sample"),
        ("[[step]]\nname = 'x'", 4, "needs a type"),
        ("times = 101", 2, "from 1 to 100"),
        ("shift = 'soon'", 4, "shift"),
        ("expect.status = 99", 4, "99"),
        ("expect.count = 1", 2, "no count command"),
        ("set = 'data.status={{sate}}'\n[vars]\nstate = 'paid'", 4, "no variable sate"),
        // Nothing in a file runs a command, reads a file or chooses a place.
        ("url = 'http://127.0.0.1:1'", 4, "unknown field"),
        ("path = '/admin'", 4, "unknown field"),
        ("body_file = '../secrets.toml'", 4, "unknown field"),
        ("count_command = 'true'", 4, "unknown field"),
        ("method = 'DELETE'", 2, "DELETE"),
        ("query = 'a=1 HTTP/1.1'", 2, "%20"),
        ("headers = 'host: other.test'", 4, "cannot set host"),
        ("headers = 'X-Original-URL: /admin'", 4, "cannot set"),
        ("headers = 'Authorization: Bearer 1'", 4, "cannot set"),
        (r#"headers = "X-A: 1\r\nHost: other.test""#, 4, ""),
    ] {
        let home = Home::for_snapex();
        home.file("hooks/a.toml", PAID);
        home.file("hooks/later/b.TOML", format!("{PAID}{rest}"));
        let said = home.refused(&format!("test hooks --to {}", app.url));
        assert_has(&said, &format!("b.TOML, line {line}"));
        assert_has(&said, why);
    }
    assert_has(
        &run(&PAID.replace("snapex", "snapx"), &app, "").ends_with(2).stderr,
        "a.toml, line 1",
    );
    let home = Home::for_snapex();
    home.file("empty/notes.txt", "");
    assert_has(&home.refused(&format!("test empty --to {}", app.url)), "no .toml file");
    assert!(app.received().is_empty());
}

#[test]
fn a_built_in_scenario_runs_as_a_test() {
    let (home, app) = (Home::default(), App::verifying(SECRET));
    let ran = run(&home.ok("scenarios snapex-paid"), &app, "--json").ends_with(0);
    assert_eq!((with_result(&ran, "pass").len(), with_result(&ran, "undetermined").len()), (3, 1));
    run(&home.ok("scenarios snapex-paid"), &app, "--count-command 'exit 3' --count-wait 50ms")
        .ends_with(1);
    assert!(
        ran.records().iter().all(|record| record["file"].as_str().unwrap().ends_with("a.toml"))
    );
}

/// Our own strict receiver, under other keys than the event was signed with, is the app.
#[test]
fn every_providers_event_can_be_saved_and_run() {
    let home = Home::default();
    let engine =
        Engine::open(&OpenOptions { data_dir: Some(home.data()), ..Default::default() }).unwrap();
    let receiver = engine.listen(&ListenOptions { bind: None, port: Some(0), tls: None }).unwrap();
    let run = |provider: &hookloupe::provider::Provider| -> anyhow::Result<()> {
        let new_keys = || signing::made_up_keys(provider).unwrap();
        let (id, now) = (Some(provider.id.clone()), jiff::Timestamp::now());
        let endpoint = |keys| Endpoint {
            provider: id.clone(),
            keys,
            reply: ReplyRules { strict: true, ..Default::default() },
            ..engine.config().default_endpoint().clone()
        };
        let keys = new_keys();
        let sample = signing::sample(provider, None, now)?;
        let url = format!("https://shop.test{}", sample.target());
        let signer = signing::Signer { keys: &keys, url: Some(&url), time: Some(now) };
        let request = signing::sign(provider, sample, &signer)?;
        engine.save_endpoint(Some("default"), endpoint(keys.clone()))?;
        let draft =
            Draft { capture: None, endpoint: "default".into(), provider: id.clone(), request };
        let (events, file) = (ToSave::Draft(draft), home.path().join("a.toml"));
        let options = SaveOptions {
            events,
            provider: None,
            edits: vec![],
            headers: vec![],
            sign_unverified: false,
        };
        engine.save(&engine.plan_save(options)?, &file, true)?;
        anyhow::ensure!(
            !read(&home, "a.toml").contains(keys.secrets[0].expose()),
            "it holds the secret"
        );

        engine.save_endpoint(Some("default"), endpoint(new_keys()))?;
        let tests = engine.plan_tests(&TestOptions {
            paths: vec![file],
            to: format!("{}/in", receiver.url()),
            key: KeyChoice::Endpoint("default".into()),
            endpoint: None,
            vars: vec![],
            headers: vec![],
            rig: Default::default(),
        })?;
        engine.run_tests(
            &tests,
            &Default::default(),
            |_| {},
            |_, report| {
                anyhow::ensure!(report.count(Verdict::Pass) == 1, "{}", report.outcomes[0].message);
                Ok(())
            },
        )
    };
    let config = engine.config();
    // A strict receiver can prove nothing about a request that has no signature.
    let all = config.catalogue.all().iter().filter(|provider| !provider.scheme.is_unsigned());
    let failures =
        all.filter_map(|provider| Some(format!("{}: {:#}", provider.id, run(provider).err()?)));
    assert_eq!(failures.collect_vec(), [""; 0]);
}

#[test]
fn braces_that_name_no_variable_are_told() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    let step =
        "provider = 'snapex'\n[[step]]\ntype = 'invoice.paid'\nset = 'data.external_id={{ x }}'";
    for (vars, sent) in [("", "{{ x }}"), ("[vars]\nx = 'A-1'", "A-1")] {
        home.file("a.toml", format!("{step}\n{vars}"));
        let said = home.run(&format!("test a.toml --to {}", app.url)).ends_with(0).stderr;
        assert_eq!(said.contains("no variable x, so it was sent as text"), vars.is_empty());
        assert_eq!(app.received().pop().unwrap().json()["data"]["external_id"], sent);
    }
}

#[test]
fn a_delivered_step_that_fails_its_expectation_is_not_told_to_answer_with_success() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    home.file(
        "a.toml",
        "provider = 'snapex'\n[[step]]\ntype = 'invoice.paid'\nexpect.text = 'credited'",
    );
    let results = home.run(&format!("test a.toml --to {} --json", app.url)).ends_with(1).records();
    assert_has(results[0]["fix"].as_str().unwrap(), "Mend the handler, or the step");
}

#[test]
fn a_count_that_no_step_checks_is_told() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    home.file("a.toml", "provider = 'snapex'\n[[step]]\ntype = 'invoice.paid'\ntimes = 2");
    let said = |options| home.run(&format!("test a.toml --to {} {options}", app.url)).stderr;
    assert_has(&said("--count-command 'echo 0'"), "No step checks the count");
    assert!(!said("").contains("count"));
}
