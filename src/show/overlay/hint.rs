//! What the overlay is asked to show.

use std::sync::Arc;

use tiny_skia::Pixmap;

use crate::capture::{Area, Frame};
use crate::game::{Move, Square};
use crate::show::picture::{mark_unread, move_layer};
use crate::vision::{Lattice, Rect};

/// A move, and the frame that it is for.
pub struct Hint {
    pub frame: Arc<Frame>,
    pub lattice: Lattice,
    pub played: Move,
    /// The cells that it plans around.
    pub unread: Vec<Square>,
    pub caption: String,
}

impl Hint {
    /// The lattice in the frame as it would be at another size.
    pub fn lattice_at(&self, width: u32, height: u32) -> Lattice {
        let image = &self.frame.image;
        let (across, down) = (width as f32 / image.width() as f32, height as f32 / image.height() as f32);
        let Rect { x, y, w, h } = self.lattice.rect;
        Lattice { rect: Rect { x: x * across, y: y * down, w: w * across, h: h * down }, ..self.lattice }
    }

    /// The marks alone, for a layer that covers `area`.
    pub fn marks(&self, area: Area) -> Pixmap {
        // macOS measures in points, and scales a layer's finer pixels itself.
        let (width, height) =
            if cfg!(target_os = "macos") { self.frame.image.dimensions() } else { (area.width, area.height) };
        self.layer(width, height, &self.lattice_at(width, height))
    }

    /// The marks alone, for a picture of this size that has the board at `lattice`.
    pub fn layer(&self, width: u32, height: u32, lattice: &Lattice) -> Pixmap {
        let mut layer = move_layer(width, height, lattice, self.played, &self.caption);
        mark_unread(&mut layer, lattice, &self.unread);
        layer
    }
}
