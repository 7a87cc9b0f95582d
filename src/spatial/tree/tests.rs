use glam::{DVec3, dvec3};

use super::*;
use crate::geometry::Triangle;

impl Tree {
    /// Checks every box, count and copy, and that each triangle is in exactly one leaf.
    fn validate(&self, mesh: &Mesh) {
        let mut found = Vec::new();
        let depth = self.validate_below(mesh, Child::ROOT, self.node(0).bounds(), &mut found);
        assert!(depth == self.depth && depth <= MAX_DEPTH);
        found.sort_unstable();
        assert!(found.into_iter().eq(0..mesh.triangle_count() as u32));
    }

    fn validate_below(&self, mesh: &Mesh, child: Child, bounds: Aabb, found: &mut Vec<u32>) -> usize {
        let Some(node) = self.branch(child) else {
            let leaf = &self.leaves[child.number()];
            assert_eq!(leaf.bounds(), bounds);
            assert!((0..4).all(|lane| leaf.triangle(lane) == mesh.local_triangle(leaf.triangles[lane])));
            found.extend(&leaf.triangles[..leaf.len()]);
            return 0;
        };
        assert_eq!(node.bounds(), bounds);
        assert_eq!(child.has_twigs(), child != Child::ROOT && node.children().any(|(it, _)| it.twig().is_some()));
        for (lane, (_, exact)) in node.children().enumerate().filter(|_| child.twig().is_some()) {
            let rounded = self.twig(child.number()).boxes(lane / 4).get(lane % 4);
            assert_eq!(rounded.union(exact), rounded);
        }
        let before = found.len();
        let depth = node.children().map(|(child, bounds)| self.validate_below(mesh, child, bounds, found)).max();
        assert_eq!(found.len() - before, node.triangles as usize);
        1 + depth.expect("a node has a child")
    }
}

fn scattered(count: usize, mut place: impl FnMut(usize) -> (DVec3, f64)) -> Mesh {
    let triangle = |(at, size): (DVec3, f64)| Triangle([at, at + DVec3::Z * size, at + dvec3(size, size, 0.0)]);
    Mesh::from_parts([("part", (0..count).map(|index| triangle(place(index))).collect())]).unwrap()
}

fn mixed(count: usize) -> Mesh {
    let mut rng = fastrand::Rng::with_seed(1);
    scattered(count, |index| {
        (dvec3(rng.f64(), rng.f64(), rng.f64()) * 100.0, if index % 999 == 7 { 90.0 } else { 1.0 })
    })
}

#[test]
fn trees_of_every_small_size_and_of_a_large_one_are_valid() {
    for count in (1..150).chain([70_000]) {
        let mesh = mixed(count);
        Tree::build(&mesh).validate(&mesh);
    }
}

#[test]
fn lopsided_meshes_stay_within_the_depth_limit() {
    let geometric = scattered(30_000, |index| (DVec3::X * 1.0057_f64.powi(index as i32 - 15_000), 0.0));
    let nested = scattered(30_000, |index| (DVec3::ZERO, 1.0057_f64.powi(index as i32 - 15_000)));
    let overflowing = scattered(500, |index| (DVec3::splat((index as f64 - 250.0) * 1.3e36), 1e36));
    for mesh in [geometric, nested, overflowing, scattered(20_000, |_| (DVec3::ONE, 0.0))] {
        Tree::build(&mesh).validate(&mesh);
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let mesh = mixed(70_000);
    let build =
        |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| Tree::build(&mesh));
    assert!(build(1) == build(5));
}

