//! The advisor's settings, from the flags and the config.

use crate::advisor::{AdvisorSettings, Overrides};
use crate::capture::SourceSpec;
use crate::config::Settings;
use crate::files::GameChoices;
use crate::solver::HIDDEN_DROPS_TIME;

/// For a game that is followed, in which the screen has the last word and a hint is awaited.
pub fn for_watching(settings: &Settings, source: Option<&SourceSpec>) -> AdvisorSettings {
    let search = settings.options();
    let is_chosen = settings.chosen(|choices| &choices.time_ms).is_some();
    AdvisorSettings {
        game: settings.game(&GameChoices::default()),
        overrides: Overrides::default(),
        layout: settings.layout_of(source),
        hidden_drops_time: if is_chosen { search.time } else { search.time.min(HIDDEN_DROPS_TIME) },
        search,
    }
}

pub fn for_screenshot(settings: &Settings) -> AdvisorSettings {
    let flags = &settings.flags.game;
    AdvisorSettings {
        overrides: Overrides {
            counter: flags.steps.is_some(),
            preview: flags.drops.is_some(),
            one_game: false,
        },
        hidden_drops_time: settings.options().time,
        layout: settings.layout(),
        ..for_watching(settings, None)
    }
}
