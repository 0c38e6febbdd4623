//! Chooses the option of each request: which of several fragments with the same tags it plays.

use super::effort::Effort;
use super::select::scopes_for;
use crate::formats::Result;
use crate::formats::mannequin::history::{Action, History, RANDOM_OPTION};
use crate::sequence::setup::definitions::Definitions;
use crate::sequence::setup::tags::TagSet;

const SEED: u32 = 0;

/// A request that leaves its option to chance.
struct RandomRequest {
    /// Its position in `History::items`.
    position: usize,
    first_scope: usize,
}

/// The option number of each of the history's items. Random ones are drawn as the Mannequin editor
/// draws them: scope by scope, from a fixed seed.
pub fn choose_options(
    history: &History,
    definitions: &Definitions,
    effort: &Effort,
) -> Result<Vec<u32>> {
    let mut options = vec![0; history.items.len()];
    let mut random_requests = Vec::new();
    let mut tags = TagSet::new();
    for (position, item) in history.items.iter().enumerate() {
        match &item.action {
            Action::Tags(list) => tags = definitions.tags.parse(list).set,
            Action::Request(request) if request.option != RANDOM_OPTION => {
                options[position] = request.option;
            }
            Action::Request(request) => {
                if let Some(id) = definitions.find_id(&request.fragment_id) {
                    let fragtags = definitions.fragtag_set(id, &request.fragtags);
                    let scopes = scopes_for(definitions, id, &tags, &fragtags, effort)
                        .union(definitions.scope_set(&request.scope_mask));
                    random_requests.push(RandomRequest {
                        position,
                        first_scope: scopes.first().unwrap_or(usize::MAX),
                    });
                }
            }
            Action::Parameter { .. } | Action::Inert => {}
        }
        effort.check()?;
    }

    random_requests.sort_by_key(|request| request.first_scope);
    let mut generator = rand_mt::Mt::new(SEED);
    for request in random_requests {
        options[request.position] = generator.next_u32();
    }
    Ok(options)
}
