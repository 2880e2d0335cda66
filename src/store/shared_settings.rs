//! The settings that go into a report, and come out of one.

use crate::config::Settings;
use crate::files::rules_entry;
use crate::game::Cell;
use crate::vision::{Rect, Region};

/// A config of those settings that bear on the hints. It names no path, program or window.
pub(super) fn shared_settings(settings: &Settings) -> String {
    let game = settings.flags.game.or(&settings.config.game);
    let rect = |rect: Rect| format!("{:?}", <[f32; 4]>::from(rect));
    let drops = game.drops.iter().flatten().map(|&drop| Cell::from(drop).to_string()).collect::<Vec<_>>();
    let entries = [
        ("rules", game.rules.as_ref().map(rules_entry::write)),
        ("steps", game.steps.map(|steps| steps.to_string())),
        ("cycle", game.cycle.map(|cycle| cycle.to_string())),
        ("drops", (!drops.is_empty()).then(|| format!("\"{}\"", drops.join(" ")))),
        ("goal", game.goal.flatten().map(|goal| goal.to_string())),
        ("rect", settings.chosen(|it| &it.rect).map(rect)),
        ("size", settings.chosen(|it| &it.size).map(|size| size.to_string())),
        ("marked_frame", settings.config.marked_frame.filter(|_| settings.flags.rect.is_none()).map(rect)),
        ("counter", settings.chosen(|it| &it.counter).map(|Region(place)| rect(place))),
        ("preview", settings.chosen(|it| &it.preview).map(|Region(place)| rect(place))),
        ("strategy", settings.chosen(|it| &it.strategy).map(|strategy| strategy.name().to_owned())),
        ("time_ms", settings.chosen(|it| &it.time_ms).map(|time| time.to_string())),
        ("width", settings.options().width.map(|width| width.to_string())),
        ("seed", Some(settings.seed().to_string())),
    ];
    entries.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}\n", value?))).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::config::Choices;

    #[test]
    fn all_that_bears_on_the_hints_is_shared_and_nothing_else() {
        let shared = "rules: {preset: boss, fill: rows}\nsteps: 9\ncycle: 4\ndrops: ?? A1\ngoal: {make: A3}\nrect: [1, 2.5, 30, 40]\nsize: 5x6\n\
                      marked_frame: [0, 0, 90, 60]\n\
                      counter: [-1, 0, 0.25, 0.1]\npreview: [1, 1, 1, 1]\nstrategy: greedy\ntime_ms: 5\nwidth: 3\nseed: 7\n";
        let private =
            "source: window:mine\nmarked_source: window:mine\nadb: adb\ntemplates: mine\njournals: mine\n";
        let parse = |text: &str| Choices::parse(text, Path::new("")).unwrap();
        let settings = Settings { config: parse(&[shared, private].concat()), ..Settings::default() };
        assert_eq!(parse(&shared_settings(&settings)), parse(shared));
    }
}
