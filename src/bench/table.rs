//! A suite's figures, for the terminal and as JSON.

use std::fmt;

use serde_json::{Map, Value};

use crate::lang::Text;

pub struct Table {
    /// The suite's name, as on the command line.
    suite: &'static str,
    title: Text,
    /// Each column's JSON key and its heading.
    columns: Vec<(&'static str, Text)>,
    rows: Vec<Vec<Figure>>,
}

#[derive(Clone, Debug)]
pub enum Figure {
    Label(Text),
    Count(u64),
    /// A number and how many decimals of it mean something.
    Decimal(f64, usize),
    /// Not measured.
    Blank,
}

impl Table {
    pub fn new(suite: &'static str, title: Text, columns: impl Into<Vec<(&'static str, Text)>>) -> Table {
        Table { suite, title, columns: columns.into(), rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl Into<Vec<Figure>>) {
        let row = row.into();
        assert_eq!(row.len(), self.columns.len(), "a row has a figure for each column");
        self.rows.push(row);
    }

    /// An object for each row, which names the suite.
    pub fn json(&self) -> impl Iterator<Item = Map<String, Value>> {
        self.rows.iter().map(|row| {
            let fields =
                self.columns.iter().zip(row).map(|((key, _), figure)| (key.to_string(), figure.json()));
            fields.chain([("suite".to_string(), self.suite.into())]).collect()
        })
    }
}

impl Figure {
    fn json(&self) -> Value {
        match self {
            Figure::Label(text) => text.en.as_str().into(),
            Figure::Count(count) => (*count).into(),
            Figure::Decimal(..) => self.to_string().parse::<f64>().ok().into(),
            Figure::Blank => Value::Null,
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Figure::Label(text) => write!(f, "{text}"),
            Figure::Count(count) => write!(f, "{count}"),
            Figure::Decimal(number, decimals) => write!(f, "{number:.decimals$}"),
            Figure::Blank => write!(f, "-"),
        }
    }
}

/// The title, then the columns lined up: the first to the left and the others to the right.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings = self.columns.iter().map(|(_, heading)| heading.to_string()).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(Figure::to_string).collect());
        let lines: Vec<Vec<String>> = std::iter::once(headings).chain(rows).collect();
        let widest = |column: usize| lines.iter().map(|line| shown_width(&line[column])).max().unwrap_or(0);
        writeln!(f, "{}", self.title)?;
        for line in &lines {
            for (column, cell) in line.iter().enumerate() {
                let padding = " ".repeat(widest(column) - shown_width(cell));
                match column {
                    0 => write!(f, "  {cell}{padding}")?,
                    _ => write!(f, "  {padding}{cell}")?,
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// Chinese characters and their punctuation take two columns.
fn shown_width(text: &str) -> usize {
    /// Where Unicode's CJK blocks start.
    const FIRST_WIDE: char = '\u{2e80}';
    text.chars().map(|letter| if letter >= FIRST_WIDE { 2 } else { 1 }).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_json_holds_the_same_figures() {
        let columns = [("name", Text::verbatim("name")), ("ratio", Text::verbatim("×"))];
        let mut table = Table::new("trial", Text::verbatim("Trial"), columns);
        table.push([Figure::Label(Text::verbatim("三个家族")), Figure::Decimal(1.987, 2)]);
        table.push([Figure::Count(7), Figure::Blank]);
        assert_eq!(table.to_string(), "Trial\n  name         ×\n  三个家族  1.99\n  7            -\n");
        let first = Value::Object(table.json().next().unwrap());
        assert_eq!(first, serde_json::json!({"suite": "trial", "name": "三个家族", "ratio": 1.99}));
    }
}
