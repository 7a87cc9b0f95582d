//! What a file says beyond its triangles.

use glam::{DAffine3, DVec3};

use super::{Body, BodyKind};

/// The default suits a format that has nothing but named triangles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Description {
    /// The file's tree of names. Parents come first.
    pub nodes: Vec<NamedNode>,
    /// One for each part of the file's mesh, or none.
    pub parts: Vec<PartFacts>,
    /// The colliders that it declares.
    pub declared: Vec<Declared>,
    /// Whether it is known to collide as it declares, even if that is with nothing.
    pub is_complete: bool,
    /// Whether the file has no triangles of its own, so that its mesh was made from its colliders.
    pub has_no_triangles: bool,
    pub is_in_godot_project: bool,
    pub player: Option<Player>,
}

#[derive(Clone, Debug)]
pub(crate) struct NamedNode {
    pub name: String,
    pub parent: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PartFacts {
    pub node: Option<usize>,
    /// The name of the mesh that the node draws.
    pub mesh_name: Option<String>,
    pub is_hidden: bool,
    /// Whether the file lists it as a level of detail after the first.
    pub is_coarser_level: bool,
    /// That of the body which it hangs from.
    pub kind: BodyKind,
    /// Parts with the same number are instances of one mesh.
    pub prototype: Option<usize>,
    /// Where each copy of that mesh stands. They share the part's triangles evenly, in order.
    pub copies: Vec<DAffine3>,
}

#[derive(Clone, Debug)]
pub(crate) struct Declared {
    pub body: Body,
    /// The part of the file's mesh that has its triangles already.
    pub part: Option<usize>,
    /// The node whose mesh will be that part.
    pub node: Option<usize>,
}

/// What a level says of its player. Lengths are in the file's units.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Player {
    /// The node or entity that it was taken from.
    pub name: String,
    /// Where its feet start.
    pub spawns: Vec<DVec3>,
    /// Half its width.
    pub radius: Option<f64>,
    /// From its feet to the top of its head.
    pub height: Option<f64>,
    /// The highest ledge that it walks over.
    pub step: Option<f64>,
    /// The steepest ground that it stands on, in degrees.
    pub slope: Option<f64>,
    /// The layers that it collides with.
    pub mask: Option<u32>,
}

impl Description {
    pub fn declares_collision(&self) -> bool {
        self.is_complete || self.declared.iter().any(|declared| declared.body.kind != BodyKind::Trigger)
    }

    /// The names above a part, nearest first.
    pub fn ancestors(&self, part: usize) -> impl Iterator<Item = &str> {
        // No author marks a part from further up, and a tree 10,000 deep would cost its depth for each part.
        const MOST: usize = 256;
        let parent = |node: usize| self.nodes[node].parent;
        let first = self.parts.get(part).and_then(|facts| facts.node).and_then(parent);
        std::iter::successors(first, move |&node| parent(node)).take(MOST).map(|node| self.nodes[node].name.as_str())
    }
}
