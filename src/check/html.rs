//! Findings as one self-contained web page.

use std::collections::HashMap;
use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Finding, Report};
use crate::text;

/// How many findings of a group are shown before the rest are folded away.
const MOST_UNFOLDED: usize = 12;

impl Report {
    /// A page that needs no other file and no script. `pictures` holds a PNG for any finding, by its id.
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
        self.write_notices(f)?;
        self.write_contents(f)?;
        writeln!(f, "</header>\n<main>")?;
        self.report.groups().try_for_each(|group| self.write_group(f, group))?;
        writeln!(
            f,
            "</main>\n<footer class=\"quiet\">To fly to a finding, open the level with \
             <code>--finding ID</code> and the options of this check. Written by colliscope {}.</footer>\n</body>\n</html>",
            env!("CARGO_PKG_VERSION")
        )
    }
}

impl Page<'_> {
    fn write_notices(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all = self.report.findings();
        let missing = match all.iter().filter(|finding| self.pictures.contains_key(&finding.id)).count() {
            pictured if pictured == all.len() => None,
            0 => Some("This report was written without pictures. Drawing them needs OpenGL.".to_owned()),
            pictured => {
                Some(format!("There are pictures for {pictured} of the {}.", text::count(all.len(), "finding")))
            }
        };
        let mut notices = missing.iter().chain(self.report.warnings());
        notices.try_for_each(|notice| writeln!(f, "<p class=\"notice\">{}</p>", Escaped(notice)))
    }

    fn write_contents(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "<nav>")?;
        for group in self.report.groups() {
            let (Finding { rule, severity, .. }, count) = (&group[0], text::thousands(group.len()));
            writeln!(
                f,
                "<a class=\"{severity}\" href=\"#{rule}-{severity}\" title=\"{severity}\">{rule} <b>{count}</b></a>"
            )?;
        }
        writeln!(f, "</nav>")
    }

    fn write_group(&self, f: &mut fmt::Formatter, group: &[Finding]) -> fmt::Result {
        let Finding { rule, severity, .. } = group[0];
        writeln!(
            f,
            "<section class=\"{severity}\" id=\"{rule}-{severity}\">\n<h2>{rule} <span>{}</span></h2>\n\
             <p class=\"quiet\">{}</p>",
            text::count(group.len(), severity.name()),
            Escaped(rule.summary()),
        )?;
        let (shown, folded) = group.split_at(group.len().min(MOST_UNFOLDED));
        shown.iter().try_for_each(|finding| self.write_finding(f, finding))?;
        if !folded.is_empty() {
            writeln!(f, "<details>\n<summary>{} more</summary>", text::thousands(folded.len()))?;
            folded.iter().try_for_each(|finding| self.write_finding(f, finding))?;
            writeln!(f, "</details>")?;
        }
        writeln!(f, "</section>")
    }

    fn write_finding(&self, f: &mut fmt::Formatter, finding: &Finding) -> fmt::Result {
        let id = Escaped(&finding.id);
        writeln!(f, "<article id=\"{id}\">")?;
        if let Some(png) = self.pictures.get(&finding.id) {
            writeln!(
                f,
                "<img alt=\"The level at {id}\" src=\"data:image/png;base64,{}\">",
                BASE64_STANDARD.encode(png)
            )?;
        }
        writeln!(
            f,
            "<div>\n<h3><a href=\"#{id}\">{id}</a></h3>\n<p>{}</p>\n<dl>\n<dt>Position</dt><dd><code>{}</code></dd>\n\
             <dt>Details</dt><dd>{}</dd>",
            Escaped(&finding.message),
            text::vector(finding.position),
            Escaped(&self.report.details(finding).collect::<Vec<_>>().join(", ")),
        )?;
        if !finding.parts.is_empty() {
            let parts = text::some_of(finding.parts.iter().map(String::as_str), 12);
            writeln!(f, "<dt>Parts</dt><dd>{}</dd>", Escaped(&parts))?;
        }
        writeln!(f, "</dl>\n</div>\n</article>")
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
