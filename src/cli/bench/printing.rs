//! Running a suite under a progress bar, and printing its table.

use crate::bench::{Progress, Table};
use crate::cli::{Context, Failure, output, print, print_json};

pub fn with_bar<T>(measure: impl FnOnce(Progress) -> T) -> T {
    let bar = output::progress_bar(1);
    let result = measure(&|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    result
}

/// Runs a suite under a progress bar, and prints its table.
pub fn show(context: &Context, suite: impl FnOnce(Progress) -> Table) -> Result<(), Failure> {
    let table = with_bar(suite);
    if context.json { table.json().try_for_each(|row| print_json(&row)) } else { print(table) }
}
