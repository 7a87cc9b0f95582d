//! The two meshes that every benchmark runs on, generated from a fixed seed at any size.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use colliscope::Mesh;
use colliscope::glam::{DQuat, DVec3, dvec3};
use colliscope::import::{self, ImportError};
use fastrand::Rng;

/// The size of the standard terrain.
pub const TERRAIN_TRIANGLES: usize = 2_000_000;
/// The size of the standard level.
pub const LEVEL_TRIANGLES: usize = 1_000_000;

/// The name of the one object of a workload that was read.
const FROM_FILE: &str = "File";

/// A mesh, as plain arrays. Y is up and the unit is a metre.
pub struct Workload {
    pub name: String,
    /// Rounded to the six decimals that the OBJ file has.
    pub positions: Vec<DVec3>,
    /// One for each position, or none at all.
    pub normals: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    objects: Vec<Object>,
}

/// Where an object starts in the arrays.
struct Object {
    name: String,
    first_position: usize,
    first_triangle: usize,
}

/// The terrain and the level at `scale` times their standard sizes, each made when it is asked for.
pub fn both(scale: f64) -> impl Iterator<Item = Workload> {
    let makers = [terrain, level].into_iter().zip([TERRAIN_TRIANGLES, LEVEL_TRIANGLES]);
    makers.map(move |(make, triangles)| make((triangles as f64 * scale) as usize))
}

/// Rolling hills on a square grid of one metre, with normals and about this many triangles.
pub fn terrain(triangles: usize) -> Workload {
    let mut rng = Rng::with_seed(1);
    let waves: Vec<Wave> = [310.0, 170.0, 83.0, 37.0, 13.0, 5.0].map(|length| Wave::new(&mut rng, length)).into();
    let cells = ((triangles as f64 / 2.0).sqrt().round() as u32).max(1);
    let mut terrain = Workload::new("terrain");
    terrain.start_object("Terrain".to_owned());
    terrain.push_grid(cells, cells, |row, column| {
        let ground = dvec3(row.into(), 0.0, column.into()) - dvec3(0.5, 0.0, 0.5) * f64::from(cells);
        ground.with_y(waves.iter().map(|wave| wave.height(ground)).sum())
    });
    let normal = |&at: &DVec3| (DVec3::Y - waves.iter().map(|wave| wave.slope(at)).sum::<DVec3>()).normalize();
    terrain.normals = terrain.positions.iter().map(normal).collect();
    terrain
}

/// Forty huge triangles of floor and wall, among dense props of 1,000 triangles that make up the rest.
pub fn level(triangles: usize) -> Workload {
    const HALF_WIDTH: f64 = 100.0;
    let mut rng = Rng::with_seed(2);
    let mut level = Workload::new("level");
    let spot = |rng: &mut Rng| dvec3(2.0 * rng.f64() - 1.0, 0.0, 2.0 * rng.f64() - 1.0) * HALF_WIDTH;

    level.start_object("Floor".to_owned());
    level.push_grid(1, 1, |x, z| (dvec3(x.into(), 0.0, z.into()) - dvec3(0.5, 0.0, 0.5)) * 2.0 * HALF_WIDTH);
    for wall in 1..20 {
        let (from, to, height) = (spot(&mut rng), spot(&mut rng), 10.0 + 20.0 * rng.f64());
        level.start_object(format!("Wall{wall}"));
        level.push_grid(1, 1, |along, up| from.lerp(to, along.into()).with_y(height * f64::from(up)));
    }
    for prop in 1..=(triangles / 1000).max(1) {
        let radius = 0.3 + 0.7 * rng.f64();
        let centre = spot(&mut rng).with_y(1.4 * radius + 10.0 * rng.f64().powi(3));
        let turn = DQuat::from_rotation_y(TAU * rng.f64()) * DQuat::from_rotation_x(PI * rng.f64());
        level.start_object(format!("Prop{prop}"));
        level.push_ring(|point| centre + turn * point * radius);
    }
    level
}

impl Workload {
    /// The triangles of a file, as one object that shares equal corners. It is named after the file.
    pub fn read(path: &Path) -> Result<Self, ImportError> {
        let mesh = import::load(path)?.mesh;
        let mut level = Self::new(&path.file_stem().unwrap_or_default().to_string_lossy());
        level.start_object(FROM_FILE.to_owned());
        let mut numbers = HashMap::new();
        for index in 0..mesh.triangle_count() as u32 {
            let corners = mesh.triangle(index).0.map(|corner| {
                *numbers.entry(corner.to_array().map(f64::to_bits)).or_insert_with(|| {
                    level.positions.push((corner * 1e6).round() / 1e6);
                    level.positions.len() as u32 - 1
                })
            });
            level.triangles.push(corners);
        }
        Ok(level)
    }

    /// Whether it can be [`Self::resized`].
    pub fn is_generated(&self) -> bool {
        self.objects[0].name != FROM_FILE
    }

