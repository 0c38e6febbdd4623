//! Arranges clips or models under their games, folders and archives, and flattens that into rows.

use std::collections::HashMap;

use super::branch::{BranchKey, BranchKind, Expansion, Step};

/// A row of a list. Its `depth` counts the branches above it.
#[derive(Debug, Clone)]
pub enum Row<T> {
    Branch(Box<Branch<T>>),
    Leaf { item: T, depth: usize },
}

/// The row of a game, a folder or an archive.
#[derive(Debug, Clone)]
pub struct Branch<T> {
    pub key: BranchKey,
    pub kind: BranchKind,
    /// The folders that hold nothing else and so share its row, each followed by a slash.
    pub folders: String,
    pub name: String,
    pub depth: usize,
    /// How many items under it match the search, at any depth.
    pub matches: usize,
    pub is_open: bool,
    pub first_item: Option<T>,
}

impl<T> Branch<T> {
    pub fn label(&self) -> String {
        format!("{}{}", self.folders, self.name)
    }
}

/// A flattened tree.
#[derive(Debug)]
pub struct Outline<T> {
    pub rows: Vec<Row<T>>,
    /// The items that the arrow keys pass through: all but those whose branch the user has closed.
    pub reachable: Vec<T>,
}

impl<T> Default for Outline<T> {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            reachable: Vec::new(),
        }
    }
}

impl<T: Clone> Outline<T> {
    /// Lists `items` with no branches.
    pub fn flat(items: Vec<T>) -> Self {
        let leaves = items.iter().cloned();
        Self {
            rows: leaves.map(|item| Row::Leaf { item, depth: 0 }).collect(),
            reachable: items,
        }
    }

    /// The items that have a row, from the top.
    pub fn visible(&self) -> impl Iterator<Item = &T> {
        self.rows.iter().filter_map(Row::item)
    }

    /// The item that is `offset` places after the one that `is_current`, or before it if that is negative.
    /// If none is current, it is the first item.
    pub fn neighbour(&self, is_current: impl Fn(&T) -> bool, offset: isize) -> Option<&T> {
        let place = match self.reachable.iter().position(is_current) {
            Some(place) => place.checked_add_signed(offset)?,
            None => 0,
        };
        self.reachable.get(place)
    }
}

impl<T> Row<T> {
    pub fn item(&self) -> Option<&T> {
        match self {
            Self::Leaf { item, .. } => Some(item),
            Self::Branch(_) => None,
        }
    }
}

/// Which kinds of branch are open until the user says otherwise. An only child always is.
#[derive(Debug, Clone, Copy)]
pub struct OpenByDefault {
    pub folders: bool,
    pub archives: bool,
}

/// The position of a node in its tree.
#[derive(Debug, Clone, Copy)]
pub struct NodeIndex(usize);

impl NodeIndex {
    pub const ROOT: Self = Self(0);
}

struct Node<T> {
    key: BranchKey,
    kind: BranchKind,
    name: String,
    parent: usize,
    children: Vec<usize>,
    /// The items directly in it that match the search.
    items: Vec<T>,
    /// Whether any item is directly in it. A search does not change which rows are joined.
    has_items: bool,
    matches: usize,
}

/// A tree that is being filled. A node always comes after its parent.
pub struct Tree<T> {
    nodes: Vec<Node<T>>,
    by_key: HashMap<BranchKey, usize>,
}

impl<T: Clone> Tree<T> {
    pub fn new() -> Self {
        let mut tree = Self {
            nodes: Vec::new(),
            by_key: HashMap::new(),
        };
        tree.push_node(0, BranchKey::ROOT, &Step::folder(""));
        tree
    }

    fn push_node(&mut self, parent: usize, key: BranchKey, step: &Step) -> usize {
        let index = self.nodes.len();
        self.by_key.insert(key, index);
        self.nodes.push(Node {
            key,
            kind: step.kind.clone(),
            name: step.name.into(),
            parent,
            children: Vec::new(),
            items: Vec::new(),
            has_items: false,
            matches: 0,
        });
        index
    }

