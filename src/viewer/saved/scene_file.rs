//! [`Settings`] as versioned TOML, with paths relative to the file and a hash of each mesh.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use toml::{Table, Value};

use super::{folder_of, png};
use crate::arrays::Mapped;
use crate::text;
use crate::viewer::demo;
use crate::viewer::settings::Settings;

pub(super) const VERSION: i64 = 2;
const FIRST_LINE: &str = "# A colliscope scene. Open it with `colliscope FILE`; flags override it.";
/// The size of the largest scene text that is read.
pub const LARGEST: u64 = 64 << 20;

/// A hash of each mesh's contents.
pub type Hashes = BTreeMap<PathBuf, String>;

/// What the file arguments ask for.
#[derive(Clone, Default)]
pub struct Opening {
    pub settings: Settings,
    /// What the meshes were when the scene was saved.
    pub hashes: Hashes,
    /// The scene file or picture that the settings came from.
    pub saved_as: Option<PathBuf>,
    pub warnings: Vec<String>,
}

impl Opening {
    /// Meshes, or one saved scene and then meshes that stand in for its own. Nothing at all is the demo.
    pub fn of(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let (scenes, meshes): (Vec<PathBuf>, Vec<PathBuf>) =
            paths.iter().cloned().partition(|path| is_saved_scene(path));
        match scenes.as_slice() {
            [] if meshes.is_empty() => Ok(demo::first_view().into()),
            [] => Ok(Settings::for_files(meshes).into()),
            [scene] => Self::read(scene, meshes).with_context(|| scene.display().to_string()),
            [first, second, ..] => {
                bail!("{} and {} are both saved scenes; open one at a time", first.display(), second.display())
            }
        }
    }

    fn read(path: &Path, stand_ins: Vec<PathBuf>) -> anyhow::Result<Self> {
        let mut table: Table = scene_text(path)?.parse().map_err(|error: toml::de::Error| {
            anyhow!(
                "it is not valid TOML. {}",
                error.to_string().lines().map(text::printable).collect::<Vec<_>>().join("\n")
            )
        })?;
        match table.remove("version") {
            Some(Value::Integer(VERSION)) => {}
            Some(Value::Integer(1)) => migrate_from_1(&mut table),
            Some(Value::Integer(newer @ VERSION..)) => {
                bail!("it has scene format {newer}, and this colliscope reads up to {VERSION}; update colliscope")
            }
            _ => bail!("it is no colliscope scene, which starts with the line `version = {VERSION}`"),
        }
        let stored: Hashes =
            table.remove("hashes").map_or(Ok(Hashes::new()), Value::try_into).context("in `hashes`")?;
        let mut settings = Settings::from_table(table)?;
        settings.validate()?;

        let hashes: Vec<Option<String>> = settings.paths().map(|path| stored.get(path).cloned()).collect();
        for stored in settings.paths_mut().filter(|stored| !demo::is_built_in(stored)) {
            *stored = path.parent().unwrap_or(Path::new("")).join(&*stored);
        }
        let added = replace_files(&mut settings, stand_ins);
        let hashes = settings.paths().zip(hashes).filter_map(|(path, hash)| Some((path.clone(), hash?))).collect();
        settings.files.extend(added);

        // Without it more findings are listed, so nothing passes that should not.
        let lost_baseline = settings.check.baseline.take_if(|baseline| is_missing(baseline)).map(|baseline| {
            let baseline = text::printable(&baseline.to_string_lossy());
            format!("the scene's baseline {baseline} is not there, so the findings that it accepts are listed too")
        });
        ensure!(!settings.files.is_empty(), "it names no mesh; add one to `files`, or give it as a second argument");
        if let Some(missing) = settings.paths().find(|path| is_missing(path)) {
            let [missing, name] = [missing.as_os_str(), missing.file_name().unwrap_or_default()]
                .mapped(|it| text::printable(&it.to_string_lossy()));
            bail!(
                "it needs {missing}, which is not there. Give it as a second argument: colliscope {} path/to/{name}",
                path.display()
            );
        }
        Ok(Self { settings, hashes, saved_as: Some(path.to_owned()), warnings: Vec::from_iter(lost_baseline) })
    }
}

impl From<Settings> for Opening {
    fn from(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }
}

/// Format 2 has other defaults, so those of format 1 are spelt out.
fn migrate_from_1(scene: &mut Table) {
    for (table, key, value) in
        [("character", "fit", "clips"), ("view", "look", "classic"), ("view", "color-by", "plain")]
    {
        if let Some(table) = scene.entry(table).or_insert_with(|| Table::new().into()).as_table_mut() {
            table.entry(key).or_insert_with(|| value.into());
        }
    }
}

