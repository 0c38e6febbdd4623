//! A sequence, which the engine calls a history: a timed list of requests, tag changes and
//! parameters.

use crate::formats::xml::Element;

/// This `OptionIdx` leaves the choice of option to chance.
pub const RANDOM_OPTION: u32 = 0xFFFF_FFFE;
/// The Mannequin editor writes this for a request that has no FragmentID.
pub const NO_FRAGMENT_ID: &str = "none";

/// A parameter's x, y, z, qx, qy, qz and qw, as stored. A plain number is in qx, and a vector in
/// qx, qy and qz; only a location uses the position.
pub type ParameterValue = [f32; 7];
/// The attribute that holds each of those numbers.
pub const VALUE_FIELDS: [&str; 7] = ["x", "y", "z", "qx", "qy", "qz", "qw"];

/// A sequence's items on one clock, which starts at the origin.
#[derive(Debug, Clone, PartialEq)]
pub struct History {
    /// The stored time at which replay starts: that of the first item, or `EndTime` if earlier.
    pub origin: f64,
    /// `EndTime`, counted from the origin.
    pub end: f64,
    /// These are sorted by time. The game writes its oldest record last once its buffer has
    /// wrapped.
    pub items: Vec<Item>,
}

/// One thing that happens in a sequence.
#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    /// Its position among the root's children.
    pub index: usize,
    /// Its time, counted from the origin.
    pub time: f64,
    pub action: Action,
}

/// What an item does.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Request(Request),
    /// It replaces all the global tags with this list.
    Tags(String),
    Parameter {
        name: String,
        value: ParameterValue,
    },
    /// It does nothing, but its time counts towards the origin.
    Inert,
}

/// A request to play a FragmentID.
#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    pub fragment_id: String,
    /// The scopes that it takes besides those of its FragmentID.
    pub scope_mask: String,
    pub fragtags: String,
    /// Which of several fragments with the same tags it plays.
    pub option: u32,
    /// Whether it starts without waiting for what plays.
    pub trump: bool,
}

impl History {
    pub fn read(root: &Element) -> Self {
        let mut items = Vec::new();
        for (index, element) in root.children.iter().enumerate() {
            if let Some(action) = Action::read(element) {
                items.push(Item {
                    index,
                    time: stored_time(element),
                    action,
                });
            }
        }
        items.sort_by(|a, b| a.time.total_cmp(&b.time));

        let end = root.number("EndTime", 0.0);
        let origin = match items.first() {
            Some(first) => first.time.min(end),
            None => end,
        };
        for item in &mut items {
            item.time -= origin;
        }
        Self {
            origin,
            end: end - origin,
            items,
        }
    }

    /// The requests, in order of time.
    pub fn requests(&self) -> impl Iterator<Item = &Request> {
        self.items.iter().filter_map(|item| match &item.action {
            Action::Request(request) => Some(request),
            _ => None,
        })
    }
}

/// An item's time as it is stored, which does not count from the origin.
pub fn stored_time(item: &Element) -> f64 {
    item.number("Time", -1.0)
}

impl Action {
    /// What counts is which attribute is present, even if it is empty. A parameter with no value is
    /// dropped.
    fn read(item: &Element) -> Option<Self> {
        if let Some(fragment_id) = item.get("FragmentID") {
            return Some(Self::Request(Request {
                fragment_id: fragment_id.into(),
                scope_mask: item.text_of("ScopeMask").into(),
                fragtags: item.text_of("TagState").into(),
                option: item.unsigned("OptionIdx", RANDOM_OPTION),
                trump: item.flag("Trump"),
            }));
        }
        if let Some(tags) = item.get("TagState") {
            return Some(Self::Tags(tags.into()));
        }
        if let Some(name) = item.get("ParamName") {
            return Some(Self::Parameter {
                name: name.into(),
                value: parameter_value(item.children.first()?),
            });
        }
        Some(Self::Inert)
    }
}

fn parameter_value(value: &Element) -> ParameterValue {
    VALUE_FIELDS.map(|field| {
        let default = if field == "qw" { 1.0 } else { 0.0 };
        value.number(field, default) as f32
    })
}