    /// Returns the node that `steps` lead to from `start`, and makes those that are missing.
    pub fn descend(&mut self, start: NodeIndex, steps: &[Step]) -> NodeIndex {
        let mut index = start.0;
        for step in steps {
            let key = self.nodes[index].key.child(step);
            if let Some(&child) = self.by_key.get(&key) {
                index = child;
            } else {
                let child = self.push_node(index, key, step);
                self.nodes[index].children.push(child);
                index = child;
            }
        }
        NodeIndex(index)
    }

    /// Notes that `node` holds items, whether or not they match the search.
    pub fn mark_occupied(&mut self, node: NodeIndex) {
        self.nodes[node.0].has_items = true;
    }

    /// Adds an item that matches the search.
    pub fn add(&mut self, node: NodeIndex, item: T) {
        let node = &mut self.nodes[node.0];
        node.has_items = true;
        node.items.push(item);
        node.matches += 1;
    }

    /// Makes the rows. Branches with no match are left out, and the others are sorted by name.
    pub fn flatten(mut self, expansion: &Expansion, open_by_default: OpenByDefault) -> Outline<T> {
        for index in (0..self.nodes.len()).rev() {
            let mut children = std::mem::take(&mut self.nodes[index].children);
            children.sort_by_cached_key(|&child| self.nodes[child].name.to_lowercase());
            self.name_packages_of_copies(&children);
            self.nodes[index].children = children;
            if index > 0 {
                let parent = self.nodes[index].parent;
                self.nodes[parent].matches += self.nodes[index].matches;
            }
        }
        let mut walk = Walk {
            nodes: &self.nodes,
            expansion,
            open_by_default,
            outline: Outline::default(),
        };
        walk.contents(&self.nodes[0], Some(0));
        walk.outline
    }

    /// Tells archives of one name apart by their packages. The `siblings` are sorted by name.
    fn name_packages_of_copies(&mut self, siblings: &[usize]) {
        let mut copies = Vec::new();
        for run in siblings.chunk_by(|&a, &b| self.nodes[a].name == self.nodes[b].name) {
            if run.len() > 1 {
                copies.extend_from_slice(run);
            }
        }
        for index in copies {
            let node = &mut self.nodes[index];
            if let BranchKind::Archive(archive) = &node.kind
                && let Some(package) = archive.source().and_then(|source| source.package())
            {
                node.name = format!("{} in {}", node.name, package.stem());
            }
        }
    }
}

/// A pass over a tree from the top. A depth of `None` stands for the inside of a closed branch.
struct Walk<'a, T> {
    nodes: &'a [Node<T>],
    expansion: &'a Expansion,
    open_by_default: OpenByDefault,
    outline: Outline<T>,
}

impl<'a, T: Clone> Walk<'a, T> {
    fn contents(&mut self, node: &'a Node<T>, depth: Option<usize>) {
        let is_only_child = self.only_child(node).is_some();
        for &child in &node.children {
            let child = &self.nodes[child];
            if child.matches == 0 {
                continue;
            }
            if matches!(child.kind, BranchKind::Disk) {
                self.contents(self.below_common_folders(child), depth);
            } else {
                self.branch(child, depth, is_only_child);
            }
        }
        self.outline.reachable.extend_from_slice(&node.items);
        if let Some(depth) = depth {
            for item in node.items.iter().cloned() {
                self.outline.rows.push(Row::Leaf { item, depth });
            }
        }
    }

