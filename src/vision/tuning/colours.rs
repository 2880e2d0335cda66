//! The numbers by which a screen's filter and a card's tier are told. `zhaohe bench changes` checks them.

pub mod filter {
    /// How far a usual filter goes: in brightness, warmth, green cast and gamma, as logarithms; in the level of
    /// black, and its red and blue; in saturation; in the six shares that one channel takes from another, as a
    /// colour-blind mode does; and in a fade to one side, to the top, to both sides, and to top and bottom.
    pub const USUAL_AMOUNTS: [f32; 18] =
        [0.4, 0.35, 0.12, 0.3, 20.0, 10.0, 10.0, 0.3, 0.15, 0.15, 0.15, 0.15, 0.15, 0.15, 0.1, 0.1, 0.1, 0.1];
    /// A night light takes this share as much from green as from blue.
    pub const GREEN_IN_WARMTH: f32 = 0.42;
    /// What each channel adds to the grey that a colour fades to, as in BT.601.
    pub const LUMA: [f32; 3] = [0.299, 0.587, 0.114];
    /// A level above this may have been clipped.
    pub const CLIPPED: f32 = 248.0;
    /// A tint of which a filter leaves this share is restored by half, and a fainter one hardly at all.
    pub const FAINTEST: f32 = 0.1;
}

pub mod tiers {
    use crate::vision::colour::Colour;

    /// Measured on the real game, but for its orange, which has not been seen.
    pub const CARD_COLOURS: [Colour; 5] = [
        Colour::new(223.0, 221.0, 223.0),
        Colour::new(153.0, 215.0, 145.0),
        Colour::new(127.0, 161.0, 234.0),
        Colour::new(190.0, 112.0, 222.0),
        Colour::new(245.0, 168.0, 80.0),
    ];
    /// By how many levels a card may differ from those with no filter to blame. Little of a purple shows.
    pub const SHADE_NOISE: [f32; 5] = [9.0, 11.0, 11.0, 16.0, 24.0];
    /// What it costs to take a card for each tier. Every drop is white, and each tier takes three of the last.
    pub const RARITY: [f32; 5] = [0.0, 0.25, 0.5, 1.2, 2.0];
    /// The lightest and the darkest level of a card's drawing, and by how much they may differ. They tell a white
    /// card in green light from a green one, and a gamma from a gain.
    pub const LIGHTEST: (f32, f32) = (230.0, 18.0);
    pub const DARKEST: (f32, f32) = (32.0, 30.0);
    /// A card is at least this bright: a white one, and a coloured one. Grey rock is darker.
    pub const BRIGHT: (f32, f32) = (165.0, 150.0);
    /// A card's colour is taken this many samples from its centre, which is just inside its edge.
    pub const RIM: i8 = 12;
    /// Where its edge is looked for, in samples from the middle of a side.
    pub const ALONG_A_SIDE: [f32; 5] = [-9.0, -4.5, 0.0, 4.5, 9.0];
    /// Colours are one card's if they differ by this share of its brightest level, whatever the dimming.
    pub const SAME_GROUND: f32 = 0.09;
    /// Only a card whose rim is this bare, and which has a sprite at one point in so many, tells of the filter.
    pub const BARE: f32 = 0.4;
    pub const SPRITE_ONE_IN: usize = 12;
    /// The darkest card is 0.7 as light as a sprite's highlights, and 0.5 under a dark gamma.
    pub const LEAST_LIGHT: f32 = 0.5;
    /// A board is one of cards if one cell in this many is. Holes and large sprites leave few.
    pub const CARDS_ONE_IN: usize = 4;
    /// With no more chroma than this in its sprites, the screen is grey or sepia.
    pub const COLOURLESS: f32 = 22.0;
    /// The commonest shades that are each tried as every tier, and how often tiers and filter are then fitted in turn.
    pub const SHADES_TRIED: usize = 4;
    pub const ROUNDS: usize = 4;
    /// A card has a tier if its squared miss is at most this.
    pub const NEAR: f32 = 5.0;
    /// With at most this cost for each card, no better filter is sought. The real screenshot has 0.4.
    pub const PLAIN_COST: f32 = 0.9;
    /// What a new filter must save, so that noise does not change it from frame to frame.
    pub const CLEARLY_BETTER: f32 = 6.0;
    /// A way of giving tiers that costs no more than this above the best may be the true one.
    pub const IN_DOUBT: f32 = 2.0;
    /// No screen has an odder filter. Another game's tiles would need one to pass for cards.
    pub const ODDEST: f32 = 45.0;
}

