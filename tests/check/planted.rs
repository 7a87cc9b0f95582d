//! Each fault, planted at random places and angles, is found once, where it is, at its size.

use colliscope::check::{Report, Rule, Severity};
use colliscope::geometry::Triangle;
use colliscope::glam::{DVec3, dvec3};
use fastrand::Rng;

use crate::scene::{Placement, Scene, ball, floor, moved, plain_floor, reversed, terrain, tile, without_side};
use crate::support::{between, cuboid, quad};

const SEEDS: u64 = 40;

struct Planted {
    scene: Scene,
    size: f64,
    /// Points whose box holds the fault.
    within: Vec<DVec3>,
}

fn assert_found(rule: Rule, severity: Severity, plant: impl Fn(&mut Rng) -> Planted) {
    assert_found_placed(rule, severity, rule != Rule::Lip && rule != Rule::TJunction, plant);
}

fn assert_found_upright(rule: Rule, severity: Severity, plant: impl Fn(&mut Rng) -> Planted) {
    assert_found_placed(rule, severity, false, plant);
}

fn assert_found_placed(rule: Rule, severity: Severity, tumbled: bool, plant: impl Fn(&mut Rng) -> Planted) {
    let dimensions = match rule {
        Rule::Duplicate | Rule::Flipped | Rule::NormalMismatch => 2,
        Rule::InsideOut => 3,
        _ => 1,
    };
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (planted, placement) = (plant(rng), Placement::random(rng, tumbled));
        let report = planted.scene.check(&placement, seed);
        let [finding] = report.findings() else { panic!("seed {seed} should give one {rule}:\n{report}") };
        // These come in all sizes here. causes.rs has where a warning becomes an error.
        let found = if matches!(rule, Rule::Hole | Rule::Flipped) {
            finding.severity.min(Severity::Warning)
        } else {
            finding.severity
        };
        assert_eq!((finding.rule, found), (rule, severity), "seed {seed}:\n{report}");

        let size = finding.size / placement.world.units.metres(1.0).powi(dimensions);
        assert!((size - planted.size).abs() <= 0.2 * planted.size, "seed {seed}: {size} is not {}", planted.size);
        let position = placement.in_scene(finding.position);
        let [min, max] = [DVec3::min, DVec3::max].map(|pick| planted.within.iter().copied().reduce(pick).unwrap());
        assert!(position.distance(position.clamp(min, max)) < 0.001, "seed {seed}: {position} is not in {min}..{max}");

        let ids = |report: &Report| report.findings().iter().map(|finding| finding.id.clone()).collect::<Vec<_>>();
        assert_eq!(ids(&planted.scene.check(&placement, seed + 1000)), ids(&report), "seed {seed}, reordered");
    }
}

/// The low corner of a square that is not at the rim of a floor of six.
fn inner_cell(rng: &mut Rng) -> [f64; 2] {
    [rng.u32(1..5), rng.u32(1..5)].map(f64::from)
}

fn corners(triangles: &[Triangle]) -> Vec<DVec3> {
    triangles.iter().flat_map(|triangle| triangle.0).collect()
}

fn area(triangles: &[Triangle]) -> f64 {
    triangles.iter().map(Triangle::area).sum()
}

/// As likely in each decade.
fn log_between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    between(rng, low.ln(), high.ln()).exp()
}

/// A terrain or a ball, and the place in it of one triangle or of two that touch.
fn surface_and_patch(rng: &mut Rng) -> (Vec<Triangle>, std::ops::Range<usize>) {
    let (surface, first) = match rng.bool() {
        true => (terrain(6), 2 * (6 * rng.usize(1..5) + rng.usize(1..5))),
        false => (ball(DVec3::ZERO, between(rng, 1.0, 4.0)), 4 * rng.usize(..32) + 2),
    };
    (surface, first..first + rng.usize(1..=2))
}

fn one_part(triangles: Vec<Triangle>) -> Scene {
    Scene::default().with("Level", triangles)
}

