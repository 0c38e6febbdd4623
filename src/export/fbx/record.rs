//! The nested records that an FBX file is made of, and the properties that they list.

use std::io::{Seek, Write};

use fbxcel::low::v7400::AttributeValue;
use fbxcel::writer::v7400::binary::{AttributesWriter, Result, Writer};
use glam::{DVec3, Mat4};

/// A name with some values, and the records inside it.
pub struct Record {
    name: &'static str,
    values: Vec<AttributeValue>,
    children: Vec<Record>,
}

impl Record {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            values: Vec::new(),
            children: Vec::new(),
        }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn value(mut self, value: impl Into<AttributeValue>) -> Self {
        self.values.push(value.into());
        self
    }

    pub fn child(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Adds a child that has one value.
    pub fn field(self, name: &'static str, value: impl Into<AttributeValue>) -> Self {
        self.child(Self::new(name).value(value))
    }

    pub fn matrix(self, name: &'static str, matrix: Mat4) -> Self {
        self.field(name, matrix.as_dmat4().to_cols_array().to_vec())
    }

    pub fn properties(self, properties: impl IntoIterator<Item = Self>) -> Self {
        self.child(Self::new("Properties70").children(properties))
    }

    pub fn write(&self, writer: &mut Writer<impl Write + Seek>) -> Result<()> {
        let mut attributes = writer.new_node(self.name)?;
        for value in &self.values {
            write_value(value, &mut attributes)?;
        }
        for child in &self.children {
            child.write(writer)?;
        }
        writer.close_node()
    }
}

fn write_value(value: &AttributeValue, to: &mut AttributesWriter<impl Write + Seek>) -> Result<()> {
    match value {
        AttributeValue::Bool(flag) => to.append_bool(*flag),
        AttributeValue::I16(number) => to.append_i16(*number),
        AttributeValue::I32(number) => to.append_i32(*number),
        AttributeValue::I64(number) => to.append_i64(*number),
        AttributeValue::F32(number) => to.append_f32(*number),
        AttributeValue::F64(number) => to.append_f64(*number),
        AttributeValue::ArrBool(all) => to.append_arr_bool_from_iter(None, all.iter().copied()),
        AttributeValue::ArrI32(all) => to.append_arr_i32_from_iter(None, all.iter().copied()),
        AttributeValue::ArrI64(all) => to.append_arr_i64_from_iter(None, all.iter().copied()),
        AttributeValue::ArrF32(all) => to.append_arr_f32_from_iter(None, all.iter().copied()),
        AttributeValue::ArrF64(all) => to.append_arr_f64_from_iter(None, all.iter().copied()),
        AttributeValue::Binary(bytes) => to.append_binary_direct(bytes),
        AttributeValue::String(text) => to.append_string_direct(text),
    }
}

/// The entries of a list of properties, one function for each type.
pub mod property {
    use super::{DVec3, Record};

    const ANIMATABLE: &str = "A";

    fn head(name: &str, kind: &str, label: &str, flags: &str) -> Record {
        let record = Record::new("P").value(name).value(kind);
        record.value(label).value(flags)
    }

    fn with_vector(head: Record, vector: DVec3) -> Record {
        head.value(vector.x).value(vector.y).value(vector.z)
    }

    pub fn integer(name: &str, number: i32) -> Record {
        head(name, "int", "Integer", "").value(number)
    }

    pub fn choice(name: &str, number: i32) -> Record {
        head(name, "enum", "", "").value(number)
    }

    pub fn switched_on(name: &str) -> Record {
        head(name, "bool", "", "").value(1)
    }

    pub fn double(name: &str, number: f64) -> Record {
        head(name, "double", "Number", "").value(number)
    }

    /// A number that a curve may drive.
    pub fn number(name: &str, number: f64) -> Record {
        head(name, "Number", "", ANIMATABLE).value(number)
    }

    pub fn text(name: &str, text: &str) -> Record {
        head(name, "KString", "", "").value(text)
    }

    pub fn path(name: &str, path: &str) -> Record {
        head(name, "KString", "XRefUrl", "").value(path)
    }

    pub fn time(name: &str, ticks: i64) -> Record {
        head(name, "KTime", "Time", "").value(ticks)
    }

    pub fn vector(name: &str, vector: DVec3) -> Record {
        with_vector(head(name, "Vector3D", "Vector", ""), vector)
    }

    pub fn colour(name: &str, colour: DVec3) -> Record {
        with_vector(head(name, "Color", "", ANIMATABLE), colour)
    }

    /// A part of a model's transform, which is a type of its own.
    pub fn local(name: &str, vector: DVec3) -> Record {
        with_vector(head(name, name, "", ANIMATABLE), vector)
    }
}
