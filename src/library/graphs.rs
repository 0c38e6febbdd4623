//! The motion graphs that bear on the open clips, and the index from a clip to its states.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::anim::graph::{ClipUse, Graph, GraphFile, GraphState, StateKind};
use crate::cache::AnyCache;
use crate::catalog::{Catalog, FamilyId, Names, Role};
use crate::families::{Context, FAMILIES, family};
use crate::problem::Problem;
use crate::storage::{ReadError, Source, folder_of};

/// Stands for a graph. It is made from the path of its file, so it survives a reload.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct GraphId {
    file: u64,
    /// Its position in that file.
    pub position: usize,
}

/// Stands for a state, by its position in its graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct StateId {
    pub graph: GraphId,
    pub state: usize,
}

/// One use of a clip by a state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct UseId {
    pub state: StateId,
    /// The position of the use among the state's clips.
    pub clip: usize,
}

/// A graph with its names recovered, and where it is from.
#[derive(Debug)]
pub struct OpenGraph {
    pub id: GraphId,
    pub source: Arc<Source>,
    pub graph: Graph,
    /// What to call each state: its name, or else that of its clip, or else its hash.
    pub labels: Vec<String>,
    /// Whether its file was only found near an open archive.
    pub is_nearby: bool,
    /// Whether a file of the same name was opened later, as a mod's version is after the original.
    pub is_superseded: bool,
    family: FamilyId,
}

/// All the graphs that are open, or that lie near an open archive and use one of its clips.
#[derive(Debug, Default)]
pub struct OpenGraphs {
    graphs: Vec<Arc<OpenGraph>>,
    positions: HashMap<GraphId, usize>,
    uses_by_key: HashMap<u64, Vec<UseId>>,
    /// What is wrong with the files, other than those that only lie nearby.
    pub problems: Vec<Problem>,
}

impl OpenGraph {
    pub fn state_id(&self, state: usize) -> StateId {
        StateId {
            graph: self.id,
            state,
        }
    }

    /// Returns the name that `names` has for one of its clips, open or not, or else the key.
    pub fn clip_name(&self, names: &Names, clip: &ClipUse) -> String {
        match family(self.family).path_of_key(names, clip.key) {
            Some(path) => path.rsplit('/').next().unwrap_or(path).into(),
            None => format!("{:016x}", clip.key),
        }
    }

    /// Names the graph by its file, and by its own name.
    pub fn title(&self) -> String {
        format!("{} · {}", self.source.stem(), self.graph.name)
    }
}

impl OpenGraphs {
    /// Reads the graphs of the catalog, and those nearby. `cache` keeps each file as it was read.
    pub(super) fn read(context: &Context, cache: &AnyCache) -> Self {
        let mut reader = GraphReader {
            cache,
            graphs: Vec::new(),
            files: HashSet::new(),
            problems: Vec::new(),
        };
        reader.read_open(context.catalog);
        reader.read_nearby(context.catalog);
        let mut graphs = reader.graphs;
        recover_names(context, &mut graphs);
        mark_superseded(&mut graphs);

        let mut open = Self {
            problems: reader.problems,
            ..Self::default()
        };
        for mut graph in graphs {
            let states = 0..graph.graph.states.len();
            graph.labels = states.map(|state| label(context, &graph, state)).collect();
            open.add(graph);
        }
        open
    }

    fn add(&mut self, open: OpenGraph) {
        for (position, state) in open.graph.states.iter().enumerate() {
            // Any number of states may stand for one, so they count for its first clip only.
            let most = match state.kind {
                StateKind::StandsFor(_) => 1,
                _ => usize::MAX,
            };
            for (clip, used) in open.graph.clips_of(position).iter().enumerate().take(most) {
                let state = open.state_id(position);
                let uses = self.uses_by_key.entry(used.key).or_default();
                uses.push(UseId { state, clip });
            }
        }
        self.positions.insert(open.id, self.graphs.len());
        self.graphs.push(Arc::new(open));
    }

    /// Returns the graphs in the order of their files, those that only lie nearby last.
    pub fn all(&self) -> &[Arc<OpenGraph>] {
        &self.graphs
    }

    pub fn graph(&self, id: GraphId) -> Option<&Arc<OpenGraph>> {
        Some(&self.graphs[*self.positions.get(&id)?])
    }

    pub fn state(&self, id: StateId) -> Option<&GraphState> {
        self.graph(id.graph)?.graph.states.get(id.state)
    }

    /// Returns what to call a state, which is nothing if it is no longer there.
    pub fn label(&self, id: StateId) -> &str {
        let graph = self.graph(id.graph);
        match graph.and_then(|graph| graph.labels.get(id.state)) {
            Some(label) => label,
            None => "",
        }
    }

    /// Returns the clips that a state plays, the one that best shows it first.
    pub fn clips_of(&self, id: StateId) -> &[ClipUse] {
        match self.graph(id.graph) {
            Some(open) if id.state < open.graph.states.len() => open.graph.clips_of(id.state),
            _ => &[],
        }
    }

    pub fn clip_use(&self, id: UseId) -> Option<&ClipUse> {
        self.clips_of(id.state).get(id.clip)
    }

