//! The surfaces: the level, its collision shape where that is apart, and the character.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Canvas, Drawn, Swatch, palette};
use crate::Mesh;
use crate::level::Shapes;
use crate::viewer::draw::{Color, Item, Surface, SurfaceStyle};
use crate::viewer::scene::{Derived, Outcome, Same, Scene};
use crate::viewer::settings::{ColorBy, Layer, ShownShape};

/// Fewer triangles than this need no stand-ins.
const LIGHT_MESH: usize = 50_000;

type Kept = Derived<(), (Same<Mesh>, Option<Same<Shapes>>, ColorBy, BTreeSet<String>), Surface>;

#[derive(Default)]
pub struct Surfaces {
    seen: Kept,
    collision: Kept,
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
    let (shapes, kept, shown) = (scene.collision().shapes()?, &canvas.drawings.surfaces, scene.settings.check.shape);
    let solid = style(scene, if scene.has_level() { palette::MESH } else { palette::CHARACTER });
    if !shapes.are_apart() || shown != ShownShape::Collision {
        let (mesh, roles) = match scene.files().visual.clone() {
            Some(visual) => (visual, None),
            None => (scene.mesh(), Some(shapes.clone()).filter(|shapes| shapes.are_apart())),
        };
        canvas.picture.list.still.push(Item::Surface(build(scene, &kept.seen, mesh, roles)?, solid));
    }
    if shapes.are_apart() && shown != ShownShape::Visible {
        let style = if shown == ShownShape::Both {
            canvas.legend(Swatch::Fill(palette::COLLISION), "collision that is not seen");
            let fill = solid.fill.map(|_| palette::COLLISION.with_alpha(0.3));
            SurfaceStyle {
                fill,
                back_tint: None,
                edges: Some(palette::COLLISION.with_alpha(0.6)),
                cull_back_faces: false,
            }
        } else {
            solid
        };
        let only_apart = Some(shapes.clone()).filter(|_| shown == ShownShape::Both && scene.files().visual.is_none());
        let mesh = shapes.collision().clone();
        canvas
            .picture
            .list
            .still
            .push(Item::Surface(build_collision(scene, &kept.collision, mesh, only_apart)?, style));
    }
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
    let place = |cell: u32| {
        (glam::UVec2::new(cell % ACROSS, cell / ACROSS).as_dvec2() + 0.5) / f64::from(ACROSS) * canvas.view.size
    };
    scene.shows(Layer::Legend)
        && (0..ACROSS * ACROSS)
            .any(|cell| scene.collision().pick(canvas.view.sight_line(place(cell))).is_some_and(|hit| hit.back_face))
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

/// With `roles`, only the parts that are seen.
fn build(scene: &Scene, kept: &Kept, mesh: Arc<Mesh>, roles: Option<Arc<Shapes>>) -> Outcome<Surface> {
    let key = roles.clone();
    build_parts(scene, kept, mesh, key, scene.settings.view.color_by, move |_, part| {
        roles.as_ref().is_none_or(|shapes| shapes.role(part).is_seen())
    })
}

/// With `roles`, only the parts that are not drawn already as seen.
fn build_collision(scene: &Scene, kept: &Kept, mesh: Arc<Mesh>, roles: Option<Arc<Shapes>>) -> Outcome<Surface> {
    let (key, opened) = (roles.clone(), scene.mesh());
    build_parts(scene, kept, mesh, key, ColorBy::Plain, move |mesh, part| {
        let first = mesh.parts()[part].triangle_indices().next().unwrap_or_default();
        roles.as_ref().is_none_or(|shapes| !shapes.role(opened.part_of(shapes.opened_triangle(first))).is_seen())
    })
}

fn build_parts(
    scene: &Scene,
    kept: &Kept,
    mesh: Arc<Mesh>,
    roles: Option<Arc<Shapes>>,
    color_by: ColorBy,
    wanted: impl Fn(&Mesh, usize) -> bool + Send + 'static,
) -> Outcome<Surface> {
    let hidden = scene.settings.view.hidden_parts.clone();
    let needs_stand_ins = scene.is_live() && mesh.triangle_count() > LIGHT_MESH;
    kept.get(&scene.workshop, (), (Same(mesh.clone()), roles.map(Same), color_by, hidden.clone()), move |progress| {
        progress.begin("Preparing the mesh", 1)?;
        let parts = mesh
            .parts()
            .iter()
            .enumerate()
            .filter(|(index, part)| wanted(&mesh, *index) && !hidden.contains(&part.name));
        let by_part = |index| palette::of_part(mesh.part_of(index));
        let by_material = |index| palette::of_material(mesh.material_of(index).and_then(|material| material.color));
        let color_of: Option<&dyn Fn(u32) -> Color> = match color_by {
            ColorBy::Plain => None,
            ColorBy::Part => Some(&by_part),
            ColorBy::Material => Some(&by_material),
        };
        let surface = Surface::new(mesh.clone(), parts.flat_map(|(_, part)| part.triangle_indices()), color_of);
        Ok(if needs_stand_ins { surface.with_stand_ins() } else { surface })
    })
}
