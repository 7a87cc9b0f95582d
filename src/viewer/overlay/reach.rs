//! Where the agent can get to.

use super::{Canvas, Drawn, Swatch, palette, steering};
use crate::viewer::draw::{Color, Sketch};
use crate::viewer::scene::Scene;

pub fn reach(scene: &Scene, canvas: &mut Canvas) -> Drawn {
    const REACHED: Color = palette::FACING.with_alpha(0.4);
    let world = scene.settings.world();
    if let Some(spawn) = scene.settings.check.spawn {
        canvas.on_top.dot(spawn, 10.0, palette::WHITE);
        canvas.label(spawn, "spawn", palette::WHITE);
    }
    canvas.keep(&scene.exploring().reach_cells()?, &[], move |reach, sketch| {
        sketch.hidden_opacity = Sketch::FAINT * 1.5;
        for &point in &reach.points {
            sketch.tile(
                point + world.up.vector() * world.agent.step * 0.15,
                steering::square(world.up, reach.spacing),
                REACHED,
            );
        }
    })?;
    canvas.legend(Swatch::Fill(palette::FACING), "where the agent's feet can get to");
    Ok(())
}

pub fn slope(_: &Scene, _: &mut Canvas) -> Drawn {
    Ok(())
}

pub fn player(_: &Scene, _: &mut Canvas) -> Drawn {
    Ok(())
}
