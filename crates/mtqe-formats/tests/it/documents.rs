use mtqe_formats::{Document, limits};

use crate::{check, check_error, en_de, input, read, score, utf16};

pub(crate) fn xliff1(units: &str) -> String {
    format!(
        "<xliff version='1.2'>\n<file source-language='en-US' target-language='DE'>\n\
         <body>{units}</body></file></xliff>"
    )
}

pub(crate) fn xliff2(units: &str) -> String {
    format!("<xliff version='2.0' srcLang='en' trgLang='de'><file id='f'>{units}</file></xliff>")
}

pub(crate) fn tmx(variants: &[&str]) -> String {
    let variant = |tag: &&str| format!("<tuv xml:lang='{tag}'><seg>{tag}</seg></tuv>");
    let variants: String = variants.iter().map(variant).collect();
    format!("<tmx><header srclang='en-US'/><body><tu>{variants}</tu></body></tmx>")
}

pub(crate) fn unit(attributes: &str, source: &str, target: &str) -> String {
    format!("<trans-unit id='u' {attributes}><source>{source}</source>{target}</trans-unit>")
}

/// The document with `hter` for every row, or with no scores.
pub(crate) fn scored(bytes: impl AsRef<[u8]>, hter: Option<f64>) -> Vec<u8> {
    let document = Document::read(input(bytes), en_de().languages.as_ref()).unwrap();
    let mut output = Vec::new();
    document
        .write(&mut output, &vec![hter.map(score); document.rows().len()])
        .unwrap();
    output
}

#[test]
fn empty_document() {
    check(xliff1(""), &[]);
    check_error("<?xml version='1.0'?>", "the file has no rows");
}

#[test]
fn segments_are_skipped_with_their_reason() {
    let target = "<target>t</target>";
    for (unit, expected) in [
        (unit("", "s", ""), "untranslated"),
        (
            unit("", "s", "<alt-trans><target>t</target></alt-trans>"),
            "untranslated",
        ),
        (
            unit("", "s", "<target state='new'>s</target>"),
            "untranslated",
        ),
        (unit("", "s", "<target state='new'>t</target>"), "s|t"),
        (unit("", "s", "<target>s</target>"), "s|s"),
        (unit("", "<x/>", target), "empty"),
        (unit("translate='no'", "s", target), "no-translate"),
        (
            format!("<group translate='no'>{}</group>", unit("", "s", target)),
            "no-translate",
        ),
        (
            format!(
                "<group translate='no'>{}</group>",
                unit("translate='yes'", "s", target)
            ),
            "s|t",
        ),
        (
            unit("", "<mrk mtype='protected'>s</mrk>", target),
            "no-translate",
        ),
        (unit("mq:locked='locked'", "s", target), "locked"),
        (unit("m:locked='true'", "s", target), "locked"),
        (unit("m:locked='false'", "s", target), "s|t"),
    ] {
        check(xliff1(&unit), &[expected]);
    }
}

#[test]
fn a_translate_span_runs_across_segments() {
    let part =
        |name, source| format!("<{name}><source>{source}</source><target>t</target></{name}>");
    let parts = [
        part("segment", "a<sm id='1' translate='no'/>"),
        part("segment", "b"),
        part("segment", "<mrk id='2' translate='yes'>c</mrk>"),
        part("segment", "<sm id='3' type='term'/>d<em startRef='3'/>"),
        part(
            "ignorable",
            "<em startRef='1'/><sm id='4' translate='yes'/>",
        ),
        part("segment", "e"),
        part("segment", "<em startRef='4'/>f"),
    ]
    .concat();
    let no = "no-translate";
    check(
        xliff2(&format!("<unit>{parts}</unit>")),
        &["a|t", no, "c|t", no, "e|t", "f|t"],
    );
    check(
        xliff2(&format!("<unit translate='no'>{parts}</unit>")),
        &[no, no, "c|t", no, "e|t", no],
    );
}

pub(crate) const SEGMENTED: &str = "<trans-unit id='u'><source>a b c</source><seg-source><g>\
    <mrk mtype='seg' mid='1'>a</mrk></g><mrk mtype='seg' mid='2'>b</mrk><mrk mtype='seg' mid='3_x0020_a'>c</mrk>\
    </seg-source><target><mrk mtype='seg' mid='2'>B</mrk><g><mrk mtype='seg' mid='1'>A</mrk></g>\
    <mrk mtype='seg' mid='3_x0020_a'>C</mrk></target>\
    <sdl:seg-defs><sdl:seg id='3 a' locked='true'/></sdl:seg-defs></trans-unit>";

#[test]
fn marked_segments_are_paired_by_mid() {
    check(xliff1(SEGMENTED), &["a|A", "b|B", "locked"]);
    let twice = xliff1(&format!("{SEGMENTED}</body></file><file><body>{SEGMENTED}"));
    let rows = read(twice, &en_de()).unwrap();
    assert_eq!(
        [rows[0].id.as_str(), rows[4].id.as_str()],
        ["1/u#1", "2/u#2"]
    );
}

#[test]
fn tmx_gives_the_pair_that_is_asked_for() {
    check(
        tmx(&["fr", "en-GB", "DE-de", "en-us", "de-AT"]),
        &["en-us|DE-de", "en-us|de-AT"],
    );
    check(
        tmx(&["de", "en"])
            .replace("en-US", "*all*")
            .replace("xml:lang", "lang"),
        &["en|de"],
    );
    check_error(tmx(&["en", "fr", "it"]), "declares en-US to fr, it");
    check_error(
        tmx(&["de", "en"]).replace("en-US", "de"),
        "declares de to en",
    );
}

