//! Works out which node each key belongs to.
//!
//! An animation stores neither that nor how many nodes it has. Its list starts with the first key
//! of each node, whose link is garbage. Every later key links to the key before it in its node.

use std::collections::BTreeSet;

use super::key::{Key, LinkedKey};

/// The keys of an animation, node by node.
pub struct Grouped {
    pub nodes: Vec<Vec<Key>>,
    /// How many keys had a broken link and were placed by their time.
    pub guessed_keys: usize,
}

/// The latest key so far of one node. These sort by time, and then by node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Latest {
    /// The bits of a float that is not negative sort as the float does.
    time_bits: u32,
    node: usize,
    key_index: usize,
}

/// Gives each key to a node. The times must be finite.
pub fn group_by_node(keys: &[LinkedKey]) -> Grouped {
    if let Some(node_count) = node_count_by_link(keys) {
        let grouped = group(keys, node_count);
        if grouped.guessed_keys == 0 {
            return grouped;
        }
    }
    group(keys, node_count_by_time(keys))
}

/// The first key that links to key 0 is the first that does not start a node.
fn node_count_by_link(keys: &[LinkedKey]) -> Option<usize> {
    let mut later_keys = keys.iter().skip(1);
    let position = later_keys.position(|linked| linked.previous == Some(0))?;
    Some(position + 1)
}

/// The keys that start the nodes all have the same time.
fn node_count_by_time(keys: &[LinkedKey]) -> usize {
    let Some(first) = keys.first() else {
        return 0;
    };
    keys.iter()
        .take_while(|linked| linked.key.time == first.key.time)
        .count()
}

/// Starts a node with each of the first `node_count` keys, and follows the links of the rest.
///
/// A link is sound if it leads to the latest key of some node. A key with any other link goes to
/// the node that is furthest behind, since keys are stored in the order that playback needs them.
#[expect(
    clippy::indexing_slicing,
    reason = "the node numbers are made here, and not read"
)]
fn group(keys: &[LinkedKey], node_count: usize) -> Grouped {
    let mut nodes: Vec<Vec<Key>> = vec![Vec::new(); node_count];
    let mut guessed_keys = 0;
    // This has an entry for each key that has been placed.
    let mut placed: Vec<Latest> = Vec::with_capacity(keys.len());
    let mut latest_keys: BTreeSet<Latest> = BTreeSet::new();

    for (key_index, linked) in keys.iter().enumerate() {
        let node = if key_index < node_count {
            key_index
        } else if let Some(previous) = linked.previous.and_then(|index| placed.get(index))
            && latest_keys.remove(previous)
        {
            previous.node
        } else if let Some(furthest_behind) = latest_keys.pop_first() {
            guessed_keys += 1;
            furthest_behind.node
        } else {
            break;
        };
        let latest = Latest {
            time_bits: linked.key.time.max(0.0).to_bits(),
            node,
            key_index,
        };
        placed.push(latest);
        latest_keys.insert(latest);
        nodes[node].push(linked.key);
    }
    Grouped {
        nodes,
        guessed_keys,
    }
}
