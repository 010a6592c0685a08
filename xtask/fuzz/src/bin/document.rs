//! XLIFF, TMX or PO is refused, or is written back with its rows unchanged and its notes replaced.

#![no_main]

use std::fs;

use mtqe_formats::{Document, HandOver, Languages, Row, Score, Verdict};
use mtqe_fuzz::files::{check_examples, every_options, input};
use mtqe_fuzz::seed;

const SEEDS: [&str; 6] = [
    "msgid \"\"\nmsgstr \"Language: de\\nContent-Type: text/plain; charset=CP1251\\n\"\n\
     \"Plural-Forms: nplurals=2; plural=(n%10!=1 ? 1 : 0);\\n\"\n\n# a\n#, c-format\n#| msgid \"b\"\n\
     msgctxt \"c\"\nmsgid \"%d d\"\nmsgid_plural \"%d e\"\nmsgstr[0] \"f\"\nmsgstr[1] \"%d\"\n#~ msgid \"g\"\n",
    "<xliff xmlns:sdl='http://sdl.com/FileTypes/SdlXliff/1.0'><doc-info><cmt-defs/></doc-info><file><body>\
     <trans-unit><seg-source><mrk mtype='seg' mid='1'>a</mrk></seg-source><target><mrk mtype='seg' mid='1'>b</mrk>\
     </target><sdl:seg-defs><sdl:seg id='1' conf='Draft'/></sdl:seg-defs></trans-unit></body></file></xliff>",
    "<xliff xmlns:mq='MQXliff'><file><body><trans-unit mq:status='PreTranslated'><source>a</source>\
     <target>b</target><mq:comments/></trans-unit></body></file></xliff>",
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
    let score = |verdict| {
        Some(Score {
            verdict: Some(verdict),
            ..Score::default()
        })
    };
    let verdicts = [Verdict::Ship, Verdict::Edit].into_iter().cycle();
    let scores: Vec<_> = verdicts.take(document.rows().len()).map(score).collect();
    let hand_over = HandOver {
        lock: !document.is_tmx() && !document.is_po(),
        only_work: false,
    };
    document.hand_over(&mut bytes, &scores, hand_over).ok()?;
    Some(bytes)
}
