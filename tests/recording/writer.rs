//! The Rust writer, read back.

use std::io;

use colliscope::check::Rule;
use colliscope::glam::dvec3;
use colliscope::recording::Recording;
use colliscope_recorder::{Header, Kind, Piece, Recorder, Shape};

fn read(recorder: Recorder<Vec<u8>>) -> Recording {
    Recording::from_bytes("run.jsonl", &recorder.finish().unwrap()).unwrap()
}

#[test]
fn every_shape_and_line_reads_back_and_names_stay_text() {
    const NAME: &str = "\"}\n\\ \u{1b}[2J Zoë";
    let points = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 1.0]];
    let shapes = [
        Shape::Box { half_extents: [1.0; 3] },
        Shape::Sphere { radius: 1.0 },
        Shape::Capsule { radius: 0.5, height: 2.0 },
        Shape::Cylinder { radius: 0.5, height: 2.0 },
        Shape::Hull { points: points.clone() },
        Shape::Mesh { points, triangles: vec![[0, 1, 2]], one_sided: true },
        Shape::HeightField { columns: 2, heights: vec![None, Some(0.0), Some(2.0), Some(0.0)] },
        Shape::Compound(vec![Piece {
            shape: Shape::Named("unit".into()),
            at: [1.0; 3],
            rotation: [0.0, 0.0, 0.0, 1.0],
        }]),
    ];
    let mut recorder = Recorder::new(Vec::new(), &Header { tick_rate: 50.0, ..Header::default() });
    recorder.define("unit", &shapes[1]);
    for (number, shape) in shapes.iter().enumerate() {
        recorder.body(&number.to_string()).kind(Kind::Trigger).shape(shape).layers(2).ignores(&["0"]).margin(1e-30);
    }
    recorder.body("Floor").kind(Kind::Fixed).shape(&Shape::Plane);
    recorder.tick(7);
    recorder.body(NAME).kind(Kind::Moving).at([0.1, 1e-9, 5e6]);
    recorder.note(NAME).at([1.0_f32; 3]);
    recorder.contact(NAME, [0.0; 3], [0.0, 1.0, 0.0]).with("Floor");
    recorder.ray([9.0, 1.0, 0.0], [9.0, -1.0, 0.0]).by(NAME).front_faces().hit(Some(0.5));
    recorder.sweep([9.0, 2.0, 0.0], [9.0, 0.0, 0.0], 0.5).height(2.0).hit(Some(0.5));
    recorder.sweep_box([9.0, 2.0, 0.0], [9.0, 0.0, 0.0], [1.0; 3]).hit(None::<f32>);
    recorder.tick(8);
    recorder.remove(NAME);

    let recording = read(recorder);
    let moment = recording.at(7);
    assert_eq!(
        (recording.tick_rate(), recording.warnings(), recording.notes().next().unwrap().text.as_str()),
        (50.0, &[][..], NAME)
    );
    assert!((0..shapes.len()).all(|number| moment.body(&number.to_string()).unwrap().bounds().size().y == 2.0));
    assert_eq!((moment.body(NAME).unwrap().at, recording.at(8).body(NAME).is_some()), (dvec3(0.1, 1e-9, 5e6), false));
    assert_eq!(
        crate::findings_of(&recording).iter().map(|it| (it.rule, it.size)).collect::<Vec<_>>(),
        [(Rule::WrongAnswer, 1.0)]
    );
}

#[test]
fn a_number_that_is_not_finite_becomes_a_note() {
    let mut recorder = Recorder::new(Vec::new(), &Header::default());
    recorder.body("Ball").at([0.0, f32::NAN, 0.0]);
    let recording = read(recorder);
    assert_eq!(recording.notes().next().unwrap().text, r#"`at` is not finite in {"body":"Ball","at":[0,NaN…"#);
}

#[test]
fn a_failed_write_is_told_at_the_end() {
    let mut room = [0; 200];
    let mut recorder = Recorder::new(&mut room[..], &Header::default());
    (0..100).for_each(|tick| recorder.tick(tick));
    assert_eq!(recorder.finish().unwrap_err().kind(), io::ErrorKind::WriteZero);
}
