//! The bodies that collide: glass over what is seen, with each shape's true outline.

use std::collections::BTreeSet;
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, DVec3, dvec3};
use rustc_hash::FxHashMap;

use super::{Canvas, Drawn, MOST_LIVE, Swatch, palette};
use crate::Mesh;
use crate::arrays::Mapped;
use crate::level::{Body, BodyKind, BodyShape, Level, capsule_profile};
use crate::viewer::draw::{Color, Item, Sketch, Surface, SurfaceStyle};
use crate::viewer::scene::{Derived, Same, Scene};
use crate::viewer::settings::{BodySettings, ShownShape};

/// Up to this many edges are smooth lines. More are hairlines, which cost far less.
const FEW_EDGES: usize = 12_000;
/// Faces whose normals are closer than this, about a degree, are one flat side.
const FLAT: f64 = 0.9998;

/// With this many colliders over each other on average, glass cannot be read.
const THICKET: f64 = 2.5;

pub const MOVING: Color = Color::rgb(240, 170, 90);
pub const TRIGGER: Color = Color::rgb(200, 130, 240);

#[derive(Default)]
pub struct Kept([Derived<Same<Level>, Filter, Glass>; 3]);

/// Which bodies of a kind are drawn.
#[derive(Clone, PartialEq)]
struct Filter {
    settings: BodySettings,
    hidden_parts: BTreeSet<String>,
    /// Whether to take in those that are drawn as what is seen, too.
    takes_seen: bool,
    is_classic: bool,
}

/// The bodies of one kind, ready to draw.
struct Glass {
    /// Those whose triangles an author made, so that every edge means something.
    meshes: Option<Arc<Surface>>,
    shapes: Option<Arc<Surface>>,
    outlines: Arc<Sketch>,
}

pub fn color_of(kind: BodyKind) -> Color {
    match kind {
        BodyKind::Fixed => palette::COLLISION,
        BodyKind::Moving => MOVING,
        BodyKind::Trigger => TRIGGER,
    }
}

/// `solid` is how the fixed bodies are drawn when nothing else is.
pub fn draw(scene: &Scene, canvas: &mut Canvas, kept: &Kept, solid: SurfaceStyle) -> Drawn {
    let (level, shown) = (scene.collision().level()?, scene.settings.check.shape);
    let is_classic = scene.settings.is_classic();
    let kinds = [
        (BodyKind::Fixed, 0.3, if is_classic { "collision that is not seen" } else { "collision shape" }),
        (BodyKind::Moving, 0.22, "moving body"),
        (BodyKind::Trigger, 0.1, "trigger"),
    ];
    // Many panes of glass in a row would add up to a haze, so each is thinner. Where even that leaves a thicket of
    // outlines, as in a level that has few meshes yet, the colliders are drawn as solids.
    let panes = (!is_classic).then(|| scene.colliders_deep(&level));
    let thinning = panes.map_or(1.0, |panes| 0.5 / panes);
    for ((kind, opacity, meaning), kept) in kinds.into_iter().zip(&kept.0) {
        let is_alone = shown == ShownShape::Collision && kind == BodyKind::Fixed;
        let filter = Filter {
            settings: scene.settings.bodies.clone(),
            hidden_parts: scene.settings.view.hidden_parts.clone(),
            is_classic,
            takes_seen: is_alone || kind != BodyKind::Fixed || scene.settings.check.visual.is_some(),
        };
        if !level.bodies().iter().any(|body| filter.takes(body, kind)) {
            continue;
        }
        let (shared, is_live) = (level.clone(), scene.is_live());
        let glass = kept.get(&scene.workshop, Same(level.clone()), filter.clone(), move |progress| {
            progress.begin("Preparing the bodies", 1)?;
            Ok(Glass::new(&shared, kind, &filter, is_live))
        })?;
        let color = color_of(kind);
        let clear = SurfaceStyle {
            fill: solid.fill.map(|_| color.with_alpha(opacity * thinning)),
            back_tint: None,
            edges: None,
            cull_back_faces: false,
        };
        let (of_meshes, of_shapes) = match is_alone {
            true => (solid, SurfaceStyle { edges: None, ..solid }),
            false if panes >= Some(THICKET) && kind == BodyKind::Fixed => {
                let fill = solid.fill.map(|fill| color.with_alpha(scene.settings.view.opacity).mix(fill, 0.7));
                (SurfaceStyle { fill, ..solid }, SurfaceStyle { fill, edges: None, ..solid })
            }
            false => (SurfaceStyle { edges: Some(color.with_alpha(0.6 * thinning.sqrt())), ..clear }, clear),
        };
        let still = &mut canvas.picture.list.still;
        still.extend(glass.meshes.clone().map(|surface| Item::Surface(surface, of_meshes)));
        still.extend(glass.shapes.clone().map(|surface| Item::Surface(surface, of_shapes)));
        still.push(Item::Sketch(glass.outlines.clone()));
        match kind {
            BodyKind::Fixed if is_alone => {}
            BodyKind::Fixed => canvas.legend(Swatch::Fill(color), meaning),
            _ => canvas.minor_legend(Swatch::Fill(color), meaning),
        }
    }
    Ok(())
}

