//! The events of a character's clips (`.animevents`).

use std::collections::HashMap;

use super::path;
use crate::formats::xml::Element;
use crate::formats::{Result, limits};

/// The events of each clip.
#[derive(Debug, Default)]
pub struct EventFile {
    by_path: HashMap<String, Vec<Event>>,
}

/// One event. Its times are fractions of the clip, from 0 to 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub name: String,
    pub start: f32,
    pub end: f32,
    pub parameter: String,
    pub joint: String,
}

impl EventFile {
    pub fn read(data: &[u8]) -> Result<Self> {
        let root = Element::parse_with_root(data, "anim_event_list")?;
        let mut count = limits::EVENT_FIELDS.budget();
        let mut file = Self::default();
        for animation in &root.children {
            count.spend(animation.children.len())?;
            let path = path::key(animation.text_of("name"));
            let events = file.by_path.entry(path).or_default();
            for element in &animation.children {
                if element.is("event") {
                    events.push(event(element));
                }
            }
        }
        Ok(file)
    }

    /// Returns the events of the clip at `path`, which starts at the asset root.
    pub fn of_clip(&self, path: &str) -> &[Event] {
        match self.by_path.get(&path::key(path)) {
            Some(events) => events,
            None => &[],
        }
    }
}

fn event(element: &Element) -> Event {
    let start = element.number("time", 0.0).clamp(0.0, 1.0);
    Event {
        name: element.text_of("name").into(),
        start: start as f32,
        end: element.number("endTime", start).clamp(start, 1.0) as f32,
        parameter: element.text_of("parameter").into(),
        joint: element.text_of("bone").into(),
    }
}
