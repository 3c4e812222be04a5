//! What the rows show, and how columns are added, arranged, sorted and grouped.

use egui::{Key, Modifiers, Pos2, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use hookloupe::model::CaptureId;

use super::shop::{self, orders, paid, pick, restart, wait_for_rows};
use crate::bench::{ANY_PORT, Inspect, Window};
use crate::harness::{Drive, builder};
use crate::support::{Answer, App, OTHER_SECRET, snapex};

const COLUMN: &str = "Type a column, a field or header:Name";

fn titles(window: &Window) -> String {
    let names = window.query_all_by_role(Role::ColumnHeader);
    let names = names.filter_map(|title| title.accesskit_node().label());
    Vec::from_iter(names.map(|name| name.replace("Column ", ""))).join(", ")
}

fn wait_for_titles(window: &mut Window, wanted: &str) {
    window.wait_until(wanted, |window| titles(window) == wanted);
}

fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    window.hover_at(from);
    window.drag_at(from);
    window.hover_at(from.lerp(to, 0.5));
    window.hover_at(to);
    window.drop_at(to);
    window.run_steps(3);
}

fn sort(window: &mut Window, choice: &str) {
    pick(window, "Sort by", "Type the column to sort by", choice);
}

#[test]
fn a_row_shows_the_order_the_amount_and_every_problem() {
    let bench = orders();
    let body = shop::body(6, "Заказ 订单", 100);
    bench.capture([snapex::signed("/hook", "evt_6", &body, OTHER_SECRET, snapex::now() - 900)]);
    let mut window = bench.window();
    wait_for_titles(&mut window, "Time, Event, Order, Amount, Checks, Your app");
    window.wait_for_row(3, "A, 165.90 USD");
    for part in ["Invalid", "min", "Заказ 订单, 1.00 USD"] {
        window.wait_for_row(6, part);
    }
}

#[test]
fn your_app_shows_the_latest_result_and_a_success_elsewhere_is_no_delivery() {
    let calls = std::sync::atomic::AtomicU16::new(0);
    let first_fails = move |_: &_| match calls.fetch_add(1, std::sync::atomic::Ordering::SeqCst) {
        0 => Answer::Status(400),
        _ => Answer::Status(204),
    };
    let (bench, app, staging) = (shop::empty(), App::new(first_fails), App::accepting());
    bench.add_target("Shop", &app.url, None);
    bench.add_target("Staging", &staging.url, None);
    bench.forward_to("Shop");
    bench.capture([paid(1, "A", 100)]);
    let mut window = bench.window();
    window.wait_for_row(1, "USD, 400 ");

    window.press(Modifiers::COMMAND, Key::E);
    window.choose("Target", "Staging");
    window.click("Send");
    window.wait_for_row(1, "USD, 200 ");
    window.wait_until("Not delivered", |window| window.row(1).ends_with("Not delivered"));

    window.press(Modifiers::COMMAND, Key::Num1);
    window.press(Modifiers::COMMAND, Key::R);
    window.wait_for_row(1, "USD, 204 ");
    window.wait_until("the row's change", |window| !window.row(1).contains("Not delivered"));
}

#[test]
fn fields_and_headers_become_columns_and_a_bad_path_is_pointed_out() {
    let bench = orders();
    let mut window = bench.window();
    window.click("Add a column…");
    window.fill(COLUMN, "data..buyer");
    window.wait_for("data..buyer");
    window.fill(COLUMN, "data.byuer");
    window.click("data.buyer");
    window.wait_for_row(2, "Иван 2");
    pick(&mut window, "Add a column", COLUMN, "header:Webhook-Id");
    pick(&mut window, "Add a column", COLUMN, "Endpoint");
    window.wait_for_row(2, "Иван 2, evt_2, default");
    window.receive(&paid(6, "D", 1));
    window.remove_cursor();
    window.wait_for_row(6, "Иван 6, evt_6");
    restart(&bench, window).wait_for_row(2, "Иван 2, evt_2, default");
}

#[test]
fn the_mouse_moves_sizes_and_hides_columns_and_they_come_back() {
    let bench = orders();
    let mut window = bench.window();
    let [amount, time] = ["Column Amount", "Column Time"].map(|name| window.find(name).rect());
    drag(&mut window, amount.center(), time.center());
    wait_for_titles(&mut window, "Amount, Time, Event, Order, Checks, Your app");
    window.find("Column Checks").click_secondary();
    window.click("Hide the column");
    wait_for_titles(&mut window, "Amount, Time, Event, Order, Your app");
    let edge = window.find("Width of Order").rect().center();
    drag(&mut window, edge, edge - vec2(40.0, 0.0));
    let mut window = restart(&bench, window);
    wait_for_titles(&mut window, "Amount, Time, Event, Order, Your app");
    let moved = window.find("Width of Order").rect().center();
    assert!((edge.x - 40.0 - moved.x).abs() <= 1.0, "{edge} {moved}");
}

