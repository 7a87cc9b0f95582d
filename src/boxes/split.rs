//! Turning a part's box to fit, and splitting it into tighter ones.
//!
//! The part is cut by planes, each time where that saves the most volume. Triangles are clipped and not
//! sorted into sides, because a wall of twelve triangles has none that is shorter than the wall.

use std::sync::Arc;

use glam::{BVec3, DMat3, DVec3};

use super::BoxKind;
use super::cut::{self, Cut, Plane};
use super::interior::Interior;
use crate::arrays::Mapped;
use crate::geometry::box_fit::{box_along, fit_axes, guess_axes};
use crate::geometry::{Aabb, OrientedBox, Triangle, clip, rounding};
use crate::mesh::bulk;
use crate::{Cancelled, Progress};

/// Boxes are weighed as if thicker by this share of the part's diagonal. So a flat box has a volume to
/// save, and a cut that saves next to nothing is not made.
const PADDING: f64 = 2e-4;
/// The share of a hollow that a cut along its wall is credited with, though it saves nothing yet.
const PROMISE: f64 = 0.25;
/// A turn that saves less than this share only follows rounding.
const WORTH_TURNING: f64 = 1e-4;

/// A box that is axis-aligned in the coordinates of three perpendicular unit axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct FramedBox {
    pub axes: DMat3,
    pub extent: Aabb,
}

impl FramedBox {
    pub fn oriented(&self) -> OrientedBox {
        box_along(self.axes, self.extent)
    }

    fn cost(&self, padding: f64) -> f64 {
        cost(self.extent, padding)
    }

    /// The box along some axes round the points, or the axis-aligned one where that is as good.
    fn turned_round(points: &[DVec3], axes: DMat3, padding: f64) -> Self {
        let axes = right_handed(axes);
        let turned = Self { axes, extent: Aabb::around(points.iter().map(|&point| axes.transpose() * point)) };
        let aligned = Self { axes: DMat3::IDENTITY, extent: Aabb::around(points.iter().copied()) };
        if turned.cost(padding) < aligned.cost(padding) * (1.0 - WORTH_TURNING) { turned } else { aligned }
    }
}

/// Up to `most` boxes that hold the triangles, and the inside of a closed part.
pub(super) fn fit(
    mut triangles: Vec<Triangle>,
    kind: BoxKind,
    most: usize,
    progress: &Progress,
) -> Result<Vec<FramedBox>, Cancelled> {
    let bounds = Aabb::around(corners(&triangles));
    let padding = PADDING * bounds.diagonal();
    let whole = match kind {
        BoxKind::Aabb => FramedBox { axes: DMat3::IDENTITY, extent: bounds },
        BoxKind::Obb => {
            let points: Vec<DVec3> = corners(&triangles).collect();
            FramedBox::turned_round(&points, fit_axes(&points), padding)
        }
    };
    if most == 1 {
        return Ok(vec![whole]);
    }
    triangles.iter_mut().for_each(|triangle| triangle.0 = triangle.0.mapped(|corner| whole.axes.transpose() * corner));
    let noise = rounding::between([bounds.min, bounds.max]);
    let splitter = Splitter { interior: Interior::new(&triangles), kind, padding, noise, most, progress };
    if splitter.interior.volume >= 0.99 * whole.extent.volume() && splitter.fills_corners(whole.extent) {
        return Ok(vec![whole]);
    }
    let root = Arc::new(Piece { triangles, cell: whole.extent, fitted: FramedBox { axes: DMat3::IDENTITY, ..whole } });

    let mut pieces = splitter.split(&root, 0.0)?;
    // No single cut shrinks four walls round a yard, so try again with credit for cuts that lead somewhere.
    if most > 2 && splitter.total(&pieces) > whole.cost(padding) / 2.0 {
        let hopeful = splitter.split(&root, PROMISE)?;
        if splitter.total(&hopeful) < splitter.total(&pieces) {
            pieces = hopeful;
        }
    }
    let boxes = bulk::map(&pieces, |piece| splitter.tightest(piece));
    Ok(boxes.into_iter().map(|each| FramedBox { axes: whole.axes * each.axes, ..each }).collect())
}

