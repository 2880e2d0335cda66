//! YAML as people type it. The only user of `serde_yaml`.
//!
//! A YAML parser alone gives no line for a bad value, and refuses tabs, `steps：50` and rows that
//! lost their indent. So a document is first cut into its top-level fields, line by line, and the
//! parser sees one tidied value at a time.

mod edit;
mod span;

use serde_yaml::Value;

pub use edit::{Editor, NewValue};

use super::{Fault, FaultKind, Wanted};
use crate::game::fold;

/// YAML takes `?` for an indicator inside brackets, so the parser is given this word in place of `??`.
const UNKNOWN_ALIAS: &str = "_unknown_";

/// A parsed value. Numbers and switches stay text, for their readers to judge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

/// A top-level key and the lines of its value.
#[derive(Clone, Debug)]
pub struct Field {
    pub key: String,
    pub line: usize,
    /// Each with its number, as typed. The first is what follows the colon.
    pub lines: Vec<(usize, String)>,
}

/// A line in ASCII punctuation, without its comment.
pub fn tidy(line: &str) -> String {
    fold(line).split('#').next().unwrap_or_default().replace('\t', "  ")
}

/// The lines that hold more than a comment or a separator, each with its number.
pub fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // A spreadsheet pads an empty row with commas, and a chat fences what is pasted from it.
    let has_content = |line: &str| {
        let line = tidy(line);
        !matches!(line.trim_matches([' ', ',', ';']), "" | "---" | "...") && !line.trim().starts_with("```")
    };
    (1..).zip(text.lines()).filter(move |(_, line)| has_content(line))
}

/// The key that `line` starts with, in lower case with `_` for `-`, and the rest of the line.
pub fn split_key(line: &str) -> Option<(String, &str)> {
    let (key, rest) = line.split_once([':', '：'])?;
    let key = key_name(key);
    (!key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_')).then_some((key, rest))
}

fn key_name(typed: &str) -> String {
    fold(typed).trim().trim_matches(['"', '\'']).to_lowercase().replace('-', "_")
}

/// The fields of a document that may have the `known` keys, without those left empty.
pub fn fields(text: &str, known: &'static [&'static str]) -> Result<Vec<Field>, Fault> {
    let mut fields = if is_in_braces(text) { fields_in_braces(text)? } else { fields_on_lines(text, known)? };
    for (index, field) in fields.iter().enumerate() {
        if !known.contains(&field.key.as_str()) {
            return Err(FaultKind::UnknownKey { key: field.key.clone(), known }.at(field.line));
        }
        if fields[..index].iter().any(|earlier| earlier.key == field.key) {
            return Err(FaultKind::RepeatedKey(field.key.clone()).at(field.line));
        }
    }
    fields.retain(|field| !matches!(field.tidied().trim(), "" | "~" | "null" | "\"\"" | "''"));
    Ok(fields)
}

/// Whether the whole document is one map in braces, as JSON is.
fn is_in_braces(text: &str) -> bool {
    content_lines(text).next().is_some_and(|(_, line)| tidy(line).trim().starts_with('{'))
}

fn fields_on_lines(text: &str, known: &[&str]) -> Result<Vec<Field>, Fault> {
    let mut fields: Vec<Field> = Vec::new();
    for (number, line) in content_lines(text) {
        let indented = line.starts_with(char::is_whitespace);
        // No nested key shares a name with a top-level one, so a stray indent can be forgiven.
        let start = split_key(line)
            .filter(|(key, _)| !indented || fields.is_empty() || known.contains(&key.as_str()));
        match (start, fields.last_mut()) {
            (Some((key, rest)), _) => {
                fields.push(Field { key, line: number, lines: vec![(number, rest.to_owned())] })
            }
            (None, Some(field)) => field.lines.push((number, line.to_owned())),
            (None, None) => return Err(FaultKind::Stray(line.trim().to_owned()).at(number)),
        }
    }
    Ok(fields)
}

fn fields_in_braces(text: &str) -> Result<Vec<Field>, Fault> {
    let map: serde_yaml::Mapping = serde_yaml::from_str(text).map_err(|error| syntax(&error, |line| line))?;
    let field = |(key, value): (Value, Value)| {
        let key = key_name(&Node::from(key).flat());
        let line = line_holding(content_lines(text), &key).unwrap_or(1);
        Field { key, line, lines: vec![(line, serde_json::to_string(&value).unwrap_or_default())] }
    };
    Ok(map.into_iter().map(field).collect())
}