#[test]
fn a_triangle_with_its_corners_in_a_line() {
    assert_found(Rule::Degenerate, Severity::Warning, |rng| {
        let (mut surface, patch) = surface_and_patch(rng);
        let [a, b, c] = surface[patch.start].0;
        let on_edge = if rng.bool() { a.lerp(b, between(rng, 0.2, 0.8)) } else { b };
        if on_edge != b && rng.bool() {
            // The sliver fills a T-junction.
            surface.splice(patch.start..=patch.start, [Triangle([a, on_edge, c]), Triangle([on_edge, b, c])]);
        }
        surface.push(Triangle([a, b, on_edge]));
        Planted { scene: one_part(surface), size: a.distance(b), within: vec![a, b] }
    });
}

#[test]
fn a_patch_or_a_whole_prop_twice() {
    assert_found(Rule::Duplicate, Severity::Warning, |rng| {
        let (surface, patch) = surface_and_patch(rng);
        let copy = if rng.bool() { surface[patch].to_vec() } else { surface.clone() };
        Planted { size: area(&copy), within: corners(&copy), scene: one_part(surface).with("Copy", copy) }
    });
}

#[test]
fn a_flipped_patch() {
    assert_found(Rule::Flipped, Severity::Warning, |rng| {
        let (mut surface, patch) = surface_and_patch(rng);
        let flipped = reversed(&surface.drain(patch).collect::<Vec<_>>());
        let mut scene = one_part(surface).with("Patch", flipped.clone());
        // The file's normals may or may not have been flipped with it.
        scene.wrong_normals.extend(flipped.iter().filter(|_| rng.bool()));
        Planted { scene, size: area(&flipped), within: corners(&flipped) }
    });
}

#[test]
fn a_flipped_side_of_a_crate() {
    assert_found(Rule::Flipped, Severity::Warning, |rng| {
        let (side, solid) = (rng.usize(..6), cuboid(DVec3::ZERO, dvec3(1.0, between(rng, 0.5, 3.0), 2.0)));
        let flipped = reversed(&solid[2 * side..2 * side + 2]);
        let scene = one_part([without_side(solid, side), flipped.clone()].concat());
        Planted { scene, size: area(&flipped), within: corners(&flipped) }
    });
}

#[test]
fn an_inside_out_crate_above_on_or_sunk_into_a_floor() {
    assert_found(Rule::InsideOut, Severity::Warning, |rng| {
        let min = dvec3(between(rng, 0.5, 3.0), rng.choice([-0.2, 0.0, 0.5]).unwrap(), between(rng, 0.5, 3.0));
        let size = dvec3(between(rng, 0.5, 2.0), 1.0, between(rng, 0.5, 2.0));
        let scene = one_part(plain_floor(6)).with("Crate", reversed(&cuboid(min, min + size)));
        Planted { scene, size: size.element_product(), within: vec![min, min + size] }
    });
}

#[test]
fn an_inside_out_block_that_is_snapped_to_its_neighbours() {
    assert_found(Rule::InsideOut, Severity::Warning, |rng| {
        let (min, step) = (dvec3(2.0, 0.0, 2.0), rng.choice(DVec3::AXES).unwrap());
        let scene = one_part(plain_floor(6)).with("Block", reversed(&cuboid(min, min + 1.0)));
        let scene = if rng.bool() { scene.with("Next", cuboid(min + step, min + step + 1.0)) } else { scene };
        Planted { scene, size: 1.0, within: vec![min, min + 1.0] }
    });
}

#[test]
fn normals_against_the_winding() {
    assert_found(Rule::NormalMismatch, Severity::Warning, |rng| {
        let (surface, patch) = surface_and_patch(rng);
        let mut scene = one_part(surface.clone());
        scene.wrong_normals = surface[patch.clone()].to_vec();
        Planted { scene, size: area(&surface[patch.clone()]), within: corners(&surface[patch]) }
    });
}

