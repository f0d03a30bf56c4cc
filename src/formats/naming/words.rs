//! The words that mark a file as an input or as an answer.

/// What a file is to its case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    /// Of several answers for one input, the one with the least rank is taken.
    Answer {
        rank: usize,
    },
}

const INPUT_WORDS: [&str; 4] = ["in", "input", "inputs", "inp"];
/// These are in order of rank. `ans` goes before `out`, which setters' tools use for the output of
/// a solution.
const ANSWER_WORDS: [&str; 9] =
    ["ans", "answer", "answers", "expected", "out", "output", "outputs", "sol", "ok"];
/// These mark an answer only as an extension. A folder called `sol` holds solutions.
const EXTENSIONS_ONLY: [&str; 2] = ["sol", "ok"];

impl Role {
    /// An answer that no word marks, which ranks after all that one does.
    pub const UNMARKED_ANSWER: Self = Self::Answer { rank: ANSWER_WORDS.len() };

    pub fn of_extension(extension: &str) -> Option<Self> {
        if position_in(&INPUT_WORDS, extension).is_some() {
            return Some(Self::Input);
        }
        position_in(&ANSWER_WORDS, extension).map(|rank| Self::Answer { rank })
    }

    /// The role that a folder's name, or a word within a file's name, stands for.
    pub fn of_word(word: &str) -> Option<Self> {
        if position_in(&EXTENSIONS_ONLY, word).is_some() {
            return None;
        }
        Self::of_extension(word)
    }
}

fn position_in(words: &[&str], word: &str) -> Option<usize> {
    words.iter().position(|known| known.eq_ignore_ascii_case(word))
}

/// Whether a folder's name says what the files in it are, as `in` and `output` do.
pub fn is_role_folder(name: &str) -> bool {
    Role::of_word(name).is_some()
}

/// Whether a folder's name says that its files are inputs, as `in`, `in2` and `small_inputs` do.
pub fn is_folder_of_inputs(name: &str) -> bool {
    words(name).into_iter().any(|word| Role::of_word(word) == Some(Role::Input))
}

/// Splits `name` into runs of letters and runs of everything else.
pub fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = name;
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|next: char| next.is_alphabetic() != first.is_alphabetic());
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        words.push(word);
        rest = after;
    }
    words
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
