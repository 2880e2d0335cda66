//! The drawings. All are made of shapes written out here, so they are sharp at any size.

mod animals;
mod card;
mod creature;
mod monsters;
mod scenery;
mod skin;

pub use card::CARD_SHARE;
pub use skin::Skin;
