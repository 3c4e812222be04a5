use std::io::{Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use egui::{Key, Modifiers};
use hookloupe::model::CaptureId;

use super::{bench_with, edit, editing, send};
use crate::bench::{Bench, Inspect};
use crate::harness::Drive;
use crate::support::snapex::{accepts, body, digest, event, now, signed};
use crate::support::*;

const BODY: &str = "Body to send";
const HEAD: &str = "Request line and headers";

#[test]
fn an_edit_changes_only_its_own_bytes_and_the_reply_is_kept() {
    let app = App::accepting();
    let bench = bench_with(&app, [event("evt_1")]);
    let mut window = editing(&bench);
    edit(&mut window, BODY, "\"paid\"", "\"возврат 退款 🎉\"");
    window.click("Changes (1)");
    window.wait_for("+ \"возврат 退款 🎉\"");
    window.click("Exact request");
    window.wait_for(&format!("{}/hook", app.url));
    window.wait_for("Webhook-Signature: v1=");

    window.press(Modifiers::COMMAND, Key::Enter);
    for shown in ["SnapEX would count this as delivered", "thanks", "status edited"] {
        window.wait_for(shown);
    }
    let [sent] = &app.received()[..] else { panic!("not exactly one request") };
    assert!(accepts(SECRET, sent));
    assert_eq!(sent.text(), body("evt_1").replace("\"paid\"", "\"возврат 退款 🎉\""));

    window.click("Back to the capture");
    window.press(egui::Modifiers::COMMAND, egui::Key::Num4);
    window.wait_for("X-App");
    window.click("Compare with #1");
    window.wait_for("data.status");
}

#[test]
fn line_ends_survive_an_edit_and_broken_json_is_pointed_out_but_sent() {
    let (app, original) = (App::accepting(), "{\r\n\t\"id\": \"evt_1\",\n\t\"n\": 1\r\n}\r\n");
    let bench = bench_with(&app, [signed("/hook", "evt_1", original, SECRET, now())]);
    let mut window = editing(&bench);
    edit(&mut window, BODY, ": 1", ": oops");
    window.wait_for("Not JSON: line 3");
    assert_eq!(send(&mut window, &app).text(), original.replace(": 1", ": oops"));

    window.click("Reset");
    window.choose("Layout", "Line ends: LF");
    assert_eq!(send(&mut window, &app).text(), original.replace('\r', ""));
}

#[test]
fn the_time_id_and_secret_are_as_chosen() {
    let (app, then) = (App::accepting(), now() - 100);
    let first = signed("/hook", "evt_1", &body("evt_1"), SECRET, then);
    let bench = bench_with(&app, [first.clone()]);
    let mut window = editing(&bench);
    let time = |sent: &Message| sent.header("webhook-timestamp").unwrap().parse::<i64>().unwrap();

    window.choose("Time", "Original");
    assert_eq!(time(&send(&mut window, &app)), then);
    window.choose("Time", "Shifted");
    window.fill("Shift from now, such as -301 or +5m", "soon");
    window.wait_for("Write the shift as seconds");
    window.fill("Shift from now, such as -301 or +5m", " −2H ");
    let (before, sent) = (now(), send(&mut window, &app));
    assert!((before..=now()).contains(&(time(&sent) + 7_200)));
    let expected = format!("v1={}", digest(SECRET, &time(&sent).to_string(), &sent.body));
    assert_eq!(sent.header("webhook-signature"), Some(expected));

    window.choose("Sign", "Keep the signature");
    let kept = send(&mut window, &app);
    assert_eq!(
        (time(&kept), kept.header("webhook-signature")),
        (then, first.header("webhook-signature"))
    );

    window.choose("Sign", "Another secret");
    window.choose("Time", "Now");
    window.choose("Id", "New");
    window.fill("Secret to sign with", &format!("{OTHER_SECRET}\n"));
    let renewed = send(&mut window, &app);
    let id = renewed.header("webhook-id").unwrap();
    assert!(accepts(OTHER_SECRET, &renewed) && id != "evt_1" && renewed.json()["id"] == id);
}

#[test]
fn an_edited_header_wins_and_credentials_go_only_when_asked() {
    let (app, mut request) = (App::accepting(), event("evt_1"));
    request.head.splice(request.head.len() - 2.., *b"Authorization: Bearer theirs\r\n\r\n");
    let bench = bench_with(&app, [request.clone()]);
    let mut window = editing(&bench);
    window.click("Headers");
    edit(&mut window, HEAD, "POST /hook", "no colon\nPOST /hook");
    window.wait_for("The first line must be a method and a path");
    window.click("Reset");
    edit(&mut window, HEAD, &request.header("webhook-signature").unwrap(), "v1=00\nX-Note: Я");
    let sent = send(&mut window, &app);
    let headers = ["webhook-signature", "x-note", "authorization"].map(|name| sent.header(name));
    assert_eq!(headers, [Some("v1=00".into()), Some("Я".into()), None]);

    window.click("Also send captured credentials, such as Authorization and Cookie");
    assert_eq!(send(&mut window, &app).header("authorization").unwrap(), "Bearer theirs");
}

#[test]
fn a_large_body_is_edited_by_field_or_replaced_from_a_file() {
    let app = App::verifying(SECRET);
    let large = body("evt_1").replace("Заказ", &"x".repeat(2 << 20));
    let bench = bench_with(&app, [signed("/hook", "evt_1", &large, SECRET, now())]);
    let mut window = editing(&bench);
    window.wait_for("is edited by field");
    window.fill("Fields to change, one a line", "data.nothing=1");
    window.wait_for("The body has no field data.nothing.");
    window.click("Send");
    window.settle();
    assert_eq!(app.received(), []);
    window.fill("Fields to change, one a line", "data.status=due\n\ndata.rate:=2.50\n");
    let sent = send(&mut window, &app);
    assert!(sent.text() == large.replace("\"paid\"", "\"due\"").replace("1.10", "2.50"));

    let file = bench.folder().join("тело.bin");
    window.click("From a file");
    window.fill("File to send as the body", file.to_str().unwrap());
    window.wait_for("cannot be read");
    std::fs::write(&file, b"\xff\r\n\0").unwrap();
    let sent = send(&mut window, &app);
    assert!(sent.body == b"\xff\r\n\0" && accepts(SECRET, &sent));
    window.wait_gone("cannot be read");
}

#[test]
fn a_gzip_body_is_edited_unpacked_and_goes_out_packed() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    packer.write_all(br#"{"sum":1}"#).unwrap();
    let (app, packed) = (App::accepting(), packer.finish().unwrap());
    let bench = Bench::default();
    bench.add_target("Shop", &app.url, None);
    bench.capture([post("/hook", &[("Content-Encoding", "gzip")], &packed)]);
    let mut window = editing(&bench);
    window.wait_for("goes out without a new signature");
    assert_eq!(send(&mut window, &app).body, packed);
    edit(&mut window, BODY, "1", "2");
    let mut unpacked = String::new();
    flate2::read::GzDecoder::new(&send(&mut window, &app).body[..])
        .read_to_string(&mut unpacked)
        .unwrap();
    assert_eq!(unpacked, r#"{"sum":2}"#);
}

#[test]
fn failures_read_as_sentences_and_a_hang_can_be_cancelled() {
    let (hanging, untrusted) =
        (App::new(|_| Answer::Hang), App::over_tls(&Certificates::generate()));
    let bench = bench_with(&hanging, [event("evt_1")]);
    let mut window = editing(&bench);
    window.click("Send");
    window.wait_until("the request", |_| hanging.received().len() == 1);
    window.click("Cancel");
    window.wait_for("SnapEX would count this as failed");
    for (url, sentence) in [(closed_url(), "refused"), (untrusted.url, "certificate")] {
        window.fill("URL to send to", &url);
        window.click("Send");
        window.wait_for(sentence);
    }
    assert_eq!(bench.engine.history().attempts(Some(CaptureId(1)), 9).unwrap().len(), 3);
}

#[test]
fn retries_keep_the_id_and_go_on_out_of_sight_until_one_is_delivered() {
    let (release, released) = crossbeam_channel::unbounded::<()>();
    let count = AtomicUsize::new(0);
    let app = App::new(move |_| {
        _ = released.recv();
        Answer::Status(if count.fetch_add(1, Ordering::SeqCst) == 2 { 200 } else { 500 })
    });
    let bench = bench_with(&app, [event("evt_1"), event("evt_2")]);
    let mut window = bench.window();
    window.select(1);
    window.command("Retry as the provider does");
    window.choose("Speed", "3600×");
    window.choose("Id", "New");
    window.click("Send");
    window.select(2);
    drop(release);
    window.wait_for("Sent to Shop: 200");
    let sent = app.received();
    assert_eq!(sent.len(), 3);
    assert!(sent.iter().all(|own| accepts(SECRET, own) && own.body == sent[0].body));
    assert_ne!(sent[0].json()["id"], "evt_1");

    window.select(1);
    window.press(Modifiers::COMMAND, Key::E);
    window.click("Send");
    window.wait_for("Gave up after attempt 5");
    window.choose("Speed", "1×");
    window.click("Send");
    window.wait_for("Attempt 2 follows in");
    window.click("Cancel");
    window.wait_for("Stopped after attempt");
}

#[test]
fn a_new_event_comes_from_a_sample_and_is_new_each_time() {
    let (bench, app) = (Bench::default(), App::verifying(SECRET));
    let mut window = bench.window();
    window.press(Modifiers::COMMAND, Key::N);

    window.choose("Event type", "invoice.expired");
    window.fill("URL to send to", &app.url);
    window.fill("Secret to sign with", SECRET);
    edit(&mut window, BODY, "49.90", "0.01");
    let [first, second] = [(); 2].map(|()| send(&mut window, &app));
    assert!(accepts(SECRET, &first) && first.json()["id"] != second.json()["id"]);
    assert_eq!(
        [&first.json()["type"], &first.json()["data"]["amount_usd"]],
        ["invoice.expired", "0.01"]
    );
    assert_eq!(bench.engine.history().attempts(None, 9).unwrap().len(), 2);
}

#[test]
fn a_new_event_takes_any_type_where_that_is_a_header() {
    let (bench, app) = (Bench::for_snapex(), App::accepting());
    bench.change_default(|endpoint| endpoint.provider = Some("github".into()));
    let mut window = bench.window();
    window.press(Modifiers::COMMAND, Key::N);
    window.fill("URL to send to", &app.url);
    window.fill("Another type", "release");
    window.rest();
    assert_eq!(send(&mut window, &app).header("x-github-event").unwrap(), "release");
}

#[test]
fn another_type_does_not_follow_to_another_sample() {
    let (bench, app) = (Bench::for_snapex(), App::accepting());
    let provider = r#"
        name = "Two"
        scheme = { algorithm = "hmac-sha256", signed = "{body}", signature = "header:X-Sig" }
        event = { type = "header:X-Type" }
        sample = [{ type = "one", body = "{}" }, { type = "two", body = "{}" }]
    "#;
    std::fs::create_dir_all(bench.folder().join("providers")).unwrap();
    std::fs::write(bench.folder().join("providers/two.toml"), provider).unwrap();
    bench.engine.reload().unwrap();
    bench.change_default(|endpoint| endpoint.provider = Some("two".into()));
    let mut window = bench.window();
    window.press(Modifiers::COMMAND, Key::N);
    window.fill("URL to send to", &app.url);
    window.fill("Another type", "release");
    window.rest();
    window.choose("Event type", "two");
    window.rest();
    assert_eq!(window.find("Another type").value().unwrap_or_default(), "");
}

#[test]
fn no_judgement_is_put_on_a_provider_whose_rule_is_not_known() {
    let app = App::new(|_| Answer::Status(500));
    let bench = Bench::for_snapex();
    bench.change_default(|endpoint| endpoint.provider = Some("cryptomus".into()));
    bench.capture([post("/hook", &[], "{}")]);
    let mut window = bench.window();
    window.select(1);
    window.press(egui::Modifiers::COMMAND, egui::Key::Num4);
    window.wait_for("Which replies Cryptomus counts as delivered is not known.");
    window.press(Modifiers::COMMAND, Key::N);
    window.fill("URL to send to", &app.url);
    window.rest();
    send(&mut window, &app);
    window.wait_for("Not accepted");
    assert!(!window.sees("would count this"));
}

#[test]
fn a_result_that_is_not_the_drafts_says_what_it_was() {
    let app = App::accepting();
    let bench = bench_with(&app, []);
    bench.forward_to("Shop");
    bench.capture([event("evt_1")]);
    let mut window = editing(&bench);
    window.wait_for("Earlier: the original, forwarded to Shop at ");
    send(&mut window, &app);
    window.wait_gone("Earlier: ");
    edit(&mut window, BODY, "10.50", "99.00");
    window.wait_for("Earlier: sent to Shop at ");
}

#[test]
fn what_is_typed_in_the_frame_of_a_shortcut_or_a_click_goes_where_they_lead() {
    use egui::Event;
    let app = App::accepting();
    let bench = bench_with(&app, [event("evt_1")]);
    let mut window = editing(&bench);
    let before = window.find(BODY).value();
    let modifiers = Modifiers::COMMAND;
    let find =
        Event::Key { key: Key::F, physical_key: None, pressed: true, repeat: false, modifiers };
    window.input_mut().events.extend([find, Event::Text("pa".into())]);
    window.step();
    window.event(Event::Text("id".into()));
    window.settle();
    assert_eq!(window.find("Text to find").value().as_deref(), Some("paid"));
    assert_eq!(window.find(BODY).value(), before);

    window.click("By field");
    window.find("Text").focus();
    let fields = "Fields to change, one a line";
    let pos = window.find(fields).rect().center();
    let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
    let [down, up] =
        [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
    window.hover_at(pos);
    window.step();
    window.input_mut().events.extend([down, up, Event::Text("id=7".into())]);
    window.settle();
    window.settle();
    assert_eq!(window.find(fields).value().as_deref(), Some("id=7"));
}
