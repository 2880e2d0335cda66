//! The best plan for each game, as plan files in one folder.
//!
//! A file is named for its game with the families lettered in order of appearance, so the same game
//! under other letters is the same file.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::listing::delete_file;
use super::plan_index;
use crate::files::{BoardFile, Existing, FileError, TextError, write_whole};
use crate::game::{Drops, Plan, Renaming, Setup, Tile};
use crate::lang::{Say, Text, text};

const EXTENSION: &str = "yaml";
const LOCK_FILE: &str = ".lock";
/// Drops that never repeat tell two games apart by their first so many for each step. A plan file
/// holds at least as many, for up to the number of steps below.
const TELLING_DROPS_PER_STEP: usize = 8;
const TELLING_STEPS: u32 = 500;

#[derive(Clone, Debug)]
pub struct KeptPlans {
    folder: PathBuf,
}

pub struct KeptPlan {
    /// The file's name without its ending.
    pub id: String,
    pub plan: Plan,
}

/// What became of a plan that was offered.
#[derive(Debug, PartialEq, Eq)]
pub enum Keeping {
    /// It is the game's first, or better than the one before.
    Kept { id: String, set_aside: Option<PathBuf> },
    /// The one that is kept, with this score, is as good.
    NotBetter { id: String, score: u64 },
    /// It is empty, misses its goal, or counts on tiles or drops that are not known.
    Uncertain,
    /// The families of these kinds are guesses.
    Unsure(BTreeSet<Tile>),
}

impl Keeping {
    /// Why `plan`, which cannot be kept, is not.
    pub fn refusing(plan: &Plan) -> Keeping {
        match plan.start().unsure() {
            kinds if kinds.is_empty() => Keeping::Uncertain,
            kinds => Keeping::Unsure(kinds.clone()),
        }
    }
}

