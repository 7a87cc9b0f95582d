//! The look of the panel.

use egui::{Color32, CornerRadius, FontId, TextStyle};

pub const PANEL: Color32 = Color32::from_rgb(33, 35, 40);
pub const TEXT: Color32 = Color32::from_rgb(214, 217, 222);
/// For results.
pub const BRIGHT_TEXT: Color32 = Color32::WHITE;
pub const FAINT_TEXT: Color32 = Color32::from_rgb(146, 151, 160);
pub const ACCENT: Color32 = Color32::from_rgb(52, 112, 160);
pub const WARNING: Color32 = Color32::from_rgb(240, 184, 82);
pub const ERROR: Color32 = Color32::from_rgb(255, 112, 104);

pub fn context() -> egui::Context {
    let context = egui::Context::default();
    apply(&context);
    context
}

pub fn apply(context: &egui::Context) {
    super::fonts::fall_back_on_the_system(context);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.indent = 14.0;
        style.spacing.slider_width = 104.0;
        style.spacing.tooltip_width = 340.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        (visuals.warn_fg_color, visuals.error_fg_color) = (WARNING, ERROR);
        visuals.weak_text_color = Some(FAINT_TEXT);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        visuals.indent_has_left_vline = false;
        visuals.collapsing_header_frame = true;
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(58, 62, 70);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(49, 52, 59);
    });
}

/// The backing of what floats over the scene.
pub fn card() -> egui::Frame {
    egui::Frame::new()
        .fill(Color32::from_rgba_unmultiplied(18, 19, 23, 222))
        .corner_radius(CornerRadius::same(5))
        .inner_margin(8)
}
