//! Just enough of a board to tell whether two pictures show the same one, whatever their sizes and
//! whether or not its tiles have been taught.

use std::sync::Arc;

use image::RgbImage;

/// Where a board's cells are in a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoardPlace {
    /// Left, top, width and height, in pixels.
    pub rect: [f32; 4],
    pub rows: usize,
    pub cols: usize,
}

/// Looks for a board. It is handed in because capture knows nothing of vision.
pub type FindBoard = Arc<dyn Fn(&RgbImage) -> Option<BoardPlace> + Send + Sync>;

/// The middle share of a cell's side that is sampled. It leaves out the card's rim, where two findings
/// of one board disagree most.
const MIDDLE: f32 = 0.7;
/// Samples along a side of a quarter of that: every pixel of a 46-pixel cell. Half as many skip thin
/// outlines, and scaling then moves a mean nearly twice as far.
const SAMPLES: usize = 16;
/// A cell has changed if a quarter's mean moves by more than this in a channel. The tests below hold it
/// between what scaling does to a cell and what another tile does.
const CHANGED_BY: u8 = 30;
/// Boards differ if this many cells do. A swap changes two, and a pointer covers one.
const CHANGED_CELLS: usize = 2;

/// The mean colour of each quarter of a cell.
type CellColours = [[u8; 3]; 4];

fn differ(a: &CellColours, b: &CellColours) -> bool {
    a.as_flattened().iter().zip(b.as_flattened()).any(|(a, b)| a.abs_diff(*b) > CHANGED_BY)
}

/// A board's cells in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardColours(pub Vec<CellColours>);

impl BoardColours {
    pub fn of(
        image: &RgbImage,
        BoardPlace { rect: [left, top, width, height], rows, cols }: BoardPlace,
    ) -> BoardColours {
        // Where a sample lies along one side of the board, in cells.
        let along = |cell: usize, half: usize, sample: usize| {
            let share = ((half * SAMPLES + sample) as f32 + 0.5) / (2 * SAMPLES) as f32;
            cell as f32 + 0.5 + (share - 0.5) * MIDDLE
        };
        let mean = |cell: usize, quarter: usize| {
            let mut sum = [0; 3];
            for sample in 0..SAMPLES * SAMPLES {
                let x = left + along(cell % cols, quarter % 2, sample % SAMPLES) * width / cols as f32;
                let y = top + along(cell / cols, quarter / 2, sample / SAMPLES) * height / rows as f32;
                let pixel = image[((x as u32).min(image.width() - 1), (y as u32).min(image.height() - 1))];
                sum = std::array::from_fn(|channel| sum[channel] + usize::from(pixel[channel]));
            }
            sum.map(|sum| (sum / (SAMPLES * SAMPLES)) as u8)
        };
        BoardColours(
            (0..rows * cols).map(|cell| std::array::from_fn(|quarter| mean(cell, quarter))).collect(),
        )
    }

    pub fn agrees_with(&self, other: &BoardColours) -> bool {
        let changed = self.0.iter().zip(&other.0).filter(|(a, b)| differ(a, b));
        self.0.len() == other.0.len() && changed.count() < CHANGED_CELLS
    }
}

/// Tells a move from a passing effect: a cell counts only once it has looked the same twice running.
#[derive(Default)]
pub struct MoveDetector {
    previous: Vec<CellColours>,
    rested: Vec<Option<CellColours>>,
}

impl MoveDetector {
    /// Takes the board's next look, and says whether cells have come to rest as other tiles.
    pub fn sees_move(&mut self, BoardColours(cells): &BoardColours) -> bool {
        let previous = std::mem::replace(&mut self.previous, cells.clone());
        if previous.len() != cells.len() {
            self.rested = vec![None; cells.len()];
            return false;
        }
        let mut changed = 0;
        for ((cell, before), rested) in cells.iter().zip(&previous).zip(&mut self.rested) {
            if !differ(cell, before) {
                changed += usize::from(rested.replace(*cell).is_some_and(|old| differ(&old, cell)));
            }
        }
        changed >= CHANGED_CELLS
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use image::imageops::{self, FilterType};

    use super::*;

    /// Each fixture's picture, the place of its board, and its cells' labels.
    fn fixtures() -> impl Iterator<Item = (RgbImage, BoardPlace, Vec<String>)> {
        ["animals/01", "animals/02", "animals/03", "animals/04", "monsters/01", "monsters/02"]
            .into_iter()
            .map(|name| {
                let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/screens").join(name);
                let text = |extension| std::fs::read_to_string(path.with_extension(extension)).unwrap();
                let about: serde_json::Value = serde_json::from_str(&text("json")).unwrap();
                let labels = text("yaml");
                let rows: Vec<_> =
                    labels.lines().skip_while(|line| !line.starts_with("grid:")).skip(1).collect();
                let cells: Vec<String> =
                    rows.iter().flat_map(|row| row.split_whitespace().map(str::to_owned)).collect();
                let rect = serde_json::from_value(about["board"].clone()).unwrap();
                let place = BoardPlace { rect, rows: rows.len(), cols: cells.len() / rows.len() };
                (image::open(path.with_extension("png")).unwrap().into_rgb8(), place, cells)
            })
    }

    #[test]
    fn a_board_agrees_with_itself_at_another_size_and_found_half_a_pixel_off() {
        for (image, place, _) in fixtures() {
            for scale in [0.45, 0.8] {
                let [width, height] =
                    [image.width(), image.height()].map(|side| (side as f32 * scale).round() as u32);
                let scaled = imageops::resize(&image, width, height, FilterType::Triangle);
                let found = BoardPlace { rect: place.rect.map(|it| it * scale + 0.5), ..place };
                assert!(BoardColours::of(&image, place).agrees_with(&BoardColours::of(&scaled, found)));
            }
        }
    }

    #[test]
    fn nearly_all_pairs_of_different_tiles_differ() {
        for (image, place, labels) in fixtures() {
            let cells: Vec<_> = BoardColours::of(&image, place).0.into_iter().zip(labels).collect();
            let tile = |label: &str| label.split('+').next().unwrap().to_owned();
            let pairs = cells.iter().flat_map(|a| cells.iter().map(move |b| (a, b)));
            let told: Vec<_> =
                pairs.filter(|(a, b)| tile(&a.1) != tile(&b.1)).map(|(a, b)| differ(&a.0, &b.0)).collect();
            let share = told.iter().filter(|&&told| told).count() as f32 / told.len() as f32;
            assert!(share > 0.9, "{share}");
        }
    }

    #[test]
    fn a_passing_shine_is_no_move_and_tiles_that_stay_changed_are() {
        let board = |levels: [u8; 4]| BoardColours(levels.map(|level| [[level; 3]; 4]).into());
        let mut detector = MoveDetector::default();
        let looks =
            [[255, 255, 9, 9], [9; 4], [9; 4], [9, 9, 255, 255], [9; 4], [99, 99, 9, 9], [99, 99, 9, 9]];
        assert_eq!(
            looks.map(|look| detector.sees_move(&board(look))),
            [false, false, false, false, false, false, true]
        );
    }
}
