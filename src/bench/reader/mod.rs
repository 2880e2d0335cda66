//! The reader on a board of cards: teaching with no labels, wear, many families, and speed.

pub mod families;
mod kept;
pub mod spoil;
mod timing;
mod trials;
mod unlabelled;
mod worn;

use std::collections::BTreeSet;

use trials::Named;
pub use trials::Trials;
pub use worn::lacking_a_kind;

use super::Progress;
use super::screens::{Marks, Report, Screen};
use crate::lang::{Say, Text, text};
use crate::store::TemplateFolder;
use crate::vision::{Layout, Reader};

/// The first of `screens` with the most tiers, since only cards have more than one.
pub fn with_most_tiers(screens: Vec<Screen>) -> Option<Screen> {
    let tiers =
        |screen: &Screen| screen.labels.tiles().map(|(_, tile)| tile.tier).collect::<BTreeSet<_>>().len();
    screens.into_iter().rev().max_by_key(tiers)
}

/// A `templates` folder beside the screenshot is measured too.
pub fn measure(screen: &Screen, trials: Trials, progress: Progress) -> Result<Report, Text> {
    let taught = screen.taught();
    let mut sets = vec![(text!("taught from its labels", "按标注学习"), taught.clone())];
    let own = screen.game().join("templates");
    if own.is_dir() {
        sets.push((
            text!("its templates folder", "自带的模板文件夹"),
            TemplateFolder::load(&own).map_err(|error| error.say())?.1,
        ));
    }
    sets.push((
        text!("taught, among 60 families", "按标注学习，混在 60 个家族中"),
        families::among(60, taught),
    ));
    let readers: Vec<Named> =
        sets.into_iter().map(|(name, templates)| (name, Reader::new(templates, Layout::default()))).collect();

    let mut report = Report::default();
    timing::measure(screen, &readers, &mut report);
    kept::measure(screen, &readers[0].1, &mut report);
    for (name, reader) in &readers {
        let Marks { right, cells, .. } = Marks::of(reader, screen).0;
        report.at_least(100.0, text!("cells read: {name}", "识别的格子：{name}", name = name), right, cells);
    }
    unlabelled::measure(screen, &mut report);
    worn::measure(screen, &readers, trials, progress, &mut report);
    Ok(report)
}
