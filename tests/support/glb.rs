//! Reads the JSON of a `.glb`.

use serde_json::Value;

pub fn json_of(glb: &[u8]) -> Value {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
    serde_json::from_slice(&glb[20..][..length as usize]).unwrap()
}
