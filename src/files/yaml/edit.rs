//! Changing one field of a document in place. All else, comments included, stays as it was typed.

use std::ops::Range;

use super::span::{self, Span, line_at};
use super::{fields_on_lines, is_in_braces, split_key};
use crate::files::{Fault, TextFile};
use crate::game::fold;

/// A value to write. A document that is JSON stays JSON.
pub enum NewValue {
    /// A number, a switch or a list of numbers, as YAML and JSON both spell it.
    Plain(String),
    /// A name or a map in braces, as YAML spells it.
    Flow(String),
    /// A name that YAML needs no quotes for.
    Word(String),
    /// A path or a title.
    Literal(String),
}

impl NewValue {
    pub fn yaml(&self) -> String {
        match self {
            NewValue::Plain(text) | NewValue::Flow(text) | NewValue::Word(text) => text.clone(),
            NewValue::Literal(text) => format!("'{}'", on_one_line(text).replace('\'', "''")),
        }
    }

    fn json(&self) -> String {
        match self {
            NewValue::Plain(text) => text.clone(),
            NewValue::Flow(text) => serde_yaml::from_str::<serde_json::Value>(text)
                .map_or(text.clone(), |value| value.to_string()),
            NewValue::Word(text) | NewValue::Literal(text) => {
                serde_json::json!(on_one_line(text)).to_string()
            }
        }
    }
}

fn on_one_line(text: &str) -> String {
    text.replace(|character: char| character.is_control() || "\u{2028}\u{2029}".contains(character), " ")
}

/// A document that reads without a fault, taken apart for one edit.
pub struct Editor<'a> {
    file: &'a mut TextFile,
    /// As it was before the edit, which is therefore made from the end backwards.
    text: String,
    spans: Vec<Span>,
    /// The offset after the opening brace, if the document is in braces.
    brace: Option<usize>,
}

