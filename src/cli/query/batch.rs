//! `--batch`: a JSON object a line in, and one a line out.
//!
//! Whatever lines have arrived are answered together on all cores. So a file goes in large rounds, and a
//! program that waits for each answer gets it at once.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use super::question::Question;
use crate::cli::{Ending, output};
use crate::mesh::bulk;
use crate::viewer::scene::Scene;
use crate::viewer::terminal;

const LONGEST_LINE: usize = 1 << 20;

pub struct Lines(BufReader<Box<dyn Read>>);

pub fn open(path: &Path) -> io::Result<Lines> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    Ok(Lines(BufReader::with_capacity(LONGEST_LINE, source)))
}

impl Lines {
    /// Windows tools write a byte order mark, and PowerShell's redirect writes UTF-16.
    fn skip_byte_order_mark(&mut self) -> io::Result<()> {
        match encoding_rs::Encoding::for_bom(self.0.fill_buf()?) {
            Some((encoding, length)) if encoding == encoding_rs::UTF_8 => self.0.consume(length),
            Some((encoding, _)) => {
                let mut bytes = Vec::new();
                self.0.read_to_end(&mut bytes)?;
                self.0 = BufReader::with_capacity(
                    LONGEST_LINE,
                    Box::new(Cursor::new(encoding.decode(&bytes).0.into_owned())),
                );
            }
            None => {}
        }
        Ok(())
    }

    /// Waits for one line, and takes those that have arrived with it. Empty at the end.
    fn next_round(&mut self) -> io::Result<Vec<Vec<u8>>> {
        let mut lines = Vec::new();
        while lines.is_empty() || memchr::memchr(b'\n', self.0.buffer()).is_some() {
            let mut line = Vec::new();
            if self.0.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            if line.len() == LONGEST_LINE && !line.ends_with(b"\n") {
                self.0.skip_until(b'\n')?;
            }
            lines.push(line);
        }
        Ok(lines)
    }
}

fn parse(line: &[u8]) -> anyhow::Result<Question> {
    ensure!(line.len() < LONGEST_LINE, "it is longer than {LONGEST_LINE} bytes");
    let value = serde_json::from_slice(line.trim_ascii_end()).map_err(|error| {
        let cause = error.to_string();
        anyhow::anyhow!(
            "it is not JSON: {} at column {}",
            cause.split(" at line ").next().unwrap_or_default(),
            error.column()
        )
    })?;
    Question::parse(value)
}

pub(in crate::cli) fn run(mut lines: Lines, scene: &Scene) -> anyhow::Result<Ending> {
    const UNREADABLE: &str = "cannot read the batch";
    let (mut ending, mut lines_read, mut warned) = (Ending::Done, 0, Vec::new());
    lines.skip_byte_order_mark().context(UNREADABLE)?;
    loop {
        let round = lines.next_round().context(UNREADABLE)?;
        let filled = round.iter().enumerate().filter(|(_, line)| !line.trim_ascii().is_empty());
        let questions = bulk::map(filled, |(index, line)| (lines_read + index + 1, parse(line)));
        let prepared: Vec<_> = questions
            .into_iter()
            .map(|(number, question)| (number, question.and_then(|it| it.prepare(scene))))
            .collect();
        let answers: Vec<Result<String, String>> = bulk::map(prepared, |(number, prepared)| {
            let answer = prepared.and_then(|answer| Ok(serde_json::to_string(&answer()?)?));
            answer.map_err(|error| serde_json::json!({ "error": format!("line {number}: {error:#}") }).to_string())
        });
        lines_read += round.len();

        let warnings = scene.warnings();
        terminal::warn(warnings.iter().filter(|warning| !warned.contains(*warning)));
        warned = warnings;
        if answers.iter().any(Result::is_err) {
            ending = Ending::Incomplete;
        }
        let text: String = answers.iter().flat_map(|(Ok(line) | Err(line))| [line, "\n"]).collect();
        if !output::write(text.as_bytes())? || round.is_empty() {
            return Ok(ending);
        }
    }
}
