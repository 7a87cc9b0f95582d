//! How long an influence map, a walk and a trap map take on a 200 m level, and a short walk on a vast one.

use std::time::Instant;

use colliscope::glam::dvec3;
use colliscope::query::Collider;
use colliscope::steering::{InfluenceMap, Outcome, SteerError, Tuning, walk};
use colliscope::{NameFilter, Progress, World};
use colliscope_benches::yard::{MIDDLE, wide_yard, yard};

/// The result and the seconds of the median of three runs.
fn timed<T>(mut work: impl FnMut() -> Result<T, SteerError>) -> Result<(T, f64), SteerError> {
    let mut runs = [(); 3].map(|()| {
        let started = Instant::now();
        (work(), started.elapsed().as_secs_f64())
    });
    runs.sort_by(|a, b| a.1.total_cmp(&b.1));
    let [_, (result, seconds), _] = runs;
    Ok((result?, seconds))
}

fn main() -> Result<(), SteerError> {
    let (world, progress, goal) = (World::default(), Progress::default(), dvec3(96.0, 5.0, 20.0));
    let tuning = Tuning::new(&world);
    println!("200 m of hills with 2,000 crates, on {} threads; the median of 3 runs", rayon::current_num_threads());
    for squares in [200, 700] {
        let collider = Collider::new(yard(squares));
        println!("{} triangles", collider.mesh().triangle_count());
        let (map, seconds) =
            timed(|| InfluenceMap::build(&collider, &world, &NameFilter::default(), MIDDLE, &progress))?;
        println!("  map       {seconds:.3} s");
        let (walk, seconds) = timed(|| map.walk(&collider, MIDDLE, goal, &tuning))?;
        println!("  walk      {seconds:.3} s, {} after {:.0} m", walk.outcome, walk.length);
        let (traps, seconds) = timed(|| map.traps(&collider, goal, &tuning, &progress))?;
        let [arrived, stuck, collided] = [Outcome::Arrived, Outcome::Stuck, Outcome::Collided]
            .map(|outcome| traps.trials.iter().filter(|trial| trial.outcome == outcome).count());
        println!("  trap map  {seconds:.3} s, {arrived} arrived, {stuck} stuck, {collided} collided");
    }
    println!("a walk of 14 m, with the map that it needs");
    for width in [60.0, 10_000.0] {
        let (collider, route) = (Collider::new(wide_yard(width / 2.0)), [dvec3(-7.0, 0.0, 0.0), dvec3(7.0, 0.0, 0.0)]);
        let (walk, seconds) = timed(|| walk(&collider, &world, &NameFilter::default(), route, &tuning, &progress))?;
        println!("  on {width} m of ground  {seconds:.3} s, {}", walk.outcome);
    }
    Ok(())
}
