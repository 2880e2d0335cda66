//! Changing one setting in the config file while leaving the rest, comments included, as typed.

use std::path::Path;

use super::{Choices, Settings};
use crate::files::{Existing, MAX_TEXT_BYTES, TextError, load_text, write_whole, yaml};

/// The commented config that a user's own starts from.
pub(super) const TEMPLATE: &str = include_str!("../../config.yaml");

impl Settings {
    /// Sets each key to its YAML value, or unsets it, in the file and here.
    /// A file that would not read afterwards is left alone.
    pub fn save(&mut self, changes: &[(&str, Option<String>)]) -> Result<(), TextError> {
        let edit = |text: &str| {
            let edited = changes
                .iter()
                .fold(text.to_owned(), |text, (key, value)| with_value(&text, key, value.as_deref()));
            Choices::parse(&edited, Path::new("")).map(|_| edited)
        };
        let edited = match self.path.exists() {
            true => load_text(&self.path, MAX_TEXT_BYTES, edit)?,
            false => edit(TEMPLATE).map_err(|fault| TextError::Faulty(self.path.clone(), fault))?,
        };
        write_whole(&self.path, edited.as_bytes(), Existing::Replace).map_err(TextError::File)?;
        self.reload()
    }
}

fn with_value(text: &str, key: &str, value: Option<&str>) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let sets_key = |line: &str| yaml::split_key(line).is_some_and(|(found, _)| found == key);

    let Some(start) = lines.iter().position(|line| sets_key(line)) else {
        if let Some(value) = value {
            // Under its commented-out example, where the explanation is.
            let example = lines.iter().rposition(|line| line.strip_prefix('#').is_some_and(sets_key));
            lines.insert(example.map_or(lines.len(), |line| line + 1), format!("{key}: {value}"));
        }
        return lines.join("\n") + "\n";
    };

    let starts_entry =
        |line: &String| !line.starts_with(char::is_whitespace) && yaml::split_key(line).is_some();
    let length = 1 + lines[start + 1..].iter().take_while(|line| !starts_entry(line)).count();
    let mut kept = Vec::new();
    let first_comment = comment(&lines[start]);
    match value {
        Some(value) => kept.push(format!("{key}: {value}{first_comment}")),
        None if first_comment.is_empty() => {}
        None => kept.push(first_comment.trim_start().to_owned()),
    }
    for line in &lines[start + 1..start + length] {
        if yaml::tidy(line).trim().is_empty() {
            kept.push(line.clone());
        } else if !comment(line).is_empty() {
            kept.push(comment(line).trim_start().to_owned());
        }
    }
    lines.splice(start..start + length, kept);
    lines.join("\n") + "\n"
}

/// The comment at the end of a line, with the space before it.
fn comment(line: &str) -> &str {
    let mut quote = None;
    let mut previous = ' ';
    for (at, c) in line.char_indices() {
        match (c, quote) {
            ('\'' | '"', None) if previous.is_whitespace() || previous == c => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            ('#' | '＃', None) if previous.is_whitespace() => return &line[line[..at].trim_end().len()..],
            _ => {}
        }
        previous = c;
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_every_comment() {
        let text = "# 我的\nrules:  # mode\n  preset: king # usual\n  drag: false\n\n# note: steps\nsteps: 9\n#size: 6x6\n# end\n";
        assert_eq!(
            with_value(&with_value(text, "rules", Some("boss")), "size", Some("5x5")),
            "# 我的\nrules: boss  # mode\n# usual\n\n# note: steps\nsteps: 9\n#size: 6x6\nsize: 5x5\n# end\n"
        );
        assert_eq!(with_value("source: 'window:a #1' # mine\nseed: 1", "source", None), "# mine\nseed: 1\n");
    }

    #[test]
    fn a_broken_file_is_not_rewritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config.yaml");
        std::fs::write(&path, "stepz: 3").unwrap();
        let mut settings = Settings { path: path.clone(), ..Settings::default() };
        assert!(settings.save(&[("seed", Some("1".into()))]).is_err());
        assert_eq!(std::fs::read_to_string(path).unwrap(), "stepz: 3");
    }
}