/// The outline of the body that was clicked, where the triangle that was hit is only one that we made.
pub fn inspected(scene: &Scene, canvas: &mut Canvas) {
    let Some((level, triangle)) = scene.collision().level().ok().zip(scene.settings.view.triangle) else { return };
    let Some(body) = level.body_at(triangle).filter(|body| body.shape.is_faceted_by_us()) else { return };
    for edge in outline(body, level.mesh()).into_iter().take(MOST_LIVE) {
        canvas.live.line(edge, 2.5, palette::SELECTED);
    }
    canvas.label(body.bounds.center(), crate::text::printable(&body.name), palette::SELECTED);
}

impl Filter {
    fn takes(&self, body: &Body, kind: BodyKind) -> bool {
        let is_drawn_as_seen = body.seen && body.facets.is_none();
        body.collides
            && body.kind == kind
            && (self.takes_seen || !is_drawn_as_seen)
            && self.settings.shows(body)
            && !self.hidden_parts.contains(&body.name)
    }
}

impl Glass {
    fn new(level: &Level, kind: BodyKind, filter: &Filter, is_live: bool) -> Self {
        let has_edges = |body: &Body| matches!(*body.shape, BodyShape::Mesh(_) | BodyShape::HeightField(_));
        let surface = |with_edges: bool| {
            let mesh = level.triangles_of(|body| filter.takes(body, kind) && has_edges(body) == with_edges)?.mesh;
            let all = 0..mesh.triangle_count() as u32;
            Some(Arc::new(super::mesh::with_stand_ins_if(is_live, Surface::new(mesh, all, None))))
        };
        let shapes = level.bodies().iter().filter(|body| filter.takes(body, kind) && !has_edges(body));
        let edges: Vec<[DVec3; 2]> = shapes.flat_map(|body| outline(body, level.mesh())).collect();
        let alpha = if filter.is_classic || edges.len() <= FEW_EDGES / 4 { 0.85 } else { 0.4 };
        let (mut sketch, color) = (Sketch::new(level.mesh().origin()), color_of(kind).with_alpha(alpha));
        for &edge in &edges {
            if edges.len() <= FEW_EDGES { sketch.line(edge, 1.3, color) } else { sketch.hairline(edge, color) }
        }
        Self { meshes: surface(true), shapes: surface(false), outlines: Arc::new(sketch.baked()) }
    }
}

/// The lines by which a shape is known: the circles of a round one, and the true edges of any other.
fn outline(body: &Body, mesh: &Mesh) -> Vec<[DVec3; 2]> {
    let (profile, rings) = match *body.shape {
        BodyShape::Sphere { radius } => (capsule_profile([radius; 2], 0.0), vec![DVec2::new(radius, 0.0)]),
        BodyShape::Capsule { radii, length } => (
            capsule_profile(radii, length),
            vec![DVec2::new(radii[0], -length / 2.0), DVec2::new(radii[1], length / 2.0)],
        ),
        BodyShape::Cylinder { radii, length } => {
            let ends = vec![DVec2::new(radii[0], -length / 2.0), DVec2::new(radii[1], length / 2.0)];
            (ends.clone(), ends)
        }
        _ => return creases(body, mesh),
    };
    const SIDES: u32 = 48;
    let at = |DVec2 { x: radius, y: height }: DVec2, side: u32| {
        let way = DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES)) * radius;
        body.transform.transform_point3(dvec3(way.x, height, way.y))
    };
    let around = rings.iter().flat_map(|&ring| (0..SIDES).map(move |side| [at(ring, side), at(ring, side + 1)]));
    let along = (0..4).flat_map(|quarter| {
        profile.array_windows().map(move |ends: &[DVec2; 2]| ends.mapped(|end| at(end, quarter * SIDES / 4)))
    });
    around.chain(along).collect()
}

/// The edges that are open, or at which the surface turns.
fn creases(body: &Body, mesh: &Mesh) -> Vec<[DVec3; 2]> {
    let faces: Vec<_> = match &body.facets {
        Some(sourced) => sourced.facets.triangles().collect(),
        None => mesh.parts()[body.part].triangle_indices().map(|index| mesh.triangle(index)).collect(),
    };
    let key = |ends: [DVec3; 2]| ends.mapped(|end| end.to_array().mapped(f64::to_bits));
    let normals: FxHashMap<_, DVec3> =
        faces.iter().flat_map(|face| face.edges().mapped(|edge| (key(edge), face.normal()))).collect();
    let is_crease = |&[a, b]: &[DVec3; 2]| match normals.get(&key([b, a])) {
        Some(other) => key([a, b]) < key([b, a]) && other.dot(normals[&key([a, b])]) < FLAT,
        None => true,
    };
    faces.iter().flat_map(|face| face.edges()).filter(is_crease).collect()
}
