//! A [`Scene`]: files plus [`Settings`], and everything derived from the two.
//!
//! Nothing is built until it is asked for. In a window, what is not ready yet answers [`Unready::Pending`].

mod aim;
mod box_fit;
mod character;
mod chosen_finding;
mod clock;
mod collision;
mod derived;
mod files;
mod findings;
mod first_view;
mod framing;
pub mod godot;
mod nearby;
mod player;
mod playtest;
mod probe;
pub mod query_command;
mod reach;
mod recorded;
mod replay;
mod settle;
mod shooting;
mod steering;
pub mod tours;
mod verdict;
mod viewpoint;
pub mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;

use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::level::{Assumptions, Contents, Level};
use crate::query::Collider;
use crate::viewer::demo;
use crate::viewer::saved::scene_file::{self, Opening};
use crate::viewer::settings::{Layer, Settings};
use crate::{Mesh, NameFilter, Progress, Up, World};
pub use clock::{Clock, Event};
pub use derived::{Derived, Job, Memo, Outcome, Same, Status, Unready, Workshop};
pub use files::Files;
pub use findings::changes_in_findings;
pub use nearby::Nearby;
pub use playtest::Playtest;
pub use probe::{Probe, ProbeAnswer};
pub use recorded::godot_to_run;
pub use replay::Replay;

/// What a scene is opened for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Window,
    Picture,
    /// `steer`, where a character beside a level is the walker and no obstacle.
    Walk,
    /// The other commands, which see all the files as one mesh.
    Measure,
}

pub struct Scene {
    pub settings: Settings,
    /// The scene file or picture that it was opened from or last saved as.
    pub saved_as: Option<PathBuf>,
    pub workshop: Workshop,
    pub shooting: shooting::Shooting,
    /// What was taken from the level's own player, in words.
    pub adopted: Option<String>,
    /// With a recording.
    pub playhead: Option<replay::Playhead>,
    used_for: Use,
    files: Arc<Files>,
    with_character: Memo<Same<Mesh>, Contents>,
    name_warnings: Memo<[Vec<String>; 2], Vec<String>>,
    /// Set when the character was moved or scaled unasked.
    placing_warning: Option<String>,
    is_interior: Memo<(Same<Collider>, World), bool>,
    colliders_deep: Memo<(Same<Level>, Up, [Aabb; 2]), f64>,
    /// By the files, since the mesh of a playing recording is new at each tick.
    assumptions: Memo<(Same<Files>, World), Assumptions>,
    collision_caches: collision::Caches,
    probe_caches: probe::Caches,
    character_caches: character::Caches,
    steering_caches: steering::Caches,
    reach_caches: reach::Caches,
    finding_caches: findings::Caches,
    chosen_caches: chosen_finding::Caches,
}

impl Scene {
    /// Outside a window, all later work reports to `progress` too.
    pub fn open(opening: Opening, used_for: Use, progress: &Progress) -> anyhow::Result<Self> {
        let files = Arc::new(Files::read(&opening, used_for, progress)?);
        if let Some(clip) = &opening.settings.character.clip {
            let (_, character) = files.character.as_ref().ok_or(character::NO_CHARACTER)?;
            character.find_clip(clip)?;
        }
        let mut scene = Self {
            playhead: files.recorded.as_ref().map(|recorded| replay::Playhead::new(&recorded.recording)),
            settings: opening.settings,
            saved_as: opening.saved_as,
            workshop: Workshop::new((used_for != Use::Window).then(|| progress.clone())),
            shooting: Default::default(),
            adopted: None,
            used_for,
            files,
            with_character: Default::default(),
            name_warnings: Default::default(),
            placing_warning: None,
            is_interior: Default::default(),
            colliders_deep: Default::default(),
            assumptions: Default::default(),
            collision_caches: Default::default(),
            probe_caches: Default::default(),
            character_caches: Default::default(),
            steering_caches: Default::default(),
            reach_caches: Default::default(),
            chosen_caches: Default::default(),
            finding_caches: Default::default(),
        };
        scene.open_replay()?;
        Ok(scene)
    }

