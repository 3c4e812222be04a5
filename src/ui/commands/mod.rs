//! The one table of commands behind the menus, the buttons, the keys and the palette.

mod menu;
mod palette;

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};
use strum::VariantArray;

pub use menu::{button, columns_menu, main_menu, selection_menu};
pub use palette::{Choice, Palette};

use crate::t;
use crate::ui::shortcuts;

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Command {
    Edit,
    Resend,
    ResendWithOptions,
    Retry,
    AuditWith,
    CopyCurl,
    CopyFreshCurl,
    CopyBody,
    SaveAs,
    ExportSelected,
    Compare,
    FirstDelivery,
    Pin,
    Note,
    Delete,
    NewEvent,
    SendSample,
    CatchUp,
    ResendList,
    Audit,
    OpenSaved,
    RunSaved,
    RunSavedWithOptions,
    StopSaved,
    ChooseFolder,
    AddColumn,
    ArrangeColumns,
    SortBy,
    SortByArrival,
    GroupByOrder,
    FoldGroups,
    Filter,
    TakeHint,
    GoToView,
    SaveView,
    RenameView,
    RemoveView,
    SelectAll,
    Import,
    Export,
    Prune,
    Clear,
    CopyUrl,
    PublicUrl,
    ToggleListening,
    EditEndpoint,
    AddEndpoint,
    AddTarget,
    Providers,
    NewProvider,
    Find,
    SwitchFocus,
    RequestTab,
    SignatureTab,
    TimelineTab,
    DeliveriesTab,
    ToggleSidebar,
    TogglePlot,
    ToggleTheme,
    ZoomIn,
    ZoomOut,
    ZoomReset,
    Palette,
    Settings,
    About,
    Quit,
}

/// What decides whether a command can run, and what some are called.
#[derive(Clone, Copy, Debug, Default)]
pub struct CommandState {
    pub stored: u64,
    pub listed: usize,
    /// The list is not yet complete.
    pub searching: bool,
    pub selected: usize,
    /// The capture in the detail pane repeats an earlier one.
    pub repeat: bool,
    pub pinned: bool,
    pub listening: bool,
    pub owed: bool,
    pub editing: bool,
    /// The list is sorted by a column, or is about to be.
    pub sorted: bool,
    pub grouped: bool,
    pub folded: bool,
    /// A view or the filter narrows the list, and the filter holds no mistake.
    pub narrowed: bool,
    pub in_saved_view: bool,
    /// The filter has a suggestion that can be taken.
    pub hinted: bool,
    /// The folder of saved events holds some.
    pub has_saved: bool,
    pub runs_saved: bool,
}

impl Command {
    pub fn label(self, now: &CommandState) -> String {
        match self {
            Self::Edit => t!("command-edit"),
            Self::Resend => t!("command-resend"),
            Self::ResendWithOptions => t!("command-replay"),
            Self::Retry => t!("command-retry"),
            Self::AuditWith => t!("command-audit-with"),
            Self::CopyCurl => t!("command-copy-curl"),
            Self::CopyFreshCurl => t!("command-copy-fresh-curl"),
            Self::CopyBody => t!("command-copy-body"),
            Self::ExportSelected => t!("command-export-selected"),
            Self::Compare => t!("command-compare"),
            Self::FirstDelivery => t!("command-first-delivery"),
            Self::Pin if now.pinned => t!("command-unpin"),
            Self::Pin => t!("command-pin"),
            Self::Note => t!("command-note"),
            Self::Delete => t!("command-delete"),
            Self::NewEvent => t!("command-new-event"),
            Self::SendSample => t!("command-send-sample"),
            Self::CatchUp => t!("command-catch-up"),
            Self::ResendList => t!("command-replay-all"),
            Self::Audit => t!("command-audit"),
            Self::SaveAs => t!("command-save-as"),
            Self::OpenSaved => t!("command-saved-pick"),
            Self::RunSaved => t!("command-saved-run"),
            Self::RunSavedWithOptions => t!("command-saved-options"),
            Self::StopSaved => t!("command-saved-stop"),
            Self::ChooseFolder => t!("command-saved-folder"),
            Self::AddColumn => t!("command-add-column"),
            Self::ArrangeColumns => t!("command-arrange-columns"),
            Self::SortBy => t!("command-sort-by"),
            Self::SortByArrival => t!("command-sort-by-arrival"),
            Self::GroupByOrder if now.grouped => t!("command-ungroup"),
            Self::GroupByOrder => t!("command-group"),
            Self::FoldGroups if now.folded => t!("command-unfold-groups"),
            Self::FoldGroups => t!("command-fold-groups"),
            Self::GoToView => t!("command-go-to-view"),
            Self::SaveView => t!("command-save-view"),
            Self::RenameView => t!("command-rename-view"),
            Self::RemoveView => t!("command-remove-view"),
            Self::TakeHint => t!("command-take-hint"),
            Self::Filter => t!("command-filter"),
            Self::SelectAll => t!("command-select-all"),
            Self::Import => t!("command-import"),
            Self::Export => t!("command-export"),
            Self::Prune => t!("command-prune"),
            Self::Clear => t!("command-clear"),
            Self::CopyUrl => t!("command-copy-url"),
            Self::PublicUrl => t!("command-public-url"),
            Self::ToggleListening if now.listening => t!("command-stop-listening"),
            Self::ToggleListening => t!("command-start-listening"),
            Self::EditEndpoint => t!("command-edit-endpoint"),
            Self::AddEndpoint => t!("command-add-endpoint"),
            Self::AddTarget => t!("command-add-target"),
            Self::Providers => t!("command-providers"),
            Self::NewProvider => t!("command-new-provider"),
            Self::Find => t!("command-find"),
            Self::SwitchFocus => t!("command-switch-focus"),
            Self::RequestTab => t!("command-request-tab"),
            Self::SignatureTab => t!("command-signature-tab"),
            Self::TimelineTab => t!("command-timeline-tab"),
            Self::DeliveriesTab => t!("command-deliveries-tab"),
            Self::ToggleSidebar => t!("command-toggle-sidebar"),
            Self::TogglePlot => t!("command-toggle-plot"),
            Self::ToggleTheme => t!("command-toggle-theme"),
            Self::ZoomIn => t!("command-zoom-in"),
            Self::ZoomOut => t!("command-zoom-out"),
            Self::ZoomReset => t!("command-zoom-reset"),
            Self::Palette => t!("command-palette"),
            Self::Settings => t!("command-settings"),
            Self::About => t!("command-about"),
            Self::Quit => t!("command-quit"),
        }
    }

