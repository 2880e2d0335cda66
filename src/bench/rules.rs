//! What each rule of the matcher and of the finder is worth: the same pictures, read with it left out.

use std::time::Duration;

use fastrand::Rng;
use image::RgbImage;
use rayon::prelude::*;

use super::changes::Art;
use super::reader::{families, lacking_a_kind, spoil};
use super::screens::{Marks, Screen, Wear, copies, find_or_refuse};
use super::{Figure, Progress, Table};
use crate::advisor::name_board;
use crate::game::{Cell, Deal, Preset};
use crate::lang::{Text, text};
use crate::practice::{Effect, Effects, Skin, Table as Practice};
use crate::vision::{Found, Layout, Reader, Rule, Templates};

/// Pictures of each sort.
const COPIES: usize = 8;
/// How far a side may be off, in cells. Further off, the matcher can hardly slide to the tiles.
const NEAR: f32 = 0.12;

/// A picture to be read, of a sort that is named in the log.
struct Case {
    sort: &'static str,
    reader: Reader,
    screen: Screen,
    found: Option<Found>,
}

/// `cards` is the one of `screens` that `arts` were made of.
pub fn measure(
    screens: &[Screen],
    cards: &Screen,
    arts: &[Art],
    rules: &[Rule],
    seed: u64,
    progress: Progress,
) -> Table {
    let mut rng = Rng::with_seed(seed);
    let cases = cases(screens, cards, arts, &mut rng);
    let (mut boards, boardless) = if rules.iter().any(|it| it.is_the_finders()) {
        copies(screens, &mut rng)
    } else {
        Default::default()
    };
    boards.extend(cases.iter().step_by(6).map(|case| case.screen.clone()));
    let columns = [
        ("left_out", text!("left out", "去掉的规则")),
        ("unread", text!("cells unread", "未识别的格子")),
        ("unclear", text!("read as covered", "视为被遮挡")),
        ("wrong", text!("named wrong", "识别错误")),
        ("missed", text!("boards missed", "找错的沙盘")),
    ];
    let (cells, pictures) = (
        cases.iter().map(|it| it.screen.labels.size().area()).sum::<usize>(),
        boards.len() + boardless.len(),
    );
    let title = text!(
        "Each rule left out in turn: {cells} cells to read, and {pictures} pictures to search",
        "逐一去掉每条规则：识别 {cells} 个格子，搜索 {pictures} 张图片"
    );
    let mut table = Table::new("rules", title, columns);
    let read = || read(&cases).map(|count| Figure::Count(count as u64));
    let find = || Figure::Count(missed(&boards, &boardless) as u64);
    let mut row = |name: Text, [unread, unclear, wrong]: [Figure; 3], missed| {
        table.push([Figure::Label(name), unread, unclear, wrong, missed])
    };
    row(text!("nothing", "无"), read(), find());
    for (done, rule) in rules.iter().enumerate() {
        let _span = tracing::info_span!("without", ?rule).entered();
        match rule.is_the_finders() {
            true => row(rule.name(), [const { Figure::Blank }; 3], rule.without(find)),
            false => row(rule.name(), rule.without(read), Figure::Blank),
        }
        progress(done + 1, rules.len());
    }
    table
}

/// The cells of taught kinds that are not read, those that are read only as if something lay on them, and those that
/// are named wrong. The second sort delay a live hint.
fn read(cases: &[Case]) -> [usize; 3] {
    let mark = |Case { sort, reader, screen, found }: &Case| {
        let _span = tracing::debug_span!("case", sort).entered();
        let read = |found| {
            name_board(&screen.picture, found, reader, &reader.read(&screen.picture, found), false).reading
        };
        let reading = found.as_ref().map(read);
        let Marks { taught, right, wrong, .. } = Marks::of_reading(reading.as_ref(), reader, screen);
        let evidence = reading.iter().flat_map(|it| &it.evidence);
        (
            *sort,
            [taught - right, evidence.filter(|it| it.template.is_some() && !it.is_clear()).count(), wrong],
        )
    };
    let marks: Vec<(&str, [usize; 3])> = cases.par_iter().map(mark).collect();
    let sum = |marks: &[(&str, [usize; 3])]| [0, 1, 2].map(|at| marks.iter().map(|it| it.1[at]).sum());
    tracing::info!(by_sort = ?marks.chunk_by(|a, b| a.0 == b.0).map(|sort| (sort[0].0, sum(sort))).collect::<Vec<_>>());
    sum(&marks)
}

