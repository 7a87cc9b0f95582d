//! The files that were opened last, kept between runs.

use std::path::{Path, PathBuf};

const MOST: usize = 10;

#[derive(Default)]
pub struct Recent {
    pub paths: Vec<PathBuf>,
    stored_in: Option<PathBuf>,
}

impl Recent {
    pub fn of_this_user() -> Self {
        let stored_in = dirs::data_local_dir().map(|folder| folder.join("colliscope").join("recent.json"));
        let paths = stored_in.as_ref().and_then(|file| serde_json::from_slice(&std::fs::read(file).ok()?).ok());
        Self { paths: paths.unwrap_or_default(), stored_in }
    }

    pub fn add(&mut self, path: &Path) {
        let Ok(path) = path.canonicalize() else { return };
        self.paths.retain(|known| *known != path);
        self.paths.insert(0, path);
        self.paths.truncate(MOST);
        // The list is a convenience, and a read-only home is no reason to trouble the user.
        self.store();
    }

    fn store(&self) -> Option<()> {
        let file = self.stored_in.as_ref()?;
        std::fs::create_dir_all(file.parent()?).ok()?;
        crate::files::write_whole(file, &serde_json::to_vec_pretty(&self.paths).ok()?).ok()
    }
}