    pub(crate) fn shortcut(self, ctx: &Context) -> Option<KeyboardShortcut> {
        let (plain, command) = (Modifiers::NONE, Modifiers::COMMAND);
        let shifted = command | Modifiers::SHIFT;
        let (modifiers, key) = match self {
            Self::Edit => (command, Key::E),
            Self::Resend => (command, Key::R),
            Self::ResendWithOptions => (shifted, Key::R),
            Self::CopyCurl => (command, Key::U),
            Self::SaveAs => (shifted, Key::E),
            Self::OpenSaved => (shifted, Key::O),
            Self::RunSaved => (shifted, Key::T),
            Self::Compare => (command, Key::D),
            Self::FirstDelivery => (command, Key::J),
            Self::Pin => (command, Key::P),
            Self::Note => (shifted, Key::N),
            Self::Delete if ctx.os().is_mac() => (command, Key::Backspace),
            Self::Delete => (plain, Key::Delete),
            Self::NewEvent => (command, Key::N),
            Self::Filter => (command, Key::L),
            Self::TakeHint => (command, Key::Period),
            Self::GoToView => (command, Key::T),
            Self::SaveView => (shifted, Key::S),
            Self::SelectAll => (command, Key::A),
            Self::Import => (command, Key::O),
            Self::Export => (command, Key::S),
            Self::CopyUrl => (shifted, Key::L),
            Self::Find => (command, Key::F),
            Self::SwitchFocus => (plain, Key::F6),
            Self::RequestTab => (command, Key::Num1),
            Self::SignatureTab => (command, Key::Num2),
            Self::TimelineTab => (command, Key::Num3),
            Self::DeliveriesTab => (command, Key::Num4),
            Self::ToggleSidebar => (command, Key::B),
            Self::ZoomIn => (command, Key::Plus),
            Self::ZoomOut => (command, Key::Minus),
            Self::ZoomReset => (command, Key::Num0),
            Self::Palette => (command, Key::K),
            Self::Settings => (command, Key::Comma),
            Self::Quit => (command, Key::Q),
            Self::Retry
            | Self::AuditWith
            | Self::CopyFreshCurl
            | Self::CopyBody
            | Self::ExportSelected
            | Self::SendSample
            | Self::CatchUp
            | Self::ResendList
            | Self::Audit
            | Self::RunSavedWithOptions
            | Self::StopSaved
            | Self::ChooseFolder
            | Self::AddColumn
            | Self::ArrangeColumns
            | Self::SortBy
            | Self::SortByArrival
            | Self::GroupByOrder
            | Self::FoldGroups
            | Self::RenameView
            | Self::RemoveView
            | Self::Prune
            | Self::Clear
            | Self::PublicUrl
            | Self::ToggleListening
            | Self::EditEndpoint
            | Self::AddEndpoint
            | Self::AddTarget
            | Self::Providers
            | Self::NewProvider
            | Self::TogglePlot
            | Self::ToggleTheme
            | Self::About => return None,
        };
        Some(KeyboardShortcut::new(modifiers, key))
    }

