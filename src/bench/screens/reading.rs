//! The reader on each game, taught from one of its screenshots.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Marks, Report, Screen};
use crate::bench::{Figure, Table};
use crate::lang::text;
use crate::vision::{Layout, Reader};

/// Teaches each game's screenshot that has the most kinds, and reads its others.
pub fn taught_from_one(screens: &[Screen], report: &mut Report) {
    let mut games: BTreeMap<&Path, Vec<&Screen>> = BTreeMap::new();
    screens.iter().for_each(|screen| games.entry(screen.game()).or_default().push(screen));
    let first_columns =
        [("teacher", text!("taught from", "学习的截图")), ("others", text!("others", "其他截图"))];
    let title = text!("Reading each game's other screenshots", "识别每个游戏的其他截图");
    let mut table = Table::new("read", title, [&first_columns[..], &Marks::columns()].concat());
    let mut all = Marks::default();
    for mut game in games.into_values().filter(|game| game.len() > 1) {
        game.sort_by_key(|screen| std::cmp::Reverse(kinds(screen)));
        let reader = Reader::new(game[0].taught(), Layout::default());
        let mut marks: Marks = game[1..].iter().map(|screen| Marks::of(&reader, screen).0).sum();
        // A kind that the teaching failed to learn counts as taught all the same.
        let was_shown = |label| game[0].labels.cells().any(|(_, shown)| shown == label);
        let labels = game[1..].iter().flat_map(|screen| screen.labels.cells());
        marks.taught = labels.filter(|&(_, label)| was_shown(label)).count();
        let first_figures = [Figure::Label(game[0].name()), Figure::Count(game.len() as u64 - 1)];
        table.push([&first_figures[..], &marks.figures()].concat());
        all = all + marks;
    }
    report.add(table);
    report.at_least(
        99.0,
        text!("cells of taught kinds read", "已学棋子中识别正确的格子"),
        all.right,
        all.taught,
    );
    report.at_most(0.5, text!("cells named wrong", "识别错误的格子"), all.wrong, all.cells);
}

fn kinds(screen: &Screen) -> usize {
    screen.labels.tiles().map(|(_, tile)| tile).collect::<BTreeSet<_>>().len()
}
