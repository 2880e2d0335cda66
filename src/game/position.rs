//! A game in progress, and playing a move in it.

use std::collections::BTreeSet;

use super::{
    Board, Cell, DEFAULT_STEPS, Drops, Family, Goal, MAX_STEPS, MAX_WAVES, Merge, Move, Preset, Rules,
    Square, Tile, Turn, Wave, regions,
};

/// A game as somebody described it. It becomes a [`Position`] only by being checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub(crate) board: Board,
    pub(crate) rules: Rules,
    pub(crate) steps: u32,
    pub(crate) drops: Drops,
    /// What is still wanted, in a game that is not played for points.
    pub(crate) goal: Option<Goal>,
    /// The kinds whose family is a guess. Moves leave it as it is, since what they make rests on the guess too.
    pub(crate) unsure: BTreeSet<Tile>,
}

impl Setup {
    /// `board` under the `king` rules, with 50 steps and no drop known.
    pub fn new(board: Board) -> Setup {
        Setup {
            board,
            rules: Preset::King.rules(),
            steps: DEFAULT_STEPS,
            drops: Drops::repeating(vec![None; Preset::King.cycle()]),
            goal: None,
            unsure: BTreeSet::new(),
        }
    }
}

/// Why a [`Setup`] cannot be played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetupError {
    /// The game would have merged these tiles already.
    HoldsMatch {
        tile: Tile,
        squares: Vec<Square>,
    },
    TooManySteps(u32),
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    NoStepsLeft,
    OffBoard(Square),
    /// A stone, a hole or a `??`.
    Immovable(Square, Cell),
    SameTiles(Tile),
    NoDrag,
}

/// A board at rest, with its rules, steps, coming drops and the score so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    setup: Setup,
    score: u64,
    dropped: usize,
}

impl Position {
    pub fn new(setup: Setup) -> Result<Position, SetupError> {
        if setup.steps > MAX_STEPS {
            return Err(SetupError::TooManySteps(setup.steps));
        }
        match regions(&setup.board).into_iter().next() {
            Some(region) => Err(SetupError::HoldsMatch {
                tile: region.tile,
                squares: region.squares.into_iter().collect(),
            }),
            None => {
                let goal = setup.goal;
                Ok(Position { setup, score: 0, dropped: 0 }.with_goal(goal))
            }
        }
    }

    /// The position that `setup` comes to by itself if it holds a match, and the waves that take it there.
    pub(crate) fn settled(setup: Setup) -> Result<(Position, Vec<Wave>), SetupError> {
        let mut moving = Position { setup, score: 0, dropped: 0 };
        let waves = moving.cascade(Vec::new());
        let (score, dropped) =
            (waves.iter().map(Wave::points).sum(), waves.iter().flat_map(Wave::drops).count());
        Ok((Position { score, dropped, ..Position::new(moving.setup)? }, waves))
    }

    pub fn board(&self) -> &Board {
        &self.setup.board
    }

    /// The steps left.
    pub fn steps(&self) -> u32 {
        self.setup.steps
    }

    /// The points earned since the setup.
    pub fn score(&self) -> u64 {
        self.score
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.setup.rules
    }

    pub(crate) fn drops(&self) -> &Drops {
        &self.setup.drops
    }

    /// What is left of the goal, if the game has one.
    pub(crate) fn goal(&self) -> Option<Goal> {
        self.setup.goal
    }

    /// The kinds whose family is a guess.
    pub(crate) fn unsure(&self) -> &BTreeSet<Tile> {
        &self.setup.unsure
    }

    /// Whether the board is known to be what it says: no cell is `??`, and no family is a guess.
    pub(crate) fn is_certain(&self) -> bool {
        self.board().unknown().is_empty() && self.unsure().is_empty()
    }

    /// Whether nothing unknown can drop in.
    pub(crate) fn drops_are_known(&self) -> bool {
        self.drops().fully_known() || !self.rules().refill
    }

    /// How many tiles have been drawn from the queue since the setup.
    pub(crate) fn dropped(&self) -> usize {
        self.dropped
    }

