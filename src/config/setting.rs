//! Saving one setting to the config file, and changing nothing else in it.

use std::path::Path;

use super::Settings;
use super::choices::{Choices, KEYS, LITERAL_KEYS};
use crate::capture::SourceSpec;
use crate::files::yaml::{Editor, NewValue};
use crate::files::{
    Existing, Fault, FaultKind, GameChoices, MAX_TEXT_BYTES, TextError, TextFile, rules_entry, value,
    write_whole,
};
use crate::game::{Goal, Preset, RuleChoice, Rules};
use crate::lang::{Lang, Say, Text, text};
use crate::vision::{Mark, Rect, Region};

/// The commented config that a user's own starts from.
const COMMENTED_CONFIG: &str = include_str!("../../config.yaml");

/// What a player can set on the page. `None` leaves it to be found.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Source(Option<SourceSpec>),
    /// The other keys of a rules map stay.
    Mode(Option<Preset>),
    /// What the hints play for. With no `rules`, the config's stay.
    PlayFor {
        goal: Option<Goal>,
        rules: Option<RuleChoice>,
    },
    Overlay(bool),
    Lang(Lang),
    Board(Option<BoardMark>),
    Counter(Option<Region>),
    Preview(Option<Region>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct BoardMark {
    pub mark: Mark,
    pub source: Option<SourceSpec>,
}

/// What it did.
impl Say for Setting {
    fn say(&self) -> Text {
        match self {
            Setting::Source(Some(spec)) => {
                text!("chose {spec} as the source", "把画面来源改为{spec}", spec = spec)
            }
            Setting::Source(None) => text!("left the source to be found", "把画面来源改为自动识别"),
            Setting::Mode(None) => text!("left the mode to be found", "把游戏模式改为自动识别"),
            Setting::Mode(Some(mode)) => {
                text!("set the mode to “{mode}”", "把游戏模式改为“{mode}”", mode = mode)
            }
            Setting::PlayFor { .. } => text!("changed what the hints play for", "更改了提示的目标和权重"),
            Setting::Overlay(true) => text!("turned the overlay on", "开启了在游戏上画走法"),
            Setting::Overlay(false) => text!("turned the overlay off", "关闭了在游戏上画走法"),
            Setting::Lang(_) => text!("changed the language", "切换了语言"),
            Setting::Board(Some(_)) => text!("marked the board", "标记了沙盘"),
            Setting::Board(None) => text!("removed the board’s mark", "去掉了沙盘的标记"),
            Setting::Counter(Some(_)) => text!("marked the counter", "标记了剩余步数"),
            Setting::Counter(None) => text!("removed the counter’s mark", "去掉了剩余步数的标记"),
            Setting::Preview(Some(_)) => text!("marked the preview", "标记了掉落预览"),
            Setting::Preview(None) => text!("removed the preview’s mark", "去掉了掉落预览的标记"),
        }
    }
}

impl Settings {
    /// The setting that has the hints play for `goal`, with the weights and the refills of `rules`, and with its mode
    /// if one has been chosen.
    pub fn playing_for(&self, goal: Option<Goal>, rules: Rules) -> Setting {
        let told = self.game(&GameChoices::default());
        let RuleChoice { preset, weights, per_bonus, refill, .. } = rules.into();
        // To choose what to play for is not to choose a mode, which later games would be stuck with.
        let mode = Some(preset).filter(|_| !told.mode_is_open);
        let wanted = RuleChoice { weights, per_bonus, refill, ..told.rules }.in_mode(mode);
        let unchanged = if told.mode_is_open { told.rules.in_mode(None) } else { told.rules };
        Setting::PlayFor { goal, rules: Some(wanted).filter(|wanted| *wanted != unchanged) }
    }

    /// Saves `setting` to the config, and drops the flag that would beat it. On an error nothing has changed.
    pub fn save(&mut self, setting: &Setting) -> Result<(), TextError> {
        let path = &self.path;
        let mut file = match path.exists() {
            true => TextFile::load(path, MAX_TEXT_BYTES)?,
            false => TextFile::new(COMMENTED_CONFIG.into()),
        };
        let config = setting
            .write(&mut file, self.config_folder())
            .map_err(|fault| TextError::Faulty(path.clone(), fault))?;
        if file.bytes().len() > MAX_TEXT_BYTES {
            return Err(TextError::TooLarge { path: path.clone(), limit: MAX_TEXT_BYTES });
        }
        write_whole(path, file.bytes(), Existing::Replace).map_err(TextError::File)?;
        setting.clear(&mut self.flags);
        self.config = config;
        Ok(())
    }
}

impl Setting {
    /// Edits `file`, and gives what it says afterwards.
    fn write(&self, file: &mut TextFile, folder: &Path) -> Result<Choices, Fault> {
        let old = Choices::parse(&file.text(), folder)?;
        let (mut wanted, fields) = (old.clone(), self.fields());
        self.clear(&mut wanted);
        for (key, value) in &fields {
            let Some(value) = value else { continue };
            wanted.read(&format!("{key}: {}", value.yaml()), folder)?;
        }
        if let (Setting::Mode(mode), Some(rules)) = (self, old.game.rules) {
            wanted.game.rules = Some(rules.in_mode(*mode));
        }
        if wanted == old {
            return Ok(old);
        }

        match (self, old.game.rules) {
            (Setting::Mode(mode), Some(rules)) => change_mode(file, rules, *mode)?,
            _ => {
                for (key, value) in &fields {
                    match value {
                        Some(value) => editor(file)?.set(key, value),
                        None => editor(file)?.remove(key),
                    }
                }
            }
        }
        // YAML has corners, such as anchors, in which an edit reaches further than it was meant to.
        let reread = Choices::parse(&TextFile::new(file.bytes().to_vec()).text(), folder);
        reread.ok().filter(|new| *new == wanted).ok_or(FaultKind::Uneditable(fields[0].0).at(1))
    }

    /// Its keys in the config, each with the value to write or with none.
    fn fields(&self) -> Vec<(&'static str, Option<NewValue>)> {
        let word = |word: &str| Some(NewValue::Word(word.to_owned()));
        // A thousandth of a board is under a pixel.
        let region =
            |Region(Rect { x, y, w, h })| NewValue::Plain(format!("[{x:.3}, {y:.3}, {w:.3}, {h:.3}]"));
        match self {
            Setting::Source(spec) => {
                vec![("source", spec.as_ref().map(|spec| NewValue::Literal(spec.to_string())))]
            }
            Setting::Mode(mode) => vec![("rules", mode.and_then(|preset| word(preset.name())))],
            Setting::PlayFor { goal, rules } => {
                let rules = rules.map(|rules| ("rules", Some(NewValue::Flow(rules_entry::write(&rules)))));
                [("goal", goal.map(|goal| NewValue::Flow(goal.to_string())))]
                    .into_iter()
                    .chain(rules)
                    .collect()
            }
            Setting::Overlay(shown) => vec![("overlay", Some(NewValue::Plain(shown.to_string())))],
            Setting::Lang(lang) => vec![("lang", word(lang.name()))],
            Setting::Board(marked) => {
                let pixels = |rect: Rect| NewValue::Plain(format!("{:?}", rect.rounded()));
                let (mark, source) = marked.as_ref().map(|it| (it.mark, it.source.as_ref())).unzip();
                vec![
                    ("rect", mark.map(|mark| pixels(mark.lattice.rect))),
                    ("size", mark.and_then(|mark| word(&mark.lattice.size.to_string()))),
                    ("marked_frame", mark.and_then(|mark| mark.frame).map(pixels)),
                    ("marked_source", source.flatten().map(|spec| NewValue::Literal(spec.to_string()))),
                ]
            }
            Setting::Counter(place) => vec![("counter", place.map(region))],
            Setting::Preview(place) => vec![("preview", place.map(region))],
        }
    }

    fn clear(&self, choices: &mut Choices) {
        match self {
            Setting::Source(_) => choices.source = None,
            Setting::Mode(_) => choices.game.rules = None,
            Setting::PlayFor { rules, .. } => {
                choices.game.goal = None;
                choices.game.rules.take_if(|_| rules.is_some());
            }
            Setting::Overlay(_) => choices.overlay = None,
            Setting::Lang(_) => choices.lang = None,
            Setting::Board(_) => {
                (choices.rect, choices.size, choices.marked_frame, choices.marked_source) = Default::default()
            }
            Setting::Counter(_) => choices.counter = None,
            Setting::Preview(_) => choices.preview = None,
        }
    }
}

fn editor(file: &mut TextFile) -> Result<Editor<'_>, Fault> {
    Editor::new(file, KEYS, LITERAL_KEYS)
}

/// No rule has a mode's name in its key or its values, so that word is the mode wherever it stands.
fn change_mode(file: &mut TextFile, rules: RuleChoice, mode: Option<Preset>) -> Result<(), Fault> {
    let new = rules.in_mode(mode).mode_name();
    let old = value::mode_names(Some(rules.preset).filter(|_| !rules.is_automatic));
    for old in old {
        if editor(file)?.replace_word("rules", old, new) {
            return Ok(());
        }
    }
    editor(file)?.add_to_map("rules", "preset", &NewValue::Word(new.to_owned()));
    Ok(())
}

#[cfg(test)]
mod tests;
