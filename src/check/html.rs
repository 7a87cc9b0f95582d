//! Findings as one self-contained web page.

use std::collections::HashMap;
use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Cause, Finding, Report};
use crate::sorting;
use crate::text;

/// How many causes of a severity are shown before the rest are folded away.
const MOST_UNFOLDED: usize = 30;

impl Report {
    /// The key, among the pictures of [`Self::html`], of a map of the whole level.
    pub const OVERVIEW: &str = "overview";

    /// A page that needs no other file and no script. `pictures` holds a PNG for any cause or finding, by its id.
    pub fn html(&self, title: &str, pictures: &HashMap<String, Vec<u8>>) -> String {
        Page { report: self, title, pictures }.to_string()
    }
}

struct Page<'a> {
    report: &'a Report,
    title: &'a str,
    pictures: &'a HashMap<String, Vec<u8>>,
}

impl fmt::Display for Page<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (title, style) = (Escaped(self.title), include_str!("html.css"));
        writeln!(
            f,
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" \
             content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
             <title>{title}: collision check</title>\n<style>\n{style}</style>\n</head>\n<body>\n\
             <header>\n<p class=\"quiet\">Collision check</p>\n<h1>{title}</h1>\n<p>{}</p>",
            Escaped(&self.report.summary())
        )?;
        for played in self.report.played.iter().map(ToString::to_string) {
            played.lines().try_for_each(|line| writeln!(f, "<p class=\"quiet\">{}</p>", Escaped(line)))?;
        }
        self.write_notices(f)?;
        self.write_picture(f, Report::OVERVIEW, "The whole level, with each cause numbered")?;
        let mut places: HashMap<&str, Vec<&Finding>> = HashMap::new();
        self.report.findings().iter().for_each(|finding| places.entry(&finding.cause).or_default().push(finding));
        let causes = (1..).zip(self.report.causes());
        let items: Vec<Item> =
            causes.map(|(number, cause)| Item { number, cause, findings: &places[&*cause.id] }).collect();
        self.write_contents(f, &items)?;
        writeln!(f, "</header>\n<main>")?;
        items.chunk_by(|a, b| a.cause.severity == b.cause.severity).try_for_each(|group| self.write_group(f, group))?;
        writeln!(
            f,
            "</main>\n<footer class=\"quiet\">To fly to a finding, open the level with \
             <code>--finding ID</code> and the options of this check. Written by colliscope {}.</footer>\n</body>\n</html>",
            env!("CARGO_PKG_VERSION")
        )
    }
}

/// A cause, with its number on the map and its findings, worst first.
struct Item<'a> {
    number: usize,
    cause: &'a Cause,
    findings: &'a [&'a Finding],
}

impl Page<'_> {
    fn write_notices(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all = self.report.causes();
        let missing = match all.iter().filter(|cause| self.pictures.contains_key(&cause.id)).count() {
            pictured if pictured == all.len() => None,
            0 => Some("This report was written without pictures. Drawing them needs OpenGL.".to_owned()),
            pictured => Some(format!("There are pictures for {pictured} of the {}.", text::count(all.len(), "cause"))),
        };
        let mut notices = missing.iter().chain(self.report.warnings());
        notices.try_for_each(|notice| writeln!(f, "<p class=\"notice\">{}</p>", Escaped(notice)))
    }

    fn write_picture(&self, f: &mut fmt::Formatter, key: &str, description: &str) -> fmt::Result {
        let Some(png) = self.pictures.get(key) else { return Ok(()) };
        writeln!(
            f,
            "<img alt=\"{}\" src=\"data:image/png;base64,{}\">",
            Escaped(description),
            BASE64_STANDARD.encode(png)
        )
    }

    fn write_contents(&self, f: &mut fmt::Formatter, items: &[Item]) -> fmt::Result {
        writeln!(f, "<nav>")?;
        for Item { number, cause: Cause { id, rule, severity, .. }, .. } in items.iter().take(MOST_UNFOLDED) {
            writeln!(f, "<a class=\"{severity}\" href=\"#{id}\" title=\"{severity}\"><b>{number}</b> {rule}</a>")?;
        }
        writeln!(f, "</nav>")
    }

    fn write_group(&self, f: &mut fmt::Formatter, group: &[Item]) -> fmt::Result {
        let severity = group[0].cause.severity;
        writeln!(f, "<section class=\"{severity}\">\n<h2>{}</h2>", text::count(group.len(), severity.name()))?;
        let (shown, folded) = group.split_at(group.len().min(MOST_UNFOLDED));
        shown.iter().try_for_each(|item| self.write_cause(f, item))?;
        if !folded.is_empty() {
            writeln!(f, "<details>\n<summary>{} more</summary>", text::thousands(folded.len()))?;
            folded.iter().try_for_each(|item| self.write_cause(f, item))?;
            writeln!(f, "</details>")?;
        }
        writeln!(f, "</section>")
    }

    fn write_cause(&self, f: &mut fmt::Formatter, Item { number, cause, findings }: &Item) -> fmt::Result {
        let (id, details) = (&cause.id, |finding| self.report.details(finding).collect::<Vec<_>>().join(", "));
        writeln!(f, "<article id=\"{id}\">")?;
        self.write_picture(f, id, &format!("The level at {id}"))?;
        writeln!(
            f,
            "<div>\n<h3><b>{number}</b> <a href=\"#{id}\" title=\"{}\">{id}</a></h3>\n<p>{}</p>\n<dl>\n\
             <dt>Position</dt><dd><code>{}</code></dd>\n<dt>Details</dt><dd>{}</dd>",
            Escaped(cause.rule.summary()),
            Escaped(&cause.message),
            text::vector(cause.position),
            Escaped(&details(findings[0])),
        )?;
        let parts = sorting::distinct(findings.iter().flat_map(|finding| &finding.parts).map(String::as_str));
        if !parts.is_empty() {
            writeln!(f, "<dt>Parts</dt><dd>{}</dd>", Escaped(&text::some_of(parts, 12)))?;
        }
        writeln!(f, "</dl>")?;
        if findings.len() > 1 {
            writeln!(f, "<details>\n<summary>{}</summary>\n<ul>", text::count(findings.len() - 1, "other place"))?;
            for finding in &findings[1..] {
                let (id, position) = (&finding.id, text::vector(finding.position));
                write!(f, "<li id=\"{id}\"><code>{id}</code> at {position}, {}", Escaped(&details(finding)))?;
                self.write_picture(f, id, &format!("The level at {id}"))?;
                writeln!(f, "</li>")?;
            }
            writeln!(f, "</ul>\n</details>")?;
        }
        writeln!(f, "</div>\n</article>")
    }
}

/// Text that stays text, in an element or in a quoted attribute.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        text::printable(self.0).chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            other => f.write_char(other),
        })
    }
}
