//! The rows, as a table and as JSON.

use std::fmt;

use colliscope_benches::workloads::Workload;
use serde_json::{Value, json};

/// How many answers were compared, how many differed, and in how many of those ours was wrong.
#[derive(Clone, Copy, Default)]
pub struct Agreement {
    pub compared: usize,
    pub disputed: usize,
    pub ours_wrong: usize,
}

impl Agreement {
    pub fn of_one(agrees: bool) -> Self {
        Self { compared: 1, disputed: usize::from(!agrees), ours_wrong: usize::from(!agrees) }
    }
}

/// Every figure is a cost, so every ratio is theirs over ours, and more is better.
pub struct Row {
    workload: String,
    name: String,
    peer: &'static str,
    unit: &'static str,
    /// Ours and theirs, where the figure is a time.
    threads: &'static str,
    /// The least that the ratio should be.
    target: Option<f64>,
    /// Ours and theirs, or why they are missing.
    figures: Result<[f64; 2], String>,
    agreement: Option<Agreement>,
}

impl Row {
    pub fn new(
        name: impl Into<String>,
        peer: &'static str,
        unit: &'static str,
        target: impl Into<Option<f64>>,
    ) -> Self {
        let (workload, name, target) = (String::new(), name.into(), target.into());
        Self { workload, name, peer, unit, threads: "", target, figures: Err(String::new()), agreement: None }
    }

    pub fn threads(self, threads: &'static str) -> Self {
        Self { threads, ..self }
    }

    pub fn measured(self, ours: f64, theirs: f64) -> Self {
        Self { figures: Ok([ours, theirs]), ..self }
    }

    pub fn not_run(self, reason: &str) -> Self {
        Self { figures: Err(reason.to_owned()), ..self }
    }

    pub fn checked(self, agreement: Agreement) -> Self {
        Self { agreement: Some(agreement), ..self }
    }

    /// The ratio, and whether it meets the target.
    fn ratio(&self, [ours, theirs]: [f64; 2]) -> (f64, Option<bool>) {
        (theirs / ours, self.target.map(|least| theirs / ours >= least))
    }

    fn json(&self) -> Value {
        let Self { workload, name, peer, unit, threads, target, .. } = self;
        let mut row = json!({"workload": workload, "row": name, "peer": peer, "unit": unit, "threads": threads, "target": target});
        match &self.figures {
            Ok(figures) => {
                let (ratio, met) = self.ratio(*figures);
                (row["ours"], row["theirs"]) = (figures[0].into(), figures[1].into());
                (row["ratio"], row["met"]) = (ratio.into(), met.into());
            }
            Err(reason) => row["not_run"] = reason.as_str().into(),
        }
        if let Some(Agreement { compared, disputed, ours_wrong }) = self.agreement {
            row["answers"] = json!({"compared": compared, "disputed": disputed, "ours_wrong": ours_wrong});
        }
        row
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<8} {:<26} {:<14} {:<7}", self.workload, self.name, self.peer, self.threads)?;
        let figures @ [ours, theirs] = match &self.figures {
            Ok(figures) => *figures,
            Err(reason) => return write!(f, " not run: {reason}"),
        };
        let (ratio, met) = self.ratio(figures);
        let target = self.target.map(|least| format!(">= {least:.2}")).unwrap_or_default();
        let (places, met) =
            (if ours < 100.0 { 2 } else { 0 }, met.map_or("", |met| if met { "met" } else { "MISSED" }));
        write!(f, " {ours:>8.places$} {theirs:>8.places$} {:<4} {ratio:>6.2}  {target:<7} {met:<6}", self.unit)?;
        match self.agreement {
            None => Ok(()),
            Some(Agreement { disputed: 0, .. }) => write!(f, " agree"),
            Some(Agreement { compared, disputed, ours_wrong }) => {
                write!(f, " {disputed} of {compared} differ; ours wrong in {ours_wrong}")
            }
        }
    }
}

#[derive(Default)]
pub struct Report {
    workloads: Vec<(String, usize)>,
    rows: Vec<Row>,
}

impl Report {
    /// The rows that follow are about this workload.
    pub fn start(&mut self, workload: &Workload) {
        self.workloads.push((workload.name.clone(), workload.triangles.len()));
    }

    pub fn add(&mut self, row: Row) {
        self.rows
            .push(Row { workload: self.workloads.last().map(|(name, _)| name.clone()).unwrap_or_default(), ..row });
    }

    pub fn all_right(&self) -> bool {
        self.rows.iter().filter_map(|row| row.agreement).all(|agreement| agreement.ours_wrong == 0)
    }

    pub fn json(&self) -> Value {
        let workloads: Vec<Value> =
            self.workloads.iter().map(|(name, n)| json!({"name": name, "triangles": n})).collect();
        let rows: Vec<Value> = self.rows.iter().map(Row::json).collect();
        json!({"format": 2, "threads": rayon::current_num_threads(), "workloads": workloads, "rows": rows})
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:<35} {:<14} threads     ours   theirs       ratio  target         answers", "", "against")?;
        self.rows.iter().try_for_each(|row| writeln!(f, "{row}"))
    }
}
