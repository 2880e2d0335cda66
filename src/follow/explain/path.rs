//! Several moves in a row, with no board seen between them.

use std::sync::Arc;

use super::explanation::Explanation;
use crate::follow::costs::Cost;
use crate::follow::kind::{Cells, KindSet};
use crate::follow::links::Links;
use crate::follow::search::{Account, Played, Queue, Start};

#[derive(Clone)]
pub struct Path {
    pub turns: Vec<Played>,
    pub board: Vec<KindSet>,
    badges: Vec<u32>,
    pub holes: Cells,
    pub links: Arc<Links>,
    pub drawn: Vec<KindSet>,
    /// The cells that hold an undecided drop, each with its place among those drawn. A later move may decide it.
    undecided: Vec<(usize, usize)>,
    /// The drops that then come.
    pub drops: Vec<KindSet>,
    pub cost: Cost,
    pub supposed: u32,
}

impl Path {
    /// With no move yet.
    pub fn at(from: &Explanation, badges: &[u32]) -> Path {
        Path {
            turns: Vec::new(),
            board: from.last.board.clone(),
            badges: badges.to_vec(),
            holes: from.last.holes,
            links: from.links.clone(),
            drawn: Vec::new(),
            undecided: Vec::new(),
            drops: from.drops.clone(),
            cost: 0,
            supposed: 0,
        }
    }

    pub fn steps(&self) -> usize {
        self.turns.iter().filter(|turn| !turn.is_free).count()
    }

    /// Where the next move starts. `queue` is that of the first.
    pub fn start<'a>(&'a self, queue: Queue<'a>) -> Start<'a> {
        let Path { board, badges, holes, links, drops, .. } = self;
        Start { board, badges, holes: *holes, links, queue: Queue { drops, ..queue } }
    }

    /// With one more move. `None` if that takes one drop of a `cycle` for two kinds.
    pub fn then(&self, account: Account, cycle: Option<usize>) -> Option<Path> {
        let (mut drawn, mut drops, mut undecided) = (self.drawn.clone(), account.drops, Vec::new());
        for &(cell, index) in &self.undecided {
            drawn[index] = drawn[index] & account.before[cell];
            let moved_to = account.sources.iter().position(|&source| source == Some(cell as u8));
            undecided.extend(moved_to.map(|cell| (cell, index)));
        }
        undecided.extend(account.undecided.iter().map(|&(cell, index)| (cell, self.drawn.len() + index)));
        drawn.extend(account.drawn);
        if let Some(cycle) = cycle {
            for (back, &drop) in drawn.iter().rev().enumerate() {
                let slot = &mut drops[cycle - 1 - back % cycle];
                *slot = Some(*slot & drop).filter(|it| !it.is_empty())?;
            }
        }
        Some(Path {
            turns: [&self.turns[..], &[account.turn]].concat(),
            board: account.after,
            badges: account.badges,
            holes: account.holes,
            links: account.links,
            cost: self.cost + account.cost,
            supposed: self.supposed + account.supposed,
            drawn,
            undecided,
            drops,
        })
    }
}
