//! Using what was taught to choose among the boards that were found, and to correct the one chosen.

use image::RgbImage;

use super::filter::Filter;
use super::find::{Found, Guide};
use super::matching::{Leeway, Matches};
use super::outline::Surveyor;
use super::{Lattice, Rect, Templates};
use crate::game::{Cell, Square};
use crate::vision::tuning::refine::*;

/// The best of the finder's `candidates`, which come best first. What the `guide` fixes stays.
pub fn choose(
    screenshot: &RgbImage,
    candidates: Vec<Found>,
    guide: &Guide,
    templates: &Templates,
) -> Option<Found> {
    let mut best: Option<(Found, Vec<NamedTile>, Filter)> = None;
    for candidate in candidates {
        let to_beat = best.as_ref().map_or(0.0, |(_, named, _)| named.len() as f32 * CLEARLY_MORE);
        if candidate.lattice.size.area() as f32 <= to_beat {
            continue;
        }
        let (named, filter) = recognise(screenshot, templates, &candidate.lattice);
        if best.is_none() || named.len() as f32 > to_beat {
            best = Some((candidate, named, filter));
        }
    }
    let (mut found, named, filter) = best?;
    if !named.is_empty() && guide.rect.is_none() {
        found.lattice = through(&found.lattice, &named);
    }
    let surveyor = Surveyor::new(screenshot, templates, filter, &found.lattice);
    if *guide == Guide::default() {
        surveyor.mend(&mut found);
    }
    found.holes = surveyor.holes(&found);
    Some(found)
}

/// A tile that was named, and where its cell's centre is by the tile.
struct NamedTile {
    square: Square,
    centre: (f32, f32),
}

/// No tile is given unless enough of the board is named.
fn recognise(screenshot: &RgbImage, templates: &Templates, lattice: &Lattice) -> (Vec<NamedTile>, Filter) {
    let cells: Vec<_> = lattice.size.squares().map(|square| (lattice.cell(square), Leeway::WIDE)).collect();
    let (matches, filter) = templates.match_board(screenshot, &cells);
    let tile = |(square, matches): (Square, &Matches)| {
        let tile = matches.certain().filter(|found| found.name != Cell::Hole)?;
        Some(NamedTile { square, centre: tile.pose.applied_to(lattice.cell(square)).centre() })
    };
    let named: Vec<_> = lattice.size.squares().zip(&matches).filter_map(tile).collect();
    (if named.len() as f32 >= RECOGNISED * cells.len() as f32 { named } else { Vec::new() }, filter)
}

/// The lattice whose cells' centres come nearest to the tiles'.
fn through(lattice: &Lattice, tiles: &[NamedTile]) -> Lattice {
    let Rect { x, y, w, h } = lattice.cell(Square::new(0, 0));
    let columns: Vec<_> = tiles.iter().map(|tile| (tile.square.col, tile.centre.0)).collect();
    let rows: Vec<_> = tiles.iter().map(|tile| (tile.square.row, tile.centre.1)).collect();
    let ((x, w), (y, h)) = (line_through(&columns).unwrap_or((x, w)), line_through(&rows).unwrap_or((y, h)));
    let size = lattice.size;
    Lattice { rect: Rect { x, y, w: w * size.cols() as f32, h: h * size.rows() as f32 }, size }
}

/// The first cell's edge and the pitch, from cells' indices and centres. Medians (Theil–Sen) keep
/// a few falling tiles from bending it.
fn line_through(centres: &[(usize, f32)]) -> Option<(f32, f32)> {
    let median = |mut values: Vec<f32>| {
        values.sort_by(f32::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let pairs =
        centres.iter().flat_map(|a| centres.iter().filter(move |b| b.0 >= a.0 + 2).map(move |b| (a, b)));
    let pitch = median(pairs.map(|(a, b)| (b.1 - a.1) / (b.0 - a.0) as f32).collect())?;
    let edge =
        median(centres.iter().map(|&(index, centre)| centre - (index as f32 + 0.5) * pitch).collect())?;
    Some((edge, pitch))
}
