//! The colliders that a file declares, in the Khronos extensions or in OMI's, which Godot writes.
//!
//! A collider that cannot be read is a warning and never an error, because the rest of the file is still of use.

use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3};
use gltf_json::accessor::Type;
use serde::Deserialize;
use serde_json::Value;

use super::accessor::Accessor;
use super::document::{self, Document};
use super::nodes::NodeTree;
use super::{Buffers, GltfError, entry, scene};
use crate::arrays::Mapped;
use crate::level::{Body, BodyKind, BodyShape, Declared, HeightField, TriangleMesh};
use crate::sorting;
use crate::text;

use rustc_hash::FxHashMap;

pub(crate) const KHR_BODIES: &str = "KHR_physics_rigid_bodies";
pub(crate) const KHR_SHAPES: &str = "KHR_implicit_shapes";
pub(super) const OMI_BODY: &str = "OMI_physics_body";
pub(super) const OMI_SHAPE: &str = "OMI_physics_shape";
/// What has no bearing on where anything collides.
pub(super) const WITHOUT_SHAPES: [&str; 3] = ["OMI_physics_joint", "OMI_physics_gravity", "OMI_vehicle"];

/// What either extension says of a node.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Physics {
    motion: Option<Motion>,
    collider: Option<Collider>,
    trigger: Option<Collider>,
    /// The kind of body, in OMI's first edition.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Ours may have the `kind` of the body that carries a visible mesh.
    extras: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Motion {
    is_kinematic: bool,
    #[serde(rename = "type")]
    kind: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Collider {
    geometry: Option<Geometry>,
    /// OMI's index, which is -1 for none.
    shape: Option<i64>,
    collision_filter: Option<usize>,
    extras: Value,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(default, rename_all = "camelCase")]
struct Geometry {
    shape: Option<usize>,
    node: Option<usize>,
    mesh: Option<usize>,
    convex_hull: bool,
}

/// The numbers of any shape of either extension.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Measures {
    size: Option<DVec3>,
    radius: Option<f64>,
    height: Option<f64>,
    radius_bottom: Option<f64>,
    radius_top: Option<f64>,
    size_x: Option<f64>,
    size_z: Option<f64>,
    mesh: Option<usize>,
}

/// Our own addition, since neither extension has height fields.
#[derive(Deserialize)]
struct Heights {
    columns: usize,
    heights: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ShapeKey {
    Khronos(Geometry),
    Omi(usize),
    Heights { accessor: usize, columns: usize },
}

pub(super) struct Colliders {
    pub declared: Vec<Declared>,
    /// For each node of the tree, the kind of the body that it hangs from.
    pub kinds: Vec<BodyKind>,
}

struct Reader<'a, 'tree> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    tree: &'tree NodeTree,
    shapes: FxHashMap<ShapeKey, Result<Arc<BodyShape>, GltfError>>,
    /// The bits of each collision filter.
    layers: Vec<u32>,
}

