//! Collision boxes round the parts of a mesh.

mod cut;
mod file;
mod interior;
mod part_box;
mod query;
mod split;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::geometry::BoxTree;
use crate::mesh::bulk;
use crate::{Cancelled, Mesh, NameFilter, Progress, text};
pub use part_box::PartBox;
pub use query::{BoxHit, BoxQuery};

/// Whether a box keeps to the axes or turns to fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum BoxKind {
    /// Aligned with the axes
    #[default]
    Aabb,
    /// Turned to fit
    Obb,
}

/// Which parts get boxes, and of what kind. The default is one axis-aligned box for every part.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoxOptions {
    /// The parts that get boxes. An empty filter means all of them.
    pub parts: NameFilter,
    /// Whether the boxes may turn.
    pub kind: BoxKind,
    /// The most boxes that one part may have, from 1 to [`Self::MAX_SPLITS`].
    pub splits: u32,
    /// Parts that are fitted otherwise than the rest. Each gets boxes, whatever `parts` says.
    pub part_fits: Vec<PartFit>,
}

/// How the parts of one name are boxed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PartFit {
    /// The whole name, which is no pattern.
    pub part: String,
    /// Whether its boxes may turn.
    pub kind: BoxKind,
    /// The most boxes that it may have.
    pub splits: u32,
}

impl PartFit {
    /// Up to `splits` boxes of this kind for the parts of this name.
    pub fn new(part: impl Into<String>, kind: BoxKind, splits: u32) -> Self {
        Self { part: part.into(), kind, splits }
    }
}

impl BoxOptions {
    /// The most boxes that a part is ever given.
    pub const MAX_SPLITS: u32 = 256;

    /// How a part is boxed, if it is.
    pub(crate) fn fit_of(&self, name: &str) -> Option<(BoxKind, u32)> {
        let own = self.part_fits.iter().rfind(|fit| fit.part == name).map(|fit| (fit.kind, fit.splits));
        own.or_else(|| (self.parts.is_empty() || self.parts.matches(name)).then_some((self.kind, self.splits)))
    }
}

impl Default for BoxOptions {
    fn default() -> Self {
        Self { parts: NameFilter::default(), kind: BoxKind::default(), splits: 1, part_fits: Vec::new() }
    }
}

/// The boxes of a mesh's parts, ready to be tested. It serialises as the list of boxes.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct PartBoxes {
    boxes: Vec<PartBox>,
    #[serde(skip)]
    index: BoxTree,
    #[serde(skip)]
    volume: BoxVolume,
}

/// The space that the boxes take up. Where boxes overlap, each counts in full.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BoxVolume {
    /// With one axis-aligned box for each part.
    pub plain: f64,
    /// With the boxes as they were turned and split.
    pub fitted: f64,
    /// The share of `plain` that turning and splitting saved, from 0 to 1.
    pub saved: f64,
}

impl PartBoxes {
    /// Fits boxes that together hold every triangle of each chosen part.
    pub fn new(mesh: &Mesh, options: &BoxOptions) -> Self {
        Self::build(mesh, options, &Progress::default()).expect("nothing else holds the progress to cancel it")
    }

    pub(crate) fn build(mesh: &Mesh, options: &BoxOptions, progress: &Progress) -> Result<Self, Cancelled> {
        let parts = mesh.parts();
        let with_fit = |part: usize| Some((part, options.fit_of(&parts[part].name)?));
        let chosen: Vec<(usize, (BoxKind, u32))> = (0..parts.len()).filter_map(with_fit).collect();
        progress.begin("Fitting boxes", chosen.len())?;
        let boxes = bulk::gather(chosen.len(), |nth| {
            let (part, (kind, splits)) = chosen[nth];
            progress.advance(1).and_then(|()| fit_part(mesh, part, kind, splits, progress)).unwrap_or_default()
        });
        // A part has no boxes only if this was cancelled.
        progress.advance(0)?;

        let plain = chosen.iter().fold(0.0, |sum, &(part, _)| sum + parts[part].bounds.volume());
        let fitted = boxes.iter().fold(0.0, |sum, each| sum + each.volume());
        let saved = if fitted < plain { 1.0 - fitted / plain } else { 0.0 };
        let index = BoxTree::new(boxes.iter().map(PartBox::reach));
        Ok(Self { boxes, index, volume: BoxVolume { plain, fitted, saved } })
    }

    /// Every box, in the order of their parts.
    pub fn boxes(&self) -> &[PartBox] {
        &self.boxes
    }

    /// The space that the boxes take up, and how much turning and splitting saved.
    pub fn volume(&self) -> BoxVolume {
        self.volume
    }
}

/// Up to `splits` boxes that together hold one part.
pub(crate) fn fit_part(
    mesh: &Mesh,
    part: usize,
    kind: BoxKind,
    splits: u32,
    progress: &Progress,
) -> Result<Vec<PartBox>, Cancelled> {
    let most = splits.clamp(1, BoxOptions::MAX_SPLITS) as usize;
    if kind == BoxKind::Aabb && most == 1 {
        return Ok(vec![PartBox::aligned(mesh, part, mesh.parts()[part].bounds)]);
    }
    let triangles = mesh.parts()[part].triangle_indices().map(|index| mesh.local_triangle(index)).collect();
    let fitted = split::fit(triangles, kind, most, progress)?;
    Ok(fitted.into_iter().map(|local| PartBox::from_local(mesh, part, local, kind)).collect())
}

impl fmt::Display for BoxVolume {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "volume {}", text::significant(self.fitted, 4))?;
        // Less than this prints as 0%.
        if self.saved >= 0.005 {
            let (percent, plain) = (100.0 * self.saved, text::significant(self.plain, 4));
            write!(f, ", {percent:.0}% less than the {plain} of one axis-aligned box a part")?;
        }
        Ok(())
    }
}
