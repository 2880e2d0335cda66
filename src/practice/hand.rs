//! What the pointer's presses and releases mean. A card is dragged, or two are clicked in turn.

use super::layout::{Spot, spot_of};
use crate::game::{Move, Square};

/// How far, in cells, the pointer may slip during a click.
const SLIP: f32 = 0.15;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hand {
    /// The card that was clicked, and waits for a second.
    chosen: Option<Square>,
    grip: Option<Grip>,
}

/// The button is down on a card.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Grip {
    square: Square,
    pressed_at: Spot,
    /// Where the card is, once it has been pulled from its place.
    carried_to: Option<Spot>,
}

/// What the player did by letting go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// Clicked the second of two cards.
    Clicked(Square, Square),
    /// Let go of the card of `square` at `spot`; `wish` is `None` over its own cell.
    Dropped { square: Square, spot: Spot, wish: Option<Move> },
}

impl Hand {
    /// A hand that has just clicked `square`.
    pub fn choosing(square: Square) -> Hand {
        Hand { chosen: Some(square), grip: None }
    }

    /// The button goes down at `pointer`, on the `card` there if it can be moved.
    pub fn press(&mut self, pointer: Spot, card: Option<Square>) {
        self.grip = card.map(|square| Grip { square, pressed_at: pointer, carried_to: None });
        self.chosen = card.and(self.chosen);
    }

    pub fn follow(&mut self, pointer: Spot) {
        let Some(grip) = &mut self.grip else { return };
        let (right, down) = (pointer.0 - grip.pressed_at.0, pointer.1 - grip.pressed_at.1);
        if grip.carried_to.is_some() || right.hypot(down) > SLIP {
            let (col, row) = spot_of(grip.square);
            grip.carried_to = Some((col + right, row + down));
            self.chosen = None;
        }
    }

    /// The button comes up `over` a square, or off the board.
    pub fn release(&mut self, over: Option<Square>) -> Option<Gesture> {
        let Grip { square, carried_to, .. } = self.grip.take()?;
        if let Some(spot) = carried_to {
            let wish = match over {
                None => Some(Move::Drag(square)),
                Some(target) => (target != square).then_some(Move::Swap(square, target)),
            };
            return Some(Gesture::Dropped { square, spot, wish });
        }
        match self.chosen.take() {
            None => self.chosen = Some(square),
            Some(first) if first != square => return Some(Gesture::Clicked(first, square)),
            Some(_) => {}
        }
        None
    }

    pub fn chosen(&self) -> Option<Square> {
        self.chosen
    }

    /// The card that follows the pointer: its own square, and where it is now.
    pub fn carried(&self) -> Option<(Square, Spot)> {
        self.grip.and_then(|grip| Some((grip.square, grip.carried_to?)))
    }
}
