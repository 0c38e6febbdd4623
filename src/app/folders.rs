//! The disk as a tree, for opening files without a dialog.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::library::opened_extensions;
use crate::storage::has_extension;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node {
    pub is_file: bool,
    sort_key: String,
    pub name: String,
    pub path: PathBuf,
    pub depth: usize,
    pub is_expanded: bool,
}

#[derive(Debug, Default)]
pub struct FolderTree {
    roots: Vec<PathBuf>,
    /// What each expanded folder held when it was expanded.
    expanded: HashMap<PathBuf, Vec<Node>>,
    pub rows: Vec<Node>,
    /// The row that the keyboard is on.
    pub cursor: Option<usize>,
}

fn node(path: PathBuf, name: String) -> Node {
    Node {
        is_file: !path.is_dir(),
        sort_key: name.to_lowercase(),
        name,
        path,
        depth: 0,
        is_expanded: false,
    }
}

fn list(folder: &Path) -> Vec<Node> {
    let extensions = opened_extensions();
    let is_ours = |path: &Path| has_extension(path, &extensions);
    let entries = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| {
            node(
                entry.path(),
                entry.file_name().to_string_lossy().into_owned(),
            )
        });
    let mut nodes: Vec<Node> = entries
        .filter(|node| !node.name.starts_with('.') && (!node.is_file || is_ours(&node.path)))
        .collect();
    nodes.sort();
    nodes
}

impl FolderTree {
    /// Starts with `recent`, expanded, then the home folder and the drives.
    pub fn new(recent: Option<&Path>) -> Self {
        let home = directories::UserDirs::new().map(|folders| folders.home_dir().to_owned());
        let drives: Vec<PathBuf> = if cfg!(windows) {
            ('C'..='Z')
                .map(|letter| format!("{letter}:\\").into())
                .collect()
        } else {
            vec!["/".into()]
        };
        let mut tree = Self {
            roots: recent
                .map(Path::to_owned)
                .into_iter()
                .chain(home)
                .chain(drives)
                .filter(|root| root.is_dir())
                .collect(),
            ..Self::default()
        };
        tree.roots.dedup();
        match tree.roots.first().cloned() {
            Some(first) => tree.toggle(&first),
            None => tree.flatten(),
        }
        tree
    }

    pub fn toggle(&mut self, folder: &Path) {
        if self.expanded.remove(folder).is_none() {
            self.expanded.insert(folder.into(), list(folder));
        }
        let at_cursor = self.node_at_cursor().cloned();
        self.flatten();
        self.cursor = at_cursor.and_then(|old| {
            self.rows
                .iter()
                .position(|row| row.path == old.path && row.depth == old.depth)
        });
    }

    pub fn node_at_cursor(&self) -> Option<&Node> {
        self.rows.get(self.cursor?)
    }

    pub fn move_cursor(&mut self, down: bool) {
        let row = match self.cursor {
            Some(row) if down => row + 1,
            Some(row) => row.saturating_sub(1),
            None => 0,
        };
        if row < self.rows.len() {
            self.cursor = Some(row);
        }
    }

    pub fn expand_at_cursor(&mut self) {
        if let Some(node) = self.node_at_cursor().cloned()
            && !node.is_file
            && !node.is_expanded
        {
            self.toggle(&node.path);
        }
    }

    /// Collapses the folder at the cursor; from any other row, goes to the folder that holds it.
    pub fn collapse_at_cursor(&mut self) {
        let (Some(cursor), Some(node)) = (self.cursor, self.node_at_cursor().cloned()) else {
            return;
        };
        if node.is_expanded {
            self.toggle(&node.path);
        } else if let Some(parent) = self
            .rows
            .iter()
            .take(cursor)
            .rposition(|row| row.depth < node.depth)
        {
            self.cursor = Some(parent);
        }
    }

    fn flatten(&mut self) {
        let root = |path: &PathBuf| node(path.clone(), path.display().to_string());
        let mut pending: Vec<Node> = self.roots.iter().rev().map(root).collect();
        self.rows.clear();
        while let Some(row) = pending.pop() {
            // A root that is also inside another unfolds only as a root.
            let children = self
                .expanded
                .get(&row.path)
                .filter(|_| row.depth == 0 || !self.roots.contains(&row.path));
            pending.extend(children.into_iter().flatten().rev().map(|child| Node {
                depth: row.depth + 1,
                ..child.clone()
            }));
            self.rows.push(Node {
                is_expanded: children.is_some(),
                ..row
            });
        }
    }
}
