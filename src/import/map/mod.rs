//! Quake-style .map files, standard and Valve 220, with the extras of Quake 2 and 3.

mod contents;
mod parse;
mod solids;

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::{Cause, Fault};
use super::{Model, memory};
use crate::level::{Body, BodyKind, BodyShape, Declared, Description, Facets, Player, TriangleMesh};
use crate::mesh::{Material, RawMesh, Run, bulk, choose_origin};
use crate::sorting::Order;
use crate::{Mesh, Progress, text};
use contents::Contents;
use parse::{Brush, Entity};

/// How many of a map's units make a metre, by the custom of TrenchBroom's engine plugins.
pub(super) const UNITS_PER_METRE: f64 = 32.0;
/// The highest step that a player walks up in Quake and its heirs.
const QUAKE_STEP: f64 = 18.0;
/// The layer of what stops players, and that of the clip brushes which stop only others.
const LAYERS: [u32; 2] = [1, 2];

/// A brush or a patch that is part of the game.
struct Solid<'a> {
    name: String,
    line: u32,
    contents: Contents,
    facets: Facets,
    /// Each with the number of faces in a row that have it.
    textures: Vec<(Cow<'a, str>, u32)>,
    is_brush: bool,
}

pub(super) fn read(text: &[u8], warnings: &mut Vec<String>, progress: &Progress) -> Result<Model, Fault> {
    let entities = parse::entities(text)?;
    let exported = exported(&entities);
    let patch_points: usize =
        exported.iter().flat_map(|it| &it.patches).map(|it| it.rows.len() * it.rows[0].len()).sum();
    memory::check(50 * patch_points, 25 * patch_points).map_err(Cause::Memory)?;

    let brushes: Vec<(&Entity, &Brush)> =
        exported.iter().flat_map(|&entity| entity.brushes.iter().map(move |brush| (entity, brush))).collect();
    progress.begin("Building the brushes", brushes.len())?;
    let mut solids = bulk::try_map(brushes, |(entity, brush)| {
        progress.advance(1)?;
        let contents =
            contents_of(entity, brush.sides.iter().map(|side| Contents::of_side(&side.texture, side.contents)));
        let facets = if contents == Contents::Nothing { Facets::default() } else { brush.facets(progress)? };
        let textures = brush.textures_of(&facets);
        let (name, line) = (name_of(entity, brush.line), brush.line);
        Ok::<_, Cause>(Solid { name, line, contents, facets, textures, is_brush: true })
    })?;
    for (entity, patch) in exported.iter().flat_map(|entity| entity.patches.iter().map(move |patch| (entity, patch))) {
        let (contents, facets) = (contents_of(entity, [Contents::of_side(&patch.texture, 0)]), patch.facets());
        let textures = vec![(patch.texture.clone().into(), facets.faces.len() as u32)];
        solids.push(Solid {
            name: name_of(entity, patch.line),
            line: patch.line,
            contents,
            facets,
            textures,
            is_brush: false,
        });
    }
    solids.order_by_key(|solid| solid.line);
    solids.retain(|solid| solid.contents != Contents::Nothing);
    let broken: Vec<Solid> = solids.extract_if(.., |solid| solid.facets.faces.is_empty()).collect();
    if let Some(first) = broken.first() {
        let brushes = text::count(broken.len(), "brush");
        warnings.push(format!("left out {brushes} whose planes enclose no solid (first on line {})", first.line));
    }

    let holds = format!("{} entities and no solid brush", text::thousands(entities.len()));
    let player = player(&exported, warnings);
    let (mesh, ()) = bulk::both(|| mesh_of(&solids).finish(), || drop(entities));
    let mesh = Arc::new(mesh.map_err(|_| Cause::NoTriangles { holds })?);
    let declare = |(part, solid): (usize, &Solid)| solid.declared(TriangleMesh::of_part(&mesh, part), part);
    let (own, declared) = bulk::both(|| Mesh::clone(&mesh), || bulk::map(solids.iter().enumerate(), declare));
    Ok(Model::new(own, Description { declared, is_complete: true, player, ..Description::default() }))
}

