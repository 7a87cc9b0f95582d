//! One random mesh, written as OBJ in many spellings, reads back the same.

use colliscope::NormalSource;
use colliscope::geometry::Triangle;
use colliscope::glam::DVec3;
use fastrand::Rng;

use crate::{read, support, triangles};

struct Writer {
    rng: Rng,
    text: String,
    lines: u32,
    ending: &'static str,
    /// One in this many choices is an odd one.
    plainness: u8,
}

impl Writer {
    /// Mostly the first.
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        let is_odd = self.rng.u8(..self.plainness) == 0;
        options[if is_odd { self.rng.usize(..options.len()) } else { 0 }].clone()
    }

    /// Returns the number of the statement's first line.
    fn statement(&mut self, keyword: &str, words: &[String]) -> u32 {
        let noise = ["", "\n", "# v 1 2 3 \\\n", "s 1\n", "vt 0.5 -1.#IND\n", "l 1 \\\n1\n", " \t\n", "usemtl a b\n"];
        let noise = self.pick(&noise);
        self.write(noise);
        let line = self.lines + 1;
        let indent = self.pick(&["", "  ", "\t"]);
        self.write(&format!("{indent}{keyword}"));
        for word in words {
            let gap = self.pick(&[" ", "   ", "\t", " \\\n", " \\ \n  ", "\u{a0}"]);
            self.write(&format!("{gap}{word}"));
        }
        let end = self.pick(&["\n", " \n", " # été\n", "#\n"]);
        self.write(end);
        line
    }

    fn write(&mut self, text: &str) {
        self.lines += text.matches('\n').count() as u32;
        self.text += &text.replace('\n', self.ending);
    }

    fn vector(&mut self, keyword: &str, vector: DVec3) {
        let extras: &[f64] = self.pick(&[&[][..], &[1.0], &[0.5, 0.25, f64::NAN]]);
        let (point, separator) = self.pick(&[(".", ""), (",", ""), (".", ",")]);
        let words: Vec<String> = (vector.to_array().iter().chain(extras))
            .map(|x| {
                let spellings =
                    [format!("{x:.6}"), format!("{x}"), format!("{x:+E}"), format!("{x:.17}"), format!("{x:12.6}")];
                self.pick(&spellings).replace('.', point) + separator
            })
            .collect();
        self.statement(keyword, &words);
    }

    /// `index` counts from 0 among `count`.
    fn index(&mut self, index: usize, count: usize) -> String {
        self.pick(&[format!("{}", index + 1), format!("-{}", count - index), format!("+0{}", index + 1)])
    }

    fn encode(mut self) -> Vec<u8> {
        let marked = format!("\u{feff}{}", self.text);
        match self.rng.u8(..7) {
            0 => marked.into_bytes(),
            1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            3 => self.text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            4 => self.text.chars().map(|character| character as u8).collect(),
            _ => self.text.into_bytes(),
        }
    }
}

fn check(seed: u64, faces: usize) {
    let mut rng = Rng::with_seed(seed);
    let (ending, plainness) = (rng.choice(["\n", "\r\n", "\r", "\r\r\n"]).unwrap(), rng.choice([1, 4, 60]).unwrap());
    let mut writer = Writer { rng: rng.fork(), text: String::new(), lines: 0, ending, plainness };
    let (mut positions, mut expected) = (Vec::new(), Vec::new());
    for face in 0..faces {
        // Sixty-fourths are exact in an `f32` and in six decimals.
        let position = (support::point(&mut rng, 900.0) * 64.0).round() / 64.0;
        let normal = rng.choice(DVec3::AXES).unwrap();
        writer.vector("v", position);
        writer.vector("vn", normal);
        positions.push(position);

        let corners = [(); 3].map(|()| rng.usize(..positions.len()));
        let slots = rng.choice(["", "/1", "//", "//N", "/1/N"]).unwrap();
        let words =
            corners.map(|corner| writer.index(corner, face + 1) + &slots.replace('N', &writer.index(face, face + 1)));
        let triangle = Triangle(corners.map(|corner| positions[corner]));
        expected.push((triangle, slots.contains('N').then_some(normal), writer.statement("f", &words)));
    }

    let mesh = read("a.obj", writer.encode()).mesh;
    assert_eq!(mesh.triangle_count(), faces, "seed {seed}");
    for ((index, found), (triangle, normal, line)) in (0..).zip(triangles(&mesh)).zip(expected) {
        let normal = normal.unwrap_or(mesh.normal(index, NormalSource::Winding));
        let found = (found, mesh.normal(index, NormalSource::File), mesh.source_line(index));
        assert_eq!(found, (triangle, normal, Some(line)), "seed {seed}");
    }
}

#[test]
fn small_files_read_back() {
    (0..300).for_each(|seed| check(seed, 25));
}

#[test]
fn files_of_several_chunks_read_back() {
    (300..308).for_each(|seed| check(seed, 8000));
}
