//! A body at one tick.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::{Figure, Solid};
use crate::geometry::{Aabb, OrientedBox};
use crate::level::{Body, BodyKind};

/// A body as it was at one tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RecordedBody {
    /// Where its origin is.
    pub at: DVec3,
    /// How it is turned about that.
    pub rotation: DQuat,
    /// Whether the game put it there in this tick.
    pub teleported: bool,
    pub(crate) traits: Arc<Traits>,
}

/// All of a body that seldom changes.
#[derive(Clone, Debug)]
pub(crate) struct Traits {
    /// Counts the bodies as they appear. One that is removed and comes back gets a new number.
    pub serial: u64,
    pub name: Arc<str>,
    pub kind: BodyKind,
    pub figure: Arc<Figure>,
    pub layers: u32,
    /// The layers that stop it.
    pub mask: u32,
    /// The bodies that it is meant to pass through.
    pub ignores: Arc<[String]>,
    pub margin: f64,
    /// Whether the engine tests its whole path.
    pub continuous: bool,
}

/// A place and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    pub at: DVec3,
    pub rotation: DQuat,
}

impl RecordedBody {
    /// The name that the game gave it.
    pub fn name(&self) -> &str {
        &self.traits.name
    }

    /// Whether it stands, moves or only notices what enters it.
    pub fn kind(&self) -> BodyKind {
        self.traits.kind
    }

    /// The middle of its shape, or of the largest piece of a compound.
    #[inline]
    pub fn centre(&self) -> DVec3 {
        self.pose().world(self.solid().map_or(DVec3::ZERO, |solid| solid.centre))
    }

    /// A box round it.
    pub fn bounds(&self) -> Aabb {
        self.pose().bounds_of(self.solid().map_or(Aabb::around([DVec3::ZERO]), |solid| solid.mesh().bounds()))
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose { at: self.at, rotation: self.rotation }
    }

    pub(crate) fn solid(&self) -> Option<&Solid> {
        self.traits.figure.solid()
    }

    /// A body of a level for each of its pieces.
    pub(super) fn as_level_bodies(&self) -> impl Iterator<Item = Body> {
        self.traits.figure.pieces().map(|piece| Body {
            kind: self.kind(),
            layers: self.traits.layers,
            // A recording has nothing else to show, and so no wall of it is invisible.
            seen: self.kind() == BodyKind::Fixed,
            one_sided: piece.one_sided,
            ..Body::new(
                piece.name.as_deref().unwrap_or(self.name()),
                piece.shape,
                self.pose().affine() * piece.transform,
            )
        })
    }
}

impl Traits {
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let plain = |it: &Self| (it.kind, it.layers, it.mask, it.margin, it.continuous);
        plain(self) == plain(other) && self.ignores == other.ignores && Arc::ptr_eq(&self.figure, &other.figure)
    }
}

impl Pose {
    #[inline]
    pub fn world(&self, local: DVec3) -> DVec3 {
        self.at + self.rotation * local
    }

    pub fn local(&self, world: DVec3) -> DVec3 {
        self.rotation.conjugate() * (world - self.at)
    }

    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.at)
    }

    #[inline]
    pub fn bounds_of(&self, local: Aabb) -> Aabb {
        OrientedBox::from(local).transformed(&self.affine()).bounds()
    }
}
