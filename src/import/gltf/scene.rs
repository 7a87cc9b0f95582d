//! The default scene as a [`Rig`]: which node draws which surface, where, and with which skin.

use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec3};
use gltf_json::accessor::Type;
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::validation::Checked::Valid;

use super::accessor::Accessor;
use super::document::{self, Document, size};
use super::nodes::{NodeTree, unit_rotation};
use super::surface::{self, Blemishes, declared_triangles};
use super::{Buffers, GltfError, KHR_UNLIT, MAX_DEFORMATIONS, MAX_PIECES, MAX_TRIANGLES, entry};
use crate::Mesh;
use crate::character::{Node, Piece, Placement, Rig, Skin, Surface};
use crate::import::memory;
use crate::mesh::{Material, bulk};
use crate::text::count;

/// What the JSON says that a mesh, or the whole scene, draws.
#[derive(Clone, Copy, Default)]
struct Tally {
    triangles: usize,
    primitives: usize,
    points_and_lines: usize,
    vertices: usize,
}

/// A surface, and how many joints a skin must have to move it.
type Drawn = (Arc<Surface>, usize);

/// `colliders` is how many triangles the declared colliders will add. With any, the scene need draw nothing.
pub(super) fn read<'a>(
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    tree: NodeTree,
    colliders: usize,
    warnings: &mut Vec<String>,
) -> Result<Rig, GltfError> {
    let users: Vec<(usize, usize)> =
        tree.shown.iter().filter_map(|&node| Some((node, document.nodes[node].mesh?))).collect();
    let tally = tally(document, &users)?;
    let with_colliders = GltfError::within(tally.triangles.saturating_add(colliders), MAX_TRIANGLES, "triangles")?;
    memory::check(with_colliders, tally.vertices)?;
    if with_colliders == 0 {
        return Err(GltfError::NoTriangles(contents(document, tally, users.is_empty())));
    }
    let skins: Vec<Skin> =
        document.skins.iter().map(|skin| read_skin(buffers, &tree, skin)).collect::<Result<_, _>>()?;

    let mut is_used = vec![false; document.meshes.len()];
    users.iter().for_each(|&(_, mesh)| is_used[mesh] = true);
    let read = |(mesh, is_used)| if is_used { read_mesh(buffers, mesh) } else { Ok(Default::default()) };
    let meshes: Vec<_> = bulk::map(document.meshes.iter().zip(is_used), read).into_iter().collect::<Result<_, _>>()?;
    let blemishes = meshes.iter().map(|(_, blemishes)| *blemishes).fold(Blemishes::default(), Blemishes::plus);

    let (mut pieces, mut deformations) = (Vec::new(), 0);
    for (number, mesh) in users {
        let (surfaces, _) = &meshes[mesh];
        let (source, node) = (&document.nodes[number], tree.place(number)?);
        let slots = source.skin.map(|skin| entry(&skins, "skin", skin)).transpose()?.map(|skin| skin.nodes.len());
        for node_from_surface in if surfaces.is_empty() { Vec::new() } else { instances(buffers, source)? } {
            for (surface, needed) in surfaces {
                if let Some(slots) = slots.filter(|slots| slots < needed) {
                    let cause =
                        format!("a vertex uses joint {}, but the skin has {}", needed - 1, count(slots, "joint"));
                    return Err(GltfError::damaged(format!("node {number}"), cause));
                }
                deformations += surface.influences.items().len() + surface.morphs.items().len();
                GltfError::within(deformations, MAX_DEFORMATIONS, "skin weights and morph offsets")?;
                let skin = source.skin.filter(|_| *needed > 0);
                pieces.push(Piece { surface: Arc::clone(surface), node, skin, node_from_surface });
            }
        }
    }
    warn(tally, &blemishes, warnings);
    Ok(Rig {
        nodes: tree.nodes,
        skins,
        pieces,
        materials: document.materials.iter().enumerate().map(material).collect(),
    })
}

/// One of the file's meshes, in its own space, for a collider.
pub(super) fn mesh_alone<'a>(buffers: &'a Buffers<'a>, mesh: usize) -> Result<Mesh, GltfError> {
    let weights = entry(&buffers.document.meshes, "mesh", mesh)?.weights.iter().flatten().map(|&weight| weight.into());
    gathered(buffers, vec![(mesh, DAffine3::IDENTITY, weights.collect())], format!("mesh {mesh}"))
}

