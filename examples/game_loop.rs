//! The queries in a game loop: a capsule walks under gravity, slides along a wall and looks ahead.
//!
//! `cargo run --example game_loop --no-default-features`

use colliscope::glam::DVec3;
use colliscope::query::{Collider, Shape};
use colliscope::{Up, import};

const TICK: f64 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = import::load_bytes("village.obj", include_bytes!("../assets/village.obj"))?;
    let level = Collider::new(model.mesh);
    let player = Shape::capsule(0.4, 1.8, Up::Y)?;

    let walk = DVec3::new(0.5, 0.0, 2.5);
    let (mut center, mut falling) = (DVec3::new(-1.5, 3.0, 5.0), 0.0);
    for tick in 0..=240 {
        falling += 9.81 * TICK;
        center = level.slide(center, center + (walk - DVec3::Y * falling) * TICK, player).end;
        let ground = level.sweep(center, center - DVec3::Y * 0.01, player);
        if ground.is_some_and(|hit| hit.normal.y > 0.7) {
            falling = 0.0;
        }
        if tick % 30 == 0 {
            let ahead = level.ray(center, center + walk.normalize() * 5.0);
            let part = ahead.map(|hit| &level.mesh().parts()[level.mesh().part_of(hit.triangle)]);
            println!(
                "{:.1} s: at {center:.2}, facing {}",
                f64::from(tick) * TICK,
                part.map_or("nothing", |part| &part.name)
            );
        }
    }
    Ok(())
}
