//! Questions about a mesh's materials as a whole.

use super::Mesh;

impl Mesh {
    pub(crate) fn has_colors(&self) -> bool {
        self.raw.materials.iter().any(|material| material.color.is_some())
    }

    /// The names of the materials in use, each with a part that uses it. A pair may come more than once.
    pub(crate) fn materials_of_parts(&self) -> impl Iterator<Item = (usize, &str)> {
        let runs = self.raw.runs.iter().filter(|run| (run.first as usize) < self.triangle_count());
        runs.filter_map(|run| Some((self.part_of(run.first), self.material_of(run.first)?.name.as_str())))
    }
}
