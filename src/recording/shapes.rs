//! The `shape` of a body, from its JSON.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_128;

use super::error::Cause;
use super::fields::{Fields, needed, point, wrong_type};
use super::limits::LARGEST;
use crate::level::{BodyShape, HeightField, TriangleMesh};
use crate::{Mesh, Up};

const KINDS: [&str; 8] = ["box", "sphere", "capsule", "cylinder", "hull", "mesh", "heightfield", "plane"];
const A_SHAPE: &str = "a box, sphere, capsule, cylinder, hull, mesh, heightfield, plane or compound, \
    as in {\"sphere\": {\"radius\": 1}}";

/// One shape, in its place in a body.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub name: Option<Arc<str>>,
    pub shape: Arc<BodyShape>,
    pub transform: DAffine3,
    pub one_sided: bool,
}

/// The shapes that have been read, so that bodies which are alike share one.
#[derive(Debug, Default)]
pub(super) struct Catalogue {
    by_name: FxHashMap<String, Arc<[Piece]>>,
    /// By the hash of their JSON. A compound may name shapes that are defined anew, so `define` empties this.
    by_text: FxHashMap<u128, Arc<[Piece]>>,
}

impl Catalogue {
    pub fn define(&mut self, name: &str, shape: &RawValue, up: Up) -> Result<(), Cause> {
        let pieces = self.read(shape, up)?;
        if self.by_name.insert(name.to_owned(), pieces).is_some() {
            self.by_text.clear();
        }
        Ok(())
    }

    pub fn read(&mut self, shape: &RawValue, up: Up) -> Result<Arc<[Piece]>, Cause> {
        self.read_within(shape, up, false)
    }

    fn read_within(&mut self, shape: &RawValue, up: Up, is_in_compound: bool) -> Result<Arc<[Piece]>, Cause> {
        let key = xxh3_128(shape.get().as_bytes());
        if let Some(known) = self.by_text.get(&key) {
            return Ok(Arc::clone(known));
        }
        if let Ok(name) = serde_json::from_str::<String>(shape.get()) {
            return self
                .by_name
                .get(&name)
                .cloned()
                .ok_or_else(|| Cause::UnknownShape(name.chars().take(60).collect()));
        }
        let fields: Fields = serde_json::from_str(shape.get()).map_err(|_| wrong_type("shape", A_SHAPE, shape))?;
        let pieces: Arc<[Piece]> = match fields.get::<Vec<Fields>>("compound", "a list of objects")? {
            Some(_) if is_in_compound => return Err(nested()),
            Some(pieces) => pieces.iter().map(|piece| self.piece(piece, up)).collect::<Result<_, _>>()?,
            None => {
                let kind = KINDS.into_iter().find(|kind| fields.given(kind).is_some());
                let kind = kind.ok_or_else(|| wrong_type("shape", A_SHAPE, shape))?;
                [simple(kind, &needed(fields.get(kind, "an object")?, "shape", kind)?, up)?].into()
            }
        };
        self.by_text.insert(key, Arc::clone(&pieces));
        Ok(pieces)
    }

    fn piece(&mut self, fields: &Fields, up: Up) -> Result<Piece, Cause> {
        let inner = self.read_within(needed(fields.given("shape"), "compound", "shape")?, up, true)?;
        let [inner] = &*inner else { return Err(nested()) };
        let place = DAffine3::from_scale_rotation_translation(
            fields.vector("scale")?.unwrap_or(DVec3::ONE),
            fields.rotation()?.unwrap_or_default(),
            fields.vector("at")?.unwrap_or_default(),
        );
        Ok(Piece { name: fields.name("name")?.map(Arc::from), transform: place * inner.transform, ..inner.clone() })
    }
}

fn nested() -> Cause {
    Cause::Invalid("a compound cannot hold another; list all the pieces in one".to_owned())
}