fn line_holding<'a>(mut lines: impl Iterator<Item = (usize, &'a str)>, word: &str) -> Option<usize> {
    let plain = |text: &str| tidy(text).to_lowercase().replace('-', "_");
    lines.find(|(_, line)| plain(line).contains(&plain(word))).map(|(number, _)| number)
}

fn syntax(error: &serde_yaml::Error, line_in_file: impl Fn(usize) -> usize) -> Fault {
    // The parser counts lines from the start of the one value that it was given, so its place is cut off.
    let words = error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
    FaultKind::Syntax(words).at(line_in_file(error.location().map_or(1, |place| place.line())))
}

/// How much of `typed` comes before its comment, given that a path or a title may hold a `#`.
fn literal_length(typed: &str) -> usize {
    let mut ends = typed.match_indices(['#', '＃']).map(|(at, _)| at).chain([typed.len()]);
    let after_quotes = ends.find(|&end| unquote(&typed[..end]).is_some());
    let after_space = || [" #", "\t#"].iter().filter_map(|mark| typed.find(mark)).min();
    after_quotes.or_else(after_space).unwrap_or(typed.len())
}

fn unquote(typed: &str) -> Option<String> {
    let text: String = typed.starts_with(['"', '\'']).then(|| serde_yaml::from_str(typed).ok())??;
    // "C:\new" is a path with a backslash in it, whatever YAML makes of `\n`.
    (!text.contains(char::is_control)).then_some(text)
}

impl Field {
    pub fn tidied(&self) -> String {
        self.lines.iter().map(|(_, line)| tidy(line)).collect::<Vec<_>>().join("\n")
    }

    pub fn node(&self) -> Result<Node, Fault> {
        let value = self.tidied().replace(':', ": ").replace("??", UNKNOWN_ALIAS);
        let indented = format!("value: {}", value.replace('\n', "\n "));
        let line_in_file = |line: usize| self.lines[line.clamp(1, self.lines.len()) - 1].0;
        let mut document: serde_yaml::Mapping =
            serde_yaml::from_str(&indented).map_err(|error| syntax(&error, line_in_file))?;
        Ok(document.remove("value").unwrap_or_default().into())
    }

    /// The value as one string, through `read`.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T, Wanted>) -> Result<T, Fault> {
        let typed = self.node()?.flat();
        read(&typed).map_err(|wanted| self.unwanted(typed, wanted))
    }

    /// A path or a title, which keeps its Chinese punctuation and its backslashes.
    pub fn literal(&self) -> Result<String, Fault> {
        let mut lines = self.lines.iter().filter(|(_, line)| !tidy(line).trim().is_empty());
        let typed = lines.next().map_or("", |(_, line)| line.trim());
        if let Some((number, extra)) = lines.next() {
            return Err(Fault { line: *number, ..self.unwanted(extra.trim().to_owned(), Wanted::OneLine) });
        }
        let typed = typed[..literal_length(typed)].trim_end();
        Ok(unquote(typed).unwrap_or_else(|| typed.trim_matches(['"', '“', '”']).to_owned()))
    }

    pub fn unwanted(&self, typed: String, wanted: Wanted) -> Fault {
        FaultKind::Value { key: self.key.clone(), typed, wanted }.at(self.line)
    }

    /// The first line of the value that holds `word`, else the key's.
    pub fn line_of(&self, word: &str) -> usize {
        line_holding(self.lines.iter().map(|(number, line)| (*number, line.as_str())), word)
            .unwrap_or(self.line)
    }
}

impl Node {
    /// Every scalar in it, in order, with spaces between.
    pub fn flat(&self) -> String {
        match self {
            Node::Scalar(text) => text.trim().to_owned(),
            Node::List(items) => items.iter().map(Node::flat).collect::<Vec<_>>().join(" "),
            Node::Map(pairs) => pairs
                .iter()
                .map(|(key, value)| format!("{key}: {}", value.flat()))
                .collect::<Vec<_>>()
                .join(", "),
        }
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Node {
        match value {
            Value::Null => Node::Scalar(String::new()),
            Value::Bool(switch) => Node::Scalar(switch.to_string()),
            Value::Number(number) => Node::Scalar(number.to_string()),
            Value::String(text) => Node::Scalar(text.replace(UNKNOWN_ALIAS, "??")),
            Value::Sequence(items) => Node::List(items.into_iter().map(Node::from).collect()),
            Value::Mapping(pairs) => Node::Map(
                pairs
                    .into_iter()
                    .map(|(key, value)| (key_name(&Node::from(key).flat()), value.into()))
                    .collect(),
            ),
            Value::Tagged(tagged) => {
                Node::Scalar(format!("{} {}", tagged.tag, Node::from(tagged.value).flat()))
            }
        }
    }
}
