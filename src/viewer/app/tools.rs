//! The tools, each of which says what a click in the view does.

use egui::Key;

use super::App;
use super::panel::Section;
use crate::viewer::scene::Scene;
use crate::viewer::scene::tours::Tour;
use crate::viewer::settings::Layer;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Inspect,
    Probe,
    Throw,
    Shoot,
    Play,
    Steer,
    Measure,
    /// For one click, from the Steering section.
    Zone,
}

impl Tool {
    /// The strip, with each tool's name and key.
    pub const STRIP: [(Self, &str, Key); 7] = [
        (Self::Inspect, "Inspect", Key::I),
        (Self::Probe, "Probe", Key::O),
        (Self::Throw, "Throw", Key::K),
        (Self::Shoot, "Shoot", Key::X),
        (Self::Play, "Play", Key::P),
        (Self::Steer, "Steer", Key::U),
        (Self::Measure, "Measure", Key::R),
    ];

    /// What the mouse does. Each fits on one line of the smallest window.
    pub fn hint(self) -> &'static str {
        match self {
            Self::Inspect => "Click to inspect. Drag to orbit, scroll to zoom, and right-click for more.",
            Self::Probe => "Click to put the probe there. Shift + click ends its move there. F zooms to it.",
            Self::Throw => "Click what the probe is to be thrown at, or drag its arrow. Ctrl + click moves the probe.",
            Self::Shoot => "Click to shoot.",
            Self::Play => "W A S D move, Space jumps, a drag looks round, V is first person, a click starts there.",
            Self::Steer => "Click to set the walker's goal. Shift + click sets its start.",
            Self::Measure => "Click two points to measure between them.",
            Self::Zone => "Click the ground to place a no-go zone.",
        }
    }

    /// Why the scene has no use for it, if it has none.
    pub fn lacks(self, scene: &Scene) -> Option<&'static str> {
        match self {
            Self::Shoot if scene.character().is_none() => Some("It needs a character: File > Add to scene"),
            Self::Play | Self::Steer | Self::Zone if !scene.has_level() => {
                Some("It needs a level: File > Add to scene")
            }
            _ => None,
        }
    }

    /// The section that holds its settings.
    pub fn section(self) -> Option<Section> {
        match self {
            Self::Inspect => None,
            Self::Probe => Some(Section::Probe),
            Self::Throw => Some(Section::Throw),
            Self::Shoot => Some(Section::Shooting),
            Self::Play => Some(Section::Playing),
            Self::Steer | Self::Zone => Some(Section::Steering),
            Self::Measure => Some(Section::Measuring),
        }
    }
}

impl App {
    pub(super) fn choose_tool(&mut self, tool: Tool) {
        if let Some(reason) = tool.lacks(&self.scene) {
            return self.notices.news(reason);
        }
        (self.tool, self.panel.reveal) = (tool, tool.section());
        let wanted: &[Layer] = match tool {
            Tool::Probe | Tool::Throw => &[Layer::Probe, Layer::Contacts],
            Tool::Steer => &[Layer::Path],
            _ => &[],
        };
        let hidden: Vec<Layer> = wanted.iter().copied().filter(|&layer| !self.scene.shows(layer)).collect();
        self.scene.settings.set_layers(&hidden, true);
        // A thrown probe would be put down and fly off again.
        if tool == Tool::Probe {
            self.scene.settings.throw.velocity = None;
        }
    }

    pub(super) fn toggle_tool(&mut self, tool: Tool) {
        self.choose_tool(if self.tool == tool { Tool::Inspect } else { tool });
    }

    /// Takes up the tool of one of the demo's views, and brings its controls into sight.
    pub fn set_up_for(&mut self, tour: &Tour) {
        let (tool, section) = match tour.name {
            "boxes" => (Tool::Inspect, Section::Boxes),
            "grid" => (Tool::Probe, Section::Grid),
            "tunnelling" => (Tool::Throw, Section::Throw),
            "hitboxes" => (Tool::Shoot, Section::Shooting),
            "steering" => (Tool::Steer, Section::Steering),
            "findings" => (Tool::Inspect, Section::Findings),
            "recording" => (Tool::Inspect, Section::Recording),
            _ => (Tool::Inspect, Section::Scene),
        };
        (self.tool, self.panel.reveal) = (tool, Some(section));
        if let Some(clock) = tour.plays.filter(|_| self.scene.is_live()) {
            self.playback.restart(&mut self.scene, clock);
        }
    }
}