#[test]
fn the_keyboard_moves_sizes_and_hides_columns() {
    let bench = orders();
    let mut window = bench.window();
    let width = window.find("Column Time").rect().width();
    window.command("Arrange the columns");
    for (button, presses) in [("Move Amount left", 2), ("Widen Time", 1), ("Hide Checks", 1)] {
        window.find(button).focus();
        window.step();
        (0..presses).for_each(|_| window.press(Modifiers::NONE, Key::Space));
    }
    window.press(Modifiers::NONE, Key::Escape);
    wait_for_titles(&mut window, "Time, Amount, Event, Order, Your app");
    assert_eq!(window.find("Column Time").rect().width(), width + 20.0);
}

#[test]
fn the_layout_of_0_1_0_opens_whole_and_shows_no_plot() {
    let bench = orders();
    let old = r#"{"theme":"Dark","zoom":0.9,"has_sidebar":true,"has_plot":true,
        "sidebar_width":200.0,"list_share":0.49,"view":"is:repeat","filter":"evt_1"}"#;
    std::fs::write(bench.folder().join("window.json"), old).unwrap();
    let mut window = bench.window();
    wait_for_rows(&mut window, &[5]);
    wait_for_titles(&mut window, "Time, Event, Order, Amount, Checks, Your app");
    assert_eq!(window.ctx.zoom_factor(), 0.9);
    assert!(!window.sees("Arrivals over time"));
}

#[test]
fn the_time_column_makes_room_for_a_date_anywhere_in_sight() {
    let bench = orders();
    let mut window = bench.window();
    let width = window.find("Column Time").rect().width();
    let long_ago = jiff::Timestamp::from_second(snapex::now() - 400_000).unwrap();
    bench.store_at(&paid(6, "D", 1), long_ago);
    window.row(6);
    assert!(window.find("Column Time").rect().width() >= width + 21.0);
}

#[test]
fn a_title_sorts_up_then_down_and_then_by_arrival() {
    let bench = orders();
    let mut window = bench.window();
    for rows in [[4, 2, 1, 5, 3], [3, 1, 5, 2, 4], [5, 4, 3, 2, 1], [4, 2, 1, 5, 3]] {
        window.click("Column Amount");
        wait_for_rows(&mut window, &rows);
    }
    wait_for_rows(&mut restart(&bench, window), &[4, 2, 1, 5, 3]);
}

#[test]
fn a_sort_shows_that_it_is_at_work_and_can_be_cancelled() {
    let bench = orders();
    let mut window = bench.window();
    window.click("Column Amount");
    wait_for_rows(&mut window, &[4, 2, 1, 5, 3]);
    // A new filter takes one frame to search and another to sort, however quick both are.
    window.find("Any path").click_accesskit();
    window.run_steps(2);
    assert!(window.sees("Sorting"));
    window.get_by_label("Cancel the sort").click_accesskit();
    window.settle();
    wait_for_rows(&mut window, &[5, 4, 3, 2, 1]);
}

#[test]
fn arrivals_take_their_place_in_a_sort_but_not_under_the_pointer() {
    let bench = orders();
    let mut window = bench.window();
    sort(&mut window, "amount asc");
    wait_for_rows(&mut window, &[4, 2, 1, 5, 3]);
    let name = window.row(1);
    window.click(&name);
    window.receive(&paid(6, "D", 1000));
    window.wait_for("1 new");
    window.settle();
    assert_eq!(window.rows(), [4, 2, 1, 5, 3]);
    let pill = window.find("1 new").rect();
    let event = window.find("Column Event").rect();
    assert!(event.contains_rect(pill) && pill.left() > event.left() + 36.0, "{pill} {event}");
    window.remove_cursor();
    wait_for_rows(&mut window, &[4, 2, 6, 1, 5, 3]);
}

#[test]
fn keys_ranges_and_deleting_follow_the_sort() {
    let bench = orders();
    let mut window = bench.window();
    sort(&mut window, "amount asc");
    wait_for_rows(&mut window, &[4, 2, 1, 5, 3]);
    window.press(Modifiers::NONE, Key::Home);
    window.press(Modifiers::NONE, Key::ArrowDown);
    window.wait_for("#2 · ");
    window.press(Modifiers::SHIFT, Key::ArrowDown);
    window.wait_for("2 captures selected");
    window.press(Modifiers::NONE, Key::Delete);
    window.click("Delete");
    wait_for_rows(&mut window, &[4, 5, 3]);
    window.wait_for("#5 · ");
    assert!(bench.engine.history().capture(CaptureId(1)).is_err());
}

