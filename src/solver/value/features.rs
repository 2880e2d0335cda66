//! What the nets are told about a board. Changing any of it calls for `bench fit`.
//!
//! Each input is a few counts, capped, that together choose one row of the net's table. Boards are
//! described [`LANES`] at a time, in loops without branches, which the compiler turns into vector instructions.

use std::ops::Range;

use crate::game::MAX_FAMILIES;
use crate::solver::packed::{Bits, Engine, Queue, State, completing};

pub(super) const LANES: usize = 16;
pub(super) const FAMILY_INPUTS: usize = 14;
pub(super) const BOARD_INPUTS: usize = 20;
/// The rows of a net's table. A family's inputs choose among the first, and the board's among the rest.
pub(super) const ROWS: usize = 1024;
const FIRST_BOARD_ROW: u32 = 640;
/// The cells of the usual board, to which the larger counts are scaled.
const USUAL_AREA: u32 = 36;

/// The row that each input chooses, for each of some boards.
pub(super) struct Features {
    pub board: [[u16; LANES]; BOARD_INPUTS],
    /// A family's first input is the index of its [`TierCounts`].
    pub families: [[[u16; LANES]; FAMILY_INPUTS]; MAX_FAMILIES],
}

impl Features {
    pub const BLANK: Features =
        Features { board: [[0; LANES]; BOARD_INPUTS], families: [[[0; LANES]; FAMILY_INPUTS]; MAX_FAMILIES] };
}

/// A family's greens, blues and purples, capped: all that the quick value knows of it.
pub(super) struct TierCounts;

impl TierCounts {
    const SIZES: [u32; 3] = [6, 5, 4];
    pub const KINDS: usize = 6 * 5 * 4;

    #[inline(always)]
    pub fn index<B: Bits>(family: B, tiers: &[B; 5]) -> u32 {
        let count = |index: usize| (family & tiers[index + 1]).count().min(Self::SIZES[index] - 1);
        (count(0) * Self::SIZES[1] + count(1)) * Self::SIZES[2] + count(2)
    }
}

/// The lanes to work on for `states`. No vector holds planes wider than a word, so there a spare lane is not free.
#[inline(always)]
fn lanes<B: Bits>(states: &[State<B>]) -> Range<usize> {
    0..if B::WIDTH > u64::BITS { states.len().min(LANES) } else { LANES }
}

/// Counts the tiles of at most [`LANES`] `states`: into `tiers` for each tier, and into `families` as the
/// index of each family's [`TierCounts`].
#[inline(always)]
pub(super) fn count<B: Bits>(
    states: &[State<B>],
    slots: B,
    tiers: &mut [[u32; LANES]; 5],
    families: &mut [[u32; LANES]],
) {
    let mut planes = [[B::NONE; LANES]; 6];
    for (lane, state) in states.iter().enumerate().take(LANES) {
        for (lanes, plane) in planes.iter_mut().zip(state.planes()) {
            lanes[lane] = plane;
        }
    }
    let state = |lane: usize| State::of_planes(std::array::from_fn(|plane| planes[plane][lane]));
    for lane in lanes(states) {
        for (lanes, tiles) in tiers.iter_mut().zip(state(lane).tiers(slots)) {
            lanes[lane] = tiles.count();
        }
    }
    for (number, indices) in families.iter_mut().enumerate() {
        for lane in lanes(states) {
            indices[lane] = TierCounts::index(state(lane).family(number), &state(lane).tiers(slots));
        }
    }
}

/// Writes one board's inputs in turn.
struct Writer<'a> {
    inputs: &'a mut [[u16; LANES]],
    lane: usize,
    written: usize,
    first_row: u32,
}

impl Writer<'_> {
    /// Each count comes with the number of values that are told apart, from 0 up.
    #[inline(always)]
    fn put<const N: usize>(&mut self, counts: [(u32, u32); N]) {
        let (mut row, mut rows) = (0, 1);
        for (count, values) in counts {
            (row, rows) = (row * values + count.min(values - 1), rows * values);
        }
        self.inputs[self.written][self.lane] = (self.first_row + row) as u16;
        (self.written, self.first_row) = (self.written + 1, self.first_row + rows);
    }

    #[inline(always)]
    fn finish(self, end_row: u32) {
        debug_assert!(self.written == self.inputs.len() && self.first_row <= end_row);
    }
}

/// Some boards, field by field.
struct Boards<B> {
    tiers: [[B; LANES]; 5],
    family_bits: [[B; LANES]; 3],
    open: [B; LANES],
    /// A bit for each of the coming drops: the family's bits, then whether it is a white.
    drops: [[u32; LANES]; 4],
    /// Over all families: the cells where a white would match, and those where a higher tile would.
    white_targets: [B; LANES],
    high_targets: [B; LANES],
    /// The tiles above white that lie beside none of their kind.
    alone: [B; LANES],
}

