//! Decides for each word of a bundle whether it is a name that can be replaced.

use std::collections::HashSet;
use std::ops::Range;

use super::captures::captures_by_token;
use super::declarations::Declarations;
use crate::bundle::rust::link::STANDARD_CRATES;
use crate::bundle::rust::syntax::{
    Import, Kind, PathUse, Tokens, UseTree, format_captures, in_custom_macros, paths_among,
};

/// The words that mean something without being declared or imported: the prelude, the primitive
/// types, and the keywords that are keywords only in some places.
const BUILT_IN_NAMES: &str = "AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err \
    ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Into IntoFuture IntoIterator \
    Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync ToOwned \
    ToString TryFrom TryInto Unpin Vec align_of align_of_val drop size_of size_of_val \
    bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize \
    Self crate macro_rules main raw safe self super union";
/// The public fields of the standard library's types that programs use.
const STANDARD_FIELDS: [&str; 6] = ["start", "end", "status", "stdin", "stdout", "stderr"];

/// What one word is.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// A variable, a field or an item, which is replaced if its name is.
    Name,
    /// A member of a type or of a trait, whose name is apart from those.
    Member,
    /// Any other word that only happens to be spelt like a name, such as one in an attribute.
    Unrelated,
    /// A word that could be a name but cannot be replaced, so that its name stays everywhere.
    Pinned,
}

pub struct Uses {
    /// What each token is. A token that is no word is [`Use::Unrelated`].
    pub by_token: Vec<Use>,
    /// The bytes of the variables in format strings, which are replaced if their name is.
    pub captures: Vec<Range<usize>>,
    /// The names that have to stay.
    pub pinned: HashSet<String>,
}

impl Uses {
    pub fn of(tokens: &Tokens, declarations: &Declarations) -> Self {
        let mut classifier = Classifier::new(tokens, declarations);
        classifier.read_imports();
        let mut by_token = classifier.classify_tokens();
        for path in paths_among(tokens, tokens.indices()) {
            for (position, &segment) in path.segments.iter().enumerate().skip(1) {
                if by_token[segment] == Use::Name || by_token[segment] == Use::Member {
                    by_token[segment] = classifier.classify_segment(&path, position);
                }
            }
        }

        let mut pinned: HashSet<&str> =
            classifier.outside_names.iter().map(String::as_str).collect();
        pinned.extend(declarations.fixed.iter().map(String::as_str));
        if may_print_debug_text(tokens) {
            pinned.extend(declarations.shown_by_debug.iter().map(String::as_str));
            pinned.extend(words_of_macros_with_debug(tokens));
        }
        let mut captures_by_token = captures_by_token(tokens);
        let mut captures = Vec::new();
        for index in tokens.indices() {
            if let Some(names) = captures_by_token.remove(&index) {
                for bytes in names {
                    // Any other name may come from outside, through a `*`.
                    let name = &tokens.text[bytes.clone()];
                    if declarations.values.contains(name) {
                        captures.push(bytes);
                    } else {
                        pinned.insert(name);
                    }
                }
            } else if by_token[index] == Use::Pinned {
                pinned.insert(tokens.name(index));
            } else if tokens.is(index, Kind::Literal) && tokens.is_in_macro(index) {
                pinned.extend(format_captures(tokens.at(index)));
            }
        }
        Self { by_token, captures, pinned: pinned.into_iter().map(String::from).collect() }
    }
}

struct Classifier<'a> {
    tokens: &'a Tokens,
    declarations: &'a Declarations,
    /// The names that are built in, or are imported from anything but a module of the bundle.
    outside_names: HashSet<String>,
    /// Whether a `*` imports unknown names from outside the bundle.
    has_outside_glob: bool,
}

impl<'a> Classifier<'a> {
    fn new(tokens: &'a Tokens, declarations: &'a Declarations) -> Self {
        let outside_names = BUILT_IN_NAMES.split_whitespace().map(String::from).collect();
        Self { tokens, declarations, outside_names, has_outside_glob: false }
    }

    fn is_own_module(&self, name: &str) -> bool {
        matches!(name, "crate" | "self" | "super") || self.declarations.modules.contains(name)
    }

    /// Finds the names that come from outside the bundle.
    fn read_imports(&mut self) {
        let tokens = self.tokens;
        for keyword in tokens.indices().filter(|&index| tokens.at(index) == "use") {
            for import in UseTree::after(tokens, keyword).imports(tokens) {
                if self.is_from_own_module(&import) {
                    continue;
                }
                self.has_outside_glob |= import.name.is_none();
                self.outside_names.extend(import.name);
                self.outside_names.extend(import.path.last().cloned());
            }
        }
    }

    /// Whether an import takes a name or a `*` from a module of the bundle.
    fn is_from_own_module(&self, import: &Import) -> bool {
        let modules = match &import.path[..] {
            [leading @ .., _name] if import.name.is_some() && !leading.is_empty() => leading,
            whole => whole,
        };
        modules.iter().all(|segment| self.is_own_module(segment))
    }

