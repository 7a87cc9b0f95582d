//! The two shapes side by side, ready to be measured against each other.

use std::sync::Arc;

use super::gauge::Gauge;
use super::slack;
use crate::arrays::Mapped;
use crate::boxes::{PartBox, PartBoxes};
use crate::level::{Facets, Role, Selection, SelectionBuilder, Shapes};
use crate::query::Collider;
use crate::{Mesh, World};

/// A level's collision and its looks, where they are not the same.
pub(crate) struct Comparison {
    pub(crate) collision: Side,
    pub(crate) seen: Side,
    /// For each opened part, whether its boxes are its collision.
    pub(crate) boxed: Vec<bool>,
    pub(crate) world: World,
    pub(crate) tolerance: f64,
}

/// One of the two shapes.
pub(crate) struct Side {
    pub selection: Selection,
    pub collider: Collider,
    /// For each of its parts, whether the other shape has it too, so that it needs no measuring.
    pub shared: Vec<bool>,
}

impl Comparison {
    /// Nothing where the level has no collision apart from what is seen, or nothing to see.
    ///
    /// `boxes` were fitted to the opened mesh; pass them only when `--boxes` is given. `tolerance` is in the
    /// file's units.
    pub fn new(shapes: &Shapes, boxes: Option<&PartBoxes>, world: &World, tolerance: f64) -> Option<Self> {
        // A part that a collider replaces keeps that collider, which `--boxes Crate` matches as well.
        let can_be_boxed = |part: usize| matches!(shapes.role(part), Role::Both | Role::Collider);
        let boxes: Vec<&PartBox> =
            boxes.into_iter().flat_map(PartBoxes::boxes).filter(|each| can_be_boxed(each.part)).collect();
        if boxes.is_empty() && !shapes.are_apart() {
            return None;
        }
        let mut boxed = vec![false; shapes.opened().parts().len()];
        boxes.iter().for_each(|each| boxed[each.part] = true);

        let own = shapes.collision_selection();
        let collision =
            if boxes.is_empty() { own.clone() } else { with_boxes(own, |part| !boxed[own.source_part(part)], &boxes) };
        let is_shared = |part: usize| !shapes.has_second_file() && shapes.role(part) == Role::Both && !boxed[part];
        let [collision, seen] = [collision, shapes.seen()?].mapped(|selection| Side::new(selection, is_shared));
        Some(Self { collision, seen, boxed, world: *world, tolerance })
    }

    pub(crate) fn gauge<'a>(&'a self, from: &'a Side, to: &'a Side) -> Gauge<'a> {
        let slack = slack(self.collision.mesh(), &self.world).max(slack(self.seen.mesh(), &self.world));
        Gauge::new([&from.collider, &to.collider], &self.world, slack, self.tolerance)
    }
}

impl Side {
    /// `is_shared` takes the number of an opened part.
    pub fn new(selection: Selection, is_shared: impl Fn(usize) -> bool) -> Self {
        let shared = (0..selection.mesh.parts().len()).map(|part| is_shared(selection.source_part(part))).collect();
        Self { collider: Collider::new(Arc::clone(&selection.mesh)), selection, shared }
    }

    pub fn mesh(&self) -> &Mesh {
        &self.selection.mesh
    }

    /// The triangles that the other shape has too, or those that it lacks.
    pub fn triangles(&self, shared: bool) -> Vec<u32> {
        let parts = self.mesh().parts().iter().zip(&self.shared).filter(|&(_, &is_shared)| is_shared == shared);
        parts.flat_map(|(part, _)| part.triangle_indices()).collect()
    }

    /// The opened part that a triangle comes from.
    pub fn opened_part(&self, triangle: u32) -> usize {
        self.selection.opened.part_of(self.selection.source(triangle))
    }
}

/// The chosen parts of a selection, and at least one box.
fn with_boxes(selection: &Selection, keep: impl Fn(usize) -> bool, boxes: &[&PartBox]) -> Selection {
    let mut builder = SelectionBuilder::new(selection, keep);
    boxes.iter().for_each(|each| builder.add_box(each));
    builder.finish().expect("a box has triangles")
}

impl SelectionBuilder {
    /// Adds a part whose faces all stand for the first triangle of the box's part.
    pub(crate) fn add_box(&mut self, part_box: &PartBox) {
        let source = self.opened().parts()[part_box.part].ranges[0].start;
        self.add_part(&part_box.name, &Facets::of_box(part_box.shape()), std::iter::repeat(source));
    }
}
