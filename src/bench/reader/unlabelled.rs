//! What `teach` works out with no labels.

use std::collections::BTreeSet;

use crate::advisor::name_board;
use crate::bench::screens::{Report, Screen};
use crate::bench::{Figure, Table};
use crate::game::{Cell, Family, Square, Tile};
use crate::lang::text;
use crate::vision::{Layout, Reader, Templates};

pub fn measure(screen: &Screen, report: &mut Report) {
    let reader = Reader::new(Templates::empty(), Layout::default());
    let found = reader.find(&screen.picture).ok().filter(|found| found.lattice.size == screen.labels.size());
    let board = found.map(|found| {
        name_board(&screen.picture, &found, &reader, &reader.read(&screen.picture, &found), true)
            .reading
            .board
    });
    let guesses: Vec<(Square, Tile)> = board.iter().flat_map(|board| board.tiles()).collect();
    let labels: Vec<(Square, Tile)> = screen.labels.tiles().collect();

    // Letters are arbitrary, so a kind or a family is right if it has the right cells.
    let kinds = |tiles: &[(Square, Tile)]| groups(tiles, |tile| (Cell::Tile(tile), tile.tier));
    let families = |tiles: &[(Square, Tile)]| groups(tiles, |tile| -> (Family, ()) { (tile.family, ()) });
    let columns = [
        ("what", text!("what", "内容")),
        ("labelled", text!("labelled", "标注")),
        ("found", text!("found", "找到")),
        ("right", text!("right", "正确")),
    ];
    let mut table = Table::new("teach", text!("Teaching with no labels", "无标注学习"), columns);
    let (kinds, families) =
        (compared(kinds(&labels), kinds(&guesses)), compared(families(&labels), families(&guesses)));
    for (name, counts) in
        [(text!("kinds, with their tiers", "棋子及其等级"), kinds), (text!("families", "家族"), families)]
    {
        table.push([&[Figure::Label(name)][..], &counts.map(|count| Figure::Count(count as u64))].concat());
    }
    report.add(table);
    let [labelled, found, right] = kinds;
    report.at_least(
        100.0,
        text!("kinds worked out with no labels", "无标注时推测正确的棋子"),
        right,
        labelled.max(found),
    );
}

/// The squares of each group of tiles that `key` gives one name, and what else it says of them.
fn groups<N: PartialEq, T: Ord>(
    tiles: &[(Square, Tile)],
    key: impl Fn(Tile) -> (N, T),
) -> BTreeSet<(Vec<Square>, T)> {
    let group = |&(_, tile): &(Square, Tile)| {
        let equals = tiles.iter().filter(|&&(_, other)| key(other).0 == key(tile).0);
        (equals.map(|&(square, _)| square).collect(), key(tile).1)
    };
    tiles.iter().map(group).collect()
}

/// How many were labelled, how many were found, and how many are both.
fn compared<T: Ord>(labelled: BTreeSet<T>, found: BTreeSet<T>) -> [usize; 3] {
    [labelled.len(), found.len(), labelled.intersection(&found).count()]
}
