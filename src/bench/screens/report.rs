//! Tables, and the targets that their figures are held to.

use crate::bench::{Figure, Table};
use crate::lang::{Text, text};

#[derive(Default)]
pub struct Report {
    tables: Vec<Table>,
    targets: Vec<Target>,
}

/// A bound on the share that `count` is of `total`.
struct Target {
    name: Text,
    count: usize,
    total: usize,
    /// Such as `≥ 99%`.
    bound: String,
    met: bool,
}

impl Report {
    pub fn add(&mut self, table: Table) {
        self.tables.push(table);
    }

    pub fn at_least(&mut self, percent: f64, name: Text, count: usize, total: usize) {
        let met = 100.0 * count as f64 >= percent * total as f64;
        self.targets.push(Target { name, count, total, bound: format!("≥ {percent}%"), met });
    }

    pub fn at_most(&mut self, percent: f64, name: Text, count: usize, total: usize) {
        let met = 100.0 * count as f64 <= percent * total as f64;
        self.targets.push(Target { name, count, total, bound: format!("≤ {percent}%"), met });
    }

    /// The names of the targets that were missed.
    pub fn missed(&self) -> Vec<Text> {
        self.targets.iter().filter(|target| !target.met).map(|target| target.name.clone()).collect()
    }

    /// With one of the targets last.
    pub fn into_tables(mut self) -> Vec<Table> {
        let columns = [
            ("target", text!("target", "指标")),
            ("count", text!("count", "数量")),
            ("of", text!("of", "总数")),
            ("percent", Text::verbatim("%")),
            ("bound", text!("must be", "要求")),
            ("verdict", text!("verdict", "结论")),
        ];
        let mut table = Table::new("targets", text!("Targets", "指标"), columns);
        for Target { name, count, total, bound, met } in self.targets {
            let percent = 100.0 * count as f64 / total as f64;
            table.push([
                Figure::Label(name),
                Figure::Count(count as u64),
                Figure::Count(total as u64),
                if total == 0 { Figure::Blank } else { Figure::Decimal(percent, 2) },
                Figure::Label(Text::verbatim(bound)),
                Figure::Label(match met {
                    _ if total == 0 => text!("nothing to measure", "无可测内容"),
                    true => text!("met", "达标"),
                    false => text!("MISSED", "未达标"),
                }),
            ]);
        }
        self.tables.push(table);
        self.tables
    }
}
