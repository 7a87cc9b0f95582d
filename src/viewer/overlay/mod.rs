//! A function for each layer, from a [`Scene`] to plain draw data.

pub mod bodies;
mod boxes;
mod canvas;
mod character;
mod findings;
mod fit;
mod grid;
mod marks;
mod mesh;
mod normals;
pub mod palette;
mod probe;
mod reach;
mod steering;

use crate::geometry::Aabb;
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
    (Layer::Facing, grid::facing),
    (Layer::Explain, probe::explanation),
    (Layer::Cell, grid::probe_cell),
    (Layer::Normals, normals::in_cell),
    (Layer::Centroids, normals::centroids),
    (Layer::Hierarchy, character::hierarchy),
    (Layer::Bare, character::bare),
    (Layer::Air, character::air),
    (Layer::Hitboxes, character::hitboxes),
    (Layer::Skeleton, character::skeleton),
    (Layer::Uncovered, character::uncovered),
    (Layer::Bullets, character::bullets),
    (Layer::Path, steering::path),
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
}

impl Selection {
    pub fn bounds(self, scene: &Scene) -> Option<Aabb> {
        match self {
            Self::Part(part) => scene.mesh().parts().get(part).map(|part| part.bounds),
            Self::Hitbox(hitbox) => scene.actor().hitbox(hitbox).map(|shape| shape.bounds()),
        }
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
        paint(scene, &mut canvas).ok();
    }
    marks::selection(scene, &mut canvas, selected);
    marks::hovered_hitbox(scene, &mut canvas, hovered_hitbox);
    marks::ruler(scene, &mut canvas);
    canvas.finish()
}