    /// Why the command cannot run now.
    pub(crate) fn blocked(self, now: &CommandState) -> Option<String> {
        use Command::*;
        let unless = |holds: bool, message| (!holds).then(|| t!(message));
        let selection = || unless(now.selected > 0, "command-needs-selection");
        match self {
            // With a draft on screen, the user would take it to be what is sent.
            Resend | ResendWithOptions => {
                selection().or(unless(!now.editing, "command-needs-no-editor"))
            }
            CopyCurl | CopyFreshCurl | ExportSelected | Pin | Delete | RequestTab
            | SignatureTab | TimelineTab | DeliveriesTab => selection(),
            Edit | Retry | AuditWith | CopyBody | Note | SwitchFocus => {
                selection().or(unless(now.selected == 1, "command-needs-one"))
            }
            FirstDelivery => selection()
                .or(unless(now.selected == 1, "command-needs-one"))
                .or(unless(now.repeat, "command-needs-repeat")),
            Compare => {
                unless(now.selected == 2 || (now.selected == 1 && now.repeat), "command-needs-two")
            }
            ResendList | SelectAll | Export => unless(!now.searching, "status-searching")
                .or(unless(now.listed > 0, "command-needs-requests")),
            Prune | Clear => unless(now.stored > 0, "command-needs-history"),
            CopyUrl | PublicUrl | SendSample => unless(now.listening, "command-needs-listening"),
            SaveAs => selection().filter(|_| !now.editing),
            OpenSaved => unless(now.has_saved, "command-needs-saved"),
            RunSaved | RunSavedWithOptions => unless(now.has_saved, "command-needs-saved")
                .or(unless(!now.runs_saved, "saved-running")),
            StopSaved => unless(now.runs_saved, "command-needs-run"),
            CatchUp => unless(now.owed, "command-needs-missed"),
            SortByArrival => unless(now.sorted, "command-needs-sort"),
            FoldGroups => unless(now.grouped, "command-needs-groups"),
            TakeHint => unless(now.hinted, "command-needs-hint"),
            SaveView => unless(now.narrowed, "command-needs-filter"),
            RenameView | RemoveView => unless(now.in_saved_view, "command-needs-saved-view"),
            AddColumn | ArrangeColumns | SortBy | GroupByOrder | GoToView | NewEvent | Audit
            | Filter | Import | ToggleListening | EditEndpoint | AddEndpoint | AddTarget
            | Providers | NewProvider | Find | ToggleSidebar | TogglePlot | ToggleTheme
            | ZoomIn | ZoomOut | ZoomReset | Palette | Settings | ChooseFolder | About | Quit => {
                None
            }
        }
    }

    /// Takes this frame's key press, if it is a command's. `list_has_keys` says that no field or
    /// other control has the keyboard.
    pub(crate) fn pressed(ctx: &Context, has_dialog: bool, list_has_keys: bool) -> Option<Self> {
        // No command takes Alt. With it the keys are another's: Option+Cmd+F, or a letter by AltGr.
        let has_alt = |event: &Event| matches!(event, Event::Key { pressed: true, modifiers, .. } if modifiers.alt);
        if ctx.input(|input| input.events.iter().any(has_alt)) {
            return None;
        }
        let usable = Self::VARIANTS.iter().copied().filter(|command| {
            if matches!(command, Self::Delete | Self::SelectAll) {
                return list_has_keys;
            }
            !has_dialog
                || matches!(command, Self::ZoomIn | Self::ZoomOut | Self::ZoomReset | Self::Quit)
        });
        let mut keyed: Vec<_> =
            usable.filter_map(|command| Some((command, command.shortcut(ctx)?))).collect();
        // On many keyboards, plus is the equals key with Shift.
        keyed.push((Self::ZoomIn, KeyboardShortcut::new(Modifiers::COMMAND, Key::Equals)));
        if ctx.os().is_mac() {
            if list_has_keys {
                let plain = |key| (Self::Delete, KeyboardShortcut::new(Modifiers::NONE, key));
                keyed.extend([Key::Backspace, Key::Delete].map(plain));
            }
            // Closing the only window ends the program.
            if !has_dialog {
                keyed.push((Self::Quit, KeyboardShortcut::new(Modifiers::COMMAND, Key::W)));
            }
        }
        // Ctrl+R also matches Ctrl+Shift+R, so the longer one is tried first.
        keyed.sort_by_key(|(_, keys)| !keys.modifiers.shift);
        let found = ctx.input_mut(|input| keyed.iter().find(|(_, k)| input.consume_shortcut(k)));
        found.map(|(command, _)| *command)
    }

    /// The keys as this system writes them, or nothing.
    pub fn keys(self, ctx: &Context) -> String {
        self.shortcut(ctx).map(|keys| shortcuts::text(ctx, keys)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use egui::os::OperatingSystem;
    use itertools::Itertools;

    use super::*;

    #[test]
    fn no_two_commands_share_keys_or_a_name() {
        let ctx = Context::default();
        for os in [OperatingSystem::Nix, OperatingSystem::Mac] {
            ctx.set_os(os);
            let keys = Command::VARIANTS.iter().filter_map(|command| command.shortcut(&ctx));
            assert!(keys.clone().all_unique());
            // macOS keeps these for itself.
            let reserved = [Key::H, Key::M, Key::Space, Key::Tab, Key::Backtick];
            assert!(keys.clone().all(|keys| !reserved.contains(&keys.logical_key)));
        }
        assert!(
            Command::VARIANTS
                .iter()
                .map(|command| command.label(&CommandState::default()))
                .all_unique()
        );
    }
}
