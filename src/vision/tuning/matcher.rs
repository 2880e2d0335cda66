//! The numbers by which a cell is named. `zhaohe bench reader` and `zhaohe bench rules` check a change to them.

/// The greatest difference between two pictures of one tile. Set on the worn copies of `bench reader`,
/// between the worst pair of one kind and the best pair of two.
pub const SAME: f32 = 0.30;

pub mod matching {
    /// A template that differs by more than this factor of the best one's difference, or of `SAME`, is
    /// not looked into point by point.
    pub const NEAR: f32 = 1.5;
    /// The kinds in play are known once a card has been named in one cell of this many.
    pub const CARDS_ONE_IN: usize = 2;
}

pub mod thumbnail {
    /// The part of a cell that a whole tile's thumbnail shows.
    pub const TILE_WINDOW: f32 = 0.75;
    /// Contrast below this many levels is noise, and is not stretched to look like a shape.
    pub const NOISE: f32 = 4.0;
    /// Shape decides, since light changes colour; colour only orders templates of like shape.
    pub const COLOUR_WEIGHT: f32 = 0.4 / 255.0;
    /// Numbers that are compared at once.
    pub const LANES: usize = 8;
}

pub mod shortlist {
    /// The most templates that are slid over one cell.
    pub const SHORTLIST: usize = 5;
    /// A template is slid only if its thumbnail is this similar, and this near the most similar.
    pub const LEAST_SIMILARITY: (f32, f32) = (0.45, 0.15);
    /// Once a thumbnail is this similar, no other place in the cell is tried.
    pub const PLAINLY_THERE: f32 = 0.96;
    /// The most templates that are looked into closely under a cover.
    pub const COVERED_SHORTLIST: usize = 4;
    /// Less of a template's detail than this, before it is slid, is chance.
    pub const PROMISING_SUPPORT: f32 = 0.08;
    /// A pose that was slid to is kept unless it loses this much support: it fits more finely.
    pub const SLID_IS_BETTER: f32 = 0.03;
}

pub mod loose {
    /// A crop's shorter side is between these shares of a cell.
    pub const SIDES: (f32, f32) = (0.52, 1.25);
    pub const SIDE_STEP: f32 = 1.13;
    /// Places tried are this share of the window apart.
    pub const PLACE_STEP: f32 = 0.11;
    /// Samples by which a crop may stick out of its cell.
    pub const OVERHANG: f32 = 3.5;
    /// Cells whose thumbnails are this similar are of one kind.
    pub const SAME_KIND: f32 = 0.97;
    /// A place's thumbnail must be this similar to be looked into.
    pub const PROMISING: f32 = 0.65;
    /// Kinds of cell that are looked into for each crop, if they come this near the likeliest.
    pub const TRIES: usize = 4;
    pub const RIVAL: f32 = 0.08;
    /// A crop that fits no cell with this correlation is not on the board.
    pub const PRESENT: f32 = 0.75;
}

pub mod reference {
    /// Corners are cut at this sum of distances: behind round tiles they show a chequered board.
    pub const CORNER: f32 = 21.0;
    /// A badge, wide or tall, lies right of and below one of these points.
    pub const BADGE: [(f32, f32); 2] = [(1.0, 6.0), (4.0, 3.0)];
    pub const MAX_STEPS: usize = 8;
    /// A step shorter than this many samples ends the sliding.
    pub const SETTLED: f32 = 0.06;
    /// Samples that a single step may move; the slopes say nothing of what is further off.
    pub const LONGEST_STEP: f32 = 1.5;
    /// Keeps a featureless tile where it is.
    pub const STIFFNESS: f32 = 50.0;
    /// A point this near the colour behind the sprite shows it. The real cards' own pattern is fainter.
    pub const GROUND: f32 = 32.0;
    /// A flat point of a sprite tells as much as a step of this many levels.
    pub const FLAT_DETAIL: f32 = 20.0;
    /// A change of this many levels a sample is a line.
    pub const LINE: f32 = 20.0;
}

pub mod whole {
    /// The most that a breathing sprite changes its width against its height, in the real screenshot.
    pub const SQUASH: f32 = 1.16;
}

pub mod fit {
    /// No moved limb makes up for a greater difference than this.
    pub const HOPELESS: f32 = 1.2;
}

