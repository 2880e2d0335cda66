//! Effects that belong to cards. Lengths are in cells.

use super::cue::Cue;
use super::names::Effect;
use crate::draw::{Colour, Pen, Shape};
use crate::game::{Cell, Fall, Move, Square, Tier, Turn};
use crate::practice::layout::spot_of;
use crate::practice::scene::{Face, Piece};

/// Half of a card's side.
const HALF: f32 = 0.46;
const CARD: [f32; 4] = [-HALF, -HALF, 2.0 * HALF, 2.0 * HALF];
/// The moves for which frost stays on a card.
const FROST_LASTS: usize = 4;

/// Moves and scales the cards themselves.
pub fn displace(pieces: &mut [Piece], cue: &Cue) {
    match cue.effect {
        Effect::Pulse if cue.clock.rested.is_some() => {
            let chosen: Vec<_> = cue.squares(cue.moves(), 2).into_iter().map(spot_of).collect();
            for piece in pieces.iter_mut().filter(|piece| chosen.contains(&piece.spot)) {
                piece.scale *= 1.07 + 0.07 * cue.wave(1.2, 0.0);
            }
        }
        Effect::Bob => {
            for Piece { spot: (col, row), .. } in pieces {
                *row += 0.035 * cue.wave(0.8, 0.23 * *col + 0.31 * *row);
            }
        }
        _ => {}
    }
}

/// Draws what lies on single cards.
pub fn mark(pen: &mut Pen, pieces: &[Piece], cue: &Cue) {
    let marked = match cue.effect {
        Effect::Status => cue.squares(cue.moves(), 2),
        Effect::Frost => frozen(cue),
        _ => Vec::new(),
    };
    for piece in pieces.iter().filter(|piece| piece.spot.1 > -0.5) {
        let Face::Card(Cell::Tile(tile), _) = piece.face else { continue };
        let is_marked = cue.clock.rested.is_some()
            && marked
                .iter()
                .map(|&square| spot_of(square))
                .any(|(col, row)| (col - piece.spot.0).abs().max((row - piece.spot.1).abs()) < HALF);
        let phase = 0.37 * piece.spot.0 + 0.59 * piece.spot.1.round();
        let pen = &mut pen.at(piece.spot, piece.scale);
        match cue.effect {
            Effect::Shine if tile.tier > Tier::White => gleam(pen, (0.8 * cue.now() + phase).rem_euclid(1.0)),
            Effect::Glow if tile.tier > Tier::White => aura(pen, 0.5 + 0.5 * cue.wave(0.9, phase)),
            Effect::Status if is_marked => buff(pen, cue.rng(cue.moves()).f32()),
            Effect::Frost if is_marked => ice(pen),
            _ => {}
        }
    }
}

/// A slanting band that is `share` of the way from the top left corner to the bottom right.
fn gleam(pen: &mut Pen, share: f32) {
    // The ends of the line x + y = sum inside the card.
    let ends = |sum: f32| {
        let sum = sum.clamp(-2.0 * HALF, 2.0 * HALF);
        let (low, high) = ((sum - HALF).max(-HALF), (sum + HALF).min(HALF));
        [(low, high), (high, low)]
    };
    let sum = (4.0 * share - 2.0) * HALF;
    let ([a, b], [c, d]) = (ends(sum - 0.17), ends(sum + 0.17));
    pen.fill(&Shape::polygon([a, b, d, c]), Colour::WHITE.faded(0.5));
}

fn aura(pen: &mut Pen, strength: f32) {
    let light = Colour::hex(0xFFF0A0);
    pen.fill(&Shape::rounded(CARD, 0.08), light.faded(0.18 * strength));
    for width in [0.08, 0.16, 0.26] {
        pen.stroke(&Shape::rounded(CARD, 0.08), light.faded(0.3 * strength), width);
    }
}

/// A frame, and an icon in a top corner. `variety`, from 0 to 1, picks the colour and the corner.
fn buff(pen: &mut Pen, variety: f32) {
    let colour = Colour::hsl(360.0 * variety, 0.9, 0.55);
    pen.stroke(&Shape::rounded([-0.43, -0.43, 0.86, 0.86], 0.05), colour, 0.06);
    let centre = (if variety < 0.5 { -0.27 } else { 0.27 }, -0.27);
    pen.inked(&Shape::circle(centre, 0.16), colour.darker(0.3), 0.015);
    pen.fill(&Shape::star(centre, 4, 0.13, 0.05), Colour::WHITE);
}

fn ice(pen: &mut Pen) {
    pen.fill(&Shape::rounded(CARD, 0.08), Colour::hex(0xBFE8FF).faded(0.3));
    let cracks = "M -0.42 -0.1 L -0.25 -0.2 L -0.2 -0.42 M 0.42 0.05 L 0.28 0.2 L 0.33 0.42";
    pen.stroke(&Shape::traced(cracks), Colour::WHITE.faded(0.8), 0.03);
}

/// Where the cards that were last frozen are now: frost moves with its card.
fn frozen(cue: &Cue) -> Vec<Square> {
    let since = cue.moves() / FROST_LASTS * FROST_LASTS;
    let follow = |square| cue.clock.turns[since..].iter().try_fold(square, after);
    cue.squares(since, 3).into_iter().filter_map(follow).collect()
}

/// Where `turn` takes the card on `square`, unless it merges or is dragged out.
pub(super) fn after(square: Square, turn: &Turn) -> Option<Square> {
    let fallen = |square, falls: &[Fall]| {
        falls.iter().find(|fall| fall.from == Some(square)).map_or(square, |fall| fall.to)
    };
    let start = match turn.played {
        Move::Swap(a, b) if square == a => b,
        Move::Swap(a, b) if square == b => a,
        Move::Drag(dragged) if square == dragged => return None,
        _ => fallen(square, &turn.falls),
    };
    turn.waves.iter().try_fold(start, |square, wave| {
        let merges = wave.merges.iter().any(|merge| merge.squares.contains(&square));
        (!merges).then(|| fallen(square, &wave.falls))
    })
}
