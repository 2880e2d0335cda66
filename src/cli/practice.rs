//! `zhaohe practice`.

mod export;

use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use image::RgbImage;
use serde_json::json;
use winit::event_loop::EventLoop;

use super::flags::{GameFlags, localized, number, one_of};
use super::{Context, Failure, note, position_of, print, print_json};
use crate::config::{Settings, limits};
use crate::files::{BoardFile, Existing, GameChoices};
use crate::game::{Deal, Drops, IllegalMove, MAX_FAMILIES, Move, Position, Size, fold};
use crate::lang::{Text, text, tr};
use crate::practice::{Effect, Effects, Holes, Skin, Table, deal_unknown_drops, window};
use crate::show::picture::mark_move;
use crate::show::windowing;
use crate::vision::Lattice;

const SPEEDS: RangeInclusive<f32> = 0.05..=100.0;
/// Seeds that we pick are short enough to type again.
const PICKED_SEEDS: u64 = 100_000;

#[derive(clap::Args)]
#[command(after_help = controls().to_string())]
pub struct Args {
    #[arg(value_name = "BOARD", help = tr(
        "A board file, or a plan file to rehearse (- for standard input); without one, a board is dealt",
        "沙盘文件，或要演练的方案文件（- 表示标准输入）；不填则随机发一盘",
    ))]
    board: Option<PathBuf>,

    #[arg(long, value_name = "N", value_parser = number(limits::SEED), help = tr(
        "Seed of the dealt board and of unknown drops; by default a new one",
        "发牌和未知掉落的随机种子；默认每次不同",
    ))]
    seed: Option<u64>,

    #[command(flatten)]
    game: GameFlags,

    #[arg(long, value_name = "RxC", conflicts_with = "board", value_parser = localized(str::parse::<Size>),
        help = tr("Rows by columns to deal; 6x6 by default", "沙盘的行数x列数；默认 6x6"))]
    size: Option<Size>,

    #[arg(long, value_name = "N", conflicts_with = "board", value_parser = number(1..=MAX_FAMILIES as u64),
        help = tr("Families to deal; 4 by default", "棋子的家族数；默认 4"))]
    families: Option<u64>,

    #[arg(long, value_name = "N", conflicts_with = "board", value_parser = number(0..=Size::MAX_SIDE.pow(2) as u64),
        help = tr("Stones to deal; none by default", "石头的数量；默认没有"))]
    stones: Option<u64>,

    #[arg(long, value_name = "corners|notches", conflicts_with = "board", value_parser = one_of(&Holes::ALL, Holes::name),
        help = tr("Cut holes in the corners, or notches in the sides", "在四角挖空（corners），或在边上挖出缺口（notches）"))]
    holes: Option<Holes>,

    #[arg(long, value_name = "SEED", value_parser = number(limits::SEED), help = tr(
        "Other creatures and scenery, which the built-in templates do not know",
        "换一套内置模板不认识的棋子和背景",
    ))]
    skin: Option<u64>,

    #[arg(long, value_name = "SEED", conflicts_with = "skin", value_parser = number(limits::SEED), help = tr(
        "As --skin, but families look alike and the tiers of a family do not",
        "同 --skin，但不同家族的棋子长得相似，同一家族的各级却互不相似",
    ))]
    hard_skin: Option<u64>,

    #[arg(long, value_name = "FACTOR", value_parser = localized(speed),
        help = tr("Speed of the animations; 1 by default", "动画速度的倍数；默认 1"))]
    speed: Option<f32>,

    #[arg(long, help = tr("Hide the next four drops", "不显示接下来的四个掉落"))]
    no_preview: bool,

    #[arg(long, value_name = "NAME,…", value_parser = localized(effects), help = effects_help().to_string())]
    effects: Option<EffectList>,

    /// Draws the project's templates/ and fixtures/screens/ under DIR, and opens no window.
    #[arg(long, value_name = "DIR", hide = true, conflicts_with = "board")]
    export_art: Option<PathBuf>,

    #[arg(long, hide = true, requires = "export_art")]
    force: bool,
}

