//! From a line of blots to digits: setting it upright, parting those that touch, naming each.

use std::borrow::Borrow;
use std::ops::RangeInclusive;

use super::glyph::{Blot, Glyph};
use super::shapes::SHAPES;

/// The lean of italics, in pixels a row.
const SLANT: f32 = 0.2;
/// A digit is surely read when it is this like a shape, and this much more than like another digit's.
const SURE_LIKENESS: f32 = 0.885;
const SURE_LEAD: f32 = 0.025;
/// A reading this good, and this far ahead, ends the search for a better one.
const PLAIN_LIKENESS: f32 = 0.935;
const PLAIN_LEAD: f32 = 0.035;
/// A learned look counts only from this likeness up. Below it, what is shared may be just the font.
pub const SAME_LOOK: f32 = 0.97;
/// The widths of a one and of the other digits, in heights.
const ONE_ASPECTS: RangeInclusive<f32> = 0.15..=0.92;
const ASPECTS: RangeInclusive<f32> = 0.4..=MAX_ASPECT;
const MAX_ASPECT: f32 = 1.15;
/// From this width on, a blot may be two digits that touch.
const MIN_PAIR: f32 = 0.75;
const MAX_DIGITS: usize = 3;

/// A digit as one screen showed it.
#[derive(Clone, Debug)]
pub struct DigitLook {
    pub digit: u8,
    pub blot: Blot,
    pub glyph: Glyph,
}

/// A blot, taken as one digit.
#[derive(Clone)]
pub struct Mark {
    /// With the digit that it is most like.
    pub look: DigitLook,
    pub likeness: [f32; 10],
}

impl Mark {
    fn new(blot: Blot, learned: &[DigitLook]) -> Mark {
        let glyph = Glyph::of(&blot);
        let mut likeness = [0.0f32; 10];
        let drawn = SHAPES.iter().map(|(digit, shape)| (*digit, glyph.likeness(shape)));
        let seen = learned.iter().map(|look| (look.digit, glyph.likeness(&look.glyph)));
        for (digit, value) in drawn.chain(seen.filter(|&(_, value)| value >= SAME_LOOK)) {
            let aspects = if digit == 1 { ONE_ASPECTS } else { ASPECTS };
            if aspects.contains(&blot.aspect()) {
                likeness[digit as usize] = likeness[digit as usize].max(value);
            }
        }
        let digit = (0..10).max_by(|&a, &b| likeness[a].total_cmp(&likeness[b])).unwrap_or(0) as u8;
        Mark { look: DigitLook { digit, blot, glyph }, likeness }
    }

    pub fn best(&self) -> f32 {
        self.likeness[self.look.digit as usize]
    }

    pub fn is_sure(&self) -> bool {
        self.leads(SURE_LIKENESS, SURE_LEAD) && self.has_its_loops()
    }

    fn leads(&self, likeness: f32, lead: f32) -> bool {
        self.best() >= likeness
            && self.likeness.iter().filter(|&&value| value > self.best() - lead).count() == 1
    }

    /// A solid oval has the outline of a 0 too, as has a 6 or a 9 whose gap an outline closes;
    /// and a smudged 3 has that of an 8.
    fn has_its_loops(&self) -> bool {
        let loops = match self.look.digit {
            0 if !self.look.blot.is_ring() => return false,
            0 => 1..=2,
            6 | 9 => 1..=1,
            8 => 2..=2,
            _ => return true,
        };
        loops.contains(&self.look.blot.loops())
    }
}

/// One way of reading a line. Never empty.
pub struct Spelling(pub Vec<Mark>);

impl Spelling {
    /// The best way to read `line`, if it is laid out as a number is.
    pub fn of(line: &[Blot], learned: &[DigitLook]) -> Option<Spelling> {
        if line.is_empty() || line.len() > MAX_DIGITS {
            return None;
        }
        let spell = |slant| {
            let marks =
                line.iter().flat_map(|blot| part(blot.righted(slant), MAX_DIGITS + 1 - line.len(), learned));
            Spelling(marks.collect())
        };
        match Some(spell(0.0)).filter(Spelling::is_even) {
            Some(upright) if upright.is_plain() => Some(upright),
            upright => likeliest(upright.into_iter().chain(Some(spell(SLANT)).filter(Spelling::is_even))),
        }
    }