/// Boards that are found wrongly or not at all, or with a tile for a hole; and boards found where none may be.
fn missed(boards: &[Screen], boardless: &[RgbImage]) -> usize {
    let is_missed = |screen: &&Screen| {
        let found = find_or_refuse(&screen.picture).ok();
        let is_right =
            found.as_ref().and_then(|it| screen.error_of(it.lattice)).is_some_and(|error| error <= NEAR);
        if !is_right {
            tracing::info!(expected = ?screen.lattice(), ?found, "{}", screen.name());
        }
        !is_right || found.iter().flat_map(|it| &it.holes).any(|&at| screen.labels[at].tile().is_some())
    };
    boards.par_iter().filter(is_missed).count()
        + boardless.par_iter().filter(|it| find_or_refuse(it).is_ok()).count()
}

fn cases(screens: &[Screen], cards: &Screen, arts: &[Art], rng: &mut Rng) -> Vec<Case> {
    type Make<'a> = Box<dyn Fn(&mut Rng) -> (Reader, Screen) + Send + Sync + 'a>;
    let reader = |templates: Templates| Reader::new(templates, Layout::default());
    let worn = |screen: Screen, rng: &mut Rng| Wear::random(rng, 0.4, 1.1).on(screen);
    let (taught, twins) = (&reader(cards.taught()), &reader(families::among(60, cards.taught())));
    let shuffled = |rng: &mut Rng| spoil::rearranged(cards, rng);
    let mut sorts: Vec<(&'static str, usize, Make)> = vec![
        ("jostled", COPIES, Box::new(|rng| (taught.clone(), worn(spoil::jostled(shuffled(rng), rng), rng)))),
        (
            "blots",
            COPIES,
            Box::new(|rng| (taught.clone(), worn(spoil::under_effects(shuffled(rng), rng), rng))),
        ),
        ("twins", 3 * COPIES, Box::new(|rng| (lacking_a_kind(twins, rng), worn(shuffled(rng), rng)))),
    ];
    for game in screens.chunk_by(|a, b| a.game() == b.game()).filter(|game| game.len() > 1) {
        for lesson in game {
            let taught = reader(lesson.taught());
            let make = move |rng: &mut Rng| {
                let others: Vec<&Screen> = game.iter().filter(|it| it.path != lesson.path).collect();
                (lacking_a_kind(&taught, rng), worn(others[rng.usize(..others.len())].clone(), rng))
            };
            sorts.push(("other games", COPIES / 2, Box::new(make)));
        }
    }
    for art in arts {
        let make = move |rng: &mut Rng| {
            let [board, lesson] = art.deal(rng);
            let board = spoil::jostled(board, rng);
            // A whole family is left untaught, and one more kind.
            let (mut templates, family) =
                (lesson.taught(), board.labels.tiles().next().map(|it| it.1.family));
            let is_lacking = |cell: Cell| cell.tile().map(|tile| tile.family) == family;
            templates
                .clone()
                .entries()
                .iter()
                .filter(|it| is_lacking(it.cell))
                .for_each(|it| _ = templates.remove(&it.file));
            (lacking_a_kind(&reader(templates), rng), Wear::random(rng, 0.6, 1.2).on(board))
        };
        sorts.push(("dealt", 2 * COPIES, Box::new(make)));
    }
    for (sort, is_hard) in [("effects", false), ("hard skins", true)] {
        let make = move |rng: &mut Rng| {
            let skin = if is_hard { Skin::hard(rng.u64(..)) } else { Skin::from_seed(rng.u64(..)) };
            let mut table = Practice::new(
                Deal { stones: 2, ..Deal::new(Preset::Boss.rules()) }.position(rng.u64(..)),
                skin,
                1000,
                470,
            );
            let shown = |table: &Practice| {
                let (rect, labels) = (table.board_rect().into(), table.position().board().clone());
                Screen { picture: table.frame(), rect, labels, ..cards.clone() }
            };
            let taught = reader(shown(&table).taught());
            table.set_effects(Effects::new(&rng.choose_multiple(Effect::all(), 3), rng.u64(..)));
            table.advance(Duration::from_millis(rng.u64(..4000)));
            (if is_hard || rng.bool() { lacking_a_kind(&taught, rng) } else { taught }, shown(&table))
        };
        sorts.push((sort, if is_hard { 3 * COPIES } else { 8 * COPIES }, Box::new(make)));
    }
    let each = sorts.iter().flat_map(|(sort, count, make)| std::iter::repeat_n((*sort, make), *count));
    let each: Vec<_> = each.map(|(sort, make)| (sort, make, rng.fork())).collect();
    let case = |(sort, make, mut rng): (&'static str, &Make, Rng)| {
        let (reader, screen) = make(&mut rng);
        Case { sort, found: reader.find(&screen.picture).ok(), reader, screen }
    };
    each.into_par_iter().map(case).collect()
}
