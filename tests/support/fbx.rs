//! Reads a binary `.fbx` whose arrays are not compressed, and poses its models.

use glam::{EulerRot, Mat4, Quat, Vec3};

const FIRST_RECORD: usize = 27;

/// A record, with its values sorted by type. Arrays are laid out among the numbers.
#[derive(Default)]
pub struct Record {
    pub name: String,
    pub numbers: Vec<f64>,
    pub texts: Vec<Vec<u8>>,
    pub children: Vec<Record>,
}

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    fn take(&mut self, count: usize) -> &[u8] {
        self.at += count;
        &self.bytes[self.at - count..self.at]
    }

    fn length(&mut self) -> usize {
        self.number(b'I') as usize
    }

    fn number(&mut self, code: u8) -> f64 {
        match code.to_ascii_uppercase() {
            b'I' => i32::from_le_bytes(self.take(4).try_into().unwrap()).into(),
            b'F' => f32::from_le_bytes(self.take(4).try_into().unwrap()).into(),
            b'L' => i64::from_le_bytes(self.take(8).try_into().unwrap()) as f64,
            b'D' => f64::from_le_bytes(self.take(8).try_into().unwrap()),
            other => panic!("a value has the type {other}"),
        }
    }

    fn value(&mut self, record: &mut Record) {
        let code = self.take(1)[0];
        if code == b'S' || code == b'R' {
            let length = self.length();
            record.texts.push(self.take(length).into());
            return;
        }
        let mut count = 1;
        if code.is_ascii_lowercase() {
            count = self.length();
            self.take(8);
        }
        record.numbers.extend((0..count).map(|_| self.number(code)));
    }

    /// The records up to `end`, or up to an empty one.
    fn records(&mut self, end: usize) -> Vec<Record> {
        let mut records = Vec::new();
        while self.at < end {
            let [record_end, value_count, _] = [(); 3].map(|()| self.length());
            let name_length = self.take(1)[0].into();
            if record_end == 0 {
                break;
            }
            let mut record = Record {
                name: String::from_utf8(self.take(name_length).into()).unwrap(),
                ..Record::default()
            };
            for _ in 0..value_count {
                self.value(&mut record);
            }
            record.children = self.records(record_end);
            records.push(record);
        }
        records
    }
}

impl Record {
    /// The whole file, as the children of one record.
    pub fn of_file(bytes: &[u8]) -> Self {
        assert!(bytes.starts_with(b"Kaydara FBX Binary"));
        let at = FIRST_RECORD;
        Self {
            children: Reader { bytes, at }.records(bytes.len()),
            ..Self::default()
        }
    }

    #[track_caller]
    pub fn child(&self, name: &str) -> &Self {
        self.children.iter().find(|each| each.name == name).unwrap()
    }

    /// Its first text, less the class that follows the name of an object.
    pub fn label(&self) -> &str {
        let text = str::from_utf8(&self.texts[0]).unwrap();
        text.split('\0').next().unwrap()
    }

    pub fn property(&self, name: &str) -> &[f64] {
        let mut properties = self.child("Properties70").children.iter();
        let found = properties.find(|each| each.label() == name);
        &found.unwrap().numbers
    }

    pub fn matrix_field(&self, name: &str) -> Mat4 {
        glam::DMat4::from_cols_slice(&self.child(name).numbers).as_mat4()
    }

    /// The file's objects whose records have that name.
    pub fn objects(&self, name: &str) -> Vec<&Self> {
        let objects = self.child("Objects").children.iter();
        objects.filter(|each| each.name == name).collect()
    }

    #[track_caller]
    pub fn model(&self, name: &str) -> &Self {
        let mut models = self.objects("Model").into_iter();
        models.find(|model| model.label() == name).unwrap()
    }

    /// The objects of the file that are connected to a `property` of `parent`.
    pub fn drivers(&self, parent: &Self, property: &str) -> Vec<&Self> {
        let mut drivers = Vec::new();
        for link in &self.child("Connections").children {
            if link.numbers[1] == parent.numbers[0]
                && link.texts.last().unwrap() == property.as_bytes()
            {
                let objects = self.child("Objects").children.iter();
                drivers.extend(objects.filter(|each| each.numbers[0] == link.numbers[0]));
            }
        }
        drivers
    }

    /// Where a model of the file is in the scene, at a key of the first take or else at rest.
    pub fn place(&self, model: &Self, key: Option<usize>) -> Mat4 {
        let turn = |degrees: Vec3| {
            let [x, y, z] = degrees.to_array().map(f32::to_radians);
            Quat::from_euler(EulerRot::ZYX, z, y, x)
        };
        let part = |name: &str| self.part(model, name, key);
        let rotation = turn(part("PreRotation")) * turn(part("Lcl Rotation"));
        let scale = part("Lcl Scaling");
        let local = Mat4::from_scale_rotation_translation(scale, rotation, part("Lcl Translation"));
        let models = self.objects("Model");
        for link in &self.child("Connections").children {
            if link.numbers[0] == model.numbers[0]
                && let Some(parent) = models
                    .iter()
                    .find(|each| each.numbers[0] == link.numbers[1])
            {
                return self.place(parent, key) * local;
            }
        }
        local
    }

    fn part(&self, model: &Self, name: &str, key: Option<usize>) -> Vec3 {
        let Some((channel, key)) = self.drivers(model, name).first().copied().zip(key) else {
            return glam::DVec3::from_slice(model.property(name)).as_vec3();
        };
        Vec3::from(["d|X", "d|Y", "d|Z"].map(|axis| {
            let values = &self.drivers(channel, axis)[0]
                .child("KeyValueFloat")
                .numbers;
            values[key.min(values.len() - 1)] as f32
        }))
    }
}
