//! Pictures of the main screens in both themes, compared with those in `tests/snapshots`.
//!
//! They need Mesa's software renderer and `TZ=UTC`, so they run only with `--ignored`.
//! `UPDATE_SNAPSHOTS=1` accepts a change.

use egui::{Key, Modifiers, Theme};
use egui_kittest::kittest::Queryable;
use egui_kittest::{SnapshotOptions, SnapshotResults};
use hookloupe::model::Endpoint;
use jiff::Timestamp;

use crate::bench::{ANY_PORT, Bench, Inspect, Window, keys};
use crate::harness::{Drive, builder};
use crate::support::{SECRET, post, snapex};

/// Long past, so that no picture depends on today's date.
const START: i64 = 1_780_000_000;

/// With no Chinese, since the system's fonts are not used.
fn history() -> Bench {
    let bench = Bench::default();
    let (name, path, provider) = ("snapex".into(), "/snapex".into(), Some("snapex".into()));
    let endpoint = Endpoint { name, path, provider, keys: keys(SECRET), ..Endpoint::default() };
    bench.engine.save_endpoint(None, endpoint).unwrap();
    // Never sent to.
    bench.add_target("Local app", "http://127.0.0.1:3000/hooks", None);
    let at = |seconds| Timestamp::from_second(START + seconds).unwrap();
    bench.store_at(&post("/health", &[], ""), at(0));
    for (id, kind, arrival, age, space) in [
        ("evt_1", "expired", 60, 420, ""),
        ("evt_2", "created", 200, 1, ""),
        ("evt_3", "awaiting", 260, 1, " "),
        ("evt_4", "paid", 500, 1, ""),
        ("evt_4", "paid", 510, 1, ""),
    ] {
        let body = snapex::body(id).replace("paid", kind).replace(" 订单", "");
        let signed = snapex::signed("/snapex", id, &body, SECRET, START + arrival - age);
        let body = body.replace(',', &format!(",{space}")).replace("\":", &format!("\":{space}"));
        bench.store_at(&crate::support::Message { body: body.into(), ..signed }, at(arrival));
    }
    bench
}

struct Camera {
    window: Window,
    theme: Theme,
}

impl Camera {
    fn new(bench: &Bench, theme: Theme, size: [f32; 2]) -> Self {
        assert_eq!(
            jiff::tz::TimeZone::system().to_offset(Timestamp::now()).seconds(),
            0,
            "set TZ=UTC"
        );
        let builder = builder().with_size(size).with_theme(theme).with_render_cursor(false);
        Self { window: bench.window_from(builder.wgpu(), ANY_PORT), theme }
    }

    fn take(&mut self, name: &str, results: &mut SnapshotResults) {
        let window = &mut self.window;
        window.remove_cursor();
        window.rest();
        // The system picks the port.
        let url = window.state().url().unwrap();
        let places: Vec<_> = window.query_all_by_label(&url).map(|node| node.rect()).collect();
        places.into_iter().for_each(|place| window.mask(place.expand(1.0)));
        let theme = if self.theme == Theme::Dark { "dark" } else { "light" };
        // Versions of Mesa differ in a few edge pixels.
        let options = SnapshotOptions::new().threshold(2.0).max_failed_pixels(40);
        results.add(window.try_snapshot_options(format!("{name}-{theme}"), &options));
    }
}

#[test]
#[ignore = "needs a software renderer"]
fn the_main_screens_look_as_they_did() {
    let mut results = SnapshotResults::new();
    for theme in [Theme::Dark, Theme::Light] {
        let (empty, bench) = (Bench::default(), history());
        Camera::new(&empty, theme, [1000.0, 640.0]).take("welcome", &mut results);
        Camera::new(&bench, theme, [1000.0, 640.0]).take("small", &mut results);

        let mut camera = Camera::new(&bench, theme, [1440.0, 760.0]);
        camera.take("inspect", &mut results);
        camera.window.press(Modifiers::COMMAND, Key::E);
        camera.take("resend", &mut results);
        camera.window.select(4);
        camera.window.press(Modifiers::COMMAND, Key::Num2);
        camera.take("diagnose", &mut results);
    }
    results.unwrap();
}