fn controls() -> Text {
    text!(
        "To swap, drag a card onto another, or click two cards. To drag out, let a card go off the board.\n\
         Keys: U undo, R restart, N new game, Esc put the card back, Q quit.",
        "交换：把棋子拖到另一个上，或依次点击两个棋子。拖出：把棋子拖到沙盘外松开。\n\
         按键：U 撤销，R 重来，N 新一局，Esc 放回棋子，Q 退出。"
    )
}

/// One flag's worth, which clap would take for several flags if it were a plain `Vec`.
#[derive(Clone, Default)]
struct EffectList(Vec<Effect>);

fn effect_names() -> String {
    Effect::all().map(Effect::name).collect::<Vec<_>>().join(", ")
}

fn effects_help() -> Text {
    let names = effect_names();
    text!("Keep the screen restless, with any of: {names}", "给画面加上动态效果，可选：{names}")
}

fn effects(typed: &str) -> Result<EffectList, Text> {
    let (typed, names) = (fold(typed).to_lowercase(), effect_names());
    let named = |name: &str| {
        Effect::all().find(|effect| effect.name() == name).ok_or_else(|| {
            text!("there is no effect `{name}`; choose from {names}", "没有 `{name}` 这种效果；可选：{names}")
        })
    };
    let listed = typed.split([',', '、', ' ']).filter(|name| !name.is_empty());
    listed.map(named).collect::<Result<_, _>>().map(EffectList)
}

fn speed(typed: &str) -> Result<f32, Text> {
    let (slowest, fastest) = SPEEDS.into_inner();
    let factor = fold(typed).trim().parse().ok().filter(|factor| SPEEDS.contains(factor));
    factor.ok_or_else(|| {
        text!("give a number from {slowest} to {fastest}", "请填写 {slowest} 到 {fastest} 之间的数")
    })
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    if let Some(folder) = &args.export_art {
        return export::write(folder, Existing::replace_if(args.force));
    }
    let settings = context.settings(&[&args.game])?;
    let (games, plan) = match &args.board {
        Some(path) => {
            let mut file = BoardFile::load(path)?;
            let plan = file.plan.take().map(|plan| plan.moves().to_vec());
            (Games::Stated(position_of(file, path, &settings)?), plan.unwrap_or_default())
        }
        None => (Games::dealt(&args, &settings)?, Vec::new()),
    };
    let events = windowing::event_loop(&mut EventLoop::builder())?;
    let seed = args.seed.or(settings.config.seed).unwrap_or_else(|| fastrand::u64(..PICKED_SEEDS));
    let skin =
        args.hard_skin.map(Skin::hard).or(args.skin.map(Skin::from_seed)).unwrap_or_else(Skin::builtin);
    let mut table = Table::new(games.game(seed), skin, window::SIZE.0, window::SIZE.1);
    table.set_effects(Effects::new(&args.effects.unwrap_or_default().0, seed));
    if args.no_preview {
        table.show_preview(false);
    }
    let mut session = Session { games, plan, seed, json: context.json, greeted: false, outcome: Ok(()) };
    window::play(events, table, args.speed.unwrap_or(1.0), &mut session)?;
    session.outcome
}

/// A game for each seed.
enum Games {
    /// A board file's, which leaves the seed only its unknown drops.
    Stated(Position),
    /// A dealt board, with the drops that the user gave, if any.
    Dealt { deal: Deal, holes: Option<Holes>, stated: Option<Drops> },
}

