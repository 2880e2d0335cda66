//! The numbers by which a board is found. Where one gives no other reason, it was set by trial on the screenshots of
//! `zhaohe bench screens` and their altered copies, which is also what checks a change to it.

pub mod boards {
    /// The most boards that are offered.
    pub const MAX_BOARDS: usize = 5;
    /// A board of gems can have as little as this share of the strength of a diagram with more cells.
    pub const RIVAL_STRENGTH: f32 = 0.1;
    /// A grid whose cells are longer than so many times their width needs this strength: twice what scenery has shown.
    pub const STRETCHED: (f32, f32) = (1.35, 2.0);
}

pub mod pyramid {
    /// The finest level has at most this many pixels, which bounds the time for any screenshot.
    pub const MAX_PIXELS: usize = 1_100_000;
    /// A level narrower than this cannot hold three cells.
    pub const MIN_SIDE: usize = 24;
}

pub mod seeds {
    use std::ops::Range;

    /// Differences are summed over squares of this many pixels.
    pub const BLOCK: usize = 8;
    /// A window reaches this many blocks to each side of its middle one.
    pub const REACH: usize = 2;
    /// The pitches that one level answers for: an octave, and some overlap with the next.
    pub const PITCHES: Range<f32> = 9.5..21.0;
    /// Shifts are tried below this, which leaves room for the longer side of an oblong cell.
    pub const SHIFTS: usize = 30;
    pub const MIN_SHIFT: usize = 7;
    /// A cell's longer side is at most this many times its shorter, as when a 21:9 screen is shown at 4:3.
    pub const MAX_ASPECT: f32 = 1.8;
    /// The least share of the difference that must vanish at the pitch, on both axes.
    pub const MIN_DIP: f32 = 0.12;
    /// Added to a window's usual difference, so that faint patterns make no deep dip.
    pub const FAINT: f32 = 12.0;
    /// Pitches within this share of each other are tuned to the same one.
    pub const SAME_PITCH: f32 = 0.06;
    /// Inside a grid, a seed of more than this share of its pitch cannot be tiles within its cells.
    pub const ECHO_PITCH: f32 = 0.6;
}

pub mod growing {
    /// The most seeds of one level that are grown.
    pub const SEEDS_PER_LEVEL: usize = 7;
    /// Once there is a conclusive board, a seed needs this share of its seed's dip to be grown.
    pub const RIVAL_DIP: f32 = 0.5;
    /// The same for a seed elsewhere with larger cells: the board so far may be a diagram of that one.
    pub const LARGER_RIVAL_DIP: f32 = 0.25;
    /// A pitch this many times another is a multiple of it, and not the same one.
    pub const COARSER: f32 = 1.5;
    /// A seed whose cells fit each other less than this is dropped.
    pub const MIN_FIT: f32 = 0.2;
    /// The share of a cell that the image's border may cut off.
    pub const OVERHANG: f32 = 0.25;
    /// The same while a seed spreads, when its borders may still be half a cell out.
    pub const SPREADING_OVERHANG: f32 = 0.6;
    /// How far the pitch may be tuned in each round of spreading, as a share of itself.
    pub const SPREADING_SLACKS: [f32; 3] = [0.03, 0.03, 0.02];
    /// The same at full resolution: after twins have set the pitch, and without them.
    pub const TWINNED_SLACK: f32 = 0.008;
    pub const TWINLESS_SLACK: f32 = 0.025;
    /// How far aligning may move the borders, in cells: of cards, and of tiles with no frame.
    pub const FRAMED_SHIFT: f32 = 0.24;
    pub const UNFRAMED_SHIFT: f32 = 0.15;
    /// Aligning and bounding take turns until they agree, at most this often.
    pub const ALIGNING_ROUNDS: usize = 4;
    /// In a rectangle that the user gave, a cell's longer side is at most this many times its shorter.
    pub const MAX_GIVEN_ASPECT: f32 = 2.0;
    /// A grid that is too large is measured up to this many rows and columns.
    pub const LARGEST_MEASURED: usize = 30;
    /// An outermost line is foreign to the board if at most this share of it has twins there, while
    /// at least that share of the board has. By chance that befalls six tiles once in 200 boards.
    pub const FOREIGN_TWINNED: f32 = 0.2;
    pub const BOARD_TWINNED: f32 = 0.75;
    /// A line whose cells are twins of each other to this share is one of stones.
    pub const STONES_TWINNED: f32 = 0.6;
    /// Unless its edges run on from cell to cell by this share of those within one: then it is the board's frame.
    pub const FRAME_CROSSING: f32 = 0.65;
}

