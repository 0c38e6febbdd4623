//! Motion graphs: the states that a character can be in, what each plays, and some of the edges
//! between them.
//!
//! A game asks for most states by name, so a state that has no edge is nothing unusual.

use std::fmt;

/// A name that a file stores as a hash.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HashedName {
    pub hash: u64,
    /// The name itself, if it has been recovered.
    pub text: Option<String>,
}

/// The graphs of one file. They run at the same time, and the first moves the body.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GraphFile {
    pub graphs: Vec<Graph>,
    /// What had to be left out.
    pub warnings: Vec<String>,
}

/// States and edges, which refer to each other by position. Every such position is in range.
#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    pub name: HashedName,
    pub states: Vec<GraphState>,
    pub edges: Vec<Edge>,
}

/// One thing that a character can be doing. Two states may have the same name.
#[derive(Debug, Clone, PartialEq)]
pub struct GraphState {
    pub name: HashedName,
    pub kind: StateKind,
    pub tags: Vec<HashedName>,
    /// Whether the character starts in it.
    pub is_initial: bool,
    /// The clip that best shows the state comes first.
    pub clips: Vec<ClipUse>,
    /// The edges that leave it.
    pub edges_out: Vec<usize>,
    /// The edges that lead to it.
    pub edges_in: Vec<usize>,
}

/// What is special about a state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StateKind {
    Ordinary,
    /// Its edges may be taken from every state.
    Any,
    /// It switches its graph off.
    Off,
    /// A cutscene has the body.
    Cutscene,
    /// It plays the clips of another state.
    StandsFor(usize),
}

/// One way in which a state uses a clip.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClipUse {
    pub key: u64,
    pub is_mirrored: bool,
    /// The factor on the clip's own speed, which is above zero.
    pub speed: f32,
    pub frames: FrameUse,
    pub mix: Mix,
    /// The hash of the motion point by which the game lines the clip up.
    pub anchor: Option<u32>,
}

/// Which frames of a clip a state uses, and as what.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FrameUse {
    /// They play in turn.
    All,
    /// One is held.
    Held(u32),
    /// Each is a pose to aim with, so they are no timeline.
    Grid { columns: u32, rows: u32 },
}

/// How a clip goes into the pose of its state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mix {
    /// It is the body's motion, or one of several that the game picks or blends.
    Body,
    /// It is laid over the earlier graphs.
    Overlay,
    /// Only its difference from another clip is added.
    Difference,
}

/// A listed transition. Its ends are stored facts, and its timing is inferred.
#[derive(Debug, Clone, PartialEq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub leave: Leave,
    pub enter: Moment,
    pub blend_frames: u32,
}

/// When an edge is taken.
#[derive(Debug, Clone, PartialEq)]
pub enum Leave {
    AtEnd,
    OnRequest,
    At(Moment),
    Unknown,
}

/// A time in a clip.
#[derive(Debug, Clone, PartialEq)]
pub enum Moment {
    Frame(u32),
    Event(EdgeEvent),
}

/// An event that an edge waits for or starts at.
#[derive(Debug, Clone, PartialEq)]
pub struct EdgeEvent {
    pub name: String,
    pub hash: u32,
    /// The hash of the event that takes its place in a mirrored clip.
    pub mirrored_hash: u32,
}

impl HashedName {
    pub fn new(hash: u64) -> Self {
        Self { hash, text: None }
    }

    /// Returns the hash as 12 hexadecimal digits.
    pub fn digits(&self) -> String {
        format!("{:012x}", self.hash)
    }
}

impl fmt::Display for HashedName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.text {
            Some(text) => formatter.write_str(text),
            None => formatter.write_str(&self.digits()),
        }
    }
}

impl Graph {
    /// Lists each edge with the states at its ends, which must be among `states`.
    pub fn new(name: HashedName, mut states: Vec<GraphState>, edges: Vec<Edge>) -> Self {
        for (position, edge) in edges.iter().enumerate() {
            states[edge.from].edges_out.push(position);
            states[edge.to].edges_in.push(position);
        }
        Self {
            name,
            states,
            edges,
        }
    }

    /// Returns the clips that a state plays: its own, or those of the state that it stands for.
    pub fn clips_of(&self, state: usize) -> &[ClipUse] {
        match self.states[state].kind {
            StateKind::StandsFor(other) => &self.states[other].clips,
            _ => &self.states[state].clips,
        }
    }

    /// Lists the edges that can be taken from one state to another.
    pub fn edges_between(&self, from: usize, to: usize) -> impl Iterator<Item = &Edge> {
        let arriving = self.states[to].edges_in.iter();
        arriving
            .map(|edge| &self.edges[*edge])
            .filter(move |edge| edge.from == from || self.states[edge.from].kind == StateKind::Any)
    }

    /// Lists its own name, and those of its states and their tags.
    pub fn names_mut(&mut self) -> Vec<&mut HashedName> {
        let mut names = vec![&mut self.name];
        for state in &mut self.states {
            names.push(&mut state.name);
            names.extend(&mut state.tags);
        }
        names
    }
}

impl StateKind {
    /// Says what is special about the state, if anything is.
    pub fn remark(self) -> Option<&'static str> {
        match self {
            Self::Ordinary => None,
            Self::Any => Some("stands for any state"),
            Self::Off => Some("switches this graph off"),
            Self::Cutscene => Some("a cutscene has the body"),
            Self::StandsFor(_) => Some("stands for another state"),
        }
    }
}

impl ClipUse {
    /// Lists how this differs from simply playing the clip, in a few words each.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.is_mirrored {
            remarks.push("mirrored".into());
        }
        match self.frames {
            FrameUse::All => {}
            FrameUse::Held(frame) => remarks.push(format!("holds frame {frame}")),
            FrameUse::Grid { columns, rows } => remarks.push(format!("{columns}×{rows} pose grid")),
        }
        match self.mix {
            Mix::Body => {}
            Mix::Overlay => remarks.push("overlay".into()),
            Mix::Difference => remarks.push("as a difference".into()),
        }
        if self.speed != 1.0 {
            remarks.push(format!("speed {}", self.speed));
        }
        remarks
    }

    /// Tells whether the clip by itself shows what the body does in the state.
    pub fn is_body_motion(&self) -> bool {
        self.mix == Mix::Body && !matches!(self.frames, FrameUse::Grid { .. })
    }
}

impl EdgeEvent {
    /// Returns the hash to look for among the stored events of a clip that is used in this way.
    pub fn hash_in(&self, clip: &ClipUse) -> u32 {
        if clip.is_mirrored {
            self.mirrored_hash
        } else {
            self.hash
        }
    }
}

impl fmt::Display for Leave {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AtEnd => formatter.write_str("at the end"),
            Self::OnRequest => formatter.write_str("on request"),
            Self::At(moment) => write!(formatter, "at {moment}"),
            Self::Unknown => formatter.write_str("at an unknown time"),
        }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Frame(frame) => write!(formatter, "frame {frame}"),
            Self::Event(event) => formatter.write_str(&event.name),
        }
    }
}
