//! The text of the OBJ file.

use colliscope::geometry::Triangle;
use colliscope::glam::DVec3;

use super::Part;
use super::solid::Solid;

pub fn write(parts: &[Part], library: &str) -> String {
    let mut obj = Obj::default();
    obj.lines.push("# The demo level of colliscope, written by examples/make_village. Metres, Y up.".to_owned());
    obj.lines.push(format!("mtllib {library}"));
    for (name, solids) in parts {
        obj.lines.push(format!("o {name}"));
        solids.iter().for_each(|solid| obj.add_solid(solid));
    }
    obj.lines.join("\n") + "\n"
}

#[derive(Default)]
struct Obj {
    lines: Vec<String>,
    points: usize,
    normals: usize,
}

impl Obj {
    fn add_solid(&mut self, solid: &Solid) {
        let first_point = self.points + 1;
        self.points += solid.points.len();
        self.lines.extend(solid.points.iter().map(|&point| format!("v {}", numbers(point))));
        let smooth_normals: Vec<Option<usize>> =
            smooth_normals(solid).into_iter().map(|normal| normal.map(|normal| self.add_normal(normal))).collect();

        let mut faces: Vec<_> = solid.faces.iter().collect();
        faces.sort_by_key(|face| face.paint.0);
        for group in faces.chunk_by(|a, b| a.paint == b.paint) {
            self.lines.push(format!("usemtl {}", group[0].paint.0));
            for face in group {
                let flat_normal = (!face.smooth).then(|| self.add_normal(normal(solid, face.triangles[0])));
                for triangle in &face.triangles {
                    let corners = triangle.map(|corner| {
                        let normal = flat_normal.or(smooth_normals[corner]).expect("smooth corners have normals");
                        format!("{}//{normal}", first_point + corner)
                    });
                    self.lines.push(format!("f {}", corners.join(" ")));
                }
            }
        }
    }

    /// Returns the normal's number in the file.
    fn add_normal(&mut self, normal: DVec3) -> usize {
        self.lines.push(format!("vn {}", numbers(normal)));
        self.normals += 1;
        self.normals
    }
}

fn normal(solid: &Solid, triangle: [usize; 3]) -> DVec3 {
    Triangle(triangle.map(|corner| solid.points[corner])).normal()
}

/// At each point, the mean normal of the smooth triangles that meet there.
fn smooth_normals(solid: &Solid) -> Vec<Option<DVec3>> {
    let mut sums = vec![DVec3::ZERO; solid.points.len()];
    for &triangle in solid.faces.iter().filter(|face| face.smooth).flat_map(|face| &face.triangles) {
        triangle.iter().for_each(|&corner| sums[corner] += normal(solid, triangle));
    }
    sums.into_iter().map(DVec3::try_normalize).collect()
}

/// To the thousandth. Adding zero turns -0 into 0.
fn numbers(vector: DVec3) -> String {
    vector.to_array().map(|value| ((value * 1000.0).round() / 1000.0 + 0.0).to_string()).join(" ")
}
