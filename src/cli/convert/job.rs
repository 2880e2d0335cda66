//! From one picture to its board file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use image::RgbImage;

use crate::advisor::{Named, Naming};
use crate::files::batch::{ANNOTATED, Screenshot};
use crate::files::{BoardFile, Existing, GameChoices, encode_png, load_picture, write_whole};
use crate::follow::Cycles;
use crate::game::Tile;
use crate::lang::{Say, Text, text};
use crate::show::reading::annotated;
use crate::vision::{Reader, Reading, Rect, Upright};

const BOARD_FILE: &str = ".yaml";

pub struct Job<'a> {
    pub reader: Reader,
    /// What the flags say of the game, which beats what a screen shows.
    pub flags: &'a GameChoices,
    pub out: Option<&'a Path>,
    pub annotate: bool,
    pub existing: Existing,
    pub cycles: Cycles,
    /// After how many the drops repeat, by the flags and the config.
    pub cycle: usize,
}

/// A reading, and how it was come by.
pub struct Seen {
    pub reading: Reading,
    pub guessed: bool,
    /// The kinds whose family is a guess.
    pub unsure: BTreeSet<Tile>,
    pub turned_from: Option<Rect>,
    /// When, in a recording.
    pub at: Option<Duration>,
}

impl Seen {
    pub fn new(upright: &Upright, Named { reading, guessed, unsure, .. }: Named) -> Seen {
        Seen { reading, guessed, unsure, turned_from: upright.turned_from(), at: None }
    }
}

/// What became of one picture. It may have been read, and then not written.
pub struct Outcome {
    pub seen: Option<Seen>,
    /// With the name of the file at fault.
    pub failure: Option<Text>,
}

impl Outcome {
    pub fn failed(failure: Text) -> Outcome {
        Outcome { seen: None, failure: Some(failure) }
    }
}

pub enum Progress {
    Done(Box<Outcome>),
    ToGuess(Box<Upright>),
}

/// The files that one board is written to.
pub struct Outputs {
    board: Option<PathBuf>,
    annotated: Option<PathBuf>,
}

impl Job<'_> {
    /// Does all that needs no guess.
    pub fn start(&self, screenshot: &Screenshot, naming: &Naming) -> Result<Progress, Text> {
        let (path, outputs) = (&screenshot.path, self.outputs(screenshot));
        let mut files = outputs.board.iter().chain(&outputs.annotated);
        files.try_for_each(|file| self.existing.check(file)).map_err(|error| error.say())?;
        let picture = load_picture(path).map_err(|error| error.in_file(path))?;
        let upright = self.reader.find_upright(picture).map_err(|error| error.say().in_file(path, None))?;
        let Some(named) = naming.without_guessing(&upright) else {
            return Ok(Progress::ToGuess(Box::new(upright)));
        };
        let seen = Seen::new(&upright, named);
        Ok(Progress::Done(Box::new(self.finish(path, &outputs, upright.picture, seen))))
    }

    pub fn outputs(&self, screenshot: &Screenshot) -> Outputs {
        self.outputs_named(|out, ending| screenshot.mirrored(out, ending))
    }

    /// `name` is given the output folder and how the file's name ends.
    pub fn outputs_named(&self, name: impl Fn(&Path, &str) -> PathBuf) -> Outputs {
        Outputs {
            board: self.out.map(|out| name(out, BOARD_FILE)),
            annotated: self.out.filter(|_| self.annotate).map(|out| name(out, ANNOTATED)),
        }
    }

    pub fn finish(&self, source: &Path, outputs: &Outputs, picture: RgbImage, mut seen: Seen) -> Outcome {
        let draw = |path| (path, encode_png(&annotated(picture, &seen.reading, self.reader.layout())));
        let copy = outputs.annotated.as_ref().map(draw);
        seen.reading.steps = self.flags.steps.or(seen.reading.steps);
        seen.reading.drops =
            self.flags.drops.clone().or_else(|| self.learnt_cycle(&seen.reading)).or(seen.reading.drops);
        let board = outputs.board.as_ref().map(|path| (path, self.board_file(source, &seen).into_bytes()));
        let written =
            board.iter().chain(&copy).try_for_each(|(path, bytes)| write_whole(path, bytes, self.existing));
        Outcome { seen: Some(seen), failure: written.err().map(|error| error.say()) }
    }

    /// The cycle that `watch` learnt of this board, unless the preview shows that it is another game.
    fn learnt_cycle(&self, reading: &Reading) -> Option<Vec<Option<Tile>>> {
        let cycle = self.cycles.recall_as_on(&reading.board).filter(|it| it.cycle() == Some(self.cycle))?;
        Some(cycle.knowing(reading.drops.as_deref().unwrap_or_default())?.listed().collect())
    }

    pub fn board_file(&self, source: &Path, Seen { reading, guessed, unsure, at, .. }: &Seen) -> String {
        let game = GameChoices { steps: reading.steps, drops: reading.drops.clone(), ..self.flags.clone() };
        let at = at.map(|at| format!("# at_ms: {}\n", at.as_millis())).unwrap_or_default();
        let guessed = if *guessed {
            text!("# The names are guesses.\n", "# 棋子名称是推测的。\n")
        } else {
            Text::default()
        };
        format!(
            "# {}\n{at}{guessed}{}",
            source.say(),
            BoardFile { unsure: unsure.clone(), ..BoardFile::new(reading.board.clone(), game) }
        )
    }
}