    pub fn files(&self) -> Arc<Files> {
        self.files.clone()
    }

    pub fn is_live(&self) -> bool {
        self.used_for == Use::Window
    }

    /// Whether there is anything besides a character.
    pub fn has_level(&self) -> bool {
        self.files.level.is_some()
    }

    /// The triangles as the files number them, with the character posed among them unless it stands apart. Those of
    /// the shapes that the files declare come last.
    pub fn mesh(&self) -> Arc<Mesh> {
        self.contents().mesh.clone()
    }

    pub fn contents(&self) -> Arc<Contents> {
        if let Some(replay) = self.replay() {
            return replay.contents();
        }
        let files = &self.files;
        let settings = &self.settings.character;
        let is_at_rest =
            settings.clip.is_none() && settings.position.is_none() && settings.scale.is_none() && settings.turn == 0.0;
        let is_left_out = if files.character_is_level { is_at_rest } else { self.character_stands_apart() };
        let (own, level) = match (&files.character, &files.level) {
            (Some(_), Some(level)) if is_left_out => return level.clone(),
            (None, level) => return level.clone().expect("a scene has a file"),
            (Some((own, _)), level) => (*own, level),
        };
        let posed = self.actor().mesh().unwrap_or_else(|_| files.meshes[own].clone());
        self.with_character.get(Same(posed.clone()), || {
            let meshes =
                files.meshes.iter().enumerate().map(|(file, mesh)| if file == own { &*posed } else { &**mesh });
            let merged = level
                .as_ref()
                .filter(|_| files.meshes.len() > 1)
                .map(|level| Mesh::merge_about(level.own.origin(), meshes));
            Contents::new(merged.and_then(Result::ok).map_or_else(|| posed.clone(), Arc::new), &files.descriptions)
        })
    }

    /// The files that [`Self::mesh`] is made of.
    pub fn level_files(&self) -> impl Iterator<Item = &PathBuf> {
        let apart = self.files.character.as_ref().map(|&(file, _)| file).filter(|_| self.character_stands_apart());
        let (paths, apart) =
            self.files.recorded.as_ref().map_or((&self.settings.files, apart), |it| (&it.level_paths, None));
        paths.iter().enumerate().filter(move |&(file, _)| Some(file) != apart).map(|(_, path)| path)
    }

    /// Whether a layer is on. One that was never chosen is on when the other settings call for it.
    pub fn shows(&self, layer: Layer) -> bool {
        let Settings { layers, probe, throw, steering, check, boxes, .. } = &self.settings;
        let walks = steering.from.is_some() || steering.to.is_some();
        let will_walk = layers.get(&Layer::Path) == Some(&true);
        let is_recording = self.playhead.is_some();
        let has_other_subject = !self.has_level() || is_recording || walks || will_walk || check.spawn.is_some();
        layers.get(&layer).copied().unwrap_or_else(|| match layer {
            Layer::Mesh | Layer::BackFaces | Layer::Mismatched | Layer::Bullets | Layer::Player => true,
            Layer::Hitboxes => !self.files.character_is_level,
            Layer::Bare => self.shows(Layer::Hitboxes) && !self.settings.is_classic(),
            Layer::Ground | Layer::Axes | Layer::Legend => true,
            Layer::Probe | Layer::Contacts => {
                !has_other_subject || probe.position.is_some() || probe.to.is_some() || throw.velocity.is_some()
            }
            Layer::Cell | Layer::Centroids | Layer::Normals | Layer::Facing => {
                !has_other_subject && check.finding.is_none() && throw.velocity.is_none()
            }
            Layer::Boxes => !boxes.parts.is_empty() || !boxes.part_fits.is_empty(),
            Layer::Influence => walks || !steering.no_go.is_empty(),
            Layer::Path => walks,
            Layer::Replay | Layer::Trails | Layer::RecordedContacts | Layer::RecordedQueries => is_recording,
            Layer::Findings => check.finding.is_some(),
            Layer::Reach => check.spawn.is_some() && check.finding.is_none(),
            _ => false,
        })
    }

