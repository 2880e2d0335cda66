//! The planner: one game to correct and to search, apart from the game being followed.
//!
//! Its state is here and not in the browser, so a search goes on with the tab closed. It changes no
//! template, and writes only kept plans and a file of its own.

mod draft;
mod edit;
mod outcome;
mod questions;
mod reading;
mod saved;
mod screenshot;
mod session;
mod start;
mod view;
mod work;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use draft::Origin;
use edit::Edit;
use outcome::Outcome;
use reading::GameUpload;
use serde::Deserialize;
use session::Session;
use start::Start;
use work::{Trial, Work};

use super::commands::obey;
use super::games;
use super::http::{MAX_UPLOAD_BYTES, Request, Response, not_found, unprocessable};
use crate::config::limits;
use crate::daemon::{Command, Handle, SideSearch};
use crate::files::encode_png;
use crate::game::{Move, NotationError, Plan, Setup};
use crate::lang::{Say, Text, text};
use crate::show::phone_page::phone_page;
use crate::show::sheet::{Columns, sheet};
use crate::store::KeptPlans;

/// While a family is a guess, a longer search than this would be spent on what may be another game.
const LONGEST_ON_A_GUESS: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Start(Start),
    Edit(Edit),
    Undo(()),
    /// For so many seconds.
    Think(u64),
    Stop(()),
    /// A move after so many of the plan on show.
    Try(usize, String),
    /// From the line being tried to the best plan.
    Back(()),
    Keep(()),
    /// Has the live hints play for this game's goal and weights.
    Live(()),
}

pub struct Planner {
    daemon: Handle,
    session: Arc<Mutex<Session>>,
    upload: GameUpload,
}

impl Planner {
    pub fn new(daemon: Handle) -> Planner {
        let settings = daemon.snapshot().settings.clone();
        let session = Session::open(settings.data_folder(), &KeptPlans::in_folder(settings.plans_folder()));
        Planner { daemon, session: Arc::new(Mutex::new(session)), upload: GameUpload::default() }
    }

    pub fn answer(&self, request: &Request, route: &[&str]) -> Result<Response, Response> {
        match (request.method.as_str(), route) {
            ("GET", []) => {}
            ("GET", ["progress"]) => return Ok(Response::json(&view::progress(&self.session()))),
            ("GET", ["kept"]) => return Ok(Response::json(&view::kept(&self.plans()))),
            ("GET", ["steps", played]) => {
                let step =
                    played.parse().ok().zip(self.shown()).and_then(|(played, it)| view::step(&it, played));
                return Ok(Response::json(&step.ok_or_else(not_found)?));
            }
            ("GET", ["out", form]) => return self.out(form).ok_or_else(not_found),
            ("GET", ["screenshot", id, square @ ..]) => {
                return self.picture(id, square).ok_or_else(not_found);
            }
            ("GET", ["pictures", id]) => {
                let held = self.session().work.as_ref().and_then(|work| work.draft.held.get(*id).cloned());
                return Ok(Response::tile(&*held.ok_or_else(not_found)?));
            }
            ("POST", ["file"]) => {
                let in_hand = self.session().work.as_ref().map(|work| work.draft.clone());
                self.begin(
                    start::file(request.body(MAX_UPLOAD_BYTES)?, &self.daemon, in_hand)
                        .map_err(unprocessable)?,
                )
            }
            ("POST", ["reading"]) => return Ok(Response::json(&self.upload.begin(&self.daemon))),
            ("POST", ["reading", id, part @ ..]) => {
                let (id, body) = (id.parse().map_err(|_| not_found())?, request.body(MAX_UPLOAD_BYTES)?);
                let left_out = match part {
                    ["file"] => self.upload.add_file(id, &body),
                    ["frame", at] => {
                        let at = Duration::from_millis(at.parse::<u32>().map_err(|_| not_found())?.into());
                        self.upload.add_frame(id, at, &body).map(|()| None)
                    }
                    ["cancel"] => {
                        self.upload.cancel(id);
                        Ok(None)
                    }
                    ["end"] => {
                        self.begin(start::whole_game(&self.upload.finish(id).map_err(unprocessable)?));
                        self.session().note_change();
                        Ok(None)
                    }
                    _ => return Err(not_found()),
                };
                return Ok(Response::json(&left_out.map_err(unprocessable)?));
            }
            ("POST", []) => self.act(request.json()?)?,
            _ => return Err(not_found()),
        }
        let mut session = self.session();
        if request.method == "POST" {
            session.note_change();
        }
        Ok(Response::json(&view::whole(&session, &self.plans())))
    }

    fn act(&self, action: Action) -> Result<(), Response> {
        let snapshot = self.daemon.snapshot();
        let settings = &snapshot.settings;
        let outcome = match action {
            Action::Start(from) => match from {
                Start::Live(()) => start::live(&snapshot),
                Start::Empty(rows, cols) => start::empty(rows, cols, settings),
                Start::Kept(id) => start::kept(&id, &self.plans()),
                Start::Game(id) => {
                    let entries = games::load(&settings.journals_folder(), &id)?;
                    start::game(&entries, games::cast(&id, &snapshot)?, settings)
                }
            }
            .map(|work| self.begin(work)),
            Action::Edit(edit) => self.edit(&edit),
            Action::Undo(()) => self.session().undo(&self.plans()),
            Action::Think(seconds) => {
                self.think(Duration::from_secs(seconds.min(limits::TIME_MS.end() / 1000)))
            }
            Action::Stop(()) => {
                self.session().search.iter().for_each(SideSearch::stop);
                Ok(())
            }
            Action::Try(played, typed) => self.try_move(played, &typed),
            Action::Back(()) => self.session().work().map(|work| work.trial = None),
            Action::Keep(()) => self.session().keep(&self.plans()),
            Action::Live(()) => {
                let game = self.session().work().and_then(|work| work.draft.in_live_letters(&snapshot));
                let Setup { goal, rules, .. } = game.map_err(unprocessable)?;
                return obey(&self.daemon, Command::Setting(settings.playing_for(goal, rules)));
            }
        };
        outcome.map_err(unprocessable)
    }

