//! Everything that draws: the settings, the scene derived from them, its overlays, the renderer and the window.

pub(crate) mod app;
pub(crate) mod camera;
pub(crate) mod demo;
pub(crate) mod draw;
pub(crate) mod overlay;
pub(crate) mod render;
pub(crate) mod saved;
pub(crate) mod scene;
pub(crate) mod settings;
pub(crate) mod terminal;
