//! Lists of tags, scopes or flags in one attribute, such as `stand+bow`.

/// The names in a list.
pub fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split('+').filter(|name| !name.is_empty())
}

/// Whether the list has that name, in any letter case.
pub fn has_name(list: &str, wanted: &str) -> bool {
    names(list).any(|name| name.eq_ignore_ascii_case(wanted))
}