pub mod faces {
    /// A face whose colours deviate less than this, of 255, is too plain to be anything's twin.
    pub const PLAIN: f32 = 7.0;
    /// The squared difference of two faces, as a share of their detail, from unrelated to surely twins.
    pub const TWIN_DIFFERENCE: (f32, f32) = (0.3, 0.1);
}

pub mod occupancy {
    /// The variance of an edge sample that is steady from cell to cell.
    pub const STEADY: f32 = 0.02;
    /// What a cell without a tile costs the board that includes it, where a sure tile earns 1.
    pub const GAP_COST: f32 = 0.14;
    /// The pitch is corrected by twins only if they give this many measurements.
    pub const MIN_TWIN_PAIRS: usize = 4;
    /// Fits are measured against an ordinary tile's, but never against less than this.
    pub const MIN_USUAL_FIT: f32 = 0.1;
    /// The fits at which an outline starts to count as a tile's and counts in full: as shares of an
    /// ordinary tile's, and as they are. Scenery fits a vague average outline as well as tiles do.
    pub const RELATIVE_FIT: (f32, f32) = (0.45, 0.9);
    pub const ABSOLUTE_FIT: (f32, f32) = (0.2, 0.5);
    /// How surely an outline alone tells a tile, where a twin gives 1.
    pub const OUTLINE_ALONE: f32 = 0.8;
    /// The fits over which two cells outside the core come to be trusted as twins.
    pub const STONE_FIT: (f32, f32) = (0.1, 0.25);
    /// A cell counts as a tile from this presence on.
    pub const PRESENT: f32 = 0.3;
}

pub mod align {
    /// The samples in one cell of a folded profile.
    pub const BINS: usize = 128;
    /// What edges that cross a border count against it, beside its symmetry.
    pub const CROSSING_WEIGHT: f32 = 0.7;
    /// The most lines of the screenshot that a full-size profile sums.
    pub const MAX_LINES: usize = 160;
}

pub mod board_evidence {
    /// A board has at least this many tiles, and they fill this share of it.
    pub const MIN_TILES: usize = 5;
    pub const MIN_FILL: f32 = 0.4;
    /// Tiles differ from each other by at least this much, of 255. Wallpaper's do not.
    pub const MIN_VARIETY: f32 = 5.0;
    /// Tiles are colourful if they differ this much apart from the chief way in which they differ, as ink
    /// on paper does not. Otherwise they must differ more than letters do.
    pub const MIN_COLOURFULNESS: f32 = 2.0;
    pub const MIN_GREY_VARIETY: f32 = 25.0;
    /// The least strength of a board, for each of its cells.
    pub const MIN_STRENGTH: f32 = 0.07;
    /// From this regularity on, tiles have a common frame, such as a card's.
    pub const FRAMED: f32 = 0.4;
    /// A board's sides are crossed by at most this many edges, to one in its cells.
    pub const MAX_CROSSING: f32 = 0.95;
    /// The shares of tiles with a twin between which the need for a common outline fades.
    pub const TWINS_FOR_OUTLINE: (f32, f32) = (0.85, 0.2);
    /// The tiles of a real board mostly have twins: more than this share.
    pub const MOST_TWINNED: f32 = 0.7;
    /// A row or column outside that is fuller than this belongs with the tiles.
    pub const SPILLS: f32 = 0.5;
    /// Cells that surely are cells have at least this regularity and at most this crossing.
    pub const CLEAR_REGULARITY: f32 = 0.25;
    pub const CLEAR_CROSSING: f32 = 0.7;
    /// How each measure scales the strength: where it counts least and most, and the factor at the least. Without
    /// them a table of letters passes for a board.
    pub const BY_COLOURFULNESS: ((f32, f32), f32) = ((0.0, 3.0 * MIN_COLOURFULNESS), 0.3);
    pub const BY_SPILL: ((f32, f32), f32) = ((1.0, 0.3), 0.3);
    /// The crossings from cells that straddle tiles to cells that part them, and what the former still count.
    pub const CROSSING: (f32, f32) = (1.3, 0.3);
    pub const STRADDLING_WEIGHT: f32 = 0.1;
    /// What a grid with no twins still counts, where twins throughout add 1.
    pub const TWINLESS_WEIGHT: f32 = 0.3;
}

