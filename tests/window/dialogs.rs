//! What every dialog does: popups, keys, focus, unsaved input, and the endpoint's suggestions.

use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::Harness;
use egui_kittest::kittest::NodeT;
use hookloupe::model::Endpoint;
use hookloupe::ui::theme::font;
use hookloupe::ui::widgets::{self, Button, Modal};

use crate::bench::{Bench, Inspect, Window, keys};
use crate::harness::{Drive, panel};
use crate::support::{Home, SECRET, closed_url, snapex};

const ADD: &str = "Add an endpoint";
const DISCARD: &str = "Discard your changes?";
const SEARCH: &str = "Search by name or header";

/// A click that begins and ends within one frame, as a touchpad's does.
fn tap<S>(window: &mut Harness<S>, name: &str) {
    let pos = window.find(name).rect().center();
    window.hover_at(pos);
    window.step();
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    let events =
        [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
    window.input_mut().events.extend(events);
    window.run_steps(4);
}

fn adding(bench: &Bench) -> Window {
    let mut window = bench.window();
    window.command("Add endpoint");
    window.wait_for(ADD);
    window
}

fn key<S>(window: &mut Harness<S>, key: Key) {
    window.press(Modifiers::NONE, key);
}

fn write<S>(window: &mut Harness<S>, text: &str) {
    window.event(Event::Text(text.to_owned()));
    window.run_steps(3);
}

fn has_focus<S>(window: &mut Harness<S>, name: &str) -> bool {
    window.find(name).accesskit_node().is_focused()
}

#[test]
fn a_popup_is_over_its_dialog_at_every_opening() {
    let bench = Bench::for_snapex();
    bench.capture([snapex::event("evt_1")]);
    let mut window = bench.window();
    window.select(1);
    for (command, list, item) in [
        ("Resend with options", "Order", "Reversed"),
        ("Add endpoint", "Provider", "Adyen"),
        ("Settings", "Language", "English"),
        ("Describe your own provider", "Algorithm", "HMAC-SHA1"),
    ] {
        for opening in 1..=2 {
            window.command(command);
            tap(&mut window, list);
            let dialog = window.ctx.memory(|memory| memory.top_modal_layer());
            let at = window.find(item).rect().center();
            assert_ne!(window.ctx.layer_id_at(at), dialog, "{command}, opening {opening}");
            key(&mut window, Key::Escape);
            assert!(window.sees("Cancel"), "Esc closes only the list");
            key(&mut window, Key::Escape);
            assert!(!window.sees("Cancel"));
        }
    }
}

#[test]
fn an_endpoint_is_added_with_the_keyboard_alone() {
    let bench = Bench::default();
    let mut dialog = adding(&bench);
    assert!(has_focus(&mut dialog, "Path"));
    write(&mut dialog, "shop");
    key(&mut dialog, Key::Tab);
    key(&mut dialog, Key::Enter);
    assert!(has_focus(&mut dialog, SEARCH));
    write(&mut dialog, "stripe");
    key(&mut dialog, Key::Enter);
    dialog.settle();
    assert!(bench.engine.config().endpoint("shop").is_none(), "Enter only chose the provider");
    assert!(has_focus(&mut dialog, "Provider"));
    dialog.press(Modifiers::COMMAND, Key::Enter);
    dialog.wait_gone(ADD);
    assert_eq!(bench.engine.config().endpoint("shop").unwrap().provider.as_deref(), Some("stripe"));
}

#[test]
fn enter_in_a_field_saves_and_after_a_refusal_the_field_keeps_the_keyboard() {
    let bench = Bench::default();
    let mut dialog = adding(&bench);
    dialog.find("Path");
    key(&mut dialog, Key::Enter);
    dialog.wait_for("Give the endpoint a path");
    write(&mut dialog, "shop");
    key(&mut dialog, Key::Enter);
    dialog.wait_gone(ADD);
    assert!(bench.engine.config().endpoint("shop").is_some());
}

#[test]
fn tab_stays_inside_a_dialog() {
    let bench = Bench::for_snapex();
    let mut window = bench.window();
    window.command("Add endpoint");
    window.find("Path");
    let mut returns = 0;
    for _ in 0..30 {
        key(&mut window, Key::Tab);
        let (focused, top) = window.ctx.memory(|own| (own.focused(), own.top_modal_layer()));
        assert_eq!(window.ctx.read_response(focused.unwrap()).map(|own| own.layer_id), top);
        returns += u32::from(has_focus(&mut window, "Path"));
    }
    assert!(returns >= 2);
}

#[test]
fn what_destroys_takes_ctrl_enter_and_not_enter_or_a_double_press() {
    let bench = Bench::default();
    bench.capture([snapex::event("evt_1")]);
    let mut window = bench.window();
    window.command("Clear the history");
    window.find("Delete everything");
    assert!(has_focus(&mut window, "Cancel"));
    key(&mut window, Key::Enter);
    assert!(!window.sees("Delete everything"));

    window.command("Clear the history");
    window.press(Modifiers::COMMAND, Key::Enter);
    window.settle();
    assert_eq!(window.rows(), [1]);
    window.run_steps(30);
    window.press(Modifiers::COMMAND, Key::Enter);
    window.wait_until("an empty list", |window| window.rows().is_empty());
}

#[test]
fn enter_starts_no_tunnel() {
    let bench = Bench::default();
    let mut window = bench.window();
    window.click("Get public URL…");
    window.click("My own command");
    window.fill("Command", "no-such-program {port}");
    window.find("Start tunnel");
    key(&mut window, Key::Enter);
    window.settle();
    assert!(!window.sees("no-such-program"), "a start would have failed, and named it");
    window.run_steps(30);
    window.press(Modifiers::COMMAND, Key::Enter);
    window.wait_for("no-such-program");
}

#[test]
fn escape_and_the_cross_ask_before_input_is_lost() {
    let bench = Bench::for_snapex();
    let mut window = bench.window();
    window.command("Add endpoint");
    window.fill("Path", "shop");
    for answer in [Key::Escape, Key::Enter] {
        key(&mut window, Key::Escape);
        window.find("Keep editing");
        key(&mut window, answer);
        window.settle();
        assert!(!window.sees(DISCARD) && window.sees("/shop and the paths below"));
    }
    tap(&mut window, "Close the dialog");
    window.click("Discard");
    assert!(!window.sees(ADD) && bench.engine.config().endpoint("shop").is_none());

    window.command("Add endpoint");
    window.click("Forwarding");
    key(&mut window, Key::Escape);
    assert!(!window.sees(ADD), "nothing was entered this time");

    window.command("Add endpoint");
    window.click("Forwarding");
    window.click("Forward everything, not only webhooks");
    key(&mut window, Key::Escape);
    window.wait_for(DISCARD);
}

#[test]
fn a_dialog_that_remembers_its_form_closes_at_once() {
    let mut window = panel((true, String::new()), |ui, (open, text)| {
        let modal = Modal::new("Form").loses_nothing(true);
        let body =
            |ui: &mut egui::Ui, text: &mut String| _ = widgets::Field::new("Text", text).show(ui);
        *open =
            *open && modal.show(ui, text, body, |ui, _| _ = Button::new("Run").primary().show(ui));
    });
    window.fill("Text", "kept");
    key(&mut window, Key::Escape);
    assert_eq!(*window.state(), (false, "kept".to_owned()));
}

#[test]
fn a_dialog_that_grows_moves_nothing_above() {
    let bench = Bench::default();
    let mut dialog = adding(&bench);
    let before = dialog.find("Path").rect();
    dialog.click("Save");
    dialog.wait_for("Give the endpoint a path");
    assert_eq!(dialog.find("Path").rect(), before);
}

#[test]
fn a_long_dropdown_is_searched_by_every_word_and_a_short_one_takes_arrows() {
    let mut window = panel((0, 0), |ui, (long, short)| {
        let kind = |n| if n % 2 == 0 { "invoice" } else { "Charge" };
        widgets::dropdown(ui, "Long", long, (0..200).map(|n| (n, format!("{}.n{n}", kind(n)))));
        widgets::dropdown(ui, "Short", short, (0..12).map(|n| (n, format!("choice {n}"))));
    });
    window.click("Long");
    window.fill("Search the choices", "nothing");
    key(&mut window, Key::Enter);
    assert!(window.sees("Nothing matches."));
    window.fill("Search the choices", "n19 charge");
    assert!(window.sees("Charge.n199") && !window.sees("invoice.n190"));
    key(&mut window, Key::ArrowDown);
    key(&mut window, Key::Enter);
    window.click("Short");
    assert!(!window.sees("Search the choices"));
    for pressed in [Key::ArrowDown, Key::ArrowDown, Key::ArrowDown, Key::ArrowUp, Key::Enter] {
        key(&mut window, pressed);
    }
    assert_eq!(*window.state(), (191, 2));
    assert!(!window.sees("choice 5"));
}

#[test]
fn a_path_suggests_the_one_provider_that_it_names() {
    let config = Bench::default().engine.config();
    for (path, id) in [
        ("/stripe", Some("stripe")),
        ("/hooks/snapex-test", Some("snapex")),
        ("/webhooks/GitHub/", Some("github")),
        ("/lemon_squeezy", Some("lemonsqueezy")),
        ("/wechatpay", Some("wechat-pay")),
        ("/online", None),
        ("/checkout", None),
        ("/stripe/paypal", None),
        ("/заказы", None),
        ("", None),
    ] {
        assert_eq!(config.provider_for_path(path).map(|found| found.id.as_str()), id, "{path}");
    }
}

#[test]
fn the_suggestion_is_offered_in_the_dialog_and_the_command_and_never_taken_unasked() {
    let bench = Bench::default();
    for (path, takes) in [("stripe", false), ("stripe-live", true)] {
        let mut dialog = adding(&bench);
        dialog.fill("Path", path);
        dialog.find("Use Stripe");
        if takes {
            dialog.click("Use Stripe");
            dialog.wait_until("the focus", |dialog| dialog.find("Secret").is_focused());
        }
        dialog.click("Save");
        dialog.wait_gone(ADD);
        let saved = bench.engine.config().endpoint(path).unwrap().provider.clone();
        assert_eq!(saved.as_deref(), takes.then_some("stripe"));
    }
    let home = Home::default();
    let said = home.command("endpoint add shop --path /hooks/stripe").output().unwrap().stderr;
    let said = String::from_utf8(said).unwrap();
    assert!(said.contains("hookloupe endpoint set shop --provider stripe"), "{said}");
    assert!(home.ok("endpoint list").contains("/hooks/stripe  detects the provider"));
}

/// As when the keychain is unlocked, or another process saves one.
#[test]
fn saving_a_dialog_keeps_a_secret_that_came_while_it_was_open() {
    let (bench, url) = (Bench::default(), closed_url());
    bench.add_target("Shop", &url, None);
    let mut target = bench.engine.config().targets[0].clone();
    target.keys = keys(SECRET);
    let mut window = bench.window();
    let mut save_after = |opener: &str, change: &dyn Fn()| {
        window.click(opener);
        window.find("Cancel");
        change();
        window.click("Save");
        window.wait_gone("Cancel");
    };
    save_after("Settings of Any path", &|| bench.change_default(|own| own.keys = keys(SECRET)));
    save_after("Shop", &|| bench.engine.save_target(Some("Shop"), target.clone()).unwrap());
    let config = bench.engine.config();
    assert!([&config.default_endpoint().keys, &config.targets[0].keys] == [&keys(SECRET); 2]);
}

#[test]
fn the_public_url_is_asked_for_only_where_it_is_signed_or_set() {
    let bench = Bench::default();
    let mut dialog = adding(&bench);
    dialog.fill("Path", "twilio");
    assert!(!dialog.sees("Public URL"));
    dialog.click("Use Twilio");
    dialog.find("Public URL");
    let (name, path) = ("shop".into(), "/shop".into());
    let public_url = Some("https://shop.example/".into());
    let endpoint = Endpoint { name, path, public_url, ..Endpoint::default() };
    bench.engine.save_endpoint(None, endpoint).unwrap();
    let mut dialog = bench.window();
    dialog.click("Settings of /shop");
    dialog.fill("Public URL", "");
    dialog.find("Public URL");
}

#[test]
fn emoji_have_glyphs_in_every_font() {
    let mut window = panel((), |_, ()| {});
    window.step();
    for font in [font::body(), font::strong(), font::mono()] {
        for emoji in ['🎉', '💳', '🧾', '✅'] {
            assert!(window.ctx.fonts_mut(|fonts| fonts.has_glyph(&font, emoji)), "{emoji}");
        }
    }
}
