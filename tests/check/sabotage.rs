//! Faults planted at random places that the agent reaches in public game levels must raise something new.
//!
//! `cargo test --release --test check sabotage -- --ignored --nocapture` lists each. To save time, the faults of a large
//! level are planted several at once and far apart, and each must raise something at its own place. Its shifted
//! colliders are left out. `COLLISCOPE_SEED` draws others, and checks every one alone. The scenes that
//! `COLLISCOPE_GODOT_SCENES` lists then take their turns too.

use std::path::Path;

use colliscope::check::{Baseline, CheckOptions, Report, Rule, Severity, check};
use colliscope::geometry::{Aabb, Triangle};
use colliscope::glam::{DQuat, DVec3, dvec3};
use colliscope::level::{Level, LevelOptions};
use colliscope::query::Collider;
use colliscope::{Mesh, NameFilter, Progress, import};
use fastrand::Rng;

use crate::support::{between, shared};

const PLANTED: usize = 50;
const LEAST_FOUND: usize = 48;
/// How many faces of each level are tried for being in reach.
const TRIED: usize = 600;
/// A level of more triangles than this takes seconds to check.
const LARGE: usize = 5000;
/// In metres: how far from its faces a fault may be reported, when it is one of several.
const NEARBY: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    DeletedFloor,
    DeletedWall,
    FlippedFace,
    SunkenTile,
    ShiftedCollider,
}
use Fault::{DeletedFloor, DeletedWall, FlippedFace, ShiftedCollider, SunkenTile};

type Parts = Vec<(String, Vec<Triangle>)>;

/// A fault and its place.
struct Plant {
    fault: Fault,
    part: usize,
    faces: Vec<Triangle>,
    /// How far a tile is sunk or a part shifted.
    shift: DVec3,
}

impl Plant {
    fn apply(&self, parts: &mut Parts) {
        let triangles = &mut parts[self.part].1;
        let chosen = triangles.iter_mut().filter(|it| self.fault == ShiftedCollider || self.faces.contains(it));
        match self.fault {
            DeletedFloor | DeletedWall => triangles.retain(|it| !self.faces.contains(it)),
            FlippedFace => chosen.for_each(|it| it.0.reverse()),
            SunkenTile | ShiftedCollider => chosen.for_each(|it| it.0 = it.0.map(|corner| corner + self.shift)),
        }
    }

    fn surroundings(&self) -> Aabb {
        let corners = || self.faces.iter().flat_map(|face| face.0);
        Aabb {
            min: corners().fold(DVec3::MAX, DVec3::min) - NEARBY,
            max: corners().fold(DVec3::MIN, DVec3::max) + NEARBY,
        }
    }

    fn is_clear_of(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(Self::surroundings);
        own.min.cmpgt(theirs.max).any() || theirs.min.cmpgt(own.max).any()
    }
}

struct Game {
    file: String,
    parts: Parts,
    options: CheckOptions,
    baseline: Baseline,
    /// The part and the triangle of faces that the agent gets to.
    in_reach: Vec<(usize, usize)>,
}

/// The levels of shared/games, each with its own agent.
fn games(rng: &mut Rng) -> Vec<Game> {
    let with = |spawn: DVec3, change: fn(&mut CheckOptions)| {
        let mut options = CheckOptions::default();
        options.spawn = Some(spawn);
        change(&mut options);
        options
    };
    let town = with(dvec3(35.48, 8.72, 14.33), |it| {
        (it.world.agent.radius, it.world.agent.height, it.kill_height) = (1.0, 2.0, Some(-20.0));
    });
    let arena = with(dvec3(6.23, -3.0, 2.24), |it| (it.world.agent.jump, it.speed) = (1.0, Some(10.0)));
    let ramps = with(dvec3(0.0, 1.5, 0.0), |it| {
        (it.world.agent.jump, it.world.agent.slope, it.speed, it.kill_height) = (1.25, 30.0, Some(6.0), Some(-10.0));
    });
    let boss = with(dvec3(-48.4, 0.0, -1.4), |it| {
        (it.world.agent.radius, it.world.agent.height, it.world.agent.jump) = (0.275, 0.55, 1.2);
        (it.speed, it.kill_height) = (Some(9.0), Some(-10.0));
    });
    let all = [
        ("town_model.gltf", None, town),
        ("zdm2.glb", None, arena),
        ("avian_demo.glb", None, ramps),
        ("boss_fight.glb", Some("coll_"), boss),
    ];
    let open = |(file, solid, options): (&str, Option<&str>, CheckOptions)| {
        let mut naming = LevelOptions::default();
        naming.solid = NameFilter::new(solid);
        let model = import::load(shared("games").join(file)).unwrap();
        Game::new(file, &model.into_level(&naming, &Progress::default()).unwrap(), options, rng)
    };
    all.into_iter().map(open).collect()
}