    /// The game as it stands, to start another from.
    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Whether every move has the same outcome in both. The score so far plays no part, nor does which
    /// families are guesses, nor do badges unless they score.
    pub(crate) fn plays_as(&self, other: &Position) -> bool {
        self.board().same_cells(other.board())
            && (self.rules(), self.steps(), self.drops()) == (other.rules(), other.steps(), other.drops())
            && self.goal() == other.goal()
            && (!self.rules().counts_bonuses() || self.board() == other.board())
    }

    /// The same game with other drops to come.
    pub(crate) fn with_drops(mut self, drops: Drops) -> Position {
        self.setup.drops = drops;
        self
    }

    /// The same game with another goal, or none.
    pub(crate) fn with_goal(mut self, goal: Option<Goal>) -> Position {
        self.setup.goal = goal.map(|goal| goal.seeing(self.board()));
        self
    }

    /// The families in play: those on the board or among the known drops.
    pub(crate) fn families(&self) -> BTreeSet<Family> {
        let mut families = self.board().families();
        families.extend(self.drops().listed().flatten().map(|tile| tile.family));
        families
    }

    /// Every move that can be played, each swap once.
    pub fn legal_moves(&self) -> Vec<Move> {
        let squares: Vec<Square> = self.board().tiles().map(|(square, _)| square).collect();
        let swaps = squares
            .iter()
            .enumerate()
            .flat_map(|(i, &a)| squares[i + 1..].iter().map(move |&b| Move::Swap(a, b)));
        let drags = squares.iter().map(|&square| Move::Drag(square));
        swaps.chain(drags).filter(|&candidate| self.check(candidate).is_ok()).collect()
    }

    pub(crate) fn check(&self, candidate: Move) -> Result<(), IllegalMove> {
        if self.steps() == 0 {
            return Err(IllegalMove::NoStepsLeft);
        }
        match candidate {
            Move::Swap(a, b) => match (self.movable(a)?, self.movable(b)?) {
                (first, second) if first == second => Err(IllegalMove::SameTiles(first)),
                _ => Ok(()),
            },
            Move::Drag(_) if !self.rules().drag => Err(IllegalMove::NoDrag),
            Move::Drag(square) => self.movable(square).map(|_| ()),
        }
    }

    fn movable(&self, square: Square) -> Result<Tile, IllegalMove> {
        let cell = self.board().get(square).ok_or(IllegalMove::OffBoard(square))?;
        cell.tile().ok_or(IllegalMove::Immovable(square, cell))
    }

    /// Plays a move and every wave that follows. An illegal move changes nothing.
    pub fn play(&mut self, played: Move) -> Result<Turn, IllegalMove> {
        self.check(played)?;
        let mut turn =
            Turn { played, dragged: None, drag_points: 0, free: false, falls: Vec::new(), waves: Vec::new() };
        let rules = self.setup.rules;

        let mut swapped = Vec::new();
        match played {
            Move::Swap(a, b) => {
                self.setup.board.swap(a, b);
                swapped = vec![a, b];
            }
            Move::Drag(square) => {
                let tile = self.movable(square)?;
                turn.dragged = Some(tile);
                turn.drag_points = rules.drag_points(tile, self.board().bonus(square));
                turn.free = rules.drag_is_free(tile.tier);
                turn.falls = self.setup.board.fall(&rules, &[square], || self.setup.drops.draw().into());
            }
        }

        turn.waves = self.cascade(swapped);
        self.setup.steps -= u32::from(!turn.free);
        self.score += turn.points();
        self.dropped += turn.drops().count();
        self.setup.goal = self.setup.goal.map(|goal| goal.after(&turn));
        Ok(turn)
    }

    /// Merges, drops and refills until nothing matches. The first merges land on the `swapped` cells.
    fn cascade(&mut self, mut swapped: Vec<Square>) -> Vec<Wave> {
        let (rules, mut waves) = (self.setup.rules, Vec::new());
        while waves.len() < MAX_WAVES {
            let before = self.setup.board.clone();
            let merges = self.setup.board.merge(&rules, &std::mem::take(&mut swapped));
            if merges.is_empty() {
                break;
            }
            let falls =
                self.setup.board.fall(&rules, &Merge::emptied(&merges), || self.setup.drops.draw().into());
            waves.push(Wave { before, merges, falls });
        }
        waves
    }
}
