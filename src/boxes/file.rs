//! The boxes as a file for an engine.

use serde::Serialize;

use super::PartBoxes;
use crate::geometry::OrientedBox;

#[derive(Serialize)]
struct File<'a> {
    colliscope_boxes: u64,
    boxes: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    #[serde(flatten)]
    shape: OrientedBox,
}

impl PartBoxes {
    /// The version of the format that [`Self::to_json`] writes.
    pub(crate) const FORMAT: u64 = 1;

    /// Each box as its part's name, a centre and three half axes, in the file's own coordinates.
    pub fn to_json(&self) -> String {
        let boxes = self.boxes.iter().map(|each| Entry { name: &each.name, shape: each.shape() }).collect();
        let text = serde_json::to_string_pretty(&File { colliscope_boxes: Self::FORMAT, boxes });
        text.expect("names and numbers can be written") + "\n"
    }
}
