//! A screenshot, and what it is known to show.

use std::fs;
use std::path::{Path, PathBuf};

use image::RgbImage;
use serde::Deserialize;

use crate::files::{BoardFile, FileError, batch, load_picture};
use crate::game::{Board, Square};
use crate::lang::{Say, Text, text};
use crate::vision::{Guide, Lattice, Layout, Reader, Rect, Templates, Trust, teach_labels};

/// `NN.png`, with its grid in `NN.yaml` and its rectangle in `NN.json`.
#[derive(Clone)]
pub struct Screen {
    pub path: PathBuf,
    pub picture: RgbImage,
    pub rect: Rect,
    pub labels: Board,
    /// What the counter shows, if the board file says.
    pub steps: Option<u32>,
}

/// What is used of `NN.json`.
#[derive(Deserialize)]
struct Notes {
    board: Rect,
    #[serde(default)]
    badges: Vec<String>,
}

impl Screen {
    /// The screenshot at `path`, or all under it that have a `.json` beside them. Never empty.
    pub fn all_in(path: &Path) -> Result<Vec<Screen>, Text> {
        let (pictures, unlisted) = batch::screenshots(&[path.to_owned()], &[]);
        if let Some(error) = unlisted.first() {
            return Err(error.say());
        }
        let paths = pictures.into_iter().map(|picture| picture.path);
        let labelled = paths.filter(|picture| picture == path || picture.with_extension("json").is_file());
        let screens = labelled.map(Screen::load).collect::<Result<Vec<_>, _>>()?;
        if screens.is_empty() {
            let cause = text!(
                "no labelled screenshot is in there; each GAME/NN.png needs NN.yaml and NN.json beside it",
                "其中没有带标注的截图；每张 游戏/NN.png 旁边都需要有 NN.yaml 和 NN.json"
            );
            return Err(cause.in_file(path, None));
        }
        Ok(screens)
    }

    fn load(path: PathBuf) -> Result<Screen, Text> {
        let picture = load_picture(&path).map_err(|error| error.in_file(&path))?;
        let file = BoardFile::load(&path.with_extension("yaml")).map_err(|error| error.say())?;
        let json = path.with_extension("json");
        let bytes = fs::read(&json).map_err(|cause| FileError::reading(&json, cause).say())?;
        let notes: Notes = serde_json::from_slice(&bytes).map_err(|error| {
            text!(
                "it cannot be used ({error}); give it \"board\": [x, y, w, h], the board's rectangle in pixels",
                "无法使用（{error}）；请写明 \"board\": [左, 上, 宽, 高]，即沙盘的像素范围"
            )
            .in_file(&json, None)
        })?;
        let whole = crate::vision::bounds(&picture);
        if notes.board.w.min(notes.board.h) < 3.0 || !whole.contains(notes.board.scaled(0.8)) {
            let cause = text!(
                "its \"board\" is not a rectangle inside the picture; correct it",
                "其中的 \"board\" 不是图片内的范围；请更正"
            );
            return Err(cause.in_file(&json, None));
        }
        let mut labels = file.board;
        let badges = notes.badges.iter().flat_map(|row| row.split_whitespace());
        for (square, badge) in labels.size().squares().zip(badges) {
            labels.put(square, labels[square], badge.parse().unwrap_or(0));
        }
        Ok(Screen { path, picture, rect: notes.board, labels, steps: file.game.steps })
    }

    pub fn lattice(&self) -> Lattice {
        Lattice { rect: self.rect, size: self.labels.size() }
    }

    /// The folder that it shares with the other screenshots of its game.
    pub fn game(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Such as `candy/01`.
    pub fn name(&self) -> Text {
        let game = Path::new(self.game().file_name().unwrap_or_default());
        game.join(self.path.file_stem().unwrap_or_default()).say()
    }

    /// How far the worst side of `found` is off, in cells. `None` if it has other rows or columns.
    pub fn error_of(&self, found: Lattice) -> Option<f32> {
        let cell = self.lattice().cell(Square::new(0, 0));
        let sides = |Rect { x, y, w, h }| [x / cell.w, y / cell.h, (x + w) / cell.w, (y + h) / cell.h];
        let apart = sides(found.rect).into_iter().zip(sides(self.rect)).map(|(a, b)| (a - b).abs());
        (found.size == self.labels.size()).then(|| apart.fold(0.0, f32::max))
    }

    /// What `teach --labels` learns from it. That is nothing if `teach` would refuse it.
    pub fn taught(&self) -> Templates {
        let guide = Guide { rect: None, size: Some(self.labels.size()) };
        let found =
            Reader::new(Templates::empty(), Layout { guide, ..Layout::default() }).find(&self.picture);
        let mut templates = Templates::empty();
        let taught = found.map_err(|error| error.say()).and_then(|found| {
            teach_labels(&self.picture, &found.lattice, &self.labels, &mut templates, Trust::Pictures)
                .map_err(|error| error.say())
        });
        if let Err(cause) = taught {
            tracing::warn!("{}", cause.in_file(&self.path, None));
        }
        templates
    }
}

pub fn crop(picture: &RgbImage, rect: Rect) -> RgbImage {
    let [x, y, w, h] = rect.rounded().map(|value| value.max(0) as u32);
    image::imageops::crop_imm(picture, x, y, w, h).to_image()
}
