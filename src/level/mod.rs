//! What a game collides with: a list of bodies, each with a shape, a place, a kind and layers.
//!
//! ```
//! use colliscope::glam::dvec3;
//! use colliscope::level::LevelOptions;
//!
//! let obj = "o Rug\nv 0 1 0\nv 0 1 4\nv 4 1 0\nf 1 2 3";
//! let mut options = LevelOptions::default();
//! (options.ignore, options.ground) = (colliscope::NameFilter::new(["Rug"]), Some(0.0));
//! let level = colliscope::import::load_bytes("room.obj", obj.as_bytes())?.into_level(&options, &Default::default())?;
//! let hit = level.queries(u32::MAX).ray(dvec3(1.0, 2.0, 1.0), dvec3(1.0, -2.0, 1.0)).unwrap();
//! assert_eq!(level.body_of(hit.triangle).name, "ground");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every body is also a part of one mesh, and the fixed ones are gathered in another. A tree for each shape under a
//! tree of bodies would save memory on instances, but the grid and the rules need the triangles in the world anyway,
//! and one flat tree answers faster.

mod assumptions;
mod body;
mod build;
mod contents;
mod description;
mod facets;
mod naming;
mod options;
mod plan;
mod queries;
mod recognise;
mod selection;
mod shapes;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DQuat, DVec3};

use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::query::Collider;
use crate::{Cancelled, Mesh, Progress};
pub(crate) use assumptions::Assumptions;
pub use body::{Body, BodyKind, BodyShape, HeightField, TriangleMesh};
pub(crate) use contents::Contents;
pub use description::Player;
pub(crate) use description::{Declared, Description, NamedNode, PartFacts};
pub(crate) use facets::{Facets, capsule_profile};
pub use options::{Engine, LevelOptions};
pub use queries::Queries;
pub(crate) use queries::shares_a_layer;
pub(crate) use selection::{Selection, SelectionBuilder};
pub(crate) use shapes::{Role, Shapes};

pub(crate) const NOTHING_COLLIDES: &str = "no fixed body collides: the level has only moving bodies, triggers or things to see, or the options leave out \
    the rest. `info` lists its bodies, and `--engine none` makes every triangle collide";

/// For the grid and the rules, an endless plane reaches at least this many metres beyond everything else.
const PLANE_MARGIN: f64 = 20.0;
/// For queries, it reaches this many times as far.
const HORIZON: f64 = 1e6;

/// The bodies of one or more files. Any number of threads may share one.
#[derive(Debug)]
pub struct Level {
    /// In the order of their parts, and within a part, of their triangles.
    bodies: Arc<Vec<Body>>,
    contents: Contents,
    /// `None` where no fixed body collides.
    shapes: Option<Arc<Shapes>>,
    /// The collision mesh, and after it the rest of each endless plane.
    with_horizon: Option<Selection>,
    has_one_sided: bool,
    warnings: Vec<String>,
    collider: OnceLock<Collider>,
}

impl Level {
    /// The level of a mesh whose parts' names alone say what collides. For a file, use
    /// [`Model::into_level`](crate::import::Model::into_level), which also knows what the file declares.
    pub fn from_mesh(
        mesh: impl Into<Arc<Mesh>>,
        options: &LevelOptions,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        Self::new(&Contents::of_mesh(mesh.into()), options, progress)
    }

    pub(crate) fn new(contents: &Contents, options: &LevelOptions, progress: &Progress) -> Result<Self, Cancelled> {
        let around = contents.mesh.bounds();
        let margin = (around.diagonal() / 2.0).max(options.units.metres(PLANE_MARGIN));
        let ground = options.ground.filter(|height| height.is_finite()).map(|height| (0, ground(height, options)));
        let contents = contents.with_planes(contents.endless.iter().cloned().chain(ground).collect(), margin);

        let mut warnings = unmatched_names(&contents, options);
        let plans = plan::plans(&contents, options, &mut warnings);
        let mut bodies = build::bodies(&contents, &plans, &mut warnings, progress)?;
        bodies.iter_mut().for_each(|body| body.collides &= shares_a_layer(body.layers, options.mask));

        let has_one_sided = bodies.iter().any(|body| body.one_sided && body.is_solid());
        let collider = OnceLock::new();
        let mut level = Self {
            bodies: Arc::new(bodies),
            contents,
            shapes: None,
            with_horizon: None,
            has_one_sided,
            warnings,
            collider,
        };
        if let Some(collision) = level.triangles_of(Body::is_solid) {
            level.with_horizon = Some(level.extended_to_horizon(&collision, around, margin));
            level.shapes = Some(Arc::new(level.sort(collision, options)));
        }
        Ok(level)
    }

