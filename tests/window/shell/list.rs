//! The list, its views, the filter and the plot.

use egui::{Key, Modifiers, vec2};
use hookloupe::model::CaptureId;

use super::shop::wait_for_rows;
use crate::bench::{Bench, Inspect};
use crate::harness::Drive;
use crate::support::{OTHER_SECRET, SECRET, snapex};

/// #1 and #3 are valid, #2 is not, and #4 repeats #1.
fn mixed() -> Bench {
    let bench = Bench::for_snapex();
    let forged =
        snapex::signed("/hook", "evt_2", &snapex::body("evt_2"), OTHER_SECRET, snapex::now());
    bench.capture([snapex::event("evt_1"), forged, snapex::event("evt_3"), snapex::event("evt_1")]);
    bench
}

#[test]
fn a_view_and_the_filter_narrow_the_list_together() {
    let bench = mixed();
    let mut window = bench.window();
    assert_eq!(window.find("Duplicates").value().as_deref(), Some("1"));
    window.click("Bad signature");
    wait_for_rows(&mut window, &[2]);
    window.wait_for("Signature invalid");
    window.fill("Filter", "inv-evt_1 ");
    window.wait_for("No capture matches");
    window.click("All");
    wait_for_rows(&mut window, &[4, 1]);
    window.wait_for("2 of 4 shown");
}

#[test]
fn the_filter_completes_and_names_a_mistake() {
    let bench = mixed();
    let mut window = bench.window();
    window.fill("Filter", "is:inv");
    window.wait_for("is:invalid ");
    window.press(Modifiers::NONE, Key::Tab);
    wait_for_rows(&mut window, &[2]);
    assert_eq!(window.find("Filter").value().as_deref(), Some("is:invalid "));
    window.fill("Filter", "status:abc ");
    window.wait_for("“abc” is not a status");
}