/// Describes the boards of one game.
#[derive(Clone, Copy)]
pub(super) struct FeatureExtractor<B> {
    slots: B,
    axes: [u32; 4],
    families: usize,
    /// The top slot of each column.
    top: B,
    upper: B,
    lower: B,
    /// The slots in the middle of at most one line of three, where a tile is hard to use.
    rim: B,
    /// The slots in the middle of none.
    corners: B,
    /// What a count that grows with the board is multiplied by, in sixteenths.
    per_area: u32,
}

impl<B: Bits> FeatureExtractor<B> {
    pub fn new(engine: &Engine<B>) -> Self {
        let (slots, rows) = (engine.slots, &engine.rows);
        let union = |rows: &[B]| rows.iter().fold(B::NONE, |all, &row| all | row);
        let (mut once, mut twice) = (B::NONE, B::NONE);
        for step in engine.axes {
            let middles = slots << step & slots >> step;
            twice |= once & middles;
            once |= middles;
        }
        let third = rows.len() / 3;
        FeatureExtractor {
            slots,
            axes: engine.axes,
            families: engine.families.len(),
            top: engine.slots_from_top(0),
            upper: union(&rows[rows.len() - third..]),
            lower: union(&rows[..third]),
            rim: slots & !twice,
            corners: slots & !once,
            per_area: 16 * USUAL_AREA / slots.count().max(USUAL_AREA),
        }
    }

    /// Describes at most [`LANES`] `states`. `queue` is given only where the drops are known.
    #[inline(always)]
    pub fn extract(self, states: &[State<B>], queue: Option<&Queue>, features: &mut Features) {
        let none = [B::NONE; LANES];
        let mut boards = Boards {
            tiers: [none; 5],
            family_bits: [none; 3],
            open: none,
            drops: [[0; LANES]; 4],
            white_targets: none,
            high_targets: none,
            alone: none,
        };
        for (lane, state) in states.iter().enumerate().take(LANES) {
            for (lanes, tiles) in boards.tiers.iter_mut().zip(state.tiers(self.slots)) {
                lanes[lane] = tiles;
            }
            for (lanes, bits) in boards.family_bits.iter_mut().zip(state.family_bits()) {
                lanes[lane] = bits;
            }
            boards.open[lane] = self.slots & !state.inert();
            if let Some(queue) = queue {
                for (lanes, bits) in boards.drops.iter_mut().zip(queue.coming(state.next_drop)) {
                    lanes[lane] = bits;
                }
            }
        }
        for (number, inputs) in features.families[..self.families].iter_mut().enumerate() {
            for lane in lanes(states) {
                self.describe_family(&mut boards, number, Writer { inputs, lane, written: 0, first_row: 0 });
            }
        }
        for lane in lanes(states) {
            let inputs = &mut features.board;
            self.describe_board(&boards, Writer { inputs, lane, written: 0, first_row: FIRST_BOARD_ROW });
        }
    }

    #[inline(always)]
    fn scaled(&self, cells: B) -> u32 {
        (cells.count() * self.per_area + 8) / 16
    }

    #[inline(always)]
    fn describe_family(&self, boards: &mut Boards<B>, number: usize, mut writer: Writer) {
        let (lane, mut family, mut coming) = (writer.lane, !B::NONE, boards.drops[3][writer.lane]);
        for bit in 0..3 {
            let is_clear = number >> bit & 1 == 0;
            family &= boards.family_bits[bit][lane] ^ B::all_if(is_clear);
            coming &= boards.drops[bit][lane] ^ u64::all_if(is_clear) as u32;
        }
        let tiers = boards.tiers_in(lane);
        let whites = self.kind(family & tiers[0], boards.open[lane]);
        let greens = self.kind(family & tiers[1], boards.open[lane]);
        let blues = self.kind(family & tiers[2], boards.open[lane]);
        let purples = self.kind(family & tiers[3], boards.open[lane]);

        writer.put([(TierCounts::index(family, &tiers), TierCounts::KINDS as u32)]);
        writer.put([(self.scaled(whites.tiles), 14)]);
        writer.put([(self.scaled(whites.targets), 16)]);
        writer.put([(self.scaled(whites.targets & tiers[0]), 10)]);
        writer.put([(self.scaled(whites.tiles & whites.beside), 12)]);
        // Whites that a fall of one cell, or of two, would bring into a run.
        writer.put([
            ((whites.targets & whites.tiles >> 1).count(), 4),
            ((whites.targets & whites.tiles >> 2).count(), 4),
        ]);
        writer.put([(self.scaled(whites.tiles & self.upper), 6), ((whites.targets & self.top).count(), 4)]);
        writer.put([(coming & 0b1111, 16), (u32::from((whites.targets & self.top).any()), 2)]);
        // Whites that a fall of the other two would leave in a run, and the same of greens.
        writer.put([
            ((whites.targets & whites.tiles << 1).count(), 5),
            ((greens.targets & greens.tiles << 1).count(), 3),
            ((greens.targets & greens.tiles >> 1).count(), 3),
        ]);
        // The whites in hand, and those among the next seven drops.
        writer.put([(whites.tiles.count(), 10), (u64::from(coming & 0x7f).count(), 5)]);
        writer.put(greens.chain(&whites));
        writer.put(blues.chain(&greens));
        writer.put(purples.chain(&blues));
        writer.put([
            ((greens.targets & (whites.tiles | whites.beside & tiers[0])).count(), 4),
            ((whites.ready() & greens.targets).count(), 3),
            (u32::from((whites.ready() & greens.targets & blues.targets).any()), 2),
            (greens.tiles.count().saturating_sub(4) / 2, 3),
        ]);
        writer.finish(FIRST_BOARD_ROW);

        boards.white_targets[lane] |= whites.targets;
        boards.high_targets[lane] |= greens.ready() | blues.ready() | purples.ready();
        boards.alone[lane] |= greens.alone() | blues.alone() | purples.alone();
    }