    /// What each token is, going by its neighbours. That is not final for a segment of a path.
    fn classify_tokens(&self) -> Vec<Use> {
        let tokens = self.tokens;
        let is_given_to_macro = in_custom_macros(tokens, tokens.indices());
        let mut uses = Vec::new();
        let mut attribute_end = 0;
        for index in tokens.indices() {
            if let Some(bracket) = tokens.attribute_bracket(index) {
                attribute_end = attribute_end.max(tokens.partner(bracket));
            }
            uses.push(if !tokens.is_name(index) {
                Use::Unrelated
            } else if is_given_to_macro[index] {
                Use::Pinned
            } else if index < attribute_end {
                Use::Unrelated
            } else {
                self.classify_word(index)
            });
        }
        uses
    }

    fn classify_word(&self, index: usize) -> Use {
        let tokens = self.tokens;
        let (previous, word, next) =
            (tokens.before(index, 1), tokens.at(index), tokens.at(index + 1));
        let is_after_dot = previous == "." && tokens.before(index, 2) != ".";
        if previous == "$"
            || (previous == ":" && tokens.before(index, 3) == "$" && is_specifier(word))
        {
            return Use::Unrelated;
        }
        if self.declarations.member_tokens.contains(&index)
            || (is_after_dot && matches!(next, "(" | "::"))
        {
            return Use::Member;
        }
        let is_macro = tokens.is_macro_call(index) || tokens.before(index, 2) == "macro_rules";
        // Inside a macro, it is unknown whether this declares an item or a member.
        let is_declared_in_macro =
            tokens.is_in_macro(index) && matches!(previous, "fn" | "const" | "type" | "mod");
        if is_macro || is_declared_in_macro || word.starts_with("r#") {
            return Use::Pinned;
        }
        if previous == "::" {
            return Use::Member;
        }
        let is_item = self.declarations.items.contains(word);
        let may_be_outside = match next {
            _ if is_after_dot => STANDARD_FIELDS.contains(&word) || next == "$",
            "::" => !is_item,
            "(" => !is_item && self.has_outside_glob,
            // This could be an associated type, as in `Iterator<Item = u8>`.
            "=" => matches!(previous, "<" | ",") && word.starts_with(char::is_uppercase),
            _ => false,
        };
        if may_be_outside { Use::Pinned } else { Use::Name }
    }

    /// What a segment other than the first of a path is, which depends on the one before it.
    fn classify_segment(&self, path: &PathUse, position: usize) -> Use {
        let names = path.names(self.tokens);
        let parent = names[position - 1];
        if STANDARD_CRATES.contains(&names[0]) {
            return Use::Unrelated;
        }
        if matches!(parent, "crate" | "self" | "super") {
            return Use::Name;
        }
        let is_outside = position == 1 && self.outside_names.contains(parent);
        if self.is_own_module(parent) {
            return if is_outside { Use::Pinned } else { Use::Name };
        }
        if is_outside || parent.starts_with(char::is_uppercase) {
            return Use::Member;
        }
        // The parent may be another name for a module, or a variable of a macro.
        Use::Pinned
    }
}

/// Whether a word is a kind of fragment, as `expr` is in `$value:expr`.
fn is_specifier(word: &str) -> bool {
    let kinds = "block expr ident item lifetime literal meta pat pat_param path stmt tt ty vis";
    kinds.split(' ').any(|kind| kind == word)
}

/// The words in the rules of each macro that may derive `Debug`, among which are its fields.
fn words_of_macros_with_debug(tokens: &Tokens) -> Vec<&str> {
    let mut words = Vec::new();
    for index in tokens.indices() {
        if tokens.at(index) == "macro_rules" && tokens.is(index + 3, Kind::Open) {
            let rules: Vec<&str> = tokens.inside(index + 3).map(|it| tokens.name(it)).collect();
            if rules.contains(&"Debug") && rules.contains(&"derive") {
                words.extend(rules);
            }
        }
    }
    words
}

/// Whether `{:?}` or the like may be used for anything but a panic or standard error.
fn may_print_debug_text(tokens: &Tokens) -> bool {
    // `Debug::fmt` and `<T as Debug>::fmt` do without a format string.
    let is_called_directly = |index| {
        tokens.at(index) == "Debug" && [1, 2].iter().any(|ahead| tokens.at(index + ahead) == "::")
    };
    if tokens.indices().any(is_called_directly) {
        return true;
    }
    for call in tokens.indices().filter(|&index| tokens.is_macro_call(index)) {
        let name = tokens.at(call);
        let is_diagnostic =
            ["assert", "panic", "eprint", "unreachable"].iter().any(|it| name.contains(it));
        let has_debug_format = tokens.inside(call + 2).any(|index| tokens.at(index).contains("?}"));
        if has_debug_format && !is_diagnostic {
            return true;
        }
    }
    false
}
