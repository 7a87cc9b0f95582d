//! A level's collision and its looks as two meshes, for the rules that compare them.

use std::sync::Arc;

use super::{Body, Selection, SelectionBuilder};
use crate::Mesh;

/// What a part of the opened mesh is to the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is seen, and is its own collision.
    Both,
    /// It is seen, and any collision that it has is another shape.
    Seen,
    /// It collides and is not seen.
    Collider,
    /// It is ignored, or it moves, or it is a trigger.
    Neither,
}

impl Role {
    pub fn is_seen(self) -> bool {
        matches!(self, Self::Both | Self::Seen)
    }
}

/// For a level with no colliders, both are the opened mesh itself.
#[derive(Clone, Debug)]
pub(crate) struct Shapes {
    pub(super) bodies: Arc<Vec<Body>>,
    /// For each part of the opened mesh.
    pub(super) roles: Vec<Role>,
    pub(super) collision: Selection,
    /// A second file that is what is seen, and which of its parts are.
    pub(super) visual: Option<(Arc<Mesh>, Vec<bool>)>,
    pub(super) warnings: Vec<String>,
}

impl Shapes {
    /// What the probe and the rules collide with. Unless [`Self::is_renumbered`], it is the opened mesh.
    pub fn collision(&self) -> &Arc<Mesh> {
        &self.collision.mesh
    }

    /// Whether the collision mesh is another than the opened one, with triangle numbers of its own.
    pub fn is_renumbered(&self) -> bool {
        self.collision.sources.is_some()
    }

    /// The opened file's number for a triangle of the collision mesh. A face of a convex hull gets that of a
    /// triangle with which it shares a corner.
    pub fn opened_triangle(&self, triangle: u32) -> u32 {
        self.collision.source(triangle)
    }

    /// The body of a triangle of the collision mesh.
    pub fn body_of(&self, triangle: u32) -> &Body {
        super::body::owner(&self.bodies, self.opened(), self.opened_triangle(triangle))
    }

    /// The role of a part of the opened mesh.
    pub fn role(&self, part: usize) -> Role {
        self.roles[part]
    }

    /// Whether the level has a collision shape apart from the visible one. Boxes do not count.
    pub fn are_apart(&self) -> bool {
        self.visual.is_some() || self.roles.iter().any(|role| matches!(role, Role::Seen | Role::Collider))
    }

    /// What the user should know about how the parts were sorted.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    pub fn opened(&self) -> &Arc<Mesh> {
        &self.collision.opened
    }

    pub fn has_second_file(&self) -> bool {
        self.visual.is_some()
    }

    pub fn collision_selection(&self) -> &Selection {
        &self.collision
    }

    /// What is seen, if anything is.
    pub fn seen(&self) -> Option<Selection> {
        let (file, is_seen) = match &self.visual {
            Some((mesh, is_seen)) => (mesh, is_seen.clone()),
            None => (self.opened(), self.roles.iter().map(|role| role.is_seen()).collect()),
        };
        let whole = Selection::whole(file);
        if is_seen.contains(&false) {
            SelectionBuilder::new(&whole, |part| is_seen[part]).finish()
        } else {
            Some(whole)
        }
    }
}
