//! Weighs a scene before it is parsed, because two bytes of TOML can cost a kilobyte of memory.

use toml_parser::lexer::TokenKind;

use crate::level::error::Result;
use crate::level::limits::{SCENE_BYTES, SCENE_TABLES, SCENE_TOKENS};

pub fn check(text: &str) -> Result<()> {
    SCENE_BYTES.check(text.len())?;
    let (mut tokens, mut tables) = (0_u32, 0_u32);
    // The brackets and braces that are open in the value being read.
    let mut open = Vec::new();
    let mut in_key = true;
    for token in toml_parser::Source::new(text).lex() {
        tokens += 1;
        match token.kind() {
            TokenKind::Equals => in_key = false,
            TokenKind::Dot => tables += u32::from(in_key),
            TokenKind::LeftSquareBracket if in_key && open.is_empty() => {}
            TokenKind::Newline if open.is_empty() => in_key = true,
            kind @ (TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket) => {
                in_key = kind == TokenKind::LeftCurlyBracket;
                tables += u32::from(in_key);
                open.push(kind);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                // With nothing open, it ends the header of a table.
                tables += u32::from(open.pop().is_none() && in_key);
                in_key = false;
            }
            TokenKind::Comma => in_key = open.last() == Some(&TokenKind::LeftCurlyBracket),
            _ => {}
        }
    }
    SCENE_TOKENS.check(tokens)?;
    SCENE_TABLES.check(tables)
}
