//! The surfaces: the level, its collision shape where that is apart, and the character.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Canvas, Drawn, Swatch, bodies, palette};
use crate::Mesh;
use crate::geometry::cell_middles;
use crate::level::Level;
use crate::viewer::draw::{Color, Item, Surface, SurfaceStyle};
use crate::viewer::scene::{Derived, Outcome, Same, Scene};
use crate::viewer::settings::{ColorBy, Layer, Look, ShownShape};

/// Fewer triangles than this need no stand-ins.
const LIGHT_MESH: usize = 50_000;

type Kept = Derived<(), (Same<Mesh>, Option<Same<Level>>, ColorBy, Look, BTreeSet<String>), Surface>;

#[derive(Default)]
pub struct Surfaces {
    seen: Kept,
    bodies: bodies::Kept,
    character: Kept,
}

pub fn surfaces(scene: &Scene, canvas: &mut Canvas, is_animated: bool) {
    if scene.shows(Layer::Mesh) || scene.shows(Layer::Edges) {
        character(scene, canvas, is_animated).ok();
        level(scene, canvas).ok();
    }
}

fn character(scene: &Scene, canvas: &mut Canvas, is_animated: bool) -> Drawn {
    if scene.character_stands_apart() {
        let surface = build(scene, &canvas.drawings.surfaces.character, scene.actor().mesh()?, None)?;
        let list = &mut canvas.picture.list;
        if is_animated { &mut list.moving } else { &mut list.still }
            .push(Item::Surface(surface, style(scene, palette::CHARACTER)));
    }
    Ok(())
}

fn level(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    let (level, kept, shown) = (scene.collision().level()?, &canvas.drawings.surfaces, scene.settings.check.shape);
    let solid = style(scene, if scene.has_level() { palette::MESH } else { palette::CHARACTER });
    let visual = scene.files().visual.clone().filter(|_| scene.settings.check.visual.is_some());
    let is_plain = visual.is_none() && level.is_plain();
    if is_plain || shown != ShownShape::Collision {
        let of_bodies = Some(level.clone()).filter(|_| !is_plain && visual.is_none());
        let surface = build(scene, &kept.seen, visual.unwrap_or_else(|| level.mesh().clone()), of_bodies)?;
        canvas.picture.list.still.push(Item::Surface(surface, solid));
    }
    if !is_plain && shown != ShownShape::Visible {
        bodies::draw(scene, canvas, &kept.bodies, solid)?;
    }
    bodies::inspected(scene, canvas);
    if solid.cull_back_faces {
        canvas.legend(Swatch::Line(palette::BACK_FACE, 1.0), "back faces are culled");
    } else if solid.fill.is_some() && solid.back_tint.is_some() && back_faces_show(scene, canvas) {
        canvas.legend(Swatch::Fill(palette::BACK_FACE), "back face");
    }
    Ok(())
}

/// Judged by a few lines of sight, and only where the tree is there anyway.
fn back_faces_show(scene: &Scene, canvas: &Canvas) -> bool {
    const ACROSS: u32 = 16;
    scene.shows(Layer::Legend)
        && cell_middles(ACROSS)
            .map(|share| canvas.view.sight_line(share * canvas.view.size))
            .any(|line| scene.collision().pick(line).is_some_and(|hit| hit.back_face))
}

fn style(scene: &Scene, color: Color) -> SurfaceStyle {
    let (view, filled) = (&scene.settings.view, scene.shows(Layer::Mesh));
    SurfaceStyle {
        fill: filled.then_some(color.with_alpha(view.opacity)),
        back_tint: scene.shows(Layer::BackFaces).then_some(palette::BACK_FACE.with_alpha(0.8)),
        edges: scene.shows(Layer::Edges).then_some(if filled { palette::EDGE.with_alpha(0.55) } else { color }),
        cull_back_faces: view.cull_back_faces,
    }
}

/// With a level, only the parts that are seen in it.
fn build(scene: &Scene, kept: &Kept, mesh: Arc<Mesh>, level: Option<Arc<Level>>) -> Outcome<Surface> {
    let (view, is_live) = (&scene.settings.view, scene.is_live());
    let (color_by, look, hidden) = (view.color_by, view.look, view.hidden_parts.clone());
    let key = (Same(mesh.clone()), level.clone().map(Same), color_by, look, hidden.clone());
    kept.get(&scene.workshop, (), key, move |progress| {
        progress.begin("Preparing the mesh", 1)?;
        let is_seen = |part: usize| level.as_ref().is_none_or(|level| level.bodies_of_part(part)[0].seen);
        let parts =
            mesh.parts().iter().enumerate().filter(|&(index, part)| is_seen(index) && !hidden.contains(&part.name));
        let by_part = |index| palette::of_part(mesh.part_of(index));
        let by_material =
            |index| palette::of_material(mesh.material_of(index).and_then(|material| material.color), look);
        let color_of: Option<&dyn Fn(u32) -> Color> = match color_by {
            ColorBy::Plain => None,
            ColorBy::Part => Some(&by_part),
            ColorBy::Material if !mesh.has_colors() => None,
            ColorBy::Material => Some(&by_material),
        };
        let surface = Surface::new(mesh.clone(), parts.flat_map(|(_, part)| part.triangle_indices()), color_of);
        Ok(with_stand_ins_if(is_live, surface))
    })
}

/// Only a window, whose camera moves, has a use for them.
pub(super) fn with_stand_ins_if(is_live: bool, surface: Surface) -> Surface {
    if is_live && surface.mesh.triangle_count() > LIGHT_MESH { surface.with_stand_ins() } else { surface }
}
