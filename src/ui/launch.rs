//! Opens the native window, or says in a sentence why it cannot.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, anyhow};
use egui::ViewportBuilder;
use tokio_util::sync::CancellationToken;

use crate::engine::{ListenOptions, OpenOptions};
use crate::ui::startup::Window;
use crate::ui::theme::APP_ICON;

const WITHOUT_WINDOW: &str = "`hookloupe listen` receives requests without a window.";

/// Returns once the window has closed and what was in flight has finished.
pub fn run(open: OpenOptions, listen: ListenOptions) -> Result<()> {
    let interrupted = crate::engine::interrupted()?;
    let persistence_path = Some(open.folders()?.data.join("window-geometry.ron"));
    let window = Window::open(open, listen);
    let viewport = ViewportBuilder::default()
        .with_app_id("hookloupe")
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([720.0, 440.0])
        .with_icon(eframe::icon_data::from_png_bytes(APP_ICON)?);
    let options = eframe::NativeOptions { viewport, persistence_path, ..Default::default() };

    // The windowing crates panic when a system library is missing. Until the window is up, a
    // panic is therefore a message for the user, and is not printed as a crash.
    static OPENED: AtomicBool = AtomicBool::new(false);
    let print_panic = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if OPENED.load(Ordering::Relaxed) {
            print_panic(info);
        }
    }));
    let create: eframe::AppCreator = Box::new(|creation| {
        OPENED.store(true, Ordering::Relaxed);
        if let Some(url) = window.url() {
            anstream::eprintln!("Listening on {url}");
        }
        close_when(interrupted, creation.egui_ctx.clone());
        Ok(Box::new(window.attach(&creation.egui_ctx)))
    });
    match panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native("Hookloupe", options, create)))
    {
        Ok(result) => result.map_err(|cause| explain(&cause)),
        Err(payload) if OPENED.load(Ordering::Relaxed) => panic::resume_unwind(payload),
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied());
            Err(missing_library(text.unwrap_or_default()))
        }
    }
}

/// Ctrl+C in the terminal closes the window as its own button does, finishing what is in flight.
fn close_when(interrupted: CancellationToken, ctx: egui::Context) {
    std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().build()?;
        runtime.block_on(interrupted.cancelled());
        ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        std::io::Result::Ok(())
    });
}

fn explain(cause: &eframe::Error) -> anyhow::Error {
    let detail = cause.to_string();
    match cause {
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) if detail.contains("librar") => {
            missing_library(&detail)
        }
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => anyhow!(
            "There is no display to open the window on. Start Hookloupe from a desktop session{}. \
             {WITHOUT_WINDOW}",
            on_linux(", where DISPLAY or WAYLAND_DISPLAY names a running display")
        ),
        _ => anyhow!(
            "The window found no graphics driver that it can use. Install one{}. {WITHOUT_WINDOW}\n\
             Cause: {detail}",
            on_linux("; on Debian and Ubuntu, Mesa's is in libgl1, libegl1 and libgl1-mesa-dri")
        ),
    }
}

fn missing_library(detail: &str) -> anyhow::Error {
    anyhow!(
        "The window needs a system library that could not be loaded.{} {WITHOUT_WINDOW}\n\
         Cause: {detail}",
        on_linux(
            " On Debian and Ubuntu, install libxkbcommon-x11-0, libx11-xcb1, libxcursor1 and libxi6."
        )
    )
}

fn on_linux(advice: &str) -> &str {
    if cfg!(target_os = "linux") { advice } else { "" }
}
