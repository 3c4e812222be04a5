//! Shops that credit only their own orders: order and state commands, and the stand-in API.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::shop::COUNT;
use super::{audit, message, with_result};
use crate::support::{Answer, App, Home, Message, SECRET, assert_has, exchange, post, snapex};

const STATE: &str = r#"--state-command 'cat "state-$HOOKLOUPE_ORDER"'"#;
const SAVED: &str = r#"{"id":"evt_1","type":"invoice.paid","data":{"invoice_id":"INV-SAVED001",
"external_id":"A-1","environment":"test","status":"paid","amount_usd":"49.90"}}"#;

#[derive(Clone, Copy, PartialEq)]
enum Habit {
    /// It trusts the event, and never leaves `paid`.
    Sound,
    /// It takes each event's status for the order's.
    SetsBack,
    /// It asks the API at this port, and trusts only that.
    ReadsBack(u16),
}

struct Shop {
    habit: Habit,
    folder: PathBuf,
    /// Each invoice's order, and whether that was released.
    orders: Mutex<HashMap<String, (String, bool)>>,
}

fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn get(port: u16, path: &str) -> Message {
    exchange(port, format!("GET {path} HTTP/1.1\r\nHost: api.test\r\n\r\n").as_bytes())
}

/// The shop, and the option that makes an order in it.
fn open(home: &Home, habit: Habit) -> (App, String) {
    home.file("orders", "");
    let shop = Shop { habit, folder: home.path().into(), orders: Mutex::default() };
    let app = App::new(move |request| {
        Answer::Status(if request.target() == "/checkout" {
            shop.check_out()
        } else {
            shop.take(request)
        })
    });
    let binary = env!("CARGO_BIN_EXE_hookloupe");
    home.file(
        "order.sh",
        format!(
            "'{binary}' send {}/checkout --sample invoice.paid > /dev/null && cat printed",
            app.url
        ),
    );
    (app, "--order-command 'sh order.sh'".into())
}

impl Shop {
    fn check_out(&self) -> u16 {
        let mut orders = self.orders.lock();
        let order = format!("заказ {}; $(touch x)", orders.len());
        let mut invoice = format!("INV-SHOP{}", orders.len());
        let mut printed =
            format!("Created.\r\ndata.invoice_id={invoice}\r\ndata.external_id={order}\r\n");
        if let Habit::ReadsBack(port) = self.habit {
            let body = json!({ "amount_usd": 5, "external_id": order, "expires_in": 60 });
            let made =
                exchange(port, &post("/api/v1/invoices", &[], body.to_string()).to_bytes()).json();
            invoice = made["data"]["invoice_id"].as_str().unwrap().into();
            assert_eq!([&made["data"]["status"], &made["data"]["amount_usd"]], ["open", "5"]);
            assert_has(made["data"]["pay_url"].as_str().unwrap(), &invoice);
            printed = made.to_string();
        }
        std::fs::write(self.folder.join("printed"), printed).unwrap();
        std::fs::write(self.folder.join(format!("state-{order}")), "new").unwrap();
        orders.insert(invoice, (order, false));
        200
    }

    fn take(&self, request: &Message) -> u16 {
        if !snapex::accepts(SECRET, request) {
            return 401;
        }
        let (event, mut orders) = (request.json(), self.orders.lock());
        let id = event["data"]["invoice_id"].as_str().unwrap();
        let Some((order, is_released)) = orders.get_mut(id) else { return 200 };
        let invoice: Value = match self.habit {
            Habit::ReadsBack(port) => {
                get(port, &format!("/api/v1/invoices/{id}")).json()["data"].take()
            }
            Habit::Sound | Habit::SetsBack => event["data"].clone(),
        };
        assert_eq!(invoice["external_id"], **order);
        let status = invoice["status"].as_str().unwrap();
        if !*is_released || self.habit != Habit::Sound {
            std::fs::write(self.folder.join(format!("state-{order}")), status).unwrap();
        }
        if status == "paid" && !std::mem::replace(is_released, true) {
            let released =
                std::fs::OpenOptions::new().append(true).open(self.folder.join("orders"));
            released.unwrap().write_all(b"order\n").unwrap();
        }
        200
    }
}

