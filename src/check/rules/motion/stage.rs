//! The world of one tick, as the rules ask about it.

use glam::DVec3;

use super::broad_phase::{BroadPhase, is_named, is_solid};
use crate::World;
use crate::geometry::Aabb;
use crate::level::{BodyShape, Level, LevelOptions, shares_a_layer};
use crate::query::{Collider, Shape};
use crate::recording::{Moment, Pose, RecordedBody, Solid};

/// An engine that works in `f32` is off by about this share of a coordinate,
const ROUNDING: f64 = 2e-6;
/// and nothing under this many metres is held against any engine.
const LEAST_SLACK: f64 = 0.001;

pub(super) struct Stage<'a> {
    pub moment: &'a Moment,
    /// The bodies of the tick before, by their slots.
    pub before: &'a [Option<RecordedBody>],
    pub broad_phase: &'a BroadPhase,
    pub level: &'a Level,
    pub options: &'a LevelOptions,
    pub world: &'a World,
    pub tick_rate: f64,
}

/// A body, with where it came from.
pub(super) struct Mover<'a> {
    pub body: &'a RecordedBody,
    /// `None` if it is new, or was teleported.
    pub before: Option<&'a RecordedBody>,
}

/// What a body or a query can meet.
pub(super) struct Filter<'a> {
    pub mask: u32,
    pub own_name: Option<&'a str>,
    pub ignores: &'a [String],
}

/// A fixed body, or all of the level's files, with its triangles in a space of its own.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a> {
    pub collider: &'a Collider,
    pub pose: Pose,
    /// `None` if it is new, was teleported or has changed its shape.
    pub pose_before: Option<Pose>,
    pub is_unchanged: bool,
    source: Source<'a>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Level(&'a Level, &'a Filter<'a>),
    Body(&'a RecordedBody, &'a Solid),
}

/// What a triangle of an obstacle belongs to.
pub(super) struct Surface<'a> {
    pub name: &'a str,
    pub one_sided: bool,
    pub is_convex: bool,
    pub is_round: bool,
    /// The engine's margin, and how far our facets may be off.
    pub slack: f64,
}

impl<'a> Stage<'a> {
    /// `None` for an empty slot, and for a body that the user ignores.
    pub fn mover(&self, slot: usize) -> Option<Mover<'a>> {
        let body = self.moment.slots()[slot].as_ref().filter(|body| !is_named(&self.options.ignore, body))?;
        let before = self.before[slot].as_ref().filter(|it| it.traits.serial == body.traits.serial && !body.teleported);
        Some(Mover { body, before })
    }

    pub fn movers(&self) -> impl Iterator<Item = Mover<'a>> {
        (0..self.before.len()).filter_map(|slot| self.mover(slot))
    }

    /// What is solid to a filter, and is or was near a box.
    pub fn obstacles<'f>(&self, near: Aabb, filter: &'f Filter<'f>) -> Vec<Obstacle<'f>>
    where
        'a: 'f,
    {
        self.obstacles_where(|bounds| bounds.overlaps(&near), filter)
    }

    pub fn obstacles_where<'f>(&self, is_near: impl Fn(&Aabb) -> bool, filter: &'f Filter<'f>) -> Vec<Obstacle<'f>>
    where
        'a: 'f,
    {
        let of_slot = |slot: usize| {
            let mover = self.mover(slot).filter(|it| is_solid(it.body, self.options) && filter.admits_body(it.body))?;
            Some(Obstacle { is_unchanged: !self.broad_phase.has_changed(slot), ..mover.as_obstacle()? })
        };
        let of_level = self.level.query_collider().map(|collider| Obstacle {
            collider,
            pose: Pose::default(),
            pose_before: Some(Pose::default()),
            is_unchanged: true,
            source: Source::Level(self.level, filter),
        });
        self.broad_phase.slots(is_near).into_iter().filter_map(of_slot).chain(of_level).collect()
    }

    /// The bodies that are not solid, and so are no obstacles, and the solid ones that went in this tick.
    pub fn bystanders(&self) -> impl Iterator<Item = Mover<'a>> {
        let now = self.moment.slots().iter().zip(self.before);
        let is_bystander = |body: &&RecordedBody| !is_solid(body, self.options);
        now.flat_map(move |(now, before)| {
            let stays = |body: &&RecordedBody| {
                now.as_ref().is_some_and(|now| std::sync::Arc::ptr_eq(&now.traits, &body.traits))
            };
            let here =
                now.as_ref().filter(is_bystander).map(|body| Mover { body, before: before.as_ref().filter(stays) });
            here.into_iter().chain(before.as_ref().filter(|body| !stays(body)).map(|body| Mover { body, before: None }))
        })
    }

    /// Whether the level's files have a body of this name, or a fixed body has a piece of it.
    pub fn has_part(&self, name: &str) -> bool {
        let solids = self.moment.bodies().filter(|body| is_solid(body, self.options)).filter_map(RecordedBody::solid);
        self.level.bodies().iter().any(|body| body.name == name)
            || solids.flat_map(|solid| &solid.pieces).any(|piece| piece.name.as_deref() == Some(name))
    }

    /// The error that is let pass near a point, before any margin.
    #[inline]
    pub fn slack_at(&self, point: DVec3) -> f64 {
        self.metres(LEAST_SLACK) + ROUNDING * point.abs().max_element()
    }

    pub fn metres(&self, metres: f64) -> f64 {
        self.world.units.metres(metres)
    }

    /// "4 mm", "2.5 m".
    pub fn describe(&self, length: f64) -> String {
        self.world.units.describe(length)
    }
}

