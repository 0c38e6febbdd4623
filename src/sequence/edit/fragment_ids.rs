//! Enters FragmentIDs in the files of a setup.

use crate::formats::mannequin::database;
use crate::formats::xml::Element;
use crate::sequence::replay::schedule::Lane;
use crate::sequence::setup::files::SetupFiles;

/// All that a setup says of one FragmentID. Both elements are named after it.
pub struct Declaration {
    /// Its entry in the controller definition, which gives its scopes and flags.
    pub def: Element,
    /// Its entry in a database, which holds its fragments.
    pub listing: Element,
}

/// Adds new FragmentIDs to the FragmentID file, the controller definition and the database of the
/// lane that they play on. Each file is looked up once, however many there are.
pub fn add(files: &mut SetupFiles, declarations: Vec<Declaration>, lane: &Lane) {
    let mut defs = Vec::new();
    let mut listings = Vec::new();
    for declaration in declarations {
        defs.push(declaration.def);
        listings.push(declaration.listing);
    }
    if let Some(id_file) = files.get_mut(&files.controller().fragment_id_file) {
        let ids = defs.iter().map(|def| def.name.as_str());
        if id_file.unsigned("version", 1) == 1 {
            id_file.children.extend(ids.map(Element::new));
        } else {
            let tags = ids.map(|id| Element::new("Tag").with("name", id));
            id_file.child_or_insert("Tags").children.extend(tags);
        }
    }
    if let Some(controller) = files.controller_mut() {
        let list = controller.child_or_insert("FragmentDefs");
        list.children.extend(defs);
    }
    add_to_database(files, listings, lane);
}

/// Replaces what the setup says of a FragmentID that has at most one fragment.
pub fn replace(files: &mut SetupFiles, declaration: Declaration, lane: &Lane) {
    let Declaration { def, listing } = declaration;
    if let Some(controller) = files.controller_mut() {
        replace_entry(controller.child_or_insert("FragmentDefs"), def);
    }
    let holder = files
        .databases()
        .find(|(_, root)| count_fragments_in(root, &listing.name) > 0)
        .map(|(reference, _)| reference.to_owned());
    if let Some(reference) = holder
        && let Some(database) = files.get_mut(&reference)
    {
        replace_entry(database.child_or_insert("FragmentList"), listing);
    } else {
        add_to_database(files, vec![listing], lane);
    }
}

/// The FragmentID's entry in the controller definition.
pub fn find_def<'a>(files: &'a SetupFiles, id: &str) -> Option<&'a Element> {
    let controller = files.get(&files.controller_file())?;
    controller.child("FragmentDefs")?.child(id)
}

/// How many fragments the FragmentID has, in all the databases together.
pub fn count_fragments(files: &SetupFiles, id: &str) -> usize {
    files
        .databases()
        .map(|(_, root)| count_fragments_in(root, id))
        .sum()
}

fn count_fragments_in(database: &Element, id: &str) -> usize {
    database::fragments(database)
        .filter(|(listed, _)| listed.eq_ignore_ascii_case(id))
        .count()
}

fn add_to_database(files: &mut SetupFiles, listings: Vec<Element>, lane: &Lane) {
    if let Some(database) = files.get_mut(&files.database_of(lane.character)) {
        let list = database.child_or_insert("FragmentList");
        list.children.extend(listings);
    }
}

/// Replaces the entry that has the name of `new`: of several, the first that holds anything.
fn replace_entry(list: &mut Element, new: Element) {
    let old = list
        .children
        .iter_mut()
        .filter(|old| old.is(&new.name))
        .min_by_key(|old| old.children.is_empty());
    if let Some(old) = old {
        old.replace_with(new);
    }
}
