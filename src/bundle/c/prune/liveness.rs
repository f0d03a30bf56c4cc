//! Follows names from the solution to the headers that it needs.

use std::collections::{HashMap, HashSet};

use super::head::Form;
use super::outline::Outline;
use super::pasting::may_be_pasted;
use crate::bundle::c::unit::SOLUTION;

/// The name of the scope outside every namespace.
pub const GLOBAL: &str = "";

/// Where a name is declared.
pub struct Definition<'a> {
    pub file: usize,
    /// The innermost namespace around it.
    pub namespace: &'a str,
    /// Whether a call may find it through the types of its arguments, wherever the call is.
    pub is_function: bool,
}

/// A name in the code, with what is known of where it is looked up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub lookup: Lookup<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lookup<'a> {
    /// It may mean any declaration of that name, as a word in the body of a macro may.
    Anywhere,
    /// It means a declaration in this namespace.
    In(&'a str),
    /// It stands alone, inside these namespaces.
    From(&'a [&'a str]),
}

/// What one file needs if it is live.
#[derive(Default)]
pub struct Needs<'a> {
    /// All of its words, even those that name a local variable or a member. Any of them
    /// may be a macro.
    pub words: HashSet<&'a str>,
    pub mentions: HashSet<Mention<'a>>,
    /// The files that add to its classes, such as by an operator.
    pub extensions: Vec<usize>,
    /// What the names contain that its macros make with `##`.
    pub pasted_fragments: Vec<&'a str>,
}

pub struct Graph<'a> {
    pub needs: Vec<Needs<'a>>,
    pub definitions: HashMap<&'a str, Vec<Definition<'a>>>,
    /// Maps a word to the files that matter wherever it occurs, as those do that define it as a
    /// macro.
    pub files_of_word: HashMap<&'a str, Vec<usize>>,
    /// The namespaces that a `using namespace` or an alias names anywhere.
    pub used_namespaces: HashSet<&'a str>,
    /// The namespaces that have no `using namespace` in them, and so show only their own names.
    pub closed_namespaces: HashSet<&'a str>,
    /// The tokens of which macros may make names.
    pub pasted_pieces: HashSet<&'a str>,
    /// The files that are live whatever the solution mentions.
    pub roots: Vec<usize>,
}

pub struct Liveness<'a> {
    /// Whether each file is live.
    pub is_live: Vec<bool>,
    /// The words of the live files.
    pub words: HashSet<&'a str>,
}

impl<'a> Graph<'a> {
    /// A graph that knows the namespaces of `outline`, but none of the names in them.
    pub fn new(file_count: usize, outline: &Outline<'a>) -> Self {
        let scopes = outline.openings.iter().map(|opening| &opening.scope);
        let mut closed_namespaces: HashSet<&str> = scopes.flatten().copied().collect();
        closed_namespaces.insert("std");
        for declaration in &outline.declarations {
            if declaration.head.form == Form::UsingNamespace {
                closed_namespaces.remove(innermost(&declaration.scope));
            }
        }
        Self {
            needs: (0..file_count).map(|_| Needs::default()).collect(),
            definitions: HashMap::new(),
            files_of_word: HashMap::new(),
            used_namespaces: HashSet::from([GLOBAL, "std"]),
            closed_namespaces,
            pasted_pieces: HashSet::new(),
            roots: [&[SOLUTION], outline.fragments.as_slice()].concat(),
        }
    }

    /// Notes that `file` has `word` in a place where it may mean anything.
    pub fn add_loose_mention(&mut self, file: usize, word: &'a str) {
        self.needs[file].words.insert(word);
        self.needs[file].mentions.insert(Mention { name: word, lookup: Lookup::Anywhere });
    }

    /// Finds the files that the roots need, directly or through one another.
    pub fn follow(&self) -> Liveness<'a> {
        let mut liveness =
            Liveness { is_live: vec![false; self.needs.len()], words: HashSet::new() };
        let mut fragments = HashSet::new();
        let mut unvisited = self.roots.clone();
        while !unvisited.is_empty() {
            while let Some(file) = unvisited.pop() {
                if !std::mem::replace(&mut liveness.is_live[file], true) {
                    liveness.words.extend(&self.needs[file].words);
                    fragments.extend(&self.needs[file].pasted_fragments);
                    unvisited.extend(self.files_needed_by(file));
                }
            }
            unvisited = self.files_reached_by_pasting(&fragments, &liveness);
        }
        liveness
    }

    fn files_needed_by(&self, file: usize) -> Vec<usize> {
        let needs = &self.needs[file];
        let mut files = needs.extensions.clone();
        for word in &needs.words {
            files.extend(self.files_of_word.get(word).into_iter().flatten());
        }
        for mention in &needs.mentions {
            for definition in self.definitions.get(mention.name).into_iter().flatten() {
                if self.may_find(mention.lookup, definition) {
                    files.push(definition.file);
                }
            }
        }
        files
    }

    /// Whether a name that is looked up in this way may mean `definition`.
    pub fn may_find(&self, lookup: Lookup, definition: &Definition) -> bool {
        match lookup {
            Lookup::Anywhere => true,
            Lookup::In(namespace) => namespace == definition.namespace,
            Lookup::From(scope) => {
                definition.is_function
                    || scope.contains(&definition.namespace)
                    || self.used_namespaces.contains(definition.namespace)
            }
        }
    }

    /// The files that are not yet live, but declare a name that a live macro may paste together.
    fn files_reached_by_pasting(
        &self,
        fragments: &HashSet<&str>,
        liveness: &Liveness,
    ) -> Vec<usize> {
        let mut files = Vec::new();
        for (name, definitions) in &self.definitions {
            if may_be_pasted(name, fragments, &self.pasted_pieces) {
                files.extend(definitions.iter().map(|definition| definition.file));
            }
        }
        for (name, defining_files) in &self.files_of_word {
            if may_be_pasted(name, fragments, &self.pasted_pieces) {
                files.extend(defining_files);
            }
        }
        files.retain(|&file| !liveness.is_live[file]);
        files
    }
}

/// The last name of `scope`.
pub fn innermost<'a>(scope: &[&'a str]) -> &'a str {
    scope.last().copied().unwrap_or(GLOBAL)
}
