//! Inline codes, tracked changes and segment marks in each dialect.

use crate::documents::{unit, xliff1, xliff2};
use crate::{en_de, read, texts};

type Wrap = fn(&str, &str) -> String;

const XLIFF1: Wrap =
    |source, target| xliff1(&unit("", source, &format!("<target>{target}</target>")));
const XLIFF2: Wrap = |source, target| {
    xliff2(&format!(
        "<unit><originalData><data id='b'>&lt;b></data><data id='e'>&lt;/b></data></originalData>\
         <segment state='translated'><source>{source}</source><target>{target}</target></segment></unit>"
    ))
};
const TMX: Wrap = |source, target| {
    format!(
        "<tmx><body><tu><tuv xml:lang='en'><seg>{source}</seg></tuv>\
         <tuv xml:lang='de'><seg>{target}</seg></tuv></tu></body></tmx>"
    )
};
const TRADOS: Wrap = |source, target| {
    let bold = "<bpt name='cf'>&lt;cf b></bpt><ept name='cf'>&lt;/cf></ept>";
    let header = format!(
        "<header><tag-defs><tag id='5'>{bold}</tag><tag id='9'>{bold}</tag>\
         <tag id='7'><ph name='softhyphen'>&lt;softhyphen/></ph></tag></tag-defs></header><body>"
    );
    XLIFF1(source, target).replace("<body>", &header)
};
const PHRASE: Wrap = |source, target| {
    XLIFF1(source, target).replace(
        "<xliff",
        "<xliff xmlns:m='http://www.memsource.com/mxlf/2.0'",
    )
};
const MARKED: Wrap = |source, target| {
    let marks = |text: &str| text.replace('[', "<mrk mtype='seg'").replace(']', "</mrk>");
    let (source, target) = (marks(source), marks(target));
    xliff1(&unit(
        "",
        "s",
        &format!("<seg-source>{source}</seg-source><target>{target}</target>"),
    ))
};

/// Rows are joined by ` / `, and `'` stands for `"`.
#[track_caller]
fn check(cases: &[(Wrap, &str, &str, &str)]) {
    for (wrap, source, target, expected) in cases {
        let found = texts(&read(wrap(source, target), &en_de()).unwrap()).join(" / ");
        assert_eq!(found.replace('"', "'"), *expected, "{source}");
    }
}

#[test]
fn every_dialect_has_one_notation() {
    let bold = "<bpt id='1'>&lt;b&gt;</bpt>a<ept id='1'>&lt;/b&gt;</ept>";
    let both = &format!("{bold}|{bold}");
    let long = &format!("a<ph id='1'>{}</ph>", "n".repeat(61));
    check(&[
        (
            XLIFF1,
            "\n a\r\n &amp; <![CDATA[<b>]]><!-- c -->&#xe4;\n",
            "<mrk mtype='term'>t</mrk>",
            "a & <b>ä|t",
        ),
        (XLIFF1, long, long, "a<x id='1'/>|a<x id='1'/>"),
        (
            XLIFF1,
            "<bpt id='1' rid='7'>&lt;b></bpt>a<ept id='2' rid='7'>&lt;/b></ept>",
            "<bpt id='4'>&lt;b></bpt>a<ept id='5' rid='4'>&lt;/b></ept>",
            both,
        ),
        (
            XLIFF1,
            "<it id='1' pos='open'/>a",
            "<it id='1' pos='open'/>b",
            "<bx id='1'/>a|<bx id='1'/>b",
        ),
        (
            XLIFF1,
            "<bpt id='1' ctype='bold'>{}</bpt>a<ept id='1'>{}</ept>",
            "b",
            "<bx id='1'/>a<ex id='1'/>|b",
        ),
        (
            XLIFF1,
            "a <x id='N' equiv-text='{{ n }}'/>",
            "b <x id='N'/>",
            "a <ph id='N'>{{ n }}</ph>|b <ph id='N'>{{ n }}</ph>",
        ),
        (
            XLIFF2,
            "<pc id='1' dataRefStart='b' dataRefEnd='e'>a</pc>",
            "<sc id='1' dataRef='b'/>a<ec startRef='1' dataRef='e'/>",
            both,
        ),
        (
            XLIFF2,
            "<pc id='1'>a</pc><cp hex='41'/>",
            "<sc id='1'/>b<ec startRef='1'/><sm id='m'/>",
            "<bx id='1'/>a<ex id='1'/>A|<bx id='1'/>b<ex id='1'/>",
        ),
        (
            TMX,
            "<bpt i='3'>&lt;b></bpt>a<ept i='3'>&lt;/b></ept>",
            "<bpt i='8'>&lt;b></bpt>a<ept i='8'>&lt;/b></ept>",
            both,
        ),
        (
            TMX,
            "<hi>a</hi><ph/>",
            "<ph/><hi>b</hi>",
            "<g id='1'>a</g><x id='2'/>|<x id='2'/><g id='1'>b</g>",
        ),
        (
            TMX,
            "a<ph>[<sub>one</sub>]</ph>",
            "b<ph>[<sub>eins</sub>]</ph>",
            "a<ph id='1'>[]</ph>|b<ph id='1'>[]</ph>",
        ),
        (
            PHRASE,
            "{1>a&lt;1} {j}{2}c",
            "{1>b&lt;1}{2}",
            "{1>a<1} {2}c|{1>b<1}{2}",
        ),
        (PHRASE, "{1>&lt;1}{2}", "b", "empty"),
        (XLIFF1, "a", "<g id='1'><x id='2'/></g>", "untranslated"),
    ]);
}

