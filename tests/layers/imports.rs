//! Reads which modules of a crate each of its files uses.

use std::collections::BTreeMap;

use syn::visit::Visit;
use syn::{Item, ItemMod, ItemUse, UseTree, Visibility};

/// From the root of the crate, which is the empty path.
pub type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    /// As they are written.
    used: Vec<ModulePath>,
    reexported: Vec<ModulePath>,
}

#[derive(Default)]
pub struct Crate(BTreeMap<ModulePath, Module>);

impl Crate {
    /// `source` gives the text of a module. Those that only tests have are left out.
    pub fn read(source: &dyn Fn(&[String]) -> String) -> Self {
        let (mut found, mut waiting) = (Self::default(), vec![ModulePath::new()]);
        while let Some(path) = waiting.pop() {
            let (file, mut module) = (syn::parse_file(&source(&path)).unwrap(), Module::default());
            for item in &file.items {
                match item {
                    Item::Mod(child) if is_for_tests(child) => {}
                    Item::Mod(child) if child.content.is_none() => {
                        waiting.push([&path[..], &[child.ident.to_string()]].concat());
                    }
                    _ => module.visit_item(item),
                }
            }
            found.0.insert(path, module);
        }
        found
    }

    /// Each module, with the whole path of each thing in the crate that it uses.
    pub fn imports(&self) -> impl Iterator<Item = (&ModulePath, ModulePath)> {
        self.0.iter().flat_map(move |(from, module)| {
            module.used.iter().filter_map(move |used| Some((from, self.absolute(from, used)?)))
        })
    }

    pub fn has_module(&self, path: &[String]) -> bool {
        self.0.contains_key(path)
    }

    /// The module that defines the thing at `path`, however it was re-exported.
    pub fn home_of(&self, path: &[String]) -> ModulePath {
        let length = (0..=path.len()).rfind(|&length| self.has_module(&path[..length])).unwrap();
        let (module, name) = (&path[..length], path.get(length));
        let original = self.0[module].reexported.iter().find(|other| other.last() == name);
        let original = original.and_then(|original| self.absolute(module, original));
        original.map_or(module.to_vec(), |original| self.home_of(&original))
    }

    /// `None` for a path that leads out of the crate, or to something local.
    fn absolute(&self, from: &[String], path: &[String]) -> Option<ModulePath> {
        let ups = path.iter().take_while(|name| *name == "super").count();
        let is_child = self.has_module(&[from, &path[..1]].concat());
        match path[0].as_str() {
            "crate" => Some(path[1..].to_vec()),
            _ => (ups > 0 || is_child).then(|| [&from[..from.len() - ups], &path[ups..]].concat()),
        }
    }
}

fn is_for_tests(module: &ItemMod) -> bool {
    let mut conditions = module.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.any(|condition| {
        condition.parse_args::<syn::Ident>().is_ok_and(|name| name == "test" || name == "doctest")
    })
}

fn paths_in(tree: &UseTree) -> Vec<ModulePath> {
    match tree {
        UseTree::Path(path) => {
            let tails = paths_in(&path.tree).into_iter();
            tails.map(|tail| [vec![path.ident.to_string()], tail].concat()).collect()
        }
        UseTree::Group(group) => group.items.iter().flat_map(paths_in).collect(),
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(rename) => vec![vec![rename.ident.to_string()]],
        UseTree::Glob(_) => vec![vec!["*".into()]],
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.used.extend(paths_in(&item.tree));
        if !matches!(item.vis, Visibility::Inherited) {
            self.reexported.extend(paths_in(&item.tree));
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.used.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }
}
