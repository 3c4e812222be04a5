//! Orders and amounts, the latest attempt, columns, sorting and grouping.

use std::ops::ControlFlow;
use std::path::Path;

use hookloupe::engine::{Groups, OpenOptions, Sorted};
use hookloupe::model::{CaptureId, Filter};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::snapex::{event, live};
use crate::support::*;

const SHOP: &str = r#"
name = "Shop Pay"
detect = "header:Shop-Signature"

[scheme]
signed = "{body}"
signature = "header:Shop-Signature"

[event]
type = "json:type"
order = "json:data.ref"
amount = [
  { value = "json:data.total", currency = "json:data.currency", unit = "minor", decimals = { ISK = 2 } },
  { value = "json:data.total_cents", currency = ["json:data.currency", "usd"], unit = "hundredths" },
  { value = "json:data.price if json:type = paid", currency = "json:data.currency" },
]
"#;

pub fn shop() -> Home {
    let home = Home::default();
    home.file("data/providers/shop.toml", SHOP);
    home
}

/// `total` is the JSON of that field, and of any after it.
pub fn paid(order: &str, total: &str) -> Message {
    let body = format!(r#"{{"type":"paid","data":{{"ref":"{order}","total":{total}}}}}"#);
    post("/shop", &[("Shop-Signature", "00")], body)
}

fn ids(home: &Home, options: &str) -> Vec<i64> {
    home.json(&format!("list {options}")).iter().map(|row| row["id"].as_i64().unwrap()).collect()
}

#[test]
fn an_amount_is_exact_in_major_units_or_absent() {
    let cases = [
        (r#"4990,"currency":"usd""#, json!(["49.90", "USD"])),
        (r#""4990","currency":"JPY""#, json!(["4990", "JPY"])),
        (r#"4990,"currency":"kwd""#, json!(["4.990", "KWD"])),
        (r#"500,"currency":"isk""#, json!(["5", "ISK"])),
        (r#"-5,"currency":"eur""#, json!(["-0.05", "EUR"])),
        (r#"0,"currency":"eur""#, json!(["0.00", "EUR"])),
        (r#"1e3,"currency":"eur""#, json!(["10.00", "EUR"])),
        (r#"900719925474099301,"currency":"rub""#, json!(["9007199254740993.01", "RUB"])),
        (r#"4990,"currency":"usdt""#, json!([null, "USDT"])),
        ("4990", json!([null, null])),
        (r#"1e999,"currency":"eur""#, json!([null, "EUR"])),
        (r#""free","currency":"eur","price":1"#, json!([null, "EUR"])),
        (r#"null,"total_cents":150"#, json!(["1.50", "USD"])),
        (r#"null,"total_cents":100000,"currency":"jpy""#, json!(["1000", "JPY"])),
        (r#"null,"price":"0.000000010","currency":"btc""#, json!(["0.000000010", "BTC"])),
        (r#"null,"currency":"eur""#, json!([null, null])),
    ];
    let home = shop();
    home.capture(cases.iter().map(|(total, _)| paid("Заказ\\u001b7", total)));
    let rows = home.json("list");
    assert_eq!(rows.len(), cases.len());
    for (row, (total, money)) in rows.iter().zip(&cases) {
        assert_eq!(json!([row["amount"], row["currency"]]), *money, "{total}");
        assert_eq!(row["order"], "Заказ\u{1b}7");
    }
    assert_has(&home.ok("show 1"), "order Заказ\\u{1b}7  49.90 USD");
    let facts = home.ok("providers show shop");
    assert_has(&facts, "data.ref");
    assert_has(&facts, "data.total in minor units; currency: data.currency");
}

#[test]
fn a_changed_provider_file_and_the_upgrade_fill_in_stored_captures() {
    let home = Home::default();
    home.capture([paid("A-1", r#"250,"currency":"gbp""#)]);
    assert_eq!(home.column("", "order"), json!([null]));
    home.file("shop.toml", SHOP);
    home.ok("providers add shop.toml");
    assert_eq!(home.column("order:A-1", "amount"), json!(["2.50"]));

    let home = Home::default();
    let old = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/data/1-deliveries/folder");
    for name in ["history.sqlite", "settings.toml", "secrets.toml"] {
        home.file(&format!("data/{name}"), std::fs::read(old.join(name)).unwrap());
    }
    let own = "name = 'SnapEX'\n[scheme]\nsigned = '{timestamp}.{body}'\nprefix = 'v1='\n\
               signature = 'header:Webhook-Signature'\ntimestamp = 'header:Webhook-Timestamp'\n\
               [event]\nid = 'json:id'\norder = 'json:id'";
    home.file("data/providers/snapex.toml", own);
    let failed = &home.json("list order:failed")[0];
    let attempt = home.json(&format!("show {}", failed["id"]))[0]["attempts"][0].clone();
    for name in ["sent_at", "status", "delivered", "elapsed_ms"] {
        assert_eq!(failed["latest_attempt"][name], attempt[name]);
    }
    assert_eq!(failed["latest_attempt"]["to_own_app"], true);
    assert_eq!(home.column("id:held", "latest_attempt"), json!([null]));
}

#[test]
fn an_encrypted_payload_gives_its_order_only_with_the_key() {
    let sealed = "[params]\nkey = 'The key'\n[encrypted]\nciphertext = 'json:box'\n\
                  nonce = 'json:nonce'\nassociated_data = 'json:about'\nkey = 'key'";
    let home = Home::default();
    home.file("data/providers/shop.toml", format!("{SHOP}{sealed}"));
    let body =
        r#"{"nonce":"","about":"x","box":{"data":{"ref":"A-1","total":5,"currency":"cny"}}}"#;
    home.file("plain.http", post("/shop", &[], body).to_bytes());
    let with_key = |letter: &str| format!("--param key={}", letter.repeat(32));
    let keys = "--provider shop --secret-env SECRET";
    let signed = home.ok(&format!("sign plain.http {keys} {}", with_key("k")));
    assert!(!signed.contains("A-1"));
    home.file("signed.http", signed);
    for (param, wanted) in [
        (with_key("k"), json!(["A-1", "0.05"])),
        (with_key("x"), json!([null, null])),
        (String::new(), json!([null, null])),
    ] {
        let row = &home.run(&format!("verify signed.http {keys} {param} --json")).records()[0];
        assert_eq!(json!([row["order"], row["amount"]]), wanted);
    }
}

#[test]
fn the_latest_attempt_says_where_it_went() {
    let app = App::new(|got| Answer::Status(if got.header("via").is_some() { 500 } else { 204 }));
    let (home, staging) = (Home::forwarding_to(&app.url), App::accepting());
    assert_eq!(home.listen("").send(&live("evt_1")).status(), 500);
    let stands = || {
        let row = &home.json("list")[0];
        let latest = &row["latest_attempt"];
        json!([latest["status"], latest["delivered"], latest["to_own_app"], row["delivery"]])
    };
    assert_eq!(stands(), json!([500, false, true, "failed"]));
    home.ok(&format!("replay 1 --to {}", staging.url));
    assert_eq!(stands(), json!([200, true, false, "failed"]));
    home.run(&format!("replay 1 --to {}", closed_url())).ends_with(1);
    assert_eq!(stands(), json!([null, false, false, "failed"]));
    home.ok(&format!("replay 1 --to {}", app.url));
    assert_eq!(stands(), json!([204, true, true, "delivered"]));
}

#[test]
fn columns_read_every_kind_of_body_and_mask_secrets() {
    let home = Home::for_snapex();
    let long = json!({ "a": { "b": "я".repeat(500) } }).to_string();
    home.capture([
        post("/?page=%D1%8F", &[("X-Id", "7")], r#"{"a":{"b":1.10}}"#),
        post("/", &[], gzip(r#"{"a":{"b":"\u001b[2J订"}}"#.as_bytes())),
        post("/", &[], "a=%7B%22b%22%3A%5B1%5D%7D"),
        post("/", &[], "charset=GBK&a.b=%B6%A9%B5%A5"),
        post("/?token=t0", &[("Authorization", TOKEN)], r#"{"a":{"b":null}}"#),
        post("/", &[("X-Id", SECRET)], json!({ "a": { "b": format!("is {SECRET}") } }).to_string()),
        post("/", &[], &long),
    ]);
    let rows = home.json("list --column a.b --column header:x-id --column query:page");
    assert_eq!(rows[0]["columns"], json!({ "a.b": "1.10", "header:x-id": "7", "query:page": "я" }));
    assert_eq!(
        Value::from_iter(rows.iter().map(|row| row["columns"]["a.b"].clone())),
        json!(["1.10", "\u{1b}[2J订", "[1]", "订单", null, "is [secret]", "я".repeat(500)])
    );
    assert_eq!(rows[5]["columns"]["header:x-id"], "[secret]");
    assert_eq!(
        home.json("list id:5 --column header:Authorization --column query:token")[0]["columns"],
        json!({ "header:Authorization": "[secret]", "query:token": "[secret]" })
    );
    assert!(home.json("list")[0].get("columns").is_none());
    let lines = home.ok("list --column a.b");
    assert_has(&lines, "  a.b=\\u{1b}[2J订\n");
    assert_has(&lines, &format!("  a.b={}…\n", "я".repeat(128)));
}

#[test]
fn a_bad_or_unknown_path_gets_a_suggestion() {
    let home = Home::for_snapex();
    home.capture([event("evt_1")]);
    assert_has(&home.refused("list --column data..id"), "data..id\n      ^^^^\nTry: data.id");
    assert_has(&home.refused("list --sort items[].id"), "Try: items[0].id");
    for (options, hint) in [
        ("--column amount_usd", "Try: --column data.amount_usd"),
        ("--sort data.amount_uds", "Try: --sort data.amount_usd"),
        ("--sort recieved_at", "Try: --sort received_at"),
        ("--column nowhere", "No recent capture has the field nowhere.\n"),
    ] {
        let ran = home.run(&format!("list {options}")).ends_with(0);
        assert_has(&ran.stderr, hint);
        assert_eq!(ran.text().lines().count(), 1);
    }
    assert_eq!(home.run("list --column data --sort data.rate").stderr, "");
}

#[test]
fn decimals_sort_as_numbers_and_missing_values_last() {
    let home = shop();
    let fees = ["\"b\"", "10", "null", "\"9.5\"", "-2", "1e1", "\"a\"", "9.50000000000000000001"];
    home.capture(fees.iter().zip(1..).map(|(fee, at)| {
        paid("A", &format!(r#"{},"currency":"usd","fee":{fee}"#, 1_200 - at * 100))
    }));
    home.capture([post("/", &[], "")]);
    assert_eq!(ids(&home, "--sort data.fee"), [5, 4, 8, 2, 6, 7, 1, 3, 9]);
    assert_eq!(ids(&home, "--sort data.fee --reverse"), [1, 7, 2, 6, 8, 4, 5, 3, 9]);
    assert_eq!(ids(&home, "--sort amount --limit 2"), [8, 7]);
    assert_eq!(ids(&home, "-id:2 --sort amount --reverse --limit 2"), [1, 3]);
    assert_eq!(ids(&home, "--reverse --limit 2"), [9, 8]);
    assert_eq!(ids(&home, "--sort path --limit 2"), [9, 1]);
    for name in home.json("list")[0].as_object().unwrap().keys() {
        let ran = home.run(&format!("list --sort {name}")).ends_with(0);
        assert_eq!((ran.text().lines().count(), ran.stderr.as_str()), (9, ""), "{name}");
    }
}

#[test]
fn an_order_is_grouped_within_its_endpoint() {
    let home = shop();
    home.ok("endpoint add second --path /second --provider shop");
    let elsewhere = paid("A", "1").with_start("POST /second");
    let [a, b, none] = [paid("A", "1"), paid("B", "1"), paid("", "1")];
    home.capture([a.clone(), b.clone(), none.clone(), elsewhere, b, none, a]);
    assert_eq!(ids(&home, "--group"), [3, 4, 2, 5, 6, 1, 7]);
    assert_eq!(ids(&home, "--group --reverse --limit 3"), [7, 1, 6]);
}

#[test]
fn merging_and_removing_agree_with_starting_afresh() {
    let home = shop();
    let order =
        |at: u32| if at.is_multiple_of(7) { String::new() } else { (at * at % 23).to_string() };
    home.capture((0..120).map(|at| paid(&order(at), "1")));
    let options = OpenOptions { data_dir: Some(home.data()), ..OpenOptions::default() };
    let history = options.history().unwrap();
    let all = history.matching(&Filter::default(), None).unwrap();
    let (key, go_on) = ("data.ref".parse().unwrap(), |_, _| ControlFlow::Continue(()));
    let sort = |ids: &[CaptureId]| history.sort(ids, &key, true, go_on).unwrap().unwrap();
    let group = |ids: &[CaptureId]| history.group(ids, go_on).unwrap().unwrap();
    let rows = |groups: &Groups| (0..=groups.len()).map(|at| groups.get(at)).collect_vec();

    let (mut sorted, mut groups, mut listed) = (Sorted::default(), Groups::default(), Vec::new());
    for (added, removed) in
        [(0..50, 0..0), (50..51, 0..0), (51..90, 70..90), (60..120, 5..30), (10..20, 119..120)]
    {
        let (added, removed) = (&all[added], &all[removed]);
        sorted.merge(&sort(added));
        groups.merge(&group(added));
        sorted.remove(removed);
        groups.remove(removed);
        listed.extend(added);
        listed.retain(|id| !removed.contains(id));
        assert_eq!(sorted.ids().collect_vec(), sort(&listed).ids().collect_vec());
        assert_eq!(rows(&groups), rows(&group(&listed)));
    }
    let groups = group(&all);
    let size = (0..120).filter(|at| order(*at) == order(118)).count();
    let places = [0, 1, size].map(|at| groups.get(at).map(|row| (row.index, row.size)).unwrap());
    assert_eq!(places, [(0, 1), (0, size), (size - 1, size)]);
    assert!(history.sort(&all, &key, false, |_, _| ControlFlow::Break(())).unwrap().is_none());
}

#[test]
fn a_long_sort_reports_progress_and_lets_captures_arrive() {
    let home = Home::default();
    let requests = (0..9_000).map(|at| post("/", &[], format!(r#"{{"n":{}}}"#, -at)).to_bytes());
    home.file("many.http", requests.concat());
    home.ok("import many.http");
    let options = OpenOptions { data_dir: Some(home.data()), ..OpenOptions::default() };
    let (history, receiver) = (options.history().unwrap(), home.listen("--quiet"));
    let all = history.matching(&Filter::default(), None).unwrap();
    let mut reports = Vec::new();
    let sorted = history.sort(&all, &"n".parse().unwrap(), false, |done, total| {
        assert_eq!(receiver.send(&post("/", &[], "")).status(), 200);
        reports.push((done, total));
        ControlFlow::Continue(())
    });
    assert!(sorted.unwrap().unwrap().ids().rev().eq(all));
    assert!(reports.len() > 2 && reports.is_sorted() && reports.ends_with(&[(9_000, 9_000)]));
}

#[test]
fn fields_are_set_added_and_removed_in_the_order_given() {
    let (home, app) = (Home::for_snapex(), App::verifying(SECRET));
    home.capture([event("evt_1")]);
    home.file("event.http", event("evt_1").to_bytes());
    let edits = "--unset data --add data:={} --add data.a=订 --add data.b:=1.10 --set data.a=я";
    let wanted = r#""data":{"a":"я","b":1.10}"#;
    let compact = |text: String| text.split_whitespace().collect::<String>();
    assert_has(&compact(home.ok(&format!("sign event.http {edits}"))), wanted);
    for command in
        ["replay 1 --to", "send --provider snapex --secret-env SECRET --sample invoice.paid"]
    {
        home.ok(&format!("{command} {} {edits}", app.url));
        assert_has(&compact(app.received().last().unwrap().text()), wanted);
        let wrong_way = format!("{command} {} --set data.a=1 --add data.a=2", app.url);
        assert_has(&home.refused(&wrong_way), "data.a");
    }
    assert_eq!(app.received().len(), 2);
}