impl KeptPlans {
    pub fn in_folder(folder: PathBuf) -> KeptPlans {
        KeptPlans { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.{EXTENSION}"))
    }

    pub(super) fn files(&self) -> Result<Vec<PathBuf>, FileError> {
        let mut paths: Vec<PathBuf> = match fs::read_dir(&self.folder) {
            Ok(files) => files.flatten().map(|file| file.path()).collect(),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            Err(cause) => return Err(FileError::reading(&self.folder, cause)),
        };
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort();
        Ok(paths)
    }

    /// Every plan in the order of the names, and why each other file could not be read.
    pub fn list(&self) -> (Vec<KeptPlan>, Vec<TextError>) {
        let (mut plans, mut unread) = (Vec::new(), Vec::new());
        let paths = self.files().unwrap_or_else(|error| {
            unread.push(TextError::File(error));
            Vec::new()
        });
        for path in paths {
            let id = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            match BoardFile::load_plan(&path) {
                Ok(plan) => plans.push(KeptPlan { id, plan }),
                Err(error) => unread.push(error),
            }
        }
        (plans, unread)
    }

    /// The plan kept for `game`. Its moves hold under any letters.
    pub fn find(&self, game: &Setup) -> Result<Option<Plan>, TextError> {
        match BoardFile::load_plan(&self.path(&id_of(game))) {
            Err(TextError::File(error)) if error.cause.kind() == ErrorKind::NotFound => Ok(None),
            loaded => loaded.map(Some),
        }
    }

    /// Keeps `plan` unless its game has one as good. A damaged file in its place is set aside.
    pub fn keep(&self, plan: &Plan) -> Result<Keeping, FileError> {
        let misses_goal = plan.start().goal().is_some() && !plan.reaches_goal();
        if !plan.is_certain() || plan.moves().is_empty() || misses_goal {
            return Ok(Keeping::refusing(plan));
        }
        let game = plan.start().setup();
        let (id, mut set_aside) = (id_of(game), None);
        let path = self.path(&id);
        // Held from reading to writing, so that another program's better plan cannot be written over.
        let _lock = self.lock()?;
        match self.find(game) {
            Ok(Some(kept)) if identity(kept.start().setup()) != identity(game) => {
                set_aside = Some(self.set_aside(&id, "damaged")?)
            }
            Ok(Some(kept)) if !plan.beats(&kept) => {
                return Ok(Keeping::NotBetter { id, score: kept.score() });
            }
            Ok(_) => {}
            Err(TextError::File(error)) => return Err(error),
            Err(_) => set_aside = Some(self.set_aside(&id, "damaged")?),
        }
        write_whole(&path, BoardFile::of_plan(plan).to_string().as_bytes(), Existing::Replace)?;
        plan_index::add(&path, plan);
        Ok(Keeping::Kept { id, set_aside })
    }

    /// Puts back the plan that `plan` has `replaced`, or none. One that has been kept since stays.
    pub fn take_back(&self, plan: &Plan, replaced: Option<&Plan>) -> Result<(), FileError> {
        let (game, _lock) = (plan.start().setup(), self.lock()?);
        if !matches!(self.find(game), Ok(Some(kept)) if kept.moves() == plan.moves()) {
            return Ok(());
        }
        let path = self.path(&id_of(game));
        match replaced {
            Some(plan) => {
                write_whole(&path, BoardFile::of_plan(plan).to_string().as_bytes(), Existing::Replace)
            }
            None => delete_file(&path),
        }
    }

    /// Renames the file of a plan that the screen has shown to be wrong, so that it is neither used nor lost.
    pub fn set_aside_contradicted(&self, plan: &Plan) -> Result<(), FileError> {
        let _lock = self.lock()?;
        for kept in self.list().0.into_iter().filter(|kept| kept.plan == *plan) {
            self.set_aside(&kept.id, "contradicted")?;
        }
        Ok(())
    }

    /// The system releases it when the file is closed, or its program dies.
    fn lock(&self) -> Result<File, FileError> {
        let lock = || {
            fs::create_dir_all(&self.folder)?;
            let file =
                File::options().create(true).append(true).read(true).open(self.folder.join(LOCK_FILE))?;
            file.lock().map(|()| file)
        };
        lock().map_err(|cause| FileError::writing(&self.folder, cause))
    }

    fn set_aside(&self, id: &str, why: &str) -> Result<PathBuf, FileError> {
        let mut names = (1..).map(|copy| self.folder.join(format!("{id}.{why}-{copy}")));
        let aside = names.find(|name| !name.exists()).expect("the numbers never run out");
        fs::rename(self.path(id), &aside).map_err(|cause| FileError::writing(&aside, cause))?;
        plan_index::remove(&self.path(id));
        Ok(aside)
    }
}

/// The board file of `game`, without what makes no difference to a plan.
fn identity(game: &Setup) -> String {
    let mut game = Setup { unsure: BTreeSet::new(), ..game.clone() };
    if !game.rules.refill {
        game.drops = Drops::default();
    } else if game.drops.cycle().is_none() {
        let telling = TELLING_DROPS_PER_STEP * game.steps.min(TELLING_STEPS) as usize;
        game.drops = Drops::once(game.drops.listed().take(telling));
    }
    if !game.rules.counts_bonuses() {
        game.board.size().squares().for_each(|square| game.board.put(square, game.board[square], 0));
    }
    BoardFile::of(&Renaming::default().apply(&game)).to_string()
}

/// FNV-1a, since the standard library's hashes may change between releases. Its top 40 bits are short
/// enough to type, and two of a thousand games share them once in two million folders.
fn id_of(game: &Setup) -> String {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:010x}", identity(game).bytes().fold(0xcbf2_9ce4_8422_2325, step) >> 24)
}