#[test]
fn a_crack_between_floors_whose_vertices_do_not_line_up() {
    assert_found(Rule::Crack, Severity::Warning, |rng| {
        let (gap, start) = (log_between(rng, 0.000_12, 0.049), between(rng, -1.0, 3.0));
        let beside = moved(&plain_floor(3), |p| dvec3(6.0 + gap + p.x, 0.0, start + 0.7 * p.z));
        let scene = one_part(plain_floor(6)).with("Beside", beside).with("Below", tile([0.0, 9.0], [0.0, 6.0], -3.0));
        Planted { scene, size: gap, within: vec![dvec3(6.0, 0.0, start), dvec3(6.0 + gap, 0.0, start + 2.1)] }
    });
}

#[test]
fn a_crack_all_round_a_shrunken_tile() {
    assert_found(Rule::Crack, Severity::Warning, |rng| {
        let (gap, cell @ [x, z]) = (log_between(rng, 0.000_2, 0.045), inner_cell(rng));
        let shrunken = tile([x + gap, x + 1.0 - gap], [z + gap, z + 1.0 - gap], 0.0);
        let scene = one_part(floor(6, |at, tile| if at == cell { shrunken.clone() } else { tile }));
        Planted { scene, size: gap, within: vec![dvec3(x, 0.0, z), dvec3(x + 1.0, 0.0, z + 1.0)] }
    });
}

#[test]
fn a_tile_that_has_slid_is_a_crack_and_no_t_junction() {
    assert_found(Rule::Crack, Severity::Warning, |rng| {
        let (gap, cell @ [x, z]) = (log_between(rng, 0.000_5, 0.045), inner_cell(rng));
        let scene = one_part(floor(6, |at, tile| if at == cell { moved(&tile, |p| p + DVec3::X * gap) } else { tile }));
        Planted { scene, size: gap, within: vec![dvec3(x, 0.0, z), dvec3(x + gap, 0.0, z + 1.0)] }
    });
}

#[test]
fn a_wedge_where_a_vertex_was_not_welded() {
    assert_found(Rule::Crack, Severity::Warning, |rng| {
        let (gap, [x, z]) = (log_between(rng, 0.000_5, 0.045), inner_cell(rng));
        let pull = |p: DVec3| if p == dvec3(x, 0.0, z) { p + DVec3::X * gap } else { p };
        let scene = one_part(floor(6, |at, tile| if at[0] >= x { moved(&tile, pull) } else { tile }));
        Planted { scene, size: gap, within: vec![dvec3(x, 0.0, z - 0.5), dvec3(x + gap, 0.0, z + 0.5)] }
    });
}

#[test]
fn a_crack_between_a_floor_and_its_wall() {
    assert_found(Rule::Crack, Severity::Warning, |rng| {
        let gap = log_between(rng, 0.000_2, 0.045);
        let foot = rng.choice([DVec3::Y, DVec3::NEG_Z]).unwrap() * gap;
        let wall = quad([DVec3::ZERO, dvec3(6.0, 0.0, 0.0), dvec3(6.0, 3.0, 0.0), dvec3(0.0, 3.0, 0.0)]);
        let scene = one_part(plain_floor(6)).with("Wall", moved(&wall, |p| p + foot));
        Planted { scene, size: gap, within: vec![foot, DVec3::X * 6.0] }
    });
}

#[test]
fn a_crack_round_a_corridor_is_not_two_holes() {
    assert_found(Rule::Crack, Severity::Warning, |rng| {
        let (gap, inward) = (log_between(rng, 0.000_2, 0.045), rng.bool());
        let section = |from: f64, to: f64, open: usize| {
            let solid = without_side(cuboid(dvec3(from, 0.0, 0.0), dvec3(to, 3.0, 2.0)), open);
            if inward { reversed(&solid) } else { solid }
        };
        let scene = one_part(section(-5.0, 0.0, 1)).with("Next", section(gap, 5.0, 0));
        Planted { scene, size: gap, within: vec![DVec3::ZERO, dvec3(gap, 3.0, 2.0)] }
    });
}

