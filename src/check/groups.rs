//! Gathering the many faces or stretches of one defect into one finding.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::disjoint_sets::DisjointSets;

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

/// The items in groups whose ends lie within about `reach` of each other, and never more than twice that on any axis.
pub(super) fn by_ends<T: Copy>(items: &[T], reach: f64, ends: impl Fn(&T) -> [DVec3; 2]) -> Vec<Vec<T>> {
    let mut sets = DisjointSets::new(items.len());
    // Every end claims the corners of its cell, so that ends in neighbouring cells meet.
    let mut first_at = FxHashMap::default();
    for (index, item) in (0..).zip(items) {
        for end in ends(item) {
            // Off the round numbers at which levels are built, where rounding would choose the cell.
            let cell = (end / reach + 0.371).floor().as_i64vec3().to_array();
            for corner in 0..8 {
                let corner: [i64; 3] = std::array::from_fn(|axis| cell[axis].wrapping_add(corner >> axis & 1));
                sets.join(index, *first_at.entry(corner).or_insert(index));
            }
        }
    }
    gather(items, sets)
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
    pub fn gather(stretches: &[Stretch], reach: f64) -> impl Iterator<Item = Self> {
        by_ends(stretches, reach, |stretch| stretch.ends).into_iter().filter_map(|mut stretches| {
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
            let lines = [0.0, 5.99, 13.1].map(|x| [start + DVec3::X * x, start + DVec3::X * (x + 5.0)]);
            assert_eq!(by_ends(&lines, 1.0, |line| *line), [&lines[..2], &lines[2..]]);
        }
    }
}
