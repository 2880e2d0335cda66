//! The board's shape and rules in packed form, and translating to and from the plain engine.

use super::columns::Columns;
use super::runs::Runs;
use super::{Action, Bits, Code, Cpu, State};
use crate::game::{Board, Cell, Family, MAX_FAMILIES, Move, Position, Rules, Size, Square, Tier, Tile};

/// What stays the same through a game: the board's shape, the rules and the families' numbers.
pub(in crate::solver) struct Engine<B> {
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
    /// A tile's points times its family's weight, by the family's number and the tier's index.
    pub(super) weighted_points: [[f64; 5]; MAX_FAMILIES],
    pub(super) columns: Columns<B>,
}

/// Whether a board of this size fits planes of `B`.
pub(in crate::solver) fn fits<B: Bits>(size: Size) -> bool {
    (size.rows() + 1) * size.cols() <= B::WIDTH as usize
}

impl<B: Bits> Engine<B> {
    /// `families` are at most eight, and include all of the position's.
    pub fn new(position: &Position, families: Vec<Family>, cpu: Cpu) -> Engine<B> {
        let (rules, size) = (*position.rules(), position.board().size());
        assert!(fits::<B>(size), "a {size} board needs wider planes");
        let mut rows = vec![B::NONE; size.rows()];
        for (square, _) in position.board().cells().filter(|&(_, cell)| !rules.stays(cell)) {
            rows[size.rows() - 1 - square.row] |= B::bit(cell_at(size, square));
        }
        let slots = rows.iter().fold(B::NONE, |all, &row| all | row);
        let stride = size.rows() as u32 + 1;
        let axes = [stride, 1, stride + 1, stride - 1];
        let mut weighted_points = [[0.0; 5]; MAX_FAMILIES];
        for (points, &family) in weighted_points.iter_mut().zip(&families) {
            *points = Tier::ALL.map(|tier| rules.weighted_points(Tile { family, tier }));
        }
        Engine {
            cpu,
            rules,
            size,
            families,
            slots,
            rows,
            axes,
            weighted_points,
            columns: Columns::new(size, slots),
        }
    }

    /// `board` with no points yet and the queue at its start.
    pub fn pack(&self, board: &Board) -> State<B> {
        let mut state = State::default();
        for (square, cell) in board.cells() {
            state.put(B::bit(cell_at(self.size, square)) & self.slots, self.code(cell));
            if self.rules.counts_bonuses() {
                state.set_bonus(cell_at(self.size, square), board.bonus(square));
            }
        }
        state.has_runs = Runs::find(&state, self.slots, &self.axes).exist();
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

    /// In each column, the slot that has `depth` slots above it.
    pub fn slots_from_top(&self, depth: usize) -> B {
        let column = |col: u32| {
            let cells = (col * self.axes[0]..(col + 1) * self.axes[0]).rev();
            cells.filter(|&cell| self.slots.has(cell)).nth(depth)
        };
        (0..self.size.cols() as u32).filter_map(column).fold(B::NONE, |all, cell| all | B::bit(cell))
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
    pub fn free_points(&self, state: &State<B>) -> u64 {
        self.free_tiles(state).cells().map(|cell| self.points_on(state, cell)).sum()
    }

    /// What dragging the tile on `cell` scores.
    #[inline(always)]
    pub fn points_on(&self, state: &State<B>, cell: u32) -> u64 {
        let code = state.code(cell);
        if !B::WEIGHTED {
            return u64::from(self.rules.points[code.tier_index()]);
        }
        let times = 1.0 + self.rules.per_bonus.value() * f64::from(state.bonus(B::bit(cell)));
        Rules::rounded(self.weighted_points[code.family()][code.tier_index()] * times)
    }

    /// Whether `action` gives its step back.
    pub fn is_free(&self, state: &State<B>, action: Action) -> bool {
        matches!(action.cells(), (cell, None) if self.free_tiles(state).has(cell))
    }
}

fn cell_at(size: Size, square: Square) -> u32 {
    (square.col * (size.rows() + 1) + size.rows() - 1 - square.row) as u32
}
