//! The views of the demo.

use glam::{DVec3, dvec3};

use super::Clock;
use crate::query::CollisionTest;
use crate::viewer::demo::{FAULTS, RUN, first_view};
use crate::viewer::settings::{ColorBy, Layer, Settings};

#[derive(Clone)]
pub struct Tour {
    pub name: &'static str,
    /// Its caption.
    pub shows: &'static str,
    set_up: fn() -> Settings,
    pub plays: Option<Clock>,
}

pub const TOURS: [Tour; 7] = [
    Tour {
        name: "boxes",
        shows: "Each wall has a collision box, and the slanted wall's is far too big. Click it to turn or split it.",
        set_up: boxes,
        plays: None,
    },
    Tour {
        name: "grid",
        shows: "A query tests only the triangles in the probe's cells that face it. Drag the probe to see them change.",
        set_up: grid,
        plays: None,
    },
    Tour {
        name: "tunnelling",
        shows: "A fast probe passes a thin wall between two ticks. Try the swept test, or a higher tick rate.",
        set_up: tunnelling,
        plays: Some(Clock::Throw),
    },
    Tour {
        name: "hitboxes",
        shows: "Each joint carries a hitbox. Shoot at the character to see which one takes the hit.",
        set_up: hitboxes,
        plays: Some(Clock::Clip),
    },
    Tour {
        name: "steering",
        shows: "Obstacles repel the walker, which bends its path round the pillar. Drag the start or the goal.",
        set_up: steering,
        plays: Some(Clock::Walk),
    },
    Tour {
        name: "findings",
        shows: "This yard has one fault of each kind. Click a marker, or press Next, to see one close up.",
        set_up: findings,
        plays: None,
    },
    Tour {
        name: "recording",
        shows: "Two seconds of a real engine. Click a red mark on the timeline to see what it got wrong.",
        set_up: recording,
        plays: Some(Clock::Recording),
    },
];

impl Tour {
    pub fn settings(&self) -> Settings {
        let mut settings = (self.set_up)();
        settings.view.caption = Some(self.shows.to_owned());
        settings
    }
}

fn village(layers: &[Layer], position: DVec3, focal_point: DVec3) -> Settings {
    let mut settings = first_view();
    settings.character.position = Some(dvec3(0.0, 0.0, 4.0));
    settings.show_only(layers);
    settings.set_layers(&[Layer::Mesh, Layer::BackFaces, Layer::Axes, Layer::Legend], true);
    (settings.camera.position, settings.camera.focal_point) = (Some(position), Some(focal_point));
    settings
}

fn with_probe(mut settings: Settings, position: DVec3, radius: f64) -> Settings {
    (settings.probe.position, settings.probe.radius) = (Some(position), Some(radius));
    settings
}

fn boxes() -> Settings {
    let settings =
        village(&[Layer::Boxes, Layer::Probe, Layer::Contacts], dvec3(15.0, 8.0, 24.5), dvec3(7.4, 0.9, 13.2));
    with_probe(settings, dvec3(8.8, 0.9, 15.6), 0.4)
}

fn grid() -> Settings {
    let layers = [Layer::Cells, Layer::Cell, Layer::Normals, Layer::Centroids, Layer::Facing, Layer::Probe];
    let mut settings = village(&layers, dvec3(5.0, 5.0, 8.5), dvec3(0.6, 0.8, 0.6));
    settings.view.color_by = ColorBy::Plain;
    (settings.grid.cell_size, settings.normals.length) = (Some(2.0), Some(0.6));
    with_probe(settings, dvec3(1.3, 0.8, 1.2), 0.25)
}

fn tunnelling() -> Settings {
    let mut settings = village(&[Layer::Probe, Layer::Contacts], dvec3(22.5, 4.6, 10.6), dvec3(16.0, 0.9, 7.0));
    (settings.throw.velocity, settings.throw.tick_rate) = (Some(dvec3(0.0, 2.0, -12.0)), 15.0);
    settings.throw.test = CollisionTest::Facing;
    with_probe(settings, dvec3(16.5, 1.3, 9.9), 0.2)
}

fn hitboxes() -> Settings {
    let mut settings =
        village(&[Layer::Hitboxes, Layer::Bare, Layer::Bullets], dvec3(1.7, 1.7, 7.2), dvec3(0.0, 1.0, 4.0));
    settings.character.clip = Some("Wave".to_owned());
    settings.character.time = 0.8;
    settings
}

fn steering() -> Settings {
    let mut settings =
        village(&[Layer::Influence, Layer::Path, Layer::Hitboxes, Layer::Bullets], dvec3(1.5, 10.0, 13.5), DVec3::ZERO);
    (settings.steering.from, settings.steering.to) = (Some(dvec3(7.0, 0.0, 0.0)), Some(dvec3(-7.0, 0.0, 0.0)));
    settings.steering.time = Some(4.1);
    settings
}

fn findings() -> Settings {
    let mut settings = Settings { files: vec![FAULTS.into()], ..Settings::default() };
    settings.show_only(&[Layer::Mesh, Layer::BackFaces, Layer::Findings, Layer::Axes, Layer::Legend]);
    (settings.check.spawn, settings.check.speed) = (Some(dvec3(0.0, 0.0, 4.0)), Some(15.0));
    settings.throw.tick_rate = 30.0;
    settings
}

fn recording() -> Settings {
    let mut settings = Settings { files: vec![RUN.into()], ..Settings::default() };
    (settings.recording.tick, settings.recording.trail) = (Some(60), 1.0);
    (settings.camera.position, settings.camera.focal_point) =
        (Some(dvec3(-4.0, 15.0, 24.0)), Some(dvec3(0.0, 0.0, 1.0)));
    settings
}