    fn begin(&self, mut work: Work) {
        work.draft.hold_pictures(&self.daemon.snapshot());
        self.session().change(text!("opening another board", "打开另一个沙盘"), work, &self.plans());
    }

    fn edit(&self, edit: &Edit) -> Result<(), Text> {
        let mut session = self.session();
        let (mut draft, part) = edit.apply(&session.work()?.draft)?;
        if matches!(edit, Edit::Cell { .. } | Edit::Exchange(..) | Edit::Link { .. }) {
            draft.recall_drops(&self.daemon.snapshot().settings);
        }
        session.change(
            text!("the change to {part}", "修改{part}", part = part),
            Work::new(draft, None),
            &self.plans(),
        );
        Ok(())
    }

    fn think(&self, time: Duration) -> Result<(), Text> {
        let mut session = self.session();
        let (id, work) = (session.revision, session.work()?);
        let position = work.draft.position().map_err(|error| error.say())?;
        if position.board().tiles().next().is_none() {
            return Err(text!(
                "the board has no tile yet; click its cells to fill it in",
                "沙盘上还没有棋子；请点击格子填写"
            ));
        }
        if time > LONGEST_ON_A_GUESS && !questions::open(&work.draft.setup).is_empty() {
            return Err(text!(
                "answer the questions first, and then think for long",
                "请先回答问题，再长时间计算"
            ));
        }
        work.trial = None;
        let start_from = work.best.as_ref().map_or_else(Vec::new, |best| best.plan.moves().to_vec());
        let (shared, plans) = (self.session.clone(), self.plans());
        let tell = move |finding| lock(&shared).hear(id, finding, &plans);
        session.search = Some(self.daemon.search_aside(id, position, time, start_from, tell));
        session.failure = None;
        // No other search may get this id.
        session.revision += 1;
        Ok(())
    }

    fn try_move(&self, played: usize, typed: &str) -> Result<(), Text> {
        let changed =
            || text!("the plan has changed meanwhile; try the move again", "方案刚刚变了；请重新试走");
        let own: Move = typed.parse().map_err(|error: NotationError| error.say())?;
        let (game, shown, best) = {
            let mut session = self.session();
            (
                session.game,
                session.work()?.shown().cloned().ok_or_else(changed)?,
                session.work()?.best.clone(),
            )
        };
        let position = shown.position_after(played).ok_or_else(changed)?;
        let opening = Plan::new(position, &[own]).map_err(|(_, illegal)| illegal.say())?;
        let best = best.filter(|best| best.plan.moves().starts_with(&shown.plan.moves()[..played]));
        let answer =
            self.daemon.try_opening(&opening, &best.as_ref().unwrap_or(&shown).plan.moves()[played..])?;
        let [asked, found] = [answer.asked, answer.best].map(|rest| Arc::new(shown.continued(played, rest)));

        let mut session = self.session();
        if session.game != game {
            return Err(changed());
        }
        let beside = Some(found.clone()).filter(|it| !it.is_sure() && best.is_some());
        if found.is_sure()
            && session.work()?.best.as_ref().is_none_or(|in_hand| found.plan.beats(&in_hand.plan))
        {
            session.offer(found, &self.plans());
        }
        session.work()?.trial = Some(Trial { outcome: asked, at: Some(played), beside });
        Ok(())
    }

    /// The plan on show, to take away.
    fn out(&self, form: &str) -> Option<Response> {
        let work = self.session().work.clone()?;
        let (plan, portraits) = (&work.shown()?.plan, work.draft.portraits(&self.daemon.snapshot()));
        let picture = |columns| Response::of("image/png", encode_png(&sheet(plan, &portraits, columns)));
        match form {
            "page" => {
                Some(Response::of("text/html; charset=utf-8", phone_page(plan, &portraits).into_bytes()))
            }
            "sheet" => Some(picture(Columns::Page)),
            "column" => Some(picture(Columns::One)),
            _ => None,
        }
    }

    /// The screenshot, or one cell of it.
    fn picture(&self, id: &str, square: &[&str]) -> Option<Response> {
        let Origin::Screenshot(shot) = self.session().work.as_ref()?.draft.origin.clone() else {
            return None;
        };
        let png = match square {
            _ if shot.id != id => return None,
            [] => shot.picture.clone(),
            [square] => encode_png(shot.look_at(square.parse().ok()?)?.picture()),
            [square, "tile"] => return Some(Response::tile(shot.look_at(square.parse().ok()?)?.picture())),
            _ => return None,
        };
        Some(Response::of("image/png", png))
    }

    fn shown(&self) -> Option<Arc<Outcome>> {
        self.session().work.as_ref()?.shown().cloned()
    }

    fn plans(&self) -> KeptPlans {
        KeptPlans::in_folder(self.daemon.snapshot().settings.plans_folder())
    }

    fn session(&self) -> MutexGuard<'_, Session> {
        lock(&self.session)
    }
}

fn lock(session: &Mutex<Session>) -> MutexGuard<'_, Session> {
    session.lock().unwrap_or_else(PoisonError::into_inner)
}
