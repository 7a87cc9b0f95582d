//! What the user says about a level, where its files do not.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Mesh, NameFilter, Units, Up};

/// Whose naming rules say what collides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// The colliders that a file declares, or else the rules that its names point to
    #[default]
    Auto,
    /// Every triangle collides, whatever its name
    None,
    /// Godot's import hints, such as -col and -convcolonly; nothing else collides
    Godot,
    /// Unreal's marks, such as UCX_; parts with no collider collide as they are
    Unreal,
}

/// How the parts and bodies of files become a [`Level`](super::Level).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelOptions {
    /// Whose naming rules apply.
    pub engine: Engine,
    /// If any are named, only these collide. They are still seen.
    pub solid: NameFilter,
    /// These neither collide nor count as seen.
    pub ignore: NameFilter,
    /// These are seen, and each collides as its convex hull.
    pub hull: NameFilter,
    /// These collide and are not seen, besides those that are named in an engine's way.
    pub collision: NameFilter,
    /// These are triggers that kill the player, whatever the file says.
    pub kill: NameFilter,
    /// Only bodies that share a layer with this collide.
    pub mask: u32,
    /// The height of an endless floor.
    pub ground: Option<f64>,
    /// The axis across which that floor lies.
    pub up: Up,
    /// The length of a unit.
    pub units: Units,
    /// What is seen, when the level's own files are only its collision.
    pub visual: Option<Arc<Mesh>>,
}

/// The second file counts as the same only if it is the very same mesh.
impl PartialEq for LevelOptions {
    fn eq(&self, other: &Self) -> bool {
        fn plain(it: &LevelOptions) -> impl PartialEq {
            let names = [&it.solid, &it.ignore, &it.hull, &it.collision, &it.kill];
            (it.engine, names, it.mask, it.ground, it.up, it.units, it.visual.as_ref().map(Arc::as_ptr))
        }
        plain(self) == plain(other)
    }
}

impl Default for LevelOptions {
    fn default() -> Self {
        Self {
            engine: Engine::default(),
            solid: NameFilter::default(),
            ignore: NameFilter::default(),
            hull: NameFilter::default(),
            collision: NameFilter::default(),
            kill: NameFilter::default(),
            mask: u32::MAX,
            ground: None,
            up: Up::default(),
            units: Units::default(),
            visual: None,
        }
    }
}
