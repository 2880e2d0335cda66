//! Printing what each snapshot has to say, on a thread of its own.
//!
//! A click in a Windows console blocks whoever writes to it, and that must not be the daemon.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use serde_json::json;

use super::output::{Failure, note, print, print_json};
use crate::advisor::{Event, Notice, Waiting};
use crate::daemon::{Handle, News, Snapshot};
use crate::game::FamilyNames;
use crate::lang::{Say, Text, text};
use crate::show::{advice, terminal};

/// How many events wait for a blocked console before newer ones are dropped: some ten games' worth.
const BACKLOG: usize = 4096;
/// How long a blocked console may delay the end of the program.
const LAST_WAIT: Duration = Duration::from_secs(2);

/// Takes a live advisor's snapshots without ever blocking. A recording's wait, so that none is lost.
pub struct EventPrinter(SyncSender<(News, Occasion)>);

/// What the wording of news depends on.
#[derive(Default)]
pub struct Occasion {
    /// A recording's time.
    at: Option<Duration>,
    names: FamilyNames,
    score_is_estimate: bool,
}

/// The board moves at every move, and to say so each time would push the hints out of sight.
#[derive(Default)]
struct Repeats {
    has_said_moving: bool,
    /// Whether the last thing printed of the hints is that one is withdrawn.
    is_waiting: bool,
}

impl Repeats {
    fn include(&mut self, news: &News) -> bool {
        let News::Advisor(event) = news else { return false };
        match event {
            Event::Notice(Notice::NewGame { .. }) => self.has_said_moving = false,
            Event::Notice(_) => {}
            Event::Waiting(Waiting::Moving) if std::mem::replace(&mut self.has_said_moving, true) => {
                return true;
            }
            Event::Waiting(_) => self.is_waiting = true,
            Event::Resumed => return !std::mem::take(&mut self.is_waiting),
            Event::Hint(_) => self.is_waiting = false,
        }
        false
    }
}

/// How the printing went, once the printer has been dropped.
pub struct Printing(Receiver<Result<(), Failure>>);

impl EventPrinter {
    /// The daemon is stopped when nobody reads its hints any more. `stderr` must not block.
    pub fn start(
        json: bool,
        daemon: Handle,
        mut stderr: impl Write + Send + 'static,
    ) -> (EventPrinter, Printing) {
        let (sender, news) = mpsc::sync_channel(BACKLOG);
        let (done, outcome) = mpsc::channel();
        // On one console the two streams block together, and notes must keep their places among the hints.
        let is_one_console = io::stdout().is_terminal() && io::stderr().is_terminal();
        let mut tell = move |words: Text| match is_one_console {
            true => note(words),
            false => drop(stderr.write_all(format!("{words}\n").as_bytes())),
        };
        std::thread::spawn(move || {
            let mut repeats = Repeats::default();
            let printed = news
                .iter()
                .filter(|(news, _)| json || !repeats.include(news))
                .try_for_each(|(news, occasion)| print_news(&news, &occasion, json, &mut tell));
            daemon.quit();
            done.send(printed)
        });
        (EventPrinter(sender), Printing(outcome))
    }

    pub fn print(&self, snapshot: &Snapshot) {
        let score_is_estimate = snapshot.game.as_ref().is_some_and(|game| game.score_is_estimate);
        let occasion = || Occasion { at: snapshot.at, names: snapshot.names.clone(), score_is_estimate };
        for news in snapshot.news.iter().map(|news| (news.clone(), occasion())) {
            let _ = if snapshot.at.is_some() { self.0.send(news).ok() } else { self.0.try_send(news).ok() };
        }
    }
}

impl Printing {
    pub fn finish(self, is_playback: bool) -> Result<(), Failure> {
        self.0.recv_timeout(if is_playback { Duration::MAX } else { LAST_WAIT }).unwrap_or(Ok(()))
    }
}

/// Results are printed, and all else goes to `tell`.
pub fn print_news(
    news: &News,
    &Occasion { at, ref names, score_is_estimate }: &Occasion,
    json: bool,
    tell: &mut impl FnMut(Text),
) -> Result<(), Failure> {
    match news {
        News::Daemon(words) => tell(words.clone()),
        News::Way(way) => {
            tell(way.say());
            if json {
                let others: Vec<_> = way.also_showing.iter().map(ToString::to_string).collect();
                let (source, why) = (way.spec.to_string(), way.reason.say().en);
                return print_json(
                    &json!({"event": "source", "source": source, "why": why, "also_showing": others}),
                );
            }
        }
        News::Advisor(Event::Notice(notice)) => tell(names.applied_to(&notice.say())),
        News::Advisor(event) if json => {
            let Some(mut line) = advice::event_json(event) else { return Ok(()) };
            if let Event::Waiting(Waiting::GameOver { .. }) = event {
                line["score_estimated"] = json!(score_is_estimate);
            }
            at.into_iter().for_each(|at| line["at_ms"] = json!(at.as_millis() as u64));
            return print_json(&line);
        }
        News::Advisor(Event::Hint(hint)) => {
            let time = at.map(|at| format!("[{:.2} s] ", at.as_secs_f32())).unwrap_or_default();
            return print(format!("\n{time}{}", terminal::hint(hint, names)));
        }
        News::Advisor(Event::Waiting(Waiting::GameOver { score })) if score_is_estimate => {
            return print(text!(
                "\nGame over. Final score about {score} (an estimate)",
                "\n本局结束。最终得分约 {score}（估计）"
            ));
        }
        News::Advisor(Event::Waiting(Waiting::GameOver { score })) => {
            return print(text!("\nGame over. Final score {score}", "\n本局结束。最终得分 {score}"));
        }
        News::Advisor(Event::Waiting(reason)) => {
            tell(text!("Waiting: {reason}", "等待中：{reason}", reason = reason))
        }
        News::Advisor(Event::Resumed) => tell(text!("The last hint stands.", "上一条提示仍然有效。")),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn that_the_board_moves_is_said_once_a_game() {
        let (moving, new_game) =
            (Event::Waiting(Waiting::Moving), Event::Notice(Notice::NewGame { remembered: false }));
        let events = [
            &moving,
            &Event::Resumed,
            &moving,
            &Event::Resumed,
            &Event::Waiting(Waiting::Paused),
            &Event::Resumed,
            &new_game,
            &moving,
        ];
        let mut repeats = Repeats::default();
        let printed = events.map(|event| !repeats.include(&News::Advisor(event.clone())));
        assert_eq!(printed, [true, true, false, false, true, true, true, true]);
    }
}
