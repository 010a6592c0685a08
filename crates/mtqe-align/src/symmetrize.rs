//! Joins the two directions of an alignment (Koehn et al. 2005).

use crate::links::Link;
use crate::partner::Partner;

/// The cells beside a link come before those at its corners.
const NEIGHBOURS: [(isize, isize); 8] = [
    (-1, 0),
    (0, -1),
    (1, 0),
    (0, 1),
    (-1, -1),
    (-1, 1),
    (1, -1),
    (1, 1),
];

/// Starts from the links of both directions, grows into neighbouring links of either that cover a
/// new word, and ends with those that cover two.
pub(crate) fn grow_diag_final_and(for_source: &[Partner], for_target: &[Partner]) -> Vec<Link> {
    let votes = |Link { source, target }| match (for_source.get(source), for_target.get(target)) {
        (Some(s), Some(t)) => {
            u8::from(s.position == Some(target)) + u8::from(t.position == Some(source))
        }
        _ => 0,
    };
    let from_sources = (for_source.iter().enumerate()).filter_map(|(source, partner)| {
        Some(Link {
            source,
            target: partner.position?,
        })
    });
    let from_targets = (for_target.iter().enumerate()).filter_map(|(target, partner)| {
        Some(Link {
            source: partner.position?,
            target,
        })
    });
    let mut chosen = Chosen {
        links: Vec::with_capacity(for_source.len().max(for_target.len())),
        sources: vec![false; for_source.len()],
        targets: vec![false; for_target.len()],
    };
    for link in from_sources.clone().filter(|&link| votes(link) == 2) {
        chosen.add(link, 2);
    }
    let mut grown = 0;
    while let Some(&Link { source, target }) = chosen.links.get(grown) {
        for (down, across) in NEIGHBOURS {
            let neighbour = Link {
                source: source.wrapping_add_signed(down),
                target: target.wrapping_add_signed(across),
            };
            if votes(neighbour) > 0 {
                chosen.add(neighbour, 1);
            }
        }
        grown += 1;
    }
    for link in from_targets
        .chain(from_sources)
        .filter(|&link| votes(link) > 0)
    {
        chosen.add(link, 2);
    }
    chosen.links.sort_unstable();
    chosen.links
}

/// The links so far, and the words that they cover.
struct Chosen {
    links: Vec<Link>,
    sources: Vec<bool>,
    targets: Vec<bool>,
}

impl Chosen {
    /// Adds `link` if it covers at least this many `new_words`.
    fn add(&mut self, link: Link, new_words: u8) {
        let (source, target) = (
            &mut self.sources[link.source],
            &mut self.targets[link.target],
        );
        if u8::from(!*source) + u8::from(!*target) >= new_words {
            (*source, *target) = (true, true);
            self.links.push(link);
        }
    }
}