pub mod known {
    /// Fewer cells than this are a preview or one tile, and do not tell the filter.
    pub const LEAST_CELLS: usize = 9;
    /// A cell is of a known kind, in whatever colours, if one channel has this correlation with the template's.
    pub const SAME_SHAPE: f32 = 0.9;
    /// Known kinds tell the filter if they fill one cell in this many. Else the cards' colours do.
    pub const KNOWN_ONE_IN: usize = 4;
    /// A filter that explains less than this share of all cells may be this many times as odd as the one that the cards
    /// tell, and so much more. Another line-up's recoloured creatures have needed an oddness of 15.
    pub const MOST_CELLS: f32 = 0.6;
    pub const ODDER: (f32, f32) = (2.0, 5.0);
    /// A swatch is taken from each block of this many points across.
    pub const BLOCK: usize = 7;
    /// A flat point is off by this many levels in a JPEG, and a point on an edge by this share of the step too.
    pub const NOISE: (f32, f32) = (12.0, 0.4);
    /// A filter explains a cell if this share of its swatches are within their noise, ...
    pub const CELL_EXPLAINED: f32 = 0.6;
    /// ... and needs no mending if it explains this share of the known cells. Covers lie on the others.
    pub const BOARD_EXPLAINED: f32 = 0.8;
    /// A new filter must leave at most this share of the cost less this much, so that noise does not change it from
    /// frame to frame.
    pub const IMPROVED: (f32, f32) = (0.92, 3.0);
    /// Each new filter lets more cells be known, which may mend it again, at most this often.
    pub const ROUNDS: usize = 3;
}

pub mod slant {
    /// The samples from the middle of an area to its further side. A card's edge is then about one thick.
    pub const REACH: f32 = 180.0;
    /// A step of fewer levels is noise. One of three times as many is half an edge.
    pub const FAINT: f32 = 14.0;
    /// The steps in which slopes and convergences are tried, and how many to each side: up to 13°, and a far side
    /// two thirds as long as the near one.
    pub const TRIED: [(f32, i8); 2] = [(0.009, 26), (0.024, 9)];
    /// So many edges are enough to choose among those.
    pub const ROUGH_EDGES: usize = 4000;
    /// Straightening must sharpen rows and columns by this factor together. Gems' own slopes do not.
    pub const SHARPER: f32 = 1.25;
    /// A slant that moves no corner by this share of the side is bridged by the matcher's sliding, ...
    pub const STRAIGHT: f32 = 0.006;
    /// ... and under one that moves it by this, the finder may lose rows or columns.
    pub const LOSES_LINES: f32 = 0.02;
}

pub mod card {
    use std::ops::Range;

    /// Samples across the card. Few enough to be quick, enough to keep a sprite's colours apart.
    pub const GRID: usize = 40;
    /// The share of a cell that is surely card, and not the gap around it.
    pub const CARD: f32 = 0.84;
    /// Samples from the card's edge in which its colour is looked for.
    pub const RIM: usize = 4;
    /// A badge lies right of and below these shares of the card.
    pub const BADGE: (f32, f32) = (0.55, 0.76);
    /// Colours nearer than this to the card's own are the card.
    pub const PLAIN: f32 = 26.0;
    /// The least share of the rim that shows the card's colour. Purples' sprites cover much of it.
    pub const BARE_RIM: f32 = 0.3;
    /// With this share of the rim, no speck of another colour counts against it.
    pub const CLEAR_RIM: f32 = 0.5;
    /// The least share of a card that a sprite covers.
    pub const SPRITE: f32 = 0.04;
    /// Levels of each channel in a sprite's palette.
    pub const LEVELS: usize = 6;
    /// The hues of a purple and of an orange card, their saturation and their least brightness. Narrow,
    /// since a few specks decide. The real purple is at 282°, 0.5 and 222.
    pub const SPECK_HUES: (Range<f32>, Range<f32>) = (270.0..295.0, 20.0..45.0);
    pub const SPECK_SATURATION: Range<f32> = 0.35..0.8;
    pub const SPECK_VALUE: f32 = 170.0;
    /// The least share of a card that the specks make up. The fullest real purple shows 2%.
    pub const SPECKS: (f32, f32) = (0.008, 0.03);
    /// On a card that is full of sprite, this share of neighbouring samples differ. Scenery is smoother.
    pub const BUSY: f32 = 0.3;
    /// A step of this many levels is a line, and a drawing has them at this share of its samples.
    pub const LINE: f32 = 16.0;
    pub const LINES: f32 = 0.015;
    /// A card's edge is sought at this many samples across the cell, and this many of them from its border.
    pub const FINE: usize = 64;
    pub const DEPTH: usize = 6;
    /// The share of a side along which a card's edge shows beside its sprite, and at which a gap has steps.
    pub const FRAMED: f32 = 0.35;
    pub const QUIET: f32 = 0.2;
    /// A stroke is this many levels darker than its sides, and a drawing has them at this share of its samples.
    pub const STROKE: f32 = 10.0;
    pub const STROKES: f32 = 0.04;
    /// A flat fill varies by no more than this many levels after compression.
    pub const BLANK: f32 = 5.0;
    /// Rock is no further from grey than this many levels, on average.
    pub const DULL: f32 = 32.0;
}

pub mod shades {
    /// In levels: how far a tier's cards may be from the usual colour, for an orange too, at the most, and from each other.
    pub const NEAR_USUAL: (f32, f32) = (55.0, 85.0);
    pub const FURTHEST: f32 = 105.0;
    pub const SAME_SHADE: f32 = 30.0;
    /// Two cards of one tier differ by less, even in a JPEG.
    pub const VERY_SHADE: f32 = 14.0;
    /// The share of its rim in which a cell must show a card's colour to have that card under whatever lies on it.
    pub const SHOWS: f32 = 0.2;
    /// The share of its rim that no large sprite leaves in one colour.
    pub const BARE: f32 = 0.6;
}
