//! A function for each layer, from a [`Scene`] to plain draw data.

pub mod bodies;
mod boxes;
mod canvas;
mod character;
mod classic;
mod field;
mod findings;
mod fit;
mod grid;
mod marks;
mod mesh;
mod nearby;
mod normals;
pub mod palette;
mod probe;
mod reach;
mod recording;
mod steering;

use crate::boxes::PartBox;
use crate::geometry::OrientedBox;
use crate::viewer::camera::View;
use crate::viewer::scene::{Scene, Unready};
use crate::viewer::settings::Layer;
use canvas::Canvas;
pub use canvas::{Drawings, Entry, Picture, Swatch};

/// The most things of one kind that a layer draws afresh in every frame. A cell can hold a whole mesh.
const MOST_LIVE: usize = 5000;

/// A layer that is not ready draws nothing. The scene's workshop has already noted why.
type Drawn = Result<(), Unready>;
type Painter = fn(&Scene, &mut Canvas) -> Drawn;

/// In drawing order. `edges` and `back-faces` are styles of the mesh; `axes` and `legend` are painted flat.
const LAYERS: &[(Layer, Painter)] = &[
    (Layer::Fit, fit::distances),
    (Layer::Ground, marks::ground),
    (Layer::Slope, reach::slope),
    (Layer::Reach, reach::reach),
    (Layer::Influence, steering::influence),
    (Layer::Traps, steering::traps),
    (Layer::Mismatched, normals::mismatched),
    (Layer::Cells, grid::all_cells),
    (Layer::Tree, grid::tree),
    (Layer::AllNormals, normals::all),
    (Layer::VertexNormals, normals::at_vertices),
    (Layer::Boxes, boxes::boxes),
    (Layer::Facing, nearby::facing),
    (Layer::Explain, probe::explanation),
    (Layer::Cell, nearby::cells),
    (Layer::Normals, nearby::normals),
    (Layer::Centroids, nearby::centroids),
    (Layer::Hierarchy, character::hierarchy),
    (Layer::Bare, character::bare),
    (Layer::Air, character::air),
    (Layer::Hitboxes, character::hitboxes),
    (Layer::Skeleton, character::skeleton),
    (Layer::Uncovered, character::uncovered),
    (Layer::Bullets, character::bullets),
    (Layer::Path, steering::path),
    (Layer::Replay, recording::bodies),
    (Layer::Trails, recording::trails),
    (Layer::RecordedQueries, recording::queries),
    (Layer::RecordedContacts, recording::contacts),
    (Layer::Findings, findings::findings),
    (Layer::Player, reach::player),
    (Layer::Probe, probe::probe),
    (Layer::Contacts, probe::contacts),
];

/// What was chosen in the window, besides a triangle or a finding, which the settings keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    Part(usize),
    Hitbox(usize),
    /// The body of a recording that the settings name.
    Recorded,
    /// One of the collision boxes of a part. It is named by the part, so that it outlasts a split.
    Box {
        part: usize,
        nth: usize,
    },
}

impl Selection {
    pub fn outline(self, scene: &Scene) -> Option<OrientedBox> {
        match self {
            Self::Part(part) => scene.mesh().parts().get(part).map(|part| part.bounds.into()),
            Self::Hitbox(hitbox) => scene.actor().hitbox(hitbox),
            Self::Recorded => {
                let body = scene.replay()?.inspected()?;
                let own = body.solid().map(|solid| OrientedBox::from(solid.mesh().bounds()));
                Some(own.map_or(body.bounds().into(), |own| own.transformed(&body.pose().affine())))
            }
            Self::Box { .. } => self.part_box(scene).map(|part_box| part_box.shape()),
        }
    }

    pub fn part_box(self, scene: &Scene) -> Option<PartBox> {
        let Self::Box { part, nth } = self else { return None };
        let boxes = scene.collision().boxes().ok().filter(|_| scene.shows(Layer::Boxes))?;
        boxes.boxes().iter().filter(|part_box| part_box.part == part).take(nth + 1).last().cloned()
    }
}

/// `is_animated` says that a character is playing, and so must stay out of the cached picture.
pub fn compose(
    scene: &Scene,
    drawings: &Drawings,
    view: &View,
    selected: Option<Selection>,
    hovered_hitbox: Option<usize>,
    is_animated: bool,
) -> Picture {
    let mut canvas = Canvas::new(scene, drawings, view);
    mesh::surfaces(scene, &mut canvas, is_animated);
    for &(layer, paint) in LAYERS.iter().filter(|&&(layer, _)| scene.shows(layer)) {
        canvas.layer = layer;
        classic::painter(scene, layer).unwrap_or(paint)(scene, &mut canvas).ok();
    }
    marks::selection(scene, &mut canvas, selected);
    marks::hovered_hitbox(scene, &mut canvas, hovered_hitbox);
    marks::ruler(scene, &mut canvas);
    canvas.finish()
}