#[test]
fn a_crack_and_a_hole_are_not_hidden_by_a_storey_overhead() {
    let overhead = |floor| one_part(floor).with("Storey", tile([-20.0, 20.0], [-20.0, 20.0], 2.5));
    assert_found(Rule::Crack, Severity::Warning, |_| {
        let scene = overhead([plain_floor(6), tile([6.01, 9.0], [0.0, 6.0], 0.0)].concat());
        Planted { scene, size: 0.01, within: vec![DVec3::X * 6.0, dvec3(6.01, 0.0, 6.0)] }
    });
    assert_found(Rule::Hole, Severity::Warning, |rng| {
        let cell @ [x, z] = inner_cell(rng);
        let scene = overhead(floor(6, |at, tile| if at == cell { Vec::new() } else { tile }));
        Planted { scene, size: 1.0, within: vec![dvec3(x + 0.5, 0.0, z + 0.5)] }
    });
}

#[test]
fn a_missing_brick_among_staggered_ones_is_a_hole() {
    let brick = |row: u32, column: u32| {
        let (x, z) = (f64::from(2 * column + row % 2), f64::from(row));
        tile([x, x + 2.0], [z, z + 1.0], 0.0)
    };
    let bricks = (0..25).filter(|&index| index != 12).flat_map(|index| brick(index / 5, index % 5));
    let report = one_part(bricks.collect()).check(&Placement::default(), 0);
    let holes: Vec<_> = report.findings().iter().filter(|finding| finding.rule != Rule::TJunction).collect();
    let [hole] = holes[..] else { panic!("{report}") };
    assert_eq!((hole.rule, hole.size, hole.position), (Rule::Hole, 1.0, dvec3(5.0, 0.0, 2.5)));
}

#[test]
fn a_missing_tile_of_any_size() {
    assert_found(Rule::Hole, Severity::Warning, |rng| {
        let (width, cell @ [x, z]) = (log_between(rng, 0.02, 5.0), inner_cell(rng));
        let stretch = dvec3(width, 1.0, width * between(rng, 1.0, 1.5));
        let pierced = floor(6, |at, tile| if at == cell { Vec::new() } else { tile });
        let scene = one_part(moved(&pierced, |p| p * stretch)).with("Below", tile([0.0, 9.0], [0.0, 9.0], -3.0));
        Planted { scene, size: width, within: vec![dvec3(x, 0.0, z) * stretch, dvec3(x + 1.0, 0.0, z + 1.0) * stretch] }
    });
}

#[test]
fn a_missing_triangle() {
    assert_found(Rule::Hole, Severity::Warning, |rng| {
        let (mut surface, patch) = surface_and_patch(rng);
        let missing @ Triangle([a, b, c]) = surface.remove(patch.start);
        let inscribed = 4.0 * missing.area() / (a.distance(b) + b.distance(c) + c.distance(a));
        Planted { scene: one_part(surface), size: inscribed, within: vec![a, b, c] }
    });
}

#[test]
fn a_crate_with_no_lid() {
    assert_found(Rule::Hole, Severity::Warning, |rng| {
        let (min, width) = (dvec3(between(rng, 0.5, 3.0), 0.0, between(rng, 0.5, 3.0)), between(rng, 0.5, 2.0));
        let max = min + dvec3(width, between(rng, 0.8, 2.0), 2.0);
        let scene = one_part(plain_floor(6)).with("Crate", without_side(cuboid(min, max), 3));
        Planted { scene, size: width, within: vec![min.with_y(max.y), max] }
    });
}

#[test]
fn a_slab_or_a_wall_that_lacks_its_main_face() {
    assert_found_upright(Rule::Hole, Severity::Warning, |rng| {
        let min = dvec3(0.7, 0.0, 1.3);
        let (size, side) = rng.choice([(dvec3(4.0, 0.3, 3.0), 3), (dvec3(4.0, 3.0, 0.3), 5)]).unwrap();
        let scene = one_part(plain_floor(6)).with("Slab", without_side(cuboid(min, min + size), side));
        Planted { scene, size: 3.0, within: vec![min, min + size] }
    });
    assert_found(Rule::Hole, Severity::Warning, |_| {
        let slab = |index: u32| {
            let min = dvec3(f64::from(index / 3), -0.2, f64::from(index % 3));
            let slab = cuboid(min, (min + 1.0).with_y(0.0));
            if index == 4 { without_side(slab, 3) } else { slab }
        };
        Planted { scene: one_part((0..9).flat_map(slab).collect()), size: 1.0, within: vec![dvec3(1.5, 0.0, 1.5)] }
    });
}

