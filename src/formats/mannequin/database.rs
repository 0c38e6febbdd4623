//! The animation database: fragments, and the transitions between them.

use std::sync::Arc;

use super::extra;
use super::lists::has_name;
use crate::formats::xml::Element;

/// A blend that gives no duration lasts this many seconds.
pub const DEFAULT_FADE: f64 = 0.2;
/// A clip's speed and weight are cut to this.
const LARGEST_FACTOR: f64 = 1e3;

/// What a fragment or a transition plays: for each layer, its clips in order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layers {
    pub animated: Vec<Vec<Slot>>,
    pub procedural: Vec<Vec<ProceduralSlot>>,
}

/// A blend, and the animation that it leads into.
#[derive(Debug, Clone, PartialEq)]
pub struct Slot {
    pub blend: Blend,
    /// A closing blend leads into no animation.
    pub animation: Option<Arc<Animation>>,
}

/// A procedural clip, which is game code and not animation.
#[derive(Debug, Clone, PartialEq)]
pub struct ProceduralSlot {
    /// The seconds from the start of the clip before.
    pub delay: f64,
    /// Its `type`. A closing blend has an empty one.
    pub kind: String,
}

/// The way into the clip that follows it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blend {
    /// When it starts, from the start of the clip before. A negative time is that clip's end.
    pub exit_time: f64,
    /// The time in the new clip at which that starts.
    pub start_time: f64,
    pub duration: f64,
    /// These add to the flags of the new clip.
    pub flags: Flags,
    /// Whether, at the end of a transition, it always leads into the next fragment's first clip.
    pub terminal: bool,
}

/// A clip as a fragment names it. `extra` describes the last five fields.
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
    pub is_mirrored: bool,
}

/// The flags of an animation that bear on the replay.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Flags(u8);

/// The transitions from one FragmentID to another under certain tags.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredVariant<'a> {
    pub from: Side<'a>,
    pub to: Side<'a>,
    pub transitions: Vec<Transition>,
}

/// One side of a variant. An empty FragmentID means any.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Side<'a> {
    pub fragment_id: &'a str,
    pub tags: &'a str,
    pub fragtags: &'a str,
}

/// What plays between two fragments, and when.
#[derive(Debug, Clone, PartialEq)]
pub struct Transition {
    /// It is chosen once the old fragment has come this far.
    pub select_time: f64,
    /// When it starts: in seconds from the old fragment's end, or as a phase if it is cycle-locked.
    pub start_time: f64,
    /// The seconds of the new fragment that are skipped.
    pub enter_time: f64,
    /// Whether it leaves a loop, and so does not wait for an end.
    pub cyclic: bool,
    /// Whether it waits for a phase of that loop.
    pub cycle_locked: bool,
    /// Whether it counts as the tail of the old request.
    pub outro: bool,
    pub layers: Layers,
}

impl Flags {
    pub const LOOP: Self = Self(1);
    /// The clip takes over the phase of the one before.
    pub const TIME_WARPING: Self = Self(2);
    /// On layer 0, the clip silences the layers above it.
    pub const DISABLE_MULTILAYER: Self = Self(4);
    /// The clip's time stands still.
    pub const MANUAL_UPDATE: Self = Self(8);
    pub const SAMPLE_30_HZ: Self = Self(16);
    /// The clip alone moves the root, even while it fades.
    pub const FULL_ROOT_PRIORITY: Self = Self(32);

    fn read(element: &Element) -> Self {
        let mut flags = Self::default();
        for (name, flag) in [
            ("Loop", Self::LOOP),
            ("TimeWarping", Self::TIME_WARPING),
            ("DisableMultilayer", Self::DISABLE_MULTILAYER),
            ("ManualUpdate", Self::MANUAL_UPDATE),
            ("Sample30Hz", Self::SAMPLE_30_HZ),
            ("FullRootPriority", Self::FULL_ROOT_PRIORITY),
        ] {
            if has_name(element.text_of("flags"), name) {
                flags = flags.with(flag);
            }
        }
        flags
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }
}

