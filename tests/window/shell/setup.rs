//! Endpoints, targets and settings.

use std::time::Duration;

use hookloupe::model::ReplyRules;

use crate::bench::{Bench, Inspect, keys};
use crate::harness::Drive;
use crate::support::{App, Certificates, OTHER_SECRET, SECRET, snapex};

#[test]
fn a_new_endpoint_takes_its_path_with_two_secrets_and_its_reply_rules() {
    let bench = Bench::default();
    let mut window = bench.window();
    window.click("Add endpoint…");
    window.fill("Path", "hook");
    window.fill("Secret", OTHER_SECRET);
    window.click("Accept another secret, for rotation");
    window.fill("Secret 2", SECRET);
    window.click("Reply rules");
    window.fill("Fail the first", "1");
    window.fill("Delay", "soon");
    window.click("Save");
    window.wait_for("“soon” is not a delay");
    window.fill("Delay", "5ms");
    window.click("Save");
    window.wait_for("/hook: reply rules are on");

    let delay = Some(Duration::from_millis(5));
    let saved = bench.engine.config().endpoint("hook").unwrap().clone();
    assert_eq!(saved.reply, ReplyRules { fail_first: 1, delay, ..ReplyRules::default() });
    assert_eq!(window.receive(&snapex::event("evt_1")).status(), 500);
    window.wait_for("with secret 2");
    window.wait_for("SnapEX retries in about 10 s");

    window.click("Settings of /hook");
    window.click("Remove…");
    window.click("Remove");
    window.wait_for("No secret");
}

#[test]
fn a_target_keeps_what_was_typed_and_no_secret_reaches_the_windows_own_file() {
    let (bench, app) = (Bench::default(), App::accepting());
    let mut window = bench.window();
    window.click("Add target…");
    window.fill("URL", "localhost:3000");
    window.fill("Secret", SECRET);
    window.click("Add a header");
    window.fill("Name of header 1", "Authorization:");
    window.fill("Value of header 1", OTHER_SECRET);
    window.click("Save");
    window.wait_for("Start it with http://");
    window.fill("URL", &app.url);
    window.click("Save");
    window.wait_gone("Add a target");

    let target = bench.engine.config().targets[0].clone();
    assert_eq!((target.url, target.keys), (app.url, keys(SECRET)));
    assert_eq!(
        (&*target.headers[0].0, target.headers[0].1.expose()),
        ("Authorization", OTHER_SECRET)
    );
    window.state_mut().close();
    assert!(
        !std::fs::read_to_string(bench.folder().join("window.json")).unwrap().contains("whsec")
    );
}

#[test]
fn settings_refuse_a_mistake_and_switch_the_receiver_to_tls() {
    let (bench, pem) = (Bench::default(), Certificates::generate());
    let mut window = bench.window();
    window.command("Settings");
    window.fill("Largest body", "64");
    window.click("Save");
    window.wait_for("“64” is not a size");
    window.fill("Largest body", "64 mib");
    window.click("Serve TLS with a certificate of my own");
    for (field, name, text) in
        [("Certificate (PEM)", "cert.pem", &pem.server), ("Private key (PEM)", "key.pem", &pem.key)]
    {
        std::fs::write(bench.folder().join(name), text).unwrap();
        window.fill(field, bench.folder().join(name).to_str().unwrap());
    }
    window.click("Save");
    window.wait_for("https://127.0.0.1:");
    assert_eq!(bench.engine.config().preferences.max_body.as_u64(), 64 << 20);
}

#[test]
fn the_endpoint_dialog_refuses_a_pasted_assignment_and_forwards_everything_on_request() {
    let (bench, app) = (Bench::default(), App::accepting());
    let mut window = bench.window();
    window.click("Add endpoint…");
    window.fill("Path", "hook");
    window.fill("Secret", &format!("PORT=3000\nSNAPEX_SECRET={SECRET}\n"));
    window.wait_for("NAME=value");
    window.click("Save");
    window.settle();
    assert!(bench.engine.config().endpoint("hook").is_none());
    window.fill("Secret", SECRET);
    window.click("Forwarding");
    window.fill("Forward to", &app.url);
    window.wait_for("can then reach your whole app");
    for expected in [true, false] {
        window.click("Forward everything, not only webhooks");
        window.click("Save");
        window.wait_gone("Forward everything");
        let saved = bench.engine.config().endpoint("hook").unwrap().clone();
        assert_eq!((saved.forward.unwrap().all, saved.keys), (expected, keys(SECRET)));
        window.click("Settings of /hook");
        window.click("Forwarding");
    }
}
