//! A reading as others see it: as JSON, drawn on its screenshot, and its templates on one sheet.

mod annotated;
mod sheet;

use std::path::Path;

use serde::Serialize;

pub use self::annotated::annotated;
pub use self::sheet::contact_sheet;
use crate::game::Cell;
use crate::lang::{Say, Text};
use crate::vision::{Reading, Rect};

/// The JSON of `convert` and `teach`. `hint` flattens it into its own.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ReadingJson {
    file: String,
    rect: Option<[i32; 4]>,
    grid: Option<Vec<String>>,
    /// These two have a row of numbers for each row of the grid.
    bonuses: Option<Vec<Vec<u32>>>,
    confidence: Option<Vec<Vec<f64>>>,
    steps: Option<u32>,
    drops: Option<Vec<String>>,
    error: Option<String>,
    /// Whether some of the names were worked out, and not taught.
    pub guessed: bool,
    /// The kinds whose family is a guess. `hint` has them with its advice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsure: Option<Vec<String>>,
    /// Whether the picture was turned or flipped. The grid is upright; `rect` is in the picture as it is.
    turned: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_ms: Option<u64>,
}

impl ReadingJson {
    /// Its `error` names the cells that were not read, if there are any.
    pub fn new(file: &Path, reading: &Reading) -> ReadingJson {
        let hundredths =
            |row: &[f32]| row.iter().map(|&share| (f64::from(share) * 100.0).round() / 100.0).collect();
        let token = |drop: &Option<_>| Cell::from(*drop).to_string();
        ReadingJson {
            file: file.to_string_lossy().into_owned(),
            rect: Some(reading.lattice.rect.rounded()),
            grid: Some(reading.board.rows()),
            bonuses: Some(reading.board.bonus_rows()),
            confidence: Some(
                reading.confidence.chunks(reading.lattice.size.cols()).map(hundredths).collect(),
            ),
            steps: reading.steps,
            drops: reading.drops.as_ref().map(|drops| drops.iter().map(token).collect()),
            error: reading.unread().map(|unread| unread.say().en),
            ..ReadingJson::default()
        }
    }

    /// For a picture that was turned to be read, and in which the board is at `rect`.
    pub fn turned_from(self, rect: Option<Rect>) -> ReadingJson {
        ReadingJson { turned: rect.is_some(), rect: rect.map(Rect::rounded).or(self.rect), ..self }
    }

    /// For a file that may not have been read. A `failure` takes the place of unread cells in `error`.
    pub fn of(file: &Path, reading: Option<&Reading>, failure: Option<&Text>) -> ReadingJson {
        let nothing = || ReadingJson { file: file.to_string_lossy().into_owned(), ..ReadingJson::default() };
        let json = reading.map_or_else(nothing, |reading| ReadingJson::new(file, reading));
        ReadingJson { error: failure.map(|failure| failure.en.clone()).or(json.error.clone()), ..json }
    }
}