#[test]
fn a_code_has_one_id_on_both_sides() {
    let link = |to: &str| format!("a<ph id='1'>&lt;img src='{}'></ph>", to.repeat(30));
    let bold = "<bpt id='5'>&lt;cf b&gt;</bpt>a<ept id='5'>&lt;/cf&gt;</ept>";
    check(&[
        (
            TRADOS,
            "<g id='5'>a</g>",
            "<g id='9'>a</g>",
            &format!("{bold}|{bold}"),
        ),
        (
            TMX,
            "a<ph>{0}</ph><ph>{1}</ph>",
            "b<ph>{1}</ph><ph>{0}</ph>",
            "a<ph id='1'>{0}</ph><ph id='2'>{1}</ph>|b<ph id='2'>{1}</ph><ph id='1'>{0}</ph>",
        ),
        (
            TMX,
            "a<ph x='4'/><ph x='2'/>",
            "b<ph x='2'/><ph/>",
            "a<x id='4'/><x id='2'/>|b<x id='2'/><x id='4'/>",
        ),
        (
            XLIFF2,
            "a<ph id='1'/>",
            "b<ph id='2' copyOf='1'/>",
            "a<x id='1'/>|b<x id='1'/>",
        ),
        (
            XLIFF2,
            "<pc id='1'>a</pc>",
            "<pc id='1'>b</pc> c <pc id='2' copyOf='1'>d</pc>",
            "<g id='1'>a</g>|<g id='1'>b</g> c d",
        ),
        // What is changed or doubled stays so.
        (
            XLIFF1,
            &link("one"),
            &link("two"),
            "a<x id='1'/>|a<x id='1-changed'/>",
        ),
        (
            TMX,
            "a<ph>{0}</ph>",
            "b<ph>{9}</ph>",
            "a<ph id='1'>{0}</ph>|b<ph id='2'>{9}</ph>",
        ),
        (
            XLIFF1,
            "a<ph id='1'>%s</ph>",
            "b<ph id='1'>%d</ph>",
            "a<ph id='1'>%s</ph>|b<ph id='1'>%d</ph>",
        ),
        (
            XLIFF1,
            "a<x id='1'/>",
            "b<x id='1'/><x id='1'/><x id='3'/>",
            "a<x id='1'/>|b<x id='1'/><x id='1'/><x id='3'/>",
        ),
    ]);
}

