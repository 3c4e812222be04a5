//! Where a request goes and what is renewed on the way, for the editor and for batches.

use anyhow::{Result, anyhow};
use egui::Ui;
use serde::{Deserialize, Serialize};

use crate::engine::Config;
use crate::model::{Endpoint, IdChoice, KeyChoice, Secret, SendOptions, Target, TimeChoice};
use crate::t;
use crate::ui::context::{Action, AppContext};
use crate::ui::theme::{GAP, Tone, font};
use crate::ui::widgets::{self, Field, SecretField};

/// What a dropdown adds to the width of its text.
const DROPDOWN_EXTRA: f32 = 44.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Sign {
    /// The target's secret, else the endpoint's, else a typed one.
    #[default]
    Automatic,
    Endpoint(String),
    Target(String),
    Typed,
    Keep,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Time {
    #[default]
    Now,
    Original,
    Shifted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Id {
    #[default]
    Keep,
    New,
    Typed,
}

#[derive(Clone, PartialEq)]
enum Place {
    Url,
    Target(String),
    /// A target at another path.
    Moved,
    Ourselves(String),
    NewTarget,
}

/// The controls' state. It is saved with a draft, so a typed secret is kept apart from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// Without one, `url` counts.
    target: Option<String>,
    /// It may be a target's [edited URL](Config::moved_place).
    url: String,
    sign: Sign,
    time: Time,
    shift: String,
    id: Id,
    typed_id: String,
    keep_credentials: bool,
}

impl Choices {
    /// Aims it at a saved target's name or a URL, unless it has a place already.
    pub fn suggest(&mut self, config: &Config, to: Option<String>) {
        let Some(to) = to else { return };
        if !self.to().is_empty() {
            return;
        }
        match config.target(&to) {
            Some(target) => self.target = Some(target.name.clone()),
            None => self.url = to,
        }
    }

    /// For a file.
    pub fn hide_secrets(&mut self, config: &Config) {
        self.url = config.place_name(&self.url);
    }

    pub fn with_new_ids(self) -> Self {
        Self { id: Id::New, ..self }
    }

    pub fn aimed_like(self, other: &Self) -> Self {
        Self { target: other.target.clone(), url: other.url.clone(), ..self }
    }

    pub fn renews_ids(&self) -> bool {
        self.id == Id::New
    }

    /// A target's name or a URL; empty while there is neither.
    pub fn to(&self) -> &str {
        self.target.as_deref().unwrap_or(self.url.trim())
    }

    /// Why nothing can be sent yet.
    pub fn blocked(&self) -> Option<String> {
        Config::split_place(self.to()).1.is_empty().then(|| t!("send-nowhere"))
    }

    /// `typed` is what the secret field holds, if it is shown. With no place, the usual one counts.
    pub fn options(&self, typed: Option<Secret>) -> Result<SendOptions> {
        let key = match (&self.sign, typed) {
            (Sign::Endpoint(name), _) => KeyChoice::Endpoint(name.clone()),
            (Sign::Target(name), _) => KeyChoice::Target(name.clone()),
            (_, Some(secret)) => {
                crate::config::check_secret(&secret)?;
                KeyChoice::Given(secret.into())
            }
            (Sign::Typed, None) => return Err(anyhow!(t!("send-secret-missing"))),
            (Sign::Automatic | Sign::Keep, None) => KeyChoice::Automatic,
        };
        let time = match self.time {
            _ if self.sign == Sign::Keep => TimeChoice::Original,
            Time::Now => TimeChoice::Now,
            Time::Original => TimeChoice::Original,
            Time::Shifted => TimeChoice::Shifted(seconds(&self.shift)?),
        };
        let id = match (self.id, self.typed_id.trim()) {
            (Id::Keep, _) => IdChoice::Keep,
            (Id::New, _) => IdChoice::New,
            (Id::Typed, "") => return Err(anyhow!(t!("send-id-missing"))),
            (Id::Typed, id) => IdChoice::Exactly(id.to_owned()),
        };
        let (keep_signature, keep_credentials) = (self.sign == Sign::Keep, self.keep_credentials);
        let to = if self.blocked().is_some() { "" } else { self.to() }.to_owned();
        Ok(SendOptions {
            to,
            key,
            time,
            id,
            keep_signature,
            keep_credentials,
            ..Default::default()
        })
    }

    /// Whether the secret must be typed. `endpoint` is the endpoint of what is sent, if there is just one.
    pub fn needs_secret(&self, config: &Config, endpoint: Option<&Endpoint>) -> bool {
        let is_bare = endpoint.is_some_and(|endpoint| endpoint.keys.secrets.is_empty());
        self.sign == Sign::Typed
            || (self.sign == Sign::Automatic
                && is_bare
                && self.signing_target(config, endpoint).is_none())
    }

    fn signing_target(&self, config: &Config, endpoint: Option<&Endpoint>) -> Option<String> {
        let target = match endpoint {
            Some(endpoint) => config.place_for(self.to(), endpoint),
            None => config.place(self.to()),
        };
        target.ok().filter(Target::has_secret).map(|target| target.name)
    }

    /// The target and its URL, which fills the row. True while the URL is being typed.
    /// `receiver` is our own URL, where that is a place to offer.
    pub fn show_place(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        receiver: Option<String>,
    ) -> bool {
        self.show_place_for(ui, context, receiver, None)
    }

    /// The same, with the URL that the target has for this endpoint.
    pub fn show_place_for(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        receiver: Option<String>,
        endpoint: Option<&str>,
    ) -> bool {
        let shown = ui.vertical(|ui| {
            let is_typing =
                ui.horizontal(|ui| self.place_row(ui, context, receiver, endpoint)).inner;
            let target = context.config.target(self.to()).filter(|_| endpoint.is_none());
            if let Some(target) = target.filter(|target| !target.paths.is_empty()) {
                let endpoints = itertools::join(target.paths.keys(), ", ");
                widgets::hint(ui, t!("route-own-paths", endpoints = endpoints));
            }
            let moved =
                Config::split_place(self.to()).0.and_then(|name| context.config.target(name));
            if endpoint.is_none() && moved.is_some_and(|target| !target.paths.is_empty()) {
                widgets::toned(ui, Tone::Warning, t!("route-paths-unused"));
            }
            if let Some(warning) = context.config.left_behind(self.to()) {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
                widgets::toned(ui, Tone::Warning, warning);
            }
            is_typing
        });
        shown.inner
    }

    fn place_row(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        receiver: Option<String>,
        endpoint: Option<&str>,
    ) -> bool {
        let config = context.config.clone();
        let (moved, own_url) = Config::split_place(&self.url);
        let own_url = own_url.to_owned();
        let target = self.target.as_deref().or(moved).and_then(|name| config.target(name));
        let served = target.zip(endpoint).map(|(target, endpoint)| target.serving(endpoint));
        let target = served.as_ref().or(target);
        if target.is_none() {
            (self.target, self.url) = (None, own_url.clone());
        }
        let kept = config.place(self.to()).ok().filter(|place| !place.name.is_empty());
        let moved = kept.filter(|_| self.target.is_none());
        let moved =
            moved.map(|target| (Place::Moved, t!("editor-target-moved", name = target.name)));
        let unsaved = if moved.is_some() { Place::Moved } else { Place::Url };
        let mut place = self.target.clone().map_or(unsaved, Place::Target);
        let saved = config
            .targets
            .iter()
            .map(|target| (Place::Target(target.name.clone()), target.name.clone()));
        let ourselves = receiver.map(|url| (Place::Ourselves(url), t!("send-to-ourselves")));
        let others = moved.into_iter().chain([(Place::Url, t!("send-to-url"))]).chain(ourselves);
        let others = others.chain([(Place::NewTarget, t!("send-add-target"))]);
        let mut url = match target {
            Some(target) if self.target.is_some() => target.url.clone(),
            _ => own_url.clone(),
        };
        if widgets::dropdown(ui, t!("send-target"), &mut place, saved.chain(others)) {
            match place {
                Place::Url => (self.target, self.url) = (None, own_url),
                Place::Target(name) => (self.target, self.url) = (Some(name), own_url),
                Place::Ourselves(url) => (self.target, self.url) = (None, url),
                Place::NewTarget => context.emit(Action::AddTarget),
                Place::Moved => {}
            }
        }
        let field = Field::new(t!("send-url"), &mut url).hint("http://localhost:3000/webhook");
        let field = field.mono().show(ui);
        if field.changed() {
            (self.target, self.url) = match target {
                Some(target) if target.url == url => (Some(target.name.clone()), String::new()),
                Some(target) => (None, Config::moved_place(&target.name, &url)),
                None => (None, url),
            };
        }
        field.has_focus()
    }

    pub fn show_sign(
        &mut self,
        ui: &mut Ui,
        label: bool,
        config: &Config,
        endpoint: Option<&Endpoint>,
    ) {
        let of_target = |name: &str| t!("send-sign-target", name = name);
        let of_endpoint = |endpoint: &Endpoint| {
            if endpoint.is_default() {
                t!("send-sign-default")
            } else {
                t!("send-sign-endpoint", name = endpoint.path.as_str())
            }
        };
        let has_secret = |endpoint: &&Endpoint| !endpoint.keys.secrets.is_empty();
        let automatic = match (self.signing_target(config, endpoint), endpoint) {
            (Some(name), _) => of_target(&name),
            (None, Some(endpoint)) if has_secret(&endpoint) => of_endpoint(endpoint),
            (None, Some(_)) => t!("send-sign-below"),
            (None, None) => t!("send-sign-own"),
        };
        let targets = config.targets.iter().filter(|target| match endpoint {
            Some(endpoint) => target.serving(&endpoint.name).has_secret(),
            None => target.has_secret(),
        });
        let targets =
            targets.map(|target| (Sign::Target(target.name.clone()), of_target(&target.name)));
        let endpoints = config.endpoints.iter().filter(has_secret);
        let endpoints = endpoints
            .map(|endpoint| (Sign::Endpoint(endpoint.name.clone()), of_endpoint(endpoint)));
        let saved = targets
            .chain(endpoints)
            .filter(|(sign, name)| *name != automatic || *sign == self.sign);
        let mut options = vec![(Sign::Automatic, automatic.clone())];
        options.extend(saved);
        options.extend([(Sign::Typed, t!("send-sign-typed")), (Sign::Keep, t!("send-sign-keep"))]);
        choice(ui, label, t!("send-sign"), &mut self.sign, options);
    }

    pub fn show_time(&mut self, ui: &mut Ui, label: bool) {
        // A kept signature covers the time that it was made with.
        let is_kept = self.sign == Sign::Keep;
        let mut time = if is_kept { Time::Original } else { self.time };
        let options = [
            (Time::Now, t!("send-time-now")),
            (Time::Original, t!("send-time-original")),
            (Time::Shifted, t!("send-time-shifted")),
        ];
        let options = options.into_iter().filter(|(time, _)| !is_kept || *time == Time::Original);
        if choice(ui, label, t!("send-time"), &mut time, options.collect()) {
            self.time = time;
            if self.shift.is_empty() {
                self.shift = "-10m".to_owned();
            }
        }
        if time == Time::Shifted {
            short_field(ui, t!("send-shift"), &mut self.shift, 76.0);
        }
    }

    pub fn show_id(&mut self, ui: &mut Ui, label: bool) {
        let options = vec![
            (Id::Keep, t!("send-id-keep")),
            (Id::New, t!("send-id-new")),
            (Id::Typed, t!("send-id-typed")),
        ];
        choice(ui, label, t!("send-id"), &mut self.id, options);
        if self.id == Id::Typed {
            short_field(ui, t!("send-typed-id"), &mut self.typed_id, 150.0);
        }
    }

    pub fn show_credentials(&mut self, ui: &mut Ui) {
        ui.checkbox(&mut self.keep_credentials, t!("send-credentials"));
    }
}

pub fn show_secret(ui: &mut Ui, field: &mut SecretField) {
    field.show(ui, t!("send-secret"), t!("send-secret-hint"));
}

/// A dropdown. With `label` its name stands before it, and a wrapping row keeps the two together.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    label: bool,
    name: String,
    current: &mut T,
    options: Vec<(T, String)>,
) -> bool {
    if label {
        let chosen =
            options.iter().find(|(value, _)| value == current).map_or("", |(_, text)| text);
        let text = format!("{name}{chosen}");
        let galley = ui.painter().layout_no_wrap(text, font::body(), Tone::Plain.color(ui));
        make_room(ui, galley.size().x + GAP + DROPDOWN_EXTRA);
    }
    let pair = ui.horizontal(|ui| {
        label.then(|| widgets::quiet(ui, &name));
        widgets::dropdown(ui, name, current, options)
    });
    pair.inner
}

pub fn short_field(ui: &mut Ui, name: String, text: &mut String, width: f32) {
    make_room(ui, width + GAP);
    Field::new(&name, text).mono().width(width).show(ui).on_hover_text(name);
}

fn make_room(ui: &mut Ui, width: f32) {
    let is_begun = ui.cursor().left() > ui.max_rect().left();
    if ui.layout().main_wrap() && is_begun && ui.available_size_before_wrap().x < width {
        ui.end_row();
    }
}

fn seconds(text: &str) -> Result<i64> {
    crate::model::parse_shift(text).ok_or_else(|| anyhow!(t!("send-bad-shift")))
}