    fn branch(&mut self, mut node: &'a Node<T>, depth: Option<usize>, is_only_child: bool) {
        let mut folders = String::new();
        while matches!(node.kind, BranchKind::Folder)
            && let Some(child) = self.only_child(node)
        {
            folders.push_str(&node.name);
            folders.push('/');
            node = child;
        }
        let is_open_by_default = match node.kind {
            BranchKind::Game(_) | BranchKind::Mod { .. } | BranchKind::Disk => true,
            BranchKind::Folder => is_only_child || self.open_by_default.folders,
            BranchKind::Archive(_) => is_only_child || self.open_by_default.archives,
        };
        let chosen = self.expansion.chosen(node.key);
        let is_open = chosen.unwrap_or(is_open_by_default || self.expansion.is_searching());

        let mut inner_depth = None;
        if let Some(depth) = depth {
            self.outline.rows.push(Row::Branch(Box::new(Branch {
                key: node.key,
                kind: node.kind.clone(),
                folders,
                name: node.name.clone(),
                depth,
                matches: node.matches,
                is_open,
                first_item: self.first_item(node).cloned(),
            })));
            if is_open {
                inner_depth = Some(depth + 1);
            }
        }
        if chosen == Some(false) {
            return;
        }
        if matches!(node.kind, BranchKind::Archive(_)) {
            node = self.below_common_folders(node);
        }
        self.contents(node, inner_depth);
    }

    fn only_child(&self, node: &Node<T>) -> Option<&'a Node<T>> {
        match node.children[..] {
            [child] if !node.has_items => Some(&self.nodes[child]),
            _ => None,
        }
    }

    /// Skips the folders that everything in `node` has in common, as they tell nothing apart.
    fn below_common_folders(&self, mut node: &'a Node<T>) -> &'a Node<T> {
        while let Some(child) = self.only_child(node)
            && matches!(child.kind, BranchKind::Folder)
        {
            node = child;
        }
        node
    }

    fn first_item(&self, mut node: &'a Node<T>) -> Option<&'a T> {
        loop {
            let mut children = node.children.iter().map(|&child| &self.nodes[child]);
            match children.find(|child| child.matches > 0) {
                Some(child) => node = child,
                None => return node.items.first(),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [&str; 4] = ["a/b/x/1", "a/b/x/2", "a/b/Y/deep/3", "a/b/4"];

    fn outline(expansion: &Expansion, matches: impl Fn(&str) -> bool) -> Outline<&'static str> {
        let mut tree = Tree::new();
        for path in FILES {
            let (folders, name) = path.rsplit_once('/').unwrap();
            let steps: Vec<Step> = folders.split('/').map(Step::folder).collect();
            let node = tree.descend(NodeIndex::ROOT, &steps);
            tree.mark_occupied(node);
            if matches(name) {
                tree.add(node, name);
            }
        }
        let closed = OpenByDefault {
            folders: false,
            archives: false,
        };
        tree.flatten(expansion, closed)
    }

    fn texts(outline: &Outline<&str>) -> Vec<String> {
        let text = |row: &Row<&str>| match row {
            Row::Branch(branch) => format!("{} ({})", branch.label(), branch.matches),
            Row::Leaf { item, depth } => format!("{item} at {depth}"),
        };
        outline.rows.iter().map(text).collect()
    }

    #[test]
    fn single_folders_are_joined_and_counted() {
        let outline = outline(&Expansion::default(), |_| true);
        assert_eq!(
            texts(&outline),
            ["a/b (4)", "x (2)", "Y/deep (1)", "4 at 1"]
        );
        assert_eq!(outline.reachable, ["1", "2", "3", "4"]);
    }

    #[test]
    fn a_search_opens_the_branches_that_match_and_hides_the_rest() {
        let mut expansion = Expansion::default();
        expansion.follow_search("3");
        let outline = outline(&expansion, |name| name == "3");
        assert_eq!(texts(&outline), ["a/b (1)", "Y/deep (1)", "3 at 2"]);
    }

    #[test]
    fn the_keys_skip_a_branch_that_the_user_closed() {
        let mut expansion = Expansion::default();
        let steps = ["a", "b", "x"].map(Step::folder);
        expansion.set_open(BranchKey::along(&steps)[2], false);
        assert_eq!(outline(&expansion, |_| true).reachable, ["3", "4"]);
    }
}