impl Games {
    fn dealt(args: &Args, settings: &Settings) -> Result<Games, Failure> {
        let game = settings.game(&GameChoices::default());
        let usual = Deal::new(game.rules.rules());
        let deal = Deal {
            size: args.size.unwrap_or(usual.size),
            families: args.families.map_or(usual.families, |families| families as usize),
            stones: args.stones.map_or(usual.stones, |stones| stones as usize),
            steps: game.steps,
            cycle: game.cycle,
            ..usual
        };
        let Deal { size, stones, .. } = deal;
        if stones >= size.area() {
            return Err(Failure::Usage(text!(
                "--stones: {stones} stones leave no room for a card on a {size} board",
                "--stones：{size} 的沙盘放了 {stones} 块石头就没有位置放棋子了"
            )));
        }
        // Checked as a board file's drops are, so that a contradiction is reported the same way.
        let bare = || BoardFile::new(deal.position(0).board().clone(), GameChoices::default());
        let stated =
            (!game.drops.is_empty()).then(|| position_of(bare(), &settings.path, settings)).transpose()?;
        Ok(Games::Dealt { deal, holes: args.holes, stated: stated.map(|position| position.drops().clone()) })
    }

    fn game(&self, seed: u64) -> Position {
        match self {
            Games::Stated(position) => deal_unknown_drops(position.clone(), seed),
            Games::Dealt { deal, holes, stated } => {
                let dealt = deal.position(seed);
                let dealt = holes.map(|holes| holes.cut(&dealt)).unwrap_or(dealt);
                match stated {
                    Some(stated) => deal_unknown_drops(dealt.with_drops(stated.clone()), seed),
                    None => dealt,
                }
            }
        }
    }
}

/// Deals the games and reports on them.
struct Session {
    games: Games,
    /// The moves of a plan file, to rehearse.
    plan: Vec<Move>,
    seed: u64,
    json: bool,
    greeted: bool,
    outcome: Result<(), Failure>,
}

impl Session {
    /// `None` once the player has left the plan, until that is undone.
    fn planned_move(&self, table: &Table) -> Option<Move> {
        let is_followed =
            table.history().iter().zip(&self.plan).all(|(made, planned)| made.ordered() == planned.ordered());
        self.plan.get(table.history().len()).copied().filter(|_| is_followed)
    }

    fn say_seed(&self) {
        let seed = self.seed;
        note(text!("To play this game again: --seed {seed}", "重玩这一局：--seed {seed}"));
    }

    fn report(&self, table: &Table) -> Result<(), Failure> {
        let (position, score) = (table.position(), table.score());
        if self.json {
            print_json(&json!({
                "event": "rest",
                "planned": self.planned_move(table).map(|planned| planned.to_string()),
                "grid": position.board().rows(),
                "score": score,
                "steps": position.steps(),
                "rect": table.board_rect().map(|pixels| pixels as i32),
                "unix_ms": SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64,
            }))
        } else if position.steps() > 0 {
            Ok(())
        } else if position.rules().preset.score_is_proxy() {
            print(text!(
                "Game over: {score} points, which in this mode only stand for the army's strength",
                "本局结束：{score} 分（此模式本身不计分，分数仅代表战力）"
            ))
        } else {
            print(text!("Game over: {score} points", "本局结束：{score} 分"))
        }
    }
}

impl window::Host for Session {
    fn at_rest(&mut self, table: &Table) -> ControlFlow<()> {
        // Not said sooner, as the window might never have opened.
        if !std::mem::replace(&mut self.greeted, true) {
            note(controls());
            self.say_seed();
        }
        if table.history().len() < self.plan.len() && self.planned_move(table).is_none() {
            note(text!("This is off the plan; U undoes a move.", "已偏离方案；按 U 撤销一手。"));
        }
        self.outcome = self.report(table);
        if self.outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn annotate(&self, table: &Table, frame: &mut RgbImage) {
        if let Some(planned) = self.planned_move(table).filter(|_| !table.is_animating()) {
            let lattice = Lattice { rect: table.board_rect().into(), size: table.position().board().size() };
            mark_move(
                frame,
                &lattice,
                planned,
                &format!("{}/{}", table.history().len() + 1, self.plan.len()),
            );
        }
    }

    fn refused(&mut self, illegal: IllegalMove) {
        note(illegal);
    }

    fn next_game(&mut self) -> Position {
        self.seed = self.seed.wrapping_add(1);
        self.say_seed();
        self.games.game(self.seed)
    }
}