#[test]
fn a_sorted_list_is_resent_in_the_order_of_arrival() {
    let (bench, app) = (shop::empty(), App::accepting());
    let events = [(1, 500), (2, 900), (3, 100)];
    bench.capture(events.map(|(id, cents)| paid(id, "A", cents)));
    bench.add_target("Shop", &app.url, None);
    bench.forward_to("Shop");
    let mut window = bench.window();
    sort(&mut window, "amount asc");
    wait_for_rows(&mut window, &[3, 1, 2]);
    window.press(Modifiers::COMMAND, Key::A);
    window.wait_for("3 captures selected");
    window.press(Modifiers::COMMAND, Key::R);
    window.click("Resend");
    window.wait_until("three requests", |_| app.received().len() == 3);
    let sent = Vec::from_iter(app.received().iter().map(|sent| sent.text()));
    assert_eq!(sent, events.map(|(id, cents)| shop::body(id, "A", cents)));
}

#[test]
fn groups_fold_tell_what_is_wrong_and_take_in_arrivals() {
    let bench = orders();
    let mut window = bench.window();
    window.command("Group by order");
    wait_for_rows(&mut window, &[5, 3, 1, 4, 2]);
    window.wait_until("the heading", |window| {
        window.sees("Order A, 3 captures, Identical") || window.sees("Order A, 3 captures, Retry")
    });
    window.press(Modifiers::NONE, Key::ArrowLeft);
    wait_for_rows(&mut window, &[4, 2]);
    window.press(Modifiers::SHIFT, Key::ArrowDown);
    window.wait_for("4 captures selected");
    window.press(Modifiers::NONE, Key::ArrowUp);
    window.wait_for("#5 · ");
    window.settle();
    window.press(Modifiers::COMMAND, Key::J);
    wait_for_rows(&mut window, &[5, 3, 1, 4, 2]);
    window.wait_for("#1 · ");

    window.receive(&paid(6, "B", 1));
    wait_for_rows(&mut window, &[6, 2, 5, 3, 1, 4]);
    window.click("Order B, 2 captures");
    wait_for_rows(&mut window, &[5, 3, 1, 4]);
    window.remove_cursor();
    sort(&mut window, "amount desc");
    wait_for_rows(&mut window, &[3, 1, 5, 4]);
    window.command("Fold all groups");
    wait_for_rows(&mut window, &[4]);
    wait_for_rows(&mut restart(&bench, window), &[3, 1, 5, 2, 6, 4]);
}

#[test]
fn a_small_window_keeps_the_values_and_the_menu_of_the_list() {
    let bench = orders();
    let mut window = bench.window_from(builder().with_size([1000.0, 640.0]), ANY_PORT);
    window.wait_for_row(3, "A, 165.90 USD");
    window.click("Columns and sorting");
    window.click("Group by order");
    wait_for_rows(&mut window, &[5, 3, 1, 4, 2]);
}

#[test]
fn a_groups_heading_takes_one_line_where_captures_take_several() {
    let bench = orders();
    let mut window = bench.window_from(builder().with_size([1000.0, 640.0]), ANY_PORT);
    window.command("Group by order");
    window.wait_for("3 captures");
    window.settle();
    let rows = Vec::from_iter(window.query_all_by_role(Role::Row).map(|row| row.rect()));
    assert!(rows.len() == 6 && rows[0].height() < rows[1].height(), "{rows:?}");
    assert!(rows.windows(2).all(|pair| pair[0].bottom() == pair[1].top()), "{rows:?}");
}

#[test]
fn the_provider_is_named_in_every_row_or_in_none() {
    let named = |window: &Window| {
        let shapes = window.output().shapes.iter();
        shapes
            .filter(
                |one| matches!(&one.shape, egui::Shape::Text(text) if text.galley.text() == "Till"),
            )
            .count()
    };
    let bench = orders();
    let mut window = bench.window();
    window.row(5);
    window.settle();
    assert_eq!(named(&window), 5);
    let body =
        shop::body(6, "D", 1).replace("paid", "customer.subscription.pending_update_expired");
    window.receive(&snapex::signed("/hook", "evt_6", &body, crate::support::SECRET, snapex::now()));
    window.row(6);
    window.settle();
    assert_eq!(named(&window), 0);
}

#[test]
fn the_usual_columns_fit_a_laptops_window() {
    let bench = orders();
    let mut window = bench.window_from(builder().with_size([1280.0, 800.0]), ANY_PORT);
    window.select(1);
    let edge = window.find("Width of the list").rect().center().x;
    assert!(window.find("Width of Your app").rect().center().x <= edge + 1.0);
}
