use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use hookloupe::model::CaptureId;
use hookloupe::ui::compare::CompareDialog;

use crate::bench::{Bench, Inspect};
use crate::harness::Drive;
use crate::support::snapex::{body, event, now, signed};
use crate::support::{SECRET, post};

#[test]
fn a_conflict_is_compared_with_its_first_delivery_by_field_header_and_byte() {
    let bench = Bench::for_snapex();
    let other = body("evt_1").replace("10.50", "99.50").replace("Заказ", "Возврат");
    bench.capture([event("evt_1"), signed("/hook", "evt_1", &other, SECRET, now())]);
    let mut window = bench.window();
    window.select(2);
    window.press(Modifiers::COMMAND, Key::D);
    window.wait_for("− \"10.50\"");
    window.click("Swap sides");
    window.wait_for("+ \"10.50\"");
    window.wait_for("\"amount_usd\": \"99.50\",");
    window.click("Hex");
    window.wait_until("both sides as hex", |own| {
        own.query_all_by_label_contains("00000000  7b").count() == 2
    });
    window.click("Next difference");
    window.wait_for("Difference 2 of 2");
    window.click("Reply (0)");
    window.wait_for("The headers are the same.");
}

#[test]
fn either_side_takes_any_name_and_a_wrong_one_is_explained() {
    let bench = Bench::default();
    bench.capture([r#"{"a":1}"#, r#"{"a": 1}"#, r#"{"a":2}"#].map(|body| post("/", &[], body)));
    let mut window = bench.dialog(CompareDialog::captures(CaptureId(1), CaptureId(2)));
    window.wait_for("Difference 1 of 1");

    window.wait_for("Every field is the same.");
    for (name, shown) in [("a7", "There is no attempt 7."), ("x", "names nothing"), (" 3 ", "+ 2")]
    {
        window.fill("New side", name);
        window.wait_for(shown);
    }
}

#[test]
fn each_side_has_one_colour_in_the_legend_the_fields_and_the_bodies() {
    let bench = Bench::default();
    bench.capture([r#"{"a":"xx"}"#, r#"{"a":"yy"}"#].map(|body| post("/", &[], body)));
    let mut window = bench.dialog(CompareDialog::captures(CaptureId(1), CaptureId(2)));
    window.wait_for("Difference 1 of 1");
    window.rest();
    let texts = super::body::texts(&window);
    let colour = |wanted: &str| texts.iter().find(|(text, _)| text == wanted).unwrap().1;
    assert_eq!([colour("− \"xx\""), colour("xx")], [colour("−"); 2]);
    assert_eq!([colour("+ \"yy\""), colour("yy")], [colour("+"); 2]);
    assert_ne!(colour("−"), colour("+"));
}
