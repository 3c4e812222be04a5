//! Describing one's own provider, in a form or as a file, with a live verdict beside it.

use std::sync::Arc;

use anyhow::{Result, ensure};
use egui::{Ui, vec2};

use super::form::Form;
use super::trial::{TestRequest, Trial};
use crate::config::check_secret;
use crate::engine::work_out_scheme;
use crate::model::{CaptureId, Endpoint, Keys};
use crate::provider::{Outline, Provider, id_for};
use crate::signing::check_keys;
use crate::t;
use crate::ui::context::{AppContext, Dialog};
use crate::ui::dialogs::Change;
use crate::ui::job::{Derived, Job};
use crate::ui::theme::{Tone, icon};
use crate::ui::verdict::endpoint_name;
use crate::ui::widgets::{self, Button, Field, Modal, SecretField};

const WIDTH: f32 = 980.0;
/// The part of the dialog that the form takes.
const FORM_SHARE: f32 = 0.57;

#[derive(Default)]
pub struct ProviderDialog {
    capture: Option<CaptureId>,
    loading: Derived<(), Option<Arc<TestRequest>>>,
    test_request: Option<Arc<TestRequest>>,
    /// The provider whose file is being changed; `None` for a new one.
    saved_id: Option<String>,
    form: Box<Form>,
    /// Once the user turns to the file, it replaces the form.
    file: Option<String>,
    secret: SecretField,
    /// Whether the capture's path is to use the provider and secret, once the user has said.
    adopt: Option<bool>,
    search: Job<Option<Outline>>,
    /// Whether the last search found a scheme.
    found: Option<bool>,
    trial: Trial,
    /// Gives the endpoint that took the provider.
    change: Change<Option<Endpoint>>,
}

impl ProviderDialog {
    pub fn new(capture: Option<CaptureId>) -> Self {
        Self { capture, ..Self::default() }
    }

    /// Saving it replaces the provider `id`, even a built-in one.
    pub fn editing(id: String, file: String, capture: Option<CaptureId>) -> Self {
        Self { saved_id: Some(id), file: Some(file), ..Self::new(capture) }
    }

    fn update(&mut self, ui: &Ui, context: &AppContext) {
        if let (Some(id), None) = (self.capture, &self.test_request) {
            let loaded = self.loading.get(ui.ctx(), (), || {
                let engine = context.engine.clone();
                move || TestRequest::load(&engine, id).map(Arc::new)
            });
            self.test_request = loaded.cloned().flatten();
            if let Some(TestRequest { endpoint, .. }) = self.test_request.as_deref() {
                self.secret =
                    endpoint.keys.secrets.first().map(SecretField::holding).unwrap_or_default();
            }
        }
        if let Some(found) = self.search.take() {
            self.found = Some(found.is_some());
            if let Some(found) = found {
                *self.form = Form::filled(Outline { name: self.form.name.clone(), ..found });
            }
        }
    }

    /// The text of the file, and the id that it would be saved under.
    fn written(&self) -> Result<(String, String)> {
        let text = match &self.file {
            Some(text) => text.clone(),
            None => self.form.outline()?.to_file()?,
        };
        let provider = Provider::read("", &text).map_err(|problem| {
            anyhow::anyhow!(t!("own-line", line = problem.line, message = problem.message))
        })?;
        Ok((text, self.saved_id.clone().unwrap_or_else(|| id_for(&provider.name))))
    }

    fn keys(&self, test_request: &TestRequest) -> Keys {
        let secrets = Vec::from_iter(self.secret.secret());
        Keys { secrets, params: test_request.endpoint.keys.params.clone() }
    }

    fn has_new_secret(&self, test_request: &TestRequest) -> bool {
        let saved = &test_request.endpoint.keys.secrets;
        self.secret.secret().is_some_and(|secret| !saved.contains(&secret))
    }

    /// Unless the user says otherwise, a provider is adopted where that keeps a valid verdict
    /// and harms no other path.
    fn adopts_if_valid(&self, test_request: &TestRequest) -> bool {
        (self.saved_id.is_none() || self.has_new_secret(test_request))
            && !test_request.shares_home()
    }

    fn offer_adoption(&mut self, ui: &mut Ui, context: &AppContext, test_request: &TestRequest) {
        let is_valid = self.trial.is_valid();
        let mut adopts = self.adopt.unwrap_or(is_valid && self.adopts_if_valid(test_request));
        let label = if test_request.is_home_new {
            t!("own-adopt-new", path = &test_request.home.path)
        } else {
            t!("own-adopt", path = endpoint_name(&test_request.home, &context.config.endpoints))
        };
        if ui.checkbox(&mut adopts, label).changed() {
            self.adopt = Some(adopts);
        }
        if is_valid && !adopts && self.has_new_secret(test_request) {
            widgets::toned(ui, Tone::Warning, t!("own-secret-unsaved"));
        }
    }

