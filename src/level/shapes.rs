//! Which geometry collides, and which is seen.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::naming::{self, Role};
use crate::geometry::convex_hull;
use crate::mesh::RawMesh;
use crate::{Cancelled, Mesh, NameFilter, Part, Progress};

/// A level's collision and its looks. For a level with no colliders both are the opened mesh itself.
#[derive(Clone, Debug)]
pub(crate) struct Shapes {
    opened: Arc<Mesh>,
    /// For each part of `opened`; nothing where every part is [`Role::Both`].
    roles: Option<Vec<Role>>,
    collision: Selection,
    visual: Option<Arc<Mesh>>,
    /// The filter of `--collision`, which hides parts of the second file too.
    extra_colliders: NameFilter,
}

/// A mesh made from an opened one.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    pub mesh: Arc<Mesh>,
    pub opened: Arc<Mesh>,
    /// The opened triangle that each stands for; nothing where the two meshes are one.
    pub sources: Option<Arc<[u32]>>,
}

impl Shapes {
    /// `visual` is the second file, which takes the place of `opened` as what is seen. `colliders` names
    /// the colliders that follow no engine's convention.
    pub fn new(
        opened: Arc<Mesh>,
        visual: Option<Arc<Mesh>>,
        colliders: &NameFilter,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let roles = naming::roles(opened.parts(), colliders);
        let collision = match &roles {
            Some(roles) => collision_of(&opened, roles, progress)?,
            None => Selection::whole(&opened),
        };
        Ok(Self { opened, roles, collision, visual, extra_colliders: colliders.clone() })
    }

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

    /// The role of a part of the opened mesh.
    pub fn role(&self, part: usize) -> Role {
        self.roles.as_ref().map_or(Role::Both, |roles| roles[part])
    }

    /// Whether the level has a collision shape apart from the visible one. Boxes do not count.
    pub fn are_apart(&self) -> bool {
        self.visual.is_some() || self.roles.is_some()
    }

    /// What the user should know about how the parts were sorted.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.extra_colliders.unmatched_warnings("--collision", &self.opened);
        if self.visual_roles().is_some_and(|roles| !roles.iter().any(|role| role.is_seen())) {
            let advice = "give what is seen with --visual";
            warnings.push(format!("every part is a collider, so there is nothing visible to compare with; {advice}"));
        }
        warnings
    }

    pub(crate) fn opened(&self) -> &Arc<Mesh> {
        &self.opened
    }

    pub(crate) fn has_second_file(&self) -> bool {
        self.visual.is_some()
    }

    pub(crate) fn collision_selection(&self) -> &Selection {
        &self.collision
    }

    /// What is seen, if anything is.
    pub(crate) fn seen(&self) -> Option<Selection> {
        let file = self.visual.as_ref().unwrap_or(&self.opened);
        match self.visual_roles() {
            Some(roles) => SelectionBuilder::new(&Selection::whole(file), |part| roles[part].is_seen()).finish(),
            None => Some(Selection::whole(file)),
        }
    }

    fn visual_roles(&self) -> Option<Vec<Role>> {
        match &self.visual {
            Some(visual) => naming::roles(visual.parts(), &self.extra_colliders),
            None => self.roles.clone(),
        }
    }
}

impl Selection {
    fn whole(mesh: &Arc<Mesh>) -> Self {
        Self { mesh: Arc::clone(mesh), opened: Arc::clone(mesh), sources: None }
    }

    pub fn source(&self, triangle: u32) -> u32 {
        self.sources.as_ref().map_or(triangle, |sources| sources[triangle as usize])
    }

    /// Ascending, and each once.
    pub fn sources_of(&self, triangles: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut sources: Vec<u32> = triangles.map(|triangle| self.source(triangle)).collect();
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// The opened part that a part comes from.
    pub fn source_part(&self, part: usize) -> usize {
        self.opened.part_of(self.source(self.mesh.parts()[part].ranges[0].start))
    }
}

/// Some parts of a selection, to which stand-ins for others can be added.
pub(crate) struct SelectionBuilder {
    raw: RawMesh,
    opened: Arc<Mesh>,
    sources: Vec<u32>,
}

impl SelectionBuilder {
    pub fn empty(opened: &Arc<Mesh>) -> Self {
        let raw = RawMesh { origin: opened.origin(), ..RawMesh::default() };
        Self { raw, opened: Arc::clone(opened), sources: Vec::new() }
    }

