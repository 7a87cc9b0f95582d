//! `--benchmark-frames`: the time of the window's own frames, drawn off screen.

use std::time::{Duration, Instant};

use glam::DVec2;

use super::{App, Output, theme};
use crate::viewer::render::{Headless, Pace, Renderer, Stats, Target, UiPainter};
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
        while !(bench.frame(Pace::Moving).map(|_| bench.app.status.running.is_empty())?) {
            std::thread::sleep(Duration::from_millis(50));
        }
    }
    // As in a window, the first exact picture tells the renderer what it can afford.
    bench.refine()?;
    let orbit = |app: &mut App, _| app.scene.set_camera(app.view().camera.orbited(DVec2::new(0.02, 0.0)));
    let drag = |app: &mut App, frame: usize| {
        app.nudge_probe(app.view().camera.right() * if frame.is_multiple_of(2) { 1.0 } else { -1.0 });
    };
    let report = serde_json::json!({
        "format": 1,
        "device": gl.device(),
        "triangles": bench.app.scene.mesh().triangle_count(),
        "orbit": bench.time(Pace::Moving, orbit)?,
        "refine": bench.refine()?,
        "plain": bench.time(Pace::Plain, orbit)?,
        "exact": bench.time(Pace::Exact, orbit)?,
        "drag": bench.time(Pace::Exact, drag)?,
    });
    Ok(format!("{report}\n"))
}

/// What one frame took.
#[derive(Default)]
struct Frame {
    time: Duration,
    /// The part of that which no graphics card would take over: the interface, the overlays and the culling.
    processor_time: Duration,
    stats: Stats,
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

impl Bench {
    fn frame(&mut self, pace: Pace) -> anyhow::Result<Frame> {
        let (size, started) = (self.target.size, Instant::now());
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.x as f32, size.y as f32)));
        let mut shot = None;
        let output = self.context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| {
            shot = self.app.frame(ui, Output::Window);
        });
        let composing = started.elapsed();
        let stats = shot.as_ref().map(|shot| self.renderer.draw(shot, pace, Some(&self.target)));
        self.painter.paint(&self.context, output, Some(&self.target), size);
        self.target.wait();
        let time = started.elapsed();
        shot.iter().for_each(|shot| _ = self.renderer.plan(shot));
        let processor_time = composing + started.elapsed() - time;
        Ok(Frame { time, processor_time, stats: stats.transpose()?.unwrap_or_default() })
    }

    /// The median frame, with the work that the last one took.
    fn time(&mut self, pace: Pace, change: impl Fn(&mut App, usize)) -> anyhow::Result<serde_json::Value> {
        let mut frames = Vec::new();
        for frame in 0..FRAMES {
            change(&mut self.app, frame);
            frames.push(self.frame(pace)?);
        }
        let median = |time_of: fn(&Frame) -> Duration| {
            let mut times: Vec<Duration> = frames.iter().map(time_of).collect();
            milliseconds(*times.select_nth_unstable(FRAMES / 2).1)
        };
        let Stats { draw_calls, primitives, uploaded_bytes } = frames[FRAMES - 1].stats;
        Ok(serde_json::json!({
            "ms": median(|frame| frame.time),
            "cpu_ms": median(|frame| frame.processor_time),
            "draw_calls": draw_calls,
            "primitives": primitives,
            "uploaded_bytes": uploaded_bytes,
        }))
    }

    /// Replaces a draft as the window does. Input waits for one slice at most.
    fn refine(&mut self) -> anyhow::Result<serde_json::Value> {
        let mut slices = Vec::new();
        while self.renderer.shows_draft() {
            let started = Instant::now();
            self.renderer.refine()?;
            slices.push(started.elapsed());
        }
        Ok(serde_json::json!({
            "ms": milliseconds(slices.iter().sum()),
            "slices": slices.len(),
            "longest_slice_ms": milliseconds(slices.iter().copied().max().unwrap_or_default()),
        }))
    }
}
