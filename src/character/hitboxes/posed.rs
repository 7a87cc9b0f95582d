//! Hitboxes at one pose, and the tests that descend their hierarchy.

use std::sync::Arc;

use glam::{DMat3, DVec3};
use serde::Serialize;

use super::tree::{Kind, Tree};
use super::{Hitboxes, inverse};
use crate::arrays::Mapped;
use crate::character::{Character, Pose};
use crate::geometry::{Aabb, OrientedBox, Triangle};

/// Hitboxes in the world, inside a hierarchy of axis-aligned volumes fitted to the same pose.
#[derive(Clone, Debug)]
pub struct PosedHitboxes {
    character: Character,
    tree: Arc<Tree>,
    /// For each node of the tree.
    bounds: Vec<Aabb>,
    /// For each joint.
    solids: Vec<Option<Solid>>,
}

/// The boxes that hold a point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PointTest {
    /// The names of their joints, in the order of the joints.
    pub joints: Vec<String>,
    /// The same joints as indices into [`Character::joints`].
    #[serde(skip)]
    pub indices: Vec<usize>,
    /// How many volumes were tested, boxes included.
    pub tests: usize,
}

/// What a segment meets first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shot {
    /// The first box on the way.
    pub hit: Option<HitboxHit>,
    /// How many volumes were tested, boxes included.
    pub tests: usize,
}

/// Where a segment enters a box.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HitboxHit {
    /// The name of the box's joint.
    pub joint: String,
    /// The same joint as an index into [`Character::joints`].
    #[serde(skip)]
    pub index: usize,
    /// The share of the way: 0 when the segment starts inside.
    pub t: f64,
    /// The place at that share.
    pub point: DVec3,
}

/// A node of the hierarchy, for drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Volume {
    pub shape: OrientedBox,
    /// 0 for the volume round the whole character.
    pub level: usize,
    /// The joint, where the volume is a hitbox.
    pub joint: Option<usize>,
}

/// A box with the way into its own space, where it is the cube from -1 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Solid {
    shape: OrientedBox,
    /// A box whose joint is scaled to nothing has none, and cannot be hit.
    cube_from_world: Option<DMat3>,
}

impl Solid {
    /// A box in its own space. The slack keeps a point on a face inside, despite rounding on the way there.
    pub const CUBE: Aabb = Aabb { min: DVec3::splat(-1.0 - 1e-12), max: DVec3::splat(1.0 + 1e-12) };

    pub fn new(shape: OrientedBox) -> Self {
        let [x, y, z] = shape.half_axes;
        Self { shape, cube_from_world: inverse(DMat3::from_cols(x, y, z)) }
    }

    #[inline]
    pub fn contains(&self, point: DVec3) -> bool {
        self.cube_from_world.is_some_and(|into_cube| Self::CUBE.contains(into_cube * (point - self.shape.center)))
    }

    pub fn in_cube(&self, triangle: Triangle) -> Option<Triangle> {
        let into_cube = self.cube_from_world?;
        Some(Triangle(triangle.0.mapped(|corner| into_cube * (corner - self.shape.center))))
    }

    pub fn in_world(&self, triangle: Triangle) -> Triangle {
        let [x, y, z] = self.shape.half_axes;
        Triangle(triangle.0.mapped(|corner| self.shape.center + DMat3::from_cols(x, y, z) * corner))
    }

    fn entry(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let into_cube = self.cube_from_world?;
        let [from, to] = [from, to].mapped(|point| into_cube * (point - self.shape.center));
        Self::CUBE.entry(from, to).filter(|_| from.is_finite() && to.is_finite())
    }

