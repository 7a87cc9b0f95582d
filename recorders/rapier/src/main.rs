//! Records two seconds of a Rapier world to standard output.
//!
//! ```sh
//! cargo run | colliscope -
//! cargo run -- --sound > run.jsonl
//! ```
//!
//! A ball flies at a thin wall, a crate slides over a floor of tiles, and a character walks up a ramp. With `--sound`,
//! continuous collision is on and the floor is one piece. The game notes each mishap when it sees it.

mod tape;

use std::io::{self, Stdout};

use colliscope_recorder::{Header, Kind, Recorder};
use rapier3d::control::KinematicCharacterController;
use rapier3d::prelude::*;
use tape::Tape;

const TICKS: u64 = 120;
const WALL_X: f32 = 8.0;
const SHOT_TICK: u64 = 55;
const BALL_SPEED: f32 = 200.0;
const CRATE_SPEED: f32 = 6.0;

struct Game {
    world: PhysicsWorld,
    tape: Tape<Stdout>,
}

fn main() -> io::Result<()> {
    let is_sound = std::env::args().any(|argument| argument == "--sound");
    let tape = Tape::new(Recorder::new(io::stdout(), &Header::default()));
    let mut game = Game { world: PhysicsWorld::new(), tape };
    game.world.integration_parameters.max_ccd_substeps = usize::from(is_sound);
    game.build_level(is_sound);

    let thrown = RigidBodyBuilder::dynamic().gravity_scale(0.0);
    let (ball, _) = game.add("Ball", [-10.0, 2.0, -4.5], thrown, ColliderBuilder::ball(0.25));
    let pushed = RigidBodyBuilder::dynamic().linvel(Vector::X * CRATE_SPEED);
    let slippery =
        ColliderBuilder::cuboid(0.5, 0.5, 0.5).friction(0.0).friction_combine_rule(CoefficientCombineRule::Min);
    let (sliding, _) = game.add("Crate", [-11.4, 0.5, 0.0], pushed, slippery);
    let walker = RigidBodyBuilder::kinematic_position_based();
    let player = game.add("Player", [-8.0, 1.0, 6.0], walker, ColliderBuilder::capsule_y(0.5, 0.4));
    game.tape.record_world(&game.world);
    game.tape.recorder.body("Player").kind(Kind::Moving).margin(0.02).continuous(true);

    let (mut has_gone_through, mut has_caught) = (false, false);
    game.tape.recorder.tick(0);
    for tick in 1..TICKS {
        game.tape.recorder.tick(tick);
        if tick == SHOT_TICK {
            game.world.bodies[ball].set_linvel(Vector::X * BALL_SPEED, true);
        }
        game.walk(player);
        game.world.step();
        game.tape.record_world(&game.world);
        game.look_ahead(player.1);

        let (ball, sliding) = (&game.world.bodies[ball], &game.world.bodies[sliding]);
        if ball.translation().x > WALL_X && !std::mem::replace(&mut has_gone_through, true) {
            game.tape.recorder.note("through");
        }
        if sliding.linvel().x < 0.9 * CRATE_SPEED && !std::mem::replace(&mut has_caught, true) {
            game.tape.recorder.note("caught").at(sliding.translation().to_array());
        }
    }
    game.tape.recorder.finish().map(drop)
}

impl Game {
    fn add(
        &mut self,
        name: &str,
        at: [f32; 3],
        body: RigidBodyBuilder,
        collider: ColliderBuilder,
    ) -> (RigidBodyHandle, ColliderHandle) {
        let handles = self.world.insert(body.translation(at.into()), collider);
        self.tape.set_name(handles.1, name);
        handles
    }

    fn build_level(&mut self, is_sound: bool) {
        let fixed = RigidBodyBuilder::fixed;
        self.add("Wall", [WALL_X, 2.0, -4.5], fixed(), ColliderBuilder::cuboid(0.05, 2.0, 1.5));
        let tiles = if is_sound { 1 } else { 12 };
        let half = 12.0 / tiles as f32;
        for tile in 0..tiles {
            let at = [(2 * tile + 1) as f32 * half - 12.0, -0.5, 0.0];
            self.add(&format!("Tile{tile}"), at, fixed(), ColliderBuilder::cuboid(half, 0.5, 2.0));
        }
        self.add("Range", [0.0, -0.5, -4.5], fixed(), ColliderBuilder::cuboid(12.0, 0.5, 1.5));
        self.add("Ground", [0.0, -0.5, 6.0], fixed(), ColliderBuilder::cuboid(12.0, 0.5, 3.0));
        self.add("Ramp", [-3.0, 0.25, 6.0], fixed().rotation(Vector::Z * 0.2), ColliderBuilder::cuboid(2.0, 0.1, 2.0));
        self.add("Fence", [0.5, 1.5, 6.0], fixed(), ColliderBuilder::cuboid(0.1, 1.5, 2.0));
    }

    fn walk(&mut self, (body, collider): (RigidBodyHandle, ColliderHandle)) {
        let (seconds, own) = (self.world.integration_parameters.dt, &self.world.colliders[collider]);
        let queries = self.world.query_pipeline_with_filter(QueryFilter::new().exclude_collider(collider));
        let wanted = Vector::new(5.0, -2.0, 0.0) * seconds;
        let record = |collision| self.tape.record_slide(collider, &collision);
        let controller = KinematicCharacterController::default();
        let moved = controller.move_shape(seconds, &queries, own.shape(), own.position(), wanted, record);
        let next = own.translation() + moved.translation;
        self.world.bodies[body].set_next_kinematic_translation(next);
    }

    /// A query of the game's own, with the engine's answer.
    fn look_ahead(&mut self, player: ColliderHandle) {
        let ray = Ray::new(self.world.colliders[player].translation(), Vector::new(4.0, -1.0, 0.0));
        let hit = self.world.cast_ray(&ray, 1.0, true, QueryFilter::new().exclude_collider(player));
        self.tape
            .recorder
            .ray(ray.origin.to_array(), ray.point_at(1.0).to_array())
            .by("Player")
            .hit(hit.map(|hit| hit.1));
    }
}
