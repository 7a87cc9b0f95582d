//! A yard of 18 by 12 m, built with the demo village's solids and materials.

#[path = "../make_village/village/obj.rs"]
mod obj;
#[expect(dead_code, reason = "the yard needs fewer colours than the village")]
#[path = "../make_village/village/paint.rs"]
mod paint;
#[expect(dead_code, reason = "the yard has nothing rough")]
#[path = "../make_village/village/solid.rs"]
mod solid;

use colliscope::glam::{DAffine3, dvec3};

use paint::{BEDROCK, BRICK, COBBLE, GRASS, MARBLE, MEADOW, PAVING, PLANK, PLASTER, Paint, SLATE, STONE, TILE, TIMBER};
use solid::{Face, Solid};

type Part = (String, Vec<Solid>);

const HEADER: &str = "# One example of each rule, written by examples/make_faults. Metres, Y up.\n\
                      # colliscope check assets/faults.obj --spawn 0,0,4 --speed 15 --tick-rate 30";

pub fn text() -> String {
    let parts = [
        ("Lawn", lawn()),
        ("Paving", paving()),
        ("Terrace", terrace()),
        ("Walls", walls()),
        ("Mat", vec![block([1.0, -0.05, 2.5], [3.0, 0.03, 3.9], TILE)]),
        ("Crates", vec![wooden_crate(-7.5, 2.5), wooden_crate(-6.5, 3.5)]),
        ("Barrel", vec![inside_out(at(barrel(), -4.5, 4.5))]),
        ("Well", vec![with_top_twice(at(well(), -6.0, -3.5))]),
        ("Step", vec![with_sliver(block([5.0, -0.1, -5.5], [8.0, 0.25, -3.5], STONE))]),
        ("Screen", vec![block([5.0, -0.1, 1.0], [8.0, 2.0, 1.08], PLANK)]),
        ("Obelisk", vec![at(obelisk(), 0.0, -3.5)]),
        ("UBX_Obelisk_01", vec![block([-0.82, -0.1, -4.32], [0.82, 2.4, -2.68], SLATE)]),
        ("Signpost", signpost()),
        ("UBX_Signpost_01", vec![block([-3.22, -0.1, -1.22], [-2.78, 1.82, -0.78], SLATE)]),
        ("Dais", vec![block([5.5, -0.1, 3.5], [7.5, 0.3, 5.0], BRICK)]),
    ];
    let text = obj::write(&parts.map(|(name, solids)| (name.to_owned(), solids)), "village.mtl");
    let (_, body) = text.split_once('\n').expect("the text starts with a comment");
    // The last part is the one whose top has its normal the wrong way up.
    let (before, after) = body.rsplit_once("vn 0 1 0").expect("the last part has a level top");
    format!("{HEADER}\n{before}vn 0 -1 0{after}")
}

fn block(a: [f64; 3], b: [f64; 3], paint: Paint) -> Solid {
    Solid::block(a.into(), b.into(), paint)
}

fn at(solid: Solid, x: f64, z: f64) -> Solid {
    solid.transformed(DAffine3::from_translation(dvec3(x, 0.0, z)))
}

/// A level sheet that faces up, from corners as x and z, fanned from the first.
fn sheet(corners: &[(f64, f64)], paint: Paint) -> Solid {
    let triangles = (2..corners.len()).map(|corner| [0, corner - 1, corner]).collect();
    let points = corners.iter().map(|&(x, z)| dvec3(x, 0.0, z)).collect();
    Solid { points, faces: vec![Face { triangles, paint, smooth: false }] }
}

fn tile([left, right]: [f64; 2], [far, near]: [f64; 2], paint: Paint) -> Solid {
    sheet(&[(left, far), (left, near), (right, near), (right, far)], paint)
}

/// Chequered tiles between the given lines, each as `change` leaves it.
fn tiles(xs: &[f64], zs: &[f64], paints: [Paint; 2], change: impl Fn(f64, f64, Solid) -> Option<Solid>) -> Vec<Solid> {
    let cells = (1..xs.len()).flat_map(|i| (1..zs.len()).map(move |j| (i, j)));
    let cell = |(i, j): (usize, usize)| tile([xs[i - 1], xs[i]], [zs[j - 1], zs[j]], paints[(i + j) % 2]);
    cells.filter_map(|(i, j)| change(xs[i - 1], zs[j - 1], cell((i, j)))).collect()
}

