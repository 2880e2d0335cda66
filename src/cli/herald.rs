//! Printing the advisor's events on a thread of their own.
//!
//! A click in a Windows console blocks whoever writes to it, and that must not be the advisor.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use super::{Failure, note, print, print_json};
use crate::advisor::{Event, Handle, Waiting};
use crate::lang::text;
use crate::show::{advice, terminal};

/// How many events wait for a blocked console before newer ones are dropped.
const BACKLOG: usize = 4096;
/// How long a blocked console may delay the end of the program.
const LAST_WORDS: Duration = Duration::from_secs(2);

/// Takes events without ever blocking.
pub struct Herald(SyncSender<Event>);

/// How the printing went, once the herald has been dropped.
pub struct Printing(Receiver<Result<(), Failure>>);

impl Herald {
    /// The advisor is stopped when nobody reads its hints any more.
    pub fn start(json: bool, advisor: Handle) -> (Herald, Printing) {
        let (sender, events) = mpsc::sync_channel(BACKLOG);
        let (done, outcome) = mpsc::channel();
        std::thread::spawn(move || {
            let printed = events.iter().try_for_each(|event| announce(&event, json));
            advisor.quit();
            done.send(printed)
        });
        (Herald(sender), Printing(outcome))
    }

    pub fn announce(&self, event: Event) {
        let _ = self.0.try_send(event);
    }
}

impl Printing {
    pub fn finish(self) -> Result<(), Failure> {
        self.0.recv_timeout(LAST_WORDS).unwrap_or(Ok(()))
    }
}

pub fn announce(event: &Event, json: bool) -> Result<(), Failure> {
    match event {
        Event::Notice(notice) => note(notice),
        _ if json => return advice::event_json(event).iter().try_for_each(print_json),
        Event::Hint(hint) => return print(format!("\n{}", terminal::hint(hint))),
        Event::Waiting(Waiting::GameOver { score }) => {
            return print(text!("\nGame over. Final score {score}", "\n本局结束。最终得分 {score}"));
        }
        Event::Waiting(reason) => note(text!("Waiting: {reason}", "等待中：{reason}", reason = reason)),
        Event::Resumed => note(text!("The last hint stands.", "上一条提示仍然有效。")),
        Event::Mark(_) => {}
    }
    Ok(())
}
