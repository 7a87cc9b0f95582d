//! The built-in files. They are named `demo:…`, so that flags and scene files can refer to them.

use std::path::{Path, PathBuf};

use glam::dvec3;

use super::settings::Settings;
use crate::arrays::Mapped;
use crate::import::{self, Model};

const VILLAGE: &str = "demo:village.obj";
const CHARACTER: &str = "demo:character.glb";
pub const FAULTS: &str = "demo:faults.obj";
pub const RUN: &str = "demo:run.jsonl";

const FILES: [(&str, &[u8]); 4] = [
    (VILLAGE, include_bytes!("../../assets/village.obj")),
    (CHARACTER, include_bytes!("../../assets/character.glb")),
    (FAULTS, include_bytes!("../../assets/faults.obj")),
    (RUN, include_bytes!("../../assets/run.jsonl")),
];

/// `None` for a path that names no built-in file.
pub fn load(path: &Path) -> Option<anyhow::Result<Model>> {
    bytes(path).map(|bytes| {
        let mut model = import::load_bytes(&path.to_string_lossy(), bytes)?;
        if path.as_os_str() == VILLAGE {
            let (materials, by_name) = tobj::load_mtl_buf(&mut &include_bytes!("../../assets/village.mtl")[..])?;
            model.mesh.color_materials(|name| materials[*by_name.get(name)?].diffuse);
        }
        Ok(model)
    })
}

pub fn bytes(path: &Path) -> Option<&'static [u8]> {
    FILES.iter().find(|(name, _)| path.as_os_str() == *name).map(|&(_, bytes)| bytes)
}

pub fn is_built_in(path: &Path) -> bool {
    bytes(path).is_some()
}

pub fn first_view() -> Settings {
    let mut settings = Settings { files: [VILLAGE, CHARACTER].mapped(PathBuf::from).into(), ..Settings::default() };
    settings.boxes.parts = vec!["Wall".to_owned()];
    settings.character.position = Some(dvec3(3.5, 0.0, 0.5));
    settings.character.clip = Some("Idle".to_owned());
    settings
}
