//! All that an MGSV clip holds, in a form that is the same for both types of archive.

use super::events::{self, Category};
use super::events_write::{self, ClipLength};
use super::gani::{Gani, SpelledName};
use super::layout::{Layout, Parameter, Parts, PointParent};
use super::streams::{Tracks, UnitStreams};
use super::tracks::TrackTable;
use crate::formats::{Result, limits};

/// The parent of the motion points that lie in clip space.
pub const CLIP_SPACE: u32 = 0x5C72_AEC8;

/// A clip, taken apart. Its keys are still packed as they were stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ClipContent {
    pub body: Tracks,
    /// The slope of the ground that the clip is made for, unless it is level.
    pub parameters: Vec<Parameter>,
    pub points: Vec<Point>,
    /// The last frame of the points' curves. It is that of the body, unless a tool has mixed the
    /// parts of two clips.
    pub point_frames: u32,
    /// It is `None` if the clip has no event set, and not even an empty one.
    pub events: Option<Vec<Category>>,
    /// Only a self-contained clip can store these.
    pub shaders: Vec<Shader>,
    /// Only a self-contained clip can store these.
    pub spelled_names: Vec<SpelledName>,
    /// How many nodes of a self-contained clip are of no known kind, and so were not read.
    pub unknown_nodes: usize,
}

/// A motion point.
#[derive(Debug, Clone, PartialEq)]
pub struct Point {
    pub unit: UnitStreams,
    /// The hash of the bone that it is local to, or `CLIP_SPACE`.
    pub parent: u32,
}

/// The animated values of one material.
#[derive(Debug, Clone, PartialEq)]
pub struct Shader {
    /// The hash of the material's name.
    pub target: Option<u32>,
    pub values: Vec<ShaderValue>,
}

/// One animated value of a material.
#[derive(Debug, Clone, PartialEq)]
pub struct ShaderValue {
    /// The hash of its name.
    pub name: u32,
    pub tracks: Tracks,
}

impl ClipContent {
    /// Reads a clip that is headerless if there is a `layout`, and otherwise self-contained.
    /// Damage to any part is an error, since a part that is left out would be lost.
    pub fn read(layout: Option<&Layout>, parts: Parts) -> Result<Self> {
        match layout {
            Some(layout) => Self::read_headerless(layout, parts),
            None => Self::read_self_contained(parts.body),
        }
    }

    fn read_headerless(layout: &Layout, parts: Parts) -> Result<Self> {
        let mut content = Self {
            body: Tracks::read(&layout.table_of(parts.body)?, parts.body)?,
            parameters: Parameter::read_all(parts.body)?,
            ..Self::default()
        };
        if !parts.points.is_empty() {
            let table = TrackTable::read(parts.points, 0)?;
            content.read_points(table, parts.points, |_, name| layout.parent_of(name))?;
        }
        if !parts.events.is_empty() {
            content.events = Some(events::read_categories(parts.events)?);
        }
        Ok(content)
    }

    fn read_self_contained(data: &[u8]) -> Result<Self> {
        let gani = Gani::read(data)?;
        let mut content = Self {
            body: Tracks::read(&gani.body()?, data)?,
            parameters: gani.parameters()?,
            shaders: read_shaders(&gani, data)?,
            spelled_names: gani.spelled_names(),
            unknown_nodes: gani.unknown_node_count(),
            ..Self::default()
        };
        content.parameters.retain(|each| !each.is_level_slope());
        if let Some(table) = gani.points()? {
            let parents = gani.point_parents()?;
            content.read_points(table, data, |position, _| parents.get(position).copied())?;
        }
        if let Some(events) = gani.events() {
            content.events = Some(events::read_categories(events)?);
        }
        Ok(content)
    }

    /// `parent_of` is given a point's position and its name.
    fn read_points(
        &mut self,
        table: TrackTable,
        data: &[u8],
        parent_of: impl Fn(usize, u32) -> Option<u32>,
    ) -> Result<()> {
        self.point_frames = table.frames;
        for (position, unit) in Tracks::read(&table, data)?.units.into_iter().enumerate() {
            let parent = parent_of(position, unit.name).unwrap_or(CLIP_SPACE);
            self.points.push(Point { unit, parent });
        }
        Ok(())
    }

    /// The table of the motion points, if there are any.
    pub fn point_tracks(&self) -> Option<Tracks> {
        if self.points.is_empty() {
            return None;
        }
        Some(Tracks {
            rig_driven: false,
            frames: self.point_frames,
            ticks_per_frame: self.body.ticks_per_frame,
            units: self.points.iter().map(|point| point.unit.clone()).collect(),
        })
    }

    pub fn point_parents(&self) -> Vec<PointParent> {
        let pair = |point: &Point| PointParent {
            point: point.unit.name,
            parent: point.parent,
        };
        self.points.iter().map(pair).collect()
    }

    pub fn event_count(&self) -> usize {
        let categories = self.events.iter().flatten();
        categories.map(|category| category.events.len()).sum()
    }

    /// Writes the event set. It is empty if the clip has none.
    pub fn event_bytes(&self) -> Result<Vec<u8>> {
        let Some(categories) = &self.events else {
            return Ok(Vec::new());
        };
        let length = ClipLength {
            frames: self.body.frames,
            loops: self.body.loops(),
        };
        events_write::write(categories, length)
    }
}

fn read_shaders(gani: &Gani, data: &[u8]) -> Result<Vec<Shader>> {
    // Any number of nodes could lead to one large table.
    let mut budget = limits::Limit::overlap(data.len()).budget();
    let mut curve_budget = limits::CURVES.budget();
    let mut shaders = Vec::new();
    let mut last_node = None;
    for track in gani.shader_tracks() {
        let track = track?;
        let tracks = Tracks::read(&track.table, data)?;
        budget.spend(tracks.streams().map(|stream| stream.bytes.len()).sum())?;
        curve_budget.spend(tracks.units.len() + tracks.streams().count())?;
        if last_node.replace(track.shader_node) != Some(track.shader_node) {
            shaders.push(Shader {
                target: gani.shader_target(track.shader_node)?,
                values: Vec::new(),
            });
        }
        if let Some(shader) = shaders.last_mut() {
            let name = track.name;
            shader.values.push(ShaderValue { name, tracks });
        }
    }
    Ok(shaders)
}
