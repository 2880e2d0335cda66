//! Which way up a screenshot is. Numbers and taught tiles tell, as they read only one way round.

use image::RgbImage;

use super::matching::{Leeway, Matches};
use super::{Lattice, Layout, Orientation, Region, Templates, bounds, counter, cut};
use crate::vision::tuning::upright::*;

/// What sets upright the screenshot that has a board at `lattice`. In doubt it is upright already.
pub fn orientation(
    screenshot: &RgbImage,
    lattice: Lattice,
    templates: &Templates,
    layout: &Layout,
) -> Orientation {
    if counter::read(templates.digits(), screenshot, layout, lattice.rect).is_some() {
        return Orientation::UPRIGHT;
    }
    let (mut views, mut confidences) = (Vec::new(), Vec::new());
    for orientation in Orientation::all() {
        let view = View::new(screenshot, lattice, orientation);
        confidences.push(view.confidence(templates));
        views.push(view);
        // Many sprites are nearly symmetric, so the mirror image, which comes second, is always tried.
        if views.len() > 1 && confidences[0] >= WELL_READ {
            break;
        }
    }
    let best = confidences.iter().copied().fold(0.0, f32::max);
    // Tiles that are unknown or symmetric leave several ways open, among which the numbers choose.
    let is_open = |index: &usize| best < RECOGNISED || confidences[*index] + CLEARLY_BETTER >= best;
    let open: Vec<&View> = (0..views.len()).filter(is_open).map(|index| &views[index]).collect();
    let with_numbers = || open.iter().find(|view| view.shows_numbers(templates, layout));
    (open.len() > 1).then(with_numbers).flatten().unwrap_or(&open[0]).orientation
}

/// The board and its surroundings, turned one way.
struct View {
    orientation: Orientation,
    picture: RgbImage,
    lattice: Lattice,
}

impl View {
    fn new(screenshot: &RgbImage, lattice: Lattice, orientation: Orientation) -> View {
        let whole = orientation.rect(bounds(screenshot), bounds(screenshot));
        let Lattice { rect: board, size } = orientation.lattice(lattice, bounds(screenshot));
        let area = LOOKED_AT.beside(board).within(whole).unwrap_or(whole);
        let scale = (CELL_PIXELS * size.cols() as f32 / board.w).min(1.0);
        let source = orientation.inverse().rect(area, whole);
        let [width, height] = [source.w, source.h].map(|side| (side * scale).round().max(1.0) as u32);
        let picture = orientation.picture(cut(screenshot, source, width, height));
        let rect = Region::of(board, area).beside(bounds(&picture));
        View { orientation, picture, lattice: Lattice { rect, size } }
    }

    /// The mean over some cells, which are the same tiles whichever way the view is turned.
    fn confidence(&self, templates: &Templates) -> f32 {
        let size = self.orientation.inverse().size(self.lattice.size);
        let squares: Vec<_> = size.squares().collect();
        let count = CELLS_TRIED.min(squares.len());
        // Each stride starts one further on, or the cells would all lie in a few columns.
        let stride = squares.len() / count;
        let tried = (0..count).map(|index| squares[index * squares.len() / count + index % stride]);
        let cell = |square| (self.lattice.cell(self.orientation.square(square, size)), Leeway::AT_REST);
        let matches = templates.match_board(&self.picture, &tried.map(cell).collect::<Vec<_>>()).0;
        matches.iter().filter(|cell| cell.certain().is_some()).map(Matches::confidence).sum::<f32>()
            / count as f32
    }

    fn shows_numbers(&self, templates: &Templates, layout: &Layout) -> bool {
        let (digits, squares) = (templates.digits(), self.lattice.size.squares());
        let mut badges =
            squares.filter_map(|square| digits.read_badge(&self.picture, self.lattice.cell(square)));
        // An icon can pass for one digit, or for several that are their own mirror images, as a pause sign for 11.
        let is_no_icon =
            |value: u32| value >= 10 && value.to_string().contains(|digit| !"018".contains(digit));
        counter::read_at(digits, &self.picture, layout.counter.beside(self.lattice.rect))
            .is_some_and(|number| is_no_icon(number.value))
            || badges.nth(BADGES_NEEDED - 1).is_some()
    }
}
