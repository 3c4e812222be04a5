//! Comparisons, alternatives, exact terms, hints and completion.

use hookloupe::body::{FieldPath, Step};
use hookloupe::engine::OpenOptions;
use hookloupe::model::filter::{Is, narrowed};
use hookloupe::model::{CaptureId, Field, Filter};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::columns::{paid, shop};
use crate::support::snapex::{event, forged, live};
use crate::support::*;

fn options(home: &Home) -> OpenOptions {
    OpenOptions { data_dir: Some(home.data()), ..OpenOptions::default() }
}

fn parse(text: &str) -> Filter {
    Filter::parse(text, jiff::Timestamp::now()).unwrap_or_else(|cause| panic!("{text}: {cause}"))
}

fn filled() -> Home {
    let home = shop();
    home.capture([
        paid("ORD-7", r#"4990,"currency":"usd","fee":"19.99","status":"paid""#),
        paid("ORD-8", r#"4990,"currency":"jpy","fee":19.990000000000000001"#),
        paid("ORD-7", r#"10000,"currency":"usd","fee":"2e1""#).with_header("X-Try", "10"),
        paid("Заказ 9", r#"100,"currency":"eur","fee":"none""#).with_header("X-Try", "9"),
        post("/other?tag=a&tag=b+c", &[], "amount=500&fee=3&note=f(x)"),
    ]);
    home
}

#[test]
fn comparisons_and_alternatives_select_their_captures() {
    let home = filled();
    for (filter, ids) in [
        ("order:ORD-7", json!([1, 3])),
        ("order:\"Заказ 9\"", json!([4])),
        ("-order:ORD-7", json!([2, 4, 5])),
        ("currency:Usd", json!([1, 3])),
        ("amount>100", json!([2])),
        ("amount>=100", json!([2, 3])),
        ("amount<49.9", json!([4])),
        ("amount<=49.9", json!([1, 4])),
        ("amount:49.9", json!([1])),
        ("amount:>=1e2", json!([2, 3])),
        ("-amount>100", json!([1, 3, 4, 5])),
        ("amount=500", json!([5])),
        ("[\"amount\"]>100", json!([5])),
        ("data.fee>19.99", json!([2, 3])),
        ("data.fee<=\"19.99\"", json!([1])),
        ("fee<5", json!([5])),
        ("header:x-try>9", json!([3])),
        ("header:X-Try", json!([3, 4])),
        ("query:tag=\"b c\"", json!([5])),
        ("order:ORD-8 OR currency:EUR", json!([2, 4])),
        ("order:ORD-7 amount>50 OR id:5", json!([3, 5])),
        ("order:ORD-7 (amount>50 OR id:5)", json!([3])),
        ("-(order:ORD-7 OR currency:EUR)", json!([2, 5])),
        ("-(order:ORD-7 data.status=paid) path:/shop", json!([2, 3, 4])),
        ("(f(x))OR(id:1)", json!([1, 5])),
        ("\"OR\" currency:jpy", json!([2])),
    ] {
        assert_eq!(home.column(filter, "id"), ids, "{filter}");
    }
}

/// A filter's text, and which of the six captures it should match, as bits.
fn expression() -> impl Strategy<Value = (String, u8)> {
    let leaves = [
        ("is:valid", 0b010111),
        ("is:live", 0b101010),
        ("is:pinned", 0b001001),
        ("is:undelivered", 0b000010),
        ("id:evt_1", 0b000101),
        ("data.environment=test", 0b010101),
        ("inv-evt_4", 0b001000),
        ("object:none", 0),
    ];
    let leaf =
        prop::sample::select(leaves.to_vec()).prop_map(|(text, bits)| (text.to_owned(), bits));
    leaf.prop_recursive(4, 16, 2, |inner| {
        (0..3, inner.clone(), inner).prop_map(|(how, (one, bits), (other, others))| match how {
            0 => (format!("-({one})"), !bits & 0b111111),
            1 => (format!("{one} OR {other}"), bits | others),
            _ => (narrowed(&one, &format!("({other})")), bits & others),
        })
    })
}

#[test]
fn any_mix_of_or_and_not_is_listed_and_counted_rightly() {
    let home = Home::for_snapex();
    let ids = ["evt_1", "evt_2", "evt_1", "evt_4", "evt_5", "evt_6"];
    home.capture(
        [event, live, event, forged, event, forged].iter().zip(ids).map(|(make, id)| make(id)),
    );
    home.ok("pin 1 4");
    let history = options(&home).history().unwrap();
    let mut runner = TestRunner::deterministic();
    for _ in 0..400 {
        let (text, bits) = expression().new_tree(&mut runner).unwrap().current();
        let wanted = Vec::from_iter((1..=6).filter(|id| bits >> (id - 1) & 1 == 1).map(CaptureId));
        assert_eq!(history.matching(&parse(&text), None).unwrap(), wanted, "{text}");
        assert_eq!(history.count(&parse(&text)).unwrap(), wanted.len() as u64, "{text}");
    }
}

#[test]
fn deleting_exporting_and_catching_up_take_only_what_alternatives_name() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    home.capture([live("evt_1"), live("evt_2"), live("evt_3"), event("evt_4")]);
    home.ok(&format!("catch-up --filter 'id:evt_1 OR id:evt_4' --to {}", app.url));
    assert_eq!(
        Vec::from_iter(app.received().iter().map(|got| got.json()["id"].clone())),
        ["evt_1"]
    );

    let exported = home.ok("export '-(is:undelivered OR id:1)' --format jsonl");
    assert!(exported.contains("evt_4") && exported.lines().count() == 1, "{exported}");

    for unsound in ["is:valid OR", "()", "(id:1", "-()"] {
        home.refused(&format!("delete --yes --filter '{unsound}'"));
    }
    assert!(parse("id:1 OR (is:live is:doubtful)").asks_for(Is::Doubtful));
    assert!(!parse("id:1 OR -(is:live is:doubtful)").asks_for(Is::Doubtful));
    home.ok("delete --yes --filter 'id:1 OR is:valid' --endpoint elsewhere");
    home.ok("delete --yes --filter '-(is:live OR id:2) OR is:delivered'");
    assert_eq!(home.column("", "id"), json!([2, 3]));
}

#[test]
fn a_fields_term_matches_exactly_its_value() {
    let pieces = [
        "a", "b", " ", "\"", "\\", "*", "?", "(", ")", "[", "]", "=", "<", ">", "-", ".", ":", "/",
        "\n", "OR", "is", "header", "amount", "1", "я订", "&", "%",
    ];
    let text = prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..4);
    let text = text.prop_map(|pieces| pieces.concat());
    let mut runner = TestRunner::deterministic();
    let mut draw = || text.new_tree(&mut runner).unwrap().current();
    // Few names and many values, so that a term has near misses to tell apart.
    let names = Vec::from_iter((0..40).map(|_| draw()).chain(["amount".into(), "is".into()]));
    let cases = Vec::from_iter(names.iter().cycle().take(210).map(|name| (name, draw())));

    let home = Home::default();
    home.capture(cases.iter().map(|(name, value)| {
        let query =
            form_urlencoded::Serializer::new(String::new()).append_pair(name, value).finish();
        let body = json!({ *name: value, "in": [{ *name: value }] });
        post(&format!("/?{query}"), &[("X-Value", &value.replace('\n', ""))], body.to_string())
    }));
    let history = options(&home).history().unwrap();
    let in_header = |value: &str| value.replace('\n', "").trim().to_owned();
    for (name, value) in &cases {
        let key = Step::Key((*name).clone());
        let inner = vec![Step::Key("in".into()), Step::Index(0), key.clone()];
        let same = Vec::from_iter(cases.iter().map(|other| other.0 == *name && other.1 == *value));
        let same_header =
            Vec::from_iter(cases.iter().map(|other| in_header(&other.1) == in_header(value)));
        for (field, value, same) in [
            (Field::Body(FieldPath(vec![key])), value, &same),
            (Field::Body(FieldPath(inner)), value, &same),
            (Field::Query((*name).clone()), value, &same),
            (Field::Header("x-value".into()), &in_header(value), &same_header),
        ] {
            assert_eq!(field.to_string().parse::<Field>().unwrap(), field);
            let term = field.term(value);
            for (text, shown) in [(format!("({term})"), true), (format!("-{term}"), false)] {
                let wanted = (1..).zip(same).filter(|(_, same)| **same == shown);
                let wanted = Vec::from_iter(wanted.map(|(id, _)| CaptureId(id)));
                assert_eq!(history.matching(&parse(&text), None).unwrap(), wanted, "{text}");
            }
        }
    }
}

#[test]
fn a_filter_that_matches_nothing_gets_a_hint_that_does() {
    let home = filled();
    for (typed, meant) in [
        ("status:paid", "data.status=paid"),
        ("total:10000", "data.total=10000"),
        ("total:>5000", "data.total>5000"),
        ("path:/shop total=10000", "path:/shop data.total=10000"),
        ("(data.totla>5000)", "(data.total>5000)"),
        ("dat.total=100", "data.total=100"),
        ("id:1 or id:2", "id:1 OR id:2"),
        ("id:1 AND -id:2", "id:1 -id:2"),
        ("amount > 100", "amount>100"),
        ("data.status!=paid", "-data.status=paid"),
        ("data.status=PAID", "data.status=paid"),
        ("data.fee=19.990", "data.fee=19.99"),
        ("order=ORD-8", "order:ORD-8"),
        ("order:ord-8", "order:ORD-8"),
        ("event_type:paid", "type:paid"),
        ("X-Try:9", "header:x-try=9"),
        ("header:X-Tyr=9", "header:x-try=9"),
        ("ordre:ORD-8", "order:ORD-8"),
    ] {
        let ran = home.run(&format!("list '{typed}'"));
        assert_eq!(ran.text(), "", "{typed}");
        assert_has(&ran.stderr, &format!("Try: {meant}\n"));
        assert_ne!(home.column(meant, "id"), json!([]), "{meant}");
    }
    assert_has(
        &home.run("list 订单 nope=1 --count").ends_with(0).stderr,
        "订单 nope=1\n       ^^^^^^",
    );
    for sound in ["data.status=refunded", "order:ORD-1", "http://a/b?c=d", "is:pinned", "id:1"] {
        assert_eq!(home.run(&format!("list '{sound}'")).ends_with(0).stderr, "", "{sound}");
    }
}

#[test]
fn completion_offers_recent_fields_and_values_and_no_secret() {
    let home = filled();
    home.ok("endpoint add other --path /other --secret-env SECRET");
    let body = json!({ "echo": SECRET, "password": "hunter2hunter2", SECRET: 1, "a b": "c*" });
    let target = format!("/other/{SECRET}?token=query-credential&code=one-time");
    home.capture([post(
        &target,
        &[("Authorization", TOKEN), ("X-Echo", SECRET)],
        body.to_string(),
    )]);
    let options = options(&home);
    let vocabulary = options.history().unwrap().vocabulary(&options.config().unwrap()).unwrap();
    let completed = |text: &str| {
        let (cursor, text) = (text.find('|').unwrap(), text.replace('|', ""));
        let offers = vocabulary.complete(&text, cursor).into_iter();
        Value::from_iter(offers.map(|offer| {
            [&text[..offer.span.start], &offer.text, &text[offer.span.end..]].concat()
        }))
    };
    for (typed, offers) in [
        ("is:undel|", json!(["is:undelivered "])),
        ("-(order:зак|)", json!(["-(order:\"Заказ 9\")"])),
        ("order:ORD|", json!(["order:ORD-7 ", "order:ORD-8 "])),
        ("orde|", json!(["order:"])),
        ("订 tot|x id:1", json!(["订 data.total= id:1"])),
        (
            "data.currency=|",
            json!(["data.currency=eur ", "data.currency=usd ", "data.currency=jpy "]),
        ),
        ("header:X-Try=1|", json!(["header:X-Try=10 "])),
        ("endpoint:oth|", json!(["endpoint:other "])),
        ("[\"a b\"]=|", json!(["[\"a b\"]==c* "])),
        ("header:auth|", json!(["header:authorization="])),
        ("header:authorization=|", json!([])),
        ("\"a phrase|", json!([])),
    ] {
        assert_eq!(completed(typed), offers, "{typed}");
    }
    let known = format!("{vocabulary:?}");
    for secret in [SECRET, TOKEN, "hunter2", "query-credential", "one-time"] {
        assert!(!known.contains(secret), "{secret}");
    }
}
