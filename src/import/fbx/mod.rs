//! FBX, as text or binary, through ufbx. It is turned to Y up and scaled to metres, whatever the file has.

mod allocator;
mod animation;
mod surfaces;
mod threads;

use glam::{DAffine3, DQuat, DVec3};

use super::error::Cause;
use super::{Model, limits, memory, rigged};
use crate::arrays::Mapped;
use crate::character::{Node, Piece, Placement, Rig};
use crate::level::{Description, PartFacts};
use crate::mesh::{Material, bulk};
use crate::{Progress, text};

const MOST_DEPTH: u32 = 10_000;

pub(super) fn read(bytes: &[u8], warnings: &mut Vec<String>, progress: &Progress) -> Result<Model, Cause> {
    let allocator = || allocator::options(bytes.len());
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        thread_opts: threads::options(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_embedded: true,
        node_depth_limit: MOST_DEPTH,
        // Our nodes inherit all of their parents' scale, and ufbx adds nodes where a file's do not.
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| Cause::Fbx(describe(&error)))?;
    progress.advance(0)?;

    let drawn = || scene.nodes.iter().filter_map(|node| Some((node, &**node.mesh.as_ref()?)));
    let triangles = drawn().map(|(_, mesh)| mesh.num_triangles).fold(0, usize::saturating_add);
    limits::TRIANGLES.check(triangles as u64)?;
    memory::check(triangles, triangles.saturating_mul(2)).map_err(Cause::Memory)?;

    let nodes = scene.nodes.iter().map(|it| node(it)).collect();
    let mut rig = Rig {
        nodes,
        skins: Vec::new(),
        pieces: Vec::new(),
        materials: scene.materials.iter().map(|it| material(it)).collect(),
    };
    let of_meshes = bulk::map(0..scene.meshes.len(), |mesh| surfaces::of_mesh(&scene, mesh));
    for (node, mesh) in drawn() {
        progress.advance(0)?;
        let skin = surfaces::skin(mesh, node).map(|skin| {
            rig.skins.push(skin);
            rig.skins.len() - 1
        });
        let (node_from_surface, node) = (affine(&node.geometry_to_node), node.element.typed_id as usize);
        let of_mesh = &of_meshes[mesh.element.typed_id as usize];
        rig.pieces.extend(of_mesh.iter().map(|surface| Piece {
            surface: surface.clone(),
            node,
            skin,
            node_from_surface,
        }));
    }
    if let Some(node) = rig.node_out_of_range() {
        return Err(Cause::Fbx(format!("the transform of \"{}\" is not finite, or too large to be meant", node.name)));
    }
    let clips = animation::clips(&scene, &rig, allocator, warnings);
    warnings.extend(omissions(&scene));
    let holds = format!("{} and no mesh with faces", text::count(scene.nodes.len() - 1, "FBX node"));
    let facts = facts(&scene);
    let (model, ()) = bulk::both(|| rigged::model(rig, clips, &facts, Description::default()), || drop(scene));
    let model = model.ok_or(Cause::NoTriangles { holds })?;
    warnings.extend(model.mesh.rounding_warning());
    Ok(model)
}

fn describe(error: &ufbx::Error) -> String {
    let cause = match error.type_ {
        ufbx::ErrorType::TruncatedFile => "it is cut off",
        ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::OutOfMemory => "it unpacks to more than a file of its size may",
        _ => &error.description,
    };
    [cause, error.info()].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(": ")
}

/// ufbx lists parents before their children.
fn node(node: &ufbx::Node) -> Node {
    let ufbx::Transform { translation, rotation, scale } = node.local_transform;
    let name = match &*node.element.name {
        "" if node.is_root => "root".to_owned(),
        "" => format!("node {}", node.element.typed_id),
        name => limits::shortened(name).to_owned(),
    };
    Node {
        name,
        parent: node.parent.as_ref().map(|parent| parent.element.typed_id as usize),
        rest: Placement { translation: vector(translation), rotation: quaternion(rotation), scale: vector(scale) },
        matrix: None,
        morph_weights: Vec::new(),
    }
}

fn facts(scene: &ufbx::Scene) -> Vec<PartFacts> {
    let mut facts: Vec<PartFacts> = Vec::with_capacity(scene.nodes.len());
    for node in scene.nodes.iter() {
        let is_coarser_level = node.parent.as_ref().is_some_and(|parent| {
            let is_first =
                parent.children.iter().next().is_some_and(|first| first.element.typed_id == node.element.typed_id);
            facts[parent.element.typed_id as usize].is_coarser_level
                || parent.attrib_type == ufbx::ElementType::LodGroup && !is_first
        });
        let mesh_name = node.mesh.as_ref().map(|mesh| limits::shortened(&mesh.element.name).to_owned());
        facts.push(PartFacts { is_coarser_level, mesh_name, ..PartFacts::default() });
    }
    facts
}

fn material(material: &ufbx::Material) -> Material {
    let map = &material.fbx.diffuse_color;
    let color = [map.value_vec4.x, map.value_vec4.y, map.value_vec4.z].mapped(|channel| channel.clamp(0.0, 1.0) as f32);
    Material::new(limits::shortened(&material.element.name), map.has_value.then_some(color))
}

fn omissions(scene: &ufbx::Scene) -> impl Iterator<Item = String> {
    let is_linear = |skin: &&ufbx::Ref<ufbx::SkinDeformer>| {
        matches!(skin.skinning_method, ufbx::SkinningMethod::Linear | ufbx::SkinningMethod::Rigid)
    };
    let clamped = scene.metadata.warnings.iter().filter(|warning| warning.type_ == ufbx::WarningType::IndexClamped);
    let kinds = [
        (scene.nurbs_surfaces.len(), "skipped", "NURBS surface", "; export them as polygons"),
        (
            scene.meshes.iter().map(|mesh| mesh.num_point_faces + mesh.num_line_faces).sum(),
            "skipped",
            "face",
            " with fewer than three corners",
        ),
        (
            scene.skin_deformers.iter().filter(|skin| !is_linear(skin)).count(),
            "blended",
            "dual quaternion skin",
            " linearly",
        ),
        (scene.blend_deformers.len(), "held", "set", " of blend shapes at the weights in the file, through every clip"),
        (scene.cache_deformers.len(), "skipped", "geometry cache", ""),
        (
            clamped.map(|warning| warning.count).sum(),
            "replaced",
            "reference",
            " past the end of a list by its last entry; export it again",
        ),
    ];
    kinds
        .into_iter()
        .filter(|kind| kind.0 > 0)
        .map(|(number, verb, noun, rest)| format!("{verb} {}{rest}", text::count(number, noun)))
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> DQuat {
    DQuat::from_vec4(glam::DVec4::new(x, y, z, w).normalize_or(glam::DVec4::W))
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}