fn simple(kind: &'static str, fields: &Fields, up: Up) -> Result<Piece, Cause> {
    let length = |field| needed(fields.length(field)?, kind, field);
    let shape = match kind {
        "box" => {
            let is_sound = |half: &DVec3| half.min_element() >= 0.0;
            let half =
                fields.checked("half_extents", "three numbers from 0 to 1e12", |it| point(it).filter(is_sound))?;
            BodyShape::Box { half_extents: needed(half, kind, "half_extents")? }
        }
        "sphere" => BodyShape::Sphere { radius: length("radius")? },
        "capsule" => {
            let (radius, height) = (length("radius")?, length("height")?);
            // Rounding can leave a capsule that is just a sphere a little short.
            if height < 1.999 * radius {
                return Err(Cause::Invalid(crate::query::QueryError::ShortCapsule { radius, height }.to_string()));
            }
            BodyShape::Capsule { radii: [radius; 2], length: (height - 2.0 * radius).max(0.0) }
        }
        "cylinder" => BodyShape::Cylinder { radii: [length("radius")?; 2], length: length("height")? },
        "hull" => BodyShape::Hull(triangles(kind, fields)?),
        "mesh" => BodyShape::Mesh(triangles(kind, fields)?),
        "heightfield" => BodyShape::HeightField(height_field(fields)?),
        _ => BodyShape::ENDLESS_PLANE,
    };
    let stands_up = matches!(kind, "capsule" | "cylinder" | "heightfield" | "plane");
    let turn = if stands_up && up == Up::Z { DMat3::from_cols(DVec3::X, DVec3::Z, -DVec3::Y) } else { DMat3::IDENTITY };
    let one_sided = matches!(kind, "mesh" | "heightfield" | "plane") && fields.flag("one_sided")?.unwrap_or(false);
    Ok(Piece { name: None, shape: Arc::new(shape), transform: DAffine3::from_mat3(turn), one_sided })
}

fn triangles(kind: &'static str, fields: &Fields) -> Result<TriangleMesh, Cause> {
    let wanted = "a list of at least three points, as in [[0, 0, 0], [1, 0, 0], [0, 1, 0]]";
    let points = fields.checked("points", wanted, |points: Vec<[f64; 3]>| {
        points.into_iter().map(point).collect::<Option<Vec<_>>>().filter(|points| points.len() >= 3)
    })?;
    let points = needed(points, kind, "points")?;
    let count = points.len() as u32;
    let listed = fields.get("triangles", "a list of three indices each, as in [[0, 1, 2]]")?;
    let triangles: Vec<[u32; 3]> = match listed {
        // Any triangles will do that have every point as a corner.
        _ if kind == "hull" => (2..count).map(|last| [0, last - 1, last]).collect(),
        Some(listed) => listed,
        None if count.is_multiple_of(3) => (0..count).step_by(3).map(|first| [first, first + 1, first + 2]).collect(),
        None => return Err(Cause::Invalid("a mesh with no `triangles` needs three `points` for each".to_owned())),
    };
    let mesh = Mesh::from_indexed(&points, &triangles).map_err(|error| Cause::Invalid(format!("`{kind}`: {error}")))?;
    Ok(TriangleMesh::whole(mesh))
}

fn height_field(fields: &Fields) -> Result<HeightField, Cause> {
    let columns = needed(fields.whole("columns")?, "heightfield", "columns")? as usize;
    let is_sound = |heights: &Vec<Option<f64>>| heights.iter().flatten().all(|height| height.abs() <= LARGEST);
    let heights =
        fields.checked("heights", "a list of numbers, with null for a hole", |it| Some(it).filter(is_sound))?;
    let heights = needed(heights, "heightfield", "heights")?;
    if columns < 2 || heights.len() / columns < 2 || !heights.len().is_multiple_of(columns) {
        let count = heights.len();
        return Err(Cause::Invalid(format!("{count} heights make no two or more whole rows of {columns} columns")));
    }
    Ok(HeightField { columns, heights: heights.iter().map(|height| height.map_or(f32::NAN, |it| it as f32)).collect() })
}
