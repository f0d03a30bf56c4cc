//! Makes the outline of a bundle from its tokens.
//!
//! A macro call in the place of an item is expanded, and what it makes is outlined like any other
//! code. Each of those nodes knows the call that made it.

use std::collections::HashMap;
use std::ops::Range;

use super::items::{Call, Declaration, Import, Macro, Module, Node, Outline, ROOT, Role};
use super::macros::MacrosByName;
use crate::bundle::rust::expand::expand;
use crate::bundle::rust::syntax::{ImplHead, Item, ItemKind, Tokens, UseTree, items_among};

/// The attributes that make the linker or the runtime use an item, though no code names it.
const EXTERNAL_USE_ATTRIBUTES: [&str; 6] =
    ["no_mangle", "export_name", "link_section", "used", "global_allocator", "panic_handler"];
/// How deeply the expansions of macros may be nested. This is the compiler's default too.
const MAX_EXPANSION_DEPTH: usize = 128;
/// How many steps the expansions of one bundle may take. A step matches or copies one token.
const MAX_EXPANSION_STEPS: usize = 4_000_000;

/// The outline of `tokens`, to which the expansions of macros are appended. `library_modules` are
/// the top-level modules that are not written in the solution's own file.
pub fn outline_of(tokens: &mut Tokens, library_modules: &[String]) -> Outline {
    let whole_text = tokens.indices();
    let mut collector = Collector {
        macros_by_name: MacrosByName::of(tokens),
        tokens,
        library_modules,
        modules: vec![Module { is_own: true, ..Module::default() }],
        nodes: Vec::new(),
        macros: HashMap::new(),
        steps_left: MAX_EXPANSION_STEPS,
    };
    collector.add_items(whole_text, Place::default());
    Outline::new(collector.modules, collector.nodes, collector.macros)
}

/// Where an item lies.
#[derive(Clone, Copy, Default)]
struct Place {
    module: usize,
    /// The outermost module that sees the macros of this one, through `#[macro_use]`.
    macro_scope: usize,
    /// The node of the trait or `impl` that the item is a member of.
    owner: Option<usize>,
    /// The node of the macro call that made the item.
    maker: Option<usize>,
    expansion_depth: usize,
}

struct Collector<'a> {
    tokens: &'a mut Tokens,
    library_modules: &'a [String],
    modules: Vec<Module>,
    nodes: Vec<Node>,
    /// The nodes of the macros that have been defined so far.
    macros: HashMap<String, Vec<usize>>,
    macros_by_name: MacrosByName,
    steps_left: usize,
}

