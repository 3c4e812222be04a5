//! The dialog that starts a tunnel, and shows its URL, state and log.

use std::cell::RefCell;
use std::rc::Weak;

use egui::{ScrollArea, Ui};
use itertools::Itertools;

use super::link::{Link, Phase};
use super::setup::{TunnelForm, UrlSource};
use crate::model::Address;
use crate::t;
use crate::ui::context::{AppContext, Dialog};
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button, Modal};

pub struct PublicDialog {
    link: Weak<RefCell<Link>>,
    form: TunnelForm,
}

impl PublicDialog {
    pub fn new(link: Weak<RefCell<Link>>) -> Self {
        Self { link, form: TunnelForm::default() }
    }
}

impl Dialog for PublicDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let Some(link) = self.link.upgrade() else { return false };
        let has_form = matches!(link.borrow().phase, Phase::Off | Phase::Failed(_));
        Modal::new(t!("public-title")).width(620.0).loses_nothing(!has_form).show(
            ui,
            &mut (&mut self.form, link.borrow_mut()),
            |ui, (form, link)| body(ui, context, form, link),
            |ui, (form, link)| match link.phase {
                Phase::Off | Phase::Failed(_) => start_button(ui, context, form, link),
                _ => stop_buttons(ui, context, link),
            },
        )
    }
}

fn body(ui: &mut Ui, context: &AppContext, form: &mut TunnelForm, link: &Link) {
    let name = link.phase.name();
    match &link.phase {
        Phase::Off => return form.show(ui, context, link.receiver),
        Phase::Failed(cause) => {
            widgets::notice(ui, Tone::Bad, name, |ui| ui.label(cause));
            if !link.news.lock().log.is_empty() {
                log(ui, link);
            }
            return form.show(ui, context, link.receiver);
        }
        Phase::Starting => drop(widgets::status(ui, Tone::Quiet, link.phase.icon(), name)),
        Phase::Dropped(cause) => {
            drop(widgets::notice(ui, Tone::Warning, name, |ui| ui.label(cause)))
        }
        Phase::Ready(url) => {
            for warning in link.change.iter().cloned().chain(context.config.public_url_problem(url))
            {
                widgets::card(ui, Tone::Warning, |ui| widgets::toned(ui, Tone::Warning, warning));
            }
            urls(ui, context, url);
        }
    }
    if link.program.is_some() {
        log(ui, link);
    }
}

/// The URL to register for each endpoint.
fn urls(ui: &mut Ui, context: &AppContext, url: &Address) {
    let endpoints = &context.config.endpoints;
    ui.label(if endpoints.len() > 1 {
        t!("public-register-several")
    } else {
        t!("public-register")
    });
    widgets::well(ui, |ui| {
        // As in the sidebar, the default one comes last.
        for endpoint in endpoints[1..].iter().chain(&endpoints[..1]) {
            let url = match endpoint.path.as_str() {
                "" => url.to_string(),
                path => [url.origin(), path].concat(),
            };
            let name = t!("public-copy-endpoint", name = &endpoint.name);
            let copy = |ui: &mut Ui| {
                widgets::copy_button(ui, name, || url.clone());
                if !endpoint.is_default() {
                    widgets::quiet(ui, &endpoint.name);
                } else if endpoints.len() > 1 {
                    widgets::quiet(ui, t!("side-other-paths"));
                }
            };
            widgets::split(ui, |ui| widgets::mono(ui, Tone::Plain, &url), copy);
        }
    });
}

fn log(ui: &mut Ui, link: &Link) {
    let lines = link.news.lock().log.iter().join("\n");
    widgets::caption(ui, t!("public-log"));
    widgets::well(ui, |ui| {
        let area = ScrollArea::vertical().id_salt("log").stick_to_bottom(true);
        let area = area.max_height(150.0).min_scrolled_height(150.0).auto_shrink([false, true]);
        area.show(ui, |ui| {
            if lines.is_empty() {
                widgets::quiet(ui, t!("public-log-empty"))
            } else {
                widgets::code(ui, Tone::Quiet, lines)
            }
        });
    });
}

fn start_button(ui: &mut Ui, context: &AppContext, form: &TunnelForm, link: &mut Link) {
    let plan = match link.receiver {
        None => Err(t!("public-no-receiver")),
        Some(_) if link.is_switching() => Err(t!("public-busy")),
        Some(_) => form.plan().map_err(|cause| cause.to_string()),
    };
    let text = if form.takes_a_url() { t!("public-use") } else { t!("public-start") };
    let button = Button::new(text).primary().icon(icon::GLOBE);
    // A tunnel opens the receiver to the internet.
    let button = if form.takes_a_url() { button } else { button.risky() };
    match (button.blocked(plan.as_ref().err().cloned()).show(ui).clicked(), plan) {
        (true, Ok(UrlSource::Run(program))) => link.run(ui.ctx(), context, Some(*program)),
        (true, Ok(UrlSource::Use(url))) => link.use_url(context, url),
        _ => {}
    }
    if Button::new(t!("widget-cancel")).show(ui).clicked() {
        ui.close();
    }
}

fn stop_buttons(ui: &mut Ui, context: &AppContext, link: &mut Link) {
    if Button::new(t!("public-close")).primary().show(ui).clicked() {
        ui.close();
    }
    let text = if link.program.is_some() { t!("public-stop") } else { t!("public-forget") };
    let blocked = link.is_switching().then(|| t!("public-busy"));
    if Button::new(text).icon(icon::STOP).blocked(blocked).show(ui).clicked() {
        link.run(ui.ctx(), context, None);
    }
}