    fn body(&mut self, ui: &mut Ui, context: &AppContext) {
        let width = ui.available_width();
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 20.0;
            for (share, is_form) in [(FORM_SHARE, true), (1.0 - FORM_SHARE, false)] {
                let size = vec2(width * share - 10.0, 0.0);
                ui.allocate_ui_with_layout(size, egui::Layout::default(), |ui| {
                    ui.set_width(size.x);
                    ui.spacing_mut().item_spacing = ui.ctx().global_style().spacing.item_spacing;
                    if is_form { self.description(ui) } else { self.test_bench(ui, context) }
                });
            }
        });
    }

    fn description(&mut self, ui: &mut Ui) {
        match &mut self.file {
            Some(text) => {
                Field::new(t!("own-file"), text).mono().rows(22).first().show(ui);
            }
            None => self.form.show(ui),
        }
    }

    fn test_bench(&mut self, ui: &mut Ui, context: &AppContext) {
        let written = self.written();
        let Some(test_request) = self.test_request.clone() else {
            widgets::notice(ui, Tone::Plain, t!("own-no-capture"), |ui| {
                widgets::quiet(ui, t!("own-no-capture-hint"))
            });
            return self.mistake(ui, written.err());
        };
        widgets::caption(ui, t!("own-tried-on", id = test_request.id));
        self.secret.show(ui, t!("keys-secret"), t!("own-secret-hint"));
        if self.file.is_none() {
            self.offer_search(ui, &test_request);
        }
        match written {
            Ok((text, _)) => self.trial.show(ui, &test_request, &text, &self.keys(&test_request)),
            Err(cause) => self.mistake(ui, Some(cause)),
        }
        self.offer_adoption(ui, context, &test_request);
        widgets::caption(ui, t!("own-headers"));
        test_request.show_headers(ui);
    }

    fn mistake(&self, ui: &mut Ui, mistake: Option<anyhow::Error>) {
        if let Some(cause) = mistake
            && (self.file.is_some() || self.form.is_begun())
        {
            widgets::error(ui, cause);
        }
    }

    fn offer_search(&mut self, ui: &mut Ui, test_request: &Arc<TestRequest>) {
        if self.search.is_running() {
            if widgets::progress(ui, t!("own-searching"), (0, 0)) {
                self.search = Job::default();
            }
            return;
        }
        let keys = self.keys(test_request);
        let blocked = keys.secrets.is_empty().then(|| t!("own-needs-secret"));
        if Button::new(t!("own-search")).icon(icon::WAND).blocked(blocked).show(ui).clicked() {
            let tried = test_request.clone();
            self.found = None;
            widgets::note_edit(ui);
            self.search.start(ui.ctx(), move |control| {
                work_out_scheme(&tried.request, &keys, tried.url.as_deref(), &control.cancel)
            });
        }
        match self.found {
            Some(true) => {
                widgets::hint(ui, t!("own-found"));
            }
            Some(false) => {
                widgets::toned(ui, Tone::Warning, t!("own-no-scheme"));
            }
            None => {}
        }
    }

    fn buttons(&mut self, ui: &mut Ui, context: &AppContext) {
        if self.change.buttons(ui, Button::new(t!("widget-save")).primary()) {
            let written = self.written();
            let replace = self.saved_id.is_some();
            let adopt = self.adopt;
            let tried = self.test_request.clone();
            let tried = tried.map(|tried| (self.keys(&tried), self.adopts_if_valid(&tried), tried));
            self.change.start(ui, context, move |engine| {
                let (text, id) = written?;
                ensure!(!id.is_empty(), t!("own-no-name"));
                let provider = Provider::read("", &text)?;
                // The verdict on the screen may be a keystroke behind.
                let adopter = tried.filter(|(keys, if_valid, tried)| {
                    adopt.unwrap_or_else(|| *if_valid && tried.is_valid(&provider, keys))
                });
                if let Some((keys, _, tried)) = &adopter {
                    // Found out first, so that a refusal leaves no file that a second try trips on.
                    let mut all = tried.home.keys.clone();
                    let mut new = keys.secrets.iter().filter(|new| !all.secrets.contains(new));
                    new.try_for_each(check_secret)?;
                    all.secrets.splice(0..0, keys.secrets.clone());
                    all.params.extend(keys.params.clone());
                    check_keys(&provider, &all)?;
                }
                engine.save_provider(&id, &text, replace)?;
                let adopt = |(keys, _, tried): (_, _, Arc<TestRequest>)| {
                    engine.adopt_provider(tried.id, &id, keys)
                };
                adopter.map(adopt).transpose()
            });
        }
        if self.file.is_none() {
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let text = self.form.outline().and_then(|outline| outline.to_file());
                let blocked = text.as_ref().err().map(ToString::to_string);
                let button = Button::new(t!("own-as-file")).flat().icon(icon::CODE);
                if button.blocked(blocked).show(ui).clicked() {
                    self.file = text.ok();
                }
            });
        }
    }
}

impl Dialog for ProviderDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        self.update(ui, context);
        let title = match &self.saved_id {
            Some(id) => format!("{id}.toml"),
            None => t!("own-title"),
        };
        let modal = Modal::new(title).width(WIDTH).error(self.change.error());
        let open = modal.show(
            ui,
            self,
            |ui, dialog| dialog.body(ui, context),
            |ui, dialog| dialog.buttons(ui, context),
        );
        let Some(adopter) = self.change.take() else { return open };
        let sentence = match adopter {
            Some(endpoint) => {
                t!("own-saved-for", path = endpoint_name(&endpoint, &context.config.endpoints))
            }
            None => t!("own-saved"),
        };
        context.toast(Tone::Good, sentence);
        false
    }
}