pub mod backdrop {
    /// A point is the board behind a tile if it is this near the corners' colour, and not if it is that far.
    pub const GROUND: (f32, f32) = (18.0, 45.0);
    /// The most levels by which scenery that shows through a board changes it.
    pub const SHOWING_THROUGH: f32 = 70.0;
    /// Keeps a quarter that shows little of the board near the shade of the others.
    pub const SHARED: f32 = 0.05;
}

pub mod limbs {
    /// Points across a part of a sprite that moves as one, and how many samples it may move: what the
    /// copies of one creature in the real screenshot need.
    pub const LIMB: usize = 7;
    pub const LIMB_REACH: f32 = 1.3;
}

pub mod differences {
    /// Lines suffer more from scaling and JPEG than tone does, so they count for less.
    pub const LINES: f32 = 0.52;
    /// Energy that is added to every tile's tone and lines, so that noise on a plain tile is no
    /// great difference.
    pub const NOISE: (f32, f32) = (200.0, 27.0);
    /// A single tile may shimmer: its contrast by this share, and its level by this much.
    pub const SHIMMER: (f32, f32) = (0.15, 20.0);
}

pub mod agreement {
    /// The levels by which a flat point may be off, in colour and in tint alone. Twice what JPEG at
    /// quality 60 does to the real cards.
    pub const TOLERANCE: [f32; 2] = [34.0, 20.0];
    /// A point on an edge may also be off by this share of the step to its neighbour: scaling, and
    /// JPEG's coarser tints, move an edge by about as much.
    pub const EDGE_TOLERANCE: [f32; 2] = [0.6, 0.9];
    /// This many points may disagree on a tile with nothing on it.
    pub const SPECKS: usize = 8;
    /// A veil is looked for where this many points disagree, and is kept if it explains as many.
    pub const SMALLEST_VEIL: usize = 30;
    /// What shows through a veil follows the template this closely. Some points of anything fit a thick one.
    pub const VEIL_CORRELATION: f32 = 0.93;
    /// Veils are proposed by blocks this many points across, and this far apart.
    pub const BLOCK: (usize, usize) = (8, 6);
    /// Under a thick veil the tolerance shrinks with the contrast, but noise does not: this much stays.
    pub const VEILED_TOLERANCE: f32 = 0.45;
    /// A veil that is further from grey than this could be a sprite's own new colour.
    pub const GREY_VEIL: f32 = 25.0;
    /// A sprite is recoloured if this share of what disagrees lies on it, ...
    pub const ON_SPRITE: f32 = 0.85;
    /// ... its lines there still follow the template's with this correlation, ...
    pub const SAME_LINES: f32 = 0.6;
    /// ... and this share of the error is another tint.
    pub const IN_TINT: f32 = 0.3;
    /// A sprite is in another pose if at most this many points disagree, ...
    pub const POSE_POINTS: usize = 32;
    /// ... and for this share of them each picture has the other's colour, to within so many levels, no
    /// more than so many points away. The real screenshot's nodding creatures do for all of up to 30 points;
    /// hats drawn on them and other hues, for under half.
    pub const POSE: (f32, f32, usize) = (0.8, 26.0, 3);
}

pub mod veil {
    use std::ops::RangeInclusive;

    /// How much of a tile's contrast a veil leaves. Below this, a JPEG's noise is as strong as the sprite;
    /// above 1 it is a tile that lights up.
    pub const GAIN: RangeInclusive<f32> = 0.2..=1.6;
    /// The most levels that a glow adds on top, and that a shadow takes away.
    pub const GLOW: f32 = 100.0;
    pub const SHADOW: f32 = 25.0;
    /// A level above this may have been clipped, and says nothing of the veil.
    pub const CLIPPED: f32 = 248.0;
    /// The least variance in a template's points from which a gain can be told.
    pub const LEAST_VARIANCE: f32 = 300.0;
    pub const LEAST_POINTS: f32 = 12.0;
}

pub mod support {
    use super::SAME;