#[test]
fn bad_documents_are_refused_at_their_line() {
    let good = xliff1(&unit("", "s", "<target>t</target>"));
    let entity = "<!DOCTYPE xliff [<!ENTITY e SYSTEM 'secret.txt'>]>".to_owned()
        + &good.replace(">s<", ">&e;<");
    for (text, expected) in [
        (
            good.replace("DE", "fr-FR"),
            "line 2: the file declares en-US to fr-FR",
        ),
        (
            good.replace("</target>", ""),
            "line 3, column 45: malformed XML: `<target>` is not closed",
        ),
        (
            good.replace(">s<", ">a & b<"),
            "line 3, column 37: malformed XML: an `&` starts",
        ),
        (
            good.replace("</xliff>", ""),
            "the file ends inside `xliff` of line 1",
        ),
        (
            good.replace(">s<", ">a < b<"),
            "column 37: malformed XML: a `<` starts no tag",
        ),
        (
            good.replace("id='u'", "id='a&b'"),
            "line 3, column 7: malformed XML: an `&` starts",
        ),
        (
            good.replace("id='u'", "id=u"),
            "column 7: malformed XML: in the tag `trans-unit`",
        ),
        (
            good.replace('\n', "\r").replace(">s<", ">&#0;<"),
            "line 3, column 35",
        ),
        (
            good.replace("</target>", "</target><target/>"),
            "has a second `target`",
        ),
        (xliff2("<unit><unit/></unit>"), "a `unit` is inside another"),
        (
            xliff2("<unit><segment><segment/></segment></unit>"),
            "a `segment` is inside another",
        ),
        (
            tmx(&["en"]).replace("</tu>", "<tu/></tu>"),
            "a `tu` is inside another",
        ),
        (good.repeat(2), "a second root"),
        (
            entity,
            "line 3, column 35: malformed XML: `&e;` is not an entity",
        ),
        (
            xliff1(&"<group>".repeat(limits::XML_DEPTH)),
            "deeper than the limit",
        ),
        (
            "<?xml version='1.0'?><html/>".into(),
            "the root element is `html`",
        ),
    ] {
        check_error(text, expected);
    }
}

#[test]
fn notes_go_where_the_schemas_want_them_and_come_out_again() {
    let text = "HTER 7.0 (80% interval 0.0 to 50.0)";
    let first =
        |name: &str| format!("<note from=\"mtqe\" annotates=\"target\">{name}{text}</note>");
    let second = format!("<note category=\"mtqe\" appliesTo=\"target\">{text}</note>");
    let segment = "<segment><source>s</source><target>t</target></segment>";
    for (original, expected) in [
        (
            xliff1(&unit("", "s", "<target>t</target> <note>n</note>")),
            format!("</target>{} <note>", first("")),
        ),
        (
            xliff1(SEGMENTED),
            format!(
                "</target>{}{}<sdl:",
                first("Segment 1: "),
                first("Segment 2: ")
            ),
        ),
        (
            xliff2(&format!("<unit><m:x/><originalData/>{segment}</unit>")),
            format!("<m:x/><notes>{second}</notes><orig"),
        ),
        (
            xliff2(&format!(
                "<unit><notes><note>n</note> </notes>{segment}</unit>"
            )),
            format!("</note> {second}</notes>"),
        ),
        (
            xliff2(&format!("<unit>{segment}</unit>"))
                .replace('<', "<x:")
                .replace("<x:/", "</x:")
                .replacen("", "<?xml version='1.0'?>", 1),
            "<x:notes><x:note ".into(),
        ),
        (
            tmx(&["en", "de"]),
            format!("'de'><prop type=\"x-mtqe\">{text}</prop><seg>"),
        ),
    ] {
        let once = String::from_utf8(scored(&original, Some(7.0))).unwrap();
        assert!(once.contains(&expected), "{once}");
        assert_eq!(scored(&once, Some(9.0)), scored(&original, Some(9.0)));
        assert_eq!(scored(&once, None), original.as_bytes());
    }
}

#[test]
fn a_document_is_written_in_its_own_encoding() {
    type Encode = fn(&str) -> Vec<u8>;
    let encodings: [(&str, Encode); 5] = [
        ("UTF-8", |text| format!("\u{feff}{text}").into()),
        ("UTF-16", |text| utf16(text, u16::to_le_bytes)),
        ("UTF-16", |text| utf16(text, u16::to_be_bytes)),
        ("UTF-16", |text| text.into()),
        ("ISO-8859-1", |text| {
            encoding_rs::WINDOWS_1252.encode(text).0.into()
        }),
    ];
    let body = xliff1(&unit("", "Size", "<target>Größe</target>"));
    let with_note = String::from_utf8(scored(&body, Some(7.0))).unwrap();
    for (label, encode) in encodings {
        let file = |body: &str| {
            encode(&format!(
                "<?xml version='1.0' encoding='{label}'?>\r\n{body}"
            ))
        };
        check(file(&body), &["Size|Größe"]);
        assert_eq!(scored(file(&body), Some(7.0)), file(&with_note));
    }
}