impl Say for Keeping {
    fn say(&self) -> Text {
        match self {
            Keeping::Kept { id, set_aside: None } => text!("Kept as plan {id}", "已保存为方案 {id}"),
            Keeping::Kept { id, set_aside: Some(path) } => text!(
                "Kept as plan {id}; the damaged file that had this name is now {path}",
                "已保存为方案 {id}；原先同名的损坏文件已改名为 {path}",
                path = path
            ),
            Keeping::NotBetter { id, score } => text!(
                "Plan {id}, which scores {score}, is as good and stays",
                "已保存的方案 {id}（{score} 分）不比它差，保持不变"
            ),
            Keeping::Unsure(kinds) => text!(
                "not kept, as the families of {kinds} are guesses; correct their letters where they are wrong, delete the `unsure` line, and solve it again",
                "{kinds} 的家族只是猜测，因此没有保存；请改正其中写错的字母，删掉 unsure 这一行，再重新求解",
                kinds = Text::list(kinds.iter().map(Text::verbatim))
            ),
            Keeping::Uncertain => text!(
                "not kept, as the plan is empty, misses its goal, or rests on tiles or drops that are not known; check the board and its `drops`",
                "方案为空、没有达成目标，或依赖未知的棋子或掉落，因此没有保存；请检查沙盘和 drops"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Deal, Position, Preset};

    /// Plans for one game, the worst first.
    fn plans() -> Vec<Plan> {
        let start = Deal { steps: 1, ..Deal::new(Preset::King.rules()) }.position(0);
        let mut plans: Vec<Plan> =
            start.legal_moves().iter().map(|&played| Plan::new(start.clone(), &[played]).unwrap()).collect();
        plans.sort_by_key(Plan::score);
        plans.dedup_by_key(|plan| plan.score());
        assert!(plans.len() > 3);
        plans
    }

    fn scores(kept: &KeptPlans) -> Vec<u64> {
        kept.list().0.iter().map(|kept| kept.plan.score()).collect()
    }

    #[test]
    fn only_a_better_plan_replaces_one_however_many_write_at_once() {
        let (folder, plans) = (tempfile::tempdir().unwrap(), plans());
        for round in 0..10 {
            let kept = &KeptPlans::in_folder(folder.path().join(round.to_string()));
            std::thread::scope(|scope| {
                plans.iter().rev().for_each(|plan| _ = scope.spawn(move || kept.keep(plan).unwrap()));
            });
            assert_eq!(scores(kept), [plans.last().unwrap().score()]);
        }
    }

    #[test]
    fn a_plan_that_is_taken_back_gives_way_to_the_one_before_but_takes_no_later_one_with_it() {
        let (folder, plans) = (tempfile::tempdir().unwrap(), plans());
        let kept = KeptPlans::in_folder(folder.path().to_owned());
        plans[..3].iter().for_each(|plan| _ = kept.keep(plan).unwrap());
        for (plan, replaced, left) in [(1, Some(0), Some(2)), (2, Some(1), Some(1)), (1, None, None)] {
            kept.take_back(&plans[plan], replaced.map(|index: usize| &plans[index])).unwrap();
            assert_eq!(scores(&kept), Vec::from_iter(left.map(|index: usize| plans[index].score())));
        }
    }

    #[test]
    fn other_letters_are_the_same_game_and_other_steps_are_another() {
        let (folder, plans) = (tempfile::tempdir().unwrap(), plans());
        let kept = KeptPlans::in_folder(folder.path().to_owned());
        kept.keep(&plans[2]).unwrap();
        let text = BoardFile::of_plan(&plans[1]).to_string().replace('A', "Q").replace('B', "A");
        let relettered = BoardFile::parse(&text).unwrap().plan.unwrap();
        assert!(matches!(kept.keep(&relettered).unwrap(), Keeping::NotBetter { .. }));

        let longer = Position::new(Setup { steps: 2, ..plans[1].start().setup().clone() }).unwrap();
        kept.keep(&Plan::new(longer, plans[1].moves()).unwrap()).unwrap();
        assert_eq!(scores(&kept).len(), 2);
    }

    #[test]
    fn a_damaged_file_is_reported_and_then_set_aside_whole() {
        let (folder, plans) = (tempfile::tempdir().unwrap(), plans());
        let kept = KeptPlans::in_folder(folder.path().to_owned());
        let Keeping::Kept { id, .. } = kept.keep(&plans[2]).unwrap() else { panic!("not kept") };
        fs::write(kept.path(&id), "grid: A1").unwrap();
        assert_eq!(kept.list().1.len(), 1);
        let Keeping::Kept { set_aside: Some(aside), .. } = kept.keep(&plans[1]).unwrap() else {
            panic!("lost")
        };
        assert_eq!(
            (fs::read_to_string(aside).unwrap(), scores(&kept)),
            ("grid: A1".into(), vec![plans[1].score()])
        );
    }
}
