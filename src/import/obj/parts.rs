//! From `o`, `g` and `usemtl` lines to parts and materials.

use rustc_hash::FxHashMap;

use super::chunk::Label;
use crate::import::limits::shortened;
use crate::mesh::{Material, RawMesh, Run};

#[derive(Default)]
pub(super) struct Parts {
    /// The name of faces that have neither an object nor a group.
    fallback_name: String,
    object: String,
    group: String,
    material: Option<u32>,
    /// The current part, once it has a face.
    part: Option<u32>,
    /// Whether any face has followed the last `g`.
    group_has_faces: bool,
    /// The part of each group of the current object, for when one is reopened.
    parts_by_group: FxHashMap<String, u32>,
    materials_by_name: FxHashMap<String, u32>,
    /// How many triangles have been put in runs.
    covered: u32,
    /// The arguments of each `mtllib`.
    pub libraries: Vec<String>,
}

impl Parts {
    pub fn new(fallback_name: &str) -> Self {
        Self { fallback_name: fallback_name.to_owned(), ..Self::default() }
    }

    /// Takes in a label that has `triangles` before it in the file.
    pub fn apply(&mut self, label: Label, triangles: u32, raw: &mut RawMesh) {
        self.cover(triangles, raw);
        match label {
            Label::Object(name) => {
                // Some exporters write a part's `g` before its `o`. Between two copies of one
                // object, though, a group with no faces is just an empty group of the first.
                if self.group_has_faces || name == self.object {
                    self.group.clear();
                }
                (self.object, self.part) = (name, None);
                self.parts_by_group = FxHashMap::default();
            }
            Label::Group(name) => (self.group, self.group_has_faces, self.part) = (name, false, None),
            Label::Material(name) if name.is_empty() => self.material = None,
            Label::Material(name) => {
                let number = self.materials_by_name.entry(name).or_insert_with_key(|name| {
                    raw.materials.push(Material::new(name.clone(), None));
                    raw.materials.len() as u32 - 1
                });
                self.material = Some(*number);
            }
            Label::Library(names) => self.libraries.push(names),
        }
    }

    /// Gives the current part and material to the triangles before `end` that have none yet.
    pub fn cover(&mut self, end: u32, raw: &mut RawMesh) {
        if end == self.covered {
            return;
        }
        let part = self.part.or_else(|| self.parts_by_group.get(&self.group).copied()).unwrap_or_else(|| {
            let part = raw.part_names.len() as u32;
            raw.part_names.push(self.part_name());
            self.parts_by_group.insert(self.group.clone(), part);
            part
        });
        if raw.runs.last().is_none_or(|last| (last.part, last.material) != (part, self.material)) {
            raw.runs.push(Run { first: self.covered, part, material: self.material });
        }
        (self.covered, self.group_has_faces, self.part) = (end, true, Some(part));
    }

    fn part_name(&self) -> String {
        match (shortened(&self.object), shortened(&self.group)) {
            ("", "") => self.fallback_name.clone(),
            (only, "") | ("", only) => only.to_owned(),
            (object, group) if object == group => object.to_owned(),
            (object, group) => format!("{object}/{group}"),
        }
    }
}