#[test]
fn a_gap_over_nothing_between_closed_boxes_or_across_a_road() {
    assert_found_upright(Rule::Crack, Severity::Warning, |rng| {
        let (gap, is_closed) = (log_between(rng, 0.04, 0.79), rng.bool());
        let piece = |from: f64, to: f64| match is_closed {
            true => cuboid(dvec3(from, -1.0, 0.0), dvec3(to, 0.0, 3.0)),
            false => tile([from, to], [0.0, 3.0], 0.0),
        };
        Planted {
            scene: one_part(piece(-5.0, 0.0)).with("Next", piece(gap, 6.0)),
            size: gap,
            within: vec![DVec3::ZERO, dvec3(gap, 0.0, 3.0)],
        }
    });
}

#[test]
fn an_upright_opening_between_two_levels_of_detail() {
    assert_found_upright(Rule::Hole, Severity::Warning, |rng| {
        let rise = log_between(rng, 0.2, 1.5) * if rng.bool() { 1.0 } else { -1.0 };
        let coarse = [-4.0, 0.0, 4.0].map(|z| tile([-4.0, 0.0], [z, z + 4.0], 0.0)).concat();
        let fine = [[-4.0, 0.0], [0.0, 2.0], [2.0, 4.0], [4.0, 8.0]].map(|z| tile([0.0, 4.0], z, 0.0)).concat();
        let peak = DVec3::Z * 2.0;
        let scene = one_part(coarse).with("Fine", moved(&fine, |p| if p == peak { p.with_y(rise) } else { p }));
        Planted { scene, size: rise.abs(), within: vec![DVec3::ZERO, dvec3(0.0, rise, 4.0)] }
    });
}

#[test]
fn a_tile_that_has_sunk_further_than_a_lip() {
    assert_found_upright(Rule::Hole, Severity::Warning, |rng| {
        let (depth, cell @ [x, z]) = (between(rng, 0.055, 0.095), inner_cell(rng));
        let sunken = floor(6, |at, tile| if at == cell { moved(&tile, |p| p.with_y(-depth)) } else { tile });
        Planted {
            scene: one_part(sunken),
            size: depth,
            within: vec![dvec3(x, -depth, z), dvec3(x + 1.0, 0.0, z + 1.0)],
        }
    });
}

#[test]
fn the_top_of_a_block_that_has_sunk_into_it() {
    assert_found_upright(Rule::Lip, Severity::Warning, |rng| {
        let (depth, block) = (log_between(rng, 0.002, 0.049), cuboid(DVec3::ZERO, dvec3(2.0, 1.0, 3.0)));
        let scene = one_part(without_side(block.clone(), 3)).with("Top", moved(&block[6..8], |p| p - DVec3::Y * depth));
        Planted { scene, size: depth, within: corners(&block) }
    });
}

/// A floor in which one triangle is split at a point of an edge, and its neighbour is not.
fn t_junction(rng: &mut Rng, place: impl Fn(DVec3) -> DVec3) -> Planted {
    let (mut surface, index) = (moved(&plain_floor(6), place), 2 * (6 * rng.usize(1..5) + rng.usize(1..5)));
    surface[index].0.rotate_left(rng.usize(..3));
    let Triangle([a, b, c]) = surface.remove(index);
    let vertex = a.lerp(b, between(rng, 0.05, 0.95));
    let scene = one_part(surface).with("Split", vec![Triangle([a, vertex, c]), Triangle([vertex, b, c])]);
    Planted { scene, size: a.distance(b), within: vec![vertex] }
}