/// All but those in a layer that TrenchBroom is told to leave out.
fn exported<'a, 'text>(entities: &'a [Entity<'text>]) -> Vec<&'a Entity<'text>> {
    let omitted = entities.iter().filter(|entity| entity.get("_tb_layer_omit_from_export") == Some("1"));
    let mut ids: FxHashSet<Option<&str>> = omitted.map(|layer| layer.get("_tb_id")).collect();
    // The default layer has no id. A group is written after the group or layer that it is in.
    let is_kept = |entity: &&'_ Entity, ids: &FxHashSet<Option<&str>>| {
        let holder = if entity.get("_tb_type") == Some("_tb_layer") {
            entity.get("_tb_id")
        } else {
            entity.get("_tb_group").or(entity.get("_tb_layer"))
        };
        !ids.contains(&holder)
    };
    let mut kept = Vec::new();
    for entity in entities {
        if is_kept(&entity, &ids) {
            kept.push(entity);
        } else if let Some(id) = entity.get("_tb_id") {
            ids.insert(Some(id));
        }
    }
    kept
}

fn contents_of(entity: &Entity, sides: impl IntoIterator<Item = Contents>) -> Contents {
    let of_sides = sides.into_iter().max().unwrap_or(Contents::Solid);
    Contents::of_entity(entity.get("classname").unwrap_or_default()).map_or(of_sides, |contents| contents.max(of_sides))
}

/// `func_door gate line 120`.
fn name_of(entity: &Entity, line: u32) -> String {
    let words = [entity.get("classname").or(Some("entity")), entity.get("targetname").or(entity.get("_tb_name"))];
    format!("{} line {line}", words.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

fn mesh_of(solids: &[Solid]) -> RawMesh {
    let sample: Vec<DVec3> = solids.iter().map(|solid| solid.facets.points[0]).collect();
    let mut raw = RawMesh { origin: choose_origin(&sample), ..RawMesh::default() };
    let faces = solids.iter().map(|solid| solid.facets.faces.len()).sum();
    bulk::reserve(&mut raw.positions, solids.iter().map(|solid| solid.facets.points.len()).sum());
    bulk::reserve(&mut raw.triangles, faces);
    bulk::reserve(&mut raw.lines, faces);
    bulk::reserve(&mut raw.runs, solids.iter().map(|solid| 1 + solid.textures.len()).sum());
    let mut materials: FxHashMap<&str, u32> = FxHashMap::default();
    for (part, solid) in (0..).zip(solids) {
        let mut first = raw.triangles.len() as u32;
        raw.push_part(&solid.name, &solid.facets.points, &solid.facets.faces);
        raw.lines.resize(raw.triangles.len(), solid.line);
        for (texture, faces) in &solid.textures {
            let material = materials.entry(texture).or_insert_with(|| {
                raw.materials.push(Material::new(texture.as_ref(), None));
                raw.materials.len() as u32 - 1
            });
            raw.runs.push(Run { first, part, material: Some(*material) });
            first += faces;
        }
    }
    raw
}

impl Solid<'_> {
    fn declared(&self, triangles: TriangleMesh, part: usize) -> Declared {
        let shape = if self.is_brush { BodyShape::Hull(triangles) } else { BodyShape::Mesh(triangles) };
        let body = Body {
            kind: if self.contents == Contents::Trigger { BodyKind::Trigger } else { BodyKind::Fixed },
            layers: LAYERS[usize::from(self.contents == Contents::OtherClip)],
            seen: self.contents == Contents::Solid,
            ..Body::new(&self.name, shape, DAffine3::IDENTITY)
        };
        Declared { body, part: Some(part), node: None }
    }
}

fn player(entities: &[&Entity], warnings: &mut Vec<String>) -> Option<Player> {
    let is_start =
        |class: &str| class == "player" || class.starts_with("info_player_") && class != "info_player_intermission";
    let starts: Vec<(&Entity, &str)> =
        entities.iter().filter_map(|&it| Some((it, it.get("classname").filter(|class| is_start(class))?))).collect();
    let mut spawns = Vec::new();
    for (entity, class) in &starts {
        let numbers: Option<Vec<f64>> =
            entity.get("origin").unwrap_or_default().split_whitespace().map(|it| it.parse().ok()).collect();
        match numbers
            .and_then(|numbers| <[f64; 3]>::try_from(numbers).ok())
            .map(DVec3::from)
            .filter(|at| at.is_finite())
        {
            Some(origin) => spawns.push(origin),
            None => warnings
                .push(format!("the {class} on line {} has no origin of three numbers, so it is no spawn", entity.line)),
        }
    }
    let &(first, class) = starts.first()?;
    let step = (class != "player").then_some(QUAKE_STEP);
    Some(Player { name: name_of(first, first.line), spawns, step, mask: Some(LAYERS[0]), ..Player::default() })
}
