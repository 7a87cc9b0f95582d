//! A level as one glTF file with the Khronos physics extensions, so that it opens again with no engine.
//!
//! What the extensions cannot say goes into `extras`: height fields, which faces collide, and the player.

mod glb;

use std::sync::Arc;

use glam::{DAffine3, DMat4};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::import::gltf::KHR_UNLIT;
use crate::import::gltf::physics::{KHR_BODIES, KHR_SHAPES, NO_LAYER};
use crate::level::{Body, BodyKind, BodyShape, Level, TriangleMesh};
use crate::sorting;
use crate::{Progress, World};
use glb::{Glb, Surface};

impl Level {
    /// A GLB file of the bodies that collide or are seen. Its coordinates are the level's own, and it records the up
    /// axis and the units of `world`.
    pub fn to_glb(&self, world: &World) -> Vec<u8> {
        let mut writer = Writer::default();
        for body in self.bodies() {
            writer.add(body, self.bodies_of_part(body.part).len() == 1);
        }
        let Writer { glb, nodes, shown, shapes, masks, .. } = writer;
        let systems = |mask: &u32| {
            let layers: Vec<String> =
                (1..=32).filter(|layer| mask >> (layer - 1) & 1 == 1).map(|layer| format!("layer {layer}")).collect();
            json!({ "collisionSystems": if layers.is_empty() { vec![NO_LAYER.to_owned()] } else { layers } })
        };
        let mut extensions = serde_json::Map::new();
        extensions.extend((!shapes.is_empty()).then(|| (KHR_SHAPES.to_owned(), json!({ "shapes": shapes }))));
        extensions.extend((!masks.is_empty()).then(|| {
            (KHR_BODIES.to_owned(), json!({ "collisionFilters": masks.iter().map(systems).collect::<Vec<_>>() }))
        }));
        let mut ours = json!({ "isComplete": true });
        if let Some(player) = self.player() {
            ours["player"] = json!(player);
        }
        let asset = json!({
            "generator": concat!("colliscope ", env!("CARGO_PKG_VERSION")),
            "version": "2.0",
            "extras": { crate::import::WORLD_KEY: { "up": world.up, "units": world.units } },
        });
        glb.finish(
            &asset,
            json!({
                "extensionsUsed": [KHR_BODIES, KHR_SHAPES, KHR_UNLIT],
                "extensions": extensions,
                "extras": { "colliscope": ours },
                "scene": 0,
                "scenes": [{ "nodes": shown }],
                "nodes": nodes,
            }),
        )
    }
}

#[derive(Default)]
struct Writer {
    glb: Glb,
    nodes: Vec<Value>,
    shown: Vec<usize>,
    shapes: Vec<Value>,
    masks: Vec<u32>,
    /// Each shape is written once, however many bodies have it.
    written: FxHashMap<*const BodyShape, Written>,
}

#[derive(Clone)]
struct Written {
    /// The fields of a collider.
    collider: Value,
    mesh: Option<usize>,
    /// A mesh is stored about a point of its own, which keeps it precise far from zero.
    shape_from_mesh: DAffine3,
}

impl Writer {
    fn add(&mut self, body: &Body, is_alone_in_part: bool) {
        if !body.collides && !body.seen {
            return;
        }
        let key = Arc::as_ptr(&body.shape);
        let written = self.written.get(&key).cloned().unwrap_or_else(|| self.shape(&body.shape));
        self.written.insert(key, written.clone());
        let matrix = DMat4::from(body.transform * written.shape_from_mesh).to_cols_array();
        let mut node = json!({ "name": body.name, "matrix": matrix });
        if let (true, Some(mesh)) = (body.seen, written.mesh) {
            node["mesh"] = mesh.into();
        }

        let mut physics = json!({});
        if body.collides {
            let mut collider = written.collider;
            collider["collisionFilter"] = self.filter(body.layers).into();
            for (name, is_so) in [("oneSided", body.one_sided), ("seen", body.seen && is_alone_in_part)] {
                if is_so {
                    collider["extras"][name] = true.into();
                }
            }
            physics[if body.kind == BodyKind::Trigger { "trigger" } else { "collider" }] = collider;
        }
        match body.kind {
            BodyKind::Moving if body.collides => physics["motion"] = json!({}),
            BodyKind::Fixed => {}
            kind => physics["extras"] = json!({ "kind": kind }),
        }
        if physics != json!({}) {
            node["extensions"] = json!({ KHR_BODIES: physics });
        }
        self.shown.push(self.nodes.len());
        self.nodes.push(node);
    }

