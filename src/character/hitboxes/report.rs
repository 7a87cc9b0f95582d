//! What the `hitboxes` command prints.

use std::fmt;

use glam::DVec3;
use serde::Serialize;

use super::{ClipCoverage, Hitboxes, PointTest, Score, Shot, TakenShots};
use crate::arrays::{self, Mapped};
use crate::character::Pose;
use crate::sorting::Order;
use crate::text::{count, number, printable, significant, some_of, vector};
use crate::{Cancelled, Progress};

use rustc_hash::FxHashSet;

/// How many boxes that take another joint's shots are named.
const MOST_TAKERS: usize = 5;

/// The boxes at one pose, and how well they hold the character in every clip.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HitboxReport {
    /// The boxes, parents first.
    pub boxes: Vec<PosedBox>,
    /// The score in this pose.
    pub score: Score,
    /// The score of each clip, in file order.
    pub coverage: Vec<ClipCoverage>,
    /// The sum of the boxes' volumes at rest.
    pub volume: f64,
    /// The same for boxes along the joints' own axes, fitted over the same poses. Loaded boxes have none.
    pub joint_aligned_volume: Option<f64>,
}

/// A joint's box in the world.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PosedBox {
    /// The joint's name.
    pub joint: String,
    /// The nearest joint above it that has a box.
    pub parent: Option<String>,
    /// The middle of the box.
    pub center: DVec3,
    /// From the middle to the centre of three faces.
    pub half_axes: [DVec3; 3],
}

impl Hitboxes {
    /// Lists the boxes at a pose, and scores them there and in every clip.
    pub fn report(&self, pose: &Pose, progress: &Progress) -> Result<HitboxReport, Cancelled> {
        let joints = self.character.joints();
        let posed = self.posed(pose);
        let boxes = posed.boxes().map(|(joint, shape)| PosedBox {
            joint: joints[joint].name.clone(),
            parent: joints[joint]
                .parent
                .and_then(|parent| self.nearest_with_box(parent))
                .map(|it| joints[it].name.clone()),
            center: shape.center,
            half_axes: shape.half_axes,
        });
        Ok(HitboxReport {
            boxes: boxes.collect(),
            score: self.score(pose, progress)?,
            coverage: self.coverage(progress)?,
            volume: self.posed(&self.character.pose(None, 0.0)).boxes().map(|(_, shape)| shape.volume()).sum(),
            joint_aligned_volume: self.joint_aligned_volume,
        })
    }
}

impl Score {
    /// `missed`, `phantom` and `surface` in percent, each rounded against the boxes: 0.0% and 100.0% mean just that.
    pub(crate) fn percentages(&self) -> [String; 3] {
        let [missed, phantom] = [self.missed, self.phantom].mapped(|share| (share * 1000.0).ceil());
        [missed, phantom, (self.surface * 1000.0).floor()].mapped(|tenths| format!("{:.1}%", tenths / 10.0))
    }
}

impl ClipCoverage {
    /// The clips' indices: those with the most misses first, and of those that read the same, the most phantom hits.
    pub(crate) fn worst_first(clips: &[Self]) -> Vec<usize> {
        let badness = |clip: usize| {
            [clips[clip].score.missed, clips[clip].score.phantom].mapped(|it| (it * 1000.0).ceil() as u64)
        };
        let mut order: Vec<usize> = (0..clips.len()).collect();
        order.order_by_key(|&clip| std::cmp::Reverse(badness(clip)));
        order
    }
}

impl TakenShots {
    /// Each pair of joints once, where it is at its worst, with the index of that score. The worst come first.
    pub(crate) fn worst_of<'a>(scores: impl Iterator<Item = &'a Score>) -> Vec<(usize, &'a Self)> {
        let all = scores.enumerate().flat_map(|(nth, score)| score.taken.iter().map(move |taken| (nth, taken)));
        let (mut worst, mut seen) = (all.collect::<Vec<_>>(), FxHashSet::default());
        worst.order_by(|a, b| b.1.share.total_cmp(&a.1.share));
        worst.retain(|(_, taken)| seen.insert((&taken.from, &taken.by)));
        worst
    }
}

