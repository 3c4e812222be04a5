//! Opening a draft at a field, in the tabs alone.

use std::sync::Arc;

use egui::Event;
use egui_kittest::Harness;

use super::tabs::Tabs;
use crate::engine::{DraftBase, EditableHead, MessageEdits, OriginalBody};
use crate::model::{Draft, Field, Request};
use crate::ui::{job, theme};

/// The request after `9` is typed over what opening at the field selects.
fn typed_over(kind: &str, body: &[u8], field: Field) -> Request {
    let head =
        format!("POST /a?x=1&%E8%AE%A2=2 HTTP/1.1\r\nX-Id: old\r\nContent-Type: {kind}\r\n\r\n");
    let request = Request::from_bytes(head, "");
    let request = request.with_body(bytes::Bytes::copy_from_slice(body));
    let base = Arc::new(DraftBase {
        head: EditableHead::of(&request, |_| false),
        body: OriginalBody::of(&request),
        is_live: false,
        cipher: None,
        made_at: jiff::Timestamp::now(),
        draft: Draft { capture: None, endpoint: String::new(), provider: None, request },
    });
    let mut tabs = Tabs::default();
    tabs.wants_field = Some(field);
    let builder = Harness::builder().allow_missing_glyphs().with_context_setup(theme::install);
    let mut window = builder.build_ui_state(
        |ui, edits| tabs.show(ui, &base, edits, None, None),
        MessageEdits::default(),
    );
    while job::running(&window.ctx) > 0 {
        std::thread::yield_now();
    }
    window.run_steps(3);
    window.event(Event::Text("9".into()));
    window.run_steps(2);
    base.edited(window.state()).unwrap().request
}

#[test]
fn a_fields_value_is_selected_wherever_it_stands() {
    let (json, form) = ("application/json", "application/x-www-form-urlencoded");
    let large = format!(r#"{{"a":"{}","b":"old"}}"#, "x".repeat(2 << 20));
    for (kind, body, path) in [
        (json, r#"{"я":"b","b":[1,{"c":"old"}]}"#, "b[1].c"),
        (json, "{\r\n\"a\": 1,\r\n\"b\": \"old\"}", "b"),
        (form, "a=%41&b=old&c=", "b"),
        (json, &large, "b"),
    ] {
        let sent = typed_over(kind, body.as_bytes(), Field::Body(path.parse().unwrap()));
        assert!(*sent.body() == body.replace("old", "9"), "{path}");
    }
    let sent = typed_over(json, b"{}", Field::Header("x-id".into()));
    assert_eq!(sent.header_text("X-Id").as_deref(), Some("9"));
    assert_eq!(typed_over(json, b"{}", Field::Query("订".into())).target(), "/a?x=1&%E8%AE%A2=9");
}