pub(super) fn read<'a>(
    buffers: &'a Buffers<'a>,
    tree: &NodeTree,
    warnings: &mut Vec<String>,
) -> Result<Colliders, GltfError> {
    let document = buffers.document;
    let layers = layers_of_filters(document, warnings);
    let mut reader = Reader { document, buffers, tree, shapes: FxHashMap::default(), layers };
    let (mut declared, mut kinds) = (Vec::new(), vec![BodyKind::Fixed; tree.nodes.len()]);
    let (world_from_node, mut faults) = (tree.world_from_nodes(), Vec::new());
    for &number in &tree.shown {
        let place = tree.place(number)?;
        let node = &tree.nodes[place];
        let inherited = node.parent.map_or(BodyKind::Fixed, |parent| kinds[parent]);
        let mut attempt = || {
            let physics = physics_of(&document.nodes[number])?;
            kinds[place] = physics.kind(inherited);
            let solid = if kinds[place] == BodyKind::Trigger && physics.kind.is_none() {
                BodyKind::Fixed
            } else {
                kinds[place]
            };
            for (collider, kind) in [(physics.collider, solid), (physics.trigger, BodyKind::Trigger)] {
                let body = collider.map(|it| reader.body(&it, &node.name, world_from_node[place])).transpose()?;
                let draws_it = |body: &Body| body.seen && document.nodes[number].mesh.is_some();
                declared.extend(body.flatten().map(|body| Declared {
                    node: draws_it(&body).then_some(place),
                    body: Body { kind, ..body },
                    part: None,
                }));
            }
            Ok(())
        };
        match attempt() {
            Ok(()) => {}
            Err(GltfError::Damaged { place, cause }) => faults.push((&node.name, format!("{place}: {cause}"))),
            Err(error) => return Err(error),
        }
    }
    if let Some((name, cause)) = faults.first() {
        let colliders = text::count(faults.len(), "collider");
        warnings.push(format!("left out {colliders} that cannot be read (first on \"{name}\", {cause})"));
    }
    warnings.extend(foreign_extensions(document));
    Ok(Colliders { declared, kinds })
}

fn physics_of(node: &document::Node) -> Result<Physics, GltfError> {
    let found = [KHR_BODIES, OMI_BODY].into_iter().find_map(|name| Some((name, node.extensions.others.get(name)?)));
    let mut physics: Physics =
        found.map(|(name, value)| document::extension(name, value)).transpose()?.unwrap_or_default();
    // OMI's first edition names the shape in an extension of its own.
    if let Some(first_edition) = node.extensions.others.get(OMI_SHAPE) {
        physics.collider = Some(document::extension(OMI_SHAPE, first_edition)?);
        physics.kind.get_or_insert_default();
    }
    Ok(physics)
}

impl Physics {
    fn kind(&self, inherited: BodyKind) -> BodyKind {
        let named = self.motion.as_ref().and_then(|motion| motion.kind.as_deref()).or(self.kind.as_deref());
        if let Ok(kind) = BodyKind::deserialize(&self.extras["kind"]) {
            return kind;
        }
        match (named, &self.motion) {
            (Some("static" | "kinematic"), _) => BodyKind::Fixed,
            (Some("trigger"), _) => BodyKind::Trigger,
            (Some(""), _) => inherited,
            (None, Some(motion)) if motion.is_kinematic => BodyKind::Fixed,
            (Some(_), _) | (None, Some(_)) => BodyKind::Moving,
            (None, None) if self.trigger.is_some() && self.collider.is_none() => BodyKind::Trigger,
            (None, None) => inherited,
        }
    }
}

impl Reader<'_, '_> {
    /// Nothing for a compound, whose children have the shapes, or for a node that is scaled to nothing.
    fn body(&mut self, collider: &Collider, name: &str, transform: DAffine3) -> Result<Option<Body>, GltfError> {
        let heights =
            collider.extras.get("heightField").map(|it| document::extension("heightField", it)).transpose()?;
        let key = match (heights, collider.geometry, collider.shape.map(usize::try_from)) {
            (Some(Heights { columns, heights }), ..) => ShapeKey::Heights { accessor: heights, columns },
            (None, Some(geometry), _) => ShapeKey::Khronos(geometry),
            (None, None, Some(Ok(shape))) => ShapeKey::Omi(shape),
            (None, None, _) => return Ok(None),
        };
        if !self.shapes.contains_key(&key) {
            let shape = self.shape(key).map(Arc::new);
            self.shapes.insert(key, shape);
        }
        let shape = self.shapes[&key].clone()?;
        if transform.matrix3 == glam::DMat3::ZERO {
            return Ok(None);
        }
        let is_sound = transform.to_cols_array().iter().all(|value| value.abs() < 1e30);
        if !is_sound || shape.is_endless() && !transform.inverse().is_finite() {
            return Err(GltfError::damaged("its transform", "it is not finite, too large or flat"));
        }
        let layers =
            collider.collision_filter.map(|filter| entry(&self.layers, "collision filter", filter)).transpose()?;
        Ok(Some(Body {
            layers: layers.copied().unwrap_or(1),
            one_sided: collider.extras["oneSided"] == true,
            seen: collider.extras["seen"] == true,
            ..Body::new(name, shape, transform)
        }))
    }