impl Collector<'_> {
    /// Adds a node for `item` that needs the names among `code`, and returns its index.
    fn add_node(&mut self, role: Role, item: &Item, code: Range<usize>, place: Place) -> usize {
        self.nodes.push(Node {
            role,
            module: place.module,
            maker: place.maker,
            tokens: item.tokens.clone(),
            code,
            declared_name: if item.kind == ItemKind::MacroCall { None } else { item.name },
        });
        self.nodes.len() - 1
    }

    /// Makes `name` lead to `node` in `module`.
    fn bind(&mut self, module: usize, name: String, node: usize) {
        self.modules[module].names.entry(name).or_default().push(node);
    }

    fn name_of(&self, item: &Item) -> String {
        item.name.map_or("", |name| self.tokens.name(name)).to_owned()
    }

    fn add_items(&mut self, range: Range<usize>, place: Place) {
        for item in items_among(self.tokens, range) {
            self.add_item(&item, place);
        }
    }

    fn add_item(&mut self, item: &Item, place: Place) {
        match (item.kind, item.body, place.owner) {
            (ItemKind::MacroCall, Some(arguments), _) => self.add_call(item, arguments, place),
            (_, _, Some(owner)) => self.add_member(item, owner, place),
            (ItemKind::Module, Some(body), _) => self.add_module(item, body, place),
            (ItemKind::Use, _, _) => self.add_imports(item, place),
            (ItemKind::Impl, Some(body), _) => self.add_impl(item, body, place),
            (ItemKind::Trait, Some(body), _) => self.add_trait(item, body, place),
            (ItemKind::MacroRules, Some(rules), _) => self.add_macro(item, rules, place),
            _ => self.add_single_item(item, place),
        }
    }

    fn add_module(&mut self, item: &Item, body: usize, place: Place) {
        let index = self.modules.len();
        let name = self.name_of(item);
        let node = self.add_node(Role::Module(index), item, 0..0, place);
        self.bind(place.module, name.clone(), node);

        let declaration = Some(Declaration { parent_module: place.module, node });
        let mut module = Module { declaration, ..Module::default() };
        if place.module == ROOT {
            module.is_own = !self.library_modules.contains(&name);
            module.path = name;
        } else {
            let parent = &self.modules[place.module];
            module.is_own = parent.is_own;
            module.path = format!("{}::{name}", parent.path);
        }
        self.modules.push(module);

        let shares_macros = item.shares_its_macros(self.tokens);
        let macro_scope = if shares_macros { place.macro_scope } else { index };
        self.add_items(self.tokens.inside(body), Place { module: index, macro_scope, ..place });
    }

    fn add_imports(&mut self, statement: &Item, place: Place) {
        let is_public = statement.is_public(self.tokens);
        for import in UseTree::after(self.tokens, statement.keyword).imports(self.tokens) {
            let is_glob = import.name.is_none();
            let role = Role::Import(Import { path: import.path, is_glob, is_public });
            let node = self.add_node(role, statement, 0..0, place);
            self.nodes[node].tokens = import.tokens;
            match import.name {
                Some(name) => self.bind(place.module, name, node),
                None => self.modules[place.module].globs.push(node),
            }
        }
    }

    /// Adds a node for the head of an `impl`, and one for each member.
    fn add_impl(&mut self, item: &Item, body: usize, place: Place) {
        let role = Role::Impl(ImplHead::between(self.tokens, item.keyword, body));
        let owner = self.add_node(role, item, item.tokens.start..body, place);
        self.add_items(self.tokens.inside(body), Place { owner: Some(owner), ..place });
    }

    /// Adds a node for the head of a trait, and one for each member.
    fn add_trait(&mut self, item: &Item, body: usize, place: Place) {
        let role = Role::Trait { members: Vec::new() };
        let owner = self.add_node(role, item, item.tokens.start..body, place);
        self.bind(place.module, self.name_of(item), owner);
        self.add_items(self.tokens.inside(body), Place { owner: Some(owner), ..place });
    }

    fn add_member(&mut self, item: &Item, owner: usize, place: Place) {
        let mut name = None;
        if matches!(item.kind, ItemKind::Function | ItemKind::Constant) {
            name = Some(self.name_of(item));
        }
        if let Role::Trait { members } = &mut self.nodes[owner].role {
            members.extend(name.clone());
        }
        self.add_node(Role::Member { owner, name }, item, item.tokens.clone(), place);
    }

    fn add_macro(&mut self, item: &Item, rules: usize, place: Place) {
        let name = self.name_of(item);
        let is_conditional = item.has_attribute(self.tokens, "cfg");
        let role = Role::Macro(Macro { rules, scope: place.macro_scope, is_conditional });
        let node = self.add_node(role, item, self.tokens.inside(rules), place);
        self.bind(place.module, name.clone(), node);
        if item.has_attribute(self.tokens, "macro_export") {
            self.bind(ROOT, name.clone(), node);
        }
        self.macros.entry(name).or_default().push(node);
    }

    /// Adds an item that is one node.
    fn add_single_item(&mut self, item: &Item, place: Place) {
        let name = self.name_of(item);
        let role = match item.kind {
            _ if EXTERNAL_USE_ATTRIBUTES
                .iter()
                .any(|word| item.has_attribute(self.tokens, word)) =>
            {
                Role::UsedExternally
            }
            ItemKind::Function | ItemKind::Constant if name != "_" => Role::Plain,
            ItemKind::Alias => Role::Alias,
            ItemKind::Type => Role::Type,
            _ => Role::Opaque,
        };
        let is_named = !matches!(role, Role::Opaque);
        let node = self.add_node(role, item, item.tokens.clone(), place);
        if is_named {
            self.bind(place.module, name, node);
        }
    }

    /// Adds a macro call, and the nodes of what it makes if that can be found out.
    fn add_call(&mut self, item: &Item, arguments: usize, place: Place) {
        let name = self.name_of(item);
        let is_bare = item.name == Some(item.keyword);
        let in_scope = if is_bare { self.latest_macro(&name, place.module) } else { None };
        let Some(expansion) = self.expansion(&name, in_scope, arguments, place) else {
            match place.owner {
                Some(owner) => self.add_member(item, owner, place),
                None => self.add_single_item(item, place),
            }
            return;
        };
        let call = self.add_node(Role::Opaque, item, item.keyword..arguments, place);
        let expansion_depth = place.expansion_depth + 1;
        self.add_items(expansion, Place { maker: Some(call), expansion_depth, ..place });
        let products = call + 1..self.nodes.len();
        self.nodes[call].role = Role::Call(Call { definition: in_scope, products });
    }

    /// The node of the last macro with this name that the text so far has put in scope in `module`.
    fn latest_macro(&self, name: &str, module: usize) -> Option<usize> {
        let is_in_scope = |&node: &usize| match &self.nodes[node].role {
            Role::Macro(definition) => Module::is_within(&self.modules, module, definition.scope),
            _ => false,
        };
        self.macros.get(name)?.iter().copied().rfind(is_in_scope)
    }

    /// The tokens that a call of the macro `name` expands to.
    fn expansion(
        &mut self,
        name: &str,
        in_scope: Option<usize>,
        arguments: usize,
        place: Place,
    ) -> Option<Range<usize>> {
        let rules = match in_scope.map(|node| &self.nodes[node].role) {
            Some(Role::Macro(definition)) if !definition.is_conditional => definition.rules,
            Some(_) => return None,
            // This standard macro defines just what its arguments seem to.
            None if name == "thread_local" => return Some(self.tokens.inside(arguments)),
            None => self.macros_by_name.rules_of(name)?,
        };
        if place.expansion_depth == MAX_EXPANSION_DEPTH {
            return None;
        }
        let originals = expand(self.tokens, rules, arguments, &mut self.steps_left)?;
        Some(self.tokens.append_copies(&originals))
    }
}
