//! The objects of a file, and the connections between them.

use super::record::Record;

/// The number by which connections name an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ObjectId(pub i64);

impl ObjectId {
    /// The scene, which the top models hang from.
    pub const SCENE: Self = Self(0);
    pub const DOCUMENT: Self = Self(1_000_000);
}

/// What an object is: the name of its record, its class, and its kind within that class.
#[derive(Clone, Copy)]
pub struct Class {
    pub record: &'static str,
    class: &'static str,
    kind: &'static str,
}

impl Class {
    pub const BONE: Self = Self::new("Model", "Model", "LimbNode");
    pub const BONE_ATTRIBUTE: Self = Self::new("NodeAttribute", "NodeAttribute", "LimbNode");
    pub const EMPTY: Self = Self::new("Model", "Model", "Null");
    pub const EMPTY_ATTRIBUTE: Self = Self::new("NodeAttribute", "NodeAttribute", "Null");
    pub const MESH: Self = Self::new("Model", "Model", "Mesh");
    pub const GEOMETRY: Self = Self::new("Geometry", "Geometry", "Mesh");
    pub const SKIN: Self = Self::new("Deformer", "Deformer", "Skin");
    pub const CLUSTER: Self = Self::new("Deformer", "SubDeformer", "Cluster");
    pub const BIND_POSE: Self = Self::new("Pose", "Pose", "BindPose");
    pub const MATERIAL: Self = Self::new("Material", "Material", "");
    pub const TEXTURE: Self = Self::new("Texture", "Texture", "");
    pub const IMAGE: Self = Self::new("Video", "Video", "Clip");
    pub const TAKE: Self = Self::new("AnimationStack", "AnimStack", "");
    pub const LAYER: Self = Self::new("AnimationLayer", "AnimLayer", "");
    pub const CHANNEL: Self = Self::new("AnimationCurveNode", "AnimCurveNode", "");
    pub const CURVE: Self = Self::new("AnimationCurve", "AnimCurve", "");

    const fn new(record: &'static str, class: &'static str, kind: &'static str) -> Self {
        Self {
            record,
            class,
            kind,
        }
    }

    /// The format ends a name with two control characters, so the name itself must have none.
    pub fn qualify(self, name: &str) -> String {
        format!("{}\0\u{1}{}", plain_name(name), self.class)
    }
}

pub fn plain_name(name: &str) -> String {
    name.replace(char::is_control, "_")
}

/// One object belongs to another, or drives one of its properties.
struct Connection {
    child: ObjectId,
    parent: ObjectId,
    property: Option<&'static str>,
}

/// The objects that are not yet written, and all the connections.
#[derive(Default)]
pub struct Objects {
    pub records: Vec<Record>,
    connections: Vec<Connection>,
    count: i64,
}

impl Objects {
    /// Adds an object, whose record `fill` completes.
    pub fn add(
        &mut self,
        class: Class,
        name: &str,
        fill: impl FnOnce(Record) -> Record,
    ) -> ObjectId {
        self.count += 1;
        let id = ObjectId(ObjectId::DOCUMENT.0 + self.count);
        let record = Record::new(class.record).value(id.0);
        let record = record.value(class.qualify(name)).value(class.kind);
        self.records.push(fill(record));
        id
    }

    pub fn connect(&mut self, child: ObjectId, parent: ObjectId) {
        self.connections.push(Connection {
            child,
            parent,
            property: None,
        });
    }

    pub fn connect_to_property(
        &mut self,
        child: ObjectId,
        parent: ObjectId,
        property: &'static str,
    ) {
        self.connections.push(Connection {
            child,
            parent,
            property: Some(property),
        });
    }

    pub fn connection_records(&self) -> impl Iterator<Item = Record> {
        self.connections.iter().map(Connection::record)
    }
}

impl Connection {
    fn record(&self) -> Record {
        let link = |kind: &str| {
            let record = Record::new("C").value(kind);
            record.value(self.child.0).value(self.parent.0)
        };
        match self.property {
            Some(property) => link("OP").value(property),
            None => link("OO"),
        }
    }
}