    /// Coordinate descent to the nearest point. One sweep is exact unless the box is sheared.
    fn distance(&self, point: DVec3) -> f64 {
        let (mut offset, mut shares) = (point - self.shape.center, [0.0; 3]);
        for _ in 0..64 {
            let before = offset;
            for (axis, share) in self.shape.half_axes.iter().zip(&mut shares).filter(|(axis, _)| **axis != DVec3::ZERO)
            {
                let nearer = (*share + offset.dot(*axis) / axis.length_squared()).clamp(-1.0, 1.0);
                offset -= *axis * (nearer - *share);
                *share = nearer;
            }
            if offset.distance_squared(before) <= 1e-16 * offset.length_squared() {
                break;
            }
        }
        offset.length()
    }

    /// Grown by more than the rounding of [`Self::contains`], so that no volume turns away what the box would take.
    fn loose_bounds(&self) -> Aabb {
        let bounds = self.shape.bounds();
        bounds.grown(1e-8 * bounds.diagonal() + 4.0 * f64::EPSILON * self.shape.center.abs().max_element())
    }
}

impl PosedHitboxes {
    pub(super) fn new(hitboxes: &Hitboxes, pose: &Pose) -> Self {
        let Hitboxes { character, tree, boxes, .. } = hitboxes;
        let placed = |joint: usize| Some(boxes[joint]?.transformed(&character.world_from_joint(pose, joint)));
        let solids: Vec<Option<Solid>> = (0..boxes.len()).map(|joint| placed(joint).map(Solid::new)).collect();
        let mut bounds = vec![Aabb::EMPTY; tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate().rev() {
            bounds[index] = match node.kind {
                Kind::Group { second_child } => bounds[index + 1].union(bounds[second_child]),
                Kind::Hitbox { joint } => solids[joint].as_ref().map_or(Aabb::EMPTY, Solid::loose_bounds),
            };
        }
        Self { character: character.clone(), tree: Arc::clone(tree), bounds, solids }
    }

    /// Each box in the world, with the index of its joint in [`Character::joints`].
    pub fn boxes(&self) -> impl Iterator<Item = (usize, OrientedBox)> + '_ {
        self.solids.iter().enumerate().filter_map(|(joint, solid)| Some((joint, solid.as_ref()?.shape)))
    }

    /// Every volume of the hierarchy. A volume has the same index at every pose.
    pub(crate) fn volumes(&self) -> Vec<Volume> {
        let volumes = self.tree.nodes.iter().zip(&self.bounds).map(|(node, &bounds)| {
            let joint = if let Kind::Hitbox { joint } = node.kind { Some(joint) } else { None };
            let shape = joint.and_then(|joint| self.solids[joint]).map_or(bounds.into(), |solid| solid.shape);
            Volume { shape, level: node.level, joint }
        });
        volumes.collect()
    }

    /// How many levels the hierarchy has.
    pub(crate) fn levels(&self) -> usize {
        self.tree.nodes.iter().map(|node| node.level + 1).max().unwrap_or(0)
    }

    /// The boxes that hold a point, faces included.
    pub fn test_point(&self, at: DVec3) -> PointTest {
        self.test_point_visiting(at, |_| {})
    }

    /// The first box on a segment. Of two that it enters at once, the earlier joint wins.
    pub fn shoot(&self, from: DVec3, to: DVec3) -> Shot {
        self.shoot_visiting(from, to, |_| {})
    }

    /// [`Self::test_point`], which tells `visit` the index in [`Self::volumes`] of each volume that it tests.
    pub(crate) fn test_point_visiting(&self, at: DVec3, mut visit: impl FnMut(usize)) -> PointTest {
        let (mut indices, mut tests) = (Vec::new(), 0);
        let mut count = |volume| {
            tests += 1;
            visit(volume);
        };
        self.descend_to_point(0, at, &mut count, &mut |joint| indices.push(joint));
        indices.sort_unstable();
        PointTest { joints: indices.iter().map(|&joint| self.name(joint)).collect(), indices, tests }
    }

