//! The filter's help, the views, and what stands around the list.

use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;

use super::shop::{self, orders, paid, pick, restart, wait_for_rows};
use crate::bench::{ANY_PORT, Bench, Inspect, Window, keys};
use crate::harness::{Drive, builder};
use crate::support::{App, OTHER_SECRET, SECRET, closed_url, snapex};

fn wait_for_count(window: &mut Window, view: &str, count: &str) {
    window.wait_until(count, |window| window.find(view).value().as_deref() == Some(count));
}

fn save_view(window: &mut Window, filter: &str, name: &str) {
    window.fill("Filter", filter);
    window.command("Save the filter");
    window.fill("Name", name);
    window.press(Modifiers::NONE, Key::Enter);
}

#[test]
fn the_palette_gives_the_keyboard_to_the_filter() {
    let bench = orders();
    let mut window = bench.window();
    window.command("Filter the list");
    window.settle();
    assert!(window.find("Filter").accesskit_node().is_focused());
    window.event(egui::Event::Text("order:B ".into()));
    wait_for_rows(&mut window, &[2]);
}

#[test]
fn fields_and_values_are_completed_by_key_and_by_click() {
    let bench = orders();
    let mut window = bench.window();
    window.fill("Filter", "(order:C OR buy");
    window.wait_for("data.buyer=");
    window.press(Modifiers::NONE, Key::Tab);
    window.click("data.buyer=\"Иван 2\" ");
    window.event(egui::Event::Text(")".into()));
    wait_for_rows(&mut window, &[4, 2]);
}

#[test]
fn a_term_that_looks_like_a_mistake_gets_a_suggestion() {
    let bench = Bench::for_snapex();
    bench.capture([snapex::event("evt_1")]);
    let mut window = bench.window();
    window.fill("Filter", "amount_usd:10.50");
    window.click("Use data.amount_usd=10.50");
    wait_for_rows(&mut window, &[1]);
    window.fill("Filter", "status:paid ");
    window.wait_for("Use data.status=paid");
    window.press(Modifiers::COMMAND, Key::Period);
    assert_eq!(window.find("Filter").value().as_deref(), Some("data.status=paid "));
}

#[test]
fn a_saved_view_is_counted_narrowed_renamed_remembered_and_removed() {
    let bench = orders();
    let mut window = bench.window();
    save_view(&mut window, "amount>100 OR order:C ", "Крупные");
    wait_for_count(&mut window, "Крупные", "2");
    wait_for_rows(&mut window, &[4, 3]);
    window.receive(&paid(6, "D", 20_000));
    wait_for_count(&mut window, "Крупные", "3");
    save_view(&mut window, "order:A OR order:B ", "Крупные");
    window.wait_for("Another view is called");
    window.fill("Name", "Both");
    window.click("Save");
    wait_for_count(&mut window, "Both", "1");
    wait_for_rows(&mut window, &[3]);
    window.command("Rename the view");
    window.fill("Name", "One");
    window.press(Modifiers::NONE, Key::Enter);
    window.click("All");

    let mut window = restart(&bench, window);
    pick(&mut window, "Go to a view", "Type a view's name", "one");
    wait_for_rows(&mut window, &[3]);
    window.command("Remove the view");
    window.wait_gone("One");
    wait_for_count(&mut window, "Крупные", "3");
}

#[test]
fn no_view_keeps_a_secret() {
    let bench = orders();
    let mut window = bench.window();
    save_view(&mut window, &format!("{SECRET} "), "Leak");
    window.wait_for("cannot hold a secret");
    window.click("Cancel");
    // It becomes a secret only after the view was saved.
    save_view(&mut window, &format!("{OTHER_SECRET} "), "Later");
    wait_for_count(&mut window, "Later", "0");
    bench.change_default(|own| own.keys = keys(OTHER_SECRET));
    window.settle();
    window.state_mut().close();
    let saved = std::fs::read_to_string(bench.folder().join("window.json")).unwrap();
    assert!(!saved.contains("whsec_"), "{saved}");
}

#[test]
fn the_not_delivered_view_sends_what_it_lists() {
    let (bench, app) = (shop::empty(), App::accepting());
    bench.forward_to(&closed_url());
    bench.capture([paid(1, "A", 100), paid(2, "B", 100)]);
    bench.forward_to(&app.url);
    bench.capture([paid(3, "C", 100)]);
    let mut window = bench.window();
    window.wait_for("1 endpoint forwards");
    window.click("Not delivered");
    wait_for_rows(&mut window, &[2, 1]);
    window.wait_for_row(1, ", No reply");
    window.fill("Filter", "order:B ");
    wait_for_rows(&mut window, &[2]);
    window.click("Send them");
    window.wait_for("1 of 1 delivered");
    assert_eq!(app.received()[1].text(), shop::body(2, "B", 100));
    wait_for_count(&mut window, "Not delivered", "1");
}

#[test]
fn the_sent_view_lists_new_events_with_or_without_captures() {
    let (bench, app) = (Bench::for_snapex(), App::accepting());
    bench.add_target("Shop", &app.url, Some(SECRET));
    let mut window = bench.window();
    window.press(Modifiers::COMMAND, Key::N);
    window.find("Send");
    window.settle();
    window.press(Modifiers::COMMAND, Key::Enter);
    wait_for_count(&mut window, "Sent", "1");

    let mut window = restart(&bench, window);
    window.click("Sent");
    window.wait_for("new event");
    window.receive(&snapex::event("evt_1"));
    window.wait_for("New events: 1");
    window.click("Details…");
    window.wait_for("New events that were sent");
}

#[test]
fn a_gear_stays_put_as_its_count_grows() {
    let bench = orders();
    let mut window = bench.window();
    let gear = window.find("Settings of Any path").rect();
    (6..12).for_each(|id| _ = window.receive(&paid(id, "D", 1)));
    wait_for_count(&mut window, "Any path", "11");
    assert_eq!(window.find("Settings of Any path").rect(), gear);
}

#[test]
fn a_failures_toast_leaves_the_detail_pane_clear() {
    let bench = orders();
    let mut window = bench.window_from(builder().with_size([1000.0, 640.0]), ANY_PORT);
    bench.forward_to(&closed_url());
    window.settle();
    window.press(Modifiers::COMMAND, Key::R);
    let edge = window.find("Width of the list").rect().left();
    assert!(window.find("Dismiss").rect().right() < edge);
}

#[test]
fn a_part_of_an_order_gets_the_whole_one_suggested() {
    let bench = shop::empty();
    bench.capture([paid(1, "ORD-1057", 100), paid(2, "ORD-10570", 100), paid(3, "ORD-7", 100)]);
    let mut window = bench.window();
    for typed in ["order:1057 ", "order:*1057 ", "order:ord*57 "] {
        window.fill("Filter", typed);
        window.click("Use order:ORD-1057");
        wait_for_rows(&mut window, &[1]);
    }
}