/// With its own player. How high that jumps is in its script, so it is given a metre.
fn godot_scene(scene: &Path, rng: &mut Rng) -> Game {
    let model = import::Godot::default().load(scene, &Progress::default()).unwrap();
    let mut naming = LevelOptions::default();
    let everything = model.clone().into_level(&naming, &Progress::default()).unwrap();
    let (player, mut options) = (everything.player().expect("the scene has a player"), CheckOptions::default());
    naming.mask = player.mask.unwrap_or(naming.mask);
    let agent = &mut options.world.agent;
    (agent.radius, agent.height) = (player.radius.unwrap_or(agent.radius), player.height.unwrap_or(agent.height));
    (agent.jump, options.speed) = (1.0, Some(4.0));
    (options.spawn, options.kill_height) = (Some(player.spawns[0]), Some(everything.mesh().bounds().min.y - 1.0));
    let name = scene.iter().rev().take(2).last().unwrap().to_string_lossy();
    Game::new(&name, &model.into_level(&naming, &Progress::default()).unwrap(), options, rng)
}

impl Game {
    fn new(file: &str, level: &Level, options: CheckOptions, rng: &mut Rng) -> Self {
        let (file, mesh) = (file.to_owned(), level.collision_mesh().unwrap());
        // Numbered, so that no name is taken for an engine's mark again.
        let parts = (0..).zip(mesh.parts()).map(|(number, part): (usize, _)| {
            (format!("Part{number}"), part.triangle_indices().map(|index| mesh.triangle(index)).collect())
        });
        let mut game =
            Self { file, parts: parts.collect(), options, baseline: Baseline::default(), in_reach: Vec::new() };
        game.baseline = Baseline::new(&game.check(&game.parts, &game.options));
        game.in_reach = game.faces_in_reach(rng);
        game
    }

    fn check(&self, parts: &Parts, options: &CheckOptions) -> Report {
        check(Mesh::from_parts(parts.clone()).unwrap(), options)
            .unwrap_or_else(|error| panic!("{}: {error}", self.file))
    }

    /// A point is put before each of many faces, and the check says which of those the agent can touch.
    fn faces_in_reach(&self, rng: &mut Rng) -> Vec<(usize, usize)> {
        let (collider, radius) =
            (Collider::new(Mesh::from_parts(self.parts.clone()).unwrap()), self.options.world.agent.radius);
        let all =
            self.parts.iter().enumerate().flat_map(|(part, (_, faces))| (0..faces.len()).map(move |face| (part, face)));
        let mut faces: Vec<(usize, usize)> = all.collect();
        rng.shuffle(&mut faces);
        let before = |&(part, face): &(usize, usize)| {
            let shape @ Triangle([a, b, c]) = self.parts[part].1[face];
            let (middle, normal) = (shape.centroid(), shape.normal());
            // A sliver under 10 cm wide is no face of the level, and one with another in its place is not missed.
            let is_wide = 4.0 * shape.area() / (a.distance(b) + b.distance(c) + c.distance(a)) >= 0.1;
            let is_alone =
                || collider.contact(middle, colliscope::query::Shape::sphere(0.002).unwrap()).triangles.len() == 1;
            let point = middle + normal * radius / 2.0;
            (is_wide && is_alone() && collider.ray(middle + normal * 0.002, middle + normal * radius).is_none())
                .then_some(((part, face), point))
        };
        let tried: Vec<_> = faces.iter().filter_map(before).take(TRIED).collect();
        let points = ("Points".to_owned(), tried.iter().map(|&(_, point)| Triangle([point; 3])).collect());
        let mut options = self.options.clone();
        options.rules = vec![Rule::Degenerate];
        let report = self.check(&[self.parts.clone(), vec![points]].concat(), &options);
        let is_touched = |point: DVec3| {
            report.findings().iter().any(|it| it.reachable == Some(true) && it.position.distance(point) < 0.001)
        };
        tried.into_iter().filter(|&(_, point)| is_touched(point)).map(|(face, _)| face).collect()
    }

