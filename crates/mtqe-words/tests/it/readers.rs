use mtqe_store::Stored;
use mtqe_words::{Error, Fault, Options, Progress, Reader, Reading, Segment, Silent, WordModel};

use crate::{TRAINED, accuracy, corpus};

const NO_MEMORY: Options = Options {
    seed: 1,
    memory: false,
    keep_rare: false,
};

/// Gives a word that starts with one of `shows` the value `sign`, and any other 0.
#[derive(Clone, Copy)]
struct Oracle {
    shows: &'static [&'static str],
    sign: f32,
    measures: usize,
    states: usize,
}

const FIRST: Oracle = Oracle {
    shows: &["xa", "xb", "xc"],
    sign: 1.0,
    measures: 1,
    states: 8,
};
const SECOND: Oracle = Oracle {
    shows: &["xd", "xe", "xf"],
    measures: 2,
    states: 4,
    ..FIRST
};

impl Reader for Oracle {
    fn read(
        &self,
        sentences: &[&Segment<Vec<&str>>],
        _: &dyn Progress,
    ) -> Result<Vec<Reading>, Error> {
        let read = |sentence: &&Segment<Vec<&str>>| {
            let value = |word| {
                if self.shows.iter().any(|shown| shown == word) {
                    self.sign
                } else {
                    0.0
                }
            };
            let matrix = |width| {
                (sentence.mt.iter().chain(&[""]))
                    .flat_map(|word| vec![value(word); width])
                    .collect()
            };
            Reading {
                measures: matrix(self.measures),
                states: matrix(self.states),
            }
        };
        Ok(sentences.iter().map(read).collect())
    }
}

struct Failing(Fault);

impl Reader for Failing {
    fn read(&self, _: &[&Segment<Vec<&str>>], _: &dyn Progress) -> Result<Vec<Reading>, Error> {
        Err(Error::reader(self.0, "the server is away"))
    }
}

#[test]
fn two_readers_are_both_used_and_then_required() {
    let rows = corpus::rows(80, 1);
    let trained = WordModel::train(&rows, &NO_MEMORY, &[&FIRST, &SECOND], &Silent).unwrap();
    let model = WordModel::from_bytes(&trained.model.to_bytes().unwrap()).unwrap();
    let with_both = accuracy(&model, &[&FIRST, &SECOND]);
    assert!(with_both > 0.9, "{with_both}");
    let blind = |oracle| Oracle {
        shows: &[],
        ..oracle
    };
    assert!(accuracy(&model, &[&blind(FIRST), &SECOND]) < with_both - 0.05);
    assert!(accuracy(&model, &[&FIRST, &blind(SECOND)]) < with_both - 0.05);

    let segments = corpus::segments(&rows);
    let check = |model: &WordModel, readers: &[&dyn Reader], fault, message| {
        let error = model.predict(&segments, readers, &Silent).unwrap_err();
        assert_eq!(error.fault(), fault);
        assert!(error.to_string().contains(message), "{error}");
    };
    check(
        &model,
        &[],
        Fault::Input,
        "is 0, and the model was trained with 2",
    );
    check(
        &model,
        &[&FIRST],
        Fault::Input,
        "is 1, and the model was trained with 2",
    );
    check(
        &TRAINED.model,
        &[&FIRST],
        Fault::Input,
        "is 1, and the model was trained with 0",
    );
    check(
        &model,
        &[&SECOND, &FIRST],
        Fault::Input,
        "in the same order",
    );
    check(
        &model,
        &[
            &FIRST,
            &Oracle {
                states: 5,
                ..SECOND
            },
        ],
        Fault::Input,
        "the same pretrained",
    );
    check(
        &model,
        &[
            &FIRST,
            &Oracle {
                measures: 3,
                ..SECOND
            },
        ],
        Fault::Input,
        "the same pretrained",
    );
    check(
        &model,
        &[
            &FIRST,
            &Oracle {
                sign: f32::NAN,
                ..SECOND
            },
        ],
        Fault::Input,
        "model 2 gave a number",
    );
    check(
        &model,
        &[&FIRST, &Failing(Fault::Network)],
        Fault::Network,
        "the server is away",
    );
    check(
        &model,
        &[&Failing(Fault::Cancelled), &SECOND],
        Fault::Cancelled,
        "cancelled",
    );
}
