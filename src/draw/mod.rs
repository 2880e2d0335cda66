//! Small helpers on `tiny-skia`, and a font of our own, so that pictures need no file at run time.

mod colour;
mod font;
mod hanzi;
mod pen;
mod raster;
mod shape;

pub use colour::Colour;
pub use font::{Lettering, text_width};
pub use pen::Pen;
pub use raster::{blank, flatten, letterboxed, paste, paste_below, resized};
pub use shape::Shape;
