//! A sequence: a timed list of requests, tag changes and parameters.

use crate::formats::xml::Element;

pub const RANDOM_OPTION: u32 = 0xFFFF_FFFE;
/// The Mannequin editor writes this for a request that has no FragmentID.
pub const NO_FRAGMENT_ID: &str = "none";

#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    pub fragment_id: String,
    pub scope_mask: String,
    pub fragtags: String,
    pub option: u32,
    pub trump: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Request(Request),
    Tags(String),
    /// x, y, z, qx, qy, qz, qw, as stored. A plain number is in qx.
    Parameter(String, [f32; 7]),
    Inert,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    /// Its position among the root's children.
    pub index: usize,
    /// From the origin.
    pub time: f64,
    pub action: Action,
}

#[derive(Debug, Clone, PartialEq)]
pub struct History {
    /// The stored time at which replay starts.
    pub origin: f64,
    /// From the origin.
    pub end: f64,
    /// Sorted by time: the game writes its oldest record last once its buffer has wrapped.
    pub items: Vec<Item>,
}

impl History {
    pub fn read(root: &Element) -> Self {
        let items = root
            .children
            .iter()
            .enumerate()
            .filter_map(|(index, item)| {
                Some(Item {
                    index,
                    time: stored_time(item),
                    action: action(item)?,
                })
            });
        let mut items: Vec<Item> = items.collect();
        items.sort_by(|a, b| a.time.total_cmp(&b.time));
        let end = root.number("EndTime", 0.0);
        let origin = items.first().map_or(end, |first| first.time.min(end));
        items.iter_mut().for_each(|item| item.time -= origin);
        Self {
            origin,
            end: end - origin,
            items,
        }
    }

    pub fn requests(&self) -> impl Iterator<Item = &Request> {
        self.items.iter().filter_map(|item| {
            if let Action::Request(request) = &item.action {
                Some(request)
            } else {
                None
            }
        })
    }
}

/// An item's time as it is stored, which does not count from the origin.
pub fn stored_time(item: &Element) -> f64 {
    item.number("Time", -1.0)
}

/// What counts is which attribute is present, even if it is empty. A parameter with no value is dropped.
fn action(item: &Element) -> Option<Action> {
    Some(
        match (
            item.get("FragmentID"),
            item.get("TagState"),
            item.get("ParamName"),
        ) {
            (Some(id), fragtags, _) => Action::Request(Request {
                fragment_id: id.into(),
                scope_mask: item.text_of("ScopeMask").into(),
                fragtags: fragtags.unwrap_or_default().into(),
                option: item.unsigned("OptionIdx", RANDOM_OPTION),
                trump: item.flag("Trump"),
            }),
            (None, Some(tags), _) => Action::Tags(tags.into()),
            (None, None, Some(name)) => {
                let value = item.children.first()?;
                Action::Parameter(
                    name.into(),
                    ["x", "y", "z", "qx", "qy", "qz", "qw"]
                        .map(|field| value.number(field, f64::from(field == "qw")) as f32),
                )
            }
            (None, None, None) => Action::Inert,
        },
    )
}