#[test]
fn a_break_is_a_space_and_a_hyphen_is_text() {
    let gap = "a<x id='1' equiv-text=' '/>b|c";
    check(&[
        (XLIFF1, "a<x id='1' ctype='lb'/>b", "c", gap),
        (XLIFF2, "a<ph id='1' subType='xlf:lb'/>b", "c", gap),
        (TMX, "a<ph>\n</ph>b", "c", gap),
        (
            XLIFF1,
            "<g id='1' ctype='x-html-li'>a</g>b",
            "c",
            "<bx id='1' equiv-text=' '/>a<ex id='1' equiv-text=' '/>b|c",
        ),
        (
            TMX,
            "a<ut>&lt;/p></ut>b",
            "c",
            "a<ph id='1' equiv-text=' '>&lt;/p&gt;</ph>b|c",
        ),
        (
            XLIFF1,
            "a<x id='1' equiv-text='Acme'/>",
            "c<x id='1'/>",
            "a<x id='1' equiv-text='Acme'/>|c<x id='1' equiv-text='Acme'/>",
        ),
        (
            XLIFF2,
            "e<ph id='1' equiv='-'/>mail",
            "E<ph id='2' equiv=''/>post",
            "e-mail|Epost",
        ),
        (TRADOS, "s", "Druck<x id='7'/>bild", "s|Druckbild"),
        (
            TMX,
            "it<ph>&amp;rsquo;</ph>s",
            "Druck<ph>&amp;shy;</ph>bild",
            "it’s|Druckbild",
        ),
        (
            XLIFF1,
            "s",
            "E<ph id='1'>&lt;mq:ch val=\"\u{2011}\"/></ph>Mail",
            "s|E\u{2011}Mail",
        ),
    ]);
}

#[test]
fn deleted_text_is_not_read() {
    check(&[
        (
            XLIFF1,
            "s",
            "<mrk mtype='x-sdl-deleted'>a<x id='1'/></mrk><mrk mtype='x-sdl-added'>b</mrk>",
            "s|b",
        ),
        (
            XLIFF1,
            "s",
            "<mrk mtype='x-sdl-feedback-deleted'>a</mrk><mrk mtype='x-sdl-feedback-added'>b</mrk>",
            "s|b",
        ),
        (
            XLIFF1,
            "s",
            "<mrk mtype='x-sdl-feedback-comment'><mrk mtype='x-sdl-comment'>b</mrk></mrk>",
            "s|b",
        ),
        (
            XLIFF1,
            "<mrk mtype='x-mq-tc' mq:tctype='del'>r</mrk>s",
            "<del>a</del><ins>b</ins>",
            "s|b",
        ),
        (
            XLIFF1,
            "s",
            "<mrk mtype='x-sdl-deleted'>a</mrk>",
            "untranslated",
        ),
        (
            XLIFF2,
            "s",
            "<mrk id='1' type='x:deleted'>a</mrk>b<sm id='2' type='x:del'/>c<em startRef='2'/>d",
            "s|bd",
        ),
        (TMX, "s", "<hi type='x-deleted'>a</hi>b", "s|b"),
    ]);
}

#[test]
fn no_text_is_lost_around_segment_marks() {
    let ignorable: Wrap = |source, target| {
        let gap = format!(
            "<ignorable><source>{source}</source><target>{target}</target></ignorable></unit>"
        );
        XLIFF2("a", "A").replace("</unit>", &gap)
    };
    check(&[
        (
            MARKED,
            "[ mid='1'>a] [ mid='2'>b]",
            "[>A] [>B]",
            "a|A / b|B",
        ),
        (
            MARKED,
            "[ mid='1'>a] [ mid='1'>b]",
            "[ mid='1'>A] [ mid='1'>B]",
            "a|A / b|B",
        ),
        (
            MARKED,
            "[ mid='1'>a] [ mid='2'>b]",
            "[ mid='2'>B]",
            "untranslated / b|B",
        ),
        (
            MARKED,
            "[ mid='1'>a] [ mid='2'>b]",
            "[ mid='1'>A] [ mid='2'>B] [ mid='3'>C]",
            "a b|A B C",
        ),
        (MARKED, "[>a] [>b]", "[>A B]", "a b|A B"),
        (MARKED, "[>a] [>b]", "[>A] X [>B] Y", "a|A X / b|B Y"),
        (MARKED, "[>a] [>b]", "[>A] X [>]", "a|A / b|X"),
        (
            MARKED,
            "1. [>a]<x id='1'/>[>b]",
            "1. [>A][>B]",
            "a<x id='1'/>|A / b|B",
        ),
        (ignorable, " ", " X", "a|A X"),
        (ignorable, " 1", " 1", "a|A"),
    ]);
}
