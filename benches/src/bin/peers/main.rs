//! Colliscope against tobj, parry3d, obvhs and f3d on the same meshes, in one run.

mod building;
mod frames;
mod heap;
#[path = "../../../../tests/query/oracle.rs"]
mod oracle;
mod parry;
mod processes;
mod queries;
mod rays;
mod report;
mod timing;

use std::path::PathBuf;
use std::process::ExitCode;

use colliscope_benches::workloads;
use report::Report;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const GROUPS: [&str; 7] = ["load", "build", "queries", "info", "picture", "frames", "scaling"];

const USAGE: &str = "usage: peers [--only GROUP,...] [--scale X] [--colliscope PROGRAM] [--json FILE] [--keep FOLDER]

  --only        some of load, build, queries, info, picture, frames, scaling; all by default
  --scale       the workloads' size as a share of the standard one
  --colliscope  the release program for info, picture and frames; target/release/colliscope by default
  --json        where the JSON goes; after the table by default
  --keep        a folder to leave the workloads' OBJ files in";

struct Options {
    groups: Vec<String>,
    scale: f64,
    program: PathBuf,
    json: Option<PathBuf>,
    keep: Option<PathBuf>,
}

impl Options {
    fn parse(arguments: &[String]) -> Result<Self> {
        let program = [env!("CARGO_MANIFEST_DIR"), "..", "target", "release", "colliscope"].iter().collect();
        let mut options = Self { groups: GROUPS.map(String::from).into(), scale: 1.0, program, json: None, keep: None };
        for pair in arguments.chunks(2) {
            match (pair[0].as_str(), pair.get(1)) {
                ("--only", Some(groups)) => options.groups = groups.split(',').map(String::from).collect(),
                ("--scale", Some(scale)) => options.scale = scale.parse().map_err(|_| USAGE)?,
                ("--colliscope", Some(program)) => options.program = program.into(),
                ("--json", Some(path)) => options.json = Some(path.into()),
                ("--keep", Some(path)) => options.keep = Some(path.into()),
                _ => return Err(USAGE.into()),
            }
        }
        let known = options.groups.iter().all(|group| GROUPS.contains(&group.as_str()));
        if known && options.scale > 0.0 { Ok(options) } else { Err(USAGE.into()) }
    }

    fn wants(&self, group: &str) -> bool {
        self.groups.iter().any(|wanted| wanted == group)
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.as_slice() {
        [flag, file] if flag == processes::PEER_FLAG => processes::run_as_peer(file.as_ref()).map(|()| true),
        [flag, file] if flag == building::OPEN_FLAG => building::print_time_to_open(file.as_ref()).map(|()| true),
        _ => Options::parse(&arguments).and_then(|options| run(&options)),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

/// Says whether all our answers were right.
fn run(options: &Options) -> Result<bool> {
    let folder = tempfile::tempdir()?;
    let mut report = Report::default();
    for workload in workloads::both(options.scale) {
        eprintln!("{}: {} triangles", workload.name, workload.triangles.len());
        report.start(&workload);
        if options.wants("build") {
            building::build(&workload, &mut report)?;
        }
        if options.wants("queries") {
            queries::compare(&workload, &mut report)?;
        }
        if options.groups.iter().all(|group| ["build", "queries"].contains(&group.as_str())) {
            continue;
        }
        let file = workload.write_obj(options.keep.as_deref().unwrap_or(folder.path()))?;
        if options.wants("load") {
            building::load(&file, &mut report)?;
        }
        if options.wants("info") {
            processes::info(&options.program, &file, &mut report)?;
        }
        if options.wants("picture") {
            processes::picture(&options.program, &file, &mut report)?;
        }
        if options.wants("frames") {
            frames::compare(&options.program, &workload, &file, &mut report)?;
        }
        if options.wants("scaling") {
            building::scaling(&workload, &file, &mut report)?;
        }
    }
    print!("{report}");
    match &options.json {
        Some(path) => std::fs::write(path, format!("{:#}\n", report.json()))?,
        None => println!("\n{}", report.json()),
    }
    Ok(report.all_right())
}
