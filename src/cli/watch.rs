//! `zhaohe watch`, which is also what a launch with no command runs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};

use serde_json::json;

use super::flags::{GameFlags, ReadFlags, SearchFlags, SourceFlags, number};
use super::herald::Herald;
use super::{Context, Failure, bad_drops, note, print, print_json, warn};
use crate::advisor::{Advisor, Event, Handle, Mark, Origin};
use crate::config::{data_folder, limits};
use crate::files::{FileError, GameChoices};
use crate::game::Drops;
use crate::lang::{text, tr};
use crate::page::{Page, PageLock};
use crate::show::{advice, overlay};

#[derive(clap::Args, Default)]
pub struct Args {
    #[command(flatten)]
    source: SourceFlags,

    #[arg(long, help = tr("Draw the move on top of the game", "把走法直接画在游戏画面上"))]
    overlay: bool,

    #[arg(long, help = tr("Serve the companion page, and print its address", "启动配套网页，并输出它的地址"))]
    page: bool,

    #[arg(long, requires = "page", help = tr("Open the page in the browser", "在浏览器中打开网页"))]
    open: bool,

    #[arg(long, value_name = "N", requires = "page", value_parser = number(0..=u16::MAX.into()),
        help = tr("The page's port; by default any free one", "网页的端口；默认任选一个空闲端口"))]
    port: Option<u64>,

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

/// What a double click does.
pub fn launch(context: &Context) -> Result<(), Failure> {
    let outcome = run(Args { page: true, open: true, ..Args::default() }, context);
    // The console of a double click closes with the program, and would take the message with it.
    if let (Err(Failure::Input(message)), true) = (&outcome, cfg!(windows)) {
        note(text!("{message}\nPress Enter to close.", "{message}\n按回车键关闭。", message = message));
        let _ = std::io::stdin().read_line(&mut String::new());
        return Err(Failure::Reported);
    }
    outcome
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut settings = context.settings(&[&args.source, &args.read, &args.game, &args.search])?;
    settings.flags.keep_unread_mb = args.keep_unread;
    settings.flags.overlay = args.overlay.then_some(true);
    let game = settings.game(&GameChoices::default());
    Drops::new(&game.drops, game.cycle).map_err(|error| bad_drops(error, &settings))?;
    let templates = crate::store::TemplateFolder::for_learning(&settings)?;

    let (handle, inbox) = Handle::new();
    let served = match args.page {
        true => match serve_page(&args, handle.clone(), context.json)? {
            None => return Ok(()),
            served => served,
        },
        false => None,
    };
    let (page, _lock) = served.unzip();
    quit_on_interrupt(handle.clone());
    let (herald, printing) = Herald::start(context.json, handle.clone());
    let (marker, marks) = mpsc::channel();
    let listener = move |event: Event| match event {
        Event::Mark(mark) => drop(marker.send(mark)),
        event => {
            if let (Event::Notice(notice), Some(page)) = (&event, &page) {
                page.post(notice);
            }
            herald.announce(event);
        }
    };
    let origin = Origin::of(&settings);
    let advising =
        std::thread::spawn(move || Advisor::new(settings, templates, origin, handle, listener).run(inbox));
    draw(marks);
    if let Err(panic) = advising.join() {
        std::panic::resume_unwind(panic);
    }
    printing.finish()
}

/// `None` if another advisor has the page already, whose address is then given instead.
fn serve_page(args: &Args, advisor: Handle, json: bool) -> Result<Option<(Page, Option<PageLock>)>, Failure> {
    let folder = data_folder();
    let lock = match PageLock::take(&folder) {
        Ok(Ok(lock)) => Some(lock),
        Ok(Err(address)) => {
            note(text!("zhaohe is already running.", "zhaohe 已经在运行。"));
            return give_address(&address, args.open, json).map(|()| None);
        }
        // Only a second launch would miss the lock.
        Err(cause) => {
            warn(FileError::writing(&folder, cause));
            None
        }
    };
    let port = args.port.unwrap_or(0) as u16;
    let page = Page::serve(port, advisor).map_err(|error| {
        text!(
            "cannot serve the page on port {port} ({error}); choose another with --port",
            "无法在端口 {port} 启动网页（{error}）；请用 --port 换一个"
        )
    })?;
    if let Some(Err(cause)) = lock.as_ref().map(|lock| lock.publish(&page.url())) {
        warn(FileError::writing(&folder, cause));
    }
    give_address(&page.url(), args.open, json)?;
    Ok(Some((page, lock)))
}

fn give_address(address: &str, open: bool, json: bool) -> Result<(), Failure> {
    match json {
        true => print_json(&json!({"event": "page", "url": address}))?,
        false => print(text!("The page is at {address}", "网页地址：{address}"))?,
    }
    if open && let Err(error) = open::that_detached(address) {
        warn(text!(
            "cannot start a browser ({error}); open that address yourself",
            "无法启动浏览器（{error}）；请手动打开上面的地址"
        ));
    }
    Ok(())
}

/// Draws marks until the advisor stops. Windows need the main thread, and none is opened until there is a mark.
fn draw(marks: Receiver<Option<Mark>>) {
    let Some(first) = marks.iter().flatten().next() else { return };
    let drawn = overlay::run(move |overlay| {
        for mark in std::iter::once(Some(first)).chain(marks) {
            match mark {
                Some(mark) => overlay.show(
                    mark.frame,
                    mark.lattice,
                    mark.played,
                    advice::caption(mark.projected, mark.exact),
                ),
                None => overlay.hide(),
            }
        }
    });
    // The advice goes on without it.
    drawn.unwrap_or_else(warn);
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
