//! Records any Rapier world. Copy this file into a game.

use std::collections::HashMap;
use std::io::Write;

use colliscope_recorder::{Kind, Piece, Recorder, Shape};
use rapier3d::control::CharacterCollision;
use rapier3d::parry::shape::{Shape as RapierShape, TypedShape};
use rapier3d::prelude::*;

/// Each collider is one body of the recording.
pub struct Tape<W: Write> {
    pub recorder: Recorder<W>,
    names: HashMap<ColliderHandle, String>,
    /// Where each collider was last written to be.
    poses: HashMap<ColliderHandle, Pose>,
}

impl<W: Write> Tape<W> {
    pub fn new(recorder: Recorder<W>) -> Self {
        Self { recorder, names: HashMap::new(), poses: HashMap::new() }
    }

    /// A collider that is given no name is known by its handle.
    pub fn set_name(&mut self, collider: ColliderHandle, name: impl Into<String>) {
        self.names.insert(collider, name.into());
    }

    pub fn name(&self, collider: ColliderHandle) -> String {
        let (index, generation) = collider.into_raw_parts();
        self.names.get(&collider).cloned().unwrap_or_else(|| format!("collider {index}.{generation}"))
    }

    /// Call it after each step.
    pub fn record_world(&mut self, world: &PhysicsWorld) {
        let is_gone = |handle: &ColliderHandle| world.colliders.get(*handle).is_none_or(|it| !it.is_enabled());
        for handle in self.poses.keys().copied().filter(is_gone).collect::<Vec<_>>() {
            self.recorder.remove(&self.name(handle));
            self.poses.remove(&handle);
        }
        for (handle, collider) in world.colliders.iter_enabled() {
            let (name, pose) = (self.name(handle), *collider.position());
            let before = self.poses.insert(handle, pose);
            if before.is_none() {
                self.describe(&name, collider, world);
            }
            if before != Some(pose) {
                self.recorder.body(&name).at(pose.translation.to_array()).rotation(pose.rotation.to_array());
            }
        }
        world.contact_pairs().for_each(|pair| self.record_contacts(pair, world));
    }

    /// Call it for each collision that a character controller reports.
    pub fn record_slide(&mut self, character: ColliderHandle, collision: &CharacterCollision) {
        let (name, other) = (self.name(character), self.name(collision.handle));
        self.recorder.contact(&name, collision.hit.witness1.to_array(), collision.hit.normal1.to_array()).with(&other);
    }

    fn describe(&mut self, name: &str, collider: &Collider, world: &PhysicsWorld) {
        let body = collider.parent().map(|parent| &world.bodies[parent]);
        let kind = match body {
            _ if collider.is_sensor() => Kind::Trigger,
            Some(body) if body.is_dynamic() => Kind::Moving,
            // A platform. The game says otherwise of a character, which is kinematic too.
            _ => Kind::Fixed,
        };
        let groups = collider.collision_groups();
        let line = self.recorder.body(name).kind(kind).layers(groups.memberships.bits()).mask(groups.filter.bits());
        // Rapier sweeps every fast body against fixed colliders, unless that is off for the whole world.
        let line = line.margin(collider.contact_skin()).continuous(world.integration_parameters.max_ccd_substeps > 0);
        if let Some(shape) = shape_of(collider.shape()) {
            line.shape(&shape);
        }
    }

    /// Only those that pushed. Rapier also keeps contacts that it expects and that never come.
    fn record_contacts(&mut self, pair: &ContactPair, world: &PhysicsWorld) {
        for manifold in pair.solver_manifolds().iter().filter(|it| it.points.iter().any(|it| it.data.impulse > 0.0)) {
            let Some(contact) = manifold.data.solver_contacts.first() else { continue };
            let (on_first, on_second) = manifold.data.solver_contact_world_points(contact, &world.bodies);
            let sides = [
                (pair.collider1, pair.collider2, on_second, -manifold.data.normal),
                (pair.collider2, pair.collider1, on_first, manifold.data.normal),
            ];
            for (own, other, point, normal) in sides {
                if world.colliders[own].parent().is_some_and(|parent| world.bodies[parent].is_dynamic()) {
                    let (own, other) = (self.name(own), self.name(other));
                    self.recorder.contact(&own, point.to_array(), normal.to_array()).with(&other);
                }
            }
        }
    }
}

/// `None` for the few shapes that a recording has no form for.
fn shape_of(shape: &dyn RapierShape) -> Option<Shape> {
    let points = |points: &[Vector]| points.iter().map(Vector::to_array).collect();
    let piece =
        |shape, pose: Pose| Piece { shape, at: pose.translation.to_array(), rotation: pose.rotation.to_array() };
    let mesh = |corners: &[Vector], triangles| Shape::Mesh { points: points(corners), triangles, one_sided: false };
    Some(match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Shape::Sphere { radius: ball.radius },
        TypedShape::Cuboid(cuboid) => Shape::Box { half_extents: cuboid.half_extents.to_array() },
        TypedShape::Cylinder(it) => Shape::Cylinder { radius: it.radius, height: 2.0 * it.half_height },
        TypedShape::Capsule(it) => {
            let upright = Shape::Capsule { radius: it.radius, height: it.height() + 2.0 * it.radius };
            Shape::Compound(vec![piece(upright, it.transform_wrt_y())])
        }
        TypedShape::ConvexPolyhedron(hull) => Shape::Hull { points: points(hull.points()) },
        TypedShape::TriMesh(triangles) => mesh(triangles.vertices(), triangles.indices().to_vec()),
        TypedShape::HeightField(field) => {
            let (corners, triangles) = field.to_trimesh();
            mesh(&corners, triangles)
        }
        TypedShape::HalfSpace(half) => {
            let turn = Rotation::from_rotation_arc(Vector::Y, half.normal);
            Shape::Compound(vec![piece(Shape::Plane, Pose::from_rotation(turn))])
        }
        TypedShape::Compound(compound) => {
            let pieces = compound.shapes().iter().filter_map(|(pose, shape)| match shape_of(&**shape)? {
                Shape::Compound(inner) => {
                    let Piece { shape, at, rotation } = inner.into_iter().next()?;
                    Some(piece(shape, *pose * Pose::from_parts(at.into(), Rotation::from_array(rotation))))
                }
                simple => Some(piece(simple, *pose)),
            });
            Shape::Compound(pieces.collect())
        }
        _ => return None,
    })
}
