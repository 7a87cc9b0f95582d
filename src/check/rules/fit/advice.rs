//! Whether turning or splitting a part's box would bring it within the tolerance.

use crate::boxes::{BoxKind, fit_part};
use crate::deviation::comparison::{Comparison, Side};
use crate::deviation::regions;
use crate::level::SelectionBuilder;
use crate::{Cancelled, Progress};

/// The most boxes that are tried, in powers of two. Turned ones take far longer to fit, and far fewer do.
const MOST_ALIGNED: u32 = 64;
const MOST_TURNED: u32 = 16;
/// How many patches each trial may add.
const BUDGET: usize = 1 << 16;

impl Comparison {
    /// The end of the finding's sentence. Every set of boxes that it recommends has been measured.
    pub(super) fn advice(&self, part: usize, progress: &Progress) -> Result<String, Cancelled> {
        let turned = self.boxes_fit(part, BoxKind::Obb, 1, progress)?;
        let split = self.fewest_splits(part, BoxKind::Aabb, progress)?;
        let turning = "turning it (--box-kind obb)";
        let splitting = |splits: u32| format!("splitting it (--box-splits {splits})");
        let would = "would bring it within tolerance";
        Ok(match (turned, split) {
            (true, Some(splits)) => format!("{turning} or {} {would}", splitting(splits)),
            (true, None) => format!("{turning} {would}, but splitting it in {MOST_ALIGNED} would not"),
            (false, Some(splits)) => format!("{} {would}, but turning it would not", splitting(splits)),
            (false, None) => match self.fewest_splits(part, BoxKind::Obb, progress)? {
                Some(splits) => format!("turning and splitting it (--box-kind obb --box-splits {splits}) {would}"),
                None => format!("neither turning it nor splitting it {would}, so give it a collision mesh"),
            },
        })
    }

    fn fewest_splits(&self, part: usize, kind: BoxKind, progress: &Progress) -> Result<Option<u32>, Cancelled> {
        let most = if kind == BoxKind::Aabb { MOST_ALIGNED } else { MOST_TURNED };
        if !self.boxes_fit(part, kind, most, progress)? {
            return Ok(None);
        }
        for splits in (1..most.ilog2()).map(|power| 1 << power) {
            if self.boxes_fit(part, kind, splits, progress)? {
                return Ok(Some(splits));
            }
        }
        Ok(Some(most))
    }

    fn boxes_fit(&self, part: usize, kind: BoxKind, splits: u32, progress: &Progress) -> Result<bool, Cancelled> {
        let opened = &self.collision.selection.opened;
        let mut builder = SelectionBuilder::empty(opened);
        fit_part(opened, part, kind, splits, progress)?.iter().for_each(|each| builder.add_box(each));
        let boxes = Side::new(builder.finish().expect("a part has a box"), |_| false);
        let (gauge, triangles) = (self.gauge(&boxes, &self.seen), boxes.triangles(false));
        // Most trials fail plainly, which a coarse look shows at little cost.
        for budget in [4 * triangles.len(), BUDGET] {
            if !regions::misfits(&gauge, &triangles, budget, progress)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