#[test]
fn a_new_request_neither_moves_the_row_under_the_pointer_nor_takes_the_selection() {
    let bench = mixed();
    let mut window = bench.window();
    let name = window.row(3);
    window.click(&name);
    let place = window.find(&name).rect();
    let live = snapex::body("evt_5").replace(r#""test""#, r#""live""#);
    window.receive(&snapex::signed("/hook", "evt_5", &live, SECRET, snapex::now()));
    window.wait_for("1 new");
    window.wait_for("has not accepted 1 request");
    assert_eq!(window.find(&name).rect(), place);
    window.find("1 new").hover();
    window.run_steps(5);
    assert!(window.sees("1 new"), "the button stays for a click");
    window.remove_cursor();
    wait_for_rows(&mut window, &[5, 4, 3, 2, 1]);
    assert!(window.sees("#3 · "));
}

#[test]
fn keys_select_a_range_and_deleting_it_asks_first() {
    let bench = mixed();
    let mut window = bench.window();
    window.press(Modifiers::NONE, Key::ArrowDown);
    window.press(Modifiers::SHIFT, Key::ArrowDown);
    window.wait_for("2 captures selected");
    window.press(Modifiers::NONE, Key::Delete);
    window.wait_for("Delete 2 captures?");
    window.click("Cancel");
    assert_eq!(bench.engine.history().counts().unwrap().total(), 4);
    window.press(Modifiers::NONE, Key::Delete);
    window.click("Delete");
    wait_for_rows(&mut window, &[4, 1]);
    window.wait_for("#1 · ");

    window.command("Clear the history");
    window.click("Delete everything");
    window.wait_for("Waiting for a webhook");
}

#[test]
fn a_selection_never_outlives_the_filter_that_showed_it() {
    let bench = mixed();
    let mut window = bench.window();
    window.press(Modifiers::COMMAND, Key::A);
    window.wait_for("4 captures selected");
    window.click("Bad signature");
    window.wait_for("#2 · ");
    window.command("Delete");
    window.wait_for("Delete capture #2?");
}

#[test]
fn dragging_over_the_plot_filters_by_time() {
    let bench = Bench::for_snapex();
    for (id, age) in [("evt_1", 3_000), ("evt_2", 2_900), ("evt_3", 0)] {
        bench.store_at(
            &snapex::event(id),
            jiff::Timestamp::from_second(snapex::now() - age).unwrap(),
        );
    }
    let mut window = bench.window();
    window.command("Show or hide the plot");
    window.fill("Filter", "evt_1 OR evt_2 OR evt_3 ");
    window.settle();
    let plot = window.find("Arrivals over time").rect();
    let (from, to) = (plot.left_center() + vec2(8.0, 0.0), plot.center());
    window.hover_at(from);
    window.drag_at(from);
    window.hover_at(to);
    window.drop_at(to);
    wait_for_rows(&mut window, &[2, 1]);
}

#[test]
fn what_another_process_captures_appears() {
    let home = crate::support::Home::for_snapex();
    let mut window = crate::harness::builder().build_eframe(|creation| {
        let open = crate::bench::options(&home.data());
        hookloupe::ui::Window::open(open, crate::bench::ANY_PORT).attach(&creation.egui_ctx)
    });
    window.wait_for("Waiting for a webhook");
    home.capture([snapex::event("evt_1")]);
    window.wait_for("Signature valid");
}

#[test]
fn an_idle_window_asks_for_no_frame() {
    let bench = mixed();
    let mut window = bench.window();
    window.select(2);
    window.fill("Filter", "is:valid ");
    window.rest();
    window.run_steps(120);
    assert!(!window.ctx.has_requested_repaint());
}

#[test]
fn an_edit_by_this_process_retests_its_row_and_only_another_process_causes_a_search() {
    let bench = mixed();
    let history = bench.engine.history();
    history.set_note(CaptureId(3), "needle").unwrap();
    let mut window = bench.window();
    window.fill("Filter", "needle ");
    wait_for_rows(&mut window, &[3]);
    window.settle();
    // Written past the store, so nothing but a search can find it.
    let file = rusqlite::Connection::open(bench.folder().join("history.sqlite")).unwrap();
    file.execute("UPDATE captures SET note = 'needle' WHERE id = 2", []).unwrap();

    history.set_pinned(&[CaptureId(3)], true).unwrap();
    history.set_note(CaptureId(1), "needle").unwrap();
    history.set_note(CaptureId(4), "needle").unwrap();
    wait_for_rows(&mut window, &[4, 3, 1]);
    history.set_note(CaptureId(3), "").unwrap();
    wait_for_rows(&mut window, &[4, 1]);

    bench.store().set_pinned(&[CaptureId(1)], true).unwrap();
    wait_for_rows(&mut window, &[4, 2, 1]);
}

#[test]
fn the_plot_counts_a_rechecked_capture_once() {
    let bench = Bench::default();
    bench.capture(["evt_1", "evt_2"].map(snapex::event));
    let history = bench.engine.history();
    let mut counts = hookloupe::engine::ArrivalCounts::default();
    let mut totals = || {
        counts.update(history, history.revision().unwrap()).unwrap();
        let seconds = counts.seconds().values();
        seconds.fold((0, 0), |sum, second| (sum.0 + second.good, sum.1 + second.unchecked))
    };
    assert_eq!(totals(), (0, 2));
    bench.change_default(|endpoint| endpoint.keys = crate::bench::keys(SECRET));
    bench.engine.recheck(|_, _| {}).unwrap();
    bench.capture([snapex::event("evt_3")]);
    assert_eq!(totals(), (3, 0));
}

#[test]
fn the_notice_of_a_full_share_ends_when_the_limit_grows_or_the_history_shrinks() {
    let bench = Bench::for_snapex();
    let set_limit = |mebibytes| {
        let mut preferences = bench.engine.config().preferences.clone();
        preferences.max_history = bytesize::ByteSize::mib(mebibytes);
        bench.engine.save_preferences(preferences).unwrap();
    };
    set_limit(16);
    bench.engine.watch(|| {});
    let forged = snapex::signed("/hook", "evt", &"x".repeat(900_000), OTHER_SECRET, snapex::now());
    let await_room = || {
        crate::support::eventually("room", || {
            bench.engine.status().full_share.is_none().then_some(())
        })
    };
    bench.capture(vec![forged.clone(); 6]);
    assert_eq!(bench.engine.status().full_share, Some(4 << 20));
    set_limit(20);
    await_room();

    bench.capture(vec![forged; 3]);
    assert_eq!(bench.engine.status().full_share, Some(5 << 20));
    let mut window = bench.window();
    window.command("Clear the history");
    window.click("Delete everything");
    await_room();
}

#[test]
fn a_job_that_panics_ends_and_the_window_says_so() {
    let bench = mixed();
    let mut window = bench.window();
    let mut job = hookloupe::ui::job::Job::<()>::default();
    job.start(&window.ctx, |_| panic!("planted"));
    window.wait_for("A task stopped because of a fault");
    window.wait_until("the job's end", |_| job.take().is_none() && job.has_failed());
    assert!(!job.is_running());
}

#[test]
fn a_filter_is_remembered_unless_it_holds_a_secret() {
    let bench = Bench::for_snapex();
    for (filter, is_kept) in [("order_1842", true), (crate::support::SECRET, false)] {
        let mut window = bench.window();
        window.fill("Filter", filter);
        window.state_mut().close();
        let saved = std::fs::read_to_string(bench.folder().join("window.json")).unwrap();
        assert_eq!(saved.contains(filter), is_kept, "{saved}");
    }
}