    /// [`Self::shoot`], which tells `visit` the index in [`Self::volumes`] of each volume that it tests.
    pub(crate) fn shoot_visiting(&self, from: DVec3, to: DVec3, mut visit: impl FnMut(usize)) -> Shot {
        let mut tests = 0;
        let mut enter = |volume: usize| {
            tests += 1;
            visit(volume);
            let t = match self.tree.nodes[volume].kind {
                Kind::Group { .. } => self.bounds[volume].entry(from, to),
                Kind::Hitbox { joint } => self.solids[joint].as_ref()?.entry(from, to),
            };
            Some((t?, volume))
        };
        let mut first: Option<(f64, usize)> = None;
        let mut entered: Vec<(f64, usize)> = enter(0).into_iter().collect();
        while let Some((t, volume)) = entered.pop() {
            match self.tree.nodes[volume].kind {
                _ if first.is_some_and(|(nearest, _)| nearest < t) => {}
                Kind::Hitbox { joint } => first = first.filter(|&first| first < (t, joint)).or(Some((t, joint))),
                Kind::Group { second_child } => {
                    // The nearer child goes on top, so that a hit in it can rule out the other.
                    let [a, b] = [enter(volume + 1), enter(second_child)];
                    entered.extend(if a < b { [b, a] } else { [a, b] }.into_iter().flatten());
                }
            }
        }
        let hit = first.map(|(t, index)| HitboxHit { joint: self.name(index), index, t, point: from.lerp(to, t) });
        Shot { hit, tests }
    }

    /// Whether any box holds a point. That of the `likely` joint is tried first.
    #[inline]
    pub(super) fn holds(&self, likely: usize, point: DVec3) -> bool {
        let mut found = self.solids[likely].as_ref().is_some_and(|solid| solid.contains(point));
        if !found {
            self.descend_to_point(0, point, &mut |_| {}, &mut |_| found = true);
        }
        found
    }

    pub(super) fn solid(&self, joint: usize) -> Option<&Solid> {
        self.solids[joint].as_ref()
    }

    /// Adds the boxes under a volume that may touch `bounds`.
    pub(super) fn solids_near<'a>(&'a self, volume: usize, bounds: &Aabb, near: &mut Vec<&'a Solid>) {
        match self.tree.nodes[volume].kind {
            _ if !self.bounds[volume].overlaps(bounds) => {}
            Kind::Hitbox { joint } => near.extend(&self.solids[joint]),
            Kind::Group { second_child } => {
                self.solids_near(volume + 1, bounds, near);
                self.solids_near(second_child, bounds, near);
            }
        }
    }

    /// The distance from a point to the nearest box.
    pub(super) fn distance(&self, point: DVec3) -> f64 {
        self.distance_within(0, point, f64::INFINITY)
    }

    fn distance_within(&self, volume: usize, point: DVec3, nearest: f64) -> f64 {
        let to_bounds = |volume: usize| point.max(self.bounds[volume].min).min(self.bounds[volume].max).distance(point);
        match self.tree.nodes[volume].kind {
            _ if to_bounds(volume) >= nearest => nearest,
            Kind::Hitbox { joint } => self.solids[joint].map_or(nearest, |solid| nearest.min(solid.distance(point))),
            Kind::Group { second_child } => {
                let (a, b) = (volume + 1, second_child);
                let children = if to_bounds(a) <= to_bounds(b) { [a, b] } else { [b, a] };
                children.into_iter().fold(nearest, |nearest, child| self.distance_within(child, point, nearest))
            }
        }
    }

    fn descend_to_point(&self, volume: usize, at: DVec3, visit: &mut impl FnMut(usize), found: &mut impl FnMut(usize)) {
        visit(volume);
        match self.tree.nodes[volume].kind {
            Kind::Group { second_child } if self.bounds[volume].contains(at) => {
                self.descend_to_point(volume + 1, at, visit, found);
                self.descend_to_point(second_child, at, visit, found);
            }
            Kind::Hitbox { joint } if self.solids[joint].as_ref().is_some_and(|solid| solid.contains(at)) => {
                found(joint);
            }
            _ => {}
        }
    }

    fn name(&self, joint: usize) -> String {
        self.character.joints()[joint].name.clone()
    }
}