pub mod sides {
    /// Samples across a whole cell.
    pub const SAMPLES: f32 = 16.0;
    /// The rim of a cell that is left out, since the gap between cards shows whatever lies behind them.
    pub const RIM: f32 = 0.05;
    /// The thinnest slice of a cell that tells anything, and the thickest that is compared.
    pub const THINNEST: f32 = 0.14;
    pub const THICKEST: f32 = 0.4;
    /// The slice of a covered cell that must still show. Thinner ones of gems are bare ground.
    pub const UNCOVERED: f32 = 0.3;
    /// Slices show the same thing if their squared difference is at most this share of their detail.
    /// In `bench screens` the slices of cut rows are mostly under 0.2, and those of scenery over 0.6.
    pub const SAME_SLICE: f32 = 0.35;
    /// A slice whose colours vary less than this along it, of 255, is a frame or a margin.
    pub const PLAIN: f32 = 6.0;
    /// Whole cells that correlate this well show the same tile, though one be under a translucent cover.
    pub const SAME_SHAPE: f32 = 0.75;
}

pub mod holes {
    /// A cell that may hold a tile more surely than this is no hole. Gems have no frame whose lack would
    /// tell, so among them only a notch may be that doubtful.
    pub const MAX_PRESENCE: f32 = 0.6;
    pub const MAX_PRESENCE_AMONG_GEMS: f32 = 0.05;
    /// The samples across the middle of a cell, which spans this share of it.
    pub const SIDE: usize = 7;
    pub const MIDDLE: f32 = 0.7;
    /// Two colours this close, of 255 in every channel, are the same scenery.
    pub const SAME: u8 = 18;
    /// The share of a hole that must be scenery, and of a notch that has its mirror image across the board.
    pub const MIN_SCENERY: f32 = 0.7;
    pub const MIN_SCENERY_IF_MIRRORED: f32 = 0.35;
    /// The ways out of a cell that are tried, the samples along each, and how many must be clear in a hole.
    pub const RAYS: usize = 16;
    pub const RAY_STEPS: usize = 24;
    pub const MIN_CLEAR_RAYS: usize = 4;
    /// How far past a cell its surroundings are sampled, in cells. An effect may spill over the nearest.
    pub const REACHES: [f32; 6] = [0.2, 0.3, 0.4, 0.55, 0.7, 0.85];
    /// Points in a cell's corner, where a card's colour shows, or the panel on which gems lie.
    pub const CORNER: [[f32; 2]; 3] = [[0.1, 0.1], [0.1, 0.18], [0.18, 0.1]];
    /// A cell with this many corners like the tiles' has the board's own ground in it.
    pub const GROUND_CORNERS: usize = 3;
}

pub mod refine {
    /// Templates speak for a board only if they name this share of its cells.
    pub const RECOGNISED: f32 = 0.3;
    /// A later candidate must have this many times the named cells of an earlier one to beat it.
    pub const CLEARLY_MORE: f32 = 1.1;
}

pub mod outline {
    /// A row or column beside the board joins it if this share of it is named.
    pub const JOINS: f32 = 0.6;
    /// The middle share of its cells that must be inside the picture.
    pub const SHOWN: f32 = 0.6;
}

pub mod upright {
    use crate::vision::{Rect, Region};

    /// What is looked at, in board widths and heights: the board, and where its counter usually is.
    pub const LOOKED_AT: Region = Region(Rect { x: -0.1, y: -0.2, w: 2.35, h: 1.3 });
    /// A cell is shrunk to this many pixels at most. Badges need 40.
    pub const CELL_PIXELS: f32 = 64.0;
    /// How many cells are held against the templates, each way up.
    pub const CELLS_TRIED: usize = 12;
    /// Templates speak for a way up only if their mean confidence is this high: about half are named.
    pub const RECOGNISED: f32 = 0.35;
    /// With this mean confidence nearly every cell is named, and closely.
    pub const WELL_READ: f32 = 0.8;
    /// What another way up must gain in mean confidence. A symmetric gem gains nothing but noise,
    /// about 0.01, and a mirrored card with only a scarf to tell it by gains about 0.1.
    pub const CLEARLY_BETTER: f32 = 0.04;
    /// One badge can be a sprite's accident, and two cannot.
    pub const BADGES_NEEDED: usize = 2;
}
