//! The fast engine: a board as six bit-planes, on which a whole wave is a few dozen instructions.
//!
//! A cell's bit is `column × (rows + 1) + height`, so each column runs from the bottom up and ends
//! in a spare bit that stops lines from wrapping. Badges are left out: they change nothing in play.

mod bits;
mod cpu;
mod fall;
mod landing;
mod moves;
mod queue;
mod state;
#[cfg(test)]
mod tests;
mod waves;

pub(super) use bits::Bits;
pub(super) use cpu::Cpu;
pub(super) use moves::Action;
pub(super) use queue::Queue;
pub(super) use state::{Code, State};

use crate::game::{Board, Cell, Family, Move, Position, Rules, Size, Square, Stones, Tier};

/// Three planes number a tile's family, and three its tier.
const PLANES: usize = 6;
/// The tiers that can match: all but orange.
pub(super) const MERGING_TIERS: usize = 4;

/// What stays the same through a game: the board's shape, the rules and the families' numbers.
pub(super) struct Engine<B> {
    pub cpu: Cpu,
    pub rules: Rules,
    pub size: Size,
    /// In the order of their numbers.
    pub families: Vec<Family>,
    /// The cells whose contents fall: all but holes and fixed stones.
    pub slots: B,
    /// The slots of each row, from the bottom up.
    pub rows: Vec<B>,
    /// How many bits away the next cell is: right, up, up-right and down-right.
    pub axes: [u32; 4],
    columns: fall::Columns<B>,
}

/// Whether a board of this size fits planes of `B`.
pub(super) fn fits<B: Bits>(size: Size) -> bool {
    (size.rows() + 1) * size.cols() <= B::WIDTH as usize
}

impl<B: Bits> Engine<B> {
    /// `families` are at most eight, and include all of the position's.
    pub fn new(position: &Position, families: Vec<Family>, cpu: Cpu) -> Engine<B> {
        let (rules, size) = (*position.rules(), position.board().size());
        assert!(fits::<B>(size), "a {size} board needs wider planes");
        let stays = |cell| cell == Cell::Hole || (cell == Cell::Stone && rules.stones == Stones::Fixed);
        let mut rows = vec![B::NONE; size.rows()];
        for (square, _) in position.board().cells().filter(|&(_, cell)| !stays(cell)) {
            rows[size.rows() - 1 - square.row] |= B::bit(cell_at(size, square));
        }
        let slots = rows.iter().fold(B::NONE, |all, &row| all | row);
        let stride = size.rows() as u32 + 1;
        let axes = [stride, 1, stride + 1, stride - 1];
        Engine { cpu, rules, size, families, slots, rows, axes, columns: fall::Columns::new(size, slots) }
    }

    /// `board` with no points yet and the queue at its start.
    pub fn pack(&self, board: &Board) -> State<B> {
        let mut state = State::default();
        for (square, cell) in board.cells() {
            state.put(B::bit(cell_at(self.size, square)) & self.slots, self.code(cell));
        }
        state.restless = self.runs(&state).exist();
        state
    }

    pub fn code(&self, cell: Cell) -> Code {
        match cell {
            Cell::Tile(tile) => {
                let number = self.families.iter().position(|&family| family == tile.family);
                Code::tile(number.expect("every family in play is numbered"), tile.tier)
            }
            Cell::Stone | Cell::Hole | Cell::Unknown => Code::INERT,
        }
    }

    fn square(&self, cell: u32) -> Square {
        let (cell, rows) = (cell as usize, self.size.rows());
        Square::new(rows - 1 - cell % (rows + 1), cell / (rows + 1))
    }

    pub fn to_move(&self, action: Action) -> Move {
        match action.cells() {
            (cell, None) => Move::Drag(self.square(cell)),
            (a, Some(b)) => Move::Swap(self.square(a), self.square(b)).ordered(),
        }
    }

    /// `played` as an action, if it is legal in `state` with a step left.
    pub fn to_action(&self, state: &State<B>, played: Move) -> Option<Action> {
        let movable = |square| {
            let cell = self.size.contains(square).then(|| cell_at(self.size, square))?;
            self.movable(state).has(cell).then_some(cell)
        };
        match played {
            Move::Drag(square) => movable(square).filter(|_| self.rules.drag).map(Action::drag),
            Move::Swap(a, b) => {
                let (a, b) = (movable(a)?, movable(b)?);
                (state.code(a) != state.code(b)).then(|| Action::swap(a, b))
            }
        }
    }

    /// The tiles of a known kind.
    #[inline(always)]
    pub fn movable(&self, state: &State<B>) -> B {
        self.slots & !state.inert()
    }

    /// The tiles of each tier, white first.
    #[inline(always)]
    pub fn tiers(&self, state: &State<B>) -> [B; 5] {
        state.tiers(self.slots)
    }

    /// The tiles whose drag gives the step back.
    #[inline(always)]
    pub fn free_tiles(&self, state: &State<B>) -> B {
        let lowest = self.rules.free_drag_tier.filter(|_| self.rules.drag);
        let free = &self.tiers(state)[lowest.map_or(Tier::ALL.len(), Tier::index)..];
        free.iter().fold(B::NONE, |all, &tier| all | tier)
    }

    /// The points to be had without spending a step.
    pub fn cash(&self, state: &State<B>) -> u64 {
        self.free_tiles(state).cells().map(|cell| self.points_on(state, cell)).sum()
    }

    #[inline(always)]
    pub fn points_on(&self, state: &State<B>, cell: u32) -> u64 {
        u64::from(self.rules.points[state.tier_index(cell)])
    }

    /// Whether `action` gives its step back.
    pub fn is_free(&self, state: &State<B>, action: Action) -> bool {
        matches!(action.cells(), (cell, None) if self.free_tiles(state).has(cell))
    }
}

fn cell_at(size: Size, square: Square) -> u32 {
    (square.col * (size.rows() + 1) + size.rows() - 1 - square.row) as u32
}

/// Spreads every bit of `word` over all 64.
#[inline(always)]
pub(super) fn mix(word: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let once = (word ^ word >> 32).wrapping_mul(ODD);
    (once ^ once >> 29).wrapping_mul(ODD)
}
