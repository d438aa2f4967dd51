//! Turns each phrase into a vector that also tells of its neighbours, its main clause and the sentences around it.

use super::{Matrix, Network, Tape, WIDTH, layout::Exchange};
use crate::{FIRST, Passage, features::measure_phrase};

/// The surroundings of a phrase are its sentence and this many on each side.
const SURROUNDINGS: usize = 2;
/// How often training leaves out a phrase's word, any other of its features, and a hidden unit.
const WORD_DROPOUT: f32 = 0.5;
const FEATURE_DROPOUT: f32 = 0.15;
const DROPOUT: f32 = 0.23;

impl Network<'_> {
    /// A row for each phrase. Training hides the content words of a share of them.
    pub(super) fn encode(self, passage: &Passage, tape: &mut Tape, hidden_words: f32) -> Matrix {
        let mut states = tape.zeros(passage.phrases.len(), WIDTH);
        let mut inputs = Vec::with_capacity(states.rows);
        for (position, phrase) in passage.phrases.iter().enumerate() {
            let hidden = position >= FIRST && tape.drops(hidden_words);
            inputs.push(measure_phrase(phrase, hidden));
            let keys = passage.keys[phrase.keys.clone()].iter().enumerate();
            for (number, &key) in keys.skip(if hidden { phrase.word_keys } else { 0 }) {
                // The first feature is the word itself. Without it, the network learns to read the word's vector.
                let rate = if number == 0 { WORD_DROPOUT } else { FEATURE_DROPOUT };
                if let Some(row) = self.features.get(key).filter(|_| position < FIRST || !tape.drops(rate)) {
                    tape.term(position, row, 1.0);
                }
            }
        }
        tape.add_terms(self.weights, states, self.layout.tables[1]);
        tape.add_inputs(self.weights, states, inputs.as_flattened(), self.layout.phrase_inputs);
        tape.rectify(states, DROPOUT);
        for exchange in &self.layout.exchanges {
            states = self.exchange(passage, tape, states, exchange);
        }
        states
    }

    fn exchange(self, passage: &Passage, tape: &mut Tape, states: Matrix, exchange: &Exchange) -> Matrix {
        let weights = self.weights;
        let text = || passage.phrases.iter().enumerate().skip(FIRST);
        let sentences = || passage.sentences.iter().enumerate().filter(|(_, phrases)| !phrases.is_empty());
        let out = tape.product(weights, states, exchange.own);
        tape.add_rows(weights, out, exchange.bias, std::iter::repeat(0));

        let heard = tape.product(weights, states, exchange.parent);
        for (position, phrase) in text() {
            phrase.parent.inspect(|&parent| tape.term(position, parent, 1.0));
        }
        tape.add_terms(weights, out, heard);

        let heard = tape.product(weights, states, exchange.children);
        for (position, phrase) in text() {
            let share = 1.0 / (phrase.children.len() as f32).sqrt();
            phrase.children.iter().for_each(|&child| tape.term(position, child, share));
        }
        tape.add_terms(weights, out, heard);

        let heard = tape.product(weights, states, exchange.previous);
        (FIRST + 1..states.rows).for_each(|position| tape.term(position, position - 1, 1.0));
        tape.add_terms(weights, out, heard);

        let heard = tape.product(weights, states, exchange.next);
        for (_, phrases) in sentences() {
            (phrases.start + 1..phrases.end).for_each(|position| tape.term(position - 1, position, 1.0));
        }
        tape.add_terms(weights, out, heard);

        let gates = tape.product(weights, states, exchange.scan_gates);
        let scanned = tape.scan(states, gates);
        tape.add_product(weights, out, scanned, exchange.scanned);

        let count = passage.sentences.len();
        let [mains, means, around] = [(); 3].map(|()| tape.zeros(count, WIDTH));
        sentences().for_each(|(number, phrases)| tape.term(number, phrases.end - 1, 1.0));
        tape.add_terms(weights, mains, states);
        for (number, phrases) in sentences() {
            phrases.clone().for_each(|position| tape.term(number, position, 1.0 / phrases.len() as f32));
        }
        tape.add_terms(weights, means, states);
        for number in 0..count {
            let near = number.saturating_sub(SURROUNDINGS)..count.min(number + SURROUNDINGS + 1);
            near.clone().for_each(|other| tape.term(number, other, 1.0 / near.len() as f32));
        }
        tape.add_terms(weights, around, means);
        let heard = tape.product(weights, mains, exchange.main);
        tape.add_product(weights, heard, around, exchange.surroundings);
        text().for_each(|(position, phrase)| tape.term(position, phrase.sentence, 1.0));
        tape.add_terms(weights, out, heard);

        tape.rectify(out, DROPOUT);
        let sum = tape.zeros(states.rows, WIDTH);
        tape.add_rows(weights, sum, states, 0..);
        tape.add_rows(weights, sum, out, 0..);
        sum
    }
}