/// The surface within a cell, in the frame of the part's whole box.
struct Piece {
    triangles: Vec<Triangle>,
    cell: Aabb,
    fitted: FramedBox,
}

/// A piece cut in two, and how much that is thought to gain.
struct Proposal {
    gain: f64,
    halves: [Arc<Piece>; 2],
}

struct Splitter<'a> {
    interior: Interior,
    kind: BoxKind,
    padding: f64,
    noise: f64,
    most: usize,
    progress: &'a Progress,
}

impl Splitter<'_> {
    fn split(&self, root: &Arc<Piece>, promise: f64) -> Result<Vec<Arc<Piece>>, Cancelled> {
        let mut pieces = vec![Arc::clone(root)];
        let mut proposals = vec![self.propose(root, promise)];
        let mut best = pieces.clone();
        while pieces.len() < self.most {
            self.progress.advance(0)?;
            let gains = proposals.iter().enumerate().filter_map(|(i, proposal)| Some((i, proposal.as_ref()?.gain)));
            let chosen = gains.max_by(|a, b| a.1.total_cmp(&b.1)).and_then(|(i, _)| Some((i, proposals[i].take()?)));
            let Some((index, Proposal { halves, .. })) = chosen else { break };
            pieces.splice(index..=index, halves.clone());
            let cuts_left = self.most - pieces.len();
            let promise = if cuts_left > 1 { promise } else { 0.0 };
            proposals
                .splice(index..=index, halves.mapped(|half| (cuts_left > 0).then(|| self.propose(&half, promise))?));
            if self.total(&pieces) < self.total(&best) {
                best.clone_from(&pieces);
            }
        }
        Ok(best)
    }

    /// Cuts are weighed with quickly guessed boxes, and only the pieces that are kept get the full search.
    fn tightest(&self, piece: &Piece) -> FramedBox {
        if self.kind == BoxKind::Aabb {
            return piece.fitted;
        }
        let points = self.extremes(&piece.triangles, piece.cell);
        let searched = FramedBox::turned_round(&points, fit_axes(&points), self.padding);
        let is_tighter = searched.cost(self.padding) < piece.fitted.cost(self.padding) * (1.0 - WORTH_TURNING);
        if is_tighter { searched } else { piece.fitted }
    }

    fn propose(&self, piece: &Piece, promise: f64) -> Option<Proposal> {
        let mut planes = Vec::from_iter(self.best_cut(piece, promise).map(|cut| (cut.plane, promise * cut.hollow)));
        if self.kind == BoxKind::Obb {
            planes.extend(bends(piece).into_iter().map(|plane| (plane, 0.0)));
        }
        let weigh = |(plane, credit): (Plane, f64)| {
            let halves = self.divide(piece, plane)?;
            let gain = piece.fitted.cost(self.padding) - self.total(&halves) + credit;
            (gain > 0.0).then_some(Proposal { gain, halves })
        };
        planes.into_iter().filter_map(weigh).max_by(|a, b| a.gain.total_cmp(&b.gain))
    }

    /// The cut that leaves the least in boxes that do not turn.
    fn best_cut(&self, piece: &Piece, promise: f64) -> Option<Cut> {
        let left = |Cut { halves: [below, above], hollow, .. }: &Cut| {
            cost(*below, self.padding) + cost(*above, self.padding) - promise * hollow
        };
        let mut cuts: Vec<Cut> =
            (0..3).flat_map(|axis| cut::candidates(&piece.triangles, piece.cell, axis, self.noise)).collect();
        let mut best: Option<Cut> = None;
        while let Some(least) = (0..cuts.len()).min_by(|&a, &b| left(&cuts[a]).total_cmp(&left(&cuts[b]))) {
            let mut cut = cuts.swap_remove(least);
            // The inside only adds to the boxes round the surface, so no later cut can win.
            if best.as_ref().is_some_and(|best| left(best) <= left(&cut)) {
                break;
            }
            for (half, cell) in cut.halves.iter_mut().zip(cut.plane.divide_box(piece.cell)) {
                let surface = *half;
                let beyond = box_corners(cell).filter(|&corner| !surface.contains(corner));
                *half = beyond.filter(|&corner| self.interior.contains(corner)).fold(surface, Aabb::including);
            }
            if best.as_ref().is_none_or(|best| left(&cut) < left(best)) {
                best = Some(cut);
            }
        }
        best
    }

    fn divide(&self, piece: &Piece, plane: Plane) -> Option<[Arc<Piece>; 2]> {
        let (mut sides, cells) = ([Vec::new(), Vec::new()], plane.divide_box(piece.cell));
        piece
            .triangles
            .iter()
            .for_each(|triangle| clip::divide(triangle, plane.axis, plane.at, |side, kept| sides[side].push(kept)));
        let [below, above] = sides;
        let half = |triangles, cell| Arc::new(self.piece(triangles, cell, piece.fitted.axes));
        (!below.is_empty() && !above.is_empty()).then(|| [half(below, cells[0]), half(above, cells[1])])
    }

    /// `hint` is how the box of the piece that it was cut from is turned.
    fn piece(&self, triangles: Vec<Triangle>, cell: Aabb, hint: DMat3) -> Piece {
        let points = self.extremes(&triangles, cell);
        let cell = Aabb::around(points.iter().copied());
        let fitted = match self.kind {
            BoxKind::Aabb => FramedBox { axes: DMat3::IDENTITY, extent: cell },
            BoxKind::Obb => FramedBox::turned_round(&points, guess_axes(&points, hint), self.padding),
        };
        Piece { triangles, cell, fitted }
    }

    /// The solid within a cell reaches furthest on its surface or at a corner of the cell.
    fn extremes(&self, triangles: &[Triangle], cell: Aabb) -> Vec<DVec3> {
        corners(triangles).chain(self.solid_corners(cell)).collect()
    }

    fn solid_corners(&self, cell: Aabb) -> impl Iterator<Item = DVec3> {
        box_corners(cell).filter(|&corner| self.interior.contains(corner))
    }

    /// Solids that overlap add up to more than they fill, so volume alone does not show that a box is full.
    fn fills_corners(&self, cell: Aabb) -> bool {
        let inset = cell.size() / 100.0;
        self.solid_corners(Aabb { min: cell.min + inset, max: cell.max - inset }).count() == 8
    }

    fn total(&self, pieces: &[Arc<Piece>]) -> f64 {
        pieces.iter().map(|piece| piece.fitted.cost(self.padding)).sum()
    }
}

