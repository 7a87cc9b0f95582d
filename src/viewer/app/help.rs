//! The list of controls.

type Group = (&'static str, &'static [(&'static str, &'static str)]);

/// In three columns.
#[rustfmt::skip]
const COLUMNS: [&[Group]; 3] = [
    &[
        ("Camera", &[
            ("Left drag", "Orbit"),
            ("Alt + drag", "Orbit over a handle"),
            ("Middle drag", "Pan"),
            ("Shift + drag", "Pan"),
            ("Wheel", "Zoom toward the cursor"),
            ("Double click", "Set the orbit centre"),
            ("Right drag", "Look round"),
            ("Right + WASD", "Fly; Shift is faster"),
            ("Right + Q", "Fly down"),
            ("Right + E", "Fly up"),
            ("F", "Zoom to the selection"),
            ("Home", "Frame everything"),
            ("1", "Front view"),
            ("3", "Side view"),
            ("7", "Top view"),
            ("5", "Orthographic"),
        ]),
        ("Timeline", &[("Space", "Play or pause"), ("Comma", "One tick back"), ("Period", "One tick on")]),
    ],
    &[
        ("Tools", &[
            ("I", "Inspect"),
            ("O", "Probe"),
            ("K", "Throw"),
            ("X", "Shoot"),
            ("P", "Play"),
            ("U", "Steer"),
            ("R", "Measure"),
            ("Z", "Place a no-go zone"),
            ("Right click", "What can be done here"),
            ("Delete", "Remove what is pointed at"),
            ("Esc", "Inspect; then deselect"),
        ]),
        ("Probe", &[
            ("Ctrl + click", "Put it on the surface"),
            ("Arrows", "Nudge it; Shift is faster"),
            ("Page Up", "Raise it"),
            ("Page Down", "Lower it"),
        ]),
        ("Playing", &[("WASD", "Move"), ("Space", "Jump"), ("V", "First person"), ("Backspace", "Start again")]),
    ],
    &[
        ("Layers", &[
            ("M", "Mesh"),
            ("L", "Edges"),
            ("B", "Collision boxes"),
            ("G", "All cells"),
            ("C", "The probe's cell"),
            ("N", "Its normals"),
            ("T", "Its facing triangles"),
        ]),
        ("Findings", &[("]", "Next cause"), ("[", "Previous cause")]),
        ("Files", &[
            ("Ctrl + O", "Open"),
            ("Ctrl + S", "Save the scene"),
            ("F5", "Reload"),
            ("F12", "Screenshot"),
            ("Shift + F12", "With the panel"),
            ("Ctrl + Z", "Undo"),
            ("Ctrl + Shift + Z", "Redo"),
            ("H", "This list"),
        ]),
    ],
];

pub fn show(context: &egui::Context, open: &mut bool) {
    let (title, screen) = (concat!("Controls of colliscope ", env!("CARGO_PKG_VERSION")), context.content_rect());
    let window = egui::Window::new(title).open(open).collapsible(false).resizable(false).order(egui::Order::Foreground);
    window.pivot(egui::Align2::CENTER_CENTER).fixed_pos(screen.center()).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.horizontal_top(|ui| {
            for (column, groups) in COLUMNS.iter().enumerate() {
                egui::Grid::new(("controls", column))
                    .spacing([12.0, 1.0])
                    .show(ui, |ui| groups.iter().for_each(|group| rows(ui, group)));
                ui.add_space(12.0);
            }
        });
    });
}

fn rows(ui: &mut egui::Ui, (heading, keys): &Group) {
    ui.colored_label(super::theme::WARNING, *heading);
    ui.end_row();
    for (key, action) in *keys {
        ui.strong(super::keys::as_printed(key));
        ui.label(*action);
        ui.end_row();
    }
}