impl Blend {
    fn read(element: &Element) -> Self {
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
            speed: element.number("speed", 1.0).clamp(0.0, LARGEST_FACTOR),
            weight: element.number("weight", 1.0).clamp(0.0, LARGEST_FACTOR),
            key: u64::from_str_radix(element.text_of(extra::KEY), 16).ok(),
            archive: element.text_of(extra::ARCHIVE).into(),
            member: element.text_of(extra::MEMBER).into(),
            loops_with_clip: element.flag(extra::AUTO_LOOP),
            is_mirrored: element.flag(extra::MIRROR),
        }
    }
}

impl Layers {
    /// Reads a fragment or a transition, unless it holds anything but layers.
    pub fn read(fragment: &Element) -> Option<Self> {
        let mut layers = Self::default();
        for layer in &fragment.children {
            let slots = stored_slots(layer).into_iter();
            if layer.is("AnimLayer") {
                let animated = slots.map(StoredSlot::animated);
                layers.animated.push(animated.collect());
            } else if layer.is("ProcLayer") {
                let procedural = slots.map(StoredSlot::procedural);
                layers.procedural.push(procedural.collect());
            } else {
                return None;
            }
        }
        Some(layers)
    }
}

/// A blend and the element after it, on either kind of layer.
struct StoredSlot<'a> {
    blend: Blend,
    clip: Option<&'a Element>,
}

impl StoredSlot<'_> {
    fn animated(self) -> Slot {
        Slot {
            blend: self.blend,
            animation: self.clip.map(|clip| Arc::new(Animation::read(clip))),
        }
    }

    fn procedural(self) -> ProceduralSlot {
        let kind = self.clip.map(|clip| clip.text_of("type"));
        ProceduralSlot {
            delay: self.blend.exit_time.max(0.0),
            kind: kind.unwrap_or_default().into(),
        }
    }
}

/// Pairs each clip with the blend before it. A clip with no blend gets the default one, and a blend
/// with no clip stands alone.
fn stored_slots(layer: &Element) -> Vec<StoredSlot<'_>> {
    let mut slots: Vec<StoredSlot> = Vec::new();
    for child in &layer.children {
        if child.is("Blend") {
            slots.push(StoredSlot {
                blend: Blend::read(child),
                clip: None,
            });
        } else if child.is("Animation") || child.is("Procedural") {
            match slots.last_mut() {
                Some(last) if last.clip.is_none() => last.clip = Some(child),
                _ => slots.push(StoredSlot {
                    blend: Blend::default(),
                    clip: Some(child),
                }),
            }
        }
    }
    slots
}

impl Transition {
    fn read(element: &Element) -> Option<Self> {
        let flags = element.text_of("flags");
        Some(Self {
            select_time: element.number("selectTime", 0.0),
            start_time: element.number("startTime", 0.0),
            enter_time: element.number("enterTime", 0.0),
            cyclic: has_name(flags, "Cyclic"),
            cycle_locked: has_name(flags, "CycleLocked"),
            outro: has_name(flags, "Outro"),
            layers: Layers::read(element)?,
        })
    }
}

/// Each fragment of a database, after the FragmentID that it is listed under.
pub fn fragments(root: &Element) -> impl Iterator<Item = (&str, &Element)> {
    root.section("FragmentList").iter().flat_map(|listing| {
        let id = listing.name.as_str();
        listing.children.iter().map(move |fragment| (id, fragment))
    })
}

/// Each variant of a database. Its parent element names the two FragmentIDs, and it names the tags.
pub fn variants(root: &Element) -> Vec<StoredVariant<'_>> {
    let mut variants = Vec::new();
    for pair in root.section("FragmentBlendList") {
        for variant in &pair.children {
            let transitions = variant.children.iter().filter_map(Transition::read);
            variants.push(StoredVariant {
                from: Side {
                    fragment_id: pair.text_of("from"),
                    tags: variant.text_of("from"),
                    fragtags: variant.text_of("fromFrag"),
                },
                to: Side {
                    fragment_id: pair.text_of("to"),
                    tags: variant.text_of("to"),
                    fragtags: variant.text_of("toFrag"),
                },
                transitions: transitions.collect(),
            });
        }
    }
    variants
}