/// Planes across the piece's length, amid the corners that stand out furthest to each side. A bent
/// wall gains nothing from a cut at its bend until the halves turn.
fn bends(piece: &Piece) -> Vec<Plane> {
    let axis = piece.cell.size().max_position();
    let outermost = |side: DVec3| {
        let edge = piece.cell.center().dot(side) + 0.49 * piece.cell.size().dot(side.abs());
        let mut bounds = Aabb::EMPTY;
        for triangle in &piece.triangles {
            for corner in triangle.0.iter().filter(|corner| corner.dot(side) >= edge) {
                bounds = bounds.including(*corner);
            }
        }
        bounds.center()[axis]
    };
    let sides = [1, 2].mapped(|step| DVec3::AXES[(axis + step) % 3]).into_iter().flat_map(|side| [side, -side]);
    let margin = piece.cell.size()[axis] / 10.0;
    let middle = piece.cell.min[axis] + margin..piece.cell.max[axis] - margin;
    let places = sides.map(outermost).filter(|at| middle.contains(at));
    places.map(|at| Plane { axis, at }).collect()
}

fn cost(extent: Aabb, padding: f64) -> f64 {
    (extent.size() + padding).element_product()
}

fn corners(triangles: &[Triangle]) -> impl Iterator<Item = DVec3> {
    triangles.iter().flat_map(|triangle| triangle.0)
}

/// Unlike the corners of an [`OrientedBox`], these are exactly the box's own numbers.
fn box_corners(cell: Aabb) -> impl Iterator<Item = DVec3> {
    (0..8).map(move |i| DVec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), cell.max, cell.min))
}

fn right_handed(axes: DMat3) -> DMat3 {
    DMat3 { z_axis: axes.x_axis.cross(axes.y_axis), ..axes }
}
