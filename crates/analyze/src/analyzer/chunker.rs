//! Words to base phrases and bunsetsu.

use super::{
    network::{Features, Judge},
    register::LEVELS,
    token::{CATEGORIES, CHARACTERS, CLUSTERS, COMMON, FORMS, SHAPES, TAGS, Token, WORDS},
};
use crate::{BasePhrase, Bunsetsu, Form, Pos, Sentence, SubPos};

/// The width of the chunker's network.
pub const WIDTH: usize = 64;

/// What a word starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    /// Nothing.
    Nothing,
    /// A base phrase.
    Phrase,
    /// A bunsetsu, and so a base phrase.
    Bunsetsu,
}

/// Replaces the phrases and bunsetsu of a sentence, leaving them without heads.
#[inline(always)]
pub fn chunk(tokens: &[Token], register: usize, judge: &mut impl Judge, sentence: &mut Sentence) {
    let Sentence { phrases, bunsetsu, .. } = sentence;
    phrases.clear();
    bunsetsu.clear();
    let (mut last, mut has_word) = (Start::Bunsetsu, false);
    for (at, token) in tokens.iter().enumerate() {
        let follows = token.pos == Pos::助詞
            || matches!(token.subpos, SubPos::句点 | SubPos::読点 | SubPos::括弧終 | SubPos::空白);
        let start = if at == 0 {
            Start::Bunsetsu
        } else if follows || !has_word || tokens[at - 1].subpos == SubPos::括弧始 {
            Start::Nothing
        } else {
            let label = judge
                .label(at, &features(tokens, at, last, register, bunsetsu.last().map_or(0, |open| open.phrases.len())));
            [Start::Nothing, Start::Phrase, Start::Bunsetsu][label.min(2)]
        };
        if start == Start::Bunsetsu {
            bunsetsu.push(Bunsetsu { phrases: phrases.len()..phrases.len(), head: None });
        }
        if start != Start::Nothing {
            phrases.push(BasePhrase { words: at..at, ..BasePhrase::default() });
        }
        if let (Some(phrase), Some(bunsetsu)) = (phrases.last_mut(), bunsetsu.last_mut()) {
            phrase.words.end = at + 1;
            bunsetsu.phrases.end += usize::from(start != Start::Nothing);
        }
        (last, has_word) = (start, has_word || token.subpos != SubPos::空白);
    }
}

#[inline(always)]
fn features(tokens: &[Token], at: usize, last: Start, register: usize, phrases: usize) -> Features {
    let outside = Token::default();
    let token = |offset: isize| tokens.get(at.wrapping_add_signed(offset)).unwrap_or(&outside);
    let mut features = Features::from_row(0);
    features.slot(last as usize * 4 + phrases.min(4).saturating_sub(1), 12);
    features.slot(register, LEVELS);
    // A compound is cut by how it goes on, and by what it ends in.
    let is_nominal =
        |token: &Token| matches!(token.pos, Pos::名詞 | Pos::接頭辞 | Pos::接尾辞) && token.form == Form::None;
    let compound = tokens[at..].iter().take(5).take_while(|token| is_nominal(token)).count();
    features.slot(compound, 6);

    for near in [token(-1), token(0)] {
        features.slot(near.id, WORDS);
        features.slot(near.tag(), TAGS);
        features.slot(near.form as usize, FORMS);
        features.slot(near.cluster, CLUSTERS);
        features.slot(near.category, CATEGORIES);
        features.slot(near.shape, SHAPES);
        features.slot(near.last_character, CHARACTERS);
    }
    for far in [token(-2), token(1)] {
        features.slot(far.id, WORDS / 3);
        features.slot(far.tag(), TAGS);
        features.slot(far.form as usize, FORMS);
    }
    features.slot(token(-3).tag(), TAGS);
    features.slot(token(2).tag(), TAGS);
    features.slot(token(2).id, COMMON);
    if compound > 0 && (is_nominal(token(-1)) || token(-1).pos == Pos::特殊) {
        let end = compound as isize;
        features.slot(token(end).id, COMMON);
        features.slot(token(end - 1).tag(), TAGS);
        features.slot(token(-2).cluster, CLUSTERS);
        features.slot(token(-2).shape, SHAPES);
        features.slot(token(-2).category, CATEGORIES);
        features.slot(token(1).cluster, CLUSTERS);
        features.slot(token(-3).id, COMMON);
        features.slot(at.min(4), 5);
    }
    features
}
