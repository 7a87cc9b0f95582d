//! PLY, in text and in both byte orders, with any properties in any order.

mod header;
mod stretches;
mod values;

use glam::DVec3;

use super::draft::{Draft, Numbering, Position};
use super::error::{Cause, Fault, Place};
use super::limits;
use super::records::{Cut, Parse, Records, Stretch};
use super::source::Source;
use super::warnings::Oddity;
use super::words::Words;
use crate::arrays::Mapped;
use crate::mesh::bulk;
use crate::text::{count, number};
use header::{Element, Header, Kind, Property, Scalar, Storage};
use values::{Binary, PlainLines, Values};

/// The file is one part, named `stem`.
pub(super) fn read(source: Source<'_>, stem: &str, warnings: &mut Vec<String>) -> Result<Draft, Fault> {
    let len = source.len;
    let mut words = Words::new(source.into_text());
    let header = Header::read(&mut words)?;
    let mut draft = Draft::default();
    draft.raw.start_part(stem);
    draft.others.push((header.count(Kind::Edge) as usize, "edge"));
    check_counts(&header, len, &draft)?;

    let vertices = header.count(Kind::Vertex) as usize;
    // A triangle takes at least four bytes, so a header cannot ask for much more than its file could fill.
    draft.reserve(vertices as u64, header.count(Kind::Face).min(len / 4));
    match header.storage {
        Storage::Text => Body::new(words, draft, vertices).read(&header, warnings, |body, element| {
            let parse = |text: &[u8], stretch: &mut Stretch, draft: &mut Draft| {
                PlainLines::new(text).is_ok_and(|lines| read_stretch(lines, element, stretch.records, vertices, draft))
            };
            body.values.read_records(&records(element, &stretches::of_text, &parse), &mut body.draft)
        }),
        order => {
            let is_big_endian = order == Storage::BigEndian;
            let values = Binary::after_header(words, is_big_endian)?;
            Body::new(values, draft, vertices).read(&header, warnings, |body, element| {
                let cut = |bytes: &[u8], most| stretches::of_binary(bytes, most, element, is_big_endian);
                let parse = |bytes: &[u8], stretch: &mut Stretch, draft: &mut Draft| {
                    read_stretch(Binary::new(bytes, is_big_endian, 0), element, stretch.records, vertices, draft)
                };
                body.values.read_records(&records(element, &cut, &parse), &mut body.draft)
            })
        }
    }
}

fn records<'a>(element: &Element, cut: &'a Cut<'a>, parse: &'a Parse<'a>) -> Records<'a> {
    Records { count: element.count, numbering: Numbering::FromFile, cut, parse }
}

/// Says whether the values were just so many sound records.
fn read_stretch(values: impl Values, element: &Element, records: u64, vertices: usize, draft: &mut Draft) -> bool {
    let mut body = Body::new(values, std::mem::take(draft), vertices);
    let has_more = body.read_element(element, records).and_then(|()| body.values.has_more());
    *draft = body.draft;
    matches!(has_more, Ok(false))
}

/// Refuses at once what the header alone shows to be hopeless.
fn check_counts(header: &Header, len: u64, draft: &Draft) -> Result<(), Cause> {
    let (vertices, faces) = (header.count(Kind::Vertex), header.count(Kind::Face));
    if header.least_bytes() > len {
        let (least, len) = (count(header.least_bytes() as usize, "byte"), count(len as usize, "byte"));
        return Err(Cause::CutOff(format!("its header promises at least {least} but it has {len}")));
    }
    if faces == 0 && header.count(Kind::Strip) == 0 {
        return Err(draft.no_triangles(vertices as usize));
    }
    limits::VERTICES.check(vertices)?;
    limits::TRIANGLES.check(faces)
}

struct Body<V> {
    values: V,
    draft: Draft,
    /// By the header, since the faces may come first.
    vertex_count: usize,
    /// Of the element that is being read.
    records_left: u64,
    corners: Vec<u32>,
}

impl<V: Values> Body<V> {
    fn new(values: V, draft: Draft, vertex_count: usize) -> Self {
        Self { values, draft, vertex_count, records_left: 0, corners: Vec::new() }
    }

    /// `read_plain` reads what it can of an element on all cores, and returns how many records that was.
    fn read(
        mut self,
        header: &Header,
        warnings: &mut Vec<String>,
        read_plain: impl Fn(&mut Self, &Element) -> Result<u64, Fault>,
    ) -> Result<Draft, Fault> {
        for element in header.elements.iter().filter(|element| element.count > 0) {
            let done = if element.properties.is_empty() { 0 } else { read_plain(&mut self, element)? };
            self.read_element(element, element.count - done)?;
        }
        if self.values.has_more()? {
            warnings.push("ignored data after the last record; the header may count too few".to_owned());
        }
        let raw = &mut self.draft.raw;
        if raw.normals.len() == self.vertex_count {
            raw.corner_normals = bulk::tabulate(raw.triangles.len(), |index| raw.triangles[index]);
        }
        Ok(self.draft)
    }

    fn read_element(&mut self, element: &Element, records: u64) -> Result<(), Fault> {
        self.records_left = records;
        match element.kind {
            Kind::Vertex => self.read_vertices(element),
            Kind::Face => self.read_lists(element, Self::read_polygon),
            Kind::Strip => self.read_lists(element, Self::read_strips),
            Kind::Edge | Kind::Other if element.properties.is_empty() => Ok(()),
            Kind::Edge | Kind::Other => self.read_records(element, |body, _, property| body.skip(property)),
        }
    }

