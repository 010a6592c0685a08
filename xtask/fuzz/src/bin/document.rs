//! XLIFF or TMX is refused, or is written back with its rows unchanged and its notes replaced.

#![no_main]

use std::fs;

use mtqe_formats::{Document, Languages, Row, Score};
use mtqe_fuzz::files::{check_examples, every_options, input};
use mtqe_fuzz::seed;

const SEEDS: [&str; 3] = [
    "<xliff version='2.0' srcLang='en' trgLang='de'><file><unit slr:sizeRestriction='9'>\
     <mtc:matches><mtc:match type='mt' ref='#s'><target>a</target></mtc:match></mtc:matches>\
     <notes><note/></notes><originalData><data id='d'>&lt;br></data></originalData>\
     <segment id='s' state='final'><source><pc id='1'>a</pc><ph id='2' dataRef='d'/></source>\
     <target><sc id='1'/>b<ec startRef='1'/><ph id='3' copyOf='2'/><cp hex='1'/></target></segment>\
     <ignorable><source> </source><target>c</target></ignorable></unit></file></xliff>",
    "<xliff xmlns:m='http://www.memsource.com/mxlf/2.0'><file><header><tag-defs><tag id='1'>\
     <ph name='br'>&lt;br/></ph></tag></tag-defs></header><body>\
     <trans-unit id='1' m:confirmed='1' maxbytes='4'><source>{1>a&lt;1}{j}</source>\
     <seg-source><mrk mtype='seg' mid='1'>a<x id='1'/></mrk></seg-source><target>\
     <mrk mtype='seg' mid='1'><mrk mtype='x-sdl-deleted'>b</mrk>c</mrk></target>\
     <alt-trans origin='mt'><target>d</target></alt-trans>\
     <sdl:seg-defs><sdl:seg id='1' origin='mt' conf='Draft'/></sdl:seg-defs></trans-unit></body></file></xliff>",
    "<tmx><header srclang='en'/><body><tu><tuv xml:lang='en'><seg><bpt i='1'>&lt;b></bpt>a<ept i='1'/>\
     <it pos='begin' x='2'/></seg></tuv><tuv lang='de'><seg><hi>b</hi><ut>\\-</ut></seg></tuv></tu></body></tmx>",
];

libfuzzer_sys::fuzz_target!(init: seed("document", seeds()), |bytes: &[u8]| check(bytes));

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/cases/reading");
    let cases = fs::read_dir(cases)
        .unwrap()
        .map(|case| fs::read(case.unwrap().path()).unwrap());
    cases
        .filter(|bytes| bytes.starts_with(b"<"))
        .chain(SEEDS.map(Vec::from))
}

fn check(bytes: &[u8]) {
    for options in every_options() {
        check_examples(bytes, &options);
        let languages = options.languages.as_ref();
        let Some(document) = read(bytes, languages) else {
            continue;
        };
        let Some(once) = write(&document) else {
            continue;
        };
        let again = read(&once, languages).unwrap();
        // A note of an earlier run may have had line breaks in it.
        let unplaced = |row: &Row| Row {
            line: 0,
            ..row.clone()
        };
        assert!(again.rows().map(unplaced).eq(document.rows().map(unplaced)));
        assert_eq!(write(&again), Some(once));
    }
}

fn read(bytes: &[u8], languages: Option<&Languages>) -> Option<Document> {
    Document::read(input(bytes)?, languages).ok()
}

fn write(document: &Document) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let scores = vec![Some(Score::default()); document.rows().len()];
    document.write(&mut bytes, &scores).ok().map(|()| bytes)
}
