//! A PNG that the program wrote, judged by what it contains.

use std::io::BufReader;
use std::path::Path;

/// A kind of colour, told by its channels and not by the palette's numbers.
pub type Hue = fn([i32; 3]) -> bool;

pub const WHITE: Hue = |[r, g, b]| r.min(g).min(b) > 205;
pub const GREY: Hue = |[r, g, b]| r > 60 && r < 190 && (r - g).abs() < 8 && (r - b).abs() < 12;
pub const RED: Hue = |[r, g, b]| r > 150 && r > g + 70 && (g - b).abs() < 20;
pub const GREEN: Hue = |[r, g, b]| g > r + 30 && g > b + 25;
pub const BLUE: Hue = |[r, g, b]| b > 180 && b > g + 70 && g > r + 30;
pub const YELLOW: Hue = |[r, g, b]| r > 200 && g > 175 && b < 100;
pub const ORANGE: Hue = |[r, g, b]| r > g + 25 && g > b + 25;
pub const TEAL: Hue = |[r, g, b]| g > r + 30 && (g - b).abs() < 10;
pub const CYAN: Hue = |[r, g, b]| g > r + 50 && b > g + 5 && b < g + 65;
pub const PURPLE: Hue = |[r, g, b]| r > g + 10 && b > r + 10;
pub const PALE: Hue = |[r, g, b]| r > 80 && r > g && b > r + 4 && b < r + 25;
pub const MAGENTA: Hue = |[r, g, b]| r > g + 40 && b > g + 30 && r >= b;

#[derive(PartialEq)]
pub struct Picture {
    pub size: [usize; 2],
    pub pixels: Vec<[i32; 3]>,
    pub scene: String,
}

impl Picture {
    pub fn read(path: &Path) -> Self {
        let mut reader = png::Decoder::new(BufReader::new(std::fs::File::open(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        Self {
            size: [frame.width as usize, frame.height as usize],
            pixels: bytes.as_chunks::<3>().0.iter().map(|pixel| pixel.map(i32::from)).collect(),
            scene: reader.info().utf8_text[0].get_text().unwrap(),
        }
    }

    pub fn count(&self, hue: Hue) -> usize {
        self.pixels.iter().filter(|&&pixel| hue(pixel)).count()
    }

    /// The left, top, right and bottom of the pixels of one hue.
    pub fn extent(&self, hue: Hue) -> [usize; 4] {
        let places = || (0..self.pixels.len()).filter(|&index| hue(self.pixels[index]));
        let (xs, ys) = (|| places().map(|index| index % self.size[0]), || places().map(|index| index / self.size[0]));
        [xs().min(), ys().min(), xs().max(), ys().max()].map(|side| side.expect("no pixel has that hue"))
    }

    pub fn differences(&self, other: &Self) -> usize {
        assert_eq!(self.size, other.size);
        self.pixels.iter().zip(&other.pixels).filter(|(ours, theirs)| ours != theirs).count()
    }

    /// A vector from the scene that it carries.
    pub fn setting(&self, table: &str, key: &str) -> [f64; 3] {
        let scene: toml::Table = self.scene.parse().unwrap();
        scene[table][key].clone().try_into().unwrap()
    }
}
