//! From plans to bodies.

use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::FxHashMap;

use super::body::SourcedFacets;
use super::contents::Contents;
use super::facets::Facets;
use super::plan::{Form, Plan};
use super::{Body, BodyShape, TriangleMesh, recognise};
use crate::mesh::bulk;
use crate::query::primitives::closest_on_triangle;
use crate::{Cancelled, Progress, text};

/// The triangles of a collider among which its true shape's facets look for their nearest.
const MOST_SOURCES: usize = 256;

/// One or more bodies for each part, in the order of the parts.
pub(super) fn bodies(
    contents: &Contents,
    plans: &[Plan],
    warnings: &mut Vec<String>,
    progress: &Progress,
) -> Result<Vec<Body>, Cancelled> {
    progress.begin("Building the bodies", plans.len())?;
    let of_parts = |parts: Range<usize>| {
        progress.advance(parts.len())?;
        let (mut bodies, mut notes) = (Vec::with_capacity(parts.len()), Vec::with_capacity(parts.len()));
        for part in parts {
            for instance in instances(contents, part, plans[part]) {
                let (body, note) = instance.body(contents, part, plans[part], progress)?;
                bodies.push(body);
                notes.push(note);
            }
        }
        Ok((bodies, notes))
    };
    let made = bulk::try_map(bulk::spans(plans.len(), bulk::batch_size(plans.len())), of_parts)?;
    let (bodies, notes): (Vec<Vec<Body>>, Vec<Vec<Note>>) = made.into_iter().unzip();
    let (mut bodies, notes) = (bulk::joined(bodies), bulk::joined(notes));

    let deformed = bodies.iter().zip(&notes).filter(|(_, note)| note.is_deformed);
    let mut deformed: Vec<&str> = deformed.map(|(body, _)| body.name.as_str()).collect();
    deformed.dedup();
    if !deformed.is_empty() {
        warnings.push(format!(
            "Unreal would drop the collision of {}: its mark asks for a true box, sphere or capsule, and the mesh is \
             deformed. Here it collides as its triangles; mend it, or mark it UCX_",
            text::some_of(deformed, 3)
        ));
    }

    let mut shared: FxHashMap<(usize, usize, &str), Arc<BodyShape>> = FxHashMap::default();
    for (body, note) in bodies.iter_mut().zip(notes) {
        if let Some(prototype) = note.prototype {
            let key = (contents.mesh.parts()[body.part].file, prototype, body.shape.name());
            body.shape = Arc::clone(shared.entry(key).or_insert_with(|| Arc::clone(&body.shape)));
        }
    }
    Ok(bodies)
}

/// What was learnt in making a body.
struct Note {
    /// Bodies of one file with the same number and kind of shape can share it.
    prototype: Option<usize>,
    is_deformed: bool,
}

/// One copy of a mesh in a part.
struct Instance {
    ranges: Vec<Range<u32>>,
    transform: DAffine3,
    prototype: Option<usize>,
    is_whole_part: bool,
}

/// The copies in a part are one body while they collide as they are, and otherwise each is one.
fn instances(contents: &Contents, part: usize, plan: Plan) -> Vec<Instance> {
    let (own, facts) = (&contents.mesh.parts()[part], contents.facts_of(part));
    let (copies, prototype) = facts.map_or((&[][..], None), |facts| (&facts.copies, facts.prototype));
    let instance = |ranges, transform: DAffine3, is_whole_part| match transform.inverse().is_finite() {
        true => Instance { ranges, transform, prototype, is_whole_part },
        false => Instance { ranges, transform: DAffine3::IDENTITY, prototype: None, is_whole_part },
    };
    match (copies, &own.ranges[..]) {
        (&[only], _) => vec![instance(own.ranges.clone(), only, true)],
        ([_, ..], [all]) if plan.form.is_some_and(|form| form != Form::Triangles) && all.len() % copies.len() == 0 => {
            let each = (all.len() / copies.len()) as u32;
            let range = |copy: u32| all.start + copy * each..all.start + (copy + 1) * each;
            (0..).zip(copies).map(|(copy, &transform)| instance(vec![range(copy)], transform, false)).collect()
        }
        _ => vec![Instance { prototype: None, ..instance(own.ranges.clone(), DAffine3::IDENTITY, true) }],
    }
}