#[test]
fn a_count_that_cannot_move_passes_no_scenario() {
    let home = Home::for_snapex();
    let (app, order) = open(&home, Habit::Sound);
    let play =
        |options: &str| audit(&home, &app, &format!("--scenario expired {options}")).ends_with(0);
    let stuck = play(&format!("{order} --count-command 'echo 0' --count-wait 200ms"));
    assert_eq!(with_result(&stuck, "undetermined"), ["end-state"]);
    assert_has(&message(&stuck, "end-state"), "another order did not move the count");
    assert_eq!(with_result(&play(&format!("{order} {COUNT}")), "pass").len(), 4);
}

#[test]
fn the_other_order_is_never_the_users_own() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    let options = "--order A-1 --set data.invoice_id=INV-1 --set data.amount_usd=7";
    let ran = audit(
        &home,
        &app,
        &format!("--scenario expired {options} --count-command 'echo 0' --count-wait 50ms"),
    );
    assert_has(&ran.stderr, &format!("This sends {} correct events", app.received().len()));
    let paid = app
        .received()
        .iter()
        .map(Message::json)
        .find(|event| event["type"] == "invoice.paid")
        .unwrap();
    assert!(paid["data"]["external_id"] != "A-1" && paid["data"]["invoice_id"] != "INV-1");
    assert_eq!(paid["data"]["amount_usd"], "7");
}

#[test]
fn only_a_state_command_shows_that_an_order_stays_paid() {
    for (habit, state, result, said) in [
        (Habit::Sound, STATE, "pass", "stayed “paid”"),
        (Habit::SetsBack, STATE, "fail", "from “paid” to “awaiting”"),
        (Habit::SetsBack, "", "undetermined", "prints the order's state"),
        (
            Habit::SetsBack,
            "--state-command 'echo paid'",
            "undetermined",
            "before the first event too",
        ),
        (Habit::SetsBack, "--state-command true", "undetermined", "printed nothing"),
    ] {
        let home = Home::for_snapex();
        let (app, order) = open(&home, habit);
        let options =
            format!("--scenario awaiting-after-paid {order} {COUNT} {state} --count-wait 1s");
        let ran = audit(&home, &app, &options);
        assert_eq!(with_result(&ran, result).last().unwrap(), "end-state", "{}", ran.text());
        assert_has(&message(&ran, "end-state"), said);
        assert!(!home.path().join("x").exists());
    }
}

#[test]
fn a_repeat_must_not_change_the_state() {
    let home = Home::for_snapex();
    let log = home.file("balance", "");
    let app = App::new(move |_| {
        std::fs::OpenOptions::new().append(true).open(&log).unwrap().write_all(b"x").unwrap();
        Answer::Status(200)
    });
    let ran = audit(&home, &app, "--scenario paid --state-command 'wc -c < balance'").ends_with(1);
    assert_has(&message(&ran, "end-state"), "from “3” to “4” on the same event");
}

#[test]
fn a_shop_that_asks_the_provider_is_audited_against_the_stand_in() {
    let (home, port) = (Home::for_snapex(), free_port());
    let (app, order) = open(&home, Habit::ReadsBack(port));
    let rig = format!("{order} {COUNT} --api-port {port} --count-wait 30s");
    assert_eq!(with_result(&audit(&home, &app, &rig).ends_with(0), "pass").len(), 17);
    // It sets its state from the API, which the late event must not set back.
    for scenario in ["paid", "awaiting-after-paid", "expired"] {
        let ran = audit(&home, &app, &format!("--scenario {scenario} {rig} {STATE}")).ends_with(0);
        assert_eq!(with_result(&ran, "pass").len(), 4, "{}", ran.text());
    }
    let last = app.received().pop().unwrap().json();
    assert_eq!([&last["data"]["amount_usd"], &last["data"]["charge_usd"]], ["5", "5"]);

    let ran = audit(
        &home,
        &app,
        &format!("--scenario paid {COUNT} --api-port {port} --count-wait 200ms"),
    );
    assert_has(&ran.stderr, "never called the stand-in");
    assert_has(&message(&ran, "end-state"), "give an order command");
}