/// The lines between the rows of tiles. The narrow row holds the hole, which is too small to fall through.
const ROWS: [f64; 8] = [-6.0, -4.0, -2.0, -0.3, 0.3, 2.0, 4.0, 6.0];

/// One tile is flipped.
fn lawn() -> Vec<Solid> {
    let flip_one = |x, z, tile| Some(if (x, z) == (-7.0, -2.0) { inside_out(tile) } else { tile });
    tiles(&[-9.0, -7.0, -5.0, -4.0], &ROWS, [GRASS, MEADOW], flip_one)
}

/// One tile is missing, and one has a corner in the middle of its neighbour's edge.
fn paving() -> Vec<Solid> {
    tiles(&[-4.0, -2.0, -0.3, 0.3, 2.0, 4.0], &ROWS, [PAVING, COBBLE], |x, z, tile| match (x, z) {
        (-0.3, -0.3) => None,
        (-4.0, 2.0) => Some(sheet(&[(-2.0, 3.0), (-2.0, 2.0), (-4.0, 2.0), (-4.0, 4.0), (-2.0, 4.0)], COBBLE)),
        _ => Some(tile),
    })
}

/// It stops 3 cm short of the paving.
fn terrace() -> Vec<Solid> {
    tiles(&[4.03, 6.5, 9.0], &ROWS, [PLASTER, MARBLE], |_, _, tile| Some(tile))
}

/// They stand on the floor's rim and sink into each other. The far one has a gap of 1.3 m.
fn walls() -> Vec<Solid> {
    let wall = |[left, right]: [f64; 2], [far, near]: [f64; 2]| block([left, -0.3, far], [right, 1.2, near], BRICK);
    let post =
        |x: f64, z: f64| at(Solid::lathe(4, &[(0.65, -0.4, STONE), (0.65, 1.5, MARBLE), (0.0, 1.9, MARBLE)]), x, z);
    let mut solids = vec![
        wall([-9.0, 1.2], [-6.4, -5.8]),
        wall([3.4, 9.0], [-6.4, -5.8]),
        wall([-9.0, 9.0], [5.8, 6.4]),
        wall([-9.4, -8.8], [-6.0, 6.0]),
        wall([8.8, 9.4], [-6.0, 6.0]),
    ];
    solids.extend(
        [(-9.1, -6.1), (1.2, -6.1), (3.4, -6.1), (9.1, -6.1), (-9.1, 6.1), (9.1, 6.1)].map(|(x, z)| post(x, z)),
    );
    solids
}

/// Two of them share an upright edge.
fn wooden_crate(x: f64, z: f64) -> Solid {
    block([x - 0.5, -0.1, z - 0.5], [x + 0.5, 1.0, z + 0.5], PLANK)
}

fn barrel() -> Solid {
    Solid::lathe(10, &[(0.4, -0.1, PLANK), (0.5, 0.3, BEDROCK), (0.5, 0.7, PLANK), (0.4, 1.1, TIMBER)])
}

fn well() -> Solid {
    Solid::lathe(8, &[(0.9, -0.1, STONE), (0.9, 0.8, SLATE)])
}

/// It tapers away from the top of its box.
fn obelisk() -> Solid {
    let corner = 0.8 * std::f64::consts::SQRT_2;
    Solid::lathe(4, &[(corner, -0.1, STONE), (corner, 0.5, MARBLE), (0.0, 2.4, MARBLE)])
}

/// Its box holds the post, but not the arm.
fn signpost() -> Vec<Solid> {
    let arm = [(-3.0, 1.25), (-1.9, 1.25), (-1.6, 1.45), (-1.9, 1.65), (-3.0, 1.65)].map(|(x, y)| (x, y, PLANK));
    vec![block([-3.2, -0.1, -1.2], [-2.8, 1.8, -0.8], TIMBER), Solid::prism(&arm, [-1.05, -0.95])]
}

fn inside_out(mut solid: Solid) -> Solid {
    solid.faces.iter_mut().flat_map(|face| &mut face.triangles).for_each(|corners| corners.reverse());
    solid
}

fn with_top_twice(mut solid: Solid) -> Solid {
    solid.faces.extend(solid.faces.last().cloned());
    solid
}

/// Adds a triangle with its corners in a line across the top.
fn with_sliver(mut solid: Solid) -> Solid {
    let corners = solid.add_points([6.0, 6.4, 7.0].map(|x| dvec3(x, 0.25, -4.0)));
    solid.faces.push(Face { triangles: vec![[corners[0], corners[1], corners[2]]], paint: STONE, smooth: false });
    solid
}
