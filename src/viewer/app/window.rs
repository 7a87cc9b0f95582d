//! The winit event loop. It sleeps until an event or egui asks for a frame.

use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use glam::{DVec2, UVec2};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::unsaved::Leaving;
use super::{App, Output, panel, picture, theme};
use crate::viewer::overlay::palette;
use crate::viewer::render::{Pace, Renderer, Shot, UiPainter, WindowSurface};
use crate::viewer::saved::scene_file::Opening;
use crate::viewer::scene::tours::Tour;
use crate::viewer::scene::{Job, Scene, Use};
use crate::viewer::settings::ViewSettings;

/// How long the camera must rest before the exact picture replaces the draft.
const REST: Duration = Duration::from_millis(200);

/// What a window does with its first scene.
#[derive(Clone, Copy)]
pub struct Start {
    pub watches: bool,
    /// The demo's view that it opens on.
    pub tour: Option<&'static Tour>,
}

/// Runs until the window is closed. A first load that fails closes it, with that error.
pub fn run(opening: Opening, start: Start) -> anyhow::Result<()> {
    crate::files::interrupts::wait_for_writes();
    let size = window_size(&opening.settings.view);
    let title = super::title(&opening.settings, false);
    let loading = Job::start(move |progress| Scene::open(opening, Use::Window, progress));
    // A file that fails at once should not flash a window, nor be blamed on the display.
    let content = match loading.wait(Duration::from_millis(150)) {
        Some(scene) => Content::Open(Box::new(App::in_window(scene?, start))),
        None => Content::Loading(loading),
    };
    let event_loop = EventLoop::<Instant>::with_user_event().build().map_err(|_| {
        anyhow!(
            "there is no display to open a window on. Add `-o shot.png` to write a picture instead.\n\
             If there is one, install its libraries. On Debian or Ubuntu: \
             apt install libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0"
        )
    })?;
    let context = theme::context();
    let waker = event_loop.create_proxy();
    context.set_request_repaint_callback(move |request| {
        // Sending fails only once the loop has ended.
        Instant::now().checked_add(request.delay).map(|when| waker.send_event(when).ok());
    });
    let mut shell = Shell { context, title, size, start, content, screen: None, next_frame: None, failure: None };
    event_loop.run_app(&mut shell).context("the window system failed")?;
    shell.failure.map_or(Ok(()), Err)
}

/// A saved picture reopens with a viewport of its own size.
fn window_size(view: &ViewSettings) -> DVec2 {
    let is_whole_window = view.panel || view.resolution == ViewSettings::default().resolution;
    view.resolution.as_dvec2() / view.scale + if is_whole_window { DVec2::ZERO } else { panel::CHROME }
}

enum Content {
    Loading(Job<Scene>),
    Open(Box<App>),
}

struct Shell {
    context: egui::Context,
    title: String,
    size: DVec2,
    start: Start,
    content: Content,
    screen: Option<Screen>,
    next_frame: Option<Instant>,
    failure: Option<anyhow::Error>,
}

/// The surface comes last, so that its context outlives what was made in it.
struct Screen {
    renderer: Renderer,
    painter: UiPainter,
    input: egui_winit::State,
    last_change: Option<(Shot, Instant)>,
    /// When the camera will have been still for long enough.
    rests_from: Instant,
    surface: WindowSurface,
}

impl Shell {
    fn open_screen(&self, event_loop: &ActiveEventLoop) -> anyhow::Result<Screen> {
        let attributes = Window::default_attributes().with_title(&self.title);
        let surface =
            WindowSurface::open(event_loop, attributes.with_inner_size(LogicalSize::new(self.size.x, self.size.y)))?;
        let scale = Some(surface.window.scale_factor() as f32);
        Ok(Screen {
            renderer: Renderer::new(&surface.gl)?,
            painter: UiPainter::new(&surface.gl)?,
            input: egui_winit::State::new(self.context.clone(), egui::ViewportId::ROOT, event_loop, scale, None, None),
            last_change: None,
            rests_from: Instant::now(),
            surface,
        })
    }

    fn frame(&mut self) -> anyhow::Result<()> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let size = UVec2::from_array(screen.surface.window.inner_size().into());
        if size.min_element() == 0 {
            return Ok(());
        }
        if let Content::Loading(job) = &self.content
            && let Some(scene) = job.wait(Duration::ZERO)
        {
            self.content = Content::Open(Box::new(App::in_window(scene?, self.start)));
        }