#[test]
fn the_boxes_of_each_depth_hold_every_triangle() {
    let mesh = scattered(400, |index| (dvec3(5e6 + (index % 20) as f64, 0.0, (index / 20) as f64), 1.0));
    let tree = Tree::build(&mesh);
    assert_eq!(tree.boxes_at(&mesh, 0), [mesh.bounds()]);
    assert_eq!(tree.boxes_at(&mesh, tree.depth()).len(), tree.leaves.len());
    assert!(tree.boxes_at(&mesh, tree.depth() - 1).len() < tree.leaves.len());
    for depth in 0..=tree.depth() + 1 {
        let boxes = tree.boxes_at(&mesh, depth);
        let is_held = |index| boxes.iter().any(|bounds| mesh.triangle(index).0.iter().all(|&p| bounds.contains(p)));
        assert!((0..400).all(is_held));
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn avx2_rates_every_box_bit_for_bit_as_the_portable_code_does() {
    let (tree, mut rng) = (Tree::build(&mixed(600)), fastrand::Rng::with_seed(2));
    let nodes = (0..tree.lines.len()).step_by(Node::LINES).map(|line| tree.node(line));
    for _ in 0..if is_x86_feature_detected!("avx2") { 300 } else { 0 } {
        let from = dvec3(rng.f64(), rng.f64(), rng.f64()) * 100.0;
        let scales = [0.0, 1e-300, 1e-35, 1.0, 100.0, 100.0, 1e36];
        let step = DVec3::ZERO.map(|_| (rng.f64() - 0.5) * scales[rng.usize(..scales.len())]);
        let (beam, limit) = (crate::spatial::Beam::new(from, step, DVec3::ZERO), rng.f32());
        for (node, twig) in nodes.clone().map(|node| (node, Twig::new(node, 0).unwrap())) {
            #[expect(unsafe_code, reason = "the instructions are chosen at run time")]
            // SAFETY: the processor has AVX2.
            let rated = unsafe { [avx2::rate(&beam, node, limit), avx2::rate_twig(&beam, &twig, limit)] };
            for ((costs, within), boxes) in rated.into_iter().zip([node.boxes, [twig.boxes(0), twig.boxes(1)]]) {
                let [(low_costs, low), (high_costs, high)] = boxes.map(|boxes| beam.rate(&boxes, limit));
                assert_eq!(within, (low | high << 4) & node.occupied);
                assert_eq!(
                    bytemuck::cast::<_, [u32; 8]>(costs),
                    bytemuck::cast::<_, [u32; 8]>([low_costs, high_costs])
                );
            }
        }
    }
}

#[test]
fn a_twig_holds_its_boxes_closely_at_any_size_and_place() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..5000 {
        let [place, size] = [(); 2].map(|()| [0.0, 1.0, 10_f32.powi(rng.i32(-44..28))][rng.usize(..3)]);
        let (count, mut node) = (rng.usize(1..=WIDTH), Node::EMPTY);
        let mut vector = |scale: f32| glam::Vec3::ZERO.map(|_| (rng.f32() - 0.5) * scale);
        let middle = vector(place);
        for lane in 0..count {
            let [a, b] = [middle + vector(size), middle + vector(size)];
            node.boxes[lane / 4].set(lane % 4, a.min(b), a.max(b));
            node.occupied |= 1 << lane;
        }
        let twig = Twig::new(&node, 0).unwrap();
        assert_eq!(twig.occupied(), node.occupied);
        let slack = f64::from(size / 100.0 + place * 1e-6) + 1e-37;
        for (lane, (_, exact)) in node.children().enumerate() {
            let rounded = twig.boxes(lane / 4).get(lane % 4);
            assert!(
                rounded.union(exact) == rounded && exact.grown(slack).union(rounded) == exact.grown(slack),
                "{exact:?} {rounded:?}"
            );
        }
    }
}

#[test]
fn a_mesh_too_large_for_care_everywhere_has_a_valid_tree_with_full_leaves() {
    let place = |index: usize| dvec3((index % 520) as f64, 0.0, (index / 520) as f64);
    let mesh = scattered(270_000, |index| (place(index), if index % 90_000 == 7 { 400.0 } else { 1.0 }));
    let collider = crate::query::Collider::new(mesh);
    let tree = collider.tree();
    tree.validate(collider.mesh());
    assert!(tree.leaves.len() < 270_000 / 4 * 21 / 20, "{}", tree.leaves.len());
    assert!(tree.lines.len() < tree.leaves.len() / 3, "its lowest nodes are twigs");

    // No smaller mesh has twigs for a query to walk through. The three huge triangles start in the first 100 columns.
    for index in (0..270_000).step_by(131).filter(|index| index % 520 >= 100) {
        let on_face = place(index) + 0.25;
        let hit = collider.ray(on_face + DVec3::Y * 0.125, on_face - DVec3::Y * 0.125).unwrap();
        assert_eq!((hit.triangle, hit.t), (index as u32, 0.5));
        assert_eq!(collider.closest(on_face).triangle, index as u32);
    }
}