    pub fn inspected_triangle(&self) -> Option<u32> {
        let contents = self.contents();
        let is_drawn_by_an_author = |&index: &u32| {
            (index as usize) < contents.mesh.triangle_count()
                && !contents.is_faceted_by_us(contents.mesh.part_of(index))
        };
        self.settings.view.triangle.filter(is_drawn_by_an_author)
    }

    /// Those of the files, of names that match nothing, and of whatever has been built so far.
    pub fn warnings(&self) -> Vec<String> {
        let Settings { boxes, steering, .. } = &self.settings;
        let patterns = [&boxes.parts, &steering.obstacles];
        let unmatched = self.name_warnings.get(patterns.mapped(Clone::clone), || {
            let options = ["--boxes", "--obstacles"].into_iter().zip(patterns);
            options
                .flat_map(|(option, patterns)| NameFilter::new(patterns).unmatched_warnings(option, &self.mesh()))
                .chain((self.settings.files.len() > 1).then(|| self.mesh().rounding_warning()).flatten())
                .collect()
        });
        let of_features = [self.collision().warnings(), self.actor().warnings(), self.box_fit_warnings()].concat();
        let mut warnings =
            [&self.files.warnings[..], &unmatched, &of_features, self.placing_warning.as_slice()].concat();
        warnings.extend(self.replay().iter().flat_map(|replay| replay.recording().warnings()).cloned());
        for warning in self.checks().last_findings().iter().flat_map(|findings| findings.warnings()) {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
        warnings
    }

    pub fn assumptions(&self) -> Assumptions {
        let world = self.settings.world();
        Assumptions::clone(
            &self.assumptions.get((Same(self.files()), world), || Assumptions::new(&self.mesh(), &world)),
        )
    }

    /// The scene as it is saved in, or inside, a file. Every layer is spelt out, so that new defaults cannot change it.
    pub fn to_text(&self, saved_as: &Path) -> anyhow::Result<String> {
        let mut settings = self.settings.clone();
        settings.layers =
            <Layer as clap::ValueEnum>::value_variants().iter().map(|&layer| (layer, self.shows(layer))).collect();
        let mut hashes = self.files.hashes.clone();
        if let Some(replay) = self.replay() {
            hashes.retain(|path, _| path != replay.path() || !replay.playhead.has_grown);
            for path in settings.files.iter_mut().filter(|path| *path == replay.path()) {
                *path = replay.playhead.kept_as.as_ref().unwrap_or(path).clone();
            }
        }
        scene_file::to_text(&settings, &hashes, saved_as)
    }

    /// A name for the files that are saved from this scene.
    pub fn stem(&self) -> String {
        let first = self.settings.files.first().filter(|path| !demo::is_built_in(path));
        let first = first.map(|path| if crate::recording::is_pipe(path) { Path::new("piped") } else { path });
        first.and_then(|path| path.file_stem()).map_or("demo".into(), |stem| stem.to_string_lossy().into_owned())
    }

    /// How far one point of dragging moves a typed coordinate.
    pub fn drag_step(&self) -> f64 {
        round_number(self.extent().diagonal() * 5e-4)
    }

    /// A point from the mouse, without the digits that are finer than any view of this scene.
    pub fn tidy(&self, point: DVec3) -> DVec3 {
        let scale = 10_f64.powf(6.0 - self.extent().diagonal().log10().floor()).max(1.0);
        (point * scale).round() / scale + 0.0
    }
}

/// The largest of 1, 2 and 5 times a power of ten that is no more than `value`.
pub fn round_number(value: f64) -> f64 {
    let exponent = value.log10().floor() as i32;
    // Dividing by a power of ten gives 0.2 where multiplying by 0.1 would give 0.20000000000000004.
    let scaled = |digit: f64| {
        if exponent < 0 { digit / 10_f64.powi(-exponent.max(-300)) } else { digit * 10_f64.powi(exponent) }
    };
    [5.0, 2.0].mapped(scaled).into_iter().find(|&round| round <= value).unwrap_or(scaled(1.0))
}
