//! How fast hitboxes are fitted, how tight they are, how much they cover, and how many volumes a test visits.
//!
//! With no arguments it measures the demo character and the corpus's characters.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;

use colliscope::character::{Character, FitOver, HitboxReport, Hitboxes};
use colliscope::geometry::Triangle;
use colliscope::glam::DVec3;
use colliscope::{Progress, import};
use fastrand::Rng;

const CORPUS: [&str; 8] = [
    "khronos/Fox.glb",
    "khronos/RiggedFigure.glb",
    "khronos/RiggedSimple.glb",
    "khronos/RecursiveSkeletons.glb",
    "khronos/BoxAnimated.glb",
    "kaykit/Knight.glb",
    "kenney/character.glb",
    "raylib/robot.glb",
];

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let shared = std::env::var_os("COLLISCOPE_SHARED").map_or_else(|| root.join("../shared"), PathBuf::from);
    let mut paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if paths.is_empty() {
        paths.push(root.join("assets/character.glb"));
        paths.extend(CORPUS.map(|name| shared.join("corpus/characters").join(name)));
    }
    println!(
        "| file | clips | boxes | fit ms | coverage ms | volume / joint-aligned | covered | covered, rest fit | surface held | surface held, faces fit | faces fit volume / default | tests a point | mesh ms |"
    );
    println!("|{}", " --- |".repeat(13));
    paths.iter().try_for_each(|path| measure(path))
}

fn measure(path: &Path) -> Result<(), Box<dyn Error>> {
    let character = import::load(path)?.character.ok_or("the file has no skin and no animation")?;
    let (progress, rest) = (Progress::default(), character.pose(None, 0.0));
    let (hitboxes, fit_ms) = timed(|| Hitboxes::fit(&character, FitOver::Clips, &progress));
    let hitboxes = hitboxes?;
    let (report, coverage_ms) = timed(|| hitboxes.report(&rest, &progress));
    let report = report?;
    let rest_report = Hitboxes::fit(&character, FitOver::Rest, &progress)?.report(&rest, &progress)?;
    let for_faces = Hitboxes::fit(&character, FitOver::Faces, &progress)?;
    let covered = |report: &HitboxReport| 100.0 * report.coverage.iter().map(|clip| clip.covered).fold(1.0, f64::min);
    let first_clip = (!character.clips().is_empty()).then_some(0);
    let (_, hundred_meshes_ms) =
        timed(|| (0..100).for_each(|_| drop(std::hint::black_box(character.mesh(&character.pose(first_clip, 0.1))))));
    println!(
        "| {} | {} | {} | {fit_ms:.0} | {coverage_ms:.0} | {:.3} | {:.2}% | {:.2}% | {:.1}% | {:.1}% | {:.2} | {:.1} | {:.2} |",
        path.iter().rev().take(2).collect::<Vec<_>>().iter().rev().collect::<PathBuf>().display(),
        character.clips().len(),
        report.boxes.len(),
        report.volume / report.joint_aligned_volume.unwrap_or(f64::NAN),
        covered(&report),
        covered(&rest_report),
        surface_held(&character, &hitboxes),
        surface_held(&character, &for_faces),
        for_faces.report(&rest, &progress)?.volume / report.volume,
        tests_near_surface(&character, &hitboxes),
        hundred_meshes_ms / 100.0,
    );
    Ok(())
}

/// The percentage of the area at rest that lies in some box.
fn surface_held(character: &Character, hitboxes: &Hitboxes) -> f64 {
    const POINTS: usize = 50;
    let (mut rng, rest) = (Rng::with_seed(1), character.pose(None, 0.0));
    let (mesh, posed) = (character.mesh(&rest), hitboxes.posed(&rest));
    let held = (0..mesh.triangle_count() as u32).map(|index| mesh.triangle(index)).map(|triangle| {
        let inside = (0..POINTS).filter(|_| !posed.test_point(point_on(&mut rng, triangle)).joints.is_empty());
        triangle.area() * inside.count() as f64 / POINTS as f64
    });
    100.0 * held.sum::<f64>() / mesh.area()
}

fn point_on(rng: &mut Rng, Triangle([a, b, c]): Triangle) -> DVec3 {
    a.lerp(b.lerp(c, rng.f64()), rng.f64().sqrt())
}

/// The mean count of volumes tested for points within a hundredth of the character's size of its triangles.
fn tests_near_surface(character: &Character, hitboxes: &Hitboxes) -> f64 {
    const POSES: usize = 40;
    const POINTS: usize = 500;
    let mut rng = Rng::with_seed(1);
    let mut tests = 0;
    for _ in 0..POSES {
        let clip = rng.choice(0..character.clips().len());
        let pose = character.pose(clip, clip.map_or(0.0, |clip| rng.f64() * character.clips()[clip].duration));
        let (mesh, posed) = (character.mesh(&pose), hitboxes.posed(&pose));
        let reach = mesh.bounds().size().length() / 100.0;
        for _ in 0..POINTS {
            let triangle = mesh.triangle(rng.u32(..mesh.triangle_count() as u32));
            let offset = DVec3::from_array(std::array::from_fn(|_| rng.f64() - 0.5)) * reach;
            tests += posed.test_point(point_on(&mut rng, triangle) + offset).tests;
        }
    }
    tests as f64 / (POSES * POINTS) as f64
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}