    /// Every body, also those that are only seen or are ignored.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The triangles of the level's files, and after them those that were made for the shapes that they declare.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.contents.mesh
    }

    /// The body that a triangle of [`Self::mesh`] belongs to.
    pub fn body_of(&self, triangle: u32) -> &Body {
        body::owner(&self.bodies, self.mesh(), triangle)
    }

    /// The fixed bodies that collide, as one mesh with a part for each. It is `None` where there are none.
    pub fn collision_mesh(&self) -> Option<&Arc<Mesh>> {
        self.shapes.as_ref().map(|shapes| shapes.collision())
    }

    /// What the files say of the player, as a Godot scene or a .map file does.
    pub fn player(&self) -> Option<&Player> {
        self.contents.player()
    }

    /// What the user should know about how the bodies were chosen.
    pub fn warnings(&self) -> &[String] {
        self.shapes.as_ref().map_or(&self.warnings, |shapes| &shapes.warnings)
    }

    pub(crate) fn shapes(&self) -> Option<&Arc<Shapes>> {
        self.shapes.as_ref()
    }

    /// The collision mesh with the same triangle numbers, and with its planes reaching to the horizon.
    pub(crate) fn query_mesh(&self) -> Option<&Arc<Mesh>> {
        self.with_horizon.as_ref().map(|solid| &solid.mesh)
    }

    /// Whether it is just triangles that are seen and collide as they are.
    pub(crate) fn is_plain(&self) -> bool {
        self.bodies
            .iter()
            .all(|body| body.seen && body.is_solid() && body.facets.is_none() && !body.shape.is_faceted_by_us())
    }

    /// As [`Self::body_of`], for a number that may be out of range.
    pub(crate) fn body_at(&self, triangle: u32) -> Option<&Body> {
        ((triangle as usize) < self.mesh().triangle_count()).then(|| self.body_of(triangle))
    }

    /// The bodies of a part of [`Self::mesh`], of which there is at least one.
    pub(crate) fn bodies_of_part(&self, part: usize) -> &[Body] {
        let first_from = |part: usize| self.bodies.partition_point(|body| body.part < part);
        &self.bodies[first_from(part)..first_from(part + 1)]
    }

    /// What kills the player, as one mesh.
    pub(crate) fn kill_volumes(&self) -> Option<Arc<Mesh>> {
        self.triangles_of(|body| body.kills).map(|volumes| volumes.mesh)
    }

    /// The collision shapes of the chosen bodies as one mesh, unless there are none.
    pub(crate) fn triangles_of(&self, is_chosen: impl Fn(&Body) -> bool) -> Option<Selection> {
        let whole = Selection::whole(self.mesh());
        let mut stays = vec![false; self.mesh().parts().len()];
        let chosen: Vec<&Body> = self.bodies.iter().filter(|body| is_chosen(body)).collect();
        chosen.iter().for_each(|body| stays[body.part] = body.facets.is_none());
        if chosen.is_empty() || !stays.contains(&false) {
            return Some(whole).filter(|_| !chosen.is_empty());
        }
        let mut builder = SelectionBuilder::new(&whole, |part| stays[part]);
        for (body, sourced) in chosen.iter().filter_map(|body| Some((body, body.facets.as_ref()?))) {
            builder.add_part(&body.name, &sourced.facets, sourced.sources.iter().copied());
        }
        builder.finish()
    }

    fn extended_to_horizon(&self, collision: &Selection, around: Aabb, margin: f64) -> Selection {
        let mut planes = self.bodies.iter().filter(|body| body.is_solid() && body.shape.is_endless()).peekable();
        if planes.peek().is_none() {
            return collision.clone();
        }
        let mut builder = SelectionBuilder::new(collision, |_| true);
        for plane in planes {
            let [near, far] = [margin, margin * HORIZON].mapped(|margin| contents::plane_facets(plane, around, margin));
            builder.add_part(&plane.name, &near.rim_out_to(&far), std::iter::repeat(plane.first_triangle));
        }
        builder.finish().expect("it had triangles before")
    }

    fn sort(&self, collision: Selection, options: &LevelOptions) -> Shapes {
        let is_drawn = self.bodies.iter().any(|body| body.seen && body.kind == BodyKind::Fixed);
        let role = |of_part: &[Body]| match &of_part[0] {
            body if body.kind != BodyKind::Fixed => Role::Neither,
            // No level is drawn out to the horizon, so an endless plane is no invisible wall.
            body if is_drawn && body.collides && body.shape.is_endless() => Role::Both,
            body if body.seen && body.collides && body.facets.is_none() => Role::Both,
            body if body.seen => Role::Seen,
            body if body.collides => Role::Collider,
            _ => Role::Neither,
        };
        let roles: Vec<Role> = self.bodies.chunk_by(|a, b| a.part == b.part).map(role).collect();
        let visual = options.visual.clone().map(|mesh| {
            let plans = plan::plans(&Contents::of_mesh(Arc::clone(&mesh)), options, &mut Vec::new());
            (mesh, plans.iter().map(|plan| plan.seen && plan.kind == BodyKind::Fixed).collect::<Vec<_>>())
        });
        let is_any_seen =
            visual.as_ref().map_or_else(|| roles.iter().any(|role| role.is_seen()), |(_, seen)| seen.contains(&true));
        let mut warnings = self.warnings.clone();
        if !is_any_seen && self.contents.is_own(0) {
            let advice = "give what is seen with --visual";
            warnings.push(format!("every part is a collider, so there is nothing visible to compare with; {advice}"));
        }
        Shapes { bodies: Arc::clone(&self.bodies), roles, collision, visual, warnings }
    }
}

fn ground(height: f64, options: &LevelOptions) -> Body {
    let up = options.up.vector();
    let turn = DAffine3::from_quat(DQuat::from_rotation_arc(DVec3::Y, up)).matrix3;
    // A quarter turn is exact only once it is rounded, and the floor must be level to the last bit.
    let turn = glam::DMat3::from_cols(turn.x_axis.round(), turn.y_axis.round(), turn.z_axis.round());
    Body::new("ground", BodyShape::ENDLESS_PLANE, DAffine3::from_mat3_translation(turn, up * height))
}

fn unmatched_names(contents: &Contents, options: &LevelOptions) -> Vec<String> {
    let LevelOptions { solid, ignore, hull, collision, kill, .. } = options;
    let parents = || contents.files.iter().flat_map(|file| &file.description.nodes).map(|node| node.name.as_str());
    let by_part_or_parent = [("--solid", solid), ("--ignore", ignore), ("--hull", hull), ("--kill", kill)];
    (by_part_or_parent.into_iter())
        .flat_map(|(flag, filter)| filter.without_matches_of(parents()).unmatched_warnings(flag, &contents.mesh))
        .chain(collision.unmatched_warnings("--collision", &contents.mesh))
        .collect()
}
