//! The disk as a tree, for opening files without a dialog.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::library::opened_extensions;
use crate::storage::has_extension;

/// A file or a folder, as a row of the tree.
#[derive(Debug, Clone)]
pub struct Node {
    pub name: String,
    pub path: PathBuf,
    pub is_file: bool,
    pub depth: usize,
    pub is_expanded: bool,
}

/// The folders that have been expanded, and the rows that they give.
#[derive(Debug, Default)]
pub struct DiskTree {
    roots: Vec<Node>,
    /// What each expanded folder held when it was expanded.
    expanded: HashMap<PathBuf, Vec<Node>>,
    pub rows: Vec<Node>,
    /// The row that the keyboard is on.
    pub cursor: Option<usize>,
}

impl Node {
    fn new(path: PathBuf, name: String) -> Self {
        Self {
            name,
            is_file: !path.is_dir(),
            path,
            depth: 0,
            is_expanded: false,
        }
    }
}

impl DiskTree {
    /// A tree whose roots are `recent`, the home folder and the drives, with the first expanded.
    pub fn new(recent: Option<&Path>) -> Self {
        let mut folders = Vec::new();
        if let Some(recent) = recent {
            folders.push(recent.to_owned());
        }
        if let Some(user) = directories::UserDirs::new() {
            folders.push(user.home_dir().to_owned());
        }
        folders.extend(drives());
        folders.retain(|folder| folder.is_dir());
        folders.dedup();

        let mut tree = Self::default();
        for folder in &folders {
            tree.roots
                .push(Node::new(folder.clone(), folder.display().to_string()));
        }
        if let Some(first) = folders.first() {
            tree.toggle(first);
        }
        tree
    }

    /// Expands or collapses `folder`. The cursor stays on its row, if that is still there.
    pub fn toggle(&mut self, folder: &Path) {
        if self.expanded.remove(folder).is_none() {
            self.expanded.insert(folder.into(), contents_of(folder));
        }
        let at_cursor = self.node_at_cursor().cloned();
        let mut rows = Vec::new();
        for root in &self.roots {
            self.add_rows(root, 0, &mut rows);
        }
        self.rows = rows;
        if let Some(old) = at_cursor {
            let is_same = |row: &Node| row.path == old.path && row.depth == old.depth;
            self.cursor = self.rows.iter().position(is_same);
        }
    }

    /// Adds the row of `node`, and those of all that is expanded under it.
    fn add_rows(&self, node: &Node, depth: usize, rows: &mut Vec<Node>) {
        // A root that is also inside another root expands only as a root.
        let is_repeated_root = depth > 0 && self.roots.iter().any(|root| root.path == node.path);
        let is_expanded = !is_repeated_root && self.expanded.contains_key(&node.path);
        rows.push(Node {
            depth,
            is_expanded,
            ..node.clone()
        });
        if is_expanded {
            for child in &self.expanded[&node.path] {
                self.add_rows(child, depth + 1, rows);
            }
        }
    }

    pub fn node_at_cursor(&self) -> Option<&Node> {
        self.rows.get(self.cursor?)
    }

    /// Moves the cursor down by `rows`, or up if that is negative. It first appears on the top row.
    pub fn move_cursor(&mut self, rows: isize) {
        let row = match self.cursor {
            Some(row) => row.saturating_add_signed(rows),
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

    /// Collapses the folder at the cursor. From any other row, goes to the folder that holds it.
    pub fn collapse_at_cursor(&mut self) {
        let Some(cursor) = self.cursor else {
            return;
        };
        let node = self.rows[cursor].clone();
        if node.is_expanded {
            self.toggle(&node.path);
            return;
        }
        let above = &self.rows[..cursor];
        if let Some(parent) = above.iter().rposition(|row| row.depth < node.depth) {
            self.cursor = Some(parent);
        }
    }
}

fn drives() -> Vec<PathBuf> {
    if cfg!(windows) {
        ('C'..='Z')
            .map(|letter| format!("{letter}:\\").into())
            .collect()
    } else {
        vec!["/".into()]
    }
}

/// The folders in `folder` and then the files that can be opened, by name. Hidden ones are left
/// out.
fn contents_of(folder: &Path) -> Vec<Node> {
    let Ok(entries) = folder.read_dir() else {
        return Vec::new();
    };
    let extensions = opened_extensions();
    let mut nodes = Vec::new();
    for entry in entries.flatten() {
        let node = Node::new(entry.path(), entry.file_name().to_string_lossy().into());
        if !node.name.starts_with('.') && (!node.is_file || has_extension(&node.path, &extensions))
        {
            nodes.push(node);
        }
    }
    nodes.sort_by_cached_key(|node| (node.is_file, node.name.to_lowercase(), node.name.clone()));
    nodes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::Scratch;

    #[test]
    fn folders_come_first_and_the_cursor_goes_in_and_out_of_them() {
        let scratch = Scratch::new();
        for name in ["A.mtar", "letter.doc", ".hidden/x.mtar", "z/inner.gani"] {
            scratch.write(name, "");
        }
        let mut tree = DiskTree::new(Some(scratch.path()));
        tree.move_cursor(1);
        tree.move_cursor(1);
        tree.expand_at_cursor();
        let inside = tree.rows.iter().filter(|row| row.depth > 0);
        let names: Vec<&str> = inside.map(|row| row.name.as_str()).collect();
        assert_eq!(names, ["z", "inner.gani", "A.mtar"]);

        tree.move_cursor(1);
        tree.collapse_at_cursor();
        tree.collapse_at_cursor();
        let node = tree.node_at_cursor().unwrap();
        assert!(node.name == "z" && !node.is_expanded);
    }
}