/// The settings that a picture was drawn with, if it carries a scene of format 1.
pub fn of_version_1_picture(bytes: &[u8]) -> Option<Settings> {
    let mut table: Table = png::scene_text(bytes).ok()?.parse().ok()?;
    table.remove("version").filter(|version| version.as_integer() == Some(1))?;
    table.remove("hashes");
    migrate_from_1(&mut table);
    Settings::from_table(table).ok().filter(|settings| settings.validate().is_ok())
}

fn is_missing(path: &Path) -> bool {
    !demo::is_built_in(path) && !path.exists()
}

/// Each stand-in replaces the file of its name, or else one of its kind that is missing.
/// Returns those that replace none.
fn replace_files(settings: &mut Settings, mut stand_ins: Vec<PathBuf>) -> Vec<PathBuf> {
    for stored in settings.paths_mut() {
        if let Some(namesake) = stand_ins.iter().position(|path| path.file_name() == stored.file_name()) {
            *stored = stand_ins.remove(namesake);
        }
    }
    let is_json = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    for missing in settings.paths_mut().filter(|stored| is_missing(stored)) {
        if let Some(alike) = stand_ins.iter().position(|path| is_json(path) == is_json(missing)) {
            *missing = stand_ins.remove(alike);
        }
    }
    stand_ins
}

fn is_saved_scene(path: &Path) -> bool {
    let mut start = [0; 8];
    let is_png = path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == png::SIGNATURE;
    is_png || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn scene_text(path: &Path) -> anyhow::Result<String> {
    let found = path.metadata()?;
    ensure!(found.is_file(), "it is not a file");
    ensure!(found.len() <= 4 * LARGEST, "it is too large to be a saved scene");
    let bytes = std::fs::read(path)?;
    if bytes.starts_with(png::SIGNATURE) {
        return png::scene_text(&bytes);
    }
    // Windows tools save with a byte order mark, some as UTF-16.
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "it is not UTF-8 text; save it again in that encoding");
    Ok(text.into_owned())
}

/// The text of a scene that will be saved as, or inside, the file `saved_as`.
pub fn to_text(settings: &Settings, hashes: &Hashes, saved_as: &Path) -> anyhow::Result<String> {
    let home = std::env::home_dir().map(|home| resolved(&home));
    let folder = resolved(folder_of(saved_as));
    let mut settings = settings.clone();
    let mut stored_hashes = Table::new();
    for path in settings.paths_mut().filter(|path| !demo::is_built_in(path)) {
        let file = in_resolved_folder(path);
        let stored = stored_path(&file, &folder, home.as_deref());
        stored_hashes.extend(hashes.get(path).map(|hash| (stored.clone(), hash.as_str().into())));
        *path = stored.into();
    }
    let mut table = Table::from_iter([("version".to_owned(), VERSION.into())]);
    table.extend(settings.to_table()?);
    table.insert("hashes".to_owned(), stored_hashes.into());
    table.retain(|_, value| value.as_table().is_none_or(|table| !table.is_empty()));
    Ok(format!("{FIRST_LINE}\n{table}"))
}

/// The format of a scene's text, or `None` for other text. Other programs' TOML may have a `version` too.
pub(super) fn version_of(text: &str) -> Option<i64> {
    // The parser would find a mesh's every line faulty before it gave up.
    let mut table: Table = text.contains("version").then(|| text.parse().ok())??;
    let version = table.remove("version")?.as_integer()?;
    table.remove("hashes");
    let is_newer = version > VERSION && table.contains_key("files");
    (is_newer || text.starts_with(FIRST_LINE) || !table.is_empty() && Settings::from_table(table).is_ok())
        .then_some(version)
}

/// The whole path of a file that need not exist, and may be a link.
pub(super) fn in_resolved_folder(file: &Path) -> PathBuf {
    resolved(folder_of(file)).join(file.file_name().unwrap_or_default())
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// The way from `folder` to `file`, with forward slashes; or the name alone, where the way would give away a user's.
fn stored_path(file: &Path, folder: &Path, home: Option<&Path>) -> String {
    let enters_home = home.is_some_and(|home| file.starts_with(home) && !folder.starts_with(home));
    let on_one_drive = file.components().next() == folder.components().next();
    match pathdiff::diff_paths(file, folder).filter(|_| on_one_drive && !enters_home) {
        Some(way) => {
            way.components().map(Component::as_os_str).map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")
        }
        None => file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_path_never_names_the_home_folder() {
        let stored =
            |file: &str, folder: &str| stored_path(file.as_ref(), folder.as_ref(), Some("/home/user".as_ref()));
        assert_eq!(stored("/home/user/game/level.obj", "/home/user/shots"), "../game/level.obj");
        assert_eq!(stored("/home/user/game/level.obj", "/tmp"), "level.obj");
        assert_eq!(stored("/home/user/game/level.obj", "/home"), "level.obj");
        assert_eq!(stored("/srv/level.obj", "/home/user"), "../../srv/level.obj");
    }
}
