//! Taking the user's name and the page's token out of a text that is to be sent to a stranger.

/// What stands in their place.
const LEFT_OUT: &str = "…";
/// The page's token is this many hexadecimal digits.
const TOKEN_DIGITS: usize = 32;
/// The folders in which each user has one named for them.
const HOMES: [&str; 3] = ["home", "Users", "users"];

pub struct Redactor {
    /// The longest first, since one may begin with another.
    names: Vec<String>,
}

impl Redactor {
    pub fn of_this_user() -> Redactor {
        let home = std::env::home_dir().and_then(|home| home.file_name().map(ToOwned::to_owned));
        let names = ["USER", "USERNAME", "LOGNAME"].into_iter().filter_map(std::env::var_os).chain(home);
        Redactor::of(names.map(|name| name.to_string_lossy().into_owned()).collect())
    }

    fn of(mut names: Vec<String>) -> Redactor {
        names.retain(|name| !name.is_empty());
        names.sort_by_key(|name| std::cmp::Reverse(name.len()));
        Redactor { names }
    }

    pub fn redact(&self, text: &str) -> String {
        let mut redacted = String::new();
        let mut is_in_homes = false;
        // Each piece but the first follows a separator of a path or an address.
        for (number, piece) in text.split_inclusive(['/', '\\']).enumerate() {
            let part = piece.trim_end_matches(['/', '\\']);
            let private = match number {
                0 => 0,
                _ if is_in_homes && part.len() < piece.len() => part.find(['\n', '"']).unwrap_or(part.len()),
                _ => self.private_start(part),
            };
            redacted.push_str(if private > 0 { LEFT_OUT } else { "" });
            redacted.push_str(&piece[private..]);
            // JSON doubles a backslash, which makes an empty part.
            is_in_homes = if part.is_empty() { is_in_homes } else { HOMES.contains(&part) && number > 0 };
        }
        redacted
    }

    /// How many bytes at the start of `part` are a name or the token.
    fn private_start(&self, part: &str) -> usize {
        let is_word = |name: &&String| {
            part.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
                && !part[name.len()..].starts_with(|next: char| next.is_ascii_alphanumeric())
        };
        match part.bytes().take_while(u8::is_ascii_hexdigit).count() {
            TOKEN_DIGITS => TOKEN_DIGITS,
            _ => self.names.iter().find(is_word).map_or(0, String::len),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_in_paths_and_the_token_go_and_the_rest_stays() {
        let redactor = Redactor::of(vec!["li".into(), "li 小明".into(), String::new()]);
        for (text, expected) in [
            (r"C:\Users\li 小明\AppData\lib", r"C:\Users\…\AppData\lib"),
            (r#""C:\\Users\\ADMINI~1\\Temp""#, r#""C:\\Users\\…\\Temp""#),
            (
                "saved /home/other/a.png, like /data/Li-games and /mnt/li",
                "saved /home/…/a.png, like /data/…-games and /mnt/…",
            ),
            ("http://127.0.0.1:80/0123456789abcdef0123456789abcdef/api", "http://127.0.0.1:80/…/api"),
            ("li learnt 3/4 of lists/lines", "li learnt 3/4 of lists/lines"),
        ] {
            assert_eq!(redactor.redact(text), expected);
        }
    }
}
