//! `zhaohe watch`, which is also what a launch with no command runs.

use serde_json::json;

use super::event_printer::EventPrinter;
use super::flags::{GameFlags, ReadFlags, SearchFlags, SourceFlags, number};
use super::interrupt::quit_on_interrupt;
use super::logging::Logs;
use super::record_flags::RecordFlags;
use super::{Context, Failure, bad_drops, note, print, print_json, warn};
use crate::capture::SourceSpec;
use crate::config::{Settings, limits};
use crate::daemon::{Daemon, Handle, Origin, Parts};
use crate::files::{FileError, GameChoices};
use crate::game::Drops;
use crate::lang::{text, tr};
use crate::page::{self, PageLock};
use crate::show::marks;
use crate::solver::solve;
use crate::store::{report, secure_data_folder};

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
        help = tr("The page's port; by default the last run's, or any free one", "网页的端口；默认沿用上次的端口，被占用时任选一个"))]
    port: Option<u64>,

    #[arg(long, value_name = "MB", value_parser = number(limits::KEEP_UNREAD_MB), help = tr(
        "Keep up to this many megabytes of frames that could not be read, beside the journals",
        "在对局记录旁保留未能识别的画面，最多这么多 MB",
    ))]
    keep_unread: Option<u64>,

    #[command(flatten)]
    record: RecordFlags,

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
    // A report is played in a folder of its own, which goes when the playing ends.
    let mut scratch = None;
    if let Some(spec @ SourceSpec::Recording(path)) = &settings.source()
        && report::is_report(path)
    {
        let folder = tempfile::tempdir().map_err(|cause| FileError::writing(&std::env::temp_dir(), cause))?;
        settings.flags.source = Some(spec.clone());
        settings = report::unpack(path, &settings.flags, scratch.insert(folder).path())?;
    }
    let game = settings.game(&GameChoices::default());
    Drops::new(&game.drops, game.cycle).map_err(|error| bad_drops(error, &settings))?;

    // If it cannot be made, the store will say so.
    let _ = std::fs::create_dir_all(settings.data_folder());
    secure_data_folder(&settings.data_folder());
    let lock = match args.page.then(|| PageLock::take(&settings.data_folder())) {
        Some(Ok(Err(address))) => {
            note(text!("zhaohe is already running.", "zhaohe 已经在运行。"));
            return give_address(&address, args.open, context.json);
        }
        Some(Ok(Ok(lock))) => Some(lock),
        // Only a second launch would miss the lock.
        Some(Err(cause)) => {
            warn(FileError::writing(&settings.data_folder(), cause));
            None
        }
        None => None,
    };
    advise(&args, settings, lock.as_ref(), context)
}

fn advise(
    args: &Args,
    settings: Settings,
    lock: Option<&PageLock>,
    context: &Context,
) -> Result<(), Failure> {
    let logs = Logs::start(context.verbosity, Some(&settings.logs_folder()));
    let recording = args.record.folder()?;
    let is_playback = matches!(settings.source(), Some(SourceSpec::Recording(_)));
    let daemon = Daemon::new(Parts { origin: Origin::of(&settings), settings, solver: solve, recording })?;
    if args.page {
        serve_page(args, daemon.handle(), lock, context.json)?;
    }
    quit_on_interrupt(daemon.handle());
    let (printer, printing) = EventPrinter::start(context.json, daemon.handle(), logs.stderr());
    let ((mut marks, drawer), handle) = (marks::channel(), daemon.handle());
    let advising = std::thread::spawn(move || {
        daemon.run(move |snapshot| {
            marks.send(snapshot);
            printer.print(snapshot);
        })
    });
    drawer.run(&handle);
    let played = advising.join().unwrap_or_else(|_| {
        Err(text!(
            "zhaohe met a fault of its own; start it again to go on with the game, and send a report (`zhaohe report`)",
            "zhaohe 内部出错；重新启动即可继续对局，并请发送问题报告（zhaohe report）"
        ))
    });
    printing.finish(is_playback)?;
    Ok(played?)
}

fn serve_page(args: &Args, daemon: Handle, lock: Option<&PageLock>, json: bool) -> Result<(), Failure> {
    let (port, folder) = (args.port.unwrap_or(0) as u16, daemon.snapshot().settings.data_folder());
    let (address, port) = page::serve(port, lock.and_then(PageLock::last_port), daemon).map_err(|error| {
        text!(
            "cannot serve the page on port {port} ({error}); choose another with --port",
            "无法在端口 {port} 启动网页（{error}）；请用 --port 换一个"
        )
    })?;
    if let Some(Err(cause)) = lock.map(|lock| lock.publish(&address, port)) {
        warn(FileError::writing(&folder, cause));
    }
    give_address(&address, args.open, json)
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
