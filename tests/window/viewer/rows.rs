use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, pos2, vec2};
use egui_kittest::Harness;
use hookloupe::ui::rows::Rows;

use crate::harness::{Drive, panel};

#[derive(Default)]
struct List {
    rows: Rows,
    count: usize,
    current: Option<usize>,
    /// The first row drawn, and its top.
    first: (usize, f32),
}

fn list(count: usize) -> Harness<'static, List> {
    panel(List { count, ..List::default() }, |ui, list| {
        list.current = list.rows.step(ui, list.current).or(list.current);
        let mut first = None;
        list.rows.show(ui, list.count, 30.0, |ui, index, rect| {
            first.get_or_insert((index, rect.top()));
            ui.label(format!("row {index}."));
        });
        list.first = first.unwrap_or_default();
    })
}

#[test]
fn the_wheel_moves_by_single_pixels_at_the_far_end() {
    let mut window = list(30_000_000);
    window.state_mut().rows.set_top(29_999_900);
    window.hover_at(pos2(300.0, 300.0));
    window.run_steps(2);
    let (row, top) = window.state().first;
    for pixels in 1..=5 {
        let (unit, phase) = (MouseWheelUnit::Point, TouchPhase::Move);
        window.event(Event::MouseWheel {
            unit,
            phase,
            source: egui::MouseWheelSource::Trackpad,
            delta: vec2(0.0, -1.0),
            modifiers: Modifiers::NONE,
        });
        window.run_steps(2);
        assert_eq!(window.state().first, (row, top - pixels as f32));
    }
}

#[test]
fn keys_reach_both_ends_and_keep_the_row_in_sight() {
    let mut window = list(1_000_000);
    for (key, row) in [
        (Key::End, 999_999),
        (Key::ArrowDown, 999_999),
        (Key::ArrowUp, 999_998),
        (Key::Home, 0),
        (Key::ArrowDown, 1),
    ] {
        window.press(Modifiers::NONE, key);
        assert_eq!(window.state().current, Some(row));
        assert!(window.sees(&format!("row {row}.")));
    }
}

#[test]
fn rows_inserted_above_do_not_move_the_view() {
    let mut window = list(500);
    window.state_mut().rows.scroll_by(100.5);
    window.step();
    let (row, top) = window.state().first;
    window.state_mut().count += 7;
    window.state_mut().rows.insert_above(7);
    window.step();
    assert_eq!((row, window.state().first), (100, (107, top)));
}

#[test]
fn the_thumb_drags_to_the_last_row_and_a_shorter_list_comes_back() {
    let mut window = list(1_000_000);
    let bar = window.find("Scroll bar").rect();
    window.hover_at(bar.center_top() + vec2(0.0, 5.0));
    window.drag_at(bar.center_top() + vec2(0.0, 5.0));
    window.run_steps(2);
    assert_eq!(window.state().first.0, 0);
    window.hover_at(bar.center_bottom());
    window.run_steps(2);
    assert!(window.sees("row 999999."));
    window.state_mut().count = 3;
    window.step();
    assert!(window.sees("row 0."));
}