    pub fn new(from: &Selection, keep: impl Fn(usize) -> bool) -> Self {
        let Self { mut raw, opened, .. } = Self::empty(&from.opened);
        raw.append(&from.mesh, &keep);
        let parts = from.mesh.parts().iter().enumerate().filter(|&(part, _)| keep(part));
        let mut kept: Vec<u32> = parts.flat_map(|(_, part)| part.triangle_indices()).collect();
        kept.sort_unstable();
        let sources = kept.into_iter().map(|triangle| from.source(triangle)).collect();
        Self { raw, opened, sources }
    }

    pub fn opened(&self) -> &Mesh {
        &self.opened
    }

    /// Adds a part. Its points are about the mesh's origin, and each face comes with the opened triangle it stands for.
    pub fn add_part(&mut self, name: &str, points: &[DVec3], faces: impl IntoIterator<Item = ([usize; 3], u32)>) {
        let first = self.raw.positions.len();
        self.raw.positions.extend(points.iter().map(|point| point.as_vec3().clamp(Vec3::MIN, Vec3::MAX)));
        self.raw.start_part(name);
        self.raw.lines.resize(self.raw.triangles.len(), 0);
        for (corners, source) in faces {
            self.raw.triangles.push(corners.map(|corner| (first + corner) as u32));
            self.raw.lines.push(self.opened.source_line(source).unwrap_or(0));
            self.sources.push(source);
        }
    }

    /// Nothing where there are no triangles.
    pub fn finish(self) -> Option<Selection> {
        Some(Selection {
            mesh: Arc::new(self.raw.finish().ok()?),
            opened: self.opened,
            sources: Some(self.sources.into()),
        })
    }
}

/// The convex hull of a part.
struct PartHull {
    points: Vec<DVec3>,
    faces: Vec<([usize; 3], u32)>,
}

fn collision_of(opened: &Arc<Mesh>, roles: &[Role], progress: &Progress) -> Result<Selection, Cancelled> {
    progress.begin("Building convex hulls", roles.len())?;
    let hull = |(part, role): (&Part, &Role)| {
        progress.advance(1)?;
        if *role == Role::Hull { hull_of(opened, part, progress) } else { Ok(None) }
    };
    let hulls: Vec<Option<PartHull>> = opened.parts().par_iter().zip(roles).map(hull).collect::<Result<_, _>>()?;
    let stays = |part: usize| roles[part] != Role::Seen && hulls[part].is_none();
    if (0..roles.len()).all(stays) {
        return Ok(Selection::whole(opened));
    }
    let mut builder = SelectionBuilder::new(&Selection::whole(opened), stays);
    for (part, hull) in opened.parts().iter().zip(hulls) {
        if let Some(PartHull { points, faces }) = hull {
            builder.add_part(&part.name, &points, faces);
        }
    }
    Ok(builder.finish().expect("a part is only left out for a collider, which has triangles"))
}

/// Nothing for a flat part, which collides as it is.
fn hull_of(mesh: &Mesh, part: &Part, progress: &Progress) -> Result<Option<PartHull>, Cancelled> {
    let with_triangle = |triangle: u32| mesh.indices()[triangle as usize].map(|vertex| (vertex, triangle));
    let mut corners: Vec<(u32, u32)> = part.triangle_indices().flat_map(with_triangle).collect();
    // Ordered by position, so that the hull is the same however the faces are.
    let position = |&(vertex, _): &(u32, u32)| mesh.positions()[vertex as usize];
    corners.sort_by_key(|corner| position(corner).to_array().map(f32::to_bits));
    corners.dedup_by_key(|corner| position(corner));
    let points: Vec<DVec3> = corners.iter().map(|corner| position(corner).as_dvec3()).collect();

    // Text files hold about six digits, so a flat side is a little rough even before it is rounded to `f32`.
    let tolerance = mesh.rounding_within(part.bounds) + 1e-5 * part.bounds.diagonal();
    let faces: Vec<_> =
        convex_hull(&points, tolerance, progress)?.into_iter().map(|face| (face, corners[face[0]].1)).collect();
    Ok((!faces.is_empty()).then_some(PartHull { points, faces }))
}