/// The meshes of a node and of all below it, in that node's space, for a collider.
pub(super) fn mesh_under<'a>(buffers: &'a Buffers<'a>, tree: &NodeTree, root: usize) -> Result<Mesh, GltfError> {
    let (mut waiting, mut placed) = (vec![(root, DAffine3::IDENTITY)], Vec::new());
    while let Some((number, root_from_node)) = waiting.pop() {
        buffers.allow(size_of::<DAffine3>())?;
        let (node, source) = (&tree.nodes[tree.place(number)?], &buffers.document.nodes[number]);
        if source.skin.is_some() {
            return Err(GltfError::damaged(format!("node {number}"), "a skinned mesh cannot be a collider here"));
        }
        placed.extend(source.mesh.map(|mesh| (mesh, root_from_node, node.morph_weights.clone())));
        for &child in &source.children {
            waiting.push((child, root_from_node * tree.nodes[tree.place(child)?].parent_from_node_at_rest()));
        }
    }
    gathered(buffers, placed, format!("node {root}"))
}

/// Meshes, each with its place and its morph weights, as one.
fn gathered<'a>(
    buffers: &'a Buffers<'a>,
    placed: Vec<(usize, DAffine3, Vec<f64>)>,
    owner: String,
) -> Result<Mesh, GltfError> {
    let mut rig = Rig { nodes: Vec::new(), skins: Vec::new(), pieces: Vec::new(), materials: Vec::new() };
    for (node, (mesh, matrix, morph_weights)) in placed.into_iter().enumerate() {
        let rest = Placement { translation: DVec3::ZERO, rotation: glam::DQuat::IDENTITY, scale: DVec3::ONE };
        rig.nodes.push(Node { name: String::new(), parent: None, rest, matrix: Some(matrix), morph_weights });
        let (surfaces, _) = read_mesh(buffers, &buffers.document.meshes[mesh])?;
        let plain = |surface| Arc::new(Surface { material: None, ..Arc::into_inner(surface).unwrap_or_default() });
        let piece =
            |(surface, _)| Piece { surface: plain(surface), node, skin: None, node_from_surface: DAffine3::IDENTITY };
        rig.pieces.extend(surfaces.into_iter().map(piece));
    }
    rig.mesh(&rig.pose(&[], 0.0)).map_err(|_| GltfError::damaged(owner, "it has no triangles"))
}

/// Counts before anything is decoded, so that a scene past the limits is refused at once.
fn tally(document: &Document, users: &[(usize, usize)]) -> Result<Tally, GltfError> {
    let mut of_mesh: Vec<Option<Tally>> = vec![None; document.meshes.len()];
    let mut all = Tally::default();
    for &(node, mesh) in users {
        let one = match &mut of_mesh[mesh] {
            Some(known) => *known,
            unknown => *unknown.insert(tally_mesh(document, &document.meshes[mesh])?),
        };
        let copies = instance_count(document, &document.nodes[node])?;
        let add = |total: usize, each: usize| total.saturating_add(each.saturating_mul(copies));
        all.triangles = GltfError::within(add(all.triangles, one.triangles), MAX_TRIANGLES, "triangles")?;
        all.primitives = GltfError::within(add(all.primitives, one.primitives), MAX_PIECES, "drawn primitives")?;
        all.vertices = add(all.vertices, one.vertices);
        all.points_and_lines += one.points_and_lines;
    }
    Ok(all)
}

fn tally_mesh(document: &Document, mesh: &gltf_json::Mesh) -> Result<Tally, GltfError> {
    let mut tally = Tally { primitives: mesh.primitives.len(), ..Tally::default() };
    for primitive in &mesh.primitives {
        let triangles = declared_triangles(document, primitive)?;
        let positions =
            primitive.attributes.get(&Valid(Semantic::Positions)).and_then(|it| document.accessors.get(it.value()));
        tally.triangles = tally.triangles.saturating_add(triangles);
        tally.vertices =
            tally.vertices.saturating_add(positions.map_or(0, |it| size(it.count)).min(triangles.saturating_mul(3)));
        let is_thin = matches!(primitive.mode, Valid(Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip));
        tally.points_and_lines += usize::from(is_thin);
    }
    Ok(tally)
}

/// What a file with no triangles holds instead.
fn contents(document: &Document, tally: Tally, meshes_unused: bool) -> String {
    let unused = if meshes_unused { document.meshes.len() } else { 0 };
    let kinds = [
        (tally.points_and_lines, "primitive", " of points or lines"),
        (unused, "mesh", " outside the default scene"),
        (document.nodes.len(), "node", ""),
        (document.cameras.len(), "camera", ""),
        (document.animations.len(), "animation", ""),
    ];
    let held = kinds.iter().filter(|kind| kind.0 > 0).map(|(number, noun, rest)| count(*number, noun) + rest);
    held.reduce(|all, next| format!("{all}, {next}")).unwrap_or_else(|| "an empty scene".to_owned())
}