#[test]
fn a_t_junction_is_a_warning_on_the_ground_and_a_note_on_a_wall() {
    assert_found(Rule::TJunction, Severity::Warning, |rng| t_junction(rng, |p| p));
    assert_found(Rule::TJunction, Severity::Note, |rng| t_junction(rng, |p| dvec3(p.x, p.z, 0.0)));
}

#[test]
fn the_whole_rim_of_a_mat_is_one_lip() {
    assert_found(Rule::Lip, Severity::Warning, |rng| {
        let height = log_between(rng, 0.001_1, 0.049);
        let min = dvec3(between(rng, 0.5, 3.0), 0.0, between(rng, 0.5, 3.0));
        let max = min + dvec3(between(rng, 0.4, 2.5), height, between(rng, 0.4, 2.5));
        let mats = [cuboid(min, max), without_side(cuboid(min, max), 2), tile([min.x, max.x], [min.z, max.z], height)];
        let scene = one_part(plain_floor(6)).with("Mat", rng.choice(mats).unwrap());
        Planted { scene, size: height, within: vec![min, max] }
    });
}

#[test]
fn a_raised_or_sunken_tile_is_a_lip_and_no_crack_or_hole() {
    assert_found(Rule::Lip, Severity::Warning, |rng| {
        let (height, cell @ [x, z]) = (log_between(rng, 0.001_1, 0.049), inner_cell(rng));
        let lift = DVec3::Y * if rng.bool() { height } else { -height };
        let slope = dvec3(between(rng, -0.3, 0.3), 0.0, between(rng, -0.3, 0.3));
        let uneven = floor(6, |at, tile| if at == cell { moved(&tile, |p| p + lift) } else { tile });
        let tilt = |p: DVec3| p + DVec3::Y * p.dot(slope);
        let square = tile([x, x + 1.0], [z, z + 1.0], 0.0);
        let within = corners(&moved(&[moved(&square, |p| p + lift), square].concat(), tilt));
        Planted { scene: one_part(moved(&uneven, tilt)), size: height, within }
    });
}

#[test]
fn a_lip_between_solid_slabs() {
    assert_found(Rule::Lip, Severity::Warning, |rng| {
        let (height, overlap) = (log_between(rng, 0.001_1, 0.049), rng.choice([0.0, 0.1, -0.004]).unwrap());
        let scene = one_part(cuboid(dvec3(-4.0, -0.3, 0.0), dvec3(overlap, 0.0, 3.0)))
            .with("Higher", cuboid(dvec3(0.0, height - 0.3, 0.0), dvec3(4.0, height, 3.0)));
        Planted { scene, size: height, within: vec![DVec3::ZERO, dvec3(0.0, height, 3.0)] }
    });
}

#[test]
fn a_partition_inside_a_solid() {
    assert_found(Rule::NonManifold, Severity::Note, |_| {
        let (left, right) = (cuboid(DVec3::NEG_X, dvec3(0.0, 1.0, 2.0)), cuboid(DVec3::ZERO, dvec3(1.0, 1.0, 2.0)));
        let scene = one_part([left, without_side(right, 0)].concat());
        Planted { scene, size: 6.0, within: vec![DVec3::ZERO, dvec3(0.0, 1.0, 2.0)] }
    });
}

#[test]
fn a_fin_along_edges_of_a_floor() {
    assert_found(Rule::NonManifold, Severity::Note, |rng| {
        let (length, x) = (rng.u32(1..=4), inner_cell(rng)[0]);
        let panel = |z: f64| quad([(0.0, z), (0.0, z + 1.0), (1.0, z + 1.0), (1.0, z)].map(|(y, z)| dvec3(x, y, z)));
        let scene = one_part(plain_floor(6)).with("Fin", (1..=length).map(f64::from).flat_map(panel).collect());
        let length = f64::from(length);
        Planted { scene, size: length, within: vec![dvec3(x, 0.0, 1.0), dvec3(x, 0.0, 1.0 + length)] }
    });
}