    fn shape(&self, key: ShapeKey) -> Result<BodyShape, GltfError> {
        let of_triangles = |mesh, is_hull| {
            let triangles = TriangleMesh::whole(mesh);
            if is_hull { BodyShape::Hull(triangles) } else { BodyShape::Mesh(triangles) }
        };
        let (extension, index) = match key {
            ShapeKey::Heights { accessor, columns } => return self.height_field(accessor, columns),
            ShapeKey::Khronos(Geometry { shape: Some(shape), .. }) => (KHR_SHAPES, shape),
            ShapeKey::Khronos(Geometry { node: Some(node), convex_hull, .. }) => {
                return Ok(of_triangles(scene::mesh_under(self.buffers, self.tree, node)?, convex_hull));
            }
            ShapeKey::Khronos(Geometry { mesh: Some(mesh), convex_hull, .. }) => {
                return Ok(of_triangles(scene::mesh_alone(self.buffers, mesh)?, convex_hull));
            }
            ShapeKey::Khronos(_) => return Err(GltfError::damaged("its geometry", "it names no shape, node or mesh")),
            ShapeKey::Omi(shape) => (OMI_SHAPE, shape),
        };
        let shapes = self.document.extensions[extension]["shapes"].as_array().map_or(&[][..], Vec::as_slice);
        let shape = entry(shapes, "shape", index)?;
        let kind = shape["type"].as_str().unwrap_or_default();
        let measures: Measures = document::extension(&format!("shape {index}"), shape.get(kind).unwrap_or(shape))?;
        match (kind, measures.mesh) {
            ("trimesh" | "convex" | "hull", Some(mesh)) => {
                Ok(of_triangles(scene::mesh_alone(self.buffers, mesh)?, kind != "trimesh"))
            }
            _ => measures
                .primitive(kind, extension == OMI_SHAPE)
                .map_err(|cause| GltfError::damaged(format!("shape {index}"), cause)),
        }
    }

    fn height_field(&self, accessor: usize, columns: usize) -> Result<BodyShape, GltfError> {
        let heights = Accessor::open(self.buffers, accessor, Type::Scalar)?;
        self.buffers.allow(heights.count)?;
        if columns < 2 || heights.count / columns < 2 || heights.count % columns != 0 {
            return Err(heights.damaged(format!("its {} heights make no rows of {columns}", heights.count)));
        }
        // A hole is written as the largest number, since glTF allows no NaN.
        let height =
            |index| Some(heights.get::<1>(index)[0] as f32).filter(|it| it.abs() < f32::MAX).unwrap_or(f32::NAN);
        Ok(BodyShape::HeightField(HeightField { columns, heights: (0..heights.count).map(height).collect() }))
    }
}