fn warn(tally: Tally, blemishes: &Blemishes, warnings: &mut Vec<String>) {
    let kinds = [
        (tally.points_and_lines, "skipped", "primitive", "of points or lines"),
        (blemishes.spare_indices, "skipped", "corner", "left over after the last whole triangle"),
        (blemishes.unweighted_vertices, "gave", "skinned point", "with no weight to the first joint named"),
    ];
    let found = kinds.iter().filter(|kind| kind.0 > 0);
    warnings.extend(found.map(|(number, verb, noun, rest)| format!("{verb} {} {rest}", count(*number, noun))));
}

fn read_mesh<'a>(buffers: &'a Buffers<'a>, mesh: &'a gltf_json::Mesh) -> Result<(Vec<Drawn>, Blemishes), GltfError> {
    let read = |primitive| {
        let mut blemishes = Blemishes::default();
        if declared_triangles(buffers.document, primitive)? == 0 {
            return Ok((None, blemishes));
        }
        let surface = surface::read(buffers, primitive, &mut blemishes)?;
        let slots = surface.influences.items().iter().map(|influence| influence.slot.saturating_add(1)).max();
        Ok::<_, GltfError>((Some((Arc::new(surface), slots.unwrap_or(0))), blemishes))
    };
    let (mut surfaces, mut all_blemishes) = (Vec::new(), Blemishes::default());
    for outcome in bulk::map(&mesh.primitives, read) {
        let (surface, blemishes) = outcome?;
        surfaces.extend(surface);
        all_blemishes = all_blemishes.plus(blemishes);
    }
    Ok((surfaces, all_blemishes))
}

fn read_skin(buffers: &Buffers, tree: &NodeTree, skin: &gltf_json::Skin) -> Result<Skin, GltfError> {
    let nodes: Vec<usize> = skin.joints.iter().map(|joint| tree.place(joint.value())).collect::<Result<_, _>>()?;
    let mut joint_from_surface = vec![DAffine3::IDENTITY; nodes.len()];
    if let Some(index) = skin.inverse_bind_matrices {
        let matrices = Accessor::open(buffers, index.value(), Type::Mat4)?.at_least(nodes.len())?;
        for (slot, matrix) in joint_from_surface.iter_mut().enumerate() {
            *matrix = DAffine3::from_mat4(DMat4::from_cols_array(&matrices.get(slot)));
            if !matrix.is_finite() {
                return Err(matrices.damaged(format!("the inverse bind matrix of joint {slot} is not finite")));
            }
        }
    }
    Ok(Skin { nodes, joint_from_surface })
}

/// How many copies of its mesh a node draws, by `EXT_mesh_gpu_instancing`.
fn instance_count(document: &Document, node: &document::Node) -> Result<usize, GltfError> {
    match node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.values().next()) {
        Some(&accessor) => Ok(size(entry(&document.accessors, "accessor", accessor)?.count)),
        None => Ok(1),
    }
}

/// Where each copy stands in its node.
fn instances(buffers: &Buffers, node: &document::Node) -> Result<Vec<DAffine3>, GltfError> {
    let copies = instance_count(buffers.document, node)?;
    let open = |name: &str, kind: Type| {
        let index = node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.get(name));
        index.map(|&index| Accessor::open(buffers, index, kind)?.at_least(copies)).transpose()
    };
    let (translations, rotations) = (open("TRANSLATION", Type::Vec3)?, open("ROTATION", Type::Vec4)?);
    let scales = open("SCALE", Type::Vec3)?;
    let transforms = (0..copies).map(|copy| {
        let placement = Placement {
            translation: translations.as_ref().map_or(DVec3::ZERO, |all| all.get(copy).into()),
            rotation: unit_rotation(rotations.as_ref().map_or([0.0; 4], |all| all.get(copy))),
            scale: scales.as_ref().map_or(DVec3::ONE, |all| all.get(copy).into()),
        };
        let damaged = || GltfError::damaged(format!("instance {copy}"), "its transform is not finite");
        Some(placement.matrix()).filter(DAffine3::is_finite).ok_or_else(damaged)
    });
    transforms.collect()
}

fn material((index, source): (usize, &document::Material)) -> Material {
    let factor = &source.pbr_metallic_roughness["baseColorFactor"];
    let channel = |k: usize| factor[k].as_f64().map(|linear| srgb(linear.clamp(0.0, 1.0)) as f32);
    let name = if source.name.is_empty() { format!("material {index}") } else { source.name.clone() };
    let color = channel(0).zip(channel(1)).zip(channel(2)).map(|((r, g), b)| [r, g, b]);
    Material { name, color, is_light: source.alpha_mode == "BLEND" && source.extensions.get(KHR_UNLIT).is_some() }
}

fn srgb(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
