//! Reading beside the board, anywhere: what a search for the counter and the preview needs.

use image::RgbImage;

use super::counter::{self, Number};
use super::layout::{Layout, Slots};
use super::matching::Leeway;
use super::reader::{Reader, Reading};
use super::{Lattice, Rect, Region, preview, preview_search};
use crate::game::Tile;

impl Reader {
    /// The numbers around the board, in the areas that are `wanted`.
    pub fn numbers(
        &self,
        picture: &RgbImage,
        lattice: Lattice,
        wanted: impl Fn(Rect) -> bool,
    ) -> Vec<Number> {
        counter::numbers(self.templates().digits(), picture, lattice, wanted)
    }

    pub fn number_at(&self, picture: &RgbImage, area: Rect) -> Option<u32> {
        counter::read_at(self.templates().digits(), picture, area).map(|number| number.value)
    }

    /// The rows and columns of tiles around the board that may be a preview, each read both ways.
    pub fn tile_rows(&self, picture: &RgbImage, reading: &Reading) -> Vec<(Region, Slots)> {
        preview_search::tile_rows(self.templates(), picture, reading)
    }

    /// What a preview at this place would show. Empty if no tile is there.
    pub fn tiles_at(
        &self,
        picture: &RgbImage,
        reading: &Reading,
        (preview, slots): (Region, Slots),
    ) -> Vec<Option<Tile>> {
        let divisions = preview::divisions(
            picture,
            &Layout { preview, slots: Some(slots), ..Layout::default() },
            reading.lattice.rect,
        );
        let places: Vec<_> = divisions.iter().flatten().map(|&slot| (slot, Leeway::WIDE)).collect();
        preview::drops(&divisions, &self.templates().match_places(picture, &places, reading.filter))
            .unwrap_or_default()
    }
}