    /// Calls `read` for each property of each record, with the property's number.
    fn read_records(
        &mut self,
        element: &Element,
        mut read: impl FnMut(&mut Self, usize, &Property) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        for _ in 0..self.records_left {
            for (column, property) in element.properties.iter().enumerate() {
                read(self, column, property)?;
            }
            self.values.end_record()?;
        }
        Ok(())
    }

    fn read_vertices(&mut self, element: &Element) -> Result<(), Fault> {
        let columns = |names: [&str; 3]| {
            let column =
                |name: &str| element.properties.iter().position(|p| p.name == name.as_bytes() && p.length.is_none());
            Some([column(names[0])?, column(names[1])?, column(names[2])?])
        };
        let position = columns(["x", "y", "z"]).ok_or(Cause::BadHeader("gives the vertices no `x`, `y` and `z`"))?;
        let normal = columns(["nx", "ny", "nz"]).or_else(|| columns(["normal_x", "normal_y", "normal_z"]));
        let mut record = vec![0.0; element.properties.len()];
        self.read_records(element, |body, column, property| {
            match property.length {
                None => record[column] = body.values.next(property.value, &mut body.draft.oddities)?,
                Some(_) => body.skip(property)?,
            }
            if column + 1 == record.len() {
                let vector = |columns: [usize; 3]| DVec3::from_array(columns.mapped(|column| record[column]));
                body.push_vertex(vector(position), normal.map(vector));
            }
            Ok(())
        })
    }

    fn push_vertex(&mut self, position: DVec3, normal: Option<DVec3>) {
        if normal.is_some_and(|normal| !normal.is_finite()) {
            self.draft.oddities.note(Oddity::UnusableNormal, self.line());
        }
        self.draft.positions.push(Position(position));
        self.draft.raw.normals.extend(normal.map(DVec3::as_vec3));
    }

    /// Reads an element for its list of vertex indices: the one so named, or else its first list of integers.
    fn read_lists(
        &mut self,
        element: &Element,
        read_list: impl Fn(&mut Self, &Property) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let lists = element.properties.iter().enumerate().filter(|(_, property)| property.length.is_some());
        let (wanted, _) = (lists.min_by_key(|(_, it)| {
            (!it.name.starts_with(b"vertex_ind"), matches!(it.value, Scalar::F32 | Scalar::F64))
        }))
        .ok_or(Cause::BadHeader("gives the faces no list of `vertex_indices`"))?;
        self.read_records(
            element,
            |body, column, property| {
                if column == wanted { read_list(body, property) } else { body.skip(property) }
            },
        )
    }

    #[inline(always)]
    fn read_polygon(&mut self, list: &Property) -> Result<(), Fault> {
        let length = self.read_length(list)?;
        let line = self.line();
        limits::POLYGON_CORNERS.check(length).map_err(|cause| self.fault(cause))?;
        self.corners.clear();
        for _ in 0..length {
            let index = self.values.next(list.value, &mut self.draft.oddities)?;
            self.corners.push(self.vertex(index)?);
        }
        self.draft.push_face(self.corners.iter().copied(), line).map_err(|cause| self.fault(cause))
    }

    /// An index of −1 starts the next strip. Every second triangle is turned, so that all face one way.
    fn read_strips(&mut self, list: &Property) -> Result<(), Fault> {
        let (mut last, mut in_strip) = ([0; 3], 0_u64);
        for _ in 0..self.read_length(list)? {
            let index = self.values.next(list.value, &mut self.draft.oddities)?;
            if index == -1.0 || index == f64::from(u32::MAX) {
                in_strip = 0;
                continue;
            }
            last = [last[1], last[2], self.vertex(index)?];
            in_strip += 1;
            if in_strip >= 3 {
                let corners = if in_strip % 2 == 1 { last } else { [last[1], last[0], last[2]] };
                self.draft.push_face(corners.into_iter(), self.line()).map_err(|cause| self.fault(cause))?;
            }
        }
        Ok(())
    }

    fn skip(&mut self, property: &Property) -> Result<(), Fault> {
        let length = self.read_length(property)?;
        (0..length).try_for_each(|_| self.values.next(property.value, &mut self.draft.oddities).map(drop))
    }

    /// How many values of the property come next.
    #[inline(always)]
    fn read_length(&mut self, property: &Property) -> Result<u64, Fault> {
        let Some(scalar) = property.length else { return Ok(1) };
        let length = self.values.next(scalar, &mut self.draft.oddities)?;
        if length as u64 as f64 == length { Ok(length as u64) } else { Err(self.not_a("the length of a list", length)) }
    }

    #[inline(always)]
    fn vertex(&self, index: f64) -> Result<u32, Fault> {
        match index as i64 {
            whole if whole as f64 != index => Err(self.not_a("a vertex index", index)),
            whole if (0..self.vertex_count as i64).contains(&whole) => Ok(whole as u32),
            whole => Err(self.fault(Cause::NoSuchVertex { index: whole, vertices: self.vertex_count })),
        }
    }

    #[cold]
    fn not_a(&self, wanted: &'static str, found: f64) -> Fault {
        self.fault(Cause::expected(wanted, number(found).as_bytes()))
    }

    #[cold]
    fn fault(&self, cause: Cause) -> Fault {
        cause.at(self.values.place())
    }

    fn line(&self) -> u32 {
        if let Place::Line(line) = self.values.place() { line } else { 0 }
    }
}
