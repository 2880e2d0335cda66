//! The names that one source file declares, imports and mentions, outside its tests.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A path such as `crate::game::Board`, in its segments.
pub type RustPath = Vec<String>;

#[derive(Default)]
pub struct Source {
    /// The items that it defines.
    pub defined: BTreeSet<String>,
    /// What each name that a `use` brings in stands for.
    pub bound: BTreeMap<String, RustPath>,
    /// The modules of `use module::*`.
    pub globs: Vec<RustPath>,
    /// The paths in its code and in its private `use`s. To re-export a name is not to depend on it.
    pub mentioned: BTreeSet<RustPath>,
    /// The modules declared as `#[cfg(test)] mod name;`.
    pub test_modules: Vec<String>,
}

const ITEM_KEYWORDS: [&str; 7] = ["struct", "enum", "trait", "type", "const", "static", "fn"];

impl Source {
    pub fn parse(code: &str) -> Source {
        let mut source = Source::default();
        source.scan(code.parse().expect("the file is Rust"), true);
        source
    }

    fn scan(&mut self, stream: TokenStream, is_top_level: bool) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let (before, rest) = tokens.split_at(at);
            at += match token {
                TokenTree::Group(group)
                    if is(before.last(), "#") && group.to_string().replace(' ', "") == "[cfg(test)]" =>
                {
                    self.skip_test_item(rest)
                }
                TokenTree::Group(group) => {
                    self.scan(group.stream(), false);
                    1
                }
                // `use<'a>` is a bound, and no import.
                TokenTree::Ident(word) if word == "use" && !is(rest.get(1), "<") => {
                    let length = rest.iter().position(|token| is(Some(token), ";")).unwrap_or(rest.len());
                    let is_re_export = before.iter().rev().take(2).any(|token| is(Some(token), "pub"));
                    self.import(&rest[1..length], Vec::new(), is_re_export);
                    length
                }
                TokenTree::Ident(word) if word == "mod" => 2,
                TokenTree::Ident(word) if ITEM_KEYWORDS.iter().any(|keyword| word == keyword) => {
                    self.defined.extend(rest.get(1).filter(|_| is_top_level).map(TokenTree::to_string));
                    1
                }
                TokenTree::Ident(_) => {
                    let path = leading_path(rest);
                    let length = path.len() * 3 - 2;
                    let is_field_or_method = is(before.last(), ".") && path.len() == 1;
                    if !is_field_or_method {
                        self.mentioned.insert(path);
                    }
                    length
                }
                _ => 1,
            };
        }
    }

    /// How many tokens the attribute at the start and its item take.
    fn skip_test_item(&mut self, tokens: &[TokenTree]) -> usize {
        let ends_item = |token: &TokenTree| match token {
            TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
            _ => is(Some(token), ";"),
        };
        let item = &tokens[..tokens.iter().position(ends_item).unwrap_or(tokens.len())];
        if let [.., keyword, name] = item
            && is(Some(keyword), "mod")
        {
            self.test_modules.push(name.to_string());
        }
        item.len() + 1
    }

    /// One tree of a `use`, such as `a::{b, c as d}`, under `path`.
    fn import(&mut self, tree: &[TokenTree], mut path: RustPath, is_re_export: bool) {
        path.extend(leading_path(tree));
        match tree.last() {
            None => {}
            Some(TokenTree::Group(group)) => {
                let branches: Vec<TokenTree> = group.stream().into_iter().collect();
                for branch in branches.split(|token| is(Some(token), ",")) {
                    self.import(branch, path.clone(), is_re_export);
                }
            }
            Some(TokenTree::Punct(_)) => self.globs.push(path),
            Some(name) => {
                path.pop_if(|last| last == "self");
                if !is_re_export {
                    self.mentioned.insert(path.clone());
                }
                let name =
                    if is(Some(name), "self") { path[path.len() - 1].clone() } else { name.to_string() };
                self.bound.insert(name, path);
            }
        }
    }
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
}

/// The `a::b::c` that `tokens` start with.
fn leading_path(mut tokens: &[TokenTree]) -> RustPath {
    let mut path = Vec::new();
    while let Some(TokenTree::Ident(segment)) = tokens.first() {
        path.push(segment.to_string());
        if !(is(tokens.get(1), ":") && is(tokens.get(2), ":")) {
            break;
        }
        tokens = &tokens[3..];
    }
    path
}
