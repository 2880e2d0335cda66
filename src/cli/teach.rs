//! `zhaohe teach`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use image::RgbImage;

use super::flags::ReadFlags;
use super::folders::no_screenshots;
use super::{Context, Failure, note, output, print, print_json, warn};
use crate::advisor::{Named, name_board};
use crate::files::batch::{self, Screenshot};
use crate::files::{BoardFile, FileError, encode_png, load_picture};
use crate::game::{Cell, Tile};
use crate::lang::{Say, Text, text, tr};
use crate::show::reading::{ReadingJson, contact_sheet};
use crate::show::terminal;
use crate::store::{OwnFiles, TemplateFolder};
use crate::vision::{
    Found, Guide, Layout, Reader, Reading, Rect, Template, Templates, Trust, Upright, teach_labels,
};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "IMAGE", required = true, help = tr("Screenshots of a board at rest, or folders of them", "沙盘静止时的截图，或包含截图的文件夹"))]
    images: Vec<PathBuf>,

    #[arg(long, value_name = "BOARD", help = tr(
        "A board file that names the cells; without it the names are worked out",
        "标注每个格子的沙盘文件；不提供则自动推测",
    ))]
    labels: Option<PathBuf>,

    #[arg(long, requires = "labels", help = tr(
        "Believe the labels even against the pictures; templates in the way move to removed/",
        "即使与图片矛盾也以标注为准；冲突的模板会移到 removed/",
    ))]
    force: bool,

    #[arg(long, value_name = "DIR", help = tr(
        "Where the contact sheet and the board file go; by default review/ in the templates folder",
        "模板总览图和沙盘文件的保存位置；默认是模板文件夹中的 review/",
    ))]
    out: Option<PathBuf>,

    #[command(flatten)]
    read: ReadFlags,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let settings = context.settings(&[&args.read])?;
    let labels = args.labels.as_deref().map(BoardFile::load).transpose()?;
    let mut layout = settings.layout();
    if let Some(labels) = &labels {
        let size = labels.board.size();
        if let Some(given) = settings.flags.size.filter(|&given| given != size) {
            return Err(Failure::Usage(text!(
                "--size is {given}, but the labels are {size}; leave --size out",
                "--size 是 {given}，而标注是 {size}；请去掉 --size"
            )));
        }
        layout.guide = Guide { size: Some(size), ..layout.guide };
    }
    let (folder, templates) = TemplateFolder::open(&settings.templates_folder())?;
    folder.skipped().iter().for_each(warn);
    let before = templates.clone();

    let avoid: Vec<&Path> = args.out.as_deref().into_iter().chain([folder.path()]).collect();
    let (screenshots, unlisted) = batch::screenshots(&args.images, &avoid);
    super::folders::warn_of_videos(&args.images);
    if screenshots.is_empty() && unlisted.is_empty() {
        return Err(no_screenshots(&args.images));
    }

    let review = OwnFiles::review(folder.path(), args.out.as_deref());
    let trust = if args.force { Trust::Labels } else { Trust::Pictures };
    let mut teacher = Teacher {
        reader: Reader::new(templates, layout),
        folder,
        labels,
        trust,
        review,
        unsure: BTreeSet::new(),
    };
    let mut failures = 0;
    unlisted.iter().for_each(|error| output::error(error.say()));
    for Screenshot { path, .. } in &screenshots {
        let (outcome, turned_from) = match teacher.teach(path) {
            Ok((reading, turned_from)) => (Ok(reading), turned_from),
            Err(failure) => (Err(failure), None),
        };
        match &outcome {
            _ if context.json => {
                let mut json = ReadingJson::of(path, outcome.as_ref().ok(), outcome.as_ref().err());
                json.guessed = outcome.is_ok() && teacher.labels.is_none() && teacher.has_guesses();
                json.unsure =
                    Some(teacher.unsure.iter().filter(|_| outcome.is_ok()).map(Tile::to_string).collect());
                print_json(&json.turned_from(turned_from))?
            }
            Ok(reading) => {
                print(format!("{}\n{}", path.say(), terminal::board(&reading.board, &Default::default())))?
            }
            Err(_) => {}
        }
        if let Err(failure) = outcome {
            failures += 1;
            output::error(failure);
        }
    }
    if failures < screenshots.len() {
        teacher.sum_up(&before)?;
    }
    if failures + unlisted.len() == 0 { Ok(()) } else { Err(Failure::Reported) }
}

struct Teacher {
    reader: Reader,
    folder: TemplateFolder,
    labels: Option<BoardFile>,
    trust: Trust,
    review: OwnFiles,
    /// The kinds on the last board whose family is a guess.
    unsure: BTreeSet<Tile>,
}

