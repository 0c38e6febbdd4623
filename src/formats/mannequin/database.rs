//! The animation database: fragments, and the transitions between them.

use std::sync::Arc;

use super::{extra, has_name};
use crate::formats::xml::Element;

pub const DEFAULT_FADE: f64 = 0.2;

/// The way into the clip that follows it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blend {
    /// From the start of the clip before. Negative means at that clip's end.
    pub exit_time: f64,
    pub start_time: f64,
    pub duration: f64,
    pub flags: Flags,
    pub terminal: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Flags(u8);

#[derive(Debug, Clone, PartialEq)]
pub struct Animation {
    pub name: String,
    pub flags: Flags,
    pub speed: f64,
    pub weight: f64,
    pub key: Option<u64>,
    pub archive: String,
    pub member: String,
    pub loops_with_clip: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Slot {
    pub blend: Blend,
    /// None after a closing blend.
    pub animation: Option<Arc<Animation>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layers {
    pub animated: Vec<Vec<Slot>>,
    /// For each procedural clip, when it starts after the one before, and its type.
    pub procedural: Vec<Vec<(f64, String)>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Transition {
    pub select_time: f64,
    pub start_time: f64,
    pub enter_time: f64,
    pub cyclic: bool,
    pub cycle_locked: bool,
    pub outro: bool,
    pub layers: Layers,
}

/// One side of a transition. An empty FragmentID means any.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Side<'a> {
    pub fragment_id: &'a str,
    pub tags: &'a str,
    pub fragtags: &'a str,
}

impl Flags {
    pub const LOOP: Self = Self(1);
    pub const TIME_WARPING: Self = Self(2);
    pub const DISABLE_MULTILAYER: Self = Self(4);
    pub const MANUAL_UPDATE: Self = Self(8);
    pub const SAMPLE_30_HZ: Self = Self(16);
    pub const FULL_ROOT_PRIORITY: Self = Self(32);

    fn read(element: &Element) -> Self {
        let names = [
            "Loop",
            "TimeWarping",
            "DisableMultilayer",
            "ManualUpdate",
            "Sample30Hz",
            "FullRootPriority",
        ];
        Self(
            names
                .into_iter()
                .zip(0..)
                .filter(|(name, _)| has_name(element.text_of("flags"), name))
                .map(|(_, bit)| 1 << bit)
                .sum(),
        )
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }
}

impl Blend {
    pub fn read(element: &Element) -> Self {
        Self {
            exit_time: element.number("ExitTime", 0.0),
            start_time: element.number("StartTime", 0.0),
            duration: element.number("Duration", DEFAULT_FADE),
            flags: Flags::read(element),
            terminal: element.flag("terminal"),
        }
    }
}

impl Default for Blend {
    fn default() -> Self {
        Self::read(&Element::default())
    }
}

impl Animation {
    pub fn read(element: &Element) -> Self {
        Self {
            name: element.text_of("name").into(),
            flags: Flags::read(element),
            speed: element.number("speed", 1.0).clamp(0.0, 1e3),
            weight: element.number("weight", 1.0).clamp(0.0, 1e3),
            key: u64::from_str_radix(element.text_of(extra::KEY), 16).ok(),
            archive: element.text_of(extra::ARCHIVE).into(),
            member: element.text_of(extra::MEMBER).into(),
            loops_with_clip: element.flag(extra::AUTO_LOOP),
        }
    }
}

impl Layers {
    /// None if the fragment holds anything but layers.
    pub fn read(fragment: &Element) -> Option<Self> {
        let mut layers = Self::default();
        for layer in &fragment.children {
            if layer.is("AnimLayer") {
                let slot = |(blend, clip): (Blend, Option<&Element>)| Slot {
                    blend,
                    animation: clip.map(|clip| Arc::new(Animation::read(clip))),
                };
                layers
                    .animated
                    .push(pairs(layer).into_iter().map(slot).collect());
            } else if layer.is("ProcLayer") {
                let span = |(blend, clip): (Blend, Option<&Element>)| {
                    (
                        blend.exit_time.max(0.0),
                        clip.map_or("", |clip| clip.text_of("type")).to_owned(),
                    )
                };
                layers
                    .procedural
                    .push(pairs(layer).into_iter().map(span).collect());
            } else {
                return None;
            }
        }
        Some(layers)
    }
}

/// A clip with no blend gets the default one, and a blend with no clip stands alone.
fn pairs(layer: &Element) -> Vec<(Blend, Option<&Element>)> {
    let (mut pairs, mut pending) = (Vec::new(), None);
    for child in &layer.children {
        if child.is("Blend") {
            pairs.extend(
                pending
                    .replace(Blend::read(child))
                    .map(|blend| (blend, None)),
            );
        } else if child.is("Animation") || child.is("Procedural") {
            pairs.push((pending.take().unwrap_or_default(), Some(child)));
        }
    }
    pairs.extend(pending.map(|blend| (blend, None)));
    pairs
}

/// Each fragment, with the FragmentID that it is listed under.
pub fn fragments(root: &Element) -> impl Iterator<Item = (&str, &Element)> {
    root.section("FragmentList").iter().flat_map(|id| {
        id.children
            .iter()
            .map(|fragment| (id.name.as_str(), fragment))
    })
}

/// Each variant: where it leads from and to, and its transitions.
pub fn variants(root: &Element) -> impl Iterator<Item = ([Side<'_>; 2], Vec<Transition>)> {
    let transition = |element: &Element| {
        Some(Transition {
            select_time: element.number("selectTime", 0.0),
            start_time: element.number("startTime", 0.0),
            enter_time: element.number("enterTime", 0.0),
            cyclic: has_name(element.text_of("flags"), "Cyclic"),
            cycle_locked: has_name(element.text_of("flags"), "CycleLocked"),
            outro: has_name(element.text_of("flags"), "Outro"),
            layers: Layers::read(element)?,
        })
    };
    root.section("FragmentBlendList")
        .iter()
        .flat_map(move |pair| {
            pair.children.iter().map(move |variant| {
                let side = |(end, fragtags): (&str, &str)| Side {
                    fragment_id: pair.text_of(end),
                    tags: variant.text_of(end),
                    fragtags: variant.text_of(fragtags),
                };
                (
                    [("from", "fromFrag"), ("to", "toFrag")].map(side),
                    variant.children.iter().filter_map(transition).collect(),
                )
            })
        })
}
