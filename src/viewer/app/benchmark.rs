//! `--benchmark-frames`: the time of the window's own frames, drawn off screen.

use std::time::{Duration, Instant};

use glam::DVec2;

use super::{App, Output, theme};
use crate::viewer::render::{Headless, Quality, Renderer, Stats, Target, UiPainter};
use crate::viewer::saved::scene_file::Opening;
use crate::viewer::scene::{Scene, Use};

const FRAMES: usize = 15;

struct Bench {
    app: App,
    context: egui::Context,
    renderer: Renderer,
    painter: UiPainter,
    target: Target,
}

/// One line of JSON.
pub fn run(opening: Opening) -> anyhow::Result<String> {
    let headless = Headless::open()?;
    let (gl, size) = (&headless.gl, opening.settings.view.resolution);
    let app = App::new(Scene::open(opening, Use::Window, &Default::default())?);
    let mut bench = Bench {
        app,
        context: theme::context(),
        renderer: Renderer::new(gl)?,
        painter: UiPainter::new(gl)?,
        target: Target::new(gl, size, 0)?,
    };
    for _ in 0..2 {
        while !(bench.frame(Quality::Draft).map(|_| bench.app.status.running.is_empty())?) {
            std::thread::sleep(Duration::from_millis(50));
        }
    }
    let orbit = |app: &mut App, _| app.scene.set_camera(app.view().camera.orbited(DVec2::new(0.02, 0.0)));
    let drag = |app: &mut App, frame: usize| {
        app.nudge_probe(app.view().camera.right() * if frame.is_multiple_of(2) { 1.0 } else { -1.0 });
    };
    let report = serde_json::json!({
        "format": 1,
        "device": gl.device(),
        "triangles": bench.app.scene.mesh().triangle_count(),
        "orbit": bench.time(Quality::Draft, orbit)?,
        "plain": bench.time(Quality::Plain, orbit)?,
        "exact": bench.time(Quality::Exact, orbit)?,
        "drag": bench.time(Quality::Exact, drag)?,
    });
    Ok(format!("{report}\n"))
}

impl Bench {
    fn frame(&mut self, quality: Quality) -> anyhow::Result<Stats> {
        let size = self.target.size;
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.x as f32, size.y as f32)));
        let mut shot = None;
        let output = self.context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| {
            shot = self.app.frame(ui, Output::Window);
        });
        let stats = shot.map(|shot| self.renderer.draw(&shot, quality, Some(&self.target)));
        self.painter.paint(&self.context, output, Some(&self.target), size);
        self.target.wait();
        Ok(stats.transpose()?.unwrap_or_default())
    }

    /// The median frame, with the work that the last one took.
    fn time(&mut self, quality: Quality, change: impl Fn(&mut App, usize)) -> anyhow::Result<serde_json::Value> {
        let (mut times, mut stats) = (Vec::new(), Stats::default());
        for frame in 0..FRAMES {
            change(&mut self.app, frame);
            let started = Instant::now();
            stats = self.frame(quality)?;
            times.push(started.elapsed());
        }
        times.sort();
        let Stats { draw_calls, primitives, uploaded_bytes } = stats;
        let ms = times[FRAMES / 2].as_secs_f64() * 1000.0;
        Ok(
            serde_json::json!({ "ms": ms, "draw_calls": draw_calls, "primitives": primitives, "uploaded_bytes": uploaded_bytes }),
        )
    }
}
