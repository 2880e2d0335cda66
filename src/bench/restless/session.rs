//! An advisor that watches a practice table, with no thread and no real clock between them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::advisor::{
    Advisor, AdvisorSettings, Effect, Event, Hint, Input, Memory, Overrides, Purpose, Save, Waiting,
};
use crate::follow::GameSettings;
use crate::practice::Table;
use crate::solver::{Options, solve};
use crate::vision::{Layout, Templates};

pub struct Session {
    pub advisor: Advisor,
    pub table: Table,
    /// What a store would hold.
    pub stored: Templates,
    pub now: Duration,
    /// The real time that the advisor has taken, its searches aside.
    pub busy: Duration,
    /// The time between frames.
    pace: Duration,
    last_frame: Option<Arc<RgbImage>>,
}

impl Session {
    pub fn new(table: Table, game: GameSettings, templates: Templates, pace: Duration) -> Session {
        let settings = AdvisorSettings {
            game,
            overrides: Overrides::default(),
            layout: Layout::default(),
            search: Options { width: Some(4), threads: 1, ..Options::default() },
            hidden_drops_time: Duration::ZERO,
        };
        let advisor = Advisor::new(settings, Memory { templates: templates.clone(), ..Memory::default() });
        Session {
            advisor,
            table,
            stored: templates,
            now: Duration::ZERO,
            busy: Duration::ZERO,
            pace,
            last_frame: None,
        }
    }

    /// The final score and whether it is called an estimate, once the advisor says that the game is over.
    pub fn ending(&self) -> Option<(u64, bool)> {
        let Waiting::GameOver { score } = self.advisor.state().waiting()? else { return None };
        Some((*score, self.advisor.facts()?.count.score_is_estimate))
    }

    /// Shows the table's next frame, and gives the hints that came of it. A search takes no time.
    pub fn next_frame(&mut self) -> Vec<Arc<Hint>> {
        self.table.advance(self.pace);
        let image = Arc::new(self.table.frame());
        self.now += self.pace;
        let is_new = self.last_frame.as_ref() != Some(&image);
        let mut inputs =
            vec![if is_new { Input::Frame { image: image.clone(), still: false } } else { Input::Unchanged }];
        self.last_frame = Some(image);
        let mut hints = Vec::new();
        while let Some(input) = inputs.pop() {
            let start = Instant::now();
            let effects = self.advisor.step(input, self.now);
            self.busy += start.elapsed();
            for effect in effects {
                match effect {
                    Effect::Say(Event::Hint(hint)) => hints.push(hint),
                    Effect::Save(Save::Templates(templates)) => self.stored = templates,
                    Effect::Search(search) if search.purpose == Purpose::Hint => {
                        inputs.push(Input::Searched(
                            search.id,
                            solve(&search.position, &search.options, &search.aids()),
                        ));
                    }
                    _ => {}
                }
            }
        }
        hints
    }
}
