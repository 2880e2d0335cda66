//! `zhaohe watch`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::flags::{GameFlags, ReadFlags, SearchFlags, SourceFlags, number};
use super::herald::Herald;
use super::{Context, Failure, warn};
use crate::advisor::{Advisor, Event, Handle, Origin};
use crate::config::limits;
use crate::files::GameChoices;
use crate::game::Drops;
use crate::show::overlay::{self, Overlay};
use crate::show::{advice, tr};

#[derive(clap::Args, Default)]
pub struct Args {
    #[command(flatten)]
    source: SourceFlags,

    #[arg(long, help = tr("Draw the move on top of the game", "把走法直接画在游戏画面上"))]
    overlay: bool,

    #[arg(long, value_name = "MB", value_parser = number(limits::KEEP_UNREAD_MB), help = tr(
        "Keep up to this many megabytes of frames that could not be read, beside the journals",
        "在对局记录旁保留未能识别的画面，最多这么多 MB",
    ))]
    keep_unread: Option<u64>,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut settings = context.settings(&[&args.source, &args.read, &args.game, &args.search])?;
    settings.flags.keep_unread_mb = args.keep_unread;
    let game = settings.game(&GameChoices::default());
    Drops::new(&game.drops, game.cycle).map_err(|error| super::bad_drops(error, &settings))?;
    let templates = settings.learning_templates()?;
    let wants_overlay = args.overlay || settings.config.overlay == Some(true);

    let (handle, inbox) = Handle::new();
    quit_on_interrupt(handle.clone());
    let (herald, printing) = Herald::start(context.json, handle.clone());
    let advise = move |overlay: Option<Overlay>| {
        let listener = move |event: Event| {
            if let (Event::Mark(mark), Some(overlay)) = (&event, &overlay) {
                match mark {
                    Some(mark) => overlay.show(
                        mark.frame.clone(),
                        mark.lattice,
                        mark.played,
                        advice::caption(mark.projected, mark.exact),
                    ),
                    None => overlay.hide(),
                }
            }
            herald.announce(event);
        };
        let origin = Origin::of(&settings);
        Advisor::new(settings, templates, origin, handle, listener).run(inbox);
    };
    if wants_overlay {
        under_overlay(advise)
    } else {
        advise(None)
    }
    printing.finish()
}

/// Where no window can be opened, the advice goes on without one.
fn under_overlay(advise: impl FnOnce(Option<Overlay>) + Send + 'static) {
    let shared = Arc::new(Mutex::new(Some(advise)));
    let run_once = move |overlay| {
        let advise = shared.lock().ok().and_then(|mut advise| advise.take());
        advise.into_iter().zip([overlay]).for_each(|(advise, overlay)| advise(overlay));
    };
    let with_overlay = run_once.clone();
    if let Err(error) = overlay::run(move |overlay| with_overlay(Some(overlay))) {
        warn(error);
        run_once(None);
    }
}

/// The first Ctrl-C ends things tidily; a second does not wait.
pub fn quit_on_interrupt(handle: Handle) {
    const INTERRUPTED: i32 = 130;
    let asked = AtomicBool::new(false);
    let installed = ctrlc::set_handler(move || match asked.swap(true, Ordering::Relaxed) {
        false => handle.quit(),
        true => std::process::exit(INTERRUPTED),
    });
    if let Err(error) = installed {
        tracing::debug!("Ctrl-C is left to the system: {error}");
    }
}