    #[inline(always)]
    fn kind(&self, tiles: B, open: B) -> Kind<B> {
        let mut beside = B::NONE;
        for step in self.axes {
            beside |= tiles << step | tiles >> step;
        }
        Kind { tiles, targets: completing(tiles, open, &self.axes), beside }
    }

    #[inline(always)]
    fn describe_board(&self, boards: &Boards<B>, mut writer: Writer) {
        let (lane, tiers) = (writer.lane, boards.tiers_in(writer.lane));
        let (whites, others) = (tiers[0], self.slots & !tiers[0]);
        let (white_targets, high_targets) = (boards.white_targets[lane], boards.high_targets[lane]);
        for tiles in [tiers[1], tiers[2], tiers[3]] {
            writer.put([(self.scaled(tiles & self.upper), 5), (self.scaled(tiles & self.lower), 6)]);
            writer.put([(self.scaled(tiles & self.rim), 9)]);
        }
        writer.put([(self.scaled(others), 26)]);
        writer.put([(tiers[4].count(), 3), (self.scaled(self.slots & !boards.open[lane]), 6)]);
        let [right, up, up_right, down_right] = self.axes;
        let lines = |step: u32| whites & whites << step & whites >> step;
        writer.put([(self.scaled(lines(right)), 16)]);
        writer.put([(self.scaled(lines(up)), 16)]);
        writer.put([(self.scaled(lines(up_right)) + self.scaled(lines(down_right)), 20)]);
        writer.put([(self.scaled(others & self.top), 7), ((others & self.corners).count(), 6)]);
        writer.put([(self.scaled(others >> 1 & whites), 12)]);
        writer.put([(self.scaled(white_targets & whites), 16)]);
        writer.put([(self.scaled(white_targets & others), 14)]);
        writer.put([(self.scaled(white_targets & self.lower), 10)]);
        writer.put([((high_targets & white_targets).count(), 5)]);
        writer.put([(self.scaled(high_targets), 10)]);
        writer.put([(self.scaled(boards.alone[lane]), 14)]);
        // Which of the coming drops are the same as the one after.
        let mut differs = 0;
        for bit in 0..3 {
            differs |= boards.drops[bit][lane] ^ boards.drops[bit][lane] >> 1;
        }
        writer.put([(!differs & boards.drops[3][lane] & 0b1_1111, 32)]);
        writer.finish(ROWS as u32);
    }
}

impl<B: Bits> Boards<B> {
    #[inline(always)]
    fn tiers_in(&self, lane: usize) -> [B; 5] {
        let tiers = &self.tiers;
        [tiers[0][lane], tiers[1][lane], tiers[2][lane], tiers[3][lane], tiers[4][lane]]
    }
}

/// The tiles of one family and tier.
struct Kind<B> {
    tiles: B,
    /// The cells where one more would make a run.
    targets: B,
    /// The cells next to any of them.
    beside: B,
}

impl<B: Bits> Kind<B> {
    /// The targets, if there is a third tile to bring to one.
    #[inline(always)]
    fn ready(&self) -> B {
        self.targets & B::all_if(self.tiles.count() >= 3)
    }

    #[inline(always)]
    fn alone(&self) -> B {
        self.tiles & !self.beside
    }

    /// How near these are to a merge: by a swap, by a merge of the tier `below` that lands beside or in
    /// line with them, or by a fall.
    #[inline(always)]
    fn chain(&self, below: &Kind<B>) -> [(u32, u32); 4] {
        let lands_beside = u32::from((below.ready() & self.beside).any());
        let lands_in_line = 2 * u32::from((below.ready() & self.targets).any());
        let falls_in = (self.targets & (self.tiles >> 1 | self.tiles >> 2)).any();
        [
            (self.tiles.count(), 4),
            (self.targets.count(), 3),
            (lands_beside + lands_in_line, 3),
            (u32::from(falls_in), 2),
        ]
    }
}