impl Instance {
    fn body(
        self,
        contents: &Contents,
        part: usize,
        plan: Plan,
        progress: &Progress,
    ) -> Result<(Body, Note), Cancelled> {
        let own = &contents.mesh.parts()[part];
        let first_triangle = self.ranges[0].start;
        let in_world =
            TriangleMesh { mesh: Arc::clone(&contents.mesh), ranges: self.ranges, shape_from_mesh: DAffine3::IDENTITY };
        let local = || TriangleMesh { shape_from_mesh: self.transform.inverse(), ..in_world.clone() };
        let declared = contents.declared(part);

        let (mut prototype, mut is_deformed) = (self.prototype, false);
        let made = match plan.form {
            None | Some(Form::Triangles) => None,
            Some(Form::Hull) => in_world.hull(progress)?.map(|(facets, sources)| {
                let is_another = !is_same_solid(&in_world.facets(), &facets);
                (BodyShape::Hull(local()), self.transform, is_another.then_some(SourcedFacets { facets, sources }))
            }),
            Some(form) => {
                let primitive = primitive(form, &in_world, progress)?;
                (prototype, is_deformed) = (None, primitive.is_none());
                primitive
            }
        };
        let (shape, transform, facets) = match (made, declared) {
            (Some((shape, transform, facets)), _) => (Arc::new(shape), transform, facets),
            (None, Some(declared)) if !contents.is_own(part) => {
                prototype = None;
                (Arc::clone(&declared.shape), declared.transform, None)
            }
            (None, _) => (Arc::new(BodyShape::Mesh(local())), self.transform, None),
        };
        let as_it_is = || SourcedFacets { facets: in_world.facets(), sources: in_world.indices().collect() };
        let facets = facets.or_else(|| (!self.is_whole_part).then(as_it_is));
        let is_hull = matches!(*shape, BodyShape::Hull(_)) && self.is_whole_part;
        let body = Body {
            kind: plan.kind,
            layers: declared.map_or(plan.form.is_some().into(), |declared| declared.layers),
            bounds: facets.as_ref().filter(|_| !is_hull).map_or(own.bounds, |sourced| sourced.facets.bounds()),
            collides: plan.form.is_some(),
            seen: plan.seen,
            one_sided: plan.one_sided,
            kills: plan.kills,
            part,
            first_triangle,
            facets: facets.map(Arc::new),
            ..Body::new(own.name.clone(), shape, transform)
        };
        Ok((body, Note { prototype, is_deformed }))
    }
}

/// The true shape of a collider, and its facets unless the collider's own triangles are just that.
fn primitive(
    form: Form,
    triangles: &TriangleMesh,
    progress: &Progress,
) -> Result<Option<(BodyShape, DAffine3, Option<SourcedFacets>)>, Cancelled> {
    let drawn = triangles.facets();
    let recognised = match form {
        Form::Sphere => recognise::as_sphere(&drawn),
        Form::Capsule => recognise::as_capsule(&drawn),
        _ => recognise::as_box(&drawn),
    };
    let Some((shape, transform)) = recognised else { return Ok(None) };
    let facets = shape.facets(progress)?.placed(&transform);
    if is_same_solid(&drawn, &facets) {
        return Ok(Some((shape, transform, None)));
    }
    let stride = triangles.len().div_ceil(MOST_SOURCES);
    let candidates: Vec<_> = triangles.indices().zip(drawn.triangles()).step_by(stride).collect();
    let nearest = |point: glam::DVec3| {
        let distances =
            candidates.iter().map(|(index, face)| (closest_on_triangle(point, face).distance_squared(point), *index));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a part has a triangle").1
    };
    let sources = facets.triangles().map(|face| nearest(face.centroid())).collect();
    Ok(Some((shape, transform, Some(SourcedFacets { facets, sources }))))
}

/// Whether triangles that lie within a convex shape are all of its surface, so that they can stand for it as they are.
fn is_same_solid(drawn: &Facets, shape: &Facets) -> bool {
    const SAME: f64 = 1e-5;
    let inside = shape.points.iter().sum::<glam::DVec3>() / shape.points.len() as f64;
    let volume =
        |facets: &Facets| facets.triangles().map(|face| face.scaled_normal().dot(face.0[0] - inside)).sum::<f64>();
    let area = |facets: &Facets| facets.triangles().map(|face| face.area()).sum::<f64>();
    [volume(drawn) / volume(shape), area(drawn) / area(shape)].iter().all(|ratio| (ratio - 1.0).abs() < SAME)
}
