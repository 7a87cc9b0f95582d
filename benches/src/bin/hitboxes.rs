//! How fast hitboxes are fitted, how each fit scores, and how many volumes a test visits.
//!
//! With no arguments it measures the demo character and the corpus's characters.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;

use colliscope::character::{Character, FitOver, Hitboxes, Score};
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
        "| file | clips | boxes | fit | fit ms | score ms | missed | phantom | surface | tests a point | mesh ms |"
    );
    println!("|{}", " --- |".repeat(11));
    paths.iter().try_for_each(|path| measure(path))
}

/// A row for each fit, with the scores of its worst clips.
fn measure(path: &Path) -> Result<(), Box<dyn Error>> {
    let character = import::load(path)?.character.ok_or("the file has no skin and no animation")?;
    let (progress, first_clip) = (Progress::default(), (!character.clips().is_empty()).then_some(0));
    let (_, hundred_meshes_ms) =
        timed(|| (0..100).for_each(|_| drop(std::hint::black_box(character.mesh(&character.pose(first_clip, 0.1))))));
    for over in [FitOver::Surface, FitOver::Faces, FitOver::Clips] {
        let (hitboxes, fit_ms) = timed(|| Hitboxes::fit(&character, over, &progress));
        let hitboxes = hitboxes?;
        let (report, score_ms) = timed(|| hitboxes.report(&character.pose(None, 0.0), &progress));
        let report = report?;
        let most = |figure: fn(&Score) -> f64| {
            report.coverage.iter().map(|clip| figure(&clip.score)).reduce(f64::max).unwrap_or(figure(&report.score))
        };
        println!(
            "| {} | {} | {} | {over:?} | {fit_ms:.0} | {score_ms:.0} | {:.2}% | {:.2} | {:.1}% | {:.1} | {:.2} |",
            path.iter().rev().take(2).collect::<Vec<_>>().iter().rev().collect::<PathBuf>().display(),
            character.clips().len(),
            report.boxes.len(),
            100.0 * most(|score| score.missed),
            most(|score| score.phantom),
            100.0 - 100.0 * most(|score| 1.0 - score.surface),
            tests_near_surface(&character, &hitboxes),
            hundred_meshes_ms / 100.0,
        );
    }
    Ok(())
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
