//! Start-up, detection and one verification; and each other feature through the command line, at a usual size and ten times it.

use std::hint::black_box;

use hookloupe::model::{Keys, Request, Secret, SignatureVerdict};
use hookloupe::provider::Catalogue;
use hookloupe::signing;
use serde_json::json;

use crate::client::Client;
use crate::load::{Load, Scheme};
use crate::support::{App, Connection, Home, OTHER_SECRET, SECRET, snapex};
use crate::{median, report, shown, timed};

pub fn verify() {
    const ROUNDS: u32 = 100_000;
    let (catalogue, keys) = (Catalogue::load([]), Keys::from(Secret::new(SECRET)));
    let context =
        signing::Context { keys: &keys, url: None, arrived: Some(jiff::Timestamp::now()) };
    for (name, scheme) in [("SnapEX", Scheme::SnapEx), ("GitHub", Scheme::GitHub)] {
        let sent = Load { scheme, ..Load::default() }.requests()();
        let request = Request::from_bytes(sent.head, sent.body);
        let judge = || {
            signing::judge(catalogue.detect(black_box(&request)).unwrap(), &request, &context)
                .signature
        };
        let took =
            median(|| (0..ROUNDS).for_each(|_| assert_eq!(judge(), SignatureVerdict::Valid)));
        report(format_args!("detecting and verifying 1 KiB, {name}"), shown(took / ROUNDS));
    }
}

pub fn catalogue() {
    const ROUNDS: u32 = 20_000;
    let sent = Load::default().requests()();
    let known = Request::from_bytes(sent.head, sent.body.clone());
    let unknown = Request::new("POST", "/", [("X-Acme", "1")], sent.body).unwrap();
    let catalogue = Catalogue::load([]);
    report("built-in providers", catalogue.listings().len());
    let first = median(|| Catalogue::load([]).detect(&known).is_some());
    report("loading the catalogue and detecting a first request", shown(first));
    report("parsing every provider file", shown(median(|| Catalogue::load([]).all().len())));
    for (what, request) in [("a known header", &known), ("an unknown sender", &unknown)] {
        let took = median(|| (0..ROUNDS).for_each(|_| _ = black_box(catalogue.detect(request))));
        report(format_args!("detecting 1 KiB, {what}"), shown(took / ROUNDS));
    }
    let home = Home::default();
    home.file("in.http", snapex::event("evt_1").to_bytes());
    let whole = median(|| home.ok("verify in.http --secret-env SECRET"));
    report("`verify` of one request, from start to exit", shown(whole));
}

/// JSON bodies: the lines of the file that `HOOKLOUPE_BENCH_BODIES` names, else made-up ones.
fn bodies() -> Vec<String> {
    match std::env::var_os("HOOKLOUPE_BENCH_BODIES") {
        Some(file) => std::fs::read_to_string(file).unwrap().lines().map(String::from).collect(),
        None => std::iter::repeat_with(Load { body_bytes: 10 << 10, ..Load::default() }.requests())
            .take(100)
            .map(|sent| sent.text())
            .collect(),
    }
}

pub fn at_two_sizes() {
    let mut bodies = bodies();
    let [usual, tenfold] = [1, 10].map(|scale| times(&bodies, scale));
    bodies.sort_by_key(String::len);
    report("median body", format_args!("{} bytes", bodies[bodies.len() / 2].len()));
    for ((what, usual), (_, tenfold)) in usual.into_iter().zip(tenfold) {
        report(what, format_args!("{usual}; ten times the size: {tenfold}"));
    }
}

fn times(bodies: &[String], scale: usize) -> Vec<(&'static str, String)> {
    let (home, app) = (Home::for_snapex(), App::verifying(SECRET));
    let event = |id: &str, data: &str, secret| {
        let body = format!(r#"{{"id":"{id}","type":"invoice.paid","data":[{data}]}}"#);
        snapex::signed("/", id, &body, secret, snapex::now())
    };
    let near_10_kib = bodies.iter().min_by_key(|body| body.len().abs_diff(10 << 10)).unwrap();
    let large = vec![near_10_kib.as_str(); scale].join(",");
    home.file("wrong.http", event("evt_0", &large, OTHER_SECRET).to_bytes());
    home.file("body.json", event("evt_0", &large, SECRET).body);

    let receiver = home.listen("--quiet");
    let mut connection = Connection::open(receiver.port);
    let data =
        [large.clone(), large.replace('1', "2")].into_iter().chain(bodies.iter().cloned().cycle());
    for (number, data) in data.take(1_000 * scale).enumerate() {
        connection.exchange(&event(&format!("evt_{number}"), &data, SECRET).to_bytes());
    }
    drop(receiver);

    let once = |line: &str| shown(timed(|| home.ok(line)).0);
    let usually = |line: &str| shown(median(|| assert_ne!(home.run(line).code, Some(2), "{line}")));
    let har = home.ok("export --format har");
    home.file("all.har", &har);
    let fields = (0..250 * scale).map(|at| format!("<f{at}><![CDATA[значение 值 {at}]]></f{at}>"));
    home.file("body.xml", format!("<xml><sign></sign>{}</xml>", String::from_iter(fields)));
    let verifying = |provider: &str, body: &str| {
        let keys = format!("--provider {provider} --secret-env SECRET");
        home.file(
            "signed.http",
            home.ok(&format!("send {} --body {body} --preview {keys}", app.url)),
        );
        shown(median(|| home.ok(&format!("verify signed.http {keys}"))))
    };
    let steps = Vec::from_iter((3..3 + 20 * scale).map(|id| id.to_string())).join(" ");
    let mut agent = Client::start(&home, "");
    let mut calling =
        |tool, input: serde_json::Value| shown(median(|| agent.ok(tool, input.clone())));
    vec![
        ("verify XML, 10 KiB", verifying("wechat-pay-v2", "body.xml")),
        ("verify a JWT, 10 KiB", verifying("netlify", "body.json")),
        ("list --sort by a field, 1,000 captures", usually("list --sort data.0.id")),
        ("list with a field column", usually("list --column type")),
        ("list --group", usually("list --group")),
        ("save 20 captures", once(&format!("save {steps} --output saved.toml"))),
        ("test of those", shown(median(|| home.ok(&format!("test saved.toml --to {}", app.url))))),
        ("MCP list_captures", calling("list_captures", json!({ "limit": 100 }))),
        ("MCP list_captures, a text", calling("list_captures", json!({ "filter": "nowhere" }))),
        ("MCP show_capture, 10 KiB", calling("show_capture", json!({ "id": 1 }))),
        ("MCP replay_capture", calling("replay_capture", json!({ "id": 1, "to": app.url }))),
        ("diagnosis that finds nothing, 10 KiB", usually("verify wrong.http")),
        ("compare, 10 KiB", usually("compare 1 2")),
        (
            "audit, 10 KiB",
            usually(&format!("audit {} --body body.json --provider snapex", app.url)),
        ),
        ("list --json, 1,000 captures", usually("list --json")),
        ("export as HAR", usually("export --format har")),
        (
            "replay, one at a time",
            once(&format!("replay --filter is:valid --yes --to {}", app.url)),
        ),
        (
            "replay, 32 at a time",
            once(&format!("replay --filter is:valid --yes --concurrency 32 --to {}", app.url)),
        ),
        ("delete by filter", once("delete --filter is:valid --yes")),
        (
            "import of that HAR",
            format!("{} for {} MB", once("import all.har"), har.len() / 1_000_000),
        ),
    ]
}
