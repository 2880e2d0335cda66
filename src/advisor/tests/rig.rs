//! An advisor with a stand-in for the daemon around it.

use std::sync::Arc;
use std::time::Duration;

use image::{Rgb, RgbImage};

use crate::advisor::*;
use crate::follow::{GameSettings, Record};
use crate::game::{Deal, Position, Preset};
use crate::solver::{Options, solve};
use crate::vision::{Layout, Templates};

pub const WIDTH: u32 = 960;
pub const HEIGHT: u32 = 450;
/// How often the stand-in source looks.
const PACE: Duration = Duration::from_millis(20);

pub fn dealt(seed: u64, steps: u32) -> Position {
    Deal { steps, stones: 3, ..Deal::new(Preset::King.rules()) }.position(seed)
}

pub fn settings() -> AdvisorSettings {
    AdvisorSettings {
        game: GameSettings::of(Preset::King, 50),
        overrides: Overrides::default(),
        layout: Layout::default(),
        search: Options { width: Some(4), threads: 1, ..Options::default() },
        hidden_drops_time: Duration::ZERO,
    }
}

pub fn paint(image: &mut RgbImage, [x, y, w, h]: [f32; 4], colour: impl Fn(Rgb<u8>) -> Rgb<u8>) {
    for row in y as u32..(y + h) as u32 {
        for col in x as u32..(x + w) as u32 {
            image.put_pixel(col, row, colour(*image.get_pixel(col, row)));
        }
    }
}

pub struct Rig {
    pub advisor: Advisor,
    pub now: Duration,
    /// What a store would hold.
    pub memory: Memory,
    /// The journal of the latest game.
    pub records: Vec<Record>,
    /// Every search that has not been answered, the cancelled ones too.
    pub searches: Vec<Search>,
    pub events: Vec<Event>,
    /// Each effect but the saves that only update the game, in a word or two.
    pub effects: Vec<String>,
}

impl Rig {
    pub fn new(settings: AdvisorSettings, templates: Templates) -> Rig {
        let memory = Memory { templates, ..Memory::default() };
        let (now, records, searches, events, effects) = Default::default();
        Rig {
            advisor: Advisor::new(settings, memory.clone()),
            memory,
            now,
            records,
            searches,
            events,
            effects,
        }
    }

    /// As after a kill.
    pub fn restart(&mut self, settings: AdvisorSettings) {
        self.advisor = Advisor::new(settings, self.memory.clone());
        self.searches.clear();
    }

    pub fn give(&mut self, input: Input) {
        for effect in self.advisor.step(input, self.now) {
            self.effects.extend(name(&effect));
            match effect {
                Effect::Say(event) => self.events.push(event),
                Effect::Search(search) => self.searches.push(*search),
                Effect::Save(Save::Templates(templates)) => self.memory.templates = templates,
                Effect::Save(Save::Cycle { board, cycle }) => {
                    Arc::make_mut(&mut self.memory.cycles).remember(&board, cycle.as_ref());
                }
                Effect::Save(Save::Game(game, journal, _)) => {
                    (self.memory.game, self.records) = (Some(game), journal.follower.records());
                }
                Effect::Save(Save::SetAside(plan)) => {
                    self.memory.plans = self
                        .memory
                        .plans
                        .iter()
                        .filter(|it| it.plan_if_opened() != Some(&plan))
                        .cloned()
                        .collect();
                }
                Effect::Save(Save::Plan(plan)) => {
                    self.memory.plans = self.memory.plans.iter().cloned().chain([(*plan).into()]).collect();
                }
                Effect::CancelSearch(_) | Effect::Refuse(_) => {}
            }
        }
    }

    pub fn frame(&mut self, image: Arc<RgbImage>) {
        self.now += PACE;
        self.give(Input::Frame { image, still: false });
    }

    /// Lets the frame stand.
    pub fn wait(&mut self, millis: u64) {
        for _ in 0..millis.div_ceil(PACE.as_millis() as u64) {
            self.now += PACE;
            self.give(Input::Unchanged);
        }
    }

    pub fn answer(&mut self, index: usize) {
        let search = self.searches.remove(index);
        let options = Options { width: Some(4), ..search.options.clone() };
        self.give(Input::Searched(search.id, solve(&search.position, &options, &search.aids())));
    }
}

fn name(effect: &Effect) -> Option<String> {
    let variant =
        |value: &dyn std::fmt::Debug| format!("{value:?}").split([' ', '(']).next().unwrap().to_owned();
    Some(match effect {
        Effect::Say(Event::Hint(_)) => "hint".to_owned(),
        Effect::Say(Event::Resumed) => "resumed".to_owned(),
        Effect::Say(Event::Waiting(reason)) => format!("waiting {}", variant(reason)),
        Effect::Say(Event::Notice(Notice::CycleKnown(_))) => return None,
        Effect::Say(Event::Notice(notice)) => variant(notice),
        Effect::Search(search) if search.purpose == Purpose::Ponder => "ponder".to_owned(),
        Effect::Search(_) => "search".to_owned(),
        Effect::CancelSearch(_) => "cancel".to_owned(),
        Effect::Save(Save::Game(.., GameChange::Began)) => "save new game".to_owned(),
        Effect::Save(Save::Game(.., GameChange::Moved)) => "save move".to_owned(),
        Effect::Save(_) => return None,
        Effect::Refuse(error) => format!("refuse {error:?}"),
    })
}
