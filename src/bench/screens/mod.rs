//! Finding and reading boards, measured on a folder of labelled screenshots.

mod alter;
mod decoys;
mod finding;
mod marks;
mod reading;
mod report;
mod screen;
mod wear;

pub use alter::copies;
pub use finding::find_or_refuse;
pub use marks::Marks;
pub use report::Report;
pub use screen::{Screen, crop};
pub use wear::Wear;

use super::Progress;

/// Measures the finder on each of `screens` and on `alterations` changed copies of each kind, and
/// the reader on each game.
pub fn measure(screens: &[Screen], alterations: usize, seed: u64, progress: Progress) -> Report {
    let mut report = Report::default();
    finding::as_they_are(screens, &mut report);
    reading::taught_from_one(screens, &mut report);
    if alterations > 0 {
        alter::altered(screens, alterations, seed, progress, &mut report);
    }
    report
}
