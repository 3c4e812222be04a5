//! Acting on a body's field, a header or a query parameter.

use egui::{Key, Modifiers, OutputCommand, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use hookloupe::model::{CaptureId, Field};
use hookloupe::ui::body::BodyView;
use hookloupe::ui::context::Action;

use crate::bench::{Bench, Inspect, Window};
use crate::harness::{Drive, panel};
use crate::support::{Answer, App, gzip, post, snapex};

const BODY: &str = r#"{"id":"evt_1","data":{"sum":1.10,"note":"\u0417аказ 年度"},"k":1,"k":2}"#;

/// A capture's body, and what it has asked of the window.
type Body = Harness<'static, (BodyView, Vec<Action>)>;

fn body(bytes: impl Into<bytes::Bytes>, is_form: bool) -> Body {
    panel((BodyView::new(bytes, is_form), Vec::new()), |ui, (view, actions)| {
        actions.extend(view.show_of(ui, Some(CaptureId(7))))
    })
}

fn field(name: &str) -> Field {
    name.parse().unwrap()
}

fn right_click<S>(window: &mut Harness<S>, text: &str) {
    window.find(text).click_secondary();
    window.wait_for("Copy path");
}

fn copied<S>(window: &mut Harness<S>) -> String {
    let mut copied = None;
    window.wait_until("a copy", |window| {
        let mut commands = window.output().platform_output.commands.iter();
        copied = commands.find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        copied.is_some()
    });
    window.wait_gone("Copy path");
    copied.unwrap()
}

fn has_typed(window: &Window, text: &str) -> bool {
    window.query_all_by_role(egui::Role::TextInput).any(|one| one.value().unwrap().contains(text))
}

#[test]
fn a_field_is_copied_filtered_on_listed_and_edited() {
    let (mut window, row) = (body(BODY, false), r#""note": "\u0417аказ 年度""#);
    window.find(row).hover();
    window.wait_for("data.note");
    for (item, text) in [("Copy value", "Заказ 年度"), ("Copy path", "data.note")] {
        right_click(&mut window, row);
        window.find(item).click();
        assert_eq!(copied(&mut window), text);
    }
    for item in ["Show only this value", "Hide this value", "Add as column", "Edit and resend…"] {
        right_click(&mut window, row);
        window.click(item);
    }
    let (note, term) = (field("data.note"), field("data.note").term("Заказ 年度"));
    assert!(matches!(&window.state().1[..], [
        Action::Narrow(only), Action::Narrow(hide), Action::AddColumn(column), Action::EditField(CaptureId(7), edited),
    ] if *only == term && *hide == format!("-{term}") && *column == note && *edited == note));
}

#[test]
fn only_what_can_work_is_offered() {
    let offers = |mut window: Harness<_>, row| {
        right_click(&mut window, row);
        ["Copy value", "Show only this value", "Edit and resend…"].map(|item| window.sees(item))
    };
    assert_eq!(offers(body(BODY, false), r#""data": {"#), [true, false, true]);
    assert_eq!(offers(body(BODY, false), r#""k": 1,"#), [true, false, false]);
    assert_eq!(offers(body(gzip(BODY.as_bytes()), false), r#""k": 2"#), [true, true, true]);

    let app = App::new(|_| Answer::Text(200, r#"{"ok":true}"#.into()));
    let bench = Bench::for_snapex();
    bench.forward_to(&app.url);
    bench.capture([snapex::event("evt_1")]);
    let mut window = bench.window();
    window.select(1);
    window.click("Deliveries (1)");
    right_click(&mut window, r#""ok": true"#);
    assert!(window.sees("Copy value") && !window.sees("Show only this value"));
}

#[test]
fn the_pointer_finds_json_inside_a_raw_form() {
    let form = "a=1&payload=%7B%22sender%22%3A%7B%22id%22%3A42%7D%7D";
    let mut window = body(form, true);
    window.click("Raw");
    let start = window.find(form).rect().left_center();
    window.hover_at(start + vec2(7.2 * (form.find("42").unwrap() + 1) as f32, 0.0));
    window.wait_for("payload.sender.id");
}

#[test]
fn the_keyboard_alone_reaches_a_field_of_a_large_body_and_its_menu() {
    let large = format!(r#"{{"items":[{}0],"end":{{"sum":5}}}}"#, "1234567,".repeat(100_000));
    let mut window = body(large, false);
    window.wait_for("1234567");
    window.find("Body text").focus();
    window.settle();
    for (key, path) in [
        (Key::ArrowRight, "items"),
        (Key::ArrowDown, "items[0]"),
        (Key::End, "Pretty"),
        (Key::ArrowUp, "end"),
        (Key::ArrowUp, "end.sum"),
        (Key::ArrowLeft, "end"),
        (Key::ArrowRight, "end.sum"),
    ] {
        window.press(Modifiers::NONE, key);
        window.settle();
        window.find(path);
    }
    for (held, key) in [(Modifiers::NONE, Key::Menu), (Modifiers::SHIFT, Key::F10)] {
        window.press(held, key);
        window.wait_for("Copy path");
        window.press(Modifiers::NONE, Key::Escape);
        window.wait_gone("Copy path");
        window.settle();
    }
    for key in [Key::Enter, Key::ArrowDown, Key::ArrowDown, Key::Enter] {
        window.press(Modifiers::NONE, key);
        window.settle();
    }
    let term = field("end.sum").term("5");
    assert!(matches!(&window.state().1[..], [Action::Narrow(only)] if *only == term));
    assert!(!window.sees("Copy path"));
}

#[test]
fn the_query_is_a_decoded_table_whose_rows_act_as_headers_do() {
    let bench = Bench::default();
    bench.capture([post("/pay?n=1&note=%D0%AF+%E5%B9%B4", &[("X-Shop", "north")], "{}")]);
    let mut window = bench.window();
    window.select(1);
    right_click(&mut window, "north");
    window.find("Copy path").click();
    assert_eq!(copied(&mut window), "header:X-Shop");

    window.find("Я 年");
    window.remove_cursor();
    window.find("Query parameters").focus();
    window.settle();
    for key in [Key::ArrowDown, Key::Enter, Key::ArrowDown, Key::ArrowDown, Key::Enter] {
        window.press(Modifiers::NONE, key);
        window.settle();
    }
    assert!(has_typed(&window, &field("query:note").term("Я 年")));
}

#[test]
fn a_fields_menu_reaches_the_list_and_the_editor() {
    let bench = Bench::default();
    bench.capture(["north", "south"].map(|shop| post("/", &[], format!(r#"{{"shop":"{shop}"}}"#))));
    let mut window = bench.window();
    window.select(1);
    let row = r#""shop": "north""#;
    right_click(&mut window, row);
    window.click("Add as column");
    window.wait_for_row(2, "south");
    right_click(&mut window, row);
    window.click("Show only this value");
    window.wait_until("one row", |window| window.rows() == [1]);
    right_click(&mut window, row);
    window.click("Edit and resend…");
    window.find("Body to send");
    window.settle();
    window.event(egui::Event::Text("west".into()));
    window.settle();
    let text = window.find("Body to send").value().unwrap();
    assert!(text.contains("west") && text.contains("shop") && !text.contains("north"), "{text}");
}

#[test]
fn a_captured_credential_is_neither_remembered_nor_in_a_title() {
    let bench = Bench::default();
    bench.capture([post("/pay?token=hush1", &[("Authorization", "Bearer hush2")], "{}")]);
    let mut window = bench.window();
    assert!(window.row(1).starts_with("#1 POST /pay,"));
    window.select(1);
    let remembered = |mut window: Window| {
        window.settle();
        window.state_mut().close();
        std::fs::read_to_string(bench.folder().join("window.json")).unwrap_or_default()
    };
    right_click(&mut window, "Bearer hush2");
    window.click("Show only this value");
    assert!(has_typed(&window, "hush2"));
    assert!(!remembered(window).contains("hush"));
    for (filter, is_kept) in [
        ("(a OR -query:token=hush1)", false),
        ("header:cookie=\"hush", false),
        ("header:X-Gitlab-Token=hush3", false),
        ("header:X-Shop=hush4", true),
    ] {
        let mut window = bench.window();
        window.fill("Filter", filter);
        assert_eq!(remembered(window).contains("hush"), is_kept, "{filter}");
    }
}

#[test]
fn one_key_goes_from_the_list_to_the_body_and_back() {
    let bench = Bench::default();
    bench.capture([post("/", &[], r#"{"older":1}"#), post("/", &[], r#"{"newer":1}"#)]);
    let mut window = bench.window();
    window.select(2);
    // A slow frame gets both keys at once.
    let modifiers = Modifiers::NONE;
    window.input_mut().events.extend([Key::F6, Key::ArrowDown].into_iter().flat_map(|key| {
        [true, false].map(|pressed| egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        })
    }));
    window.find("newer");
    assert!(window.sees("#2 · "));
    for key in [Key::F6, Key::ArrowDown] {
        window.press(Modifiers::NONE, key);
        window.settle();
    }
    window.wait_for("#1 · ");
}
