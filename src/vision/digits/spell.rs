//! From a line of blobs to digits: setting it upright, parting those that touch, naming each.

use std::borrow::Borrow;
use std::ops::RangeInclusive;

use super::glyph::{Blob, Glyph};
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
/// From this width on, a blob may be two digits that touch.
const MIN_PAIR: f32 = 0.75;
/// No part is cut off that is narrower than a bold one, in heights.
const NARROWEST_PART: f32 = 0.28;
const MAX_DIGITS: usize = 3;

/// A digit as one screen showed it.
#[derive(Clone, Debug)]
pub struct DigitLook {
    pub digit: u8,
    pub blob: Blob,
    pub glyph: Glyph,
}

/// A blob, taken as one digit.
#[derive(Clone)]
pub struct Candidate {
    /// With the digit that it is most like.
    pub look: DigitLook,
    pub likeness: [f32; 10],
}

impl Candidate {
    fn new(blob: Blob, learned: &[DigitLook]) -> Candidate {
        let glyph = Glyph::of(&blob);
        let mut likeness = [0.0f32; 10];
        let drawn = SHAPES.iter().map(|(digit, shape)| (*digit, glyph.likeness(shape)));
        let seen = learned.iter().map(|look| (look.digit, glyph.likeness(&look.glyph)));
        for (digit, value) in drawn.chain(seen.filter(|&(_, value)| value >= SAME_LOOK)) {
            let aspects = if digit == 1 { ONE_ASPECTS } else { ASPECTS };
            if aspects.contains(&blob.aspect()) {
                likeness[digit as usize] = likeness[digit as usize].max(value);
            }
        }
        let digit = (0..10).max_by(|&a, &b| likeness[a].total_cmp(&likeness[b])).unwrap_or(0) as u8;
        Candidate { look: DigitLook { digit, blob, glyph }, likeness }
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
            0 if !self.look.blob.is_ring() => return false,
            0 => 1..=2,
            6 | 9 => 1..=1,
            8 => 2..=2,
            _ => return true,
        };
        loops.contains(&self.look.blob.loops())
    }
}

/// One way of reading a line. Never empty.
pub struct Spelling(pub Vec<Candidate>);

impl Spelling {
    /// The best way to read `line`, if it is laid out as a number is.
    pub fn of(line: &[Blob], learned: &[DigitLook]) -> Option<Spelling> {
        if line.is_empty() || line.len() > MAX_DIGITS {
            return None;
        }
        let spell = |slant| {
            let candidates = line
                .iter()
                .flat_map(|blob| part(blob.unslanted(slant), MAX_DIGITS + 1 - line.len(), learned));
            Spelling(candidates.collect())
        };
        match Some(spell(0.0)).filter(Spelling::is_even) {
            Some(upright) if upright.is_plain() => Some(upright),
            upright => likeliest(upright.into_iter().chain(Some(spell(SLANT)).filter(Spelling::is_even))),
        }
    }

    /// Whether its digits are of one size, but for a thin 1, and close together.
    fn is_even(&self) -> bool {
        let even = |pair: &[Candidate]| {
            let (left, right) = (&pair[0].look.blob, &pair[1].look.blob);
            let height = left.height().max(right.height()) as i32;
            let askew = (left.y.start - right.y.start).abs().max((left.y.end - right.y.end).abs());
            let is_thinner = |a: &Candidate, b: &Candidate| {
                a.look.digit != 1 && a.look.blob.width() * 3 < b.look.blob.width() * 2
            };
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
        if is_padded { self.is_plain() } else { self.0.iter().all(Candidate::is_sure) }
    }

    pub fn is_plain(&self) -> bool {
        self.0
            .iter()
            .all(|candidate| candidate.leads(PLAIN_LIKENESS, PLAIN_LEAD) && candidate.has_its_loops())
    }

    pub fn has_its_loops(&self) -> bool {
        self.0.iter().all(Candidate::has_its_loops)
    }

    pub fn value(&self) -> u32 {
        self.0.iter().fold(0, |value, candidate| value * 10 + u32::from(candidate.look.digit))
    }
}

pub fn likeliest<S: Borrow<Spelling>>(spellings: impl Iterator<Item = S>) -> Option<S> {
    spellings.max_by(|a, b| a.borrow().likeness().total_cmp(&b.borrow().likeness()))
}

fn worst(candidates: &[Candidate]) -> f32 {
    candidates.iter().map(Candidate::best).fold(1.0, f32::min)
}

/// `blob` as one digit, or as up to `most` that touch, whichever reads best.
fn part(blob: Blob, most: usize, learned: &[DigitLook]) -> Vec<Candidate> {
    let mut best = vec![Candidate::new(blob.clone(), learned)];
    if most < 2
        || best[0].leads(PLAIN_LIKENESS, PLAIN_LEAD)
        || blob.aspect() < MIN_PAIR
        || blob.aspect() > MAX_ASPECT * most as f32
    {
        return best;
    }
    for cut in thinnest_columns(&blob) {
        let side = |columns| {
            blob.part(columns, blob.y.clone()).filter(|side| side.height() * 7 >= blob.height() * 6)
        };
        let (Some(left), Some(right)) = (side(blob.x.start..cut), side(cut + 1..blob.x.end)) else {
            continue;
        };
        let first = Candidate::new(left, learned);
        if first.best() > worst(&best) {
            let candidates = [vec![first], part(right, most - 1, learned)].concat();
            if worst(&candidates) > worst(&best) {
                best = candidates;
            }
        }
    }
    best
}

/// The columns where the first digit of `blob` may end: those with less ink than any near them.
fn thinnest_columns(blob: &Blob) -> Vec<i32> {
    let ink = blob.columns();
    let (height, reach) = (blob.height() as f32, blob.height() / 10 + 1);
    let margin = reach.max((height * NARROWEST_PART) as usize);
    let thinnest = |&at: &usize| {
        ink[at - reach..at].iter().all(|&other| other >= ink[at])
            && ink[at + 1..=at + reach].iter().all(|&other| other > ink[at])
    };
    let places = margin..ink.len().saturating_sub(margin).min((height * MAX_ASPECT) as usize);
    places.filter(thinnest).map(|at| blob.x.start + at as i32).collect()
}
