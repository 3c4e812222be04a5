//! A shop's orders, for the tests of the list.

use crate::bench::{Bench, Inspect, Window, keys};
use crate::harness::Drive;
use crate::support::{Message, SECRET, snapex};

const PROVIDER: &str = r#"
name = "Till"
detect = []

[scheme]
signed = "{timestamp}.{body}"
signature = "header:Webhook-Signature"
prefix = "v1="
timestamp = "header:Webhook-Timestamp"
tolerance = "300s"

[event]
id = "json:id"
type = "json:type"
order = "json:data.ref"
amount = [{ value = "json:data.cents", currency = "USD", unit = "minor" }]
"#;

pub fn body(id: u32, order: &str, cents: u32) -> String {
    format!(
        r#"{{"id":"evt_{id}","type":"paid","data":{{"ref":"{order}","cents":{cents},"buyer":"Иван {id}"}}}}"#
    )
}

pub fn paid(id: u32, order: &str, cents: u32) -> Message {
    snapex::signed("/hook", &format!("evt_{id}"), &body(id, order, cents), SECRET, snapex::now())
}

pub fn empty() -> Bench {
    let bench = Bench::default();
    let folder = bench.folder().join("providers");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("till.toml"), PROVIDER).unwrap();
    bench.engine.reload().unwrap();
    bench.change_default(|own| (own.provider, own.keys) = (Some("till".into()), keys(SECRET)));
    bench
}

/// #1, #3 and #5 are of order A, and #5 repeats #1. By amount they are 4, 2, 1, 5, 3.
pub fn orders() -> Bench {
    let bench = empty();
    let events = [(1, "A", 4990), (2, "B", 900), (3, "A", 16590), (4, "C", 50), (1, "A", 4990)];
    bench.capture(events.map(|(id, order, cents)| paid(id, order, cents)));
    bench
}

pub fn wait_for_rows(window: &mut Window, ids: &[i64]) {
    window.wait_until(&format!("the rows {ids:?}"), |window| window.rows() == ids);
}

/// Runs a command that asks for a choice, and takes the first for this text.
pub fn pick(window: &mut Window, command: &str, prompt: &str, text: &str) {
    window.command(command);
    window.fill(prompt, text);
    window.settle();
    window.press(egui::Modifiers::NONE, egui::Key::Enter);
    window.wait_gone(prompt);
}

/// Closes the window, and opens another on the same folder.
pub fn restart(bench: &Bench, mut window: Window) -> Window {
    window.state_mut().close();
    drop(window);
    bench.window()
}