    /// Lists the uses of the clip that has this key, graph by graph.
    pub fn uses_of(&self, key: Option<u64>) -> &[UseId] {
        match key.and_then(|key| self.uses_by_key.get(&key)) {
            Some(uses) => uses,
            None => &[],
        }
    }

    /// Tells whether a state uses the clip whose label holds `text`, or whose hash that is. The
    /// text must be in lower case.
    pub fn has_state_for(&self, key: Option<u64>, text: &str) -> bool {
        self.uses_of(key).iter().any(|used| {
            let state = self.state(used.state);
            self.label(used.state).to_lowercase().contains(text)
                || state.is_some_and(|state| state.name.digits() == text)
        })
    }
}

/// Gathers the graphs of one file after another.
struct GraphReader<'a> {
    cache: &'a AnyCache,
    graphs: Vec<OpenGraph>,
    /// The identities of the files that have been tried.
    files: HashSet<u64>,
    problems: Vec<Problem>,
}

impl GraphReader<'_> {
    fn read_open(&mut self, catalog: &Catalog) {
        let latest_first: Vec<_> = catalog.assets().with_role(Role::Graph).collect();
        for asset in latest_first.into_iter().rev() {
            let source = &asset.source;
            self.files.insert(source.identity());
            match self.read(asset.family(), source) {
                Ok(file) => {
                    let warnings = file.warnings.iter();
                    self.problems
                        .extend(warnings.map(|warning| Problem::warning(source, warning)));
                    self.graphs.extend(graphs_of(&file, asset.family(), source));
                }
                Err(error) => self.problems.push(Problem::error(source, error)),
            }
        }
    }

    fn read_nearby(&mut self, catalog: &Catalog) {
        for folder in folders_of_archives(catalog) {
            for family in FAMILIES {
                for path in family.graphs_near(&folder) {
                    self.read_if_used(catalog, family.id(), &path);
                }
            }
        }
    }

    /// Nobody asked for a file that only lies nearby, so its faults are nobody's concern.
    fn read_if_used(&mut self, catalog: &Catalog, family: FamilyId, path: &Path) {
        if let Ok(source) = Source::disk(path)
            && self.files.insert(source.identity())
            && let Ok(file) = self.read(family, &source)
            && uses_an_open_clip(&file, catalog)
        {
            for mut graph in graphs_of(&file, family, &source) {
                graph.is_nearby = true;
                self.graphs.push(graph);
            }
        }
    }

    fn read(&self, id: FamilyId, source: &Source) -> Result<Arc<GraphFile>, ReadError> {
        self.cache
            .get_or_read(source.version(), || family(id).read_graphs(source))
    }
}

fn graphs_of(file: &GraphFile, family: FamilyId, source: &Arc<Source>) -> Vec<OpenGraph> {
    let mut graphs = Vec::new();
    for (position, graph) in file.graphs.iter().enumerate() {
        graphs.push(OpenGraph {
            id: GraphId {
                file: source.identity(),
                position,
            },
            source: source.clone(),
            graph: graph.clone(),
            labels: Vec::new(),
            is_nearby: false,
            is_superseded: false,
            family,
        });
    }
    graphs
}

/// Lists the folders in which the open archives lie, each once. A game has its own graphs.
fn folders_of_archives(catalog: &Catalog) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for archive in catalog.archives() {
        if archive.is_folder {
            // An archive that has been unpacked lay beside the folder of its clips.
            let folder = Path::new(&archive.place);
            folders.extend([folder, folder_of(folder)]);
        } else if let Some(source) = archive.source()
            && let Some(file) = source.file()
            && catalog.install_of(source).is_none()
        {
            folders.push(folder_of(&file.path));
        }
    }
    let mut seen = HashSet::new();
    folders.retain(|folder| seen.insert(*folder));
    let absolute = folders.into_iter().map(std::path::absolute);
    absolute.filter_map(Result::ok).collect()
}

fn uses_an_open_clip(file: &GraphFile, catalog: &Catalog) -> bool {
    let states = file.graphs.iter().flat_map(|graph| &graph.states);
    let mut clips = states.flat_map(|state| &state.clips);
    clips.any(|clip| catalog.entry_with_key(clip.key).is_some())
}

fn recover_names(context: &Context, graphs: &mut [OpenGraph]) {
    for family in FAMILIES {
        let own = graphs.iter_mut().filter(|open| open.family == family.id());
        let mut own: Vec<&mut Graph> = own.map(|open| &mut open.graph).collect();
        if !own.is_empty() {
            family.recover_graph_names(context, &mut own);
        }
    }
}

fn mark_superseded(graphs: &mut [OpenGraph]) {
    // A file that was opened outranks any that was only found.
    let mut latest_first: Vec<&mut OpenGraph> = graphs.iter_mut().rev().collect();
    latest_first.sort_by_key(|open| open.is_nearby);
    let mut current_files = HashMap::new();
    for open in latest_first {
        let name = open.source.file_name().to_lowercase();
        open.is_superseded = *current_files.entry(name).or_insert(open.id.file) != open.id.file;
    }
}

fn label(context: &Context, open: &OpenGraph, state: usize) -> String {
    let name = &open.graph.states[state].name;
    if name.text.is_none()
        && let Some(clip) = open.graph.clips_of(state).first()
    {
        return open.clip_name(context.names(), clip);
    }
    name.to_string()
}