    /// Whether its digits are of one size, but for a thin 1, and close together.
    fn is_even(&self) -> bool {
        let even = |pair: &[Mark]| {
            let (left, right) = (&pair[0].look.blot, &pair[1].look.blot);
            let height = left.height().max(right.height()) as i32;
            let askew = (left.y.start - right.y.start).abs().max((left.y.end - right.y.end).abs());
            let is_thinner =
                |a: &Mark, b: &Mark| a.look.digit != 1 && a.look.blot.width() * 3 < b.look.blot.width() * 2;
            let alike = !is_thinner(&pair[0], &pair[1]) && !is_thinner(&pair[1], &pair[0]);
            alike && askew * 7 <= height && (right.x.start - left.x.end) * 4 <= height * 3
        };
        self.0.len() <= MAX_DIGITS && self.0.windows(2).all(even)
    }

    /// That of its worst digit.
    pub fn likeness(&self) -> f32 {
        worst(&self.0)
    }

    pub fn is_sure(&self) -> bool {
        // Few counters are padded with zeros, and many digits blur into one.
        let is_padded = self.0.len() > 1 && self.0[0].look.digit == 0;
        if is_padded { self.is_plain() } else { self.0.iter().all(Mark::is_sure) }
    }

    pub fn is_plain(&self) -> bool {
        self.0.iter().all(|mark| mark.leads(PLAIN_LIKENESS, PLAIN_LEAD) && mark.has_its_loops())
    }

    pub fn has_its_loops(&self) -> bool {
        self.0.iter().all(Mark::has_its_loops)
    }

    pub fn value(&self) -> u32 {
        self.0.iter().fold(0, |value, mark| value * 10 + u32::from(mark.look.digit))
    }
}

pub fn likeliest<S: Borrow<Spelling>>(spellings: impl Iterator<Item = S>) -> Option<S> {
    spellings.max_by(|a, b| a.borrow().likeness().total_cmp(&b.borrow().likeness()))
}

fn worst(marks: &[Mark]) -> f32 {
    marks.iter().map(Mark::best).fold(1.0, f32::min)
}

/// `blot` as one digit, or as up to `most` that touch, whichever reads best.
fn part(blot: Blot, most: usize, learned: &[DigitLook]) -> Vec<Mark> {
    let mut best = vec![Mark::new(blot.clone(), learned)];
    if most < 2
        || best[0].leads(PLAIN_LIKENESS, PLAIN_LEAD)
        || blot.aspect() < MIN_PAIR
        || blot.aspect() > MAX_ASPECT * most as f32
    {
        return best;
    }
    for cut in necks(&blot) {
        let side = |columns| {
            blot.part(columns, blot.y.clone()).filter(|side| side.height() * 7 >= blot.height() * 6)
        };
        let (Some(left), Some(right)) = (side(blot.x.start..cut), side(cut + 1..blot.x.end)) else {
            continue;
        };
        let first = Mark::new(left, learned);
        if first.best() > worst(&best) {
            let marks = [vec![first], part(right, most - 1, learned)].concat();
            if worst(&marks) > worst(&best) {
                best = marks;
            }
        }
    }
    best
}

/// The columns where the first digit of `blot` may end: those with less ink than any near them.
fn necks(blot: &Blot) -> Vec<i32> {
    let ink = blot.columns();
    let (height, reach) = (blot.height() as f32, blot.height() / 10 + 1);
    let margin = reach.max((height * 0.28) as usize);
    let thinnest = |&at: &usize| {
        ink[at - reach..at].iter().all(|&other| other >= ink[at])
            && ink[at + 1..=at + reach].iter().all(|&other| other > ink[at])
    };
    let places = margin..ink.len().saturating_sub(margin).min((height * MAX_ASPECT) as usize);
    places.filter(thinnest).map(|at| blot.x.start + at as i32).collect()
}