    /// A covered tile is named from this share of its detail. Other creatures of the real game and of
    /// `practice` agree with less, or differ in what is visible.
    pub const LEAST_SUPPORT: f32 = 0.22;
    /// From this share if the cover is known to lie there, so that it was not made to fit.
    pub const LEAST_SUPPORT_BESIDE_KNOWN: f32 = 0.17;
    /// From this share a cell is more likely a covered tile than a new one.
    pub const GLIMPSE: f32 = 0.17;
    /// From this share it is, whatever colour its card is.
    pub const WHOLE_SPRITE: f32 = 0.95;
    /// What leaves the card's edge alone may be another creature. Those of one tier in `practice` share up
    /// to a third of their detail. So it takes this much to be glimpsed, and this much to be named.
    pub const LEAST_SUPPORT_WITHIN_CARD: (f32, f32) = (0.37, 0.45);
    /// With less support than this, a card must show this share as much of its lines.
    pub const LINES_ASKED: (f32, f32) = (0.6, 0.9);
    /// A gem with stripes is another kind, and still shows half of the plain one.
    pub const LEAST_SUPPORT_OF_GEM: f32 = 0.62;
    /// A cover comes from outside if it hides this share of the ground at the card's edge.
    pub const FROM_OUTSIDE: f32 = 0.15;
    /// A hat that only touches the edge does so with fewer points than this.
    pub const AT_THE_EDGE: usize = 6;
    /// How far the visible points may differ with half of the detail or less, and with all of it. Leaving
    /// points out helps a wrong template too, while a cover's blurred edge spoils a right one.
    pub const VISIBLE_SAME: (f32, f32) = (0.9 * SAME, 1.25 * SAME);
    /// If it differs by more than this, those points agree by chance, and are no support.
    pub const BY_CHANCE: f32 = 1.3 * SAME;
    /// The share of a card's ground that must be seen, since the tiers of one family can differ in nothing
    /// else, unless its sprite leaves fewer points than this.
    pub const LEAST_GROUND: (f32, usize) = (0.12, 60);
    /// A veil on the ground must lie on this share of the visible sprite too, or it is another card.
    pub const VEIL_ON_SPRITE: f32 = 0.7;
    /// A template with less support than this is no rival to one that is accepted.
    pub const RIVAL_SUPPORT: f32 = 0.15;
    /// Nor is one that has this much less, if it is not accepted itself or has only half as much.
    pub const SUPPORT_LEAD: f32 = 0.2;
    /// Two templates are told apart by at least this many points, of which the loser may win this share.
    pub const TELLING: (usize, f32) = (8, 0.25);
    /// They differ at a point by this share of the tolerance. Noise is the same in both, so it can be less.
    pub const TELLING_TOLERANCE: f32 = 0.6;
}

pub mod hats {
    /// Fewer points than this may be noise. A hat a third of a card wide makes about 50.
    pub const SMALLEST_HAT: usize = 14;
    /// A mark is in a corner if its centre is this many samples from the tile's, both ways.
    pub const CORNER: f32 = 5.5;
    /// Two cells have the same thing on them if this share of each lies in the other, ...
    pub const SAME_PLACE: f32 = 0.6;
    /// ... and their mean colours are this near.
    pub const SAME_COLOUR: f32 = 45.0;
}

pub mod lines {
    /// A line is there if the cosine between the two changes of colour is this, ...
    pub const SAME_DIRECTION: f32 = 0.9;
    /// ... and the cell's has from this share to this multiple of the template's energy.
    pub const STRENGTH: (f32, f32) = (0.04, 2.5);
    /// How many samples a sprite may be from where it was taught.
    pub const REACH: i8 = 2;
    /// One point in so many is enough to tell roughly where it is.
    pub const QUICK: usize = 3;
}

pub mod elimination {
    /// The share of its lines that a template must show, and its lead over any other name, where every family in play
    /// has a look of that tier, ...
    pub const AMONG_KNOWN: (f32, f32) = (0.2, 0.1);
    /// ... and where the cell may be a kind that has none.
    pub const AMONG_UNKNOWN: (f32, f32) = (0.36, 0.15);
    /// The share of a template's ground that must show in its own colour, to within so many levels.
    pub const GROUND_SHOWN: (f32, f32) = (0.25, 26.0);
    /// With fewer points of ground, a template shows next to nothing of its card.
    pub const LEAST_GROUND: usize = 60;
    /// In one cell alone, fewer points of another colour than this are more likely a badge or a mark.
    pub const LEAST_RECOLOURED: usize = 36;
    /// Cells whose thumbnails are this similar show the same thing, which a cover seldom makes.
    pub const TWINS: f32 = 0.96;
}
