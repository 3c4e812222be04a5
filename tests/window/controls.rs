//! The shared controls and off-frame work.

use egui::{Key, Modifiers};
use hookloupe::ui::job::{Derived, Job};
use hookloupe::ui::widgets::{self, Modal, SecretField};

use crate::harness::{Drive, panel};

#[test]
fn a_pasted_secret_loses_its_surroundings_and_a_key_keeps_its_lines() {
    let mut window = panel(SecretField::default(), |ui, field| {
        field.show(ui, "Secret", String::new());
    });
    for (pasted, kept) in [(" whsec_1\r\n", "whsec_1"), ("--A--\nQQ\n--B--\n", "--A--\nQQ\n--B--")]
    {
        window.fill("Secret", pasted);
        assert_eq!(window.state().secret().unwrap().expose(), kept);
    }
}

#[test]
fn cancel_reaches_running_work_and_its_result_still_arrives() {
    let mut window = panel((Job::default(), None), |ui, (job, result)| {
        *result = result.or(job.take());
        if job.is_running() && widgets::progress(ui, "Working", job.progress()) {
            job.cancel();
        }
    });
    let ctx = window.ctx.clone();
    window.state_mut().0.start(&ctx, |control| {
        control.report(3, 9);
        while !control.cancel.is_cancelled() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        "stopped"
    });
    window.wait_for("3 of 9");
    window.click("Cancel");
    window.wait_until("the result", |window| window.state().1 == Some("stopped"));
}

#[test]
fn a_derived_value_is_never_shown_under_another_key() {
    let mut window = panel((1, Derived::default()), |ui, (key, derived)| {
        let number = *key;
        if let Some(square) = derived.get(ui.ctx(), number, || move || number * number) {
            assert_eq!(*square, number * number);
            ui.label(format!("is {square}"));
        }
    });
    for key in 2..=12 {
        window.state_mut().0 = key;
        window.step();
    }
    window.wait_for("is 144");
}

#[test]
fn a_dialog_closes_on_escape_but_not_on_a_click_beside_it() {
    let mut window = panel(true, |ui, open| {
        *open = *open && Modal::new("Question").show(ui, &mut (), |_, _| {}, |_, _| {});
    });
    window.wait_for("Question");
    window.drag_at(egui::pos2(30.0, 30.0));
    window.drop_at(egui::pos2(30.0, 30.0));
    window.run_steps(3);
    assert!(window.state());
    window.press(Modifiers::NONE, Key::Escape);
    assert!(!window.state());
}