        let started = Instant::now();
        let mut shot = None;
        let mut output =
            self.context.run_ui(screen.input.take_egui_input(&screen.surface.window), |ui| match &mut self.content {
                Content::Loading(job) => panel::loading_screen(ui, &job.progress),
                Content::Open(app) => shot = app.frame(ui, Output::Window),
            });
        screen.input.handle_platform_output(&screen.surface.window, std::mem::take(&mut output.platform_output));
        screen.renderer.clear(None, palette::BACKGROUND);
        let drawn = shot.map(|shot| {
            let pace = screen.pace(&shot);
            screen.renderer.draw(&shot, pace, None)
        });
        screen.painter.paint(&self.context, output, None, size);
        screen.surface.present()?;

        let Content::Open(app) = &mut self.content else { return Ok(()) };
        app.frame_time = Some(started.elapsed());
        if let Some(Err(error)) = drawn {
            app.notices.error(error);
        }
        if let Some(with_panel) = app.wanted_screenshot.take() {
            let saved = picture::screenshot(&screen.surface.gl, &mut screen.renderer, app, with_panel);
            app.notices.outcome(saved.map(|path| format!("Saved {}", path.display())));
            self.context.request_repaint();
        }
        app.write_wanted_report(&screen.surface.gl, &mut screen.renderer);
        let title = super::title(&app.scene.settings, app.has_unsaved_edits());
        if title != self.title {
            screen.surface.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    fn stop_on_failure(&mut self, event_loop: &ActiveEventLoop, result: anyhow::Result<()>) {
        if let Err(failure) = result {
            self.failure = Some(failure);
            event_loop.exit();
        }
    }
}

impl Screen {
    /// A picture that keeps changing, as under a dragged slider, is paced like a moving camera.
    fn pace(&mut self, shot: &Shot) -> Pace {
        if self.last_change.as_ref().is_none_or(|(last, _)| !last.has_the_still_of(shot)) {
            let before = self.last_change.replace((shot.clone(), Instant::now()));
            if before.is_some_and(|(last, when)| last.view != shot.view || when.elapsed() < REST) {
                self.rests_from = Instant::now() + REST;
            }
        }
        if Instant::now() < self.rests_from { Pace::Moving } else { Pace::Resting }
    }

    /// When the next slice of the exact picture is due, if any is.
    fn next_slice(&self) -> Option<Instant> {
        self.renderer.shows_draft().then_some(self.rests_from)
    }
}

impl ApplicationHandler<Instant> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = self.open_screen(event_loop).map(|screen| self.screen = Some(screen));
            self.stop_on_failure(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else { return };
        match event {
            WindowEvent::CloseRequested => match &mut self.content {
                Content::Open(app) if app.has_unsaved_edits() => {
                    app.leave(Leaving::Close);
                    screen.surface.window.request_redraw();
                }
                _ => event_loop.exit(),
            },
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = self.frame();
                self.stop_on_failure(event_loop, drawn);
                if matches!(&self.content, Content::Open(app) if app.is_closed) {
                    event_loop.exit();
                }
            }
            event => {
                if matches!(event, WindowEvent::Resized(size) if size.width > 0 && size.height > 0) {
                    screen.surface.fit_window();
                }
                if screen.input.on_window_event(&screen.surface.window, &event).repaint {
                    screen.surface.window.request_redraw();
                }
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, when: Instant) {
        self.next_frame = Some(self.next_frame.map_or(when, |planned| planned.min(when)));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(screen) = &mut self.screen else { return };
        // One slice for each turn of the loop, so that input is heard between two.
        if screen.next_slice().is_some_and(|when| when <= Instant::now()) {
            if let (Err(error), Content::Open(app)) = (screen.renderer.refine(), &mut self.content) {
                app.notices.error(error);
            } else if !screen.renderer.shows_draft() {
                screen.surface.window.request_redraw();
            }
        }
        if self.next_frame.take_if(|when| *when <= Instant::now()).is_some() {
            screen.surface.window.request_redraw();
        }
        let wakes = self.next_frame.into_iter().chain(screen.next_slice()).min();
        event_loop.set_control_flow(wakes.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The context must go while the display connection is still there.
        self.screen = None;
    }
}
