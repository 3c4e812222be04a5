//! The editor's text, as a text editor.

use egui::{Event, ImeEvent, Key, Modifiers, OutputCommand, PointerButton, Pos2, vec2};

use super::{bench_with, edit, editing, send};
use crate::bench::{Bench, Window};
use crate::harness::Drive;
use crate::support::snapex::{accepts, body, event, now, signed};
use crate::support::{App, SECRET};

const BODY: &str = "Body to send";
const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;

fn holding(app: &App, body: &str) -> (Bench, Window) {
    let bench = bench_with(app, [signed("/hook", "evt_1", body, SECRET, now())]);
    let mut window = editing(&bench);
    window.find(BODY).focus();
    window.settle();
    (bench, window)
}

fn text(window: &mut Window) -> String {
    window.find(BODY).value().unwrap()
}

fn give(window: &mut Window, event: Event) {
    window.event(event);
    window.run_steps(2);
}

fn write(window: &mut Window, text: &str) {
    text.chars().for_each(|letter| give(window, Event::Text(letter.into())));
}

fn copied(window: &mut Window) -> String {
    window.input_mut().events.push(Event::Copy);
    window.step();
    let text = window.output().platform_output.commands.iter().find_map(|command| match command {
        OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    text.unwrap_or_default()
}

fn button(window: &mut Window, pos: Pos2, presses: &[bool]) {
    window.hover_at(pos);
    window.run_steps(2);
    for &pressed in presses {
        let button = PointerButton::Primary;
        window.input_mut().events.push(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: NONE,
        });
        window.step();
    }
}

#[test]
fn the_keys_move_and_select_by_character_word_row_and_page() {
    let lines = format!("один two\n年度 👍🏽e\u{301}\n{}last", "x\n".repeat(200));
    let (_bench, mut window) = holding(&App::accepting(), &lines);
    window.press(CTRL | SHIFT, Key::ArrowRight);
    assert_eq!(copied(&mut window), "один");
    window.press(NONE, Key::ArrowRight);
    window.press(NONE, Key::ArrowDown);
    window.press(SHIFT, Key::Home);
    assert_eq!(copied(&mut window), "年度", "a wide character takes two columns");
    window.press(NONE, Key::End);
    window.press(NONE, Key::Backspace);
    window.press(SHIFT, Key::ArrowLeft);
    assert_eq!(copied(&mut window), "👍🏽");
    give(&mut window, Event::Cut);
    window.press(SHIFT, Key::PageDown);
    assert!((10..60).contains(&copied(&mut window).lines().count()));
    window.press(CTRL, Key::End);
    window.press(CTRL, Key::Backspace);
    give(&mut window, Event::Paste("a\r\nb".into()));
    assert_eq!(text(&mut window), format!("один two\n年度 \n{}a\nb", "x\n".repeat(200)));
}

#[test]
fn the_mouse_selects_by_dragging_and_by_double_click() {
    let (_bench, mut window) = holding(&App::accepting(), "первое слово\nsecond");
    let corner = window.find(BODY).rect().min;
    // Until the click that chose the capture no longer counts towards a triple one.
    window.run_steps(60);
    button(&mut window, corner + vec2(50.0, 15.0), &[true, false, true, false]);
    assert_eq!(copied(&mut window), "первое");
    window.run_steps(60);
    button(&mut window, corner + vec2(300.0, 15.0), &[true]);
    button(&mut window, corner + vec2(300.0, 120.0), &[false]);
    assert_eq!(copied(&mut window), "\nsecond");
}

#[test]
fn enter_and_tab_indent_and_the_keyboard_can_leave() {
    let (_bench, mut window) = holding(&App::accepting(), "");
    write(&mut window, "{");
    window.press(NONE, Key::Enter);
    write(&mut window, "[]");
    window.press(NONE, Key::ArrowLeft);
    window.press(NONE, Key::Enter);
    window.press(NONE, Key::Tab);
    write(&mut window, "1");
    window.press(CTRL, Key::End);
    window.press(NONE, Key::Enter);
    write(&mut window, "}");
    assert_eq!(text(&mut window), "{\n  [\n      1\n  ]\n}");
    window.press(CTRL, Key::A);
    window.press(SHIFT, Key::Tab);
    assert_eq!(text(&mut window), "{\n[\n    1\n]\n}");
    window.press(Modifiers::CTRL | SHIFT, Key::Tab);
    assert!(
        !window.find(BODY).is_focused() && window.ctx.memory(|memory| memory.focused().is_some())
    );
    window.press(NONE, Key::Tab);
    assert!(window.find(BODY).is_focused());
    assert_eq!(text(&mut window), "{\n[\n    1\n]\n}", "arriving by Tab types nothing");
    window.press(NONE, Key::Escape);
    assert!(!window.find(BODY).is_focused());
}

#[test]
fn a_composed_word_counts_only_once_it_is_committed() {
    let (_bench, mut window) = holding(&App::accepting(), "!");
    let composing = |text: &str| ImeEvent::Preedit { text: text.into(), active_range_chars: None };
    give(&mut window, Event::Ime(composing("tui kuan")));
    window.press(NONE, Key::Delete);
    assert_eq!(text(&mut window), "!");
    assert!(window.output().platform_output.ime.is_some());
    give(&mut window, Event::Ime(composing("")));
    give(&mut window, Event::Ime(ImeEvent::Commit("退款".into())));
    assert_eq!(text(&mut window), "退款!");
}

#[test]
fn find_and_replace_work_in_the_editable_text() {
    let (_bench, mut window) = holding(&App::accepting(), "Счёт a.b счёт axb счёт");
    window.press(CTRL, Key::F);
    write(&mut window, "счёт");
    window.wait_for("1 of 3");
    window.press(NONE, Key::Enter);
    window.wait_for("2 of 3");
    window.click("Previous match");
    window.click("Previous match");
    window.wait_for("3 of 3");
    window.click("Match case");
    window.wait_for("2 of 2");
    window.press(CTRL, Key::H);
    window.press(NONE, Key::Tab);
    write(&mut window, "$1 订单");
    window.click("Replace");
    window.wait_for("1 of 1");
    assert_eq!(text(&mut window), "Счёт a.b счёт axb $1 订单");
    window.fill("Text to find", "a.b");
    window.click("Replace all");
    window.wait_for("Replaced: 1");
    window.press(NONE, Key::Escape);
    window.wait_gone("Replace all");
    assert_eq!(text(&mut window), "Счёт $1 订单 счёт axb $1 订单");
}

#[test]
fn undo_goes_back_through_typing_replacing_formatting_and_other_tabs() {
    let (app, original) = (App::accepting(), "{\"a\":1.10,\r\n\"b\":[1]}\n");
    let (_bench, mut window) = holding(&app, original);
    let mut states = vec![text(&mut window)];
    window.press(NONE, Key::End);
    write(&mut window, "\"c\":1,");
    states.push(text(&mut window));
    window.press(CTRL, Key::H);
    window.fill("Text to find", "1");
    window.fill("Replace with", "22");
    window.click("Replace all");
    window.wait_for("Replaced: 4");
    states.push(text(&mut window));
    window.choose("Layout", "Format the JSON");
    let formatted = "{\n  \"a\": 22.220,\n  \"c\": 22,\n  \"b\": [\n    22\n  ]\n}\n";
    window.wait_until("the formatted text", |window| text(window) == formatted);
    window.click("Headers");
    window.click("Body");
    window.find(BODY).focus();
    for state in states.iter().rev() {
        window.press(CTRL, Key::Z);
        assert_eq!(text(&mut window), *state);
    }
    assert_eq!(send(&mut window, &app).text(), original);
    window.find(BODY).focus();
    (0..3).for_each(|_| window.press(CTRL | SHIFT, Key::Z));
    assert_eq!(text(&mut window), formatted);
}

#[test]
fn undoing_a_change_of_layout_still_sends_the_bytes_that_came() {
    let app = App::accepting();
    let (_bench, mut window) = holding(&app, &body("evt_1"));
    window.choose("Layout", "Edit exactly as written");
    window.wait_until("one line", |window| text(window) == body("evt_1"));
    window.press(CTRL, Key::Z);
    assert!(text(&mut window).contains('\n'));
    assert_eq!(send(&mut window, &app).text(), body("evt_1"));
}

#[test]
fn a_click_on_a_json_fault_leads_to_its_line_and_column() {
    let app = App::accepting();
    let bench = bench_with(&app, [event("evt_1")]);
    let mut window = editing(&bench);
    edit(&mut window, BODY, "\"rate\": 1.10", "\"курс\": ?");
    window.click("Headers");
    window.click("Not JSON: line 9, column 13");
    window.press(NONE, Key::Delete);
    write(&mut window, "2");
    assert_eq!(
        send(&mut window, &app).text(),
        body("evt_1").replace("\"rate\":1.10", "\"курс\":2")
    );
}

#[test]
fn two_mebibytes_on_one_line_are_edited_as_text() {
    let (app, small) = (App::accepting(), body("evt_1"));
    let large = small.replace("Заказ", &"x".repeat((2 << 20) - small.len() + "Заказ".len()));
    let (_bench, mut window) = holding(&app, &large);
    assert!(text(&mut window).len() < 20_000, "only the rows in sight are laid out");
    window.press(CTRL, Key::F);
    window.fill("Text to find", "订单");
    window.wait_for("1 of 1");
    window.press(NONE, Key::Escape);
    write(&mut window, "я");
    assert!(text(&mut window).contains("x я \\/7"));
    let sent = send(&mut window, &app);
    assert!(sent.text() == large.replace("订单", "я") && accepts(SECRET, &sent));
}

#[test]
fn text_edits_and_field_edits_combine_and_each_shows_beside_the_other() {
    let app = App::accepting();
    let (_bench, mut window) = holding(&app, &body("evt_1"));
    edit(&mut window, BODY, "10.50", "99.00");
    window.click("By field");
    window.fill("Fields to change, one a line", "data.status=due\n+data.n:=1.0\n-data.rate");
    window.wait_for("\"status\": \"due\"");
    window.wait_for("99.00");
    let expected = body("evt_1").replace("10.50", "99.00").replace("\"paid\"", "\"due\"");
    let expected = expected.replace("\"rate\":1.10,", "").replace("}}", ",\"n\":1.0}}");
    assert_eq!(send(&mut window, &app).text(), expected);
    window.click("Text");
    window.wait_for("Then by field: data.status=due; +data.n:=1.0; -data.rate");
    assert_eq!(send(&mut window, &app).text(), expected);
    window.click("Move into the text");
    window.wait_gone("Then by field");
    assert!(text(&mut window).contains("\"n\": 1.0"));
    assert_eq!(send(&mut window, &app).text(), expected);
}

#[test]
fn a_new_header_takes_the_keyboard_and_find_stays_in_the_headers() {
    let app = App::accepting();
    let (_bench, mut window) = holding(&app, &body("evt_1"));
    window.click("Headers");
    window.click("Add a header");
    write(&mut window, "X-Note: Я");
    window.press(CTRL, Key::F);
    write(&mut window, "x-note");
    window.wait_for("1 of 1");
    assert_eq!(send(&mut window, &app).header("x-note").unwrap(), "Я");
}