impl<'a> Editor<'a> {
    /// The document may have the `known` keys. The values of the `literal` ones are paths or titles.
    pub fn new(file: &'a mut TextFile, known: &[&str], literal: &[&str]) -> Result<Editor<'a>, Fault> {
        let text = file.text();
        let (brace, spans) = if is_in_braces(&text) {
            let (brace, spans) = span::in_braces(&text);
            (Some(brace), spans)
        } else {
            let fields = fields_on_lines(&text, known)?;
            let spans =
                fields.iter().map(|field| span::on_lines(&text, field, literal.contains(&&*field.key)));
            (None, spans.collect())
        };
        Ok(Editor { file, text, spans, brace })
    }

    pub fn set(mut self, key: &str, value: &NewValue) {
        let Some(span) = self.spans.iter().find(|span| span.key == key) else {
            let field = self.field(key, value);
            return match self.brace {
                Some(brace) => {
                    self.add_in_braces(brace, self.spans.first().map(|span| span.head.start), &field)
                }
                None => self.add_line(key, &field),
            };
        };
        let (after_colon, mut parts) = (span.head.end, span.value.clone());
        let value = if self.is_json() { value.json() } else { value.yaml() };
        let beside_key =
            parts.first().is_some_and(|first| first.start < line_at(&self.text, after_colon).end);
        let replaced = if beside_key { parts.remove(0) } else { after_colon..after_colon };
        parts.into_iter().rev().for_each(|part| self.cut(part));
        let before = if beside_key { "" } else { " " };
        // YAML would take a `#` that touches the value for a part of it.
        let after = if self.text[replaced.end..].starts_with('#') { " " } else { "" };
        self.file.replace(replaced, &format!("{before}{value}{after}"));
    }

    pub fn remove(mut self, key: &str) {
        let Some(index) = self.spans.iter().position(|span| span.key == key) else { return };
        let span = &self.spans[index];
        // The last field in braces takes the comma before it, since JSON allows none at the end.
        let comma = span.comma.clone().or_else(|| self.spans[..index].last()?.comma.clone());
        let mut parts: Vec<_> = span.value.iter().cloned().chain([span.head.clone()]).chain(comma).collect();
        parts.sort_by_key(|part| part.start);
        parts.into_iter().rev().for_each(|part| self.cut(part));
    }

    /// Puts `new` in place of `old` in the value of `key`, in whatever case and width that was typed.
    /// Returns whether it was there.
    pub fn replace_word(self, key: &str, old: &str, new: &str) -> bool {
        let letters = self.letters(key);
        let spells_old =
            |run: &&[(Range<usize>, char)]| run.iter().map(|(_, letter)| *letter).eq(old.chars());
        let found = letters.windows(old.chars().count()).find(spells_old);
        found.map(|run| self.file.replace(run[0].0.start..run[run.len() - 1].0.end, new)).is_some()
    }

    /// Adds a field to the map that is the value of `key`.
    pub fn add_to_map(mut self, key: &str, inner_key: &str, value: &NewValue) {
        let (field, letters) = (self.field(inner_key, value), self.letters(key));
        // A brace after a colon opens the value of one of its keys.
        let mut before_colon = letters.iter().take_while(|&&(_, letter)| letter != ':');
        if let Some(brace) = before_colon.position(|&(_, letter)| letter == '{') {
            let first = letters.get(brace + 1).filter(|(_, letter)| *letter != '}');
            return self.add_in_braces(letters[brace].0.end, first.map(|(at, _)| at.start), &field);
        }
        let Some(span) = self.spans.iter().find(|span| span.key == key) else { return };
        let end = line_at(&self.text, span.head.end).end;
        if let Some(first) = span.value.iter().find(|part| part.start > end) {
            self.file.replace(end..end, &format!("\n{}{field}", self.indent(first.start)));
        }
    }

    fn is_json(&self) -> bool {
        self.brace.is_some() && self.spans.iter().all(|span| self.text[span.head.start..].starts_with('"'))
    }

    fn field(&self, key: &str, value: &NewValue) -> String {
        if self.is_json() {
            format!("\"{key}\": {}", value.json())
        } else {
            format!("{key}: {}", value.yaml())
        }
    }

    /// The value of `key` in lower-case ASCII without spaces, and where each letter of it is.
    fn letters(&self, key: &str) -> Vec<(Range<usize>, char)> {
        let parts = self.spans.iter().filter(|span| span.key == key).flat_map(|span| &span.value);
        let typed = parts.flat_map(|part| {
            self.text[part.clone()].char_indices().map(|(at, character)| (part.start + at, character))
        });
        let letter = |(at, character): (usize, char)| {
            let letter = fold(&character.to_string()).trim().chars().next()?;
            Some((at..at + character.len_utf8(), letter.to_ascii_lowercase()))
        };
        typed.filter_map(letter).collect()
    }

    /// The spaces that start the line of `offset`.
    fn indent(&self, offset: usize) -> &str {
        let line = &self.text[line_at(&self.text, offset)];
        &line[..line.len() - line.trim_start().len()]
    }

    /// Puts `field` before the `first` one, on a line of its own if that has one.
    fn add_in_braces(&mut self, brace: usize, first: Option<usize>, field: &str) {
        let end = line_at(&self.text, brace).end;
        let (at, added) = match first {
            None => (brace, field.to_owned()),
            Some(first) if first < end => (first, format!("{field}, ")),
            Some(first) => (end, format!("\n{}{field},", self.indent(first))),
        };
        self.file.replace(at..at, &added);
    }

    /// Puts `field` under its commented-out example, where the explanation is, else at the end.
    fn add_line(&mut self, key: &str, field: &str) {
        let text = &self.text;
        let end_of = |span: &Span| span.value.last().unwrap_or(&span.head).end;
        let is_inside_field =
            |at: usize| self.spans.iter().any(|span| (span.head.start..end_of(span)).contains(&at));
        let is_example = |line: &str| {
            line.trim_start().strip_prefix('#').and_then(split_key).is_some_and(|(found, _)| found == key)
        };
        let lines = text.split_inclusive('\n').scan(0, |start, line| {
            let this = *start..*start + line.trim_end_matches('\n').len();
            *start += line.len();
            Some(this)
        });
        let example =
            lines.clone().filter(|line| is_example(&text[line.clone()]) && !is_inside_field(line.start));
        // What follows a closing fence or `...` is no part of the document.
        let last_field = self.spans.last().map_or(text.len(), end_of);
        let is_closing = |line: &Range<usize>| {
            let typed = text[line.clone()].trim();
            line.start > last_field && ["```", "...", "---"].iter().any(|mark| typed.starts_with(mark))
        };
        let above = example.last().or_else(|| lines.take_while(|line| !is_closing(line)).last());
        let indent = self.spans.first().map_or("", |first| self.indent(first.head.start));
        let (at, added) = match above {
            Some(above) => (above.end, format!("\n{indent}{field}")),
            None => (0, format!("{field}\n")),
        };
        self.file.replace(at..at, &added);
    }

    /// Takes out `part` with the spaces after it, or the whole line if nothing else is left on it.
    fn cut(&mut self, part: Range<usize>) {
        let text = self.file.text();
        let line = line_at(&text, part.start);
        let (before, after) = (&text[line.start..part.start], text[part.end..line.end].trim_start());
        let would_touch_comment =
            after.starts_with('#') && before.ends_with(|last: char| !last.is_whitespace());
        let gone = match before.trim().is_empty() && after.is_empty() {
            true if line.start == 0 => 0..text.len().min(line.end + 1),
            true => line.start - 1..line.end,
            false => part.start..line.end - after.len(),
        };
        self.file.replace(gone, if would_touch_comment { " " } else { "" });
    }
}