impl Teacher {
    /// Learns one screenshot, and reads it with what was learnt. If it had to be turned, also gives
    /// where its board was.
    fn teach(&mut self, path: &Path) -> Result<(Reading, Option<Rect>), Text> {
        let picture = load_picture(path).map_err(|error| error.in_file(path))?;
        let located = match self.labels {
            // Labels describe the picture as it is.
            Some(_) => self.reader.find_straight(picture),
            None => self.reader.find_upright(picture),
        };
        let upright = located.map_err(|error| error.say().in_file(path, None))?;
        let (turned_from, Upright { picture, found, .. }) = (upright.turned_from(), upright);
        let reading = match self.labels.clone() {
            Some(labels) => self.by_labels(path, &picture, &found, &labels)?,
            None => self.by_guessing(path, &picture, &found).map_err(|error| error.say())?,
        };
        self.folder.save(self.reader.templates()).map_err(|error| error.say())?;
        if let Some(unread) = reading.unread() {
            warn(text!(
                "these cells still have no sure name: {squares}; label them with --labels, or delete one of two templates that show the same tile",
                "这些格子仍无法确定：{squares}；请用 --labels 标注，或删除显示同一棋子的重复模板",
                squares = Text::list(&unread.squares)
            ).in_file(path, None));
        }
        Ok((reading, turned_from))
    }

    fn has_guesses(&self) -> bool {
        self.reader.templates().entries().iter().any(|entry| !entry.confirmed)
    }

    fn by_labels(
        &mut self,
        path: &Path,
        picture: &RgbImage,
        found: &Found,
        labels: &BoardFile,
    ) -> Result<Reading, Text> {
        let Layout { counter, .. } = *self.reader.layout();
        let templates = self.reader.templates_mut();
        let contradictions = teach_labels(picture, &found.lattice, &labels.board, templates, self.trust)
            .map_err(|error| error.say().in_file(path, None))?;
        contradictions.iter().for_each(|contradiction| warn(contradiction.say().in_file(path, None)));
        let Some(steps) = labels.game.steps else { return Ok(self.reader.read(picture, found)) };

        // A label file's `steps` may be left over from another board, and must not unteach a digit.
        let shown = self.reader.read(picture, found).steps;
        if shown.is_none_or(|shown| shown == steps) || self.trust == Trust::Labels {
            let counter = counter.beside(found.lattice.rect);
            self.reader.templates_mut().learn_digits(picture, counter, steps);
        }
        let reading = self.reader.read(picture, found);
        let doubt = match reading.steps {
            Some(shown) if shown == steps => return Ok(reading),
            Some(shown) => text!(
                "the labels say {steps} steps, but the counter reads {shown}; correct them, or add --force",
                "标注的步数是 {steps}，但计数器显示 {shown}；请更正，或加上 --force"
            ),
            None => text!(
                "no counter showing {steps} was found; set `counter` in config.yaml to where it is",
                "没有找到显示 {steps} 的步数计数器；请在 config.yaml 中用 `counter` 指定它的位置"
            ),
        };
        warn(doubt.in_file(path, None));
        Ok(reading)
    }

    fn by_guessing(&mut self, path: &Path, picture: &RgbImage, found: &Found) -> Result<Reading, FileError> {
        // Even a white's letter is only ours, so all are stored as guesses, and give way to the labels that come back.
        let Named { reading, unsure, templates, .. } =
            name_board(picture, found, &self.reader, &self.reader.read(picture, found), true);
        (*self.reader.templates_mut(), self.unsure) = (templates, unsure.clone());
        let board = BoardFile {
            unsure,
            ..BoardFile::seen(reading.board.clone(), reading.steps, reading.drops.clone())
        };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let labels = self.review.write(&format!("{stem}.yaml"), board.to_string().as_bytes())?;
        if self.has_guesses() {
            note(text!(
                "The names are guesses. Correct {labels} if need be, and teach {path} again with it as --labels.",
                "棋子名称是推测的。如有错误请修改 {labels}，再把它作为 --labels 重新学习 {path}。",
                labels = labels,
                path = path
            ));
        }
        Ok(reading)
    }

    fn sum_up(&self, before: &Templates) -> Result<(), FileError> {
        let (entries, folder) = (self.reader.templates().entries(), self.folder.path());
        let is_new = |entry: &&Template| {
            !before.entries().iter().any(|old| old.file == entry.file && old.picture == entry.picture)
        };
        let added: Vec<Cell> = entries.iter().filter(is_new).map(|entry| entry.cell).collect();
        let (count, names) = (
            added.len(),
            BTreeSet::from_iter(added).iter().map(Cell::to_string).collect::<Vec<_>>().join(" "),
        );
        note(match count {
            0 => text!("{folder}: nothing new to add.", "{folder}：没有需要添加的模板。", folder = folder),
            _ => text!(
                "{folder}: added {names} (pictures: {count}).",
                "{folder}：已添加 {names}（共 {count} 张图片）。",
                folder = folder
            ),
        });
        if !entries.is_empty() {
            let sheet = self.review.write("contact-sheet.png", &encode_png(&contact_sheet(entries)))?;
            note(text!("Contact sheet: {sheet}", "模板总览图：{sheet}", sheet = sheet));
        }
        Ok(())
    }
}
