//! Material colours from MTL files, through tobj. Nothing that goes wrong here is more than a warning.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::statement::{before_comment, name, split_keyword, words};
use crate::Progress;
use crate::arrays::Mapped;
use crate::import::error::Cause;
use crate::import::source::{OpenFile, Source};
use crate::import::{encoding, limits, numbers};
use crate::mesh::Material;
use crate::text::{count, some_of};

/// Colours `materials` from the files that the `mtllib` lines name. The first definition counts.
pub(super) fn colour(materials: &mut [Material], libraries: &[String], folder: &Path, warnings: &mut Vec<String>) {
    if materials.is_empty() {
        return;
    }
    let mut colours = FxHashMap::default();
    let mut tried = FxHashSet::default();
    let mut unreadable = Vec::new();
    for file in libraries.iter().flat_map(|names| file_names(names, folder)) {
        let path = locate(file, folder);
        if !tried.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            continue;
        }
        let Some(defined) = read(&path) else {
            unreadable.push(file);
            continue;
        };
        for material in defined {
            colours.entry(material.name).or_insert(material.diffuse);
        }
    }
    for material in materials {
        material.color = colours.get(&material.name).copied().flatten();
    }
    if !unreadable.is_empty() {
        let (files, names) = (count(unreadable.len(), "material file"), some_of(unreadable, 3));
        warnings.push(format!("could not read {files} ({names}), which costs only colours"));
    }
}

/// One `mtllib` may name several files, or one with spaces in its name.
fn file_names<'a>(names: &'a str, folder: &Path) -> Vec<&'a str> {
    let whole = names.trim_matches('"');
    let each: Vec<&str> = names.split_whitespace().collect();
    let is_list = each.iter().all(|name| name.to_ascii_lowercase().ends_with(".mtl"));
    if is_list && !locate(whole, folder).is_file() { each } else { vec![whole] }
}

/// A path from the artist's own machine leads nowhere here, but the file is often beside the OBJ.
fn locate(file: &str, folder: &Path) -> PathBuf {
    let file = PathBuf::from(file.replace('\\', "/"));
    let as_given = folder.join(&file);
    if file.is_relative() && as_given.is_file() { as_given } else { folder.join(file.file_name().unwrap_or_default()) }
}

fn read(path: &Path) -> Option<Vec<tobj::Material>> {
    let text = read_text(path).ok()?;
    let (materials, _) = tobj::load_mtl_buf(&mut names_and_colours(&text).as_bytes()).ok()?;
    Some(materials)
}

fn read_text(path: &Path) -> Result<Vec<u8>, Cause> {
    let file = OpenFile::new(path)?;
    Source::new(file.reader(), file.len(), &Progress::default())?.into_whole(limits::MTL_BYTES)
}

/// The `newmtl` and `Kd` lines alone, spelt plainly. tobj gives up on a whole file for one odd line
/// of any kind, and panics on a colour with fewer than three numbers.
fn names_and_colours(text: &[u8]) -> String {
    let mut plain = String::new();
    for (keyword, arguments) in text.split(|byte| matches!(byte, b'\n' | b'\r')).map(split_keyword) {
        if keyword.eq_ignore_ascii_case(b"newmtl") {
            let name = name(&encoding::without_typography(arguments));
            // A nameless material must still end the one before it. No `usemtl` can name this one.
            _ = writeln!(plain, "newmtl {}", if name.is_empty() { "#" } else { &name });
        } else if keyword.eq_ignore_ascii_case(b"Kd")
            && let Some([red, green, blue]) = diffuse(arguments)
        {
            _ = writeln!(plain, "Kd {red} {green} {blue}");
        }
    }
    plain
}

/// One number stands for a grey.
fn diffuse(arguments: &[u8]) -> Option<[f64; 3]> {
    let channel = |word| Some(numbers::number(word)?.value).filter(|value| value.is_finite());
    let channels: Vec<f64> = words(before_comment(arguments)).map(channel).collect::<Option<_>>()?;
    let colour = match channels[..] {
        [grey] => [grey; 3],
        [red, green, blue, ..] => [red, green, blue],
        _ => return None,
    };
    Some(colour.mapped(|channel| channel.clamp(0.0, 1.0)))
}

#[cfg(test)]
mod tests {
    use crate::import::load;

    /// The colours of the materials `a` and `b c`, and the warnings.
    fn open(mtllib: &str, files: &[(&str, &[u8])]) -> ([Option<[f32; 3]>; 2], Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let obj = format!("mtllib {mtllib}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b c\nf 1 2 3\n");
        for (name, bytes) in files.iter().chain([&("a.obj", obj.as_bytes())]) {
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        let model = load(folder.path().join("a.obj")).unwrap();
        ([0, 1].map(|triangle| model.mesh.material_of(triangle).unwrap().color), model.warnings)
    }

    #[test]
    fn odd_lines_cost_no_other_colour() {
        let mtl = b"\xef\xbb\xbfnewmtl a\rKa 1\rmap_Kd\rKd 0,5\r# \xe9\rnewmtl\rKd 1 1\rKd 1 1 1\r newmtl b c\rKd 2 0 .25 # x";
        assert_eq!(open("m.mtl", &[("m.mtl", mtl)]), ([Some([0.5; 3]), Some([1.0, 0.0, 0.25])], vec![]));
    }

    #[test]
    fn files_are_found_by_any_usual_spelling() {
        let files: [(&str, &[u8]); 3] =
            [("x.mtl", b"newmtl a\nKd 1 1 1"), ("y.mtl", b"newmtl b c\nKd 0 0 0"), ("x y.mtl", b"newmtl a\nKd 1 1 1")];
        let (white, black) = (Some([1.0; 3]), Some([0.0; 3]));
        assert_eq!(open("x.mtl y.mtl", &files).0, [white, black]);
        for name in ["x y.mtl", "\"x y.mtl\"", ".\\x.mtl", "C:\\My art\\x.mtl", "/home/artist/x.mtl"] {
            assert_eq!(open(name, &files), ([white, None], vec![]), "{name}");
        }
    }

    #[test]
    fn a_missing_file_is_one_warning() {
        let expected = "a.obj: could not read 1 material file (gone.mtl), which costs only colours";
        assert_eq!(open("gone.mtl\nmtllib gone.mtl", &[]), ([None; 2], vec![expected.to_owned()]));
    }
}