impl fmt::Display for TakenShots {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [by, from] = [&self.by, &self.from].mapped(|name| printable(name));
        write!(f, "The box of {by} takes {:.0}% of the shots at {from}", self.share * 100.0)
    }
}

impl HitboxReport {
    fn write_scores(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let row = |name: String, score: &Score, time: String, vertices: String| {
            let [missed, phantom, surface] = score.percentages();
            let barest = score.bare_joint.as_deref().map_or("-".to_owned(), |joint| printable(joint) + &time);
            [name, missed, phantom, surface, barest, vertices]
        };
        let clips = ClipCoverage::worst_first(&self.coverage).into_iter().map(|clip| {
            let ClipCoverage { clip, score, surface_time, covered, worst_time, worst_joint, worst_gap, .. } =
                &self.coverage[clip];
            let furthest = worst_joint.as_deref().map_or(String::new(), |joint| {
                format!(
                    ", {} out by {} at {} s",
                    printable(joint),
                    significant(*worst_gap, 3),
                    significant(*worst_time, 3)
                )
            });
            let vertices = format!("{}%{furthest}", (covered * 10_000.0).floor() / 100.0);
            row(printable(clip), score, format!(" at {} s", significant(*surface_time, 3)), vertices)
        });
        let this_pose = row("(this pose)".to_owned(), &self.score, String::new(), String::new());
        table(f, ["clip", "missed", "phantom", "surface", "barest", "vertices covered"], clips.chain([this_pose]))?;
        writeln!(f, "missed: shots at the body that hit no box. phantom: shots that hit a box and not the body.")?;
        writeln!(f, "surface: skin that is in some box, at the worst frame.\n")?;

        let taken = TakenShots::worst_of(self.coverage.iter().map(|clip| &clip.score).chain([&self.score]));
        for (clip, taken) in taken.iter().take(MOST_TAKERS) {
            writeln!(
                f,
                "{taken} in {}.",
                self.coverage.get(*clip).map_or("this pose".to_owned(), |it| printable(&it.clip))
            )?;
        }
        match taken.len() {
            0 => Ok(()),
            1..=MOST_TAKERS => writeln!(f),
            all => writeln!(f, "So it is with {} of joints.\n", count(all - MOST_TAKERS, "more pair")),
        }
    }
}

impl fmt::Display for HitboxReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write_scores(f)?;
        let boxes = self.boxes.iter().map(|entry| {
            let size = entry.half_axes.mapped(|axis| significant(2.0 * axis.length(), 3)).join(" x ");
            [printable(&entry.joint), printable(entry.parent.as_deref().unwrap_or("-")), vector(entry.center), size]
        });
        table(f, ["joint", "parent", "center", "size"], boxes)?;
        write!(f, "{} with a volume of {}", count(self.boxes.len(), "box"), significant(self.volume, 4))?;
        match self.joint_aligned_volume.map(|aligned| self.volume / aligned) {
            // Beside boxes that are flat but for rounding, the ratio would say nothing.
            Some(ratio) if ratio < 100.0 => write!(f, ", {ratio:.2} of that of joint-aligned boxes"),
            _ => Ok(()),
        }
    }
}

/// Aligned columns, and an empty line after them.
fn table<const N: usize>(
    f: &mut fmt::Formatter,
    heading: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let mut rows: Vec<Vec<String>> = rows.map(Vec::from).collect();
    rows.insert(0, heading.iter().map(|&word| word.to_owned()).collect());
    // One very long name should not push every other row off the screen.
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
    let widths: [usize; N] = arrays::from_fn(width);
    for row in &rows {
        let cells: Vec<String> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(f, "{}", cells.join("  ").trim_end())?;
    }
    writeln!(f)
}

impl fmt::Display for PointTest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let joints = some_of(self.joints.iter().map(String::as_str), usize::MAX);
        let place = if self.joints.is_empty() { "no hitbox" } else { &joints };
        write!(f, "inside {place} ({} tested)", count(self.tests, "volume"))
    }
}

impl fmt::Display for Shot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.hit {
            Some(hit) => {
                write!(f, "hit {} at t = {}, point {}", printable(&hit.joint), number(hit.t), vector(hit.point))?;
            }
            None => write!(f, "no hit")?,
        }
        write!(f, " ({} tested)", count(self.tests, "volume"))
    }
}