#[test]
fn the_users_edits_outlast_an_order_and_what_it_replaces_in_a_saved_event_is_named() {
    let (home, port) = (Home::for_snapex(), free_port());
    let (app, order) = open(&home, Habit::ReadsBack(port));
    let rig = format!("{order} --api-port {port}");
    let last = |field: &str| app.received().pop().unwrap().json()["data"][field].take();
    for start in ["--check accepts-valid", "--scenario paid"] {
        let edits = "--set data.amount_usd=0.01 --set data.external_id=mine";
        audit(&home, &app, &format!("{start} {rig} {edits}")).ends_with(0);
        assert_eq!(last("amount_usd"), "0.01");
        assert_has(last("external_id").as_str().unwrap(), "заказ");
    }

    home.capture([snapex::signed("/", "evt_1", SAVED, SECRET, snapex::now())]);
    home.ok("save 1 --output plain.toml");
    home.ok("save 1 --output edited.toml --set data.amount_usd=49,90");
    let test = |file| home.run(&format!("test {file} --to {} {rig}", app.url)).ends_with(0).stderr;
    assert!(!test("edited.toml").contains("replaced"));
    assert_eq!(last("amount_usd"), "49,90");
    assert_has(&test("plain.toml"), "replaced these fields of the saved event: data.amount_usd.");
    assert_eq!(last("amount_usd"), "5");
}

#[test]
fn an_order_that_makes_the_events_live_is_told() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    let options = "--check accepts-valid --order-command 'echo data.environment=live'";
    assert_has(&audit(&home, &app, options).stderr, "is in live mode");
}

#[test]
fn a_forged_event_makes_no_object_and_a_refusal_for_that_alone_is_no_pass() {
    let (home, port) = (Home::for_snapex(), free_port());
    let app = App::new(move |request| {
        let id = request.json()["data"]["invoice_id"].as_str().unwrap().to_owned();
        Answer::Status(get(port, &format!("/invoices/{id}?key=k")).status())
    });
    let ran = audit(
        &home,
        &app,
        &format!("--api-port {port} --check rejects-wrong-secret --check rejects-stale"),
    );
    assert_eq!(with_result(&ran, "fail").len(), 2);
    assert_has(&message(&ran, "rejects-stale"), "about an order that is paid");
    assert_has(&ran.stderr, "no answer to: GET /invoices/INV-");
    assert!(!ran.stderr.contains("key=k"));
}

#[test]
fn a_thin_event_leads_to_its_object() {
    let (home, port) = (Home::default(), free_port());
    let app = App::new(move |request| {
        let (event, related) = (request.json(), request.json()["related_object"].take());
        let whole = get(port, &format!("/v2/core/events/{}", event["id"].as_str().unwrap())).json();
        let object = get(port, related["url"].as_str().unwrap()).json();
        assert_eq!((&whole["type"], &object["id"]), (&event["type"], &related["id"]));
        Answer::Text(200, object["status"].to_string())
    });
    for (sample, status) in
        [("succeeded", "succeeded"), ("payment_failed", "requires_payment_method")]
    {
        let who = "--provider stripe --secret-env SECRET --check accepts-valid";
        let ran = audit(
            &home,
            &app,
            &format!("{who} --api-port {port} --sample v1.payment_intent.{sample}"),
        );
        assert_has(&ran.ends_with(0).text(), status);
    }
}

#[test]
fn a_rig_that_cannot_work_is_refused_before_any_event() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    for (options, why) in [
        (format!("--api-port {}", app.port), "cannot listen on port"),
        (format!("--api-port {} --provider github", free_port()), "no stand-in"),
        ("--order-command 'echo sold out >&2; exit 4'".into(), "sold out"),
        ("--order-command 'echo data.nope=1'".into(), "no field data.nope"),
        ("--scenario paid --order-command 'echo data.nope=1'".into(), "no field data.nope"),
        ("--state-command true".into(), "--scenario"),
    ] {
        assert_has(&home.refused(&format!("audit {} {options}", app.url)), why);
    }
    assert!(app.received().is_empty());
}
