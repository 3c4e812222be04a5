//! The bundled fonts, and the few sizes in which they are used.

use std::sync::{Arc, LazyLock};

use egui::{FontData, FontDefinitions, FontFamily, FontId};

static SEMIBOLD: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("semibold".into()));

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

pub(crate) fn small() -> FontId {
    FontId::proportional(11.5)
}

/// The reason under a verdict.
pub(crate) fn note() -> FontId {
    FontId::proportional(12.0)
}

pub fn strong() -> FontId {
    FontId::new(13.0, SEMIBOLD.clone())
}

/// Badges and the captions of sections.
pub fn caption() -> FontId {
    FontId::new(11.0, SEMIBOLD.clone())
}

pub fn title() -> FontId {
    FontId::new(16.0, SEMIBOLD.clone())
}

pub fn display() -> FontId {
    FontId::new(24.0, SEMIBOLD.clone())
}

pub fn mono() -> FontId {
    FontId::monospace(12.0)
}

/// Ours first, then egui's own, then emoji, which not every system has. The system supplies Chinese.
pub(super) fn definitions() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let bundled: [(&str, &'static [u8]); 5] = [
        ("regular", include_bytes!("../../../assets/fonts/Inter-Regular.otf")),
        ("semibold", include_bytes!("../../../assets/fonts/Inter-SemiBold.otf")),
        ("mono", include_bytes!("../../../assets/fonts/JetBrainsMono-Regular.ttf")),
        ("icons", include_bytes!("../../../assets/fonts/Phosphor-Bold.ttf")),
        ("emoji", include_bytes!("../../../assets/fonts/NotoEmoji-Regular.ttf")),
    ];
    for (name, bytes) in bundled {
        let mut font = FontData::from_static(bytes);
        if name == "icons" {
            // On their own baseline they stand above the middle of the text.
            font.tweak.y_offset_factor = 0.07;
        }
        fonts.font_data.insert(name.to_owned(), Arc::new(font));
    }
    let mut fallbacks = fonts.families.remove(&FontFamily::Monospace).unwrap_or_default();
    fallbacks.push("emoji".to_owned());
    for (family, first) in [
        (FontFamily::Proportional, "regular"),
        (SEMIBOLD.clone(), "semibold"),
        (FontFamily::Monospace, "mono"),
    ] {
        let own = [first, "icons"].map(str::to_owned);
        fonts.families.insert(family, [&own[..], &fallbacks].concat());
    }
    fonts
}
