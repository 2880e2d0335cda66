//! Where a region's merged tile appears.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::region::{Region, SHORTEST_RUN};
use super::{Landing, Square};

impl Landing {
    /// The landing cell of a region that holds no swapped cell.
    pub(super) fn cell(self, region: &Region) -> Square {
        match self {
            Landing::Highest => highest(region),
            Landing::StackOrder => stack_order(&region.squares)[region.squares.len() / 2],
        }
    }
}

fn highest(region: &Region) -> Square {
    let nominees = region.runs.iter().map(|run| (run.squares[1], run.direction));
    let winner = nominees.min_by_key(|&(square, direction)| (square.row, direction, square.col));
    winner.expect("a region has a run").0
}

/// The region's cells in the order in which the second game numbers them.
fn stack_order(region: &BTreeSet<Square>) -> Vec<Square> {
    /// Up, right, up-right and up-left; each is followed by its opposite.
    const AXES: [(isize, isize); 4] = [(-1, 0), (0, 1), (-1, 1), (-1, -1)];
    let outward = |from: Square, way: (isize, isize)| {
        std::iter::successors(from.step(way), move |square| square.step(way))
            .take_while(|square| region.contains(square))
    };

    let first = region.iter().min_by_key(|square| (square.col, Reverse(square.row)));
    let mut numbered: Vec<Square> = first.into_iter().copied().collect();
    let mut stack = numbered.clone();
    while let Some(popped) = stack.pop() {
        for (down, right) in AXES {
            let others: Vec<Square> =
                outward(popped, (down, right)).chain(outward(popped, (-down, -right))).collect();
            if others.len() + 1 < SHORTEST_RUN {
                continue;
            }
            for square in others {
                if !numbered.contains(&square) {
                    numbered.push(square);
                    stack.push(square);
                }
            }
        }
    }
    numbered
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Board, Cell, Size, regions};

    /// A region's rows with its `stack-order` numbers, then its landing cell under each rule.
    const TABLE: [(&str, &str, &str); 7] = [
        ("0123", "r1c3", "r1c2"),
        ("3/2/1/0", "r2c1", "r2c1"),
        ("2../1../034", "r1c1", "r2c1"),
        ("012/.3./.4.", "r1c3", "r1c2"),
        (".3./012/.4.", "r2c3", "r2c2"),
        ("3.2/.1./0.4", "r1c3", "r2c2"),
        ("..2/.13/0.4", "r1c3", "r2c3"),
    ];

    #[test]
    fn the_published_shapes_land_where_players_saw_them_land() {
        for (shape, by_stack, by_height) in TABLE {
            let number = |at: Square| shape.split('/').nth(at.row)?.chars().nth(at.col)?.to_digit(10);
            let board =
                Board::from_fn(Size::USUAL, |at| number(at).map_or(Cell::Hole, |_| "A1".parse().unwrap()));
            let [region] = &regions(&board)[..] else { panic!("{shape} is not one region") };
            let numbers: Vec<u32> = stack_order(&region.squares).into_iter().filter_map(number).collect();
            assert_eq!(numbers, (0..region.squares.len() as u32).collect::<Vec<_>>(), "{shape}");
            assert_eq!(Landing::StackOrder.cell(region).to_string(), by_stack, "{shape}");
            assert_eq!(Landing::Highest.cell(region).to_string(), by_height, "{shape}");
        }
    }
}