impl<'a> Mover<'a> {
    pub fn filter(&self) -> Filter<'a> {
        let traits = &self.body.traits;
        Filter { mask: traits.mask, own_name: Some(&traits.name), ignores: &traits.ignores }
    }

    pub fn is_still(&self) -> bool {
        self.before
            .is_some_and(|it| it.pose() == self.body.pose() && std::sync::Arc::ptr_eq(&it.traits, &self.body.traits))
    }

    #[inline]
    pub fn swept_bounds(&self) -> Aabb {
        self.before.iter().fold(self.body.bounds(), |all, before| all.union(before.bounds()))
    }

    /// How far it reaches from its centre along a unit vector.
    pub fn reach_along(&self, way: DVec3) -> f64 {
        self.body.solid().map_or(0.0, |solid| solid.reach_along(self.body.rotation.conjugate() * way))
    }

    pub fn least_width(&self) -> f64 {
        self.body.solid().map_or(0.0, |solid| solid.least_width)
    }

    /// `None` for a body with no surface.
    pub fn as_obstacle(&self) -> Option<Obstacle<'a>> {
        let (solid, traits) = (self.body.solid()?, &self.body.traits);
        let is_alike = |it: &&RecordedBody| {
            (it.kind(), it.traits.layers) == (traits.kind, traits.layers)
                && std::sync::Arc::ptr_eq(&it.traits.figure, &traits.figure)
        };
        Some(Obstacle {
            collider: &solid.collider,
            pose: self.body.pose(),
            pose_before: self.before.filter(is_alike).map(RecordedBody::pose),
            is_unchanged: false,
            source: Source::Body(self.body, solid),
        })
    }
}

impl Filter<'_> {
    pub fn admits_body(&self, body: &RecordedBody) -> bool {
        self.admits(body.name(), body.traits.layers)
            && !self.own_name.is_some_and(|own| body.traits.ignores.iter().any(|name| name == own))
    }

    fn admits(&self, name: &str, layers: u32) -> bool {
        // Unlike in a level, a body on no layer was put there to stop nothing.
        layers != 0
            && shares_a_layer(layers, self.mask)
            && self.own_name != Some(name)
            && !self.ignores.iter().any(|ignored| ignored == name)
    }
}

impl<'a> Obstacle<'a> {
    /// The same for one body in every tick.
    pub fn id(&self) -> Option<u64> {
        match self.source {
            Source::Level(..) => None,
            Source::Body(body, _) => Some(body.traits.serial),
        }
    }

    /// Whether a triangle is solid to the filter that the obstacle was found for.
    pub fn admits(&self, triangle: u32) -> bool {
        match self.source {
            Source::Level(level, filter) if filter.mask != u32::MAX || !filter.ignores.is_empty() => {
                let body = level.body_of(level.source_of(triangle));
                filter.admits(&body.name, body.layers)
            }
            _ => true,
        }
    }

    /// The same, and whether it stops what is at a point of the obstacle's space, which the back of a one-sided face
    /// does not.
    pub fn stops(&self, triangle: u32, from: DVec3) -> bool {
        self.admits(triangle) && (!self.surface(triangle).one_sided || self.faces(triangle, from))
    }

    pub fn faces(&self, triangle: u32, point: DVec3) -> bool {
        crate::query::faces(self.collider.mesh(), triangle, point, crate::NormalSource::Winding)
    }

    /// The number of the piece that a triangle is of.
    pub fn piece(&self, triangle: u32) -> usize {
        self.collider.mesh().part_of(triangle)
    }

    pub fn surface(&self, triangle: u32) -> Surface<'a> {
        match self.source {
            Source::Level(level, _) => {
                let body = level.body_of(level.source_of(triangle));
                let scale = body.transform.matrix3.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
                Surface::new(&body.name, &body.shape, body.one_sided, scale, 0.0)
            }
            Source::Body(body, solid) => {
                let piece = &solid.pieces[self.piece(triangle)];
                let name = piece.name.as_deref().unwrap_or(body.name());
                Surface::new(name, &piece.shape, piece.one_sided, piece.scales().max_element(), body.traits.margin)
            }
        }
    }

    /// Where it is, and then where it was if that differs.
    pub fn poses(&self) -> impl Iterator<Item = Pose> + use<> {
        [Some(self.pose), self.pose_before.filter(|before| *before != self.pose)].into_iter().flatten()
    }

    /// A probe of the world, as it is turned in the obstacle's space.
    pub fn local_shape(pose: Pose, shape: Shape) -> Shape {
        shape.rotated(pose.rotation.conjugate()).unwrap_or(shape)
    }
}

impl<'a> Surface<'a> {
    fn new(name: &'a str, shape: &BodyShape, one_sided: bool, scale: f64, margin: f64) -> Self {
        let facet_error = shape.facet_error() * scale;
        Self { name, one_sided, is_convex: shape.is_convex(), is_round: facet_error > 0.0, slack: margin + facet_error }
    }
}