impl Measures {
    fn primitive(&self, kind: &str, is_omi: bool) -> Result<BodyShape, String> {
        let radius = self.radius.unwrap_or(if is_omi || kind == "sphere" { 0.5 } else { 0.25 });
        let radii = [self.radius_bottom, self.radius_top].mapped(|end| end.unwrap_or(radius));
        // Godot writes one radius and the height from tip to tip. Khronos, and OMI since, measure between the caps.
        let has_two_radii = self.radius_bottom.or(self.radius_top).is_some();
        let is_tip_to_tip = is_omi && kind == "capsule" && !has_two_radii;
        let usual = if !is_omi {
            0.5
        } else if kind == "capsule" && has_two_radii {
            1.0
        } else {
            2.0
        };
        let height = self.height.unwrap_or(usual);
        let length = if is_tip_to_tip { (height - 2.0 * radius).max(0.0) } else { height };
        let size = self.size.unwrap_or(DVec3::ONE);
        let numbers = [radius, radii[0], radii[1], height, size.x, size.y, size.z]
            .into_iter()
            .chain(self.size_x)
            .chain(self.size_z);
        if let Some(number) = numbers.into_iter().find(|number| !(0.0..1e30).contains(number)) {
            return Err(format!("it has a size of {number}"));
        }
        let shape = match kind {
            "box" => BodyShape::Box { half_extents: size / 2.0 },
            "sphere" => BodyShape::Sphere { radius },
            "capsule" => BodyShape::Capsule { radii, length },
            "cylinder" => BodyShape::Cylinder { radii, length },
            "plane" => {
                let sizes = [self.size_x, self.size_z].mapped(|size| size.unwrap_or(f64::INFINITY));
                BodyShape::Plane { half_extents: DVec2::from_array(sizes) / 2.0 }
            }
            _ => return Err(format!("its type \"{kind}\" is not known, or lacks its mesh")),
        };
        let is_round = matches!(kind, "sphere" | "capsule" | "cylinder");
        if is_round && radii == [0.0; 2] { Err("it has no radius".to_owned()) } else { Ok(shape) }
    }
}

/// A system named `layer 3` is the third bit. Any other takes the first bit that is free after the first, which is
/// for colliders with no filter.
fn layers_of_filters(document: &Document, warnings: &mut Vec<String>) -> Vec<u32> {
    let filters =
        [KHR_BODIES, OMI_BODY].into_iter().find_map(|name| document.extensions[name]["collisionFilters"].as_array());
    let systems = |filter| {
        Value::get(filter, "collisionSystems")
            .and_then(Value::as_array)
            .map(|names| names.iter().filter_map(Value::as_str))
    };
    let numbered = |name: &str| {
        name.strip_prefix("layer ")?.parse::<u32>().ok().filter(|it| (1..=32).contains(it)).map(|it| 1 << (it - 1))
    };
    let all = || filters.into_iter().flatten().filter_map(systems).flatten();
    let mut taken: u32 = all().filter_map(numbered).fold(1, |all, bit: u32| all | bit);
    let mut bits = FxHashMap::from_iter([(NO_LAYER, 0)]);
    let mut overflowed = false;
    for name in all() {
        bits.entry(name).or_insert_with(|| {
            let bit = numbered(name).unwrap_or(1 << taken.trailing_ones().min(31));
            overflowed |= taken == u32::MAX && numbered(name).is_none();
            taken |= bit;
            bit
        });
    }
    warnings.extend(
        overflowed.then(|| "it has more than 32 collision systems, so the last ones share layer 32".to_owned()),
    );
    let of_filter = |filter| systems(filter).map_or(1, |names| names.fold(0, |all, name| all | bits[name]));
    filters.into_iter().flatten().map(of_filter).collect()
}

/// The system of a collider that is on no layer, since a list of systems must not be empty.
pub(crate) const NO_LAYER: &str = "no layer";

fn foreign_extensions(document: &Document) -> Option<String> {
    let is_about_collision =
        |name: &str| ["physics", "collid", "collision", "rigid"].iter().any(|word| name.to_lowercase().contains(word));
    let is_known = |name: &str| {
        [KHR_BODIES, OMI_BODY, OMI_SHAPE].iter().chain(&WITHOUT_SHAPES).any(|known| name.starts_with(known))
    };
    let on_nodes = document.nodes.iter().flat_map(|node| node.extensions.others.keys());
    let names = sorting::distinct(document.extensions_used.iter().chain(on_nodes).map(String::as_str));
    let foreign: Vec<&str> = names.into_iter().filter(|name| is_about_collision(name) && !is_known(name)).collect();
    (!foreign.is_empty()).then(|| {
        format!(
            "cannot read the collision data of {}, so what collides here may not be what collides in the game; \
             export with {KHR_BODIES} or {OMI_BODY}",
            text::some_of(foreign, 3)
        )
    })
}
