//! A playable board with art of our own. It also draws `templates/` and `fixtures/screens/`.
//!
//! A [`Scene`] draws positions, a [`Table`] adds time and the pointer, and [`window`] shows a table.

mod animation;
mod art;
mod dealer;
mod effects;
mod hand;
mod hesitation;
mod layout;
mod panel;
mod scene;
pub mod stock;
mod table;
pub mod window;
mod wording;

pub use art::Skin;
pub use dealer::{Holes, deal_unknown_drops};
pub use effects::{Effect, Effects};
pub use scene::Scene;
pub use table::Table;
