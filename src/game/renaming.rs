//! The same game under other letters. Each user's templates letter the families in their own way.

use std::collections::BTreeMap;

use super::board::Board;
use super::drops::Drops;
use super::position::Setup;
use super::rules::Rules;
use super::tile::{Cell, Family, Tile};
use super::weights::Weights;

/// New letters for some families. No two get the same.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Renaming(BTreeMap<Family, Family>);

impl Renaming {
    /// The renaming that turns `from` into `to`, badges aside, if there is one. A `??` in `to` may be any tile.
    pub fn between(from: &Board, to: &Board) -> Option<Renaming> {
        let mut renaming = Renaming::default();
        let mut pairs = from.cells().zip(to.cells());
        let agree = from.size() == to.size()
            && pairs.all(|((_, from), (_, to))| {
                (from.tile().is_some() && to == Cell::Unknown) || renaming.pair(from, to)
            });
        agree.then_some(renaming)
    }

    /// Learns that `from` is called `to`. Returns false if it cannot be.
    pub fn pair(&mut self, from: Cell, to: Cell) -> bool {
        let (Cell::Tile(from), Cell::Tile(to)) = (from, to) else { return from == to };
        if from.tier == to.tier && !self.gives(to.family) {
            self.0.entry(from.family).or_insert(to.family);
        }
        from.tier == to.tier && self.0.get(&from.family) == Some(&to.family)
    }

    fn gives(&self, letter: Family) -> bool {
        self.0.values().any(|&given| given == letter)
    }

    /// `setup` under the new letters. Families that have none yet get the first ones free, in the order
    /// in which they appear. Weights of families that are not in the game are left out.
    pub fn apply(mut self, setup: &Setup) -> Setup {
        let on_board = setup.board.tiles().map(|(_, tile)| tile);
        let wanted = setup.goal.iter().flat_map(|goal| goal.wanted()).map(|(tile, _)| tile);
        let unsure = setup.unsure.iter().copied();
        for Tile { family, .. } in on_board.chain(setup.drops.listed().flatten()).chain(wanted).chain(unsure)
        {
            if !self.0.contains_key(&family) {
                let free = Family::all().find(|&letter| !self.gives(letter));
                self.0.insert(family, free.expect("there are as many letters as families"));
            }
        }
        let name = |family| self.0[&family];
        let renamed = |tile: Tile| Tile { family: name(tile.family), ..tile };

        let mut board = setup.board.clone();
        for (square, tile) in setup.board.tiles() {
            board.put(square, Cell::Tile(renamed(tile)), setup.board.bonus(square));
        }
        let drops = setup.drops.listed().map(|drop| drop.map(renamed));
        let weights =
            setup.rules.weights.listed().filter_map(|(family, factor)| Some((*self.0.get(&family)?, factor)));
        let weights = Weights::new(weights).expect("renaming neither adds a family nor joins two");
        Setup {
            board,
            rules: Rules { weights, ..setup.rules },
            steps: setup.steps,
            drops: if setup.drops.cycle().is_some() { Drops::repeating(drops) } else { Drops::once(drops) },
            goal: setup.goal.map(|goal| goal.renamed(name)),
            unsure: setup.unsure.iter().copied().map(renamed).collect(),
        }
    }
}