    fn filter(&mut self, layers: u32) -> usize {
        self.masks.iter().position(|&known| known == layers).unwrap_or_else(|| {
            self.masks.push(layers);
            self.masks.len() - 1
        })
    }

    fn shape(&mut self, shape: &BodyShape) -> Written {
        let round = |[bottom, top]: [f64; 2], length: f64| json!({ "radiusBottom": bottom, "radiusTop": top, "height": length });
        let measures = match *shape {
            BodyShape::Mesh(ref mesh) | BodyShape::Hull(ref mesh) => {
                let mut written = self.mesh(surfaces(mesh), true);
                if matches!(shape, BodyShape::Hull(_)) {
                    written.collider["geometry"]["convexHull"] = true.into();
                }
                return written;
            }
            BodyShape::HeightField(ref field) => {
                let faces = shape.facets(&Progress::default()).expect("nothing can cancel it").triangles().collect();
                let mut written = self.mesh(vec![Surface { material: None, faces }], false);
                let heights: Vec<f32> =
                    field.heights.iter().map(|&height| if height.is_finite() { height } else { f32::MAX }).collect();
                written.collider["extras"] =
                    json!({ "heightField": { "columns": field.columns, "heights": self.glb.scalars(&heights) } });
                return written;
            }
            BodyShape::Box { half_extents } => json!({ "size": half_extents * 2.0 }),
            BodyShape::Sphere { radius } => json!({ "radius": radius }),
            BodyShape::Capsule { radii, length } | BodyShape::Cylinder { radii, length } => round(radii, length),
            BodyShape::Plane { half_extents } => {
                let sizes = ["sizeX", "sizeZ"].into_iter().zip((half_extents * 2.0).to_array());
                sizes.filter(|(_, size)| size.is_finite()).collect()
            }
        };
        self.shapes.push(json!({ "type": shape.name(), shape.name(): measures }));
        let collider = json!({ "geometry": { "shape": self.shapes.len() - 1 } });
        Written { collider, mesh: None, shape_from_mesh: DAffine3::IDENTITY }
    }

    /// The mesh, and a node outside the scene by which a collider refers to it.
    fn mesh(&mut self, surfaces: Vec<Surface>, may_shift: bool) -> Written {
        let corners: Vec<_> =
            surfaces.iter().flat_map(|surface| crate::mesh::sample_of(&surface.faces)).map(|face| face.0[0]).collect();
        let origin = if may_shift { crate::mesh::choose_origin(&corners) } else { glam::DVec3::ZERO };
        let mesh = self.glb.mesh(&surfaces, origin);
        self.nodes.push(json!({ "mesh": mesh }));
        let collider = json!({ "geometry": { "node": self.nodes.len() - 1 } });
        Written { collider, mesh: Some(mesh), shape_from_mesh: DAffine3::from_translation(origin) }
    }
}

fn surfaces(mesh: &TriangleMesh) -> Vec<Surface> {
    let mut by_material: FxHashMap<Option<&str>, Surface> = FxHashMap::default();
    for (material, face) in mesh.materials().zip(mesh.triangles()) {
        let unused = || Surface { material: material.cloned(), faces: Vec::new() };
        by_material.entry(material.map(|material| material.name.as_str())).or_insert_with(unused).faces.push(face);
    }
    sorting::by_key(by_material).into_iter().map(|(_, surface)| surface).collect()
}