    /// Nothing if the level has no place for it.
    fn draw(&self, fault: Fault, rng: &mut Rng) -> Option<Plant> {
        let suits = |&&(part, face): &&(usize, usize)| {
            let rise = self.parts[part].1[face].normal().y;
            match fault {
                DeletedFloor => rise > 0.85,
                // A part of one face is a whole collider, and no tile.
                SunkenTile => rise > 0.85 && self.parts[part].1.len() > 2,
                DeletedWall => rise.abs() < 0.3,
                FlippedFace => true,
                ShiftedCollider => self.parts.len() > 1,
            }
        };
        let &(part, face) = rng.choice(self.in_reach.iter().filter(suits).collect::<Vec<_>>())?;
        let (triangles, chosen) = (&self.parts[part].1, self.parts[part].1[face]);
        // A face is a triangle, or the quad that it is half of.
        let [a, b, c] = chosen.0;
        let ends =
            [[a, b], [b, c], [c, a]].into_iter().max_by(|x, y| x[0].distance(x[1]).total_cmp(&y[0].distance(y[1])))?;
        let is_of_face =
            |it: &Triangle| ends.iter().all(|end| it.0.contains(end)) && it.normal().dot(chosen.normal()) > 0.9999;
        let shift = match fault {
            SunkenTile => DVec3::NEG_Y * between(rng, 0.01_f64.ln(), 0.5_f64.ln()).exp(),
            ShiftedCollider => DQuat::from_rotation_y(between(rng, 0.0, 6.3)) * DVec3::X * between(rng, 0.3, 1.0),
            DeletedFloor | DeletedWall | FlippedFace => DVec3::ZERO,
        };
        Some(Plant { fault, part, faces: triangles.iter().copied().filter(is_of_face).collect(), shift })
    }

    /// For each fault, whether it raised something. A fault right under the spawn stops the check, and gives no answer.
    fn plant(&self, plants: &[Plant]) -> Vec<bool> {
        let (mut parts, mut options) = (self.parts.clone(), self.options.clone());
        plants.iter().for_each(|plant| plant.apply(&mut parts));
        if plants[0].fault == ShiftedCollider {
            options.visual = Some(Mesh::from_parts(self.parts.clone()).unwrap().into());
        }
        let Some(mut report) = Mesh::from_parts(parts).ok().and_then(|mesh| check(mesh, &options).ok()) else {
            return Vec::new();
        };
        report.remove_accepted(&self.baseline);
        let is_found = |plant: &Plant| {
            let new = report.findings().iter().filter(|finding| finding.severity > Severity::Note);
            let raised = new.filter(|finding| plants.len() == 1 || plant.surroundings().contains(finding.position));
            let raised: Vec<&str> = raised.map(|finding| finding.id.as_str()).take(3).collect();
            let verdict = if raised.is_empty() { "MISSED".into() } else { raised.join(" ") };
            println!("{:16} {:?} at {:.3}: {verdict}", self.file, plant.fault, plant.faces[0].centroid());
            !raised.is_empty()
        };
        plants.iter().map(is_found).collect()
    }

    fn is_large(&self) -> bool {
        self.parts.iter().map(|(_, triangles)| triangles.len()).sum::<usize>() > LARGE
    }
}

#[test]
#[ignore = "needs ../shared"]
fn faults_planted_in_game_levels_raise_a_new_warning_or_error() {
    let seed: Option<u64> = std::env::var("COLLISCOPE_SEED").ok().map(|seed| seed.parse().unwrap());
    let rng = &mut Rng::with_seed(seed.unwrap_or(1));
    let (mut games, faults) = (games(rng), [DeletedFloor, DeletedWall, FlippedFace, SunkenTile, ShiftedCollider]);
    if let Some(scenes) = seed.and(std::env::var_os("COLLISCOPE_GODOT_SCENES")) {
        games.extend(std::env::split_paths(&scenes).map(|scene| godot_scene(&scene, rng)));
    }
    let saves_time = |game: usize| seed.is_none() && games[game].is_large();
    let mut draws = (0..).filter_map(|turn: usize| {
        let (game, fault) = (turn % games.len(), faults[turn % faults.len()]);
        Some((game, games[game].draw(fault, rng)?))
    });
    let (mut results, mut left_out) = (Vec::new(), 0);
    while results.len() + left_out < PLANTED {
        let mut batches: Vec<(usize, Vec<Plant>)> = Vec::new();
        for (game, plant) in draws.by_ref().take(PLANTED - results.len() - left_out) {
            if saves_time(game) && plant.fault == ShiftedCollider {
                left_out += 1;
                continue;
            }
            let has_room = |(own, plants): &&mut (usize, Vec<Plant>)| {
                *own == game && plants.iter().all(|it| it.is_clear_of(&plant))
            };
            match batches.iter_mut().filter(|_| saves_time(game)).find(has_room) {
                Some((_, plants)) => plants.push(plant),
                None => batches.push((game, vec![plant])),
            }
        }
        results.extend(batches.iter().flat_map(|(game, plants)| games[*game].plant(plants)));
    }
    let found = results.iter().filter(|&&is_found| is_found).count();
    println!("{found} of {} raised something new", results.len());
    assert!(found * PLANTED >= LEAST_FOUND * results.len());
}
