//! Where everything in the village stands. Lengths are in metres, Y is up, and a place is `(x, z)`.

mod buildings;
mod obj;
mod paint;
mod props;
mod solid;
mod terrain;

use colliscope::glam::{DAffine3, DVec2, DVec3, dvec2};
use fastrand::Rng;

use paint::Paint;
use solid::Solid;
use terrain::{Terrain, polar};

/// A named object of the OBJ file.
type Part = (String, Vec<Solid>);

/// Each house's bearing in degrees and distance from the middle, its width and depth, and its roof.
const HOUSES: [(f64, f64, DVec2, Paint); 4] = [
    (158.0, 14.5, dvec2(4.6, 5.2), paint::THATCH),
    (203.0, 14.6, dvec2(5.6, 6.2), paint::TILE),
    (275.0, 14.8, dvec2(6.2, 6.6), paint::SLATE),
    (318.0, 14.5, dvec2(4.8, 5.6), paint::TILE),
];

/// Each wall's ends, height and thickness. The third is slanted, so its box is far too big, and the
/// fourth is a board that a fast probe tunnels through.
const WALLS: [(DVec2, DVec2, f64, f64, Paint); 4] = [
    (dvec2(-3.0, 11.5), dvec2(4.0, 11.5), 1.8, 0.6, paint::STONE),
    (dvec2(11.5, 4.5), dvec2(11.5, 10.0), 1.8, 0.6, paint::STONE),
    (dvec2(4.6, 16.4), dvec2(9.6, 11.6), 2.2, 0.6, paint::BRICK),
    (dvec2(13.5, 7.0), dvec2(18.0, 7.0), 2.0, 0.06, paint::PLANK),
];

/// The name and text of each file.
pub fn files() -> [(&'static str, String); 2] {
    let mut rng = Rng::with_seed(7);
    let terrain = Terrain::new(&mut rng);
    let mut parts = vec![("Terrain".to_owned(), vec![terrain.solid(&mut rng)])];
    parts.extend(numbered("House", HOUSES.map(house)));
    parts.extend(numbered("Wall", WALLS.map(wall)));
    parts.extend(colonnade());
    parts.push(("Windmill".to_owned(), placed(buildings::windmill(), terrain.on_ground(terrain::summit()), 0.55)));
    parts.extend(stores());
    parts.extend(wilderness(&terrain, &mut rng));
    [("village.obj", obj::write(&parts, "village.mtl")), ("village.mtl", paint::library())]
}

fn numbered(name: &str, objects: impl IntoIterator<Item = Vec<Solid>>) -> Vec<Part> {
    (1..).zip(objects).map(|(number, solids)| (format!("{name}{number}"), solids)).collect()
}

/// Turns an object about the vertical by an angle in radians, then stands it at a point.
fn placed(solids: Vec<Solid>, at: DVec3, turn: f64) -> Vec<Solid> {
    let transform = DAffine3::from_translation(at) * DAffine3::from_rotation_y(turn);
    solids.into_iter().map(|solid| solid.transformed(transform)).collect()
}

/// The same, on the level ground of the village.
fn placed_level(solids: Vec<Solid>, at: DVec2, turn: f64) -> Vec<Solid> {
    placed(solids, terrain::at_height(at, 0.0), turn)
}

/// The turn that points an object's +Z along a direction on the ground.
fn heading(direction: DVec2) -> f64 {
    direction.x.atan2(direction.y)
}

fn house((bearing, distance, size, roof): (f64, f64, DVec2, Paint)) -> Vec<Solid> {
    let at = polar(bearing, distance);
    placed_level(buildings::house(size, roof), at, heading(-at))
}

fn wall((from, to, height, thickness, paint): (DVec2, DVec2, f64, f64, Paint)) -> Vec<Solid> {
    placed_level(vec![buildings::wall(from.distance(to), height, thickness, paint)], from, heading(to - from))
}

/// The pillar in the middle of the square, and two rows along the east road with a beam on each.
fn colonnade() -> Vec<Part> {
    let rows = [-2.4, 2.4];
    let in_rows = rows.into_iter().flat_map(|z| [11.5, 14.25, 17.0].map(|x| dvec2(x, z)));
    let pillars =
        std::iter::once(DVec2::ZERO).chain(in_rows).map(|at| placed_level(vec![buildings::pillar()], at, 0.0));
    let beams = rows.map(|z| placed_level(vec![buildings::beam(7.0)], dvec2(14.25, z), 0.0));
    [numbered("Pillar", pillars), numbered("Beam", beams)].concat()
}

fn stores() -> Vec<Part> {
    let crates = [(178.0, 12.0, 0.0, 0.2), (181.5, 13.2, 0.0, 0.5), (180.0, 12.6, 0.95, 1.0), (298.0, 11.6, 0.0, 0.9)];
    let crates = crates.map(|(bearing, distance, height, turn)| {
        placed(vec![props::wooden_crate()], terrain::at_height(polar(bearing, distance), height), turn)
    });
    let barrels = [(223.0, 11.2), (226.0, 12.1), (254.0, 11.4), (338.0, 12.2)]
        .map(|(bearing, distance)| placed_level(vec![props::barrel()], polar(bearing, distance), bearing));
    [numbered("Crate", crates), numbered("Barrel", barrels)].concat()
}

/// Trees and rocks on the hills, each clear of the others.
fn wilderness(terrain: &Terrain, rng: &mut Rng) -> Vec<Part> {
    let mut places: Vec<DVec2> = Vec::new();
    while places.len() < 46 {
        let place = polar(360.0 * rng.f64(), 19.5 + 9.5 * rng.f64());
        if terrain::is_wild(place) && places.iter().all(|other| other.distance(place) > 3.3) {
            places.push(place);
        }
    }
    let (mut trees, mut rocks) = (Vec::new(), Vec::new());
    for (index, place) in places.into_iter().enumerate() {
        // Tall pines keep to the far side, where they hide nothing from the first view.
        let is_near = place.dot(dvec2(0.6, 0.8)) > 8.0;
        let (list, solids) = match index % 4 {
            0 => (&mut rocks, vec![props::rock(rng)]),
            _ if is_near || index % 7 == 0 => (&mut trees, props::leafy_tree(rng)),
            _ => (&mut trees, props::pine(rng)),
        };
        list.push(placed(solids, terrain.on_ground(place), 6.0 * rng.f64()));
    }
    [numbered("Tree", trees), numbered("Rock", rocks)].concat()
}