    /// The same kind of mesh, with about this many triangles.
    pub fn resized(&self, triangles: usize) -> Self {
        if self.name == "terrain" { terrain(triangles) } else { level(triangles) }
    }

    /// The same triangles as a mesh of one part.
    pub fn mesh(&self) -> Mesh {
        Mesh::from_indexed(&self.positions, &self.triangles).expect("a workload has triangles")
    }

    /// The median length of an edge, by which queries are sized.
    pub fn median_edge(&self) -> f64 {
        let edges = self.triangles.iter().step_by(7).flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let mut lengths: Vec<f64> =
            edges.map(|(a, b)| self.positions[a as usize].distance(self.positions[b as usize])).collect();
        let middle = lengths.len() / 2;
        *lengths.select_nth_unstable_by(middle, f64::total_cmp).1
    }

    /// Writes `NAME.obj` into a folder, and returns its path.
    pub fn write_obj(&self, folder: &Path) -> io::Result<PathBuf> {
        let path = folder.join(&self.name).with_extension("obj");
        let mut file = BufWriter::new(File::create(&path)?);
        for (index, object) in self.objects.iter().enumerate() {
            let next = self.objects.get(index + 1);
            let positions = object.first_position..next.map_or(self.positions.len(), |next| next.first_position);
            let triangles = object.first_triangle..next.map_or(self.triangles.len(), |next| next.first_triangle);
            writeln!(file, "o {}", object.name)?;
            for DVec3 { x, y, z } in &self.positions[positions.clone()] {
                writeln!(file, "v {x:.6} {y:.6} {z:.6}")?;
            }
            for DVec3 { x, y, z } in self.normals.get(positions).unwrap_or_default() {
                writeln!(file, "vn {x:.4} {y:.4} {z:.4}")?;
            }
            for [a, b, c] in self.triangles[triangles].iter().map(|corners| corners.map(|index| index + 1)) {
                if self.normals.is_empty() {
                    writeln!(file, "f {a} {b} {c}")?;
                } else {
                    writeln!(file, "f {a}//{a} {b}//{b} {c}//{c}")?;
                }
            }
        }
        file.flush()?;
        Ok(path)
    }

    fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            positions: Vec::new(),
            normals: Vec::new(),
            triangles: Vec::new(),
            objects: Vec::new(),
        }
    }

    fn start_object(&mut self, name: String) {
        self.objects.push(Object { name, first_position: self.positions.len(), first_triangle: self.triangles.len() });
    }

    /// An open sheet of `rows` by `columns` quads.
    fn push_grid(&mut self, rows: u32, columns: u32, position: impl Fn(u32, u32) -> DVec3) {
        self.push_quads([rows, columns], [rows + 1, columns + 1], position);
    }

    /// A closed torus of 1,000 triangles, about the Y axis and of radius 1 before it is placed.
    fn push_ring(&mut self, place: impl Fn(DVec3) -> DVec3) {
        const QUADS: [u32; 2] = [25, 20];
        self.push_quads(QUADS, QUADS, |round, across| {
            let [round, across] =
                [(round, QUADS[0]), (across, QUADS[1])].map(|(i, n)| TAU * f64::from(i) / f64::from(n));
            let radius = 1.0 + 0.4 * across.cos();
            place(dvec3(radius * round.cos(), 0.4 * across.sin(), radius * round.sin()))
        });
    }

    /// Quads over a lattice of points, wrapping round where there are no more points than quads.
    fn push_quads(&mut self, quads: [u32; 2], points: [u32; 2], position: impl Fn(u32, u32) -> DVec3) {
        let lattice = |[rows, columns]: [u32; 2]| (0..rows).flat_map(move |row| (0..columns).map(move |c| (row, c)));
        let first = self.positions.len() as u32;
        let index = |row: u32, column: u32| first + row % points[0] * points[1] + column % points[1];
        self.positions.extend(lattice(points).map(|(row, column)| (position(row, column) * 1e6).round() / 1e6));
        self.triangles.extend(lattice(quads).flat_map(|(row, column)| {
            let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(down, along)| index(row + down, column + along));
            [[a, b, c], [a, c, d]]
        }));
    }
}

/// One sine wave of the terrain's height.
struct Wave {
    /// Radians for each metre, along the ground.
    frequency: DVec3,
    phase: f64,
    amplitude: f64,
}

impl Wave {
    fn new(rng: &mut Rng, length: f64) -> Self {
        let frequency = DQuat::from_rotation_y(TAU * rng.f64()) * DVec3::X * TAU / length;
        Self { frequency, phase: TAU * rng.f64(), amplitude: length / 40.0 }
    }

    fn height(&self, at: DVec3) -> f64 {
        self.amplitude * (self.frequency.dot(at) + self.phase).sin()
    }

    fn slope(&self, at: DVec3) -> DVec3 {
        self.frequency * self.amplitude * (self.frequency.dot(at) + self.phase).cos()
    }
}
