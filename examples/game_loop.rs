//! The queries in a game loop: a capsule walks under gravity, slides along a wall and looks ahead.
//!
//! `cargo run --example game_loop --no-default-features`

use colliscope::glam::DVec3;
use colliscope::level::LevelOptions;
use colliscope::query::Shape;
use colliscope::{Progress, Up, World, import};

const TICK: f64 = 1.0 / 60.0;
const ALL_LAYERS: u32 = u32::MAX;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = import::load_bytes("village.obj", include_bytes!("../assets/village.obj"))?;
    let level = model.into_level(&LevelOptions::default(), &Progress::default())?;
    let (queries, world) = (level.queries(ALL_LAYERS), World::default());
    let player = Shape::capsule(0.4, 1.8, Up::Y)?;

    let walk = DVec3::new(0.5, 0.0, 2.5);
    let (mut center, mut falling) = (DVec3::new(-1.5, 3.0, 5.0), 0.0);
    for tick in 0..=240 {
        falling += 9.81 * TICK;
        let slide = queries.slide(center, center + (walk - DVec3::Y * falling) * TICK, player);
        center = slide.end;
        if slide.ended_on_ground(&world) {
            falling = 0.0;
        }
        if tick % 30 == 0 {
            let ahead = queries.ray(center, center + walk.normalize() * 5.0);
            let facing = ahead.map_or("nothing", |hit| &level.body_of(hit.triangle).name);
            println!("{:.1} s: at {center:.2}, facing {facing}", f64::from(tick) * TICK);
        }
    }
    Ok(())
}
