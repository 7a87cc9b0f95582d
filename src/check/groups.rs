//! Gathering the many faces or stretches of one defect into one finding.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use crate::Units;
use crate::arrays::Mapped;
use crate::disjoint_sets::DisjointSets;
use crate::geometry::{Aabb, BoxTree, Triangle};

/// The items in groups that are connected through the vertices they share.
pub(super) fn by_vertex<T: Copy, const N: usize>(items: &[T], vertices: impl Fn(T) -> [u32; N]) -> Vec<Vec<T>> {
    let mut sets = DisjointSets::new(items.len());
    let mut first_at = FxHashMap::default();
    for (index, &item) in (0..).zip(items) {
        for vertex in vertices(item) {
            sets.join(index, *first_at.entry(vertex).or_insert(index));
        }
    }
    gather(items, sets)
}

/// The items in groups whose ends lie within `reach` of each other.
pub(super) fn by_ends<T: Copy>(items: &[T], reach: f64, ends: impl Fn(&T) -> [DVec3; 2]) -> Vec<Vec<T>> {
    let mut sets = DisjointSets::new(items.len());
    join_near((0..).zip(items).flat_map(|(index, item)| ends(item).mapped(|end| (index, end))), reach, &mut sets);
    gather(items, sets)
}

/// Joins the members that have points within `reach` of each other, whichever way the level is turned.
pub(super) fn join_near(points: impl Iterator<Item = (u32, DVec3)>, reach: f64, sets: &mut DisjointSets) {
    // Bounds the work where thousands of points share a cell. Any two in one cell are within reach.
    const MOST_COMPARED: usize = 16;
    let side = reach / 3_f64.sqrt();
    let mut cells: FxHashMap<[i64; 3], Vec<(u32, DVec3)>> = FxHashMap::default();
    for (member, point) in points {
        let own = cells.entry((point / side).floor().as_i64vec3().to_array()).or_default();
        own.first().into_iter().for_each(|&(first, _)| sets.join(first, member));
        own.push((member, point));
    }
    let cells: Vec<_> = cells.into_values().collect();
    let bounds: Vec<Aabb> = cells.iter().map(|own| Aabb::around(own.iter().map(|&(_, point)| point))).collect();
    let tree = BoxTree::new(bounds.iter().copied());
    let sample = |cell: usize| spread(&cells[cell], MOST_COMPARED);
    for (cell, around) in bounds.iter().map(|own| own.grown(reach)).enumerate() {
        let join = |other: usize| {
            let [own, theirs] = [cell, other].mapped(|cell| cells[cell][0].0);
            let are_near = || sample(cell).any(|a| sample(other).any(|b| a.1.distance(b.1) <= reach));
            if other < cell && sets.find(own) != sets.find(theirs) && are_near() {
                sets.join(own, theirs);
            }
        };
        tree.for_each(|other| other.overlaps(&around), join);
    }
}

/// Up to `most` items, evenly through the list.
pub(super) fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> + Clone {
    items.iter().step_by(items.len().div_ceil(most).max(1))
}

/// Points spread over triangles by area, each with the normal there.
pub(super) fn spread_over(triangles: &[Triangle], count: usize) -> Vec<(DVec3, DVec3)> {
    let share = triangles.iter().map(Triangle::area).sum::<f64>() / count as f64;
    let (mut points, mut passed) = (Vec::new(), 0.0);
    for triangle in triangles {
        passed += triangle.area();
        while points.len() < count && (points.len() as f64 + 0.5) * share < passed {
            // Roberts' R2 sequence, folded into the triangle.
            let at = (DVec2::new(0.754_877_666, 0.569_840_291) * (points.len() + 1) as f64).fract();
            let at = if at.element_sum() > 1.0 { 1.0 - at } else { at };
            let [a, b, c] = triangle.0;
            points.push((a + (b - a) * at.x + (c - a) * at.y, triangle.normal()));
        }
    }
    points
}

pub(super) fn distance_to_edge(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    from.lerp(to, share.clamp(0.0, 1.0)).distance(point)
}

/// About the greatest distance between two of the points: from any one to the furthest, and from that to the furthest.
pub(super) fn diameter(points: impl Iterator<Item = DVec3> + Clone) -> f64 {
    let furthest = |from: DVec3| {
        let measured = points.clone().map(|point| (point.distance(from), point));
        measured.reduce(|best, next| if next.0 >= best.0 { next } else { best }).map(|(_, point)| point)
    };
    let one_end = points.clone().next().and_then(furthest);
    one_end.and_then(|end| Some(end.distance(furthest(end)?))).unwrap_or(0.0)
}

fn gather<T: Copy>(items: &[T], sets: DisjointSets) -> Vec<Vec<T>> {
    let members = |group: Vec<u32>| group.into_iter().map(|index| items[index as usize]).collect();
    sets.into_groups().into_iter().map(members).collect()
}

/// The place in the list of the point nearest the mean of all; of several about as near, the first.
pub(super) fn most_central(points: impl Iterator<Item = DVec3> + Clone) -> usize {
    let mean = points.clone().sum::<DVec3>() / points.clone().count() as f64;
    let mut distances = points.map(|point| point.distance(mean));
    let least = distances.clone().fold(f64::INFINITY, f64::min);
    // Symmetry makes ties the rule, and rounding must not be what breaks them.
    distances.position(|distance| distance <= 1.01 * least).unwrap_or(0)
}

/// A short piece of a crack or a lip.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub ends: [DVec3; 2],
    /// Its gap or its height.
    pub size: f64,
    /// The faces on its two sides.
    pub faces: [u32; 2],
    /// The side from which it is seen.
    pub facing: DVec3,
    /// A hidden stretch is not reported, but it still connects the ones on either side.
    pub hidden: bool,
}

impl Stretch {
    pub fn middle(&self) -> DVec3 {
        self.ends[0].midpoint(self.ends[1])
    }
}

/// A whole crack or lip: stretches that follow on from each other. There is at least one.
pub(super) struct Run(pub Vec<Stretch>);

impl Run {
    pub fn gather(stretches: &[Stretch], units: Units) -> impl Iterator<Item = Self> {
        // In metres. No less than the first release ever joined across, so that its baselines still hold whole runs.
        const LINK: f64 = 0.261;
        by_ends(stretches, units.metres(LINK), |stretch| stretch.ends).into_iter().filter_map(|mut stretches| {
            stretches.retain(|stretch| !stretch.hidden);
            (!stretches.is_empty()).then_some(Self(stretches))
        })
    }

    pub fn size(&self) -> f64 {
        self.0.iter().map(|stretch| stretch.size).fold(0.0, f64::max)
    }

    pub fn length(&self) -> f64 {
        self.0.iter().map(|stretch| stretch.ends[0].distance(stretch.ends[1])).sum()
    }

    pub fn diameter(&self) -> f64 {
        diameter(self.0.iter().flat_map(|stretch| stretch.ends))
    }

    /// The middle one of the stretches that are about as bad as any.
    pub fn worst(&self) -> &Stretch {
        let bad = 0.87 * self.size();
        let worst: Vec<&Stretch> = self.0.iter().filter(|stretch| stretch.size >= bad).collect();
        worst[most_central(worst.iter().map(|stretch| stretch.middle()))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ends_within_reach_are_grouped_wherever_the_cells_fall() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let start = DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 20.0 - 10.0;
            let lines = [0.0, 5.99, 12.01].map(|x| [start + DVec3::X * x, start + DVec3::X * (x + 5.0)]);
            assert_eq!(by_ends(&lines, 1.0, |line| *line), [&lines[..2], &lines[2..]]);
        }
    }
}
