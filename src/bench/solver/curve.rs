//! Score against thinking time, as a table and a plot.

use std::fmt::Write;
use std::time::Duration;

use super::Boards;
use super::advise::advise;
use super::boards::Game;
use super::limits::article_within;
use crate::bench::tally::{Mean, Progress, Tally};
use crate::bench::{Figure, Table};
use crate::lang::{Text, text};
use crate::solver::{Options, Strategy, Techniques, ValueLevel};

/// The times measured, in thousandths of the longest.
const TIMES: [u32; 5] = [10, 30, 100, 300, 1000];
/// Each line's name in the plot, and its colour.
const LINES: [(&str, &str); 3] =
    [("beam", "#1b6ac9"), ("beam, tiers only", "#b3610a"), ("article, widened", "#666666")];

pub struct Curve {
    /// Each time, with each of [`LINES`]' score as a multiple of the baseline.
    points: Vec<(Duration, [Mean; 3])>,
    about: Text,
}

impl Curve {
    /// Measures up to `options.time`.
    pub fn measure(boards: &Boards, options: &Options, progress: Progress) -> Curve {
        let tally = Tally::new(progress, TIMES.len() * LINES.len() * boards.games.len());
        let ratio = |score: &dyn Fn(&Game) -> u64| {
            Mean::of_ratios(boards.games.iter().map(|game| (tally.count(score(game)), game.baseline)))
        };
        let point = |share: u32| {
            let time = options.time * share / 1000;
            let options = Options { strategy: Strategy::Beam, time, width: None, ..options.clone() };
            let beam = |value_level| {
                let techniques = Techniques { value_level, ..Techniques::default() };
                ratio(&|game| advise(&game.position, &options, &techniques).score)
            };
            (
                time,
                [
                    beam(ValueLevel::Layout),
                    beam(ValueLevel::Tiers),
                    ratio(&|game| article_within(&game.position, time).score),
                ],
            )
        };
        let threads = options.thread_count();
        let about = text!("{boards}; threads: {threads}", "{boards}；{threads} 线程", boards = boards.about);
        Curve { points: TIMES.map(point).into(), about }
    }

    pub fn table(&self) -> Table {
        let title = text!(
            "Score against time, as a multiple of the article's solver at N = 7 ({about})",
            "得分随时间的变化，以文章算法（N = 7）为 1（{about}）",
            about = self.about,
        );
        let columns = [
            ("time_ms", text!("ms", "毫秒")),
            ("beam", Text::verbatim("beam")),
            ("beam_error", Text::verbatim("±")),
            ("tiers_only", text!("beam, tiers only", "beam（只看品质）")),
            ("tiers_only_error", Text::verbatim("±")),
            ("article", text!("article, widened", "article（加宽）")),
            ("article_error", Text::verbatim("±")),
        ];
        let mut table = Table::new("curve", title, columns);
        for &(time, ratios) in &self.points {
            let figures = ratios.into_iter().flat_map(|ratio| ratio.figures(2));
            table.push(
                [Figure::Decimal(milliseconds(time), 0)].into_iter().chain(figures).collect::<Vec<_>>(),
            );
        }
        table
    }

    /// The plot, in English, with time on a logarithmic axis.
    pub fn svg(&self) -> String {
        let (left, right, top, bottom) = (56.0, 500.0, 56.0, 316.0);
        let quarters = || {
            self.points
                .iter()
                .flat_map(|(_, ratios)| ratios)
                .flat_map(|ratio| <[f64; 2]>::from(ratio.interval()))
                .map(|ratio| 4.0 * ratio)
        };
        let lowest = quarters().fold(4.0, f64::min).floor();
        let highest = quarters().fold(5.0, f64::max).ceil();
        let span = f64::from(TIMES[TIMES.len() - 1] / TIMES[0]).ln();
        let x = |index: usize| left + (right - left) * f64::from(TIMES[index] / TIMES[0]).ln() / span;
        let y = |ratio: f64| bottom - (bottom - top) * (4.0 * ratio - lowest) / (highest - lowest);

        let mut shapes = vec![
            r##"<rect width="680" height="364" fill="#fff"/>"##.to_string(),
            format!(
                r#"<text x="{left}" y="20" font-weight="bold">Score as a multiple of the article's solver at N = 7</text>"#
            ),
            format!(r#"<text x="{left}" y="38">{}; bars are 95% intervals</text>"#, self.about.en),
            format!(
                r#"<text x="{}" y="356" text-anchor="middle">thinking time for a whole game, ms</text>"#,
                (left + right) / 2.0
            ),
        ];
        for ratio in (lowest as u32..=highest as u32).map(|quarter| f64::from(quarter) / 4.0) {
            shapes.push(format!(r##"<path d="M{left} {:.1}H{right}" stroke="#ddd"/>"##, y(ratio)));
            shapes.push(format!(
                r#"<text x="{}" y="{:.1}" text-anchor="end">{ratio:.2}×</text>"#,
                left - 8.0,
                y(ratio) + 4.0
            ));
        }
        for (index, &(time, _)) in self.points.iter().enumerate() {
            shapes.push(format!(
                r#"<text x="{:.1}" y="{}" text-anchor="middle">{}</text>"#,
                x(index),
                bottom + 20.0,
                milliseconds(time)
            ));
        }
        for (line, (name, colour)) in LINES.into_iter().enumerate() {
            let (mut path, mut last) = (String::new(), 0.0);
            for (index, (_, ratios)) in self.points.iter().enumerate() {
                last = ratios[line].value;
                let (low, high) = ratios[line].interval();
                shapes.push(format!(
                    r#"<path d="M{:.1} {:.1}V{:.1}" stroke="{colour}"/>"#,
                    x(index),
                    y(low),
                    y(high)
                ));
                let _ = write!(path, "{:.1},{:.1} ", x(index), y(last));
                shapes.push(format!(
                    r#"<circle cx="{:.1}" cy="{:.1}" r="3.5" fill="{colour}"/>"#,
                    x(index),
                    y(last)
                ));
            }
            shapes.push(format!(
                r#"<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>"#
            ));
            shapes.push(format!(
                r#"<text x="{}" y="{:.1}" fill="{colour}">{last:.2}× {name}</text>"#,
                right + 10.0,
                y(last) + 4.0
            ));
        }
        let frame = r##"xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 364" width="680" height="364" font-family="sans-serif" font-size="13" fill="#222""##;
        format!("<svg {frame}>\n{}\n</svg>\n", shapes.join("\n"))
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}
