//! A target with a path and a secret for each endpoint.

use serde_json::json;

use crate::support::snapex::{accepts, body, live_body, now, signed};
use crate::support::*;

const THIRD_SECRET: &str = "whsec_third4Lp9Zx2Vb6Nq8Ty1Ws3Ed";

fn event(path: &str, id: &str) -> Message {
    signed(path, id, &body(id), SECRET, now())
}

/// `shop` has a path and a secret at staging, `cards` a path alone, and `default` neither.
fn staged(url: &str) -> Home {
    let home = Home::for_snapex();
    home.file("third", THIRD_SECRET);
    home.ok("endpoint add shop --provider snapex --secret-env SECRET");
    home.ok("endpoint add cards --provider snapex --secret-env SECRET");
    home.ok(&format!(
        "target add staging {url} --secret-file third --header-env Authorization=TOKEN"
    ));
    home.ok("target set staging --endpoint SHOP --path /hooks/shop --secret-env OTHER_SECRET");
    home.ok("target set staging --endpoint cards --path /?route=cards");
    home
}

/// Each request's path and the secret that signed it.
fn arrivals(app: &App) -> Vec<(String, &'static str)> {
    let signer = |sent: &Message| {
        [SECRET, OTHER_SECRET, THIRD_SECRET].into_iter().find(|key| accepts(key, sent)).unwrap()
    };
    app.received().iter().map(|sent| (sent.target(), signer(sent))).collect()
}

fn edit_settings(home: &Home, old: &str, new: &str) {
    let path = home.data().join("settings.toml");
    let text = std::fs::read_to_string(&path).unwrap();
    assert_has(&text, old);
    std::fs::write(path, text.replace(old, new)).unwrap();
}

#[test]
fn one_target_takes_a_mixed_selection() {
    let app = App::new(|_| Answer::Text(200, OTHER_SECRET.into()));
    let home = staged(&format!("{}/api/?v=2", app.url));
    home.capture([event("/shop", "evt_1"), event("/cards", "evt_2"), event("/in", "evt_3")]);
    assert!(!home.ok("replay 1 2 3 --to staging --json").contains(OTHER_SECRET));
    let expected = [
        ("/api/hooks/shop?v=2".into(), OTHER_SECRET),
        ("/api/?v=2&route=cards".into(), THIRD_SECRET),
        ("/api/?v=2".into(), THIRD_SECRET),
    ];
    assert_eq!(arrivals(&app), expected);
    assert!(app.received().iter().all(|sent| sent.header("authorization").unwrap() == TOKEN));

    home.file("a.toml", "provider = 'snapex'\n[[step]]\ntype = 'invoice.paid'\n");
    home.ok("replay 1");
    home.ok("endpoint set default --clear provider");
    home.ok("test a.toml --to staging");
    home.ok("test a.toml --to staging --endpoint shop");
    home.ok("audit staging --capture 1 --check accepts-valid");
    assert!(arrivals(&app)[3..].iter().all(|arrival| *arrival == expected[0]));
    assert_has(
        &home.ok("export --ids 1 --format curl --resign --to staging"),
        "/api/hooks/shop?v=2",
    );
    let listed = &home.json("target list")[0]["endpoints"];
    assert_eq!((&listed[1]["path"], &listed[1]["secrets"]), (&json!("/hooks/shop"), &json!(1)));
}

#[test]
fn a_forward_and_catch_up_take_the_route_and_another_path_settles_nothing() {
    let app = App::new(|sent| Answer::Status(if sent.target() == "/down" { 500 } else { 200 }));
    let home = staged(&app.url);
    home.ok("target set staging --clear secret");
    home.ok("target set staging --endpoint shop --path /down");
    home.ok("endpoint set shop --forward staging --resign");
    home.refused("endpoint set cards --forward staging --resign");
    let live = signed("/shop", "evt_1", &live_body("evt_1"), SECRET, now());
    assert_eq!(home.listen("").send(&live).status(), 500);
    home.ok(&format!("replay 1 --yes --to 'staging → {}/other'", app.url));
    assert_eq!(home.column("", "delivery"), json!(["failed"]));
    home.ok("target set staging --endpoint shop --path /up");
    home.ok("catch-up");
    assert_eq!(home.column("", "delivery"), json!(["delivered"]));
    assert_eq!(arrivals(&app), ["/down", "/other", "/up"].map(|path| (path.into(), OTHER_SECRET)));
}

#[test]
fn a_path_stays_below_the_url() {
    let home = staged(&closed_url());
    for path in
        ["hooks", "@a.test/", "//a.test/", "/a/../b", "/%2E%2e/b", "/..;/b", "/a\\b", "/a#b"]
    {
        let refusal = home.refused(&format!("target set staging --endpoint shop --path '{path}'"));
        assert_has(&refusal, "cannot be a path");
    }
    assert_has(&home.refused("target set staging --path /a"), "--endpoint");
    assert_has(&home.refused("target set staging --endpoint nobody --path /a"), "no endpoint");
    edit_settings(&home, "/hooks/shop", "/../x");
    assert_has(
        &home.refused("send --sample invoice.paid --endpoint shop staging"),
        "cannot be a path",
    );
}

#[test]
fn a_route_follows_renames_and_never_passes_to_a_newcomer() {
    let app = App::accepting();
    let home = staged(&app.url);
    home.capture([event("/shop", "evt_1")]);
    home.ok("endpoint set shop --rename Магазин");
    home.ok("target set staging --rename stage");
    home.ok("replay 1 --to stage");
    edit_settings(&home, "name = \"Магазин\"", "name = \"store\"");
    home.ok("replay 1 --to stage");
    home.ok("endpoint add Магазин --path /new --provider snapex --secret-env SECRET");
    home.capture([event("/new", "evt_2")]);
    home.ok("replay 1 2 --to stage");
    let routed = || ("/hooks/shop".to_owned(), OTHER_SECRET);
    assert_eq!(arrivals(&app), [routed(), routed(), routed(), ("/new".into(), THIRD_SECRET)]);
    home.ok("endpoint remove store");
    home.assert_no_file_holds(OTHER_SECRET);
}

#[test]
fn clearing_or_removing_leaves_no_secret_behind() {
    for removal in ["target remove staging", "target set staging --endpoint shop --clear endpoint"]
    {
        let home = staged(&closed_url());
        home.ok(removal);
        home.assert_no_file_holds(OTHER_SECRET);
        assert!(!home.ok("target list").contains("/hooks/shop"));
    }
    let home = staged(&closed_url());
    edit_settings(
        &home,
        "name = \"shop\"\npath = \"/shop\"",
        "name = \"other\"\npath = \"/other\"",
    );
    assert_has(&home.run("target list").stderr, "which is no endpoint");
    home.ok("endpoint add shop");
    assert!(!home.ok("target list").contains("/hooks/shop"));
    home.assert_no_file_holds(OTHER_SECRET);
}
