use egui::{Event, Key, Modifiers, OutputCommand, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use hookloupe::ui::body::BodyView;

use crate::harness::{Drive, panel};

const BODY: &str = "{\"id\":\"evt_1\",\"data\":{\"sum\":1.10,\"note\":\"Заказ 年度\u{200b}\"}}\r\n";

fn view(body: impl Into<bytes::Bytes>) -> Harness<'static, BodyView> {
    panel(BodyView::new(body, false), |ui, view| view.show(ui))
}

fn copied(window: &mut Harness<BodyView>) -> String {
    let mut copied = None;
    window.wait_until("a copy", |window| {
        copied =
            window.output().platform_output.commands.iter().find_map(|command| match command {
                OutputCommand::CopyText(text) => Some(text.clone()),
                _ => None,
            });
        copied.is_some()
    });
    copied.unwrap_or_default()
}

#[test]
fn each_mode_shows_the_same_bytes() {
    let mut window = view(BODY);
    window.wait_for("\"sum\": 1.10,");
    window.click("Raw");
    window.wait_for("\"note\":\"Заказ 年度‹ZWSP›\"}}‹CR›¶");
    window.click("Hex");
    window.wait_for("00000000  7b 22 69 64");
}

#[test]
fn a_fold_hides_its_rows_until_a_match_is_found_in_it() {
    let mut window = view(BODY);
    window.click("Fold");
    window.wait_for("\"data\": {…}");
    assert!(!window.sees("sum"));
    window.click("Find in the body");
    window.fill("Text to find", "зАКАЗ");
    window.wait_for("1 of 1");
    window.wait_for("\"sum\": 1.10,");
}

#[test]
fn find_reaches_the_end_of_a_large_one_line_body() {
    let mut window = view(format!("[\"needle one\",{}\"needle two\"]", "1234567,".repeat(100_000)));
    window.wait_for("needle one");
    window.click("Find in the body");
    window.fill("Text to find", "needle");
    window.wait_for("1 of 2");
    assert!(!window.sees("needle two"));
    window.press(Modifiers::NONE, Key::Enter);
    window.wait_for("\"needle two\"");
}

#[test]
fn a_selection_and_the_button_copy_what_came_whatever_the_layout() {
    let mut window = view(BODY);
    let start = window.find("\"sum\": 1.10,").rect().left_center();
    window.hover_at(start);
    window.drag_at(start);
    window.run_steps(2);
    window.hover_at(start + vec2(600.0, 19.0));
    window.run_steps(2);
    window.drop_at(start + vec2(600.0, 19.0));
    window.run_steps(2);
    window.event(Event::Copy);
    assert_eq!(copied(&mut window), "\"sum\":1.10,\"note\":\"Заказ 年度\u{200b}\"");

    window.press(Modifiers::COMMAND, Key::A);
    window.event(Event::Copy);
    assert_eq!(copied(&mut window), BODY);

    window.find("Copy the exact body").click();
    assert_eq!(copied(&mut window), BODY);
}

#[test]
fn bytes_that_are_not_text_are_copied_only_as_hex() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, BODY.as_bytes()).unwrap();
    let latin1 = b"a body in Latin-1, long enough to be read as text: caf\xe9".to_vec();
    for body in [latin1, b"one\0two".to_vec(), packer.finish().unwrap()] {
        let mut window = view(body.clone());
        window.settle();
        assert!(!window.sees("Copy the exact body"));
        window.click("Raw");
        window.click("Body text");
        window.press(Modifiers::COMMAND, Key::A);
        window.event(Event::Copy);
        window.wait_until("the refusal", |window| {
            window.query_all_by_label_contains("a copy would alter them").count() > 1
        });
        window.click("Hex");
        window.find("Copy the body as hex digits").click();
        assert_eq!(copied(&mut window), hex::encode(body));
    }
}

#[test]
fn saving_writes_the_exact_bytes_and_asks_before_replacing() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut window = view(&b"\xff\x00a\r\n"[..]);
    window.click("Save the body to a file");
    window.fill("File to save the body in", file.path().to_str().unwrap());
    window.click("Save");
    window.wait_for("That file exists");
    assert_eq!(std::fs::read(file.path()).unwrap(), b"");
    window.click("Replace");
    window.wait_for("Saved 5 B");
    assert_eq!(std::fs::read(file.path()).unwrap(), b"\xff\x00a\r\n");
}

#[test]
fn pretty_wraps_between_words_and_leaves_line_ends_to_raw() {
    let mut window = view("подпись неверна ".repeat(40) + "\r\nthe end\r\n");
    window.find("the end");
    let rows: Vec<_> =
        window.query_all_by_label_contains("подпись").map(|row| row.value().unwrap()).collect();
    let is_whole = |word| ["подпись", "неверна", "·"].contains(&word);
    assert!(
        rows.len() > 1
            && rows.iter().all(|row| row.trim_end_matches('·').split_whitespace().all(is_whole)),
        "{rows:?}"
    );
    window.click("Raw");
    window.find("the end‹CR›¶");
}

#[test]
fn fold_arrows_show_without_the_pointer() {
    let mut window = view(BODY);
    window.settle();
    let arrows = texts(&window).into_iter().filter(|(text, _)| text == "\u{e136}");
    assert_eq!(arrows.count(), 2);
}

#[test]
fn line_ends_are_quiet_where_find_is_yellow() {
    let mut window = view(BODY);
    window.click("Raw");
    let colours = texts(&window).into_iter().filter(|(text, _)| text.contains("‹CR›"));
    assert_eq!(
        Vec::from_iter(colours.map(|(_, colour)| colour)),
        [window.ctx.global_style().visuals.weak_text_color()]
    );
}

/// Each run of text that was painted, with its colour.
pub fn texts<S>(window: &Harness<S>) -> Vec<(String, egui::Color32)> {
    let galleys = window.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        egui::Shape::Text(text) => Some(&text.galley.job),
        _ => None,
    });
    let runs = galleys.flat_map(|job| {
        job.sections.iter().map(|run| {
            (job.text[run.byte_range.start.0..run.byte_range.end.0].to_owned(), run.format.color)
        })
    });
    runs.collect()
}
