//! Everything that a person sees: words, the terminal, pictures, the overlay and the page.

pub mod advice;
pub mod gif;
pub mod overlay;
pub mod page;
pub mod picture;
pub mod reading;
pub mod terminal;
mod text;
pub mod windowing;
mod wording;

pub(crate) use text::text;
pub use text::{Lang, Say, Text, tr};
