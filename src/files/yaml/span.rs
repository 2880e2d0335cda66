//! Where in a document's text each top-level field lies. No YAML parser of ours tells that.

use std::ops::Range;

use super::{Field, key_name, literal_length};

/// The offsets of one field. Comments and the spaces around a value are no part of it.
pub struct Span {
    pub key: String,
    /// The key and its colon.
    pub head: Range<usize>,
    /// The value's part of each line that it is on.
    pub value: Vec<Range<usize>>,
    /// In braces, the comma after it.
    pub comma: Option<Range<usize>>,
}

/// The line that `offset` is on, without its line end.
pub fn line_at(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    start..text[offset..].find('\n').map_or(text.len(), |length| offset + length)
}

/// A field of a document that has one to a line. `is_literal` if [`Field::literal`] reads its value.
pub fn on_lines(text: &str, field: &Field, is_literal: bool) -> Span {
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).chain([text.len()]).collect();
    let start_of = |(number, typed): &(usize, String)| line_ends[number - 1] - typed.len();
    let value_in = |line: &(usize, String)| {
        let typed = line.1.trim_start();
        let start = start_of(line) + line.1.len() - typed.len();
        let length = match typed.find(['#', '＃']).unwrap_or(typed.len()) {
            1.. if is_literal => literal_length(typed),
            before_comment => before_comment,
        };
        start..start + typed[..length].trim_end().len()
    };
    let after_colon = start_of(&field.lines[0]);
    let head = text[line_at(text, after_colon).start..after_colon].trim_start();
    Span {
        key: field.key.clone(),
        head: after_colon - head.len()..after_colon,
        value: field.lines.iter().map(value_in).filter(|part| !part.is_empty()).collect(),
        comma: None,
    }
}

/// The offset after a document's opening brace, and the fields inside.
pub fn in_braces(text: &str) -> (usize, Vec<Span>) {
    let (mut opened, mut spans) = (0, Vec::<Span>::new());
    let (mut depth, mut in_value) = (0, false);
    for (at, character, is_quoted) in without_comments(text) {
        let here = at..at + character.len_utf8();
        let punctuation = if is_quoted { None } else { Some(character) };
        let current = spans.last_mut().filter(|span| span.comma.is_none());
        match (depth, punctuation, current) {
            (0, Some('{'), _) => opened = here.end,
            (0, ..) => {}
            (1, Some('}'), _) => break,
            (1, Some(','), Some(span)) => (span.comma, in_value) = (Some(here), false),
            (.., Some(span)) if in_value => match span.value.last_mut() {
                Some(part) if !text[part.end..at].contains('\n') => part.end = here.end,
                _ => span.value.push(here),
            },
            (.., Some(span)) => {
                span.head.end = here.end;
                span.key = key_name(text[span.head.clone()].trim_end_matches(':'));
                in_value = punctuation == Some(':');
            }
            (.., None) => spans.push(Span { key: String::new(), head: here, value: Vec::new(), comma: None }),
        }
        match punctuation {
            Some('{' | '[') => depth += 1,
            Some('}' | ']') => depth -= 1,
            _ => {}
        }
    }
    (opened, spans)
}

/// Each character that is no space and no comment, with its offset and whether it is inside quotes.
fn without_comments(text: &str) -> Vec<(usize, char, bool)> {
    let mut kept: Vec<(usize, char, bool)> = Vec::new();
    let mut characters = text.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        // Elsewhere, a quote or a `#` is a letter of an unquoted word.
        let between_words =
            kept.last().is_none_or(|&(_, last, was_quoted)| was_quoted || "{}[],:".contains(last));
        let is_comment =
            text[..at].ends_with(char::is_whitespace) || between_words && !text[..at].ends_with(':');
        match character {
            '#' if is_comment => while characters.next_if(|&(_, next)| next != '\n').is_some() {},
            // The `''` of a single-quoted text closes one text and opens the next, which comes to the same.
            '"' | '\'' if between_words => {
                kept.push((at, character, true));
                let mut is_escaped = false;
                for (at, inner) in characters.by_ref() {
                    kept.push((at, inner, true));
                    if inner == character && !is_escaped {
                        break;
                    }
                    is_escaped = character == '"' && inner == '\\' && !is_escaped;
                }
            }
            _ if character.is_whitespace() => {}
            _ => kept.push((at, character, false)),
        }
    }
    kept
}
